//! Waits until what an action started has ended: navigations, requests and redrawing. Every wait has a bound.

use super::Running;
use super::state::{Stage, State, World};
use agent_spi::driver::{Page, Progress};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a page may go on redrawing before it counts as animated.
const REDRAW_MS: u64 = 250;
/// How long to wait for a request that an action sent, and for one that a loading page sent by itself.
const REQUEST_LIMIT: Duration = Duration::from_secs(5);
const LOAD_REQUEST_LIMIT: Duration = Duration::from_secs(2);
/// A page that does not read a response never lets its request end.
const BODY_LIMIT: Duration = Duration::from_secs(1);
const PAGE_LIMIT: Duration = Duration::from_millis(500);

/// What the guard saw of a click.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Unseen,
    Landed,
    Missed,
    /// The press landed, and the page changed before the release, so that no click followed.
    Broken,
}

#[derive(Deserialize)]
struct Quiet {
    verdict: Verdict,
    page: Shown,
    refused: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    url: String,
    title: String,
    ready_state: String,
    document: String,
    changes: u64,
}

/// Something that is still going on, and when to stop waiting for it.
struct Unfinished {
    until: Instant,
    /// What to tell the caller if it outlasts that.
    warning: Option<&'static str>,
}

fn unfinished(state: &State) -> Vec<Unfinished> {
    let Some(action_at) = state.action_at else { return Vec::new() };
    let mut navigated = false;
    let mut all = Vec::new();
    for frame in state.frames.values() {
        let Some((stage, since)) = frame.loading.filter(|(_, since)| *since >= action_at) else { continue };
        let top = frame.parent.is_none();
        navigated |= top;
        let (millis, warning) = match stage {
            Stage::Requested => (500, None),
            Stage::Started if top => {
                (20_000, Some("the server has not answered yet; wait for the page that you expect"))
            }
            Stage::Committed if top => (20_000, Some("the page has not finished loading")),
            Stage::Started | Stage::Committed => (3000, Some("a frame has not finished loading")),
            Stage::Parsed => (1500, None),
        };
        all.push(Unfinished { until: since + Duration::from_millis(millis), warning });
    }
    let loaded = navigated || state.loaded_at.is_some_and(|at| at >= action_at);
    for request in state.requests.values().filter(|request| !request.document) {
        let limit = if loaded {
            state.loaded_at.unwrap_or(request.began) + LOAD_REQUEST_LIMIT
        } else {
            action_at + REQUEST_LIMIT
        };
        all.push(match request.answered {
            Some(answered) => Unfinished { until: limit.min(answered + BODY_LIMIT), warning: None },
            None => Unfinished {
                until: limit,
                warning: Some("a request of the page has no answer yet; wait for what you expect to see"),
            },
        });
    }
    all
}

/// Whether a frame is waiting for its next page. Its old one then answers nothing.
pub fn is_leaving(state: &State, frame: &str) -> bool {
    let leaving =
        |id: &str| state.frames.get(id).is_none_or(|frame| matches!(frame.loading, Some((Stage::Started, _))));
    state.lineage(frame).any(leaving)
}

impl Running {
    /// Marks the moment from which what the page starts is the action's doing.
    pub(super) fn begin_action(&self, progress: &Progress) {
        progress.acting();
        progress.waiting_for("the page to take the input; a script may be blocking it");
        self.state.lock().begin_action();
    }

    /// Lets the page finish. Returns the verdict of the guard in `world`, if that could still be asked.
    pub(super) async fn settle_in(&self, world: Option<&Arc<World>>, progress: &Progress) -> Option<Verdict> {
        let end = progress.within(Duration::from_secs(20));
        let mut verdict = None;
        // A response may set off the next request; a page that polls does so for ever.
        for round in 0..6 {
            let seen = self.state.lock().activity;
            let own = self.quiet(world.filter(|_| round == 0)).await;
            verdict = verdict.or(own.filter(|_| round == 0));
            if verdict == Some(Verdict::Missed) {
                break;
            }
            if !self.loads_end(end).await && self.state.lock().activity == seen {
                break;
            }
        }
        verdict
    }

