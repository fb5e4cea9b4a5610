//! Finds the browser to run.

use crate::options::Options;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::detection::{DetectionOptions, default_executable};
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
    default_executable(DetectionOptions::default()).map_err(|_| {
        let package = if headed { "chromium" } else { "chromium-headless-shell" };
        ErrorCode::BrowserUnavailable.because(format!(
            "no browser was found; install Chromium, Chrome or Edge (on Debian: apt install {package}), \
             or set [browser] program"
        ))
    })
}

fn is_headless_shell(program: &Path) -> bool {
    program.to_string_lossy().replace('_', "-").ends_with("headless-shell")
}

fn check_named(program: &Path) -> Result<PathBuf> {
    which::which(program).map_err(|_| {
        ErrorCode::BrowserUnavailable.because(format!(
            "[browser] program is {}, which is no program; install Chromium there, or correct it",
            program.display()
        ))
    })
}
