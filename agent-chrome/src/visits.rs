//! The driver's own visits to blank pages: to reach an origin's storage, or to print a copy.

use crate::act::navigation::Navigation;
use crate::cdp::connection::{BROWSER, Connection};
use crate::engine::calls::Engine;
use crate::input::send::BlankPage;
use crate::state::frame::World;
use crate::state::tracker::Tracker;
use crate::tabs::TabList;
use agent_spi::Result;
use agent_spi::driver::Progress;
use chromiumoxide::cdp::browser_protocol::target;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// For one blank page, which needs no network, but may need a new process.
const VISIT_LIMIT: Duration = Duration::from_secs(10);

/// While this lives, the driver's own visits are not the session's news. Afterwards the tabs are as they were.
pub struct Visit<'a> {
    connection: &'a Connection,
    tracker: &'a Tracker,
    active_before: u32,
    /// The id of a tab that was opened for the visit.
    extra_tab: Option<String>,
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut state = self.tracker.lock();
        state.visiting = false;
        state.activate(self.active_before);
        if let Some(id) = self.extra_tab.take() {
            state.tabs.retain(|tab| tab.id != id);
            state.remove_frame(&id);
            self.connection.post(BROWSER, target::CloseTargetParams::new(id));
        }
    }
}

#[derive(Clone)]
pub struct Visits {
    connection: Connection,
    tracker: Tracker,
    engine: Engine,
    tabs: TabList,
    navigation: Navigation,
}

impl Visits {
    pub fn new(
        connection: &Connection,
        tracker: &Tracker,
        engine: &Engine,
        tabs: &TabList,
        navigation: &Navigation,
    ) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            engine: engine.clone(),
            tabs: tabs.clone(),
            navigation: navigation.clone(),
        }
    }

    /// Begins a visit in the active tab.
    pub fn begin(&self) -> Visit<'_> {
        let mut state = self.tracker.lock();
        state.visiting = true;
        Visit { connection: &self.connection, tracker: &self.tracker, active_before: state.active, extra_tab: None }
    }

    pub async fn begin_in_own_tab(&self) -> Result<Visit<'_>> {
        let mut visit = self.begin();
        self.tabs.open().await?;
        visit.extra_tab = Some(self.tracker.lock().active_tab()?.id.clone());
        Ok(visit)
    }

    pub async fn go_to(&self, blank: BlankPage<'_>) -> Result<Arc<World>> {
        let progress = Progress::until(Instant::now() + VISIT_LIMIT);
        self.navigation.load_blank(blank, &progress).await?;
        self.engine.top_world().await
    }
}
