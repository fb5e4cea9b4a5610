//! The portal's pages.

use super::invoices::{HEADINGS, Invoice, check_code};
use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use serde::Deserialize;

/// What the list of invoices is asked for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PortalQuery {
    pub from: String,
    pub to: String,
    pub page: usize,
    pub company: i64,
}

pub struct Listing {
    pub asked: PortalQuery,
    pub pages: usize,
    pub total: usize,
    pub rows: Vec<Invoice>,
}

pub enum Content {
    Login { company: i64, is_refused: bool },
    Listing(Listing),
    Detail { invoice: Invoice, asked: PortalQuery },
    Maintenance,
    Expense { is_saved: bool, refusal: Option<&'static str> },
}

#[derive(Template)]
#[template(path = "portal.html")]
struct Page {
    content: Content,
}

impl IntoResponse for Content {
    fn into_response(self) -> Response {
        Page { content: self }.render().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
    }
}
