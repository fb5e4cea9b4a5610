//! What the machine asks for and tells, and what it is answered.

use crate::flow::step::Step;
use crate::ops::ForFlow;
use agent_spi::results::{ItemCounts, ItemState};
use agent_spi::{Error, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;

pub type WorkerId = u64;

/// One item of one loop.
#[derive(Clone, Serialize, Deserialize)]
pub struct ItemRef {
    /// It is the same whenever the run, or a retry of it, comes to this item.
    pub id: String,
    pub key: String,
    /// Its key, after those of the items that it lies within.
    pub label: String,
    pub ledger: Option<String>,
    /// Items are told in this order.
    pub order: u64,
    /// The path of its loop.
    pub of_loop: String,
    /// What it does is lost with the page, so it is done whenever its loop is.
    pub is_redone: bool,
}

/// What has become of an item.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ItemLine {
    pub state: ItemState,
    pub error: String,
    pub collected: Object,
}

/// What the timeline knows a step by.
#[derive(Clone)]
pub struct Label {
    pub place: String,
    pub op: String,
    pub item: Option<String>,
}

pub struct Order {
    pub worker: WorkerId,
    pub task: Task,
    /// Set if the task is one of the flow's steps.
    pub label: Option<Label>,
}

pub enum Task {
    /// Does an op. `submits` are the items that must be stored as unknown first.
    Perform {
        step: Step,
        session_id: Option<String>,
        wants_rows: bool,
        submits: Vec<ItemRef>,
    },
    /// Does on the page what only a flow can. `step` is the op that the policy takes it for.
    Help {
        step: Step,
        session_id: Option<String>,
        help: ForFlow,
    },
    Pause(Duration),
    /// Gives a warning, if the session's profile was not saved.
    Close {
        session_id: String,
    },
    /// Gives the item's state if it is not to be done, and else `null`.
    BeginItem(ItemRef),
    /// An item that may be replayed keeps its right to its ledger's entry.
    EndItem {
        item: ItemRef,
        line: ItemLine,
        may_be_replayed: bool,
    },
    Gather(Gathering),
}

/// Gives the states of the loop's `earlier` items, which it has not come to this time. If the report is wanted, or any
/// of those has gone wrong, it also gives the `records` of all, and an `artifact` of them.
pub struct Gathering {
    pub of_loop: String,
    pub ids: Vec<String>,
    pub headings: Vec<String>,
    pub file: Object,
    pub wants_report: bool,
}

pub struct Answer {
    pub outcome: Result<Value>,
    /// Something of it may have reached the site.
    pub has_acted: bool,
    /// A person has skipped its gate.
    pub was_skipped: bool,
    /// A person has approved it.
    pub was_approved: bool,
    pub is_session_lost: bool,
    /// A JPEG of the page, if it has failed there.
    pub picture: Option<Vec<u8>>,
}

impl From<Result<Value>> for Answer {
    fn from(outcome: Result<Value>) -> Self {
        Self {
            outcome,
            has_acted: false,
            was_skipped: false,
            was_approved: false,
            is_session_lost: false,
            picture: None,
        }
    }
}

/// What the run's record takes in.
pub enum Note {
    /// The number of the flow's own step that the run is at.
    Reached(usize),
    Began {
        place: String,
        op: String,
    },
    /// The files of a result, and under `name` the result itself.
    Gave {
        name: Option<String>,
        result: Value,
        item: Option<String>,
    },
    /// A step has ended that needed no task.
    Decided {
        label: Label,
        session_id: Option<String>,
        error: Option<Error>,
    },
    Warning {
        place: String,
        item: Option<String>,
        text: String,
    },
    /// A failure's picture. That of an item gives way to any earlier one.
    Pictured {
        jpeg: Vec<u8>,
        is_of_item: bool,
    },
    /// A step has worked with `target` in place of the one that it `was` written with.
    Repaired {
        place: String,
        was: Object,
        target: Object,
    },
    Opened {
        session_id: String,
        is_of_item: bool,
    },
    Closed {
        session_id: String,
    },
    Items {
        counts: ItemCounts,
        key: Option<String>,
    },
    /// Whether the flow can safely be started again from its first step, if the node stops now.
    MayRestart(bool),
    /// Whether a step outside the loops has submitted.
    Submitted(bool),
    Ended(Option<Error>),
}
