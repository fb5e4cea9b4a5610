//! Opens, lists, switches and closes tabs.

use crate::cdp::connection::{BROWSER, Connection, Fault};
use crate::cdp::events::TargetInfo;
use crate::engine::calls::Engine;
use crate::state::model::State;
use crate::state::tab::BLANK_URL;
use crate::state::tracker::Tracker;
use crate::wait::active_page::MAX_TITLE_CHARS;
use agent_spi::driver::{News, Tab};
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::target;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Targets {
    target_infos: Vec<TargetInfo>,
}

#[derive(Clone)]
pub struct TabList {
    connection: Connection,
    tracker: Tracker,
    engine: Engine,
    max_tabs: usize,
}

impl TabList {
    pub fn new(connection: &Connection, tracker: &Tracker, engine: &Engine, max_tabs: usize) -> Self {
        Self { connection: connection.clone(), tracker: tracker.clone(), engine: engine.clone(), max_tabs }
    }

    /// Opens a blank tab, and makes it the active one.
    pub async fn open(&self) -> Result<()> {
        self.check_quota()?;
        let mut create = target::CreateTargetParams::new(BLANK_URL);
        create.browser_context_id = Some(self.tracker.lock().context.clone());
        let id = self.connection.call(BROWSER, create).await?.target_id;
        self.tracker.wait_for(|state| activate_once_attached(state, id.inner())).await?;
        // Its renderer is running once it has a world.
        self.engine.top_world().await?;
        Ok(())
    }

    /// Has the engine run its common paths in the blank tab, which halves the time of the first page and action.
    pub async fn rehearse(&self) -> Result<()> {
        let world = self.engine.top_world().await?;
        self.engine.call(&world, "rehearse", serde_json::json!([])).await
    }

    pub async fn switch_to(&self, number: u32) -> Result<()> {
        let id = self.id_of(number)?;
        self.tracker.lock().activate(number);
        self.connection.send(BROWSER, target::ActivateTargetParams::new(id)).await?;
        Ok(())
    }

    pub async fn close(&self, number: u32) -> Result<()> {
        let id = self.id_of(number)?;
        self.connection.send(BROWSER, target::CloseTargetParams::new(id)).await?;
        self.tracker.wait_until(|state| state.browser_gone || state.tabs.iter().all(|tab| tab.number != number)).await;
        Ok(())
    }

    pub async fn list(&self) -> Vec<Tab> {
        self.refresh_titles().await;
        let state = self.tracker.lock();
        let mut listed = Vec::new();
        for tab in &state.tabs {
            let mut shown = Tab::default();
            shown.tab = tab.number;
            shown.title.clone_from(&tab.title);
            shown.active = tab.number == state.active;
            if let Some(frame) = state.frames.get(&tab.id) {
                shown.url = format!("{:.2000}", frame.url);
            }
            listed.push(shown);
        }
        listed
    }

    /// What has happened since the last call, with the tabs that pages have opened.
    pub async fn take_news(&self) -> News {
        let mut news = self.tracker.lock().take_news();
        let new_tabs = std::mem::take(&mut self.tracker.lock().new_tabs);
        if !new_tabs.is_empty() {
            news.new_tabs = self.list().await;
            news.new_tabs.retain(|tab| new_tabs.contains(&tab.tab));
        }
        news
    }

    /// The browser knows titles even of pages that do not answer.
    async fn refresh_titles(&self) {
        let targets: Targets =
            self.connection.ask(BROWSER, target::GetTargetsParams::default()).await.unwrap_or_default();
        for tab in &mut self.tracker.lock().tabs {
            let Some(target) = targets.target_infos.iter().find(|target| target.target_id == tab.id) else { continue };
            // For a page with no title, the browser gives the end of its URL.
            if !target.url.ends_with(&target.title) {
                tab.title = format!("{:.MAX_TITLE_CHARS$}", target.title);
            }
        }
    }

    fn check_quota(&self) -> Result<()> {
        let state = self.tracker.lock();
        if state.tabs.len() < self.max_tabs || state.visiting {
            return Ok(());
        }
        let message = format!("this session may have {} tabs ([limits] max_tabs); close one first", self.max_tabs);
        Err(ErrorCode::QuotaExceeded.because(message))
    }

    fn id_of(&self, number: u32) -> Result<String> {
        let state = self.tracker.lock();
        if let Some(tab) = state.tabs.iter().find(|tab| tab.number == number) {
            return Ok(tab.id.clone());
        }
        let open: Vec<_> = state.tabs.iter().map(|tab| tab.number).collect();
        Err(ErrorCode::NotFound.because(format!("there is no tab {number}; the open tabs are {open:?}")))
    }
}

/// `None` while the tab may yet come.
fn activate_once_attached(state: &mut State, id: &str) -> Option<Result<(), Fault>> {
    let Some(tab) = state.tabs.iter().find(|tab| tab.id == id) else {
        return state.browser_gone.then_some(Err(Fault::BrowserGone));
    };
    let number = tab.number;
    // A tab that was asked for is no news.
    state.unannounce(number);
    state.activate(number);
    Some(Ok(()))
}
