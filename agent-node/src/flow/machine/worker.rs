//! The state of one worker, and of the loop that it may be in the middle of.

use super::orders::{Answer, ItemLine, ItemRef, Label, Note, Order, Task, WorkerId};
use crate::flow::definition::{BlockId, Flow, Node};
use crate::flow::expression::{Data, Scope};
use crate::ops::Whereabouts;
use agent_spi::ops::Proof;
use agent_spi::results::ItemCounts;
use agent_spi::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The targets that people have pointed at, by the places of their steps.
pub type Repairs = BTreeMap<String, agent_spi::Object>;

/// What all the workers of a run share, for as long as they advance.
pub struct Context<'a> {
    pub flow: &'a Flow,
    /// The names that some expression uses.
    pub used_names: &'a BTreeSet<String>,
    pub is_dry: bool,
    pub is_stored: bool,
    pub last_worker: &'a mut WorkerId,
    pub repairs: &'a mut Repairs,
    pub orders: &'a mut Vec<Order>,
    pub notes: &'a mut Vec<Note>,
}

/// What a worker has from those around it.
#[derive(Clone, Default)]
pub struct Outer {
    pub names: Scope,
    /// Those of the flow, or of the stored flow that it lies in.
    pub inputs: Scope,
    /// The nearest item around it that is in a ledger, and so must know of a submit within.
    pub in_ledger: Option<ItemRef>,
    /// Other items of its loop are running, so a session or a profile may soon be free.
    pub has_busy_sibling: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Worker {
    pub id: WorkerId,
    pub block: BlockId,
    /// `None` for the worker of the flow's own steps.
    pub item: Option<Item>,
    pub frames: Vec<Frame>,
    /// What is to be done before the next step.
    pub errands: VecDeque<Errand>,
    /// Its item, and what its steps have kept.
    pub names: Scope,
    pub page: Option<Page>,
    pub owns_session: bool,
    pub waits: Option<Waits>,
    #[serde(skip)]
    pub answer: Option<Answer>,
    pub conduct: Conduct,
    pub logins: u8,
    /// Its step has just failed to find its element, and has done nothing.
    #[serde(default)]
    pub is_stuck: bool,
    /// How often a person has been called to that step.
    #[serde(default)]
    pub calls_for_repair: u8,
    /// How often its `open` has found no room, while no other item was about to make any.
    pub waits_for_room: u32,
    /// The timeline has the failure of the step that it is in.
    pub is_failure_told: bool,
    /// How often it has begun the loop at each place.
    pub loops_begun: BTreeMap<String, u32>,
    /// A loop that it will come back to, having started again.
    pub parked: Option<Box<Loop>>,
    /// A loop has gone on after failures, so this is how the worker ends at best.
    pub shortfall: Option<Error>,
    pub ending: Option<Ending>,
}

/// What a worker has done to the site.
#[derive(Default, Serialize, Deserialize)]
pub struct Conduct {
    /// How many of its own steps have submitted.
    pub submits: u32,
    /// The first action counts as one.
    pub first_action_submits: bool,
    /// Nothing has followed its last submit, so what the page now says is the answer to that.
    pub awaits_verdict: bool,
    /// A person has declined a step, or the site has refused a submit.
    pub was_turned_down: bool,
    /// It, or an item inside, has put something into a form.
    pub has_entered: bool,
    /// It has entered something, or has sent something other than a GET.
    pub has_done_more_than_look: bool,
    /// An item inside has submitted, and no ledger of its own remembers that.
    pub has_submitted_within: bool,
    pub has_ended_a_loop: bool,
}

/// What is known of a session's page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Page {
    pub session_id: String,
    pub url: Option<String>,
    /// Nothing has been done to the page since it was loaded from its URL, so loading that gives the same.
    pub url_says_all: bool,
    pub has_dialog: bool,
    /// What the site has said since the last action began.
    pub alerts: Vec<String>,
    /// It has been found to want no login, and no step has been done since.
    pub is_logged_in: bool,
    /// Where it last wanted one.
    pub login_url: Option<String>,
    pub is_lost: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Frame {
    /// `at` is the step that is being done.
    Block {
        block: BlockId,
        at: usize,
    },
    Repeat {
        rounds: u64,
    },
    Login,
    /// In the steps of a stored flow, which has inputs and names of its own.
    Call {
        inputs: Scope,
        names: Scope,
    },
    Loop(Box<Loop>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Errand {
    BeginItem,
    DismissDialog,
    Load(String),
    FindRow,
}

/// Why a task was ordered.
#[derive(Serialize, Deserialize)]
pub enum Waits {
    Step {
        submits: bool,
        written: Option<Value>,
    },
    /// Then it goes on where it was.
    Pause,
    /// Its outcome does not matter.
    Errand,
    Loaded,
    Condition,
    LoginCheck(Checked),
    LoginOver,
    /// The step that is stuck has failed like this.
    Repair(Failure),
    ItemBegun,
    RowFound,
    Rows {
        op: String,
        start_url: Option<String>,
        url_says_all: bool,
    },
    RowsAgain,
    Gathered,
    ItemStored,
    Closed,
}

impl Waits {
    pub fn is_on_timeline(&self) -> bool {
        matches!(self, Self::Step { .. } | Self::Condition | Self::Rows { .. } | Self::LoginOver)
    }
}

/// When the page is asked whether it wants a login.
#[derive(Serialize, Deserialize)]
pub enum Checked {
    BeforeStep,
    AfterStep,
    AfterFailure(Failure),
}

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub error: Error,
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, picture: None }
    }
}

