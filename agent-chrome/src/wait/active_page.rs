//! Describes the active tab's page, without ever hanging on one that does not answer.

use crate::engine::answers::{Aftermath, PageState};
use crate::engine::calls::Engine;
use crate::state::frame::World;
use crate::state::model::{MAX_NEWS, State};
use crate::state::tracker::Tracker;
use agent_spi::Result;
use agent_spi::driver::Page;
use serde_json::json;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A page that takes longer to say its title counts as hung.
const ANSWER_LIMIT: Duration = Duration::from_millis(500);
/// A page decides how long these are, and they go into every reply.
const MAX_URL_CHARS: usize = 8000;
pub const MAX_TITLE_CHARS: usize = 300;

#[derive(Clone)]
pub struct ActivePage {
    tracker: Tracker,
    engine: Engine,
}

impl ActivePage {
    pub fn new(tracker: &Tracker, engine: &Engine) -> Self {
        Self { tracker: tracker.clone(), engine: engine.clone() }
    }

    pub async fn describe(&self) -> Page {
        if let Some(page) = self.tracker.lock().settled_page.take() {
            return page;
        }
        if self.can_answer() {
            match tokio::time::timeout(ANSWER_LIMIT, self.ask()).await {
                Ok(Ok(answer)) => return record(&mut self.tracker.lock(), answer),
                Ok(Err(_)) => {}
                Err(_) => self.tracker.lock().hung = true,
            }
        }
        as_last_seen(&self.tracker.lock())
    }

    fn can_answer(&self) -> bool {
        let state = self.tracker.lock();
        state.usable_tab().is_ok_and(|tab| !state.is_leaving(&tab.id))
    }

    async fn ask(&self) -> Result<PageState> {
        let world = self.engine.top_world().await?;
        self.engine.call(&world, "pageState", json!([])).await
    }
}

/// Keeps what a frame has said of its page, if it is the top one, so that the reply need not ask again.
pub fn note_settled(state: &mut State, world: &World, answer: PageState) {
    let is_top = state.active_tab().is_ok_and(|tab| tab.id == world.frame);
    if let Some(frame) = state.frames.get_mut(&world.frame) {
        frame.charset = Some(answer.charset.clone());
    }
    state.settled_page = is_top.then(|| record(state, answer));
}

/// Keeps all that a frame has said after input.
pub fn note_aftermath(state: &mut State, world: &Arc<World>, aftermath: Aftermath) {
    note_settled(state, world, aftermath.page);
    for alert in aftermath.alerts {
        if state.answers.len() < MAX_NEWS && !state.answers.contains(&alert) {
            state.answers.push(alert);
        }
    }
    if aftermath.timers > 0.0 {
        state.timers = Some((world.clone(), Instant::now() + Duration::from_millis(aftermath.timers as u64)));
    }
}

/// Notes that the active tab has answered, and returns its page.
fn record(state: &mut State, answer: PageState) -> Page {
    let mut page = Page::default();
    page.url = format!("{:.MAX_URL_CHARS$}", answer.url);
    page.title = format!("{:.MAX_TITLE_CHARS$}", answer.title);
    page.ready_state = answer.ready_state;
    page.version = format!("{} {}", answer.document, answer.changes);
    page.document = answer.document;
    if let Some(frame) = state.top_frame() {
        // An error page has an address of its own, which tells the caller nothing.
        if answer.url.starts_with("chrome-error:") {
            page.url = format!("{:.MAX_URL_CHARS$}", frame.url);
            page.failure.clone_from(&frame.failure);
        }
        if let Some(status @ 400..) = frame.status {
            page.failure = Some(format!("HTTP {status}"));
        }
    }
    if let Ok(tab) = state.active_tab_mut() {
        tab.title.clone_from(&page.title);
        let top = tab.id.clone();
        state.frame_entry(&top).charset = Some(answer.charset);
    }
    state.hung = false;
    page
}

fn as_last_seen(state: &State) -> Page {
    let mut page = Page::default();
    if let Ok(tab) = state.active_tab()
        && let Some(frame) = state.top_frame()
    {
        page.url = format!("{:.MAX_URL_CHARS$}", frame.url);
        page.title.clone_from(&tab.title);
        page.ready_state = if frame.loading.is_some() { "loading" } else { "complete" }.into();
    }
    page
}
