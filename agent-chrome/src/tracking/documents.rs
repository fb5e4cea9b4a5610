//! Decides on each request for a page, which the browser holds until it is told.

use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::events::RequestStart;
use crate::state::frame::Frame;
use crate::state::model::{STORAGE_PATH, State};
use agent_spi::driver::Host;
use chromiumoxide::cdp::browser_protocol::{fetch, network, target};
use std::sync::Arc;

/// Makes the browser hold each request for a page.
pub fn pause_documents() -> fetch::EnableParams {
    let documents =
        fetch::RequestPattern { resource_type: Some(network::ResourceType::Document), ..Default::default() };
    fetch::EnableParams { patterns: Some(vec![documents]), ..Default::default() }
}

pub struct Documents {
    connection: Connection,
    host: Arc<dyn Host>,
}

impl Documents {
    pub fn new(connection: &Connection, host: &Arc<dyn Host>) -> Self {
        Self { connection: connection.clone(), host: host.clone() }
    }

    pub fn paused(&self, state: &mut State, paused: RequestStart) {
        if self.enforce_form_ban(state, &paused) {
            return;
        }
        let RequestStart { request_id, frame_id, request, .. } = paused;
        if let Some(frame) = state.frames.get_mut(&frame_id) {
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

    /// Stops a request that may be a form's, while forms are banned. Returns whether it has.
    fn enforce_form_ban(&self, state: &mut State, paused: &RequestStart) -> bool {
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