/// How a step has gone, where a failure may have a picture.
pub type Stepped<T = ()> = Result<T, Failure>;

#[derive(Default, Serialize, Deserialize)]
pub struct Ending {
    pub line: ItemLine,
    pub error: Option<Error>,
    /// The item's line is still to be stored.
    pub is_unstored: bool,
    /// It was not done in this pass, since an earlier one has dealt with it.
    pub is_from_before: bool,
    /// No other item could do better in this session.
    pub spoils_session: bool,
    /// Its row is gone since the login. The steps before the loop may bring it back.
    pub wants_replay: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub reference: ItemRef,
    pub data: Data,
    /// It has been begun once, and the steps before its loop have been done again for it.
    pub is_replayed: bool,
    /// The page on which its loop began, if it shares that session.
    pub start_url: Option<String>,
    pub row: Option<RowOfItem>,
}

/// How to find the row that an item is.
#[derive(Clone, Serialize, Deserialize)]
pub struct RowOfItem {
    pub op: String,
    pub params: agent_spi::Object,
    pub headings: Vec<String>,
    /// The columns that make its key.
    pub key_fields: Vec<String>,
    pub whereabouts: Option<Whereabouts>,
    pub was_found: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Loop {
    /// With an item's key, it makes the item's id.
    pub path: String,
    pub ledger: Option<String>,
    pub parallel: usize,
    pub start_url: Option<String>,
    pub pending: VecDeque<Item>,
    pub running: Vec<Worker>,
    /// The items that have been begun, in their order.
    pub ids: Vec<String>,
    pub counts: ItemCounts,
    /// Its items only fill in a form, which a later step sends.
    pub only_prepares: bool,
    /// An item has left the page in the middle of its work.
    pub was_left_midway: bool,
    pub needs_fresh_page: bool,
    /// Why no further item is begun.
    pub stopped_by: Option<Error>,
    pub wants_replay: bool,
    pub rows: Option<Rows>,
}

/// What a loop knows of its table.
#[derive(Serialize, Deserialize)]
pub struct Rows {
    pub search: RowOfItem,
    pub keys: BTreeSet<String>,
    pub is_complete: bool,
    pub proof: Vec<Proof>,
    pub url_says_all: bool,
    /// The steps before the loop can be done again, to make the query once more.
    pub can_query_again: bool,
    /// They have been, and no item has been worked on since.
    pub is_query_fresh: bool,
    /// An item has not found its row.
    pub has_missed: bool,
    /// An item has been worked on since the table was last read.
    pub may_have_changed: bool,
    pub is_read_again_next: bool,
}

impl Worker {
    pub fn new(id: WorkerId, block: BlockId, page: Option<Page>) -> Self {
        Self { id, block, frames: vec![Frame::Block { block, at: 0 }], page, ..Self::default() }
    }

