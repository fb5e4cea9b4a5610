//! A run's timeline.

use super::artifact::Artifact;
use crate::driver::{Page, Sent};
use crate::{Object, ops};

results! {
    /// One step, as it was done.
    pub struct StepEntry {
        /// It counts the run's steps from 0, in the order in which they ended.
        number: u64,
        /// Where it stands in the flow.
        place: String,
        op: String,
        /// What it was aimed at. What it typed is never kept.
        target: Object,
        began_at: u64,
        ended_at: u64,
        /// `OK`, an error's code, or `WAITING` while it is at a gate.
        outcome: String,
        requests: Vec<Sent>,
    }
    optional {
        /// The key of the item that it was done for.
        item: String,
        /// It lists the near matches of a target that found nothing.
        error_message: String,
        page: Page,
        /// The page after it, or after the later step that `pictureAfter` numbers.
        picture: Artifact,
        picture_after: u64,
        /// At a failure: the start of what `snapshot` gave.
        snapshot: String,
    }

    pub struct Timeline {
        run_id: String,
        steps: Vec<StepEntry>,
    }
    optional {
        /// The `offset` of the next page, while there is one.
        next: usize,
        /// How many steps from the middle of a long run are no longer kept.
        left_out: u64,
    }
}

gives!(ops::RunSteps => Timeline,
    r#"{"runId": "n1.7b…"}"#,
    r#"{"runId": "n1.7b…", "steps": [{"number": 1, "place": "steps[1]", "op": "click", "target": {"text": "查询"}, "beganAt": 1791400000300, "endedAt": 1791400000352, "outcome": "OK", "requests": [{"method": "GET", "url": "https://portal.example/rows", "status": 200}]}]}"#);
