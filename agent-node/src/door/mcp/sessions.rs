//! The browser sessions that one MCP client has opened. The last is its default, and all end when it hangs up.

use crate::{door::access::NodeAccess, signals::Shutdown};
use agent_spi::results::Closed;
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde_json::json;
use std::sync::Arc;

/// Those beyond it have long been ended by the node's own limits.
const MAX_KEPT: usize = 256;

#[derive(Default)]
pub struct OwnSessions(Mutex<Vec<(String, NodeAccess)>>);

impl OwnSessions {
    pub fn add(&self, session_id: String, access: &NodeAccess) {
        let mut all = self.0.lock();
        all.insert(0, (session_id, access.clone()));
        all.truncate(MAX_KEPT);
    }

    pub fn remove(&self, session_id: &str) {
        self.0.lock().retain(|(open, _)| open != session_id);
    }

    pub fn last(&self) -> Result<String> {
        let last = self.0.lock().first().map(|(session_id, _)| session_id.clone());
        last.ok_or_else(|| ErrorCode::NotFound.because("no session is open; call open first, or give sessionId"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    pub async fn close_all(&self) {
        let open = std::mem::take(&mut *self.0.lock());
        let closing = open.iter().map(|(id, access)| access.call::<Closed>(json!({"op": "close", "sessionId": id})));
        futures_util::future::join_all(closing).await;
    }
}

/// Closes a client's browsers when its MCP session ends. Those at a gate must outlive a shutdown.
pub struct HangUp {
    pub sessions: Arc<OwnSessions>,
    pub shutdown: Shutdown,
}

impl Drop for HangUp {
    fn drop(&mut self) {
        let sessions = self.sessions.clone();
        if !sessions.is_empty() && !self.shutdown.has_begun() && tokio::runtime::Handle::try_current().is_ok() {
            self.shutdown.spawn(async move { sessions.close_all().await });
        }
    }
}
