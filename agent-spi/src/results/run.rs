//! A run, and the results of the ops that start, follow and make one.

use super::artifact::Artifact;
use super::gate::Gate;
use super::page::OnPage;
use crate::{ErrorCode, Object, ops};

states! { RunState in "lowercase" { Running, Waiting, Completed, Failed, Cancelled } }

results! {
    /// A flow or a task, as far as it has come.
    pub struct Run {
        run_id: String,
        session_id: Option<String>,
        status: RunState,
        /// The step that it is at, from 0.
        step: usize,
        /// The result of each step that has `as`.
        outputs: Object,
        /// The gate that it waits at.
        gate: Option<Gate>,
        artifacts: Vec<RunFile>,
    }
    optional {
        op: String,
        /// How many steps the flow has.
        steps: usize,
        progress: TableProgress,
        /// What a task's model answered.
        answer: String,
        /// The page as the step that failed left it.
        screenshot: Artifact,
        error_code: ErrorCode,
    }
    lists {
        warnings: String,
    }

    /// A file that a step has made.
    pub struct RunFile {
        #[serde(flatten)]
        artifact: Artifact,
    }
    optional {
        /// `completed`, on a download that no step asked for.
        state: String,
    }

    /// How far a table has been read.
    pub struct TableProgress {
        pages: u64,
        row_count: u64,
        total: Option<u64>,
    }
}

impl RunState {
    pub fn is_over(self) -> bool {
        !matches!(self, Self::Running | Self::Waiting)
    }
}

gives!(ops::Run => Run,
    r#"{"steps": [{"op": "open", "url": "https://portal.example/"}, {"op": "extract.text", "selector": "h1", "as": "title"}]}"#,
    r#"{"runId": "n1.7b…", "sessionId": "n1.3f…", "status": "completed", "step": 2, "outputs": {"title": {"text": "发票查询"}}, "gate": null, "artifacts": [], "op": "extract.text", "steps": 2}"#);

gives!(ops::Task => Run,
    r#"{"goal": "How many invoices are unpaid?", "url": "https://portal.example/"}"#,
    r#"{"runId": "n1.7b…", "sessionId": "n1.3f…", "status": "completed", "step": 3, "outputs": {}, "gate": null, "artifacts": [], "answer": "Four."}"#);

gives!(ops::RunStatus => Run,
    r#"{"runId": "n1.7b…"}"#,
    r#"{"runId": "n1.7b…", "sessionId": "n1.3f…", "status": "running", "step": 1, "outputs": {}, "gate": null, "artifacts": [], "op": "extract.table", "steps": 2, "progress": {"pages": 3, "rowCount": 60, "total": 237}}"#);

gives!(ops::RunCancel => Run,
    r#"{"runId": "n1.7b…"}"#,
    r#"{"runId": "n1.7b…", "sessionId": "n1.3f…", "status": "cancelled", "step": 1, "outputs": {}, "gate": null, "artifacts": [], "errorCode": "CANCELLED"}"#);

results! {
    pub struct Exported {
        flow: Flow,
    }

    /// What a flow file holds.
    pub struct Flow {
        inputs: Object,
        steps: Vec<Object>,
    }
}
gives!(ops::SessionExport => OnPage<Exported>,
    "{}",
    r#"{"flow": {"inputs": {}, "steps": [{"op": "open", "url": "https://portal.example/"}, {"op": "click", "role": "button", "name": "查询"}]}}"#);
