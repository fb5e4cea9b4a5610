//! The results of the ops that call a person and carry the answer.

use super::gate::{Gate, GateState};
use super::page::OnPage;
use crate::{Reply, ops};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum PersonCalled {
    Gate(Box<Gate>),
    Nobody(NobodyNeeded),
}

results! {
    /// `until` held already, so nobody was called.
    pub struct NobodyNeeded {
        waiting_for_user: bool,
    }
}
gives!(ops::HumanRequest => OnPage<PersonCalled>,
    r#"{"message": "Please log in", "until": {"url": "/invoices"}}"#,
    r#"{"confirmId": "n1.c4…", "sessionId": "n1.3f…", "kind": "handover", "message": "Please log in", "state": "PENDING", "waitingForUser": true, "timeoutSeconds": 600, "openedAt": 1791400000000, "expiresAt": 1791400600000, "options": [{"action": "confirmed", "label": "Done, continue"}], "url": "https://portal.example/login", "title": "登录", "readyState": "complete", "requestedBy": "finance.bot", "until": {"url": "/invoices"}}"#);

results! {
    pub struct Resumed {
        confirm_id: String,
        session_id: String,
        state: GateState,
        frozen: bool,
    }
    optional {
        /// The reply of the approved action, if that has ended within this request's time.
        outcome: Reply,
        reopened: bool,
    }
    lists {
        warnings: String,
    }
}
gives!(ops::HumanResume => Resumed,
    r#"{"confirmId": "n1.c4…", "action": "confirmed"}"#,
    r#"{"confirmId": "n1.c4…", "sessionId": "n1.3f…", "state": "CONFIRMED", "frozen": false}"#);

gives!(ops::HumanRemind => Gate,
    r#"{"confirmId": "n1.c4…"}"#,
    r#"{"confirmId": "n1.c4…", "sessionId": "n1.3f…", "kind": "handover", "message": "Please log in", "state": "PENDING", "waitingForUser": true, "timeoutSeconds": 600, "openedAt": 1791400000000, "expiresAt": 1791400600000, "options": [{"action": "confirmed", "label": "Done, continue"}], "url": "https://portal.example/login", "title": "登录", "readyState": "complete", "requestedBy": "finance.bot"}"#);
