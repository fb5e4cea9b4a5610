//! Tracks downloads, and holds them to their limits.

use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::events::{DownloadProgress, NewDownload};
use crate::state::model::{State, TrackedDownload};
use crate::state::tab::BLANK_URL;
use agent_spi::ErrorCode;
use agent_spi::driver::{Download, Launch};
use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, CancelDownloadParams, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::target;
use std::path::PathBuf;

/// Each download is remembered for as long as its browser lives.
const MAX_DOWNLOADS: usize = 1000;

/// Makes the browser save each download under its guid, and report on it.
pub fn allow_downloads(context: BrowserContextId, launch: &Launch) -> SetDownloadBehaviorParams {
    SetDownloadBehaviorParams {
        browser_context_id: Some(context),
        download_path: Some(folder_of(launch).to_string_lossy().into()),
        events_enabled: Some(true),
        ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::AllowAndName)
    }
}

fn folder_of(launch: &Launch) -> PathBuf {
    launch.folder.join("downloads")
}

pub struct Downloads {
    connection: Connection,
    folder: PathBuf,
    max_bytes: u64,
}

impl Downloads {
    pub fn new(connection: &Connection, launch: &Launch) -> Self {
        Self { connection: connection.clone(), folder: folder_of(launch), max_bytes: launch.max_download_bytes }
    }

    pub fn began(&self, state: &mut State, began: NewDownload) {
        if state.downloads.len() >= MAX_DOWNLOADS {
            state.warn(format!("a download was refused: a session may make {MAX_DOWNLOADS}"));
            return self.cancel(&state.context, &began.guid);
        }
        let mut download = Download::default();
        download.name = began.suggested_filename;
        state.downloads.push(TrackedDownload { guid: began.guid, download });

        let Some(frame) = state.frames.get_mut(&began.frame_id) else { return };
        frame.set_stage(None);
        if frame.url == BLANK_URL {
            self.close_unless_active(state, &began.frame_id);
        }
    }

    pub fn progressed(&self, state: &mut State, progress: &DownloadProgress) {
        let Some(tracked) = state.downloads.iter_mut().find(|tracked| tracked.guid == progress.guid) else { return };
        let download = &mut tracked.download;
        if download.outcome.is_some() {
            return;
        }
        let name = &download.name;
        let file = self.folder.join(&progress.guid);
        if progress.received_bytes.max(progress.total_bytes) > self.max_bytes as f64 {
            self.cancel(&state.context, &progress.guid);
            let _ = std::fs::remove_file(file);
            let mib = self.max_bytes >> 20;
            let message = format!("the download {name:?} is larger than [limits] max_download_mb, {mib} MiB");
            download.outcome = Some(Err(ErrorCode::TooLarge.because(message)));
        } else if progress.state == "completed" {
            download.outcome = Some(Ok(file));
        } else if progress.state == "canceled" {
            download.outcome = Some(Err(ErrorCode::Incomplete.because(format!("the download {name:?} broke off"))));
        }
    }

    /// A tab that was opened only for the file goes, as it does in any browser.
    fn close_unless_active(&self, state: &mut State, id: &str) {
        let Some(tab) = state.tabs.iter().find(|tab| tab.id == id) else { return };
        if tab.number != state.active {
            self.connection.post(BROWSER, target::CloseTargetParams::new(tab.id.clone()));
            state.unannounce(tab.number);
        }
    }

    fn cancel(&self, context: &BrowserContextId, guid: &str) {
        let cancel = CancelDownloadParams { guid: guid.into(), browser_context_id: Some(context.clone()) };
        self.connection.post(BROWSER, cancel);
    }
}
