//! The gate's state machine: its state, an answer and the time go in, and what to do comes out.

use super::record::{GateRecord, not_found};
use crate::policy::{Caller, Role};
use agent_spi::ops::Decision;
use agent_spi::results::GateState;
use agent_spi::{ErrorCode, Result};

/// What an answer does.
#[derive(Debug, PartialEq)]
pub struct Effect {
    /// The state that the gate goes to, if it was pending.
    pub ends: Option<GateState>,
    pub freezes: bool,
    /// The answer came too late, or after another.
    pub refused: bool,
}

fn state_after(decision: Decision) -> GateState {
    match decision {
        Decision::Confirmed => GateState::Confirmed,
        Decision::Skipped => GateState::Skipped,
        _ => GateState::Cancelled,
    }
}

/// The first answer wins, but a veto is never too late.
pub fn effect_of(decision: Decision, state: GateState, expires_at: u64, now: u64) -> Effect {
    let wanted = state_after(decision);
    let ends = match state {
        GateState::Pending if now >= expires_at => Some(GateState::Timeout),
        GateState::Pending => Some(wanted),
        _ => None,
    };
    let freezes = wanted == GateState::Cancelled;
    let refused = !freezes && ends.unwrap_or(state) != wanted;
    Effect { ends, freezes, refused }
}

/// The token that came with an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum TokenCheck {
    Missing,
    Wrong,
    Right,
}

/// Checks that `caller` may give this answer.
pub fn check_answerer(
    gate: &GateRecord,
    caller: &Caller,
    decision: Decision,
    token: TokenCheck,
    has_callers: bool,
) -> Result<()> {
    let refuse = |why: &str| Err(ErrorCode::Unauthorized.because(format!("{why}; the gate is unchanged")));
    if token != TokenCheck::Right && !caller.oversees(&gate.owner) {
        return Err(not_found(&gate.confirm_id));
    }
    if token == TokenCheck::Wrong && decision != Decision::Cancelled {
        return refuse("that is not this gate's token");
    }
    let approves = gate.action.is_some() && decision == Decision::Confirmed;
    if !approves {
        return Ok(());
    }
    let asker = &gate.origin.caller;
    let both_operate = caller.role == Role::Operator && asker.role == Role::Operator;
    let is_the_asker = caller.role != Role::Person && (caller.id == asker.id || both_operate);
    // With no [callers] a name proves nothing, so there the token decides.
    let is_known = has_callers || (caller.role == Role::Operator && token == TokenCheck::Missing);
    if is_the_asker && is_known {
        return refuse("the caller that asked cannot approve its own action");
    }
    if token == TokenCheck::Right || matches!(caller.role, Role::Approver | Role::Operator) {
        return Ok(());
    }
    refuse("approving takes the token from the gate's notification, or a caller marked approver")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_first_answer_in_time_wins_and_every_veto_freezes(answers in prop::collection::vec((0usize..3, 0u64..60), 1..8)) {
            let (mut state, mut now, mut first) = (GateState::Pending, 0, None);
            for (which, wait) in answers {
                let decision = [Decision::Confirmed, Decision::Skipped, Decision::Cancelled][which];
                now += wait;
                let first = *first.get_or_insert(if now < 50 { state_after(decision) } else { GateState::Timeout });
                let effect = effect_of(decision, state, 50, now);
                prop_assert_eq!(effect.ends.is_some(), state == GateState::Pending);
                state = effect.ends.unwrap_or(state);
                prop_assert_eq!(state, first);
                prop_assert_eq!(effect.freezes, decision == Decision::Cancelled);
                prop_assert_eq!(effect.refused, decision != Decision::Cancelled && first != state_after(decision));
            }
        }
    }
}
