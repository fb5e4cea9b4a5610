//! A small invoice portal with made-up data: a login that needs a person, a date range, and a paged table.

use askama::Template;
use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Router, routing::get};
use jiff::{ToSpan, civil::date};
use serde::Deserialize;
use std::{net::SocketAddr, sync::Arc};
use tokio::{net::TcpListener, sync::watch};

pub const HEADINGS: [&str; 6] = ["发票号码", "开票日期", "销售方名称", "金额", "税额", "状态"];
const PAGE_ROWS: usize = 20;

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

pub struct Portal {
    pub url: String,
    /// Replaced after each login.
    pub codes: watch::Sender<Codes>,
    cookie: String,
}

/// The invoices of a period, both ends included. The data is the same at every start.
pub fn invoices(from: &str, to: &str) -> Vec<[String; 6]> {
    let sellers = [
        "示例办公用品有限公司",
        "示例云计算（北京）有限公司",
        "Example Freight, Ltd.",
        "示例\"优选\"商贸行",
        "示例餐饮管理有限公司",
    ];
    let invoice = |at: i64| {
        let refund = at % 29 == 28;
        let cents = (at * 7919 % 900_000 + 1250) * if refund { -1 } else { 1 };
        let amount = |cents: i64| format!("{:.2}", cents as f64 / 100.0);
        let day = date(2026, 1, 1).saturating_add((at * 365 / 960).days());
        [
            format!("0026{:016}", 4_400_000_000_000 + at * 37),
            day.to_string(),
            sellers[at as usize % 5].into(),
            amount(cents),
            amount(cents * 13 / 100),
            if refund { "红冲" } else { "正常" }.into(),
        ]
    };
    (0..960).map(invoice).filter(|row| (from..=to).contains(&row[1].as_str())).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listing {
    from: String,
    to: String,
    page: usize,
    #[serde(skip)]
    pages: usize,
    #[serde(skip)]
    total: usize,
    #[serde(skip)]
    rows: Vec<[String; 6]>,
}

#[derive(Template)]
#[template(path = "portal.html")]
struct Page {
    listing: Option<Listing>,
    refused: bool,
}

fn render(listing: Option<Listing>, refused: bool) -> Response {
    Page { listing, refused }.render().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

async fn list(State(portal): State<Arc<Portal>>, headers: HeaderMap, Query(asked): Query<Listing>) -> Response {
    if !crate::door::http::text_of(&headers, header::COOKIE).is_some_and(|cookies| cookies.contains(&portal.cookie)) {
        return Redirect::to("/login").into_response();
    }
    let all = invoices(&asked.from, &asked.to);
    let pages = all.len().div_ceil(PAGE_ROWS).max(1);
    let page = asked.page.clamp(1, pages);
    let rows = all.iter().skip((page - 1) * PAGE_ROWS).take(PAGE_ROWS).cloned().collect();
    render(Some(Listing { page, pages, total: all.len(), rows, ..asked }), false)
}

async fn log_in(State(portal): State<Arc<Portal>>, Form(given): Form<Codes>) -> Response {
    if *portal.codes.borrow() != given {
        return render(None, true);
    }
    portal.codes.send_replace(Codes::random());
    ([(header::SET_COOKIE, format!("{}; HttpOnly", portal.cookie))], Redirect::to("/invoices")).into_response()
}

async fn captcha(State(portal): State<Arc<Portal>>) -> Response {
    let digits = portal.codes.borrow().captcha.clone();
    let svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="140" height="48"><rect width="140" height="48" fill="#e8eef6"/><text x="16 44 72 100" y="36 32 38 33" rotate="-14 10 -6 16" font-size="30" font-family="serif" fill="#17508f">{digits}</text><path d="M0 32Q40 4 80 26T140 18" fill="none" stroke="#b3261e"/></svg>"##
    );
    ([(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "no-store")], svg).into_response()
}

pub async fn start(listen: SocketAddr) -> std::io::Result<Arc<Portal>> {
    let listener = TcpListener::bind(listen).await?;
    let portal = Arc::new(Portal {
        url: format!("http://{}", listener.local_addr()?),
        codes: watch::Sender::new(Codes::random()),
        cookie: format!("portal={}", uuid::Uuid::new_v4()),
    });
    let routes = Router::new()
        .route("/", get(async || Redirect::to("/invoices")))
        .route("/login", get(async || render(None, false)).post(log_in))
        .route("/captcha.svg", get(captcha))
        .route("/invoices", get(list))
        .with_state(portal.clone());
    tokio::spawn(async move { axum::serve(listener, routes).await });
    Ok(portal)
}
