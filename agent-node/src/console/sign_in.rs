//! Who is at the console. Everyone signs in with their own token, and then has that token's rights.

use super::visit::Visit;
use crate::door::http::text_of;
use crate::inbox::Credential;
use crate::policy::{Caller, Policy, same_token};
use crate::store::Store;
use axum::http::{HeaderMap, header};
use secrecy::ExposeSecret;
use std::sync::Arc;

#[derive(Clone)]
pub struct SignIns {
    policy: Arc<Policy>,
    store: Store,
    is_https: bool,
}

pub struct Viewer {
    pub caller: Caller,
    token: String,
}

impl Viewer {
    pub fn credential(&self) -> Credential {
        Credential::Token(self.token.clone())
    }
}

impl SignIns {
    pub fn new(policy: Arc<Policy>, store: Store, http_url: &str) -> Self {
        Self { policy, store, is_https: http_url.starts_with("https") }
    }

    /// Cookies are shared by all the ports of a host, so the name is the node's own, and the value works nowhere else.
    fn cookie_of(&self, token: &str) -> String {
        format!("agent-node-{}={}", self.store.node_id(), self.store.key().sign("console", token))
    }

    /// The `Set-Cookie` that signs a viewer in or, with none, out.
    pub(super) fn set_cookie(&self, viewer: Option<&Viewer>) -> String {
        let cookie = self.cookie_of(viewer.map_or("", |viewer| &viewer.token));
        let ends = if viewer.is_none() { "; Max-Age=0" } else { "" };
        let secure = if self.is_https { "; Secure" } else { "" };
        format!("{cookie}; Path=/; HttpOnly; SameSite=Strict{secure}{ends}")
    }

    pub(super) fn with_token(&self, token: &str) -> Option<Viewer> {
        Some(Viewer { caller: self.policy.holder(token)?, token: token.into() })
    }

    pub(super) fn by_cookie(&self, headers: &HeaderMap) -> Option<Viewer> {
        let given: Vec<_> = text_of(headers, header::COOKIE)?.split("; ").collect();
        let rules = self.policy.rules();
        let mut tokens =
            rules.callers.values().map(|own| own.token.expose_secret()).chain([self.policy.operator_token()]);
        let has_cookie = |token: &&str| {
            let cookie = self.cookie_of(token);
            given.iter().any(|given| same_token(given, &cookie))
        };
        self.with_token(tokens.find(has_cookie)?)
    }

    /// By the sign-in link, a bearer token, or the cookie.
    pub(super) fn viewer_of(&self, headers: &HeaderMap, visit: &Visit) -> Option<Viewer> {
        let bearer = text_of(headers, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        let by_token = visit.token.as_deref().or(bearer).and_then(|token| self.with_token(token));
        by_token.or_else(|| self.by_cookie(headers))
    }
}
