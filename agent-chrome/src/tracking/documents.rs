//! Decides on each request for a page, which the browser holds until it is told.

use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::events::{Header, Paused};
use crate::state::frame::Frame;
use crate::state::model::{STORAGE_PATH, State};
use agent_spi::driver::Host;
use chromiumoxide::cdp::browser_protocol::{fetch, network, target};
use std::sync::Arc;

/// Makes the browser hold each request for a page, its answer, and its login prompt.
pub fn pause_documents() -> fetch::EnableParams {
    let documents = |stage| fetch::RequestPattern {
        resource_type: Some(network::ResourceType::Document),
        request_stage: Some(stage),
        url_pattern: None,
    };
    let patterns = [fetch::RequestStage::Request, fetch::RequestStage::Response].map(documents);
    fetch::EnableParams { patterns: Some(patterns.into()), handle_auth_requests: Some(true) }
}

/// Whether an answer is a file that the browser would only show. A frame's picture or data is rather an advertisement's.
fn is_shown_file(answer: &Paused, is_top: bool) -> bool {
    let header = |name: &str| answer.response_headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
    let kind = header("content-type").map(|header| header.value.to_lowercase()).unwrap_or_default();
    let is_saved =
        header("content-disposition").is_some_and(|header| header.value.to_lowercase().starts_with("attachment"));
    let is_text = ["text/plain", "text/csv", "/xml", "pdf"].iter().any(|part| kind.contains(part));
    // JSON at another address is an error message.
    let is_data = kind.contains("json") && answer.request.url.contains(".json");
    answer.response_status_code == Some(200)
        && !is_saved
        && (is_text || (is_top && (is_data || kind.starts_with("image/"))))
}

/// The answer's headers, but for one that has it saved, under the name that the site has given.
fn as_attachment(headers: Vec<Header>) -> Vec<fetch::HeaderEntry> {
    let (own, others): (Vec<_>, Vec<_>) =
        headers.into_iter().partition(|header| header.name.eq_ignore_ascii_case("content-disposition"));
    let name = own.first().and_then(|header| header.value.find("filename").map(|at| &header.value[at..]));
    let disposition =
        fetch::HeaderEntry::new("Content-Disposition", format!("attachment; {}", name.unwrap_or_default()));
    others.into_iter().map(|header| fetch::HeaderEntry::new(header.name, header.value)).chain([disposition]).collect()
}

pub struct Documents {
    connection: Connection,
    host: Arc<dyn Host>,
}

impl Documents {
    pub fn new(connection: &Connection, host: &Arc<dyn Host>) -> Self {
        Self { connection: connection.clone(), host: host.clone() }
    }

    pub fn paused(&self, state: &mut State, paused: Paused) {
        if paused.response_status_code.is_some() || paused.response_error_reason.is_some() {
            return self.answered(state, paused);
        }
        if self.enforce_form_ban(state, &paused) {
            return;
        }
        let Paused { request_id, frame_id, request, .. } = paused;
        if let Some(tab) = state.tabs.iter_mut().find(|tab| tab.id == frame_id) {
            tab.login_prompt = None;
        }
        if let Some(frame) = state.frames.get_mut(&frame_id) {
            frame.disposition.clear();
            frame.asked_by_post = request.method == "POST";
        }
        let is_top = state.frames.get(&frame_id).is_none_or(Frame::is_top);
        if state.visiting && request.url.ends_with(STORAGE_PATH) {
            self.serve_empty_page(request_id);
        } else if self.host.may_load(&request.url, is_top) {
            self.connection.post(BROWSER, fetch::ContinueRequestParams::new(request_id));
        } else {
            self.abort(request_id);
        }
    }

    fn answered(&self, state: &State, answer: Paused) {
        let is_top = state.frames.get(&answer.frame_id).is_none_or(Frame::is_top);
        if !state.expects_file || !is_shown_file(&answer, is_top) {
            return self.connection.post(BROWSER, fetch::ContinueRequestParams::new(answer.request_id));
        }
        let mut response = fetch::ContinueResponseParams::new(answer.request_id);
        response.response_code = Some(200);
        response.response_headers = Some(as_attachment(answer.response_headers));
        self.connection.post(BROWSER, response);
    }

    /// Stops a request that may be a form's, while forms are banned. Returns whether it has.
    fn enforce_form_ban(&self, state: &mut State, paused: &Paused) -> bool {
        let Some(ban) = &mut state.form_ban else { return false };
        // No event tells of a form that is sent to a new tab, and no pager opens one.
        let new_tab = state.tabs.iter().find(|tab| tab.id == paused.frame_id && tab.number > ban.last_tab);
        if paused.request.method == "GET" && !ban.form_submitted && new_tab.is_none() {
            return false;
        }
        ban.enforced = true;
        self.abort(paused.request_id.clone());
        if let Some(tab) = new_tab {
            self.connection.post(BROWSER, target::CloseTargetParams::new(tab.id.clone()));
            state.unannounce(tab.number);
        }
        true
    }

    /// A refused page is aborted, so that the tab stays where it is. The proxy would leave an error page.
    fn abort(&self, request: String) {
        self.connection.post(BROWSER, fetch::FailRequestParams::new(request, network::ErrorReason::Aborted));
    }

    fn serve_empty_page(&self, request: String) {
        let mut response = fetch::FulfillRequestParams::new(request, 200);
        response.response_headers = Some(vec![fetch::HeaderEntry::new("Content-Type", "text/html")]);
        response.body = Some(String::new().into());
        self.connection.post(BROWSER, response);
    }
}
