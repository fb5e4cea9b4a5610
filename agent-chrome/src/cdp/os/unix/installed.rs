//! Where browsers are installed, and what to tell a person who has none that works.

use std::fs;
use std::path::PathBuf;

/// Names on the `PATH`, and then whole paths, in the order of preference.
const PROGRAMS: [&str; 20] = [
    "chrome",
    "chrome-browser",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "msedge",
    "microsoft-edge",
    "microsoft-edge-stable",
    "google-chrome",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/opt/chromium.org/chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/snap/bin/chromium",
    "org.chromium.Chromium",
    "/var/lib/flatpak/exports/bin/org.chromium.Chromium",
    "/var/lib/flatpak/exports/bin/com.google.Chrome",
    "/var/lib/flatpak/exports/bin/com.microsoft.Edge",
];

/// Ubuntu's own Chromium is a snap, and its AppArmor policy lets Chrome have a sandbox.
pub const CHROME_FOR_UBUNTU: &str = "wget https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb \
                                     && sudo apt install ./google-chrome-stable_current_amd64.deb";

/// It holds 1 on Ubuntu 23.10 and later.
const NAMESPACE_LIMIT: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/// The browsers that can show a window.
pub fn installed_browsers() -> Vec<PathBuf> {
    PROGRAMS.iter().filter_map(|name| which::which_all(name).ok()).flatten().collect()
}

pub fn how_to_install(headed: bool) -> String {
    let package = if headed { "chromium" } else { "chromium-headless-shell" };
    format!("on Debian: apt install {package}; on Ubuntu: {CHROME_FOR_UBUNTU}")
}

pub fn how_to_allow_sandbox() -> String {
    advice_on_sandbox(&fs::read_to_string(NAMESPACE_LIMIT).unwrap_or_default())
}

fn advice_on_sandbox(namespace_limit: &str) -> String {
    if namespace_limit.trim() != "1" {
        return "install chromium-sandbox or allow unprivileged user namespaces".into();
    }
    format!(
        "AppArmor gives user namespaces only to programs that it knows, so install Chrome ({CHROME_FOR_UBUNTU}), \
         or give this browser the AppArmor profile in docs/install.md"
    )
}

#[cfg(test)]
mod tests {
    use super::advice_on_sandbox;

    #[test]
    fn apparmor_is_blamed_only_where_it_limits_namespaces() {
        assert!(advice_on_sandbox("1\n").contains("AppArmor profile"));
        assert!(advice_on_sandbox("0\n").contains("chromium-sandbox"));
        assert!(advice_on_sandbox("").contains("chromium-sandbox"));
    }
}
