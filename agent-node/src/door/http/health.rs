//! `/healthz`. It needs no token, so it says no more than what has failed.

use crate::store::Disk;
use axum::{Router, http::StatusCode, routing::get};

pub fn routes(disk: Disk) -> Router {
    let check = async move || match disk.fault() {
        None => (StatusCode::OK, "ok\n"),
        Some(_) => (StatusCode::SERVICE_UNAVAILABLE, "the store cannot be written\n"),
    };
    Router::new().route("/healthz", get(check))
}
