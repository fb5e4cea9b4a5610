//! What all of HTTP's routes share.

use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

/// One of HTTP's own refusals.
pub fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(serde_json::json!({"code": status.as_u16(), "message": message}))).into_response()
}

pub fn text_of(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
