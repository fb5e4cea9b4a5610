//! The machine as its runner sees it.

use super::orders::{Answer, ItemRef, Note, Order, WorkerId};
use super::worker::{Context, Frame, Outer, Page, Repairs, Waits, Worker};
use crate::flow::definition::{Flow, TOP, input_names};
use crate::flow::expression::{Scope, dates_from};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// All that changes as a flow runs. It can be stored while every task is a wait at a gate.
#[derive(Serialize, Deserialize)]
pub struct State {
    root: Worker,
    last_worker: WorkerId,
    #[serde(default)]
    repairs: Repairs,
}

impl State {
    /// Before the first step, in the session that the run was given, if any.
    pub fn start(session_id: Option<String>) -> Self {
        let page = session_id.map(|session_id| Page { session_id, ..Page::default() });
        Self { root: Worker::new(0, TOP, page), last_worker: 0, repairs: Repairs::new() }
    }

    /// Waiting for the outcome of one of the flow's own steps.
    pub fn in_step(at: usize, session_id: Option<String>) -> Self {
        let mut state = Self::start(session_id);
        state.root.frames = vec![Frame::Block { block: TOP, at }];
        state.root.waits = Some(Waits::Step { submits: false, written: None });
        state
    }
}

pub struct Machine {
    flow: Flow,
    inputs: Scope,
    dates: Scope,
    used_names: BTreeSet<String>,
    is_dry: bool,
    is_stored: bool,
    state: State,
}

impl Machine {
    pub fn new(flow: Flow, today: Date, is_dry: bool, is_stored: bool, state: State) -> Self {
        let inputs = Scope::of(&flow.inputs);
        // The name that `as` gives may be no expression either.
        let mut named = inputs.clone();
        for name in flow.nodes().filter_map(|node| node.name.as_ref()) {
            named.set_data(name, Default::default());
        }
        Self {
            used_names: input_names(&flow, &named),
            inputs,
            dates: dates_from(today),
            flow,
            is_dry,
            is_stored,
            state,
        }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Gives a worker the answer to its task. [`Self::advance`] then acts on it.
    pub fn answer(&mut self, worker: WorkerId, answer: Answer) {
        if let Some(worker) = self.state.root.find(worker) {
            worker.answer = Some(answer);
        }
    }

    /// Goes on until every worker waits for a task. The notes must be stored before any of the orders is begun.
    pub fn advance(&mut self) -> (Vec<Note>, Vec<Order>) {
        let (mut notes, mut orders) = (Vec::new(), Vec::new());
        let mut run = Context {
            flow: &self.flow,
            used_names: &self.used_names,
            is_dry: self.is_dry,
            is_stored: self.is_stored,
            last_worker: &mut self.state.last_worker,
            repairs: &mut self.state.repairs,
            orders: &mut orders,
            notes: &mut notes,
        };
        let outer = Outer { names: self.dates.clone(), inputs: self.inputs.clone(), ..Outer::default() };
        if let Some(ending) = self.state.root.advance(&mut run, &outer) {
            notes.push(Note::Ended(ending.error));
        }
        (notes, orders)
    }

    /// The items that are being worked on.
    pub fn running_items(&mut self) -> Vec<ItemRef> {
        let mut found = Vec::new();
        let mut unseen = vec![&mut self.state.root];
        while let Some(worker) = unseen.pop() {
            found.extend(worker.item.as_ref().map(|item| item.reference.clone()));
            let to_be_replayed = worker.parked.iter().flat_map(|own| &own.pending).filter(|item| item.is_replayed);
            found.extend(to_be_replayed.map(|item| item.reference.clone()));
            unseen.extend(worker.own_loop().into_iter().flat_map(|own| &mut own.running));
        }
        found
    }

    /// What the record must take in if the run ends now, in the middle of a loop.
    pub fn cut_off(&mut self) -> Option<Note> {
        let own = self.state.root.own_loop()?;
        let mut counts = own.counts.clone();
        for item in &own.running {
            counts.add(item.ending.as_ref().map_or(item.state_if_cut_off(), |ending| ending.line.state));
        }
        Some(Note::Items { counts, key: None })
    }
}
