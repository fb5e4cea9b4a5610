//! Ops that run a flow or a goal, and that make a flow.

use super::declare::{exactly_one, invalid};
use crate::Object;

op! {
    /// Runs steps in order. It replies when the run ends, reaches a gate, or is about to outlast timeoutMs.
    "run" Run {
        /// Request bodies, each with an optional as, optional and timeoutMs.
        pub steps: Vec<Object>,
        /// The values for ${name} in the steps' strings.
        pub inputs: Option<Object>,
        /// The session to run in. Without it the first step is open, and the run closes that session at its end.
        pub session_id: Option<String>,
    }
    check |op| match op.steps.len() {
        1..=500 => Ok(()),
        _ => Err(invalid("steps must hold 1 to 500 steps")),
    }
}

op! {
    /// Has the node's model work toward a goal, as a run.
    "task" Task {
        /// What to do, in plain words.
        pub goal: String,
        /// The page to start at, in a session that is closed at the end.
        pub url: Option<String>,
        /// In place of url: the session to work in.
        pub session_id: Option<String>,
        /// With url: the kept login to use.
        pub profile: Option<String>,
        /// The most turns that the model gets; default 30.
        #[schemars(range(min = 1, max = 200))]
        pub max_steps: Option<usize>,
    }
    check |op| match op.goal.trim().chars().count() {
        1..=8000 if op.session_id.is_some() => exactly_one(&[true, op.url.is_some(), op.profile.is_some()], "sessionId, or url with profile"),
        1..=8000 => Ok(()),
        _ => Err(invalid("goal must have 1 to 8000 characters")),
    }
}

session_op! {
    /// Returns the steps that worked in this session, as a flow that replays with no model.
    "session.export" SessionExport {}
}

op! {
    /// Returns a run.
    "run.status" RunStatus {
        /// The run.
        pub run_id: String,
        /// Waits up to this long for the run to end or reach a gate.
        #[schemars(range(max = 3_600_000))]
        pub wait_ms: Option<u64>,
    }
}

op! {
    /// Stops a run, and ends the gate that it waits at.
    "run.cancel" RunCancel {
        /// The run.
        pub run_id: String,
        /// Waits up to this long for the run to stop; default 5000.
        #[schemars(range(max = 3_600_000))]
        pub wait_ms: Option<u64>,
    }
}
