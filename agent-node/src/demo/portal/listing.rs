//! The list of invoices, an invoice's own page, and its PDF.

use super::invoices::{self, COMPANIES};
use super::logins::Logins;
use super::page::{Content, Listing, PortalQuery};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const PAGE_ROWS: usize = 20;

pub struct Lister {
    pub logins: Arc<Logins>,
    /// The last company's first query fails, so that there is something to retry.
    pub has_failed_once: AtomicBool,
}

pub async fn list(
    State(lister): State<Arc<Lister>>,
    headers: HeaderMap,
    Query(mut asked): Query<PortalQuery>,
) -> Result<Content> {
    let company = lister.logins.company(&headers, asked.company, false)?;
    if company == COMPANIES && !asked.from.is_empty() && !lister.has_failed_once.swap(true, Relaxed) {
        return Ok(Content::Maintenance);
    }
    let all = invoices::invoices(company, &asked.from, &asked.to);
    let pages = all.len().div_ceil(PAGE_ROWS).max(1);
    asked.page = asked.page.clamp(1, pages);
    let rows = all.iter().skip((asked.page - 1) * PAGE_ROWS).take(PAGE_ROWS).cloned().collect();
    Ok(Content::Listing(Listing { asked, pages, total: all.len(), rows }))
}

pub async fn detail(
    State(lister): State<Arc<Lister>>,
    headers: HeaderMap,
    Path(number): Path<String>,
    Query(asked): Query<PortalQuery>,
) -> Result<Content> {
    let company = lister.logins.company(&headers, 0, true)?;
    Ok(Content::Detail { invoice: invoices::find(company, &number).ok_or(StatusCode::NOT_FOUND)?, asked })
}

pub async fn pdf(
    State(lister): State<Arc<Lister>>,
    headers: HeaderMap,
    Path(number): Path<String>,
) -> Result<impl IntoResponse> {
    let invoice = invoices::find(lister.logins.company(&headers, 0, false)?, &number).ok_or(StatusCode::NOT_FOUND)?;
    let headers =
        [(header::CONTENT_TYPE, "application/pdf"), (header::CONTENT_DISPOSITION, "attachment; filename=invoice.pdf")];
    Ok((headers, invoices::pdf_of(&invoice)))
}
