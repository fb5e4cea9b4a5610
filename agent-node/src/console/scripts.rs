//! The pages' scripts. They are the same for everyone, so they need no token.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const SCRIPTS: &[(&str, &str)] = &[
    ("console.js", include_str!("assets/console.js")),
    ("dom.js", include_str!("assets/dom.js")),
    ("flow_form.js", include_str!("assets/flow_form.js")),
    ("gate.js", include_str!("assets/gate.js")),
    ("keys.js", include_str!("assets/keys.js")),
    ("lesson.js", include_str!("assets/lesson.js")),
    ("line.js", include_str!("assets/line.js")),
    ("ops.js", include_str!("assets/ops.js")),
    ("page.js", include_str!("assets/page.js")),
    ("pointer.js", include_str!("assets/pointer.js")),
    ("pointing.js", include_str!("assets/pointing.js")),
    ("prompts.js", include_str!("assets/prompts.js")),
    ("review.js", include_str!("assets/review.js")),
    ("sign_in.js", include_str!("assets/sign_in.js")),
    ("stage.js", include_str!("assets/stage.js")),
    ("teach.js", include_str!("assets/teach.js")),
];

pub async fn script(Path(name): Path<String>) -> Response {
    match SCRIPTS.iter().find(|(known, _)| *known == name) {
        Some((_, source)) => ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], *source).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