    async fn quiet(&self, world: Option<&Arc<World>>) -> Option<Verdict> {
        let top = self.state.lock().usable_tab().ok()?.id.clone();
        let frame = world.map_or(&top, |world| &world.frame);
        let asking = async {
            let world = if let Some(world) = world { world.clone() } else { self.world(&top).await? };
            let quiet: Quiet = self.call(&world, "settle", json!([REDRAW_MS])).await?;
            for warning in quiet.refused.iter().map(|why| self.numbered(&world, why)) {
                self.state.lock().warn(warning);
            }
            agent_spi::Result::<_>::Ok(quiet)
        };
        let quiet = tokio::select! {
            biased;
            () = self.when(|state| is_leaving(state, frame).then_some(())) => None,
            quiet = asking => quiet.ok(),
        };
        let (verdict, shown) = quiet.map(|quiet| (quiet.verdict, quiet.page)).unzip();
        let page = shown.filter(|_| *frame == top).map(|shown| self.page_from(shown));
        self.state.lock().settled_page = page;
        verdict
    }

    /// Returns whether there was anything to wait for.
    pub(super) async fn loads_end(&self, end: Instant) -> bool {
        let mut waited = false;
        loop {
            let stirred = self.stirred.notified();
            let until = {
                let mut state = self.state.lock();
                let (all, now) = (unfinished(&state), Instant::now());
                if state.usable_tab().is_err() || !self.pipe.is_open() {
                    return false;
                }
                let Some(until) = all.iter().map(|one| one.until.min(end)).filter(|until| *until > now).max() else {
                    all.iter().filter_map(|one| one.warning).for_each(|warning| state.warn(warning.into()));
                    return waited;
                };
                state.settled_page = None;
                until
            };
            waited = true;
            let _ = tokio::time::timeout_at(until.into(), stirred).await;
        }
    }

    /// Keeps what a frame has said of its page, if it is the top one, so that the reply need not ask again.
    pub(super) fn note_settled(&self, world: &World, shown: Shown) {
        let is_top = self.state.lock().tab().is_ok_and(|tab| tab.id == world.frame);
        let page = is_top.then(|| self.page_from(shown));
        self.state.lock().settled_page = page;
    }

    fn page_from(&self, shown: Shown) -> Page {
        let mut state = self.state.lock();
        let mut page = Page::default();
        let frame = state.tab().ok().and_then(|tab| state.frames.get(&tab.id));
        // An error page has an address of its own, which tells the caller nothing.
        let asked_for = frame.filter(|_| shown.url.starts_with("chrome-error:"));
        let refused = frame.and_then(|frame| frame.status).filter(|status| *status >= 400);
        page.failure = refused.map(|status| format!("HTTP {status}")).or(asked_for.and_then(|f| f.failure.clone()));
        page.url = format!("{:.8000}", asked_for.map_or(&shown.url, |frame| &frame.url));
        (page.title, page.ready_state) = (format!("{:.300}", shown.title), shown.ready_state);
        (page.version, page.document) = (format!("{} {}", shown.document, shown.changes), shown.document);
        let active = state.active;
        state.tabs.iter_mut().filter(|tab| tab.number == active).for_each(|tab| tab.title.clone_from(&page.title));
        state.hung = false;
        page
    }

    pub(super) async fn current_page(&self) -> Page {
        let (mut last_seen, answers) = (Page::default(), {
            let mut state = self.state.lock();
            if let Some(page) = state.settled_page.take() {
                return page;
            }
            state.usable_tab().is_ok_and(|tab| !is_leaving(&state, &tab.id))
        });
        if answers {
            let asking = async { self.call(&self.top_world().await?, "pageState", json!([])).await };
            match tokio::time::timeout(PAGE_LIMIT, asking).await {
                Ok(Ok(shown)) => return self.page_from(shown),
                Ok(Err(_)) => {}
                Err(_) => self.state.lock().hung = true,
            }
        }
        let state = self.state.lock();
        if let Some((tab, frame)) = state.tab().ok().and_then(|tab| Some((tab, state.frames.get(&tab.id)?))) {
            (last_seen.url, last_seen.title) = (format!("{:.8000}", frame.url), tab.title.clone());
            last_seen.ready_state = if frame.loading.is_some() { "loading" } else { "complete" }.into();
        }
        last_seen
    }
}
