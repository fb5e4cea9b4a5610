//! The pages' scripts. They are the same for everyone, so they need no token.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const SCRIPTS: &[(&str, &str)] = &[
    ("console.js", include_str!("assets/scripts/console.js")),
    ("dom.js", include_str!("assets/scripts/dom.js")),
    ("flow_form.js", include_str!("assets/scripts/flow_form.js")),
    ("gate.js", include_str!("assets/scripts/gate.js")),
    ("keys.js", include_str!("assets/scripts/keys.js")),
    ("lesson.js", include_str!("assets/scripts/lesson.js")),
    ("line.js", include_str!("assets/scripts/line.js")),
    ("ops.js", include_str!("assets/scripts/ops.js")),
    ("page.js", include_str!("assets/scripts/page.js")),
    ("pointer.js", include_str!("assets/scripts/pointer.js")),
    ("pointing.js", include_str!("assets/scripts/pointing.js")),
    ("prompts.js", include_str!("assets/scripts/prompts.js")),
    ("review.js", include_str!("assets/scripts/review.js")),
    ("sign_in.js", include_str!("assets/scripts/sign_in.js")),
    ("stage.js", include_str!("assets/scripts/stage.js")),
    ("teach.js", include_str!("assets/scripts/teach.js")),
];

pub async fn script(Path(name): Path<String>) -> Response {
    match SCRIPTS.iter().find(|(known, _)| *known == name) {
        Some((_, source)) => ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], *source).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
