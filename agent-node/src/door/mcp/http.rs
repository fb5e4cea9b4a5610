//! MCP over streamable HTTP, at `/mcp`. Each caller has a service of its own, so an MCP session's id is of no use to another.

use super::leftovers::Leftovers;
use super::server::{SESSION_HEADER, Server, Way};
use super::sessions::{HangUp, OwnSessions};
use crate::door::http::{Bearer, refusal};
use crate::{delivery::Inbox, signals::Shutdown};
use agent_spi::MAX_REQUEST_BYTES;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::any};
use parking_lot::Mutex;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use std::{collections::HashMap, sync::Arc, time::Duration};

const MAX_SESSIONS_A_CALLER: usize = 256;
/// A model's user may be away for long, and the end of an MCP session closes its browsers.
const MAX_SILENCE: Duration = Duration::from_secs(4 * 3600);

#[derive(Clone)]
struct Service {
    http: StreamableHttpService<Server, LocalSessionManager>,
    manager: Arc<LocalSessionManager>,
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
        Service { http: StreamableHttpService::new(new_server, manager.clone(), config), manager }
    }
}

async fn serve(State(services): State<Services>, bearer: Bearer, mut request: Request) -> Response {
    let service =
        services.by_caller.lock().entry(bearer.caller.id.clone()).or_insert_with(|| services.new_service()).clone();
    let may_begin_one = request.method() == Method::POST && !request.headers().contains_key(SESSION_HEADER);
    if may_begin_one && service.manager.sessions.read().await.len() >= MAX_SESSIONS_A_CALLER {
        return refusal(StatusCode::TOO_MANY_REQUESTS, "this caller has too many MCP sessions; end some with DELETE");
    }
    request.extensions_mut().insert(bearer);
    service.http.handle(request).await.into_response()
}
