//! What an action has started that has not ended yet, and how long each such thing is waited for.

use crate::state::frame::{Loading, Stage};
use crate::state::model::{Request, State};
use std::time::{Duration, Instant};

/// A navigation that a page has asked for may come to nothing, and no event says so.
const REQUESTED_LIMIT: Duration = Duration::from_millis(500);
const PAGE_LIMIT: Duration = Duration::from_secs(20);
/// A frame is often an advertisement, which is not worth as long a wait as a page.
const FRAME_LIMIT: Duration = Duration::from_secs(3);
/// For the pictures of a page that can already be used.
const PARSED_LIMIT: Duration = Duration::from_millis(1500);
/// For a request that an action sent, and for one that a loading page sent by itself.
const REQUEST_LIMIT: Duration = Duration::from_secs(5);
const LOAD_REQUEST_LIMIT: Duration = Duration::from_secs(2);
/// A page that does not read a response never lets its request end.
const BODY_LIMIT: Duration = Duration::from_secs(1);

const NO_PAGE_YET: &str = "the server has not answered yet; wait for the page that you expect";
const NO_ANSWER_YET: &str = "a request of the page has no answer yet; wait for what you expect to see";
/// The warnings that a later wait for the same reply may prove wrong.
pub const ABOUT_THE_SERVER: [&str; 2] = [NO_PAGE_YET, NO_ANSWER_YET];

/// Something that is still going on.
pub struct Unfinished {
    /// When to stop waiting for it.
    pub until: Instant,
    /// What to tell the caller if it outlasts that.
    pub warning: Option<&'static str>,
}

pub fn unfinished(state: &State) -> Vec<Unfinished> {
    let Some(action_at) = state.action_at else { return Vec::new() };
    let mut all = Vec::new();
    let mut brought_a_page = state.loaded_at.is_some_and(|loaded_at| loaded_at >= action_at);
    for frame in state.frames.values() {
        if let Some(loading) = frame.loading
            && loading.since >= action_at
        {
            brought_a_page |= frame.is_top();
            all.push(of_navigation(loading, frame.is_top()));
        }
    }
    for request in state.requests.values().filter(|request| !request.is_document) {
        let until = if brought_a_page {
            state.loaded_at.unwrap_or(request.began) + LOAD_REQUEST_LIMIT
        } else {
            action_at + REQUEST_LIMIT
        };
        all.push(of_request(request, until));
    }
    all
}

fn of_navigation(loading: Loading, is_top: bool) -> Unfinished {
    let (limit, warning) = match loading.stage {
        Stage::Requested => (REQUESTED_LIMIT, None),
        Stage::Started if is_top => (PAGE_LIMIT, Some(NO_PAGE_YET)),
        Stage::Committed if is_top => (PAGE_LIMIT, Some("the page has not finished loading")),
        Stage::Started | Stage::Committed => (FRAME_LIMIT, Some("a frame has not finished loading")),
        Stage::Parsed => (PARSED_LIMIT, None),
    };
    Unfinished { until: loading.since + limit, warning }
}

fn of_request(request: &Request, until: Instant) -> Unfinished {
    match request.answered {
        Some(answered) => Unfinished { until: until.min(answered + BODY_LIMIT), warning: None },
        None => Unfinished { until, warning: Some(NO_ANSWER_YET) },
    }
}