    /// The step that it is in.
    pub fn node<'a>(&self, flow: &'a Flow) -> Option<&'a Node> {
        self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Block { block, at } => flow.blocks.get(*block)?.get(*at),
            _ => None,
        })
    }

    pub fn place(&self, flow: &Flow) -> String {
        self.node(flow).or(flow.blocks[self.block].last()).map_or("steps".into(), |node| node.place.clone())
    }

    /// An input's name always means that input.
    pub fn scope(&self, outer: &Outer) -> Scope {
        let own = outer.names.clone().under(&self.names).under(&outer.inputs);
        self.calls().fold(own, |scope, (inputs, names)| scope.under(names).under(inputs))
    }

    /// The inputs and names of each stored flow that it is in, from the outside in.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = (&Scope, &Scope)> {
        self.frames
            .iter()
            .filter_map(|frame| if let Frame::Call { inputs, names } = frame { Some((inputs, names)) } else { None })
    }

    pub fn label(&self) -> Option<String> {
        self.item.as_ref().map(|item| item.reference.label.clone())
    }

    fn step_label(&self, flow: &Flow) -> Label {
        let op = self.node(flow).map(|node| node.op.clone()).unwrap_or_default();
        Label { place: self.place(flow), op, item: self.label() }
    }

    /// Puts on the timeline a step that has ended with no task of its own.
    pub fn note_on_timeline(&self, run: &mut Context<'_>, error: Option<&Error>) {
        run.notes.push(Note::Decided {
            label: self.step_label(run.flow),
            session_id: self.session_id(),
            error: error.cloned(),
        });
    }

    pub fn session_id(&self) -> Option<String> {
        self.page.as_ref().map(|page| page.session_id.clone())
    }

    pub fn is_in_login(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame, Frame::Login))
    }

    /// Targets in a loop or a stored flow take whole matches only.
    pub fn is_exact(&self, run: &Context<'_>) -> bool {
        (run.is_stored || self.item.is_some() || self.calls().next().is_some()) && !self.is_in_login()
    }

    /// Whether it is doing anything but wait for a session or a profile.
    pub fn is_working(&self) -> bool {
        match self.frames.last() {
            Some(Frame::Loop(own)) if !own.running.is_empty() => own.running.iter().any(Self::is_working),
            _ => self.waits_for_room == 0,
        }
    }

    pub fn own_loop(&mut self) -> Option<&mut Loop> {
        if let Some(Frame::Loop(own)) = self.frames.last_mut() { Some(own) } else { None }
    }

    pub fn order(&mut self, run: &mut Context<'_>, task: Task, waits: Waits) {
        run.orders.push(Order {
            worker: self.id,
            task,
            label: waits.is_on_timeline().then(|| self.step_label(run.flow)),
        });
        self.waits = Some(waits);
    }

    pub fn warn(&self, run: &mut Context<'_>, text: impl Into<String>) {
        run.notes.push(Note::Warning { place: self.place(run.flow), item: self.label(), text: text.into() });
    }

    /// Goes on to the step after the one that it is in.
    pub fn pass_step(&mut self, run: &mut Context<'_>) {
        let is_flows_own = self.item.is_none() && self.frames.len() == 1;
        if let Some(Frame::Block { at, .. }) = self.frames.last_mut() {
            *at += 1;
            run.notes.extend(is_flows_own.then_some(Note::Reached(*at)));
        }
    }

    /// Keeps a step's result for later steps and, outside a loop, for the run's caller.
    pub fn keep(&mut self, run: &mut Context<'_>, name: Option<&String>, result: Value, records: Option<Data>) {
        let of_call = self
            .frames
            .iter_mut()
            .rev()
            .find_map(|frame| if let Frame::Call { names, .. } = frame { Some(names) } else { None });
        if let Some(name) = name.filter(|name| of_call.is_some() || run.used_names.contains(*name)) {
            of_call.unwrap_or(&mut self.names).set_with_records(name, &result, records);
        }
        self.give(run, name.filter(|_| self.item.is_none()).cloned(), result);
    }

    pub fn give(&self, run: &mut Context<'_>, name: Option<String>, result: Value) {
        run.notes.push(Note::Gave { name, result, item: self.item.as_ref().map(|item| item.reference.id.clone()) });
    }

    /// The worker with this id: this one, or one within.
    pub fn find(&mut self, id: WorkerId) -> Option<&mut Self> {
        if self.id == id {
            return Some(self);
        }
        self.own_loop()?.running.iter_mut().find_map(|inner| inner.find(id))
    }
}
