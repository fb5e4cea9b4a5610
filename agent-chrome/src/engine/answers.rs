//! The answers that several of the engine's functions give.

use agent_spi::{ErrorCode, Result};
use serde::Deserialize;

/// An element as the engine describes it.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Described {
    pub id: u32,
    pub role: String,
    pub name: String,
    pub disabled: bool,
    pub dimmed: bool,
    pub takes_text: bool,
    /// The words of its row, to tell it from others of the same name.
    #[serde(default)]
    pub near: String,
}

/// The answer when the engine is asked to get ready: what was asked for, or what is in the way for now.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Ready<T> {
    No { obstacle: String },
    Yes(T),
}

/// What a document says of itself.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageState {
    pub url: String,
    pub title: String,
    pub ready_state: String,
    pub document: String,
    pub changes: u64,
    pub charset: String,
}

/// What a document says once input has had its effect.
#[derive(Deserialize)]
pub struct Aftermath {
    pub page: PageState,
    /// The errors and notices that it has newly shown.
    pub alerts: Vec<String>,
    /// In how many milliseconds the timers that the input has set will have run.
    pub timers: f64,
}

/// What the engine saw of a click that it was armed for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Unseen,
    Landed,
    Missed,
    /// The press landed, and the page changed before the release, so that no click followed.
    Broken,
}

/// Whether a call has found its element or its page gone.
pub fn is_stale<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| error.code == ErrorCode::StaleRef)
}

/// Turns the failure of a page that is being replaced into no answer.
pub fn unless_replaced<T>(outcome: Result<T>) -> Result<Option<T>> {
    if is_stale(&outcome) { Ok(None) } else { outcome.map(Some) }
}
