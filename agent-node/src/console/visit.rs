//! One visit to a page: its language, its token, and how it is sent.

use super::words::in_chinese;
use crate::clock;
use crate::door::http::text_of;
use askama::Template;
use askama::filters::Safe;
use axum::extract::{FromRequestParts, Query};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{Html, IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use std::borrow::Borrow;

#[derive(Default, Deserialize)]
struct LinkQuery {
    token: Option<String>,
    lang: Option<String>,
}

/// What every page needs: its language, the token in its link, and the nonce of its own script and style.
#[derive(Default)]
pub struct Visit {
    pub chinese: bool,
    /// The language is in the address.
    has_chosen: bool,
    /// The way from this page to the first. It is relative, since a proxy may put the node under a path.
    pub root: String,
    pub token: Option<String>,
    pub nonce: String,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let LinkQuery { token, lang } = Query::try_from_uri(&parts.uri).map(|query| query.0).unwrap_or_default();
        let chinese = lang
            .as_deref()
            .or(text_of(&parts.headers, header::ACCEPT_LANGUAGE))
            .is_some_and(|lang| lang.starts_with("zh"));
        let root = format!("./{}", "../".repeat(parts.uri.path().matches('/').count().saturating_sub(1)));
        Ok(Self { chinese, has_chosen: lang.is_some(), root, token, nonce: uuid::Uuid::new_v4().simple().to_string() })
    }
}

#[derive(Template)]
#[template(path = "notice.html")]
struct Notice<'a> {
    v: &'a Visit,
    heading: &'a str,
    text: &'a str,
}

impl Visit {
    /// A text, or a word of the protocol, in the visitor's language.
    pub fn t<'a>(&self, english: &'a str) -> &'a str {
        in_chinese(english).filter(|_| self.chinese).unwrap_or(english)
    }

    /// A text of the catalogue, with each `{key}` filled. What is filled in is not looked at again.
    pub fn fill(&self, text: &str, values: &[(&str, &str)]) -> String {
        let fill_piece = |piece: &str| {
            let (key, rest) = piece.split_once('}')?;
            values.iter().find(|(own, _)| *own == key).map(|(_, value)| format!("{value}{rest}"))
        };
        text.split('{').map(|piece| fill_piece(piece).unwrap_or_else(|| piece.into())).collect()
    }

    pub fn lang(&self) -> &'static str {
        if self.chinese { "zh" } else { "en" }
    }

    /// A link from this page to `path`, which has no leading slash. A language that was chosen is kept.
    pub fn link(&self, path: &str) -> String {
        let joint = if path.contains('?') { '&' } else { '?' };
        let lang = if self.has_chosen { format!("{joint}lang={}", self.lang()) } else { String::new() };
        format!("{}{path}{lang}", self.root)
    }

    /// As [`Self::link`], with a name after `path`.
    pub fn link_to(&self, path: &str, name: &str) -> String {
        self.link(&format!("{path}{}", utf8_percent_encode(name, NON_ALPHANUMERIC)))
    }

    /// The page's script shows it in the visitor's own zone.
    pub fn time(&self, at: impl Borrow<u64>) -> Safe<String> {
        Safe(format!("<time data-at={}>{}</time>", at.borrow(), clock::local(*at.borrow())))
    }

    /// Enough of an id to tell it from its neighbours.
    pub fn short(&self, id: &str) -> String {
        format!("{:.8}", id.rsplit('.').next().unwrap_or_default())
    }

    pub fn size(&self, bytes: &u64) -> String {
        match *bytes {
            0..1024 => format!("{bytes} B"),
            1024..1_048_576 => format!("{:.1} KiB", *bytes as f64 / 1024.0),
            _ => format!("{:.1} MiB", *bytes as f64 / 1_048_576.0),
        }
    }

    pub fn render(&self, status: StatusCode, page: &impl Template) -> Response {
        let nonce = &self.nonce;
        let policy = format!(
            "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        );
        match page.render() {
            Ok(html) => (status, [(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response(),
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }

    pub fn notice(&self, status: StatusCode, heading: &str, text: &str) -> Response {
        self.render(status, &Notice { v: self, heading, text })
    }
}
