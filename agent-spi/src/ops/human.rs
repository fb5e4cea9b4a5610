//! Ops that call a person, and carry the answer.

use super::declare::{exactly_one, invalid};
use crate::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What "done" looks like: a visible target, or a URL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Until {
    #[serde(flatten)]
    pub target: Target,
    /// A part of the page's host, path and fragment. The query never matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

session_op! {
    /// Calls a person to this session, and replies at once with the gate.
    "human.request" HumanRequest {
        /// What the person should do.
        pub message: Option<String>,
        /// A label for the step, such as login.
        pub phase: Option<String>,
        /// How long the person has; default 600.
        #[schemars(range(min = 1, max = 604_800))]
        pub timeout_seconds: Option<u64>,
        /// What done looks like: a target, or {url}. If it holds already, nobody is called.
        pub until: Option<Until>,
        /// True confirms the gate as soon as until holds.
        pub auto: Option<bool>,
        /// True notes what the person does, as steps that session.export then holds.
        pub record: Option<bool>,
    }
    check |op| {
        if [&op.message, &op.phase].into_iter().flatten().any(|text| text.chars().count() > 4000) {
            return Err(invalid("message and phase may have 4000 characters each"));
        }
        if op.auto == Some(true) && op.until.is_none() {
            return Err(invalid("auto needs until, which says when the gate is done"));
        }
        let Some(until) = &op.until else { return Ok(()) };
        until.target.check_optional()?;
        let has_url = until.url.as_ref().is_some_and(|url| !url.is_empty());
        exactly_one(&[until.target.given().is_some(), has_url], "a target or url in until")
    }
}

/// A person's answer at a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[non_exhaustive]
pub enum Decision {
    Confirmed,
    Skipped,
    Cancelled,
}

impl std::str::FromStr for Decision {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.trim().to_lowercase().as_str() {
            "confirmed" => Ok(Self::Confirmed),
            "skipped" => Ok(Self::Skipped),
            "cancelled" | "canceled" => Ok(Self::Cancelled),
            _ => {
                Err(format!("\"{word:.40}\" is no decision, so nothing changed; send confirmed, skipped or cancelled"))
            }
        }
    }
}

impl TryFrom<String> for Decision {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

impl std::fmt::Display for Decision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

op! {
    /// Answers a gate. A cancelled freezes the session, even when it comes late.
    "human.resume" HumanResume {
        /// The gate.
        pub confirm_id: String,
        /// The decision: confirmed, skipped or cancelled. In a wrapped request it goes inside parameters.
        #[schemars(with = "String")]
        pub action: Decision,
        /// The token from the notification. Confirming an approval needs it, unless the caller is an approver.
        pub token: Option<String>,
        /// A note for the record.
        pub comment: Option<String>,
    }
}

op! {
    /// Announces a pending gate again, with a fresh screenshot.
    "human.remind" HumanRemind {
        /// The gate.
        pub confirm_id: String,
    }
}
