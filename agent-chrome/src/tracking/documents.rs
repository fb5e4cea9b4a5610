//! Decides on each request for a page, which the browser holds until it is told.

use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::events::RequestStart;
use crate::state::frame::Frame;
use crate::state::model::{STORAGE_PATH, State};
use agent_spi::driver::Host;
use chromiumoxide::cdp::browser_protocol::{fetch, network};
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
        let RequestStart { request_id, frame_id, request, .. } = paused;
        if let Some(ban) = &mut state.form_ban
            && (request.method != "GET" || ban.form_submitted)
        {
            ban.enforced = true;
            return self.abort(request_id);
        }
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
