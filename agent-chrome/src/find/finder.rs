//! Finds the element that a target names, among all the frames of the active tab.

use super::frames::Frames;
use crate::engine::answers::{Described, unless_replaced};
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::geometry::Point;
use crate::state::frame::{Handle, World};
use crate::state::tracker::Tracker;
use crate::wait::changes::Changes;
use agent_spi::driver::{Element, Progress};
use agent_spi::{Error, ErrorCode, Hints, Result, Target};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use std::time::Instant;

/// The most candidates that an error lists.
const MAX_LISTED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Search {
    Quick,
    /// Only this sees closed shadow roots and listeners, and it costs more than all else in a click.
    Thorough,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Element,
    /// Also its hints, where they come with no further call.
    WithHints,
}

/// The best matches in one frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    /// The lower, the better they match.
    rank: u8,
    shown: bool,
    is_partial: bool,
    count: usize,
    elements: Vec<Described>,
    /// Of an only match.
    hints: Option<Hints>,
}

/// The best matches of all frames.
#[derive(Default)]
struct Matches {
    shown: bool,
    is_partial: bool,
    count: usize,
    /// The first few of them.
    candidates: Vec<Candidate>,
    /// Those that `exact` has refused.
    near: Vec<Candidate>,
    /// The target that this one lies within matches nothing that is shown.
    lacks_outer: bool,
    hints: Option<Hints>,
}

struct Candidate {
    world: Arc<World>,
    described: Described,
}

impl Matches {
    /// A file field is used while hidden, so it is not waited for.
    fn are_usable(&self) -> bool {
        self.shown || self.candidates.iter().all(|candidate| candidate.described.role == "file")
    }
}

pub struct Finder {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
    revealer: Revealer,
    frames: Frames,
    changes: Changes,
}

/// Fails if a ref's element lacks the role or the name that was given beside it.
fn as_expected(element: Element, target: &Target) -> Result<Element> {
    let squashed = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
    let has_role = target.role.as_ref().is_none_or(|role| role.trim().eq_ignore_ascii_case(&element.role));
    // A snapshot cuts a long name short.
    let has_name =
        target.name.as_ref().is_none_or(|name| squashed(&element.name).contains(squashed(name).trim_end_matches('…')));
    if has_role && has_name {
        return Ok(element);
    }
    Err(ErrorCode::InvalidParams
        .because(format!("{target} contradicts itself: that ref is {element}; give only what is meant")))
}

impl Finder {
    pub fn new(tracker: &Tracker, engine: &Engine, refs: &Refs, revealer: &Revealer, frames: &Frames) -> Self {
        Self {
            tracker: tracker.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            revealer: revealer.clone(),
            frames: frames.clone(),
            changes: Changes::new(engine),
        }
    }

    pub async fn resolve(
        &self,
        target: &Target,
        wanted: Wanted,
        progress: &Progress,
    ) -> Result<(Element, Option<Hints>)> {
        progress.waiting_for(format!("the page to show {target}"));
        let end = progress.within(target.wait());
        let (mut element, hints) = if let Some(reference) = target.reference {
            (as_expected(self.element_of(reference).await?, target)?, None)
        } else if let (Some(x), Some(y)) = (target.x, target.y) {
            (self.element_at(Point { x, y }).await?, None)
        } else {
            self.wait_for_match(target, wanted, end).await?
        };
        element.patience = end.saturating_duration_since(Instant::now());
        Ok((element, hints))
    }

    pub async fn is_redrawn(&self, reference: u64) -> bool {
        let Ok(handle) = self.refs.handle(reference) else { return false };
        let has_gone = matches!(unless_replaced(self.element_of(reference).await), Ok(None));
        has_gone && self.engine.call::<Described>(&handle.world, "body", json!([])).await.is_ok()
    }

