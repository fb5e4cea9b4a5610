//! A run, and the results of the ops that start, follow and make one.

use super::artifact::Artifact;
use super::gate::Gate;
use super::items::{ItemCounts, ItemFailure};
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
        /// Up to 1,000 of its files.
        artifacts: Vec<RunFile>,
    }
    optional {
        /// The flow's name.
        flow: String,
        /// Of a stored flow.
        version: u64,
        /// The schedule that has begun it.
        schedule: String,
        delivered: Delivered,
        /// Where in the flow it is, such as `steps[2].steps[0]`.
        place: String,
        op: String,
        /// How many steps the flow has.
        steps: usize,
        progress: TableProgress,
        /// What a task's model answered.
        answer: String,
        /// The page as the step that failed left it.
        screenshot: Artifact,
        error_code: ErrorCode,
        /// Of the outermost loop that it is in, or was last in.
        items: ItemCounts,
        /// The key of the item that was last begun there.
        item: String,
        /// The earlier run on the same ledger, whose end it has waited for.
        waits_for: String,
        /// The run that `run.retry` has made of it.
        retried_as: String,
        /// The number of the first file in `artifacts`, where that was asked for.
        files_from: usize,
        /// The `filesFrom` for the files that follow, while there are any.
        next_file: usize,
    }
    lists {
        warnings: String,
        /// Once it has ended: the first 100 items that have failed or are unknown.
        failures: ItemFailure,
    }

    /// The files that `deliver` has copied.
    pub struct Delivered {
        folder: String,
        files: usize,
    }

    /// A run in a list.
    pub struct RunEntry {
        run_id: String,
        flow: Option<String>,
        status: RunState,
        owner: String,
        began_at: u64,
        ended_at: Option<u64>,
    }
    optional {
        schedule: String,
        items: ItemCounts,
        error_code: ErrorCode,
        warning_count: usize,
        error_message: String,
    }

    /// What is wrong with a flow.
    pub struct Fault {
        /// Such as `steps[2].steps[0]`.
        place: String,
        message: String,
    }

    pub struct FlowChecked {
        /// True if it has no faults.
        valid: bool,
        faults: Vec<Fault>,
    }
    lists {
        /// What it may not mean. They keep it from no run.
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

gives!(ops::RunRetry => Run,
    r#"{"runId": "n1.7b…"}"#,
    r#"{"runId": "n1.9c…", "sessionId": null, "status": "completed", "step": 2, "outputs": {}, "gate": null, "artifacts": [], "items": {"count": 12, "done": 1, "skipped": 11, "failed": 0, "unknown": 0}}"#);

gives!(ops::FlowCheck => FlowChecked,
    r#"{"flow": {"steps": [{"op": "open", "url": "https://portal.example/?from=${lastMonth.frist}"}]}}"#,
    r#"{"valid": false, "faults": [{"place": "steps[0]", "message": "url: lastMonth has no \"frist\"; did you mean \"first\"?"}]}"#);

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
    optional {
        /// Set if a person who was recorded has logged in.
        login: Object,
    }
}
gives!(ops::SessionExport => OnPage<Exported>,
    "{}",
    r#"{"flow": {"inputs": {}, "steps": [{"op": "open", "url": "https://portal.example/"}, {"op": "click", "role": "button", "name": "查询"}]}}"#);
