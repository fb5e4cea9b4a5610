//! Notes what a person who is being watched does: what the engine tells of, and what only the browser does.

use crate::cdp::events::{BindingCall, ClosedDialog, FrameChange, RequestStart};
use crate::state::frame::{Frame, Stage};
use crate::state::model::State;
use agent_spi::Object;
use agent_spi::driver::{Act, Acts, Aim, Dialog, Seen};
use serde_json::json;

const MAX_TOLD_BYTES: usize = 256 << 10;

/// Makes the targets of an element in `frame` say so.
pub fn place_in_frame(aim: &mut Aim, frame: &Frame) {
    for target in [&mut aim.target, &mut aim.in_row].into_iter().flatten() {
        target.frame = frame.lasting_name();
    }
}

fn note_acts(state: &mut State, frame: &str, mut acts: Acts) {
    let top = state.ancestors(frame).last().unwrap_or(frame);
    acts.tab = state.tabs.iter().find(|tab| tab.id == top).map_or(state.active, |tab| tab.number);
    acts.url = state.frames.get(top).map(|top| top.url.clone()).unwrap_or_default();
    state.watch.note(Seen::Acts(acts));
}

pub fn told(state: &mut State, session: &str, call: &BindingCall) {
    if call.payload.len() > MAX_TOLD_BYTES {
        return state.watch.note(Seen::Overflow);
    }
    let mut acts = match serde_json::from_str(&call.payload) {
        Ok(Seen::Acts(acts)) => acts,
        other => return state.watch.note(other.unwrap_or(Seen::Overflow)),
    };
    let worlds = state.frames.values().filter_map(|frame| Some((frame, frame.world.clone()?)));
    let mut own = worlds.filter(|(_, world)| world.session == session && world.id == call.execution_context_id);
    let Some((frame, world)) = own.next() else { return };
    for act in &mut acts.acts {
        [Some(&mut act.aim), act.to.as_mut()].into_iter().flatten().for_each(|aim| place_in_frame(aim, frame));
    }
    // Each document counts from 1.
    acts.group = format!("{} {}", world.unique_id, acts.group);
    note_acts(state, &world.frame, acts);
}

/// Notes an act in the active tab that has no element.
pub fn note_own(state: &mut State, op: &str, parameters: Object) {
    let mut act = Act::default();
    act.op = op.into();
    act.parameters = parameters;
    state.watch.own_acts += 1;
    let mut acts = Acts::default();
    acts.group = state.watch.own_acts.to_string();
    acts.acts = vec![act];
    let top = state.active_tab().map(|tab| tab.id.clone()).unwrap_or_default();
    note_acts(state, &top, acts);
}

pub fn note_answer(state: &mut State, dialog: &Dialog, accept: bool, value: &str) {
    if !state.watch.is_on {
        return;
    }
    let mut parameters = Object::from_iter([("accept".into(), json!(accept))]);
    if dialog.kind == "prompt" && accept {
        parameters.insert("value".into(), json!(value));
    }
    parameters.extend((!dialog.message.is_empty()).then(|| ("asks".into(), json!(dialog.message))));
    note_own(state, "dialog", parameters);
}

/// In a real window. One that the live view answers is gone from its tab by now.
pub fn answered_dialog(state: &mut State, session: &str, closed: &ClosedDialog) {
    if let Some(dialog) = state.tab_of_session(session).and_then(|tab| tab.dialog.clone()) {
        note_answer(state, &dialog, closed.result, &closed.user_input);
    }
}

/// A page that no page has asked for comes from a real window's address bar or its buttons.
pub fn began_to_load(state: &mut State, change: &FrameChange) {
    let is_by_browser = state
        .frames
        .get(&change.frame_id)
        .is_some_and(|frame| frame.is_top() && frame.stage() != Some(Stage::Requested));
    if is_by_browser && !state.watch.has_just_acted() && !state.visiting && change.url.starts_with("http") {
        note_own(state, "navigate", Object::from_iter([("url".into(), json!(change.url))]));
    }
}

pub fn sent(state: &mut State, start: &RequestStart) {
    if start.is_work() && start.request.method != "GET" && state.watch.has_just_acted() {
        state.watch.note(Seen::Sent);
    }
}
