//! Who is logged in. A login takes a one-time code and a captcha, and runs out after some work.

use super::invoices::COMPANIES;
use super::page::{Content, PortalQuery};
use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use parking_lot::Mutex;
use serde::Deserialize;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::watch;

const MAX_LOGINS: usize = 1000;
/// A login ends once it has opened so many invoices.
const DETAILS_A_LOGIN: u32 = 45;

/// What a person would read from their phone and from the picture.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Codes {
    pub code: String,
    pub captcha: String,
}

impl Codes {
    fn random() -> Self {
        let number = uuid::Uuid::new_v4().as_u128();
        Self { code: format!("{:06}", number % 1_000_000), captcha: format!("{:04}", (number >> 96) % 10_000) }
    }
}

struct Login {
    cookie: String,
    company: i64,
    details_left: u32,
}

pub struct Logins {
    /// Replaced after each login.
    pub codes: watch::Sender<Codes>,
    open: Mutex<VecDeque<Login>>,
}

impl Logins {
    pub fn new() -> Self {
        Self { codes: watch::Sender::new(Codes::random()), open: Mutex::default() }
    }

    /// The company that is logged in, or the way to the login of the `wanted` one.
    pub fn company(&self, headers: &HeaderMap, wanted: i64, opens_detail: bool) -> Result<i64, Redirect> {
        let cookies = crate::door::http::text_of(headers, header::COOKIE).unwrap_or_default();
        let mut open = self.open.lock();
        open.retain(|login| login.details_left > 0);
        let Some(login) = open.iter_mut().find(|login| cookies.contains(&login.cookie)) else {
            return Err(Redirect::to(&if wanted == 0 { "/login".into() } else { format!("/login?company={wanted}") }));
        };
        login.details_left -= u32::from(opens_detail);
        Ok(login.company)
    }
}

pub async fn form(Query(asked): Query<PortalQuery>) -> Content {
    Content::Login { company: asked.company, is_refused: false }
}

pub async fn log_in(
    State(logins): State<Arc<Logins>>,
    Query(asked): Query<PortalQuery>,
    Form(given): Form<Codes>,
) -> Response {
    if *logins.codes.borrow() != given {
        return Content::Login { company: asked.company, is_refused: true }.into_response();
    }
    logins.codes.send_replace(Codes::random());
    let cookie = format!("portal={}", uuid::Uuid::new_v4());
    let mut open = logins.open.lock();
    open.truncate(MAX_LOGINS);
    open.push_front(Login {
        cookie: cookie.clone(),
        company: asked.company.clamp(0, COMPANIES),
        details_left: DETAILS_A_LOGIN,
    });
    ([(header::SET_COOKIE, format!("{cookie}; HttpOnly"))], Redirect::to("/invoices")).into_response()
}

pub async fn captcha(State(logins): State<Arc<Logins>>) -> Response {
    let digits = logins.codes.borrow().captcha.clone();
    let svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="140" height="48"><rect width="140" height="48" fill="#e8eef6"/><text x="16 44 72 100" y="36 32 38 33" rotate="-14 10 -6 16" font-size="30" font-family="serif" fill="#17508f">{digits}</text><path d="M0 32Q40 4 80 26T140 18" fill="none" stroke="#b3261e"/></svg>"##
    );
    ([(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "no-store")], svg).into_response()
}
