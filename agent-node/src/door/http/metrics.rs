//! `/metrics`.

use super::bearer::Bearer;
use crate::audit::{Gauges, Metrics};
use crate::{notice::Outbox, policy::Policy, session::Sessions};
use axum::{Router, http::header, routing::get};
use std::sync::Arc;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn routes(metrics: Arc<Metrics>, sessions: Arc<Sessions>, outbox: Arc<Outbox>, policy: Arc<Policy>) -> Router {
    let scrape = async move |_: Bearer| {
        let gauges = Gauges {
            sessions: sessions.count(),
            pending_gates: sessions.pending_gates().len(),
            connected: outbox.is_connected(),
            blocked: policy.refused().total(),
        };
        ([(header::CONTENT_TYPE, MEDIA_TYPE)], metrics.scrape(&gauges))
    };
    Router::new().route("/metrics", get(scrape))
}
