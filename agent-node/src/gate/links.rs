//! The link by which a person reaches a gate. It is made when it is needed, and is never stored.

use crate::policy::same_token;
use crate::store::Key;

#[derive(Clone)]
pub struct GateLinks {
    key: Key,
    http_url: String,
}

pub fn gate_url(http_url: &str, confirm_id: &str, token: &str) -> String {
    format!("{http_url}/gate/{confirm_id}?token={token}")
}

impl GateLinks {
    /// `http_url` is where a person reaches the node, with no slash at the end.
    pub fn new(key: Key, http_url: String) -> Self {
        Self { key, http_url }
    }

    pub fn token(&self, confirm_id: &str) -> String {
        self.key.gate_token(confirm_id)
    }

    pub fn url(&self, confirm_id: &str) -> String {
        gate_url(&self.http_url, confirm_id, &self.token(confirm_id))
    }

    pub fn is_token_of(&self, confirm_id: &str, given: &str) -> bool {
        same_token(given, &self.token(confirm_id))
    }
}
