//! `each`: makes the items, keeps them running, and sums them up.

use super::advancing::{Pace, ends_run, failure_as_result};
use super::orders::{Gathering, ItemRef, Note, Task};
use super::worker::{Context, Ending, Errand, Frame, Item, Loop, Outer, Stepped, Waits, Worker};
use crate::flow::condition::number_from;
use crate::flow::definition::{Each, MAX_ITEMS, MAX_PARALLEL, Node, Over};
use crate::flow::expression::{Data, Scope, evaluate, items_of, text_from, to_json, to_text};
use crate::flow::step::{filled, invalid};
use crate::store::key_from;
use agent_spi::results::{ItemState, Looped};
use agent_spi::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::HashMap;

fn digest_of(parts: &Value) -> String {
    hex::encode(&Sha256::digest(parts.to_string())[..16])
}

/// The key that the flow gives an item. With none, an item that is plain text in a ledger's loop is its own.
pub fn key_of(each: &Each, data: &Data, scope: &mut Scope) -> Result<Option<String>, String> {
    scope.set_data(&each.item, data.clone());
    let key = match &each.key {
        Some(written) => text_from(written, scope).map_err(|why| format!("key: {why}"))?,
        None if each.once.is_some() => {
            to_text(data).map_err(|_| "once needs key, which tells one item from another")?
        }
        None => return Ok(None),
    };
    key_from(&key).map(Some).map_err(|error| error.message)
}

impl Loop {
    pub fn add_item(&mut self, data: Data, key: String, identity: Value, outer_label: Option<&str>) -> Result<()> {
        self.counts.count += 1;
        if self.counts.count > MAX_ITEMS {
            return Err(ErrorCode::TooLarge.because(format!("a loop may have {MAX_ITEMS} items")));
        }
        let label = outer_label.map_or_else(|| key.clone(), |outer| format!("{outer} / {key}"));
        let id = digest_of(&json!([self.path, identity]));
        let reference = ItemRef {
            id,
            key,
            label,
            ledger: self.ledger.clone(),
            order: 0,
            of_loop: self.path.clone(),
            is_redone: self.only_prepares,
        };
        self.pending.push_back(Item { reference, data, is_replayed: false, start_url: None, row: None });
        Ok(())
    }

    /// Two items with one key are an error. Items with no key are known by what they hold, so that a retry knows them.
    pub fn add_items(
        &mut self,
        each: &Each,
        items: impl Iterator<Item = Data>,
        mut scope: Scope,
        outer_label: Option<&str>,
    ) -> Result<()> {
        let mut first_with: HashMap<String, usize> = HashMap::new();
        let mut copies_of: HashMap<String, usize> = HashMap::new();
        for (number, data) in (1..).zip(items) {
            let about = |why: String| invalid(format!("item {number}: {why}; no item was done"));
            if let Some(key) = key_of(each, &data, &mut scope).map_err(about)? {
                if let Some(first) = first_with.insert(key.clone(), number) {
                    return Err(about(format!("its key {key:?} is also that of item {first}")));
                }
                self.add_item(data, key.clone(), key.into(), outer_label)?;
                continue;
            }
            let content = digest_of(&to_json(&data).map_err(about)?);
            let copies = copies_of.entry(content.clone()).and_modify(|copies| *copies += 1).or_default();
            let shown = to_text(&data).map_or_else(|_| number.to_string(), |text| format!("{text:.200}"));
            self.add_item(data, shown, json!([content, copies]), outer_label)?;
        }
        Ok(())
    }

    /// Has the steps before the loop done again, after which the loop goes on.
    pub fn query_again(&mut self) {
        self.wants_replay = true;
        self.needs_fresh_page = false;
        if let Some(rows) = &mut self.rows {
            rows.search.whereabouts = None;
            rows.is_query_fresh = true;
        }
    }

    fn is_whole(&self) -> bool {
        self.counts.failed + self.counts.unknown == 0
    }
}

impl Worker {
    fn path_of_loop(&self, run: &Context<'_>) -> String {
        let place = self.place(run.flow);
        let own = self.item.as_ref().map(|item| &item.reference.id);
        digest_of(&json!([own, place, self.loops_begun.get(&place)]))
    }

    pub fn begin_loop(&mut self, run: &mut Context<'_>, outer: &Outer, each: &Each) -> Stepped {
        let path = self.path_of_loop(run);
        if let Some(parked) = self.parked.take_if(|parked| parked.path == path) {
            self.enter_loop(run, *parked);
            return Ok(());
        }
        let Over::List(list) = &each.over else { return self.read_rows(run, outer, each, None) };
        let scope = self.scope(outer);
        let items =
            evaluate(list, &scope).and_then(|list| items_of(&list)).map_err(|why| invalid(format!("in: {why}")))?;
        let mut own = self.new_loop(run, each, &scope)?;
        own.add_items(each, items, scope, self.label().as_deref())?;
        self.enter_loop(run, own);
        Ok(())
    }

