//! Waits until what an action started has ended: navigations, requests and redrawing.

use super::active_page::note_aftermath;
use super::unfinished::{ABOUT_THE_SERVER, unfinished};
use crate::engine::answers::{Aftermath, Verdict};
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::state::frame::World;
use crate::state::model::State;
use crate::state::tracker::Tracker;
use agent_spi::Result;
use agent_spi::driver::Progress;
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a page may go on redrawing before it counts as animated.
const REDRAW_MS: u64 = 250;
/// For all the rounds together.
const SETTLE_LIMIT: Duration = Duration::from_secs(20);
/// For a timer, and those that it sets in turn.
const TIMERS_LIMIT: Duration = Duration::from_secs(3);
/// A response may set off the next request; a page that polls does so for ever.
const MAX_ROUNDS: usize = 6;

/// The engine's answer once a frame has stopped redrawing.
#[derive(Deserialize)]
struct Quiet {
    verdict: Verdict,
    #[serde(flatten)]
    aftermath: Aftermath,
    /// Why the browser or the page has refused what was entered.
    refused: Vec<String>,
}

#[derive(Clone)]
pub struct Settling {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
}

impl Settling {
    pub fn new(tracker: &Tracker, engine: &Engine, refs: &Refs) -> Self {
        Self { tracker: tracker.clone(), engine: engine.clone(), refs: refs.clone() }
    }

    /// Lets the page finish, after an action on no particular frame.
    pub async fn settle(&self, progress: &Progress) {
        self.run_rounds(None, progress).await;
    }

    /// Lets the page finish, after an action in `world`. Returns what the engine there saw of a click, if it could
    /// still be asked.
    pub async fn settle_in(&self, world: &Arc<World>, progress: &Progress) -> Option<Verdict> {
        self.run_rounds(Some(world), progress).await
    }

    async fn run_rounds(&self, first_world: Option<&Arc<World>>, progress: &Progress) -> Option<Verdict> {
        let end = progress.within(SETTLE_LIMIT);
        let mut activity = self.tracker.lock().activity;
        let verdict = self.wait_for_quiet(first_world).await;
        if verdict == Some(Verdict::Missed) {
            return verdict;
        }
        for round in 1..=MAX_ROUNDS {
            let waited = self.wait_for_loads(end).await;
            let activity_before = std::mem::replace(&mut activity, self.tracker.lock().activity);
            let is_settled = !waited && activity == activity_before;
            if is_settled || round == MAX_ROUNDS {
                break;
            }
            if let Some(inner) = self.inner_world_now(first_world) {
                self.wait_for_quiet(Some(&inner)).await;
            }
            self.wait_for_quiet(None).await;
        }
        verdict
    }

    /// The world that an inner frame has by now. The answer to a form in it comes there.
    fn inner_world_now(&self, world: Option<&Arc<World>>) -> Option<Arc<World>> {
        let state = self.tracker.lock();
        state.frames.get(&world?.frame).filter(|frame| !frame.is_top())?.world.clone()
    }

    /// Waits for the short timers that input has set, and for what they start. It costs nothing if there are none.
    pub async fn wait_for_timers(&self, progress: &Progress) {
        let end = progress.within(TIMERS_LIMIT);
        loop {
            let Some((world, due)) = self.tracker.lock().timers.take() else { return };
            // One that is past may have set another, so the page is asked again all the same.
            if Instant::now() >= end {
                return;
            }
            let is_over = |state: &State| state.is_leaving(&world.frame) || state.usable_tab().is_err();
            let _ = tokio::time::timeout_at(due.min(end).into(), self.tracker.wait_until(is_over)).await;
            self.settle_in(&world, progress).await;
        }
    }

    /// Waits until the frame of `world`, or else the top one, has stopped redrawing.
    async fn wait_for_quiet(&self, world: Option<&Arc<World>>) -> Option<Verdict> {
        let top = self.tracker.lock().usable_tab().ok()?.id.clone();
        let frame = world.map_or(&top, |world| &world.frame);
        let verdict = tokio::select! {
            biased;
            () = self.tracker.wait_until(|state| state.is_leaving(frame)) => None,
            verdict = self.ask_for_quiet(world, &top) => verdict.ok(),
        };
        if verdict.is_none() {
            self.tracker.lock().settled_page = None;
        }
        verdict
    }

    async fn ask_for_quiet(&self, world: Option<&Arc<World>>, top: &str) -> Result<Verdict> {
        let world = match world {
            Some(world) => world.clone(),
            None => self.engine.world(top).await?,
        };
        let quiet: Quiet = self.engine.call(&world, "settle", json!([REDRAW_MS])).await?;
        for why in &quiet.refused {
            let warning = self.refs.put_into(&world, why);
            self.tracker.lock().warn(warning);
        }
        note_aftermath(&mut self.tracker.lock(), &world, quiet.aftermath);
        Ok(quiet.verdict)
    }

    /// Waits for navigations and requests, at the latest until `end`. Returns whether there was anything to wait for.
    pub async fn wait_for_loads(&self, end: Instant) -> bool {
        let mut waited = false;
        loop {
            let change = self.tracker.next_change();
            let until = {
                let mut state = self.tracker.lock();
                if state.browser_gone || state.usable_tab().is_err() {
                    return false;
                }
                let Some(until) = end_of_waiting(&state, end) else {
                    warn_of_unfinished(&mut state);
                    return waited;
                };
                state.settled_page = None;
                until
            };
            waited = true;
            let _ = tokio::time::timeout_at(until.into(), change).await;
        }
    }
}

/// When the last thing that is still worth waiting for stops being so; `None` if there is no such thing.
fn end_of_waiting(state: &State, at_the_latest: Instant) -> Option<Instant> {
    let last = unfinished(state).iter().map(|one| one.until).max()?;
    let end = last.min(at_the_latest);
    (end > Instant::now()).then_some(end)
}

fn warn_of_unfinished(state: &mut State) {
    state.news.warnings.retain(|warning| !ABOUT_THE_SERVER.contains(&warning.as_str()));
    for warning in unfinished(state).iter().filter_map(|one| one.warning) {
        state.warn(warning.into());
    }
}
