//! Serves routes, behind the checks of Host and Origin and with the headers that keep a browser safe.

use super::bearer::{Bearer, TokenCheck};
use super::refusal::{refusal, text_of};
use agent_spi::MAX_REQUEST_BYTES;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::{Extension, Router, middleware, response::Response, serve::ListenerExt};
use tokio::net::TcpListener;
use url::Url;

/// For every response that does not set its own.
const SAFE_HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn serve(listener: TcpListener, routes: Router, tokens: TokenCheck, public_url: Option<Url>) {
    let routes = routes
        .fallback(async |_: Bearer| refusal(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(Extension(tokens))
        .layer(middleware::from_fn_with_state(public_url, check_and_secure));
    if let Err(error) = axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await {
        tracing::error!(%error, "the HTTP server has stopped");
    }
}

/// A name that someone else controls can be pointed at this machine; an address cannot.
fn is_own_host(host: &str, public_url: Option<&Url>) -> bool {
    let Ok(asked) = Url::parse(&format!("http://{host}")) else { return false };
    asked.domain().is_none_or(|name| name == "localhost" || Some(name) == public_url.and_then(Url::domain))
}

fn is_own_origin(origin: &str, host: &str, public_url: Option<&Url>) -> bool {
    let is_public = public_url.is_some_and(|url| url.origin().ascii_serialization() == origin);
    is_public || origin.split_once("://").is_some_and(|(_, from)| from == host)
}

/// Why a request is refused whatever its route, if it is.
fn objection(request: &Request, public_url: Option<&Url>) -> Option<&'static str> {
    let headers = request.headers();
    let host = text_of(headers, header::HOST).unwrap_or_default();
    if !is_own_host(host, public_url) && request.uri().path() != "/healthz" {
        return Some("this node is not known by that name; use its address, or set [http] public_url");
    }
    let acts = request.method() != Method::GET || headers.contains_key(header::UPGRADE);
    let is_foreign = text_of(headers, header::ORIGIN).is_some_and(|origin| !is_own_origin(origin, host, public_url));
    (acts && is_foreign).then_some("another site's page may not use this node")
}

async fn check_and_secure(State(public_url): State<Option<Url>>, request: Request, next: middleware::Next) -> Response {
    let mut response = match objection(&request, public_url.as_ref()) {
        Some(why) => refusal(StatusCode::FORBIDDEN, why),
        None => next.run(request).await,
    };
    for (name, value) in SAFE_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