    pub fn new_loop(&self, run: &Context<'_>, each: &Each, scope: &Scope) -> Result<Loop> {
        let name_in = |written| text_from(written, scope).map_err(|why| invalid(format!("once: {why}")));
        let ledger = each.once.as_ref().map(name_in).transpose()?;
        let parallel = number_from("parallel", &each.parallel, MAX_PARALLEL, scope)? as usize;
        // Items that share a page go one by one.
        let are_apart = run.flow.opens_for_each(each);
        let start_url = self.page.as_ref().and_then(|page| page.url.clone()).filter(|url| url.starts_with("http"));
        Ok(Loop {
            path: self.path_of_loop(run),
            ledger,
            parallel: if are_apart { parallel } else { 1 },
            start_url,
            only_prepares: run.flow.only_prepares(self.block, each),
            ..Loop::default()
        })
    }

    pub fn enter_loop(&mut self, run: &mut Context<'_>, own: Loop) {
        *self.loops_begun.entry(self.place(run.flow)).or_default() += 1;
        if self.item.is_none() {
            let has_given_session = self.page.is_some() && !self.owns_session;
            run.notes.push(Note::MayRestart(self.conduct.submits == 0 && !has_given_session));
            run.notes.push(Note::Items { counts: own.counts.clone(), key: None });
        }
        self.frames.push(Frame::Loop(Box::new(own)));
    }

    pub fn go_on_in_loop(&mut self, run: &mut Context<'_>, outer: &Outer) -> Stepped<Pace> {
        let node = self.node(run.flow);
        let (Some((node, each)), Some(Frame::Loop(mut own))) = (node.zip(node.and_then(Node::each)), self.frames.pop())
        else {
            return Err(Error::internal("a loop has lost its step").into());
        };
        self.advance_items(run, outer, each, &mut own);
        if own.wants_replay {
            own.wants_replay = false;
            self.parked = Some(own);
            self.start_again(run);
            return Ok(Pace::GoesOn);
        }
        let is_busy = !own.running.is_empty();
        let is_run_over = own.stopped_by.clone().filter(ends_run);
        let may_have_new_rows = own.stopped_by.is_none() && own.rows.as_ref().is_some_and(|rows| rows.may_have_changed);
        let wants_report = node.name.is_some() || !own.is_whole();
        let ids = if is_busy || may_have_new_rows { Vec::new() } else { std::mem::take(&mut own.ids) };
        let of_loop = own.path.clone();
        self.frames.push(Frame::Loop(own));
        if let Some(error) = is_run_over {
            self.end_badly(error);
        } else if is_busy {
            return Ok(Pace::WaitsForItems);
        } else if may_have_new_rows {
            self.read_rows_again(run)?;
        } else {
            let mut file = filled(&each.file, &self.scope(outer))?;
            file.entry("format").or_insert("csv".into());
            file.entry("fileName").or_insert(node.name.as_deref().unwrap_or("items").into());
            let headings = each.collect.keys().cloned().collect();
            self.order(run, Task::Gather(Gathering { of_loop, ids, headings, file, wants_report }), Waits::Gathered);
        }
        Ok(Pace::GoesOn)
    }

    fn advance_items(&mut self, run: &mut Context<'_>, outer: &Outer, each: &Each, own: &mut Loop) {
        let own_in_ledger = self.item.as_ref().map(|item| &item.reference).filter(|item| item.ledger.is_some());
        let in_ledger = own_in_ledger.or(outer.in_ledger.as_ref()).filter(|_| own.ledger.is_none()).cloned();
        let inputs = self.calls().next_back().map_or(&outer.inputs, |(inputs, _)| inputs).clone();
        let mut inner = Outer { names: self.scope(outer), inputs, in_ledger, has_busy_sibling: false };
        let mut at = 0;
        loop {
            while own.running.len() < own.parallel
                && own.stopped_by.is_none()
                && !own.wants_replay
                && let Some(item) = own.pending.pop_front()
            {
                let worker = self.worker_for(run, each, own, item);
                own.running.push(worker);
            }
            let is_busy = |(other, worker): (usize, &Worker)| other != at && worker.is_working();
            inner.has_busy_sibling = outer.has_busy_sibling || own.running.iter().enumerate().any(is_busy);
            let Some(worker) = own.running.get_mut(at) else { return };
            match worker.advance(run, &inner) {
                Some(ending) => {
                    let worker = own.running.remove(at);
                    self.take_ended(run, each, own, worker, ending);
                }
                None => at += 1,
            }
        }
    }

