//! The links by which a person reaches a gate or a run. Each is made when it is needed, and is never stored in the open.

use crate::policy::same_token;
use crate::store::Key;

#[derive(Clone)]
pub struct GateLinks {
    key: Key,
    http_url: String,
}

fn gate_url(http_url: &str, confirm_id: &str, token: &str) -> String {
    format!("{http_url}/gate/{confirm_id}?token={token}")
}

impl GateLinks {
    /// `http_url` is where a person reaches the node, with no slash at the end.
    pub fn new(key: Key, http_url: String) -> Self {
        Self { key, http_url }
    }

    pub fn http_url(&self) -> &str {
        &self.http_url
    }

    pub fn token(&self, confirm_id: &str) -> String {
        self.key.gate_token(confirm_id)
    }

    pub fn url(&self, confirm_id: &str) -> String {
        gate_url(&self.http_url, confirm_id, &self.token(confirm_id))
    }

    /// The link to a run's timeline. It shows that run, and can do nothing.
    pub fn run_url(&self, run_id: &str) -> String {
        format!("{}/runs/{run_id}?token={}", self.http_url, self.run_token(run_id))
    }

    pub fn run_token(&self, run_id: &str) -> String {
        self.key.sign("run", run_id)
    }

    pub fn is_token_of(&self, confirm_id: &str, given: &str) -> bool {
        same_token(given, &self.token(confirm_id))
    }
}
