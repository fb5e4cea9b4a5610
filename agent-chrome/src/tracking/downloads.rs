//! Tracks downloads, and holds them to their limits.

use super::file_names::name_in;
use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::events::{DownloadProgress, NewDownload};
use crate::state::model::{State, TrackedDownload};
use crate::state::tab::BLANK_URL;
use agent_spi::driver::{Download, Host, Launch};
use agent_spi::{Error, ErrorCode};
use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, CancelDownloadParams, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::target;
use std::{path::PathBuf, sync::Arc};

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

fn name_in_own_encoding(state: &mut State, frame: &str) -> Option<String> {
    let frame = state.frames.get_mut(frame)?;
    let disposition = std::mem::take(&mut frame.disposition);
    // A tab or a frame that was opened for the file has no encoding of its own.
    let own = frame.charset.clone().filter(|_| frame.url.starts_with("http"));
    let charset = own.or_else(|| state.top_frame()?.charset.clone())?;
    name_in(&disposition, &charset)
}

pub fn folder_of(launch: &Launch) -> PathBuf {
    launch.folder.join("downloads")
}

pub fn too_large(name: &str, max_bytes: u64) -> Error {
    let mib = max_bytes >> 20;
    ErrorCode::TooLarge.because(format!("the download {name:.200?} is larger than [limits] max_download_mb, {mib} MiB"))
}

pub struct Downloads {
    connection: Connection,
    host: Arc<dyn Host>,
    folder: PathBuf,
    max_bytes: u64,
}

impl Downloads {
    pub fn new(connection: &Connection, host: &Arc<dyn Host>, launch: &Launch) -> Self {
        Self {
            connection: connection.clone(),
            host: host.clone(),
            folder: folder_of(launch),
            max_bytes: launch.max_download_bytes,
        }
    }

    pub fn began(&self, state: &mut State, began: NewDownload) {
        if state.downloads.len() >= MAX_DOWNLOADS {
            state.warn(format!("a download was refused: a session may make {MAX_DOWNLOADS}"));
            return self.cancel(&state.context, &began.guid);
        }
        let mut download = Download::default();
        download.name = name_in_own_encoding(state, &began.frame_id).unwrap_or(began.suggested_filename);
        state.expects_file = false;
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
        if let Some(refusal) = self.refusal(name, progress) {
            self.cancel(&state.context, &progress.guid);
            let _ = std::fs::remove_file(file);
            download.outcome = Some(Err(refusal));
        } else if progress.state == "completed" {
            download.outcome = Some(Ok(file));
        } else if progress.state == "canceled" {
            download.outcome = Some(Err(ErrorCode::Incomplete.because(format!("the download {name:?} broke off"))));
        }
    }

    /// Why a download may not go on, if it may not.
    fn refusal(&self, name: &str, progress: &DownloadProgress) -> Option<Error> {
        let received = progress.received_bytes as u64;
        let size = received.max(progress.total_bytes as u64);
        if size > self.max_bytes {
            return Some(too_large(name, self.max_bytes));
        }
        let message = format!("the node's disk has no room for the download {name:?}");
        (!self.host.has_room_for(size - received)).then(|| ErrorCode::QuotaExceeded.because(message))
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
