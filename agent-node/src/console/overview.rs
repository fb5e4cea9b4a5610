//! The console's first page: what needs a person now, and what the node is doing.

use super::desk::AtDesk;
use super::panels::Panels;
use super::visit::Visit;
use agent_spi::Result;
use askama::Template;
use axum::response::Response;
use serde_json::json;

#[derive(Template)]
#[template(path = "console.html")]
struct Page<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    panels: Panels<'a>,
}

async fn read(at: &AtDesk) -> Result<Panels<'_>> {
    let mut panels = at.desk.sources.read(&at.v, &at.viewer.caller)?;
    if at.desk.sources.has_gates_elsewhere() {
        let request = json!({"op": "gates", "state": "PENDING", "fleet": true});
        panels.add_gates_elsewhere(at.part(request).await);
    }
    Ok(panels)
}

pub async fn page(at: AtDesk) -> Response {
    at.show(read(&at).await.map(|panels| Page { v: &at.v, at: &at, panels }))
}

/// It sets no cookie, so that an answer which is on its way undoes no signing out.
pub async fn panels(at: AtDesk) -> Response {
    let mut response = at.show(read(&at).await);
    response.headers_mut().remove(axum::http::header::SET_COOKIE);
    response
}
