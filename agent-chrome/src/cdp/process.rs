//! Starts, measures and kills a browser's processes.

use super::arguments::command_line;
use super::os::{self, Pipe, ProcessGroup};
use super::program::find_program;
use crate::options::Options;
use agent_spi::driver::Launch;
use agent_spi::{ErrorCode, Result};
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;
use tokio::process::Command;

/// Without this, full Chrome shows a PDF in its viewer, where it can be neither read nor saved.
const PREFERENCES: &str = r#"{"plugins":{"always_open_pdf_externally":true},"credentials_enable_service":false}"#;

const FORBIDDEN: &str = "remote debugging is disallowed by the system admin";
const LOG_PAUSE: Duration = Duration::from_millis(300);

/// A browser's processes, which end when this is dropped.
pub struct Process {
    group: ProcessGroup,
    log: PathBuf,
    has_sandbox: bool,
}

impl Process {
    pub async fn start(options: &Options, launch: &Launch) -> Result<(Self, Pipe)> {
        if launch.headed && !os::can_show_windows() {
            return Err(ErrorCode::BrowserUnavailable.because(
                "headed needs a display, and the node has none; start it in a desktop session, or with DISPLAY set",
            ));
        }
        let program = find_program(options, launch.headed)?;
        let user_data = launch.folder.join("user-data");
        fs::create_dir_all(user_data.join("Default"))?;
        fs::write(user_data.join("Default/Preferences"), PREFERENCES)?;
        os::check_reach(&program, &launch.folder, options)?;
        let log = launch.folder.join("browser.log");

        let mut command = Command::new(&program);
        command.args(command_line(options, launch, &user_data));
        os::set_variables(&mut command, options.time_zone.as_deref());
        if !options.ca_files.is_empty() {
            os::trust_authorities(&mut command, &options.ca_files, &launch.folder).await?;
        }
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(&log)?);

        let (group, pipe) = ProcessGroup::spawn(command).map_err(|cause| {
            ErrorCode::BrowserUnavailable.because(format!("{} did not start: {cause}", program.display()))
        })?;
        Ok((Self { group, log, has_sandbox: options.sandbox }, pipe))
    }

    pub async fn kill(&self) {
        self.group.kill().await;
    }

    /// Returns once the browser has said that a policy forbids DevTools. It then stays open, and never answers.
    pub async fn until_forbidden(&self) {
        loop {
            tokio::time::sleep(LOG_PAUSE).await;
            if tokio::fs::read(&self.log).await.is_ok_and(|log| String::from_utf8_lossy(&log).contains(FORBIDDEN)) {
                return;
            }
        }
    }

    /// Explains a failed start by the browser's log, or else by `cause`.
    pub fn why_not_started(&self, cause: &str) -> String {
        let bytes = fs::read(&self.log).unwrap_or_default();
        let log = String::from_utf8_lossy(&bytes);
        if log.contains(FORBIDDEN) {
            return "a company policy forbids driving this browser: DeveloperToolsAvailability is 2, or \
                    RemoteDebuggingAllowed is false; ask for an exception, or set [browser] program to a browser \
                    that the policy does not cover, such as chrome-headless-shell"
                .into();
        }
        if self.has_sandbox && (log.contains("sandbox") || log.contains("namespace")) {
            let advice = os::how_to_allow_sandbox();
            return format!(
                "this system forbids the browser's sandbox; {advice}, or accept the risk with [browser] sandbox = false"
            );
        }
        format!("the browser did not start: {:.400}", log.lines().last().unwrap_or(cause))
    }

    pub fn memory(&self) -> Option<u64> {
        self.group.memory()
    }
}
