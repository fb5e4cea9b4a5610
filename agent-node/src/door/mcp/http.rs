//! MCP over streamable HTTP, at `/mcp`. Each caller has a service of its own, so an MCP session's id is of no use to another.

use super::leftovers::Leftovers;
use super::server::{SESSION_HEADER, Server, Way};
use super::sessions::{HangUp, OwnSessions};
use crate::door::http::{Bearer, text_of};
use crate::{inbox::Inbox, signals::Shutdown};
use agent_spi::MAX_REQUEST_BYTES;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::any};
use parking_lot::Mutex;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionManager, StreamableHttpServerConfig, StreamableHttpService};
use std::{collections::HashMap, collections::VecDeque, sync::Arc, time::Duration};

const MAX_SESSIONS_A_CALLER: usize = 256;
/// A model's user may be away for long, and the end of an MCP session closes its browsers.
const MAX_SILENCE: Duration = Duration::from_secs(4 * 3600);

#[derive(Clone)]
struct Service {
    http: StreamableHttpService<Server, LocalSessionManager>,
    manager: Arc<LocalSessionManager>,
    /// The ids of its MCP sessions, the one that was used last first.
    used: Arc<Mutex<VecDeque<String>>>,
}

#[derive(Clone)]
struct Services {
    inbox: Inbox,
    shutdown: Shutdown,
    by_caller: Arc<Mutex<HashMap<String, Service>>>,
}

pub fn routes(inbox: Inbox, shutdown: Shutdown) -> Router {
    let services = Services { inbox, shutdown, by_caller: Arc::default() };
    Router::new().route("/mcp", any(serve)).route("/mcp/", any(serve)).with_state(services)
}

impl Services {
    fn new_service(&self) -> Service {
        let (inbox, shutdown, leftovers) = (self.inbox.clone(), self.shutdown.clone(), Arc::<Leftovers>::default());
        let new_server = move || {
            let sessions = Arc::<OwnSessions>::default();
            let hang_up = HangUp { sessions: sessions.clone(), shutdown: shutdown.clone() };
            Ok(Server::new(Way::Http { inbox: inbox.clone(), _hang_up: hang_up }, sessions, leftovers.clone()))
        };
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = Some(MAX_SILENCE);
        let manager = Arc::new(manager);
        // The node's server has checked Host and Origin.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MAX_REQUEST_BYTES);
        Service { http: StreamableHttpService::new(new_server, manager.clone(), config), manager, used: Arc::default() }
    }
}

async fn serve(State(services): State<Services>, bearer: Bearer, mut request: Request) -> Response {
    let service =
        services.by_caller.lock().entry(bearer.caller.id.clone()).or_insert_with(|| services.new_service()).clone();
    let named = text_of(request.headers(), SESSION_HEADER).map(str::to_owned);
    request.extensions_mut().insert(bearer);
    let response = service.http.handle(request).await;
    let begun = text_of(response.headers(), SESSION_HEADER).map(str::to_owned);
    if let Some(session_id) = begun.or(named).filter(|_| response.status().is_success()) {
        service.note_use(session_id).await;
    }
    response.into_response()
}

impl Service {
    /// Many clients leave without ending their session, so the one that has been silent longest makes room.
    async fn note_use(&self, session_id: String) {
        let oldest = {
            let mut used = self.used.lock();
            used.retain(|other| *other != session_id);
            used.push_front(session_id);
            (used.len() > MAX_SESSIONS_A_CALLER).then(|| used.pop_back()).flatten()
        };
        if let Some(oldest) = oldest {
            // It fails for one that has ended already.
            let _ = self.manager.close_session(&oldest.into()).await;
        }
    }
}
