//! Ops that run a flow or a goal, and that make a flow.

use super::declare::{exactly_one, invalid};
use super::node::Paging;
use crate::Object;

/// A stored flow's name, or a whole flow.
#[derive(Debug, Clone, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum FlowRef {
    Name(String),
    Whole(Object),
}

op! {
    /// Runs steps in order. It replies when the run ends, reaches a gate, or is about to outlast timeoutMs.
    #[schemars(extend("required" = []))]
    "run" Run {
        /// Request bodies, each with an optional as, optional and timeoutMs.
        #[serde(default)]
        pub steps: Vec<Object>,
        /// In place of steps: the name of a stored flow, or a whole flow.
        pub flow: Option<FlowRef>,
        /// Of a stored flow; by default the latest.
        pub version: Option<u64>,
        /// The values for ${name} in the steps' strings.
        pub inputs: Option<Object>,
        /// Inputs that are too large for a request: for each name, the artifactId of a table file.
        pub input_files: Option<Object>,
        /// The session to run in. Without it a step opens one, and the run closes that at its end.
        pub session_id: Option<String>,
        /// An ISO date that stands in for today.
        pub as_of: Option<String>,
        /// Stops before each step that submits, and writes to no ledger.
        pub dry_run: Option<bool>,
    }
    check |op| match (op.steps.len(), &op.flow) {
        (1..=500, None) | (0, Some(_)) => Ok(()),
        (_, None) => Err(invalid("steps must hold 1 to 500 steps")),
        (_, Some(_)) => Err(invalid("give steps or flow, not both")),
    }
}

op! {
    /// Starts a failed run again, with its inputs and dates, less the items that were done. The new run has a new id.
    "run.retry" RunRetry {
        /// The run that has failed.
        pub run_id: String,
    }
}

op! {
    /// Lists every fault of a flow, each with its place. It runs nothing.
    "flow.check" FlowCheck {
        /// A whole flow, or the name of a stored one.
        pub flow: FlowRef,
        /// The inputs that a run would be given.
        pub inputs: Option<Object>,
        /// True checks it for a run that is given a sessionId.
        pub in_session: Option<bool>,
    }
}

op! {
    /// Returns a run's timeline, from its first step on.
    "run.steps" RunSteps {
        /// The run.
        pub run_id: String,
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Lists runs, those that have ended too.
    "runs" Runs {
        /// Only those of the flow with this name.
        pub flow: Option<String>,
        /// Only those with this status, such as failed.
        pub status: Option<String>,
        /// Those of every node that is online, not only this one's.
        pub fleet: Option<bool>,
        #[serde(flatten)]
        pub paging: Paging,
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
        /// If the goal is reached, the session's steps are stored as the next version of this flow.
        pub save_as: Option<String>,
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
        /// Lists the run's files from this one on: the nextFile of the result before.
        pub files_from: Option<usize>,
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
