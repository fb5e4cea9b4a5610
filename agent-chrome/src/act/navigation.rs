//! Loads pages in the active tab, and moves through its history.

use crate::cdp::connection::Connection;
use crate::input::send::{BlankPage, Input, Navigated};
use crate::state::frame::Frame;
use crate::state::tab::BLANK_URL;
use crate::state::tracker::Tracker;
use crate::tabs::TabList;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Load, Travel};
use agent_spi::driver::Progress;
use agent_spi::ops::History;
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::page;
use chromiumoxide::cdp::js_protocol::runtime;
use serde::Deserialize;
use std::time::Duration;

/// The browser answers a reload or a step in the history before it begins. This is how long it may take to begin.
const BEGIN_LIMIT: Duration = Duration::from_millis(500);
/// In a real window, a page that has not begun to come by then is left to come by itself.
const PICKER_LIMIT: Duration = Duration::from_secs(10);
const MAY_ASK_A_PERSON: &str = "the page has not come yet, and its window may be asking for a certificate; \
                                wait for the page, or call a person with human.request";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Visited {
    current_index: usize,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: i64,
    url: String,
}

/// A navigation that is about to be sent.
struct Begun {
    frame: String,
    session: String,
    /// The state's count of activity before it.
    activity: u64,
}

#[derive(Clone)]
pub struct Navigation {
    connection: Connection,
    tracker: Tracker,
    input: Input,
    tabs: TabList,
    settling: Settling,
    headed: bool,
}