    pub async fn is_visible(&self, target: &Target) -> Result<bool> {
        if let Some(reference) = target.reference {
            let shown = unless_replaced(self.is_shown(reference).await)?;
            if shown == Some(true) && (target.role.is_some() || target.name.is_some()) {
                as_expected(self.element_of(reference).await?, target)?;
            }
            return Ok(shown.unwrap_or(false));
        }
        if target.x.is_some() {
            return Ok(true);
        }
        for search in [Search::Quick, Search::Thorough] {
            let matches = self.matches(target, search, Wanted::Element).await?;
            if matches.shown && matches.count > target.nth.unwrap_or(0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Hints that fit something in each of two frames leave a doubt.
    pub async fn find_by_hints(&self, target: &Target) -> Result<Option<Element>> {
        let Some((frames, within)) = self.places(target, Search::Thorough).await? else { return Ok(None) };
        let arguments = json!([target, target.hints, within]);
        let ask = async |world: Arc<World>| {
            self.engine.call::<Option<Described>>(&world, "findByHints", arguments.clone()).await
        };
        let answers = self.frames.ask_each(&frames, ask).await?;
        let mut found =
            answers.into_iter().filter_map(|(world, described)| Some(self.refs.element(&world, described?)));
        Ok(found.next().filter(|_| found.next().is_none()))
    }

    /// The element that has the focus, in whichever frame.
    pub async fn focused(&self) -> Result<Element> {
        let mut world = self.engine.top_world().await?;
        loop {
            self.revealer.reveal(&world).await?;
            let described: Described = self.engine.call(&world, "keyTarget", json!([])).await?;
            let handle = Handle { world, id: described.id };
            match self.frames.frame_in(&handle).await? {
                Some(frame) => world = self.engine.world(&frame).await?,
                None => return Ok(self.refs.element(&handle.world, described)),
            }
        }
    }

    async fn is_shown(&self, reference: u64) -> Result<bool> {
        let handle = self.refs.handle(reference)?;
        self.engine.call_on(&handle, "shown", json!([])).await
    }

    async fn element_of(&self, reference: u64) -> Result<Element> {
        let handle = self.refs.handle(reference)?;
        let described = self.engine.call_on(&handle, "describe", json!([])).await?;
        Ok(self.refs.element(&handle.world, described))
    }

    async fn element_at(&self, at: Point) -> Result<Element> {
        let mut world = self.engine.top_world().await?;
        let mut in_frame = at;
        loop {
            self.revealer.reveal(&world).await?;
            let described: Described = self.engine.call(&world, "findAt", json!([in_frame.x, in_frame.y])).await?;
            let handle = Handle { world, id: described.id };
            let Some(frame) = self.frames.frame_in(&handle).await? else {
                let mut element = self.refs.element(&handle.world, described);
                element.point = Some((at.x, at.y));
                return Ok(element);
            };
            in_frame = self.frames.place(&frame).await?.inward(at);
            world = self.engine.world(&frame).await?;
        }
    }

    /// A quick search may find the element, but only a thorough one may fail.
    async fn wait_for_match(&self, target: &Target, wanted: Wanted, end: Instant) -> Result<(Element, Option<Hints>)> {
        let needs_listeners = target.role.as_deref() == Some("clickable");
        let mut search = if needs_listeners { Search::Thorough } else { Search::Quick };
        let nth = target.nth.unwrap_or(0);
        loop {
            let mut matches = self.matches(target, search, wanted).await?;
            let is_last_try = search == Search::Thorough && Instant::now() >= end;
            let is_ambiguous = matches.count > 1 && target.nth.is_none() && matches.are_usable();
            // In the end, a selector gets its element even if that is hidden.
            let will_do = matches.are_usable() || (is_last_try && target.selector.is_some());
            if is_ambiguous {
                if search == Search::Thorough {
                    return Err(self.ambiguous(target, matches));
                }
            } else if will_do && nth < matches.candidates.len() {
                let chosen = matches.candidates.swap_remove(nth);
                let mut element = self.refs.element(&chosen.world, chosen.described);
                element.is_partial_match = matches.is_partial;
                if matches.is_partial {
                    self.tracker
                        .lock()
                        .warn(format!("{target} matched only a part of {element}; exact: true refuses that"));
                }
                return Ok((element, matches.hints.filter(|_| matches.count == 1)));
            } else if is_last_try {
                let similar = if matches.count == 0 { self.similar(target).await? } else { Vec::new() };
                return Err(self.not_found(target, matches, similar));
            }
            if search == Search::Thorough {
                self.changes.next_before(end).await;
            }
            search = Search::Thorough;
        }
    }

    /// The frames that a target is sought in, and the element there that it lies within. `None` if that is not there.
    async fn places(&self, target: &Target, search: Search) -> Result<Option<(Vec<String>, Option<u32>)>> {
        let frames = match &target.frame {
            Some(wanted) => self.frames.named(wanted)?,
            None => self.frames.all()?,
        };
        let Some(within) = &target.within else { return Ok(Some((frames, None))) };
        let Some(outer) = Box::pin(self.outer_element(within, target, search)).await? else { return Ok(None) };
        Ok(Some(match self.frames.frame_in(&outer).await? {
            Some(frame) => (self.tracker.lock().subtree(&frame), None),
            None => (vec![outer.world.frame.clone()], Some(outer.id)),
        }))
    }

    async fn outer_element(&self, within: &Target, inner: &Target, search: Search) -> Result<Option<Handle>> {
        if let Some(reference) = within.reference {
            return self.refs.handle(reference).map(Some);
        }
        if let (Some(x), Some(y)) = (within.x, within.y) {
            return self.refs.handle(self.element_at(Point { x, y }).await?.reference).map(Some);
        }
        let mut within = within.clone();
        within.frame = within.frame.or(inner.frame.clone());
        within.exact = within.exact.or(inner.exact);
        let mut matches = self.matches(&within, search, Wanted::Element).await?;
        let nth = within.nth.unwrap_or(0);
        if matches.count > 1 && within.nth.is_none() && matches.shown {
            return Err(self.ambiguous(&within, matches));
        }
        if !matches.shown || nth >= matches.candidates.len() {
            return Ok(None);
        }
        let Candidate { world, described } = matches.candidates.swap_remove(nth);
        if matches.is_partial {
            self.tracker.lock().warn(format!("within {within} matched only a part of {:.80?}", described.name));
        }
        Ok(Some(Handle { world, id: described.id }))
    }

    async fn matches(&self, target: &Target, search: Search, wanted: Wanted) -> Result<Matches> {
        let Some((frames, within)) = self.places(target, search).await? else {
            return Ok(Matches { lacks_outer: true, ..Matches::default() });
        };
        let function = if wanted == Wanted::WithHints { "findWithHints" } else { "findTarget" };
        let search_frame = async |world: Arc<World>| {
            if search == Search::Thorough {
                self.revealer.reveal(&world).await?;
            }
            self.engine.call::<Found>(&world, function, json!([target, within])).await
        };
        let answers = self.frames.ask_each(&frames, search_frame).await?;
        let best_rank = answers.iter().map(|(_, found)| found.rank).min();
        let mut matches = Matches::default();
        for (world, found) in answers {
            if Some(found.rank) != best_rank || found.count == 0 {
                continue;
            }
            matches.shown = found.shown;
            matches.is_partial = found.is_partial;
            matches.count += found.count;
            matches.hints = found.hints;
            for described in found.elements {
                matches.candidates.push(Candidate { world: world.clone(), described });
            }
        }
        if matches.is_partial && target.exact == Some(true) {
            return Ok(Matches { near: matches.candidates, ..Matches::default() });
        }
        Ok(matches)
    }

    fn ambiguous(&self, target: &Target, matches: Matches) -> Error {
        let first = matches.candidates.into_iter().take(MAX_LISTED);
        let listed: Vec<_> = first.map(|candidate| self.mention(candidate)).collect();
        ErrorCode::AmbiguousTarget.because(format!(
            "{target} matches {} elements: {}; nothing was done, pick one by ref, row, within, nth or frame",
            matches.count,
            listed.join(", ")
        ))
    }

    /// Names a candidate, with what tells it from the others.
    fn mention(&self, candidate: Candidate) -> String {
        let near = candidate.described.near.clone();
        let mut mention = self.refs.element(&candidate.world, candidate.described).to_string();
        if !near.is_empty() {
            mention += &format!(" beside {near:.80?}");
        }
        if let Some(frame) = self.tracker.lock().frames.get(&candidate.world.frame)
            && !frame.is_top()
        {
            let name = if frame.name.is_empty() { &frame.url } else { &frame.name };
            mention += &format!(" in frame {name:.100?}");
        }
        mention
    }

    /// Mentions the controls whose names are like a target's wording.
    async fn similar(&self, target: &Target) -> Result<Vec<String>> {
        let Some(wording) = [&target.label, &target.text, &target.name].into_iter().flatten().next() else {
            return Ok(Vec::new());
        };
        let ask =
            async |world: Arc<World>| self.engine.call::<Vec<Described>>(&world, "nearMatches", json!([wording])).await;
        let mut similar = Vec::new();
        for (world, found) in self.frames.ask_each(&self.frames.all()?, ask).await? {
            similar
                .extend(found.into_iter().map(|described| self.mention(Candidate { world: world.clone(), described })));
        }
        similar.truncate(MAX_LISTED);
        Ok(similar)
    }

    fn not_found(&self, target: &Target, matches: Matches, similar: Vec<String>) -> Error {
        if let Some(wanted) = &target.frame
            && self.frames.named(wanted).is_ok_and(|frames| frames.is_empty())
        {
            return self.frames.no_such_frame(wanted);
        }
        if !matches.near.is_empty() {
            let near: Vec<_> = matches.near.into_iter().take(MAX_LISTED).map(|near| self.mention(near)).collect();
            let message = format!("nothing matches {target} as a whole; the near matches are {}", near.join(", "));
            return ErrorCode::ElementNotFound.because(message);
        }
        let found = match matches.count {
            0 if matches.lacks_outer => "nothing that is shown matches the within of".into(),
            0 => "nothing matches".into(),
            count if matches.shown => format!("only {count} match"),
            _ => "only hidden elements match".into(),
        };
        let near =
            if similar.is_empty() { String::new() } else { format!("the near matches are {}; ", similar.join(", ")) };
        ErrorCode::ElementNotFound.because(format!(
            "{found} {target} after waiting; {near}take a snapshot to see what is there, or raise waitMs"
        ))
    }
}
