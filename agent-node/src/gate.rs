//! A gate and its state machine. No I/O: the gate, an answer and the time go in, and what to do comes out.

use crate::policy::{Caller, Role};
use crate::request::Origin;
use crate::store::Record;
use agent_spi::ops::{Decision, Until};
use agent_spi::{ErrorCode, Reply, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    Pending,
    Confirmed,
    Skipped,
    Cancelled,
    Timeout,
}

impl From<Decision> for State {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Confirmed => Self::Confirmed,
            Decision::Skipped => Self::Skipped,
            _ => Self::Cancelled,
        }
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A held action, as the person is shown it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Action {
    pub op: String,
    pub element: Option<String>,
    /// The key, value, URL or script that goes with the op.
    pub detail: Option<String>,
    pub form: Vec<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gate {
    pub confirm_id: String,
    pub session_id: String,
    /// The session's owner.
    pub owner: String,
    pub origin: Origin,
    pub run_id: Option<String>,
    pub profile: Option<String>,
    pub phase: Option<String>,
    pub message: String,
    pub until: Option<Until>,
    /// Set in an approval; a handover has none.
    pub action: Option<Action>,
    pub state: State,
    pub opened_at: u64,
    pub expires_at: u64,
    pub url: String,
    pub title: String,
    pub ready_state: String,
    /// The artifact that holds its screenshot.
    pub screenshot_id: Option<String>,
    /// The node has restarted since, and has loaded the page again.
    pub reopened: bool,
    pub decided_by: Option<String>,
    pub decided_at: Option<u64>,
    pub comment: Option<String>,
    /// The reply of the approved action, once it is known.
    pub outcome: Option<Reply>,
}

impl Record for Gate {
    const KIND: &'static str = "gate";
    fn key(&self) -> String {
        self.confirm_id.clone()
    }
}

/// What an answer does.
#[derive(Debug, PartialEq)]
pub struct Effect {
    /// The state that the gate goes to, if it was pending.
    pub ends: Option<State>,
    pub freezes: bool,
    /// The answer came too late, or after another.
    pub refused: bool,
}

/// The first answer wins, but a veto is never too late.
pub fn answer(state: State, expires_at: u64, decision: Decision, now: u64) -> Effect {
    let wanted = State::from(decision);
    let ends = (state == State::Pending).then_some(if now >= expires_at { State::Timeout } else { wanted });
    let freezes = wanted == State::Cancelled;
    Effect { ends, freezes, refused: !freezes && ends.unwrap_or(state) != wanted }
}

impl Gate {
    pub fn kind(&self) -> &'static str {
        if self.action.is_some() { "approval" } else { "handover" }
    }

    /// Whether nothing more will happen: it has ended, and an approved action has its outcome.
    pub fn is_over(&self) -> bool {
        self.state != State::Pending
            && (self.state != State::Confirmed || self.action.is_none() || self.outcome.is_some())
    }

    /// Checks that `caller` may give this answer. `has_token` says whether the token that it sent, if any, is right.
    pub fn check_answerer(
        &self,
        caller: &Caller,
        decision: Decision,
        has_token: Option<bool>,
        has_callers: bool,
    ) -> Result<()> {
        let refuse = |why: &str| Err(ErrorCode::Unauthorized.because(format!("{why}; the gate is unchanged")));
        let asker = &self.origin.caller;
        if has_token != Some(true) && !caller.oversees(&self.owner) {
            return Err(not_found(&self.confirm_id));
        }
        if has_token == Some(false) && decision != Decision::Cancelled {
            return refuse("that is not this gate's token");
        }
        if self.action.is_none() || decision != Decision::Confirmed {
            return Ok(());
        }
        let asked = caller.role != Role::Person
            && (caller.id == asker.id || (caller.role, asker.role) == (Role::Operator, Role::Operator));
        // With no [callers] a name proves nothing, so there the token decides.
        match (caller.role, has_token) {
            (role, token) if asked && (has_callers || (role, token) == (Role::Operator, None)) => {
                refuse("the caller that asked cannot approve its own action")
            }
            (Role::Approver | Role::Operator, _) | (_, Some(true)) => Ok(()),
            _ => refuse("approving takes the token from the gate's notification, or a caller marked approver"),
        }
    }

    /// What the requester of a held action, or a run that waited here, is told once the gate is over.
    pub fn verdict(&self) -> Result<Value> {
        let by = self.decided_by.as_deref().unwrap_or_default();
        match (self.state, &self.outcome) {
            (State::Confirmed, Some(outcome)) => outcome.clone().into_outcome(),
            (State::Timeout, _) => {
                Err(ErrorCode::GateTimeout.because("nobody answered the gate in time").with_result(self.view()))
            }
            (State::Cancelled, _) => {
                Err(ErrorCode::Cancelled.because(format!("{by} cancelled the gate")).with_result(self.view()))
            }
            _ => Ok(self.view()),
        }
    }

    /// The gate as the protocol shows it, less screenshot, link and token.
    pub fn view(&self) -> Value {
        let labels = match self.action {
            Some(_) => ["Approve and do it", "Do not do it", "Stop this session"],
            None => ["Done, continue", "Skip this step", "Stop this session"],
        };
        let options = ["confirmed", "skipped", "cancelled"]
            .iter()
            .zip(labels)
            .map(|(action, label)| json!({"action": action, "label": label}));
        let mut view = json!({
            "confirmId": self.confirm_id, "sessionId": self.session_id, "kind": self.kind(), "phase": self.phase,
            "message": self.message, "state": self.state, "waitingForUser": self.state == State::Pending,
            "timeoutSeconds": (self.expires_at - self.opened_at) / 1000, "openedAt": self.opened_at, "expiresAt": self.expires_at,
            "options": options.collect::<Value>(), "url": self.url, "title": self.title, "readyState": self.ready_state,
            "requestedBy": self.origin.caller.id, "requestId": self.origin.request_id, "runId": self.run_id, "profile": self.profile,
            "traceId": self.origin.trace_id, "conversationId": self.origin.conversation_id, "until": self.until, "held": self.action,
            "reopened": self.reopened.then_some(true), "decidedBy": self.decided_by, "decidedAt": self.decided_at,
            "comment": self.comment, "outcome": self.outcome,
        });
        view.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        view
    }
}

pub fn not_found(confirm_id: &str) -> agent_spi::Error {
    ErrorCode::NotFound.because(format!("there is no gate {confirm_id:.120}; the gates op lists them"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_first_answer_in_time_wins_and_every_veto_freezes(answers in prop::collection::vec((0usize..3, 0u64..60), 1..8)) {
            let (mut state, mut now, mut first) = (State::Pending, 0, None);
            for (which, wait) in answers {
                let decision = [Decision::Confirmed, Decision::Skipped, Decision::Cancelled][which];
                now += wait;
                let first = *first.get_or_insert(if now < 50 { decision.into() } else { State::Timeout });
                let effect = answer(state, 50, decision, now);
                prop_assert_eq!(effect.ends.is_some(), state == State::Pending);
                state = effect.ends.unwrap_or(state);
                prop_assert_eq!(state, first);
                prop_assert_eq!(effect.freezes, decision == Decision::Cancelled);
                prop_assert_eq!(effect.refused, decision != Decision::Cancelled && first != decision.into());
            }
        }
    }
}
