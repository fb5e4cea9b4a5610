//! Where browsers are installed, and what to tell a person who has none that works.

use crate::options::Options;
use agent_spi::Result;
use std::path::{Path, PathBuf};
use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

/// Each browser's program, and its folder below one of [`ROOTS`], in the order of preference.
const BROWSERS: [(&str, &str); 3] = [
    ("chrome.exe", r"Google\Chrome\Application"),
    ("msedge.exe", r"Microsoft\Edge\Application"),
    ("chrome.exe", r"Chromium\Application"),
];
/// The variables that name where programs are installed, for all accounts or for one.
const ROOTS: [&str; 3] = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"];
const APP_PATHS: &str = r"SOFTWARE\Microsoft\Windows\CurrentVersion\App Paths";

/// The browsers that can show a window.
pub fn installed_browsers() -> Vec<PathBuf> {
    let mut found = Vec::new();
    for (program, folder) in BROWSERS {
        let roots = ROOTS.iter().filter_map(std::env::var_os);
        found.extend(roots.map(|root| Path::new(&root).join(folder).join(program)));
        for hive in [CURRENT_USER, LOCAL_MACHINE] {
            let registered = hive.open(format!(r"{APP_PATHS}\{program}")).and_then(|key| key.get_string(""));
            found.extend(registered.map(|path| PathBuf::from(path.trim_matches('"'))));
        }
        found.extend(which::which(program));
    }
    found.retain(|program| program.is_file());
    found
}

pub fn how_to_install(_headed: bool) -> String {
    "in PowerShell: winget install Microsoft.Edge".into()
}

pub fn how_to_allow_sandbox() -> String {
    "use a Chrome or Edge that its own installer has put in place".into()
}

/// Windows has no snaps.
pub fn is_confined(_program: &Path) -> bool {
    false
}

pub fn check_reach(_program: &Path, _folder: &Path, _options: &Options) -> Result<()> {
    Ok(())
}
