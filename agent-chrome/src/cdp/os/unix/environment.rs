//! What a browser inherits: the account, the display and the environment variables.

use std::path::Path;
use tokio::process::Command;

/// The flags that only this system needs.
pub const FLAGS: &[&str] = &[];

/// The variables that a browser needs, and the beginnings of the names of more.
const KEPT_NAMES: &[&str] =
    &["PATH", "HOME", "USER", "TMPDIR", "TZ", "TZDIR", "DISPLAY", "XAUTHORITY", "XMODIFIERS", "GTK_IM_MODULE"];
const KEPT_BEGINNINGS: &[&str] = &["WAYLAND_", "XDG_", "DBUS_", "LD_", "FONTCONFIG_", "CHROME_", "CHROMIUM_"];

/// The browser refuses to run its sandbox as root.
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn can_show_windows() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

pub fn set_variables(command: &mut Command, time_zone: Option<&str>) {
    // A page that broke out of the sandbox must not find the node's secrets in its environment.
    command.env_clear();
    for (name, value) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if KEPT_NAMES.contains(&&*text) || KEPT_BEGINNINGS.iter().any(|kept| text.starts_with(kept)) {
            command.env(name, value);
        }
    }
    // Under another locale, Chinese download names are lost.
    command.env("LC_ALL", "C.UTF-8");
    if let Some(time_zone) = time_zone {
        command.env("TZ", time_zone);
    }
}

pub fn path_for_browser(path: &Path) -> String {
    path.to_string_lossy().into()
}
