//! What a browser inherits: the account, the display and the environment variables.

use std::path::Path;
use tokio::process::Command;

/// The flags that only this system needs.
pub const FLAGS: &[&str] = &[];

/// The beginnings of the names of the variables that a browser needs.
const KEPT_VARIABLES: [&str; 15] = [
    "PATH",
    "HOME",
    "USER",
    "TMPDIR",
    "TZ",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_",
    "XDG_",
    "DBUS_",
    "LD_",
    "FONTCONFIG_",
    "CHROM",
    "GTK_IM",
    "XMODIFIERS",
];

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
        if KEPT_VARIABLES.iter().any(|kept| name.to_string_lossy().starts_with(kept)) {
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
