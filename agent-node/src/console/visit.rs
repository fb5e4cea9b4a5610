//! One visit to a page: its language, its token, and how it is sent.

use crate::door::http::text_of;
use askama::Template;
use axum::extract::{FromRequestParts, Query};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{Html, IntoResponse, Response};
use serde::Deserialize;

#[derive(Default, Deserialize)]
struct Asked {
    token: Option<String>,
    lang: Option<String>,
}

/// What every page needs: its language, the token in its link, and the nonce of its own script and style.
pub struct Visit {
    pub chinese: bool,
    pub token: Option<String>,
    pub nonce: String,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let Asked { token, lang } = Query::try_from_uri(&parts.uri).map(|query| query.0).unwrap_or_default();
        let chinese = lang
            .as_deref()
            .or(text_of(&parts.headers, header::ACCEPT_LANGUAGE))
            .is_some_and(|lang| lang.starts_with("zh"));
        Ok(Self { chinese, token, nonce: uuid::Uuid::new_v4().simple().to_string() })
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
    /// The text in the visitor's language.
    pub fn t<'a>(&self, english: &'a str, chinese: &'a str) -> &'a str {
        if self.chinese { chinese } else { english }
    }

    /// A state or status of the protocol, in words.
    pub fn word<'a>(&self, word: &'a str) -> &'a str {
        const CHINESE: [(&str, &str); 15] = [
            ("unknown", "未知"),
            ("WAITING", "等待人工"),
            ("online", "在线"),
            ("offline", "离线"),
            ("open", "使用中"),
            ("waiting", "等待人工"),
            ("frozen", "已冻结"),
            ("running", "运行中"),
            ("completed", "已完成"),
            ("failed", "失败"),
            ("cancelled", "已取消"),
            ("handover", "人工接管"),
            ("approval", "审批"),
            ("OK", "成功"),
            ("PENDING", "等待中"),
        ];
        CHINESE.iter().find(|(english, _)| self.chinese && *english == word).map_or(word, |(_, chinese)| chinese)
    }

    pub fn render(&self, status: StatusCode, page: &impl Template) -> Response {
        let nonce = &self.nonce;
        let policy = format!(
            "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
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
