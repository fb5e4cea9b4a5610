//! The beginning and the end of a worker: what an item needs before its first step, and what is stored of it.

use super::orders::{ItemLine, Note, Task};
use super::worker::{Checked, Context, Ending, Errand, Outer, Stepped, Waits, Worker};
use crate::flow::definition::Node;
use crate::flow::expression::{evaluate, to_json};
use crate::flow::step::{Step, invalid};
use agent_spi::ops::{self, Params};
use agent_spi::results::ItemState;
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::Deserialize;
use serde_json::Value;

/// A browser keeps its document, and all that was typed into it, when an address differs only after its `#`.
pub fn addresses_to_load(url: &str) -> Vec<String> {
    let document = url.split_once('#').map(|(document, _)| document);
    document.into_iter().chain([url]).map(String::from).collect()
}

impl Worker {
    /// Loads the page on which the item's loop began, unless its first step loads one itself.
    pub fn go_to_start(&mut self, run: &Context<'_>) {
        let Some(item) = &self.item else { return };
        if item.row.is_none() && run.flow.blocks[self.block].first().is_some_and(Node::loads_a_document) {
            return;
        }
        self.errands.extend(item.start_url.iter().flat_map(|url| addresses_to_load(url)).map(Errand::Load));
    }

    pub fn run_errand(&mut self, run: &mut Context<'_>, outer: &Outer) -> Stepped {
        let (op, key, value): (_, _, Value) = match self.errands.front().cloned() {
            // It stays among the errands until its row is found, so that a failure is not taken for a step's.
            Some(Errand::FindRow) if self.must_check_login(run) => {
                return self.check_login(run, outer, Checked::BeforeStep);
            }
            Some(Errand::FindRow) => return self.find_row(run),
            Some(Errand::DismissDialog) => (ops::Dialog::NAME, "accept", false.into()),
            Some(Errand::Load(url)) => (ops::Navigate::NAME, "url", url.into()),
            Some(Errand::BeginItem) | None => {
                self.errands.pop_front();
                if let Some(item) = &self.item {
                    self.order(run, Task::BeginItem(item.reference.clone()), Waits::ItemBegun);
                }
                return Ok(());
            }
        };
        let waits = if op == ops::Navigate::NAME { Waits::Loaded } else { Waits::Errand };
        let step = Step::new(op, Object::from_iter([(key.into(), value)]))?;
        let task = Task::Perform { step, session_id: self.session_id(), wants_rows: false, submits: Vec::new() };
        // A load stays among the errands until it has succeeded.
        if matches!(waits, Waits::Errand) {
            self.errands.pop_front();
        }
        self.order(run, task, waits);
        Ok(())
    }

    pub fn take_item_begun(&mut self, outcome: Result<Value>) -> Stepped {
        match outcome.map(ItemState::deserialize) {
            Ok(Ok(state)) => {
                let line = ItemLine { state, ..ItemLine::default() };
                self.ending = Some(Ending { line, is_from_before: true, ..Ending::default() });
            }
            Ok(Err(_)) => {}
            Err(error) => self.end_badly(error),
        }
        Ok(())
    }

    pub fn state_if_cut_off(&self) -> ItemState {
        let has_ledger = self.item.as_ref().is_some_and(|item| item.reference.ledger.is_some());
        let has_submitted = self.conduct.submits > 0 || (has_ledger && self.conduct.has_submitted_within);
        if has_submitted { ItemState::Unknown } else { ItemState::Failed }
    }

    pub fn end_badly(&mut self, error: Error) {
        let line = ItemLine {
            state: self.state_if_cut_off(),
            error: format!("{}: {:.2000}", error.code, error.message),
            ..ItemLine::default()
        };
        let is_lost = self.page.as_ref().is_some_and(|page| page.is_lost);
        let is_spoilt =
            is_lost || self.is_in_login() || matches!(error.code, ErrorCode::GateTimeout | ErrorCode::BrowserCrashed);
        let shares_session = !self.owns_session && self.page.is_some();
        let spoils_session = is_spoilt && shares_session;
        self.ending = Some(Ending { line, error: Some(error), is_unstored: true, spoils_session, ..Ending::default() });
    }

    pub fn end_dry(&mut self, run: &mut Context<'_>, place: &str) {
        let error = format!("the dry run stopped before {place}, which submits");
        if self.item.is_none() {
            self.warn(run, "the dry run stopped before this step, which submits");
        }
        let line = ItemLine { state: ItemState::Skipped, error, ..ItemLine::default() };
        self.ending = Some(Ending { line, error: self.shortfall.take(), is_unstored: true, ..Ending::default() });
    }

    /// All its steps are done.
    pub fn end_well(&mut self, run: &mut Context<'_>, outer: &Outer) {
        let left_behind = self.parked.take().map(|_| {
            ErrorCode::Incomplete.because("after the login, the flow did not come back to the loop that it was in")
        });
        // The caller who has given the run its session can still answer.
        let has_dialog = self.page.as_ref().is_some_and(|page| page.has_dialog);
        let unanswered = (has_dialog && (self.owns_session || self.item.is_some())).then(|| {
            ErrorCode::DialogOpen
                .because("the steps end at an open dialog, so what it asks about was not done; add a dialog step")
        });
        if let Some(error) = self.shortfall.take().or(left_behind).or(unanswered) {
            return self.end_badly(error);
        }
        match self.collect(run, outer) {
            Ok(collected) => {
                let line = ItemLine { state: ItemState::Done, collected, ..ItemLine::default() };
                self.ending = Some(Ending { line, is_unstored: true, ..Ending::default() });
            }
            Err(error) => self.end_badly(error),
        }
    }

    fn collect(&self, run: &Context<'_>, outer: &Outer) -> Result<Object> {
        let own_loop = run.flow.nodes().filter_map(Node::each).find(|each| each.steps == self.block);
        let scope = self.scope(outer);
        let mut collected = Object::new();
        for (heading, written) in own_loop.iter().flat_map(|each| &each.collect) {
            let value = evaluate(written, &scope).and_then(|data| to_json(&data));
            collected.insert(heading.clone(), value.map_err(|why| invalid(format!("collect: {heading}: {why}")))?);
        }
        Ok(collected)
    }

    /// Orders what is left to do for an item that has ended. Returns false if nothing is. The flow's own session is
    /// closed with its run.
    pub fn wind_up(&mut self, run: &mut Context<'_>) -> bool {
        let (Some(item), Some(ending)) = (&self.item, &mut self.ending) else { return false };
        if std::mem::take(&mut ending.is_unstored) {
            let task = Task::EndItem {
                item: item.reference.clone(),
                line: ending.line.clone(),
                may_be_replayed: ending.wants_replay,
            };
            self.order(run, task, Waits::ItemStored);
        } else if let Some(session_id) = self.session_id().filter(|_| self.owns_session) {
            self.order(run, Task::Close { session_id }, Waits::Closed);
        }
        self.waits.is_some()
    }

    pub fn take_wound_up(&mut self, run: &mut Context<'_>, was_closed: bool, outcome: Result<Value>) {
        if let Some(page) = self.page.take_if(|_| was_closed) {
            run.notes.push(Note::Closed { session_id: page.session_id });
        }
        match outcome {
            Ok(Value::String(warning)) => self.warn(run, warning),
            Ok(_) => {}
            Err(error) if was_closed => self.warn(run, error.message),
            // The store still has what was written before the item, or before its submit.
            Err(error) => {
                let line = ItemLine { state: self.state_if_cut_off(), ..ItemLine::default() };
                self.ending = Some(Ending { line, error: Some(error), spoils_session: true, ..Ending::default() });
            }
        }
    }
}