    fn worker_for(&mut self, run: &mut Context<'_>, each: &Each, own: &mut Loop, mut item: Item) -> Worker {
        *run.last_worker += 1;
        let has_own_session = run.flow.opens_for_each(each);
        let mut worker = Worker::new(*run.last_worker, each.steps, self.page.clone().filter(|_| !has_own_session));
        worker.names.set_data(&each.item, item.data.clone());
        let submits_for_outer = self.conduct.first_action_submits && own.ledger.is_none();
        worker.conduct.first_action_submits = run.flow.first_action_submits(each) || submits_for_outer;
        if !item.is_replayed {
            item.reference.order = worker.id;
            own.ids.push(item.reference.id.clone());
            worker.errands.push_back(Errand::BeginItem);
        }
        if self.item.is_none() {
            run.notes.push(Note::Items { counts: own.counts.clone(), key: Some(item.reference.key.clone()) });
        }
        if let Some(page) = &mut worker.page {
            page.alerts.clear();
            item.start_url.clone_from(&own.start_url);
            item.row = own.rows.as_ref().map(|rows| rows.search.clone());
            worker.errands.extend((page.has_dialog && own.was_left_midway).then_some(Errand::DismissDialog));
        }
        let has_row = item.row.is_some();
        worker.item = Some(item);
        // What the item before has left in a form must not be sent with this one.
        if own.needs_fresh_page {
            worker.go_to_start(run);
        }
        worker.errands.extend(has_row.then_some(Errand::FindRow));
        worker
    }

    fn take_ended(&mut self, run: &mut Context<'_>, each: &Each, own: &mut Loop, worker: Worker, ending: Ending) {
        let Some(mut item) = worker.item else { return };
        if worker.page.is_some() && !worker.owns_session {
            self.page = worker.page;
        }
        if ending.wants_replay && self.conduct.submits == 0 {
            item.is_replayed = true;
            own.pending.push_front(item);
            return own.query_again();
        }
        own.counts.add(ending.line.state);
        if self.item.is_none() {
            run.notes.push(Note::Items { counts: own.counts.clone(), key: None });
        }
        let has_submitted = worker.conduct.submits > 0 || worker.conduct.has_submitted_within;
        self.conduct.has_submitted_within |= has_submitted && own.ledger.is_none();
        if ending.is_from_before {
            return;
        }
        self.conduct.has_entered |= worker.conduct.has_entered;
        own.was_left_midway = ending.line.state != ItemState::Done;
        // Loading a table's page may cost its query, so that is done only if a form has been touched.
        own.needs_fresh_page = own.was_left_midway && (own.rows.is_none() || worker.conduct.has_entered);
        if let (Some(rows), Some(row)) = (&mut own.rows, item.row) {
            rows.take_in(row, run.is_dry);
        }
        let stops = |error: &Error| !each.continues || ending.spoils_session || ends_run(error);
        if let Some(mut error) = ending.error.filter(stops) {
            error.message = format!("item {:?}: {}", item.reference.key, error.message);
            if own.stopped_by.is_none() || ends_run(&error) {
                own.stopped_by = Some(error);
            }
        }
        let goes_on = own.stopped_by.is_none() && !own.pending.is_empty();
        let would_lose_query = own.rows.as_ref().is_some_and(|rows| rows.can_query_again && !rows.url_says_all);
        if own.needs_fresh_page && goes_on && would_lose_query {
            own.query_again();
        }
    }

    pub fn end_loop(&mut self, run: &mut Context<'_>, gathered: Result<Value>) -> Stepped {
        let (Some(Frame::Loop(mut own)), Some(node)) = (self.frames.pop(), self.node(run.flow)) else { return Ok(()) };
        self.conduct.has_ended_a_loop = true;
        let mut gathered = gathered?.as_object_mut().map(std::mem::take).unwrap_or_default();
        for state in gathered
            .shift_remove("earlier")
            .and_then(|states| Vec::<ItemState>::deserialize(states).ok())
            .unwrap_or_default()
        {
            own.counts.count += 1;
            own.counts.add(state);
        }
        if self.item.is_none() {
            run.notes.push(Note::Items { counts: own.counts.clone(), key: None });
        }
        let mut looped = Looped::default().counts(own.counts.clone());
        if let Some(rows) = &own.rows {
            looped = looped.complete(rows.is_complete).proof(rows.proof.clone());
        }
        let mut result = json!(looped);
        for (key, value) in gathered {
            result[key] = value;
        }
        if let Some(error) = own.stopped_by {
            let result = failure_as_result(&error.clone().with_result(result));
            self.keep(run, node.name.as_ref(), result, None);
            // The item has seen to any login itself, and is on the timeline.
            self.is_failure_told = true;
            self.give_up_step(run, error.into());
            return Ok(());
        }
        self.keep(run, node.name.as_ref(), result, None);
        if !own.is_whole() {
            let counts = &own.counts;
            let summary =
                format!("of {} items, {} failed and {} are unknown", counts.count, counts.failed, counts.unknown);
            if node.optional {
                self.warn(run, summary);
            } else if node.each().is_some_and(|each| !each.continues) {
                // They have gone wrong in an earlier pass. The later steps count on all.
                self.give_up_step(run, ErrorCode::Incomplete.because(summary).into());
                return Ok(());
            } else {
                self.shortfall
                    .get_or_insert(ErrorCode::Incomplete.because(format!("{} (each): {summary}", node.place)));
            }
        }
        self.pass_step(run);
        Ok(())
    }
}