impl Navigation {
    pub fn new(
        connection: &Connection,
        tracker: &Tracker,
        input: &Input,
        tabs: &TabList,
        settling: &Settling,
        headed: bool,
    ) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            input: input.clone(),
            tabs: tabs.clone(),
            settling: settling.clone(),
            headed,
        }
    }

    /// Returns the page's HTTP status, if it had one.
    pub async fn load(&self, load: &Permit<'_, Load>) -> Result<Option<u16>> {
        self.make_room().await?;
        let clearance = load.clear().await?;
        let begun = self.begin(load.progress())?;
        let navigating = self.input.navigate(&clearance, &begun.session, &load.url);
        let following = self.follow(&begun, navigating, load.progress());
        if !self.headed {
            return following.await;
        }
        tokio::select! {
            biased;
            () = self.seems_to_ask_a_person(&begun, load.progress()) => {
                self.tracker.lock().warn(MAY_ASK_A_PERSON.into());
                Ok(None)
            }
            status = following => status,
        }
    }

    /// No event tells that a window has opened its certificate picker. The page just does not come.
    async fn seems_to_ask_a_person(&self, begun: &Begun, progress: &Progress) {
        tokio::time::sleep_until(progress.within(PICKER_LIMIT).into()).await;
        if !self.tracker.lock().is_leaving(&begun.frame) {
            std::future::pending::<()>().await;
        }
    }

    pub async fn load_blank(&self, blank: BlankPage<'_>, progress: &Progress) -> Result<()> {
        self.make_room().await?;
        let begun = self.begin(progress)?;
        self.follow(&begun, self.input.load_blank(&begun.session, blank), progress).await?;
        Ok(())
    }

    pub async fn travel(&self, travel: &Permit<'_, Travel>) -> Result<Option<u16>> {
        let progress = travel.progress();
        self.make_room().await?;
        let entry = match travel.step {
            History::Reload => None,
            step => Some(self.entry_toward(step).await?),
        };
        let url = match &entry {
            Some(entry) => entry.url.clone(),
            None => self.url_to_reload()?,
        };
        let load = travel.ask_for_part(Load::new(url)).await?;
        let clearance = load.clear().await?;
        let begun = self.begin(progress)?;
        progress.acting();
        match entry {
            Some(entry) => self.input.go_to_history_entry(&clearance, &begun.session, entry.id).await?,
            None => self.input.reload(&clearance, &begun.session).await?,
        }
        let under_way =
            self.tracker.wait_until(|state| state.activity != begun.activity || state.usable_tab().is_err());
        let _ = tokio::time::timeout(BEGIN_LIMIT, under_way).await;
        self.finish(&begun, None, progress).await
    }

    /// Sees to it that there is a tab, and that no dialog holds it up.
    async fn make_room(&self) -> Result<()> {
        if self.tracker.lock().tabs.is_empty() {
            self.tabs.open().await?;
        }
        self.tracker.lock().active_tab()?.check_no_dialog()
    }

    fn url_to_reload(&self) -> Result<String> {
        let state = self.tracker.lock();
        let Some(frame) = state.top_frame() else { return Ok(BLANK_URL.into()) };
        if frame.posted {
            let message = "this page is the answer to a form, and reloading would send that again; \
                           submit it again if you mean to, or navigate to a URL";
            return Err(ErrorCode::NavigationFailed.because(message).not_retryable());
        }
        Ok(frame.url.clone())
    }

    async fn entry_toward(&self, step: History) -> Result<Entry> {
        let session = self.tracker.lock().active_tab()?.session.clone();
        let visited: Visited = self.connection.ask(&session, page::GetNavigationHistoryParams::default()).await?;
        let offset = if step == History::Back { -1 } else { 1 };
        let index = visited.current_index.checked_add_signed(offset);
        match index.and_then(|index| visited.entries.into_iter().nth(index)) {
            Some(entry) if entry.url != BLANK_URL => Ok(entry),
            _ => Err(ErrorCode::NavigationFailed.because("the history has no page in that direction").not_retryable()),
        }
    }

    /// Makes the active tab able to load a page, even if it has crashed or a script is blocking it.
    fn begin(&self, progress: &Progress) -> Result<Begun> {
        let mut state = self.tracker.lock();
        let tab = state.active_tab_mut()?;
        tab.crashed = false;
        tab.check_usable()?;
        let session = tab.session.clone();
        let frame = tab.id.clone();
        if std::mem::take(&mut state.hung) {
            self.connection.post(&session, runtime::TerminateExecutionParams::default());
        }
        let top = state.frame_entry(&frame);
        top.status = None;
        top.failure = None;
        state.begin_action();
        progress.waiting_for("the server to answer");
        Ok(Begun { frame, session, activity: state.activity })
    }

    async fn follow(
        &self,
        begun: &Begun,
        navigating: impl Future<Output = Result<Navigated>>,
        progress: &Progress,
    ) -> Result<Option<u16>> {
        let end = progress.within(Duration::MAX);
        let Ok(navigated) = tokio::time::timeout_at(end.into(), navigating).await else {
            // Left pending, it would keep the old page from answering.
            self.connection.post(&begun.session, page::StopLoadingParams::default());
            return Err(progress.timed_out());
        };
        self.finish(begun, navigated?.error_text, progress).await
    }

    async fn finish(&self, begun: &Begun, failure: Option<String>, progress: &Progress) -> Result<Option<u16>> {
        progress.waiting_for("the page to load");
        self.settling.settle(progress).await;
        let mut state = self.tracker.lock();
        // What a page says as it is opened is its content, and no answer.
        state.answers.clear();
        // Any other dialog is the new page's own, and so that page has come.
        if let Ok(tab) = state.active_tab()
            && (tab.crashed || tab.asks_before_leaving())
        {
            tab.check_usable()?;
        }
        let frame = state.frame_entry(&begun.frame);
        match failure.as_ref().or(frame.failure.as_ref()) {
            Some(why) if !server_answered(frame, why) => Err(did_not_load(why)),
            _ => Ok(frame.status),
        }
    }
}

/// A download or a 204 is aborted, and an empty error page counts as a failure; the server did answer these.
fn server_answered(frame: &Frame, failure: &str) -> bool {
    let is_error_page = ["net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS"].contains(&failure);
    is_error_page || (failure == "net::ERR_ABORTED" && frame.status.is_some())
}

fn did_not_load(why: &str) -> Error {
    if why.contains("CERT") {
        let message =
            format!("the site's certificate is not trusted ({why}); a private authority goes in [browser] ca_files");
        return ErrorCode::NavigationFailed.because(message).not_retryable();
    }
    ErrorCode::NavigationFailed.because(format!("the page did not load: {why}"))
}
