//! Tracks the requests that settling waits for, and tells of some of them in the news.

use crate::cdp::events::{OnTheWire, RequestAnswer, RequestEnd, RequestInfo, RequestStart};
use crate::state::frame::Stage;
use crate::state::journal::Failure;
use crate::state::model::{MAX_NEWS, Request, State};
use agent_spi::driver::Sent;
use std::time::Instant;

/// A page can open any number of requests that never end.
const MAX_TRACKED_REQUESTS: usize = 1000;
const ABORTED: &str = "net::ERR_ABORTED";

pub fn sent(state: &mut State, session: &str, start: RequestStart) {
    let kind = start.r#type.as_str();
    if matches!(kind, "XHR" | "Fetch") && start.request.url.starts_with("http") {
        state.journal.began(&start.request_id, session, &start.frame_id, &start.request.url, Instant::now());
    }
    let is_news = start.is_work();
    let is_awaited = is_news || matches!(kind, "Script" | "Stylesheet");
    let has_room = state.requests.len() < MAX_TRACKED_REQUESTS;
    if !is_awaited || !has_room || state.visiting || !start.request.url.starts_with("http") {
        return;
    }
    // A redirect keeps its request's id, and gets no answer event of its own.
    if let Some(redirect) = start.redirect_response
        && let Some(sent) = state.news_of(&start.request_id)
    {
        sent.status = Some(redirect.status);
    }
    let news_index = if is_news { add_to_news(state, start.request) } else { None };
    let is_document = kind == "Document";
    let request = Request { frame: start.frame_id, news_index, is_document, began: Instant::now(), answered: None };
    state.requests.insert(start.request_id, request);
    state.activity += 1;
}

/// Returns its place, unless the news is full.
fn add_to_news(state: &mut State, request: RequestInfo) -> Option<usize> {
    let index = state.news.requests.len();
    if index >= MAX_NEWS {
        return None;
    }
    let mut sent = Sent::default();
    sent.method = request.method;
    sent.url = format!("{:.500}", request.url);
    state.news.requests.push(sent);
    Some(index)
}

/// Only this event has a header's bytes as they came.
pub fn arrived(state: &mut State, answer: OnTheWire) {
    let Some(request) = state.requests.get(&answer.request_id).filter(|request| request.is_document) else { return };
    if let Some(frame) = state.frames.get_mut(&request.frame) {
        frame.disposition = answer.headers.disposition;
    }
}

pub fn answered(state: &mut State, answer: RequestAnswer) {
    let stated_total = answer.response.as_ref().and_then(|response| response.headers.total_count.parse().ok());
    state.journal.answered(&answer.request_id, stated_total, Instant::now());
    let status = answer.response.map(|response| response.status);
    if let Some(status @ 400..) = status {
        state.journal.failed(&answer.request_id, Failure::Status(status));
    }
    if let Some(sent) = state.news_of(&answer.request_id) {
        sent.status = status;
    }
    if let Some(request) = state.requests.get_mut(&answer.request_id) {
        request.answered = Some(Instant::now());
    }
    if answer.r#type == "Document"
        && let Some(frame) = state.frames.get_mut(&answer.frame_id)
    {
        frame.status = status;
    }
}

pub fn finished(state: &mut State, end: &RequestEnd) {
    state.journal.ended(&end.request_id, Instant::now());
    state.requests.remove(&end.request_id);
}

pub fn failed(state: &mut State, end: RequestEnd) {
    let failure = if end.error_text == ABORTED { Failure::Abandoned } else { Failure::Network(end.error_text.clone()) };
    state.journal.failed(&end.request_id, failure);
    state.journal.ended(&end.request_id, Instant::now());
    if let Some(sent) = state.news_of(&end.request_id)
        && sent.status.is_none()
    {
        sent.error = Some(end.error_text.clone());
    }
    let Some(request) = state.requests.remove(&end.request_id) else { return };
    if request.is_document {
        document_failed(state, &request.frame, end.error_text);
    }
}

fn document_failed(state: &mut State, frame: &str, why: String) {
    let is_superseded = state.requests.values().any(|other| other.is_document && other.frame == frame);
    if is_superseded {
        return;
    }
    let Some(frame) = state.frames.get_mut(frame) else { return };
    if why != ABORTED {
        frame.failure = Some(why);
    } else if frame.stage() == Some(Stage::Started) {
        frame.set_stage(None);
    }
}
