//! What a browser inherits: the account, the desktop, the certificates and the environment variables.

use agent_spi::{ErrorCode, Result};
use std::path::{Path, PathBuf};
use tokio::process::Command;

/// Edge under a compatibility layer, and Chrome as an administrator, would start themselves anew without the pipe.
pub const FLAGS: &[&str] = &["--edge-skip-compat-layer-relaunch", "--do-not-de-elevate"];

/// The variables that a browser needs, or the driver of a USB key that it loads, and the beginnings of the names of more.
const KEPT_NAMES: &[&str] = &[
    "PATH",
    "PATHEXT",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "COMPUTERNAME",
    "TEMP",
    "TMP",
    "USERNAME",
    "USERPROFILE",
    "USERDOMAIN",
    "USERDNSDOMAIN",
    "HOMEDRIVE",
    "HOMEPATH",
    "APPDATA",
    "LOCALAPPDATA",
    "ALLUSERSPROFILE",
    "PUBLIC",
    "PROGRAMDATA",
    "PROGRAMW6432",
    "SESSIONNAME",
];
const KEPT_BEGINNINGS: &[&str] = &["PROGRAMFILES", "COMMONPROGRAM", "PROCESSOR_", "CHROME_", "CHROMIUM_"];

/// A path of this length needs the prefix `\\?\`.
const MAX_PATH: usize = 260;

/// The sandbox works for an administrator too.
pub fn is_root() -> bool {
    false
}

pub fn can_show_windows() -> bool {
    true
}

/// A browser on Windows reads no time zone from its environment. Each page is told it instead.
pub fn set_variables(command: &mut Command, _time_zone: Option<&str>) {
    // A page that broke out of the sandbox must not find the node's secrets in its environment.
    command.env_clear();
    for (name, value) in std::env::vars_os() {
        let in_capitals = name.to_string_lossy().to_uppercase();
        if KEPT_NAMES.contains(&&*in_capitals) || KEPT_BEGINNINGS.iter().any(|kept| in_capitals.starts_with(kept)) {
            command.env(name, value);
        }
    }
}

/// The browser takes all certificates from the account's own store, which the node must not change unasked.
pub async fn trust_authorities(_browser: &mut Command, files: &[PathBuf], _home: &Path) -> Result<()> {
    let Some(file) = files.first() else { return Ok(()) };
    Err(ErrorCode::BrowserUnavailable.because(format!(
        "on Windows the browser trusts the Windows certificate store; remove [browser] ca_files, and add each file \
         there, as with: certutil -user -addstore Root \"{}\"",
        file.display()
    )))
}

pub fn path_for_browser(path: &Path) -> String {
    let is_long = path.to_string_lossy().encode_utf16().count() >= MAX_PATH;
    let with_prefix = is_long.then(|| path.canonicalize().ok()).flatten();
    with_prefix.as_deref().unwrap_or(path).to_string_lossy().into()
}
