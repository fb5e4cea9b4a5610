//! What is known of an op without running it.

use agent_spi::results::Op;
use serde_json::Value;

/// What an op needs, and what it changes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// Reads the node.
    Query,
    /// Changes the node, or steers a session from outside its turn.
    Control,
    /// Reads a page.
    Look,
    /// Acts on a page. A confirm rule can name it, and hold it for a person.
    Action,
    /// Changes a session in some other way. It cannot be held, so what a confirm rule covers is refused to it.
    Steer,
    /// Starts or follows a run, which the layer above does.
    Flow,
}

#[derive(Clone, Copy)]
pub struct Spec {
    pub name: &'static str,
    pub kind: Kind,
    pub schema: fn() -> &'static Value,
    pub result_schema: fn() -> &'static Value,
    /// Parameters and their result, as JSON.
    pub example: (&'static str, &'static str),
}

impl Spec {
    pub(super) const fn of<O: Op>(kind: Kind) -> Self {
        Self { name: O::NAME, kind, schema: O::schema, result_schema: O::result_schema, example: O::EXAMPLE }
    }

    pub fn description(&self) -> &'static str {
        (self.schema)()["description"].as_str().unwrap_or_default()
    }

    pub fn needs_session(&self) -> bool {
        (self.schema)()["required"].as_array().is_some_and(|keys| keys.contains(&"sessionId".into()))
    }

    pub fn is_on_runs(&self) -> bool {
        self.kind == Kind::Flow
    }

    /// Whether it takes a session's turn, and its result has the report on the page.
    pub fn is_on_page(&self) -> bool {
        matches!(self.kind, Kind::Look | Kind::Action | Kind::Steer)
    }
}
