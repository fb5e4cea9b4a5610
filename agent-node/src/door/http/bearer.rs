//! Who holds a request's `Authorization: Bearer` token.

use super::refusal::{refusal, text_of};
use crate::audit::{Audit, AuditKind, AuditRecord};
use crate::inbox::Credential;
use crate::policy::{Caller, Policy};
use agent_spi::ErrorCode;
use axum::extract::FromRequestParts;
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use std::sync::Arc;

/// A route that takes this is served only with a valid token.
#[derive(Clone)]
pub struct Bearer {
    token: String,
    pub caller: Caller,
    /// The request's header of that name.
    pub traceparent: Option<String>,
}

impl Bearer {
    pub fn credential(&self) -> Credential {
        Credential::Token(self.token.clone())
    }
}

/// Checks tokens. The server gives it to every request, as an extension.
#[derive(Clone)]
pub struct TokenCheck {
    policy: Arc<Policy>,
    audit: Arc<Audit>,
}

impl TokenCheck {
    pub fn new(policy: Arc<Policy>, audit: Arc<Audit>) -> Self {
        Self { policy, audit }
    }

    fn bearer_of(&self, parts: &Parts) -> Option<Bearer> {
        let (scheme, token) = text_of(&parts.headers, header::AUTHORIZATION)?.split_once(' ')?;
        let token = token.trim();
        let caller = self.policy.holder(token).filter(|_| scheme.eq_ignore_ascii_case("bearer"))?;
        let traceparent = text_of(&parts.headers, "traceparent").map(Into::into);
        Some(Bearer { token: token.into(), caller, traceparent })
    }

    fn refuse(&self, parts: &Parts) -> Response {
        self.audit.write(AuditRecord {
            kind: AuditKind::Refusal,
            op: Some("http".into()),
            url: Some(format!("{:.200}", parts.uri.path())),
            outcome: ErrorCode::Unauthorized.to_string(),
            ..AuditRecord::default()
        });
        let refused = refusal(
            StatusCode::UNAUTHORIZED,
            "send Authorization: Bearer with the operator's token, which is in the data folder's file token, or a caller's",
        );
        ([(header::WWW_AUTHENTICATE, "Bearer")], refused).into_response()
    }
}

impl<S: Sync> FromRequestParts<S> for Bearer {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        let Some(check) = parts.extensions.get::<TokenCheck>() else {
            return Err(refusal(StatusCode::INTERNAL_SERVER_ERROR, "this route cannot check tokens"));
        };
        check.bearer_of(parts).ok_or_else(|| check.refuse(parts))
    }
}
