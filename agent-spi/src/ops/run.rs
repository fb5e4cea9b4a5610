//! Ops that run a flow.

use super::invalid;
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
