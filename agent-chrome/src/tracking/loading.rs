//! Tracks frames, and how far the navigation of each has come.

use crate::cdp::events::{FrameChange, FrameInfo, Milestone};
use crate::state::frame::{PageWorld, Stage};
use crate::state::model::State;
use agent_spi::driver::Host;
use std::time::Instant;
use url::Url;

/// Saving a login may visit each remembered origin, which takes time.
const MAX_ORIGINS: usize = 20;

pub fn frame_attached(state: &mut State, session: &str, change: FrameChange) {
    let frame = state.frame_entry(&change.frame_id);
    frame.parent = Some(change.parent_frame_id);
    frame.session = session.into();
}

pub fn frame_detached(state: &mut State, change: &FrameChange) {
    // A frame that is swapped lives on in another process.
    if change.reason != "swap" {
        state.remove_frame(&change.frame_id);
    }
}

pub fn requested(state: &mut State, change: &FrameChange) {
    if let Some(ban) = &mut state.form_ban {
        ban.form_submitted |= change.reason.starts_with("formSubmission");
    }
    if change.disposition == "currentTab" && stage_of(state, &change.frame_id) != Some(Stage::Started) {
        advance(state, &change.frame_id, Some(Stage::Requested));
    }
}

pub fn navigation_started(state: &mut State, change: &FrameChange) {
    if !change.navigation_type.to_lowercase().contains("samedocument") {
        advance(state, &change.frame_id, Some(Stage::Started));
    }
}

pub fn started(state: &mut State, frame: &str) {
    if matches!(stage_of(state, frame), None | Some(Stage::Requested)) {
        advance(state, frame, Some(Stage::Started));
    }
}

pub fn committed(state: &mut State, host: &dyn Host, session: &str, info: FrameInfo) {
    for child in state.children(&info.id) {
        state.remove_frame(&child);
    }
    state.requests.retain(|_, request| request.is_document || request.frame != info.id);
    state.journal.forget_frame(&info.id, info.parent_id.is_none());

    let failed = info.unreachable_url.is_some();
    let url = info.unreachable_url.unwrap_or(info.url + &info.url_fragment);
    let frame = state.frame_entry(&info.id);
    frame.url.clone_from(&url);
    frame.parent = info.parent_id.or(frame.parent.take());
    frame.name = info.name;
    // A frame's first page takes over the context of its blank one.
    frame.page_world = frame.page_world.take().map(|own| PageWorld::new(own.unique_id.clone()));
    frame.session = session.into();
    frame.posted = std::mem::take(&mut frame.asked_by_post);
    frame.set_stage(Some(Stage::Committed));
    if failed {
        return;
    }
    frame.failure = None;
    if frame.is_top() && !state.visiting {
        host.arrived(&url);
        state.loaded_at = Some(Instant::now());
        remember_origin(state, &url);
    }
}

pub fn moved_within_document(state: &mut State, change: FrameChange) {
    state.frame_entry(&change.frame_id).url = change.url;
    if stage_of(state, &change.frame_id) == Some(Stage::Requested) {
        advance(state, &change.frame_id, None);
    }
}

pub fn reached(state: &mut State, milestone: &Milestone) {
    let frame = &milestone.frame_id;
    match (milestone.name.as_str(), stage_of(state, frame)) {
        ("DOMContentLoaded", Some(Stage::Committed)) => advance(state, frame, Some(Stage::Parsed)),
        ("load", Some(Stage::Parsed)) => advance(state, frame, None),
        _ => {}
    }
}

pub fn stopped(state: &mut State, frame: &str) {
    if stage_of(state, frame) != Some(Stage::Requested) {
        advance(state, frame, None);
    }
}

fn stage_of(state: &State, frame: &str) -> Option<Stage> {
    state.frames.get(frame)?.stage()
}

fn advance(state: &mut State, frame: &str, stage: Option<Stage>) {
    let Some(frame) = state.frames.get_mut(frame) else { return };
    if frame.stage() != stage {
        frame.set_stage(stage);
        state.activity += 1;
    }
}

fn remember_origin(state: &mut State, url: &str) {
    let Ok(url) = Url::parse(url) else { return };
    let origin = url.origin();
    if origin.is_tuple() && state.origins.len() < MAX_ORIGINS {
        state.origins.insert(origin.ascii_serialization());
    }
}
