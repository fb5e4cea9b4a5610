//! Finds the browser to run.

use super::os;
use crate::options::Options;
use agent_spi::{ErrorCode, Result};
use std::path::{Path, PathBuf};

const HEADLESS_SHELLS: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];

/// The headless shell starts in half the time and memory, but has no window.
pub fn find_program(options: &Options, headed: bool) -> Result<PathBuf> {
    if let Some(named) = &options.program
        && !(headed && is_headless_shell(named))
    {
        return check_named(named);
    }
    if !headed && let Some(shell) = HEADLESS_SHELLS.iter().find_map(|name| which::which(name).ok()) {
        return Ok(shell);
    }
    if let Some(named) = std::env::var_os("CHROME").map(PathBuf::from).filter(|named| named.exists()) {
        return Ok(named);
    }
    let installed = os::installed_browsers();
    let unconfined = installed.iter().find(|program| !os::is_confined(program));
    unconfined.or(installed.first()).cloned().ok_or_else(|| {
        let advice = os::how_to_install(headed);
        ErrorCode::BrowserUnavailable.because(format!(
            "no browser was found; install Chromium, Chrome or Edge ({advice}), or set [browser] program"
        ))
    })
}

fn is_headless_shell(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default();
    name.to_string_lossy().replace('_', "-").ends_with("headless-shell")
}

fn check_named(program: &Path) -> Result<PathBuf> {
    which::which(program).map_err(|_| {
        ErrorCode::BrowserUnavailable.because(format!(
            "[browser] program is {}, which is no program; install Chromium there, or correct it",
            program.display()
        ))
    })
}
