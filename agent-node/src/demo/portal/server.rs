//! The portal's addresses.

use super::expenses::{self, Expenses};
use super::listing::{self, Lister};
use super::logins::{self, Codes, Logins};
use axum::{Router, response::Redirect, routing::get};
use std::{net::SocketAddr, sync::Arc};
use tokio::{net::TcpListener, sync::watch};

pub struct Portal {
    pub url: String,
    /// Replaced after each login.
    pub codes: watch::Sender<Codes>,
}

pub async fn start(listen: SocketAddr) -> std::io::Result<Arc<Portal>> {
    let listener = TcpListener::bind(listen).await?;
    let logins = Arc::new(Logins::new());
    let portal = Portal { url: format!("http://{}", listener.local_addr()?), codes: logins.codes.clone() };
    let of_invoices = Router::new()
        .route("/invoices", get(listing::list))
        .route("/invoices/{number}", get(listing::detail))
        .route("/invoices/{number}/pdf", get(listing::pdf))
        .with_state(Arc::new(Lister { logins: logins.clone(), has_failed_once: false.into() }));
    let of_expenses = Router::new()
        .route("/expenses", get(expenses::form).post(expenses::save))
        .route("/expenses.json", get(expenses::all))
        .with_state(Arc::new(Expenses { logins: logins.clone(), saved: Default::default() }));
    let routes = Router::new()
        .route("/", get(async || Redirect::to("/invoices")))
        .route("/login", get(logins::form).post(logins::log_in))
        .route("/captcha.svg", get(logins::captcha))
        .with_state(logins);
    tokio::spawn(async move { axum::serve(listener, routes.merge(of_invoices).merge(of_expenses)).await });
    Ok(Arc::new(portal))
}
