//! What a run that waits at gates will do next, as it is stored. It is encrypted, since steps hold what is typed.

use crate::flow::machine::{State, WorkerId};
use crate::flow::planning::Planner;
use crate::flow::recipe::Recipe;
use agent_spi::{Call, Object};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The gate at which each worker waits.
pub type WaitingAt = BTreeMap<WorkerId, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Plan {
    Machine {
        state: Box<State>,
        gates: WaitingAt,
    },
    Task(Box<Planner>),
    /// Format 1 has a flow as a list of filled steps.
    Flow(Vec<FilledStep>),
}

/// A [`Plan`] that is being stored.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PlanOf<'a> {
    Machine { state: &'a State, gates: &'a WaitingAt },
    Task(&'a Planner),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FilledStep {
    call: Call,
    name: Option<String>,
    optional: bool,
    timeout_ms: Option<u64>,
}

/// The flow that does the same as these steps. What they hold has been filled, and must not be filled again.
pub fn recipe_of(steps: Vec<FilledStep>, now: u64) -> Recipe {
    let written = |step: FilledStep| {
        json!({
            "op": step.call.op, "parameters": step.call.params, "as": step.name, "optional": step.optional, "timeoutMs": step.timeout_ms,
        })
    };
    let mut steps: Value = steps.into_iter().map(written).collect();
    crate::teaching::make_literal(&mut steps);
    Recipe::new(Object::from_iter([("steps".into(), steps)]), Object::new(), now)
}
