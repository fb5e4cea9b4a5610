//! Carries out what a flow's machine orders, and gives it the answers.

use super::item_book::{ItemBook, Passed};
use super::plan::{PlanOf, WaitingAt};
use super::repairing::keep_repair;
use crate::blocking;
use crate::flow::machine::{Gathering, ItemRef, Label, Machine, Note, Order, Task, WorkerId};
use crate::flow::performer::Placed;
use crate::flow::record::{Event, RunRecord};
use crate::flow::recorder::{Progress, Recorder};
use crate::flow::timeline::Begun;
use agent_spi::results::ItemState;
use agent_spi::{Error, Result};
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::{collections::HashSet, sync::Arc};
use tokio_util::task::task_tracker::TaskTrackerToken;

const MAX_EARLIER_RUNS: usize = 100;

pub struct Driver {
    hands: Arc<Hands>,
    machine: Machine,
    tasks: FuturesUnordered<BoxFuture<'static, (WorkerId, Progress)>>,
    gates: WaitingAt,
    /// The node is shutting down, and a task has been left for the run's next start.
    is_parked: bool,
}

/// What the tasks work with.
struct Hands {
    recorder: Arc<Recorder>,
    items: ItemBook,
    /// Those that have done any of its items.
    earlier_runs: Mutex<HashSet<String>>,
}

impl Hands {
    async fn carry_out(&self, task: Task, label: Option<Label>) -> Progress {
        let run = &self.recorder.record;
        let outcome = match task {
            Task::Perform { step, session_id, wants_rows, submits } => {
                if !submits.is_empty()
                    && let Err(error) = on_disk(|| self.items.before_submit(&submits)).await
                {
                    return Progress::Answered(Err(error).into());
                }
                return self
                    .recorder
                    .perform(Placed { run, step: &step, session_id: session_id.as_deref(), wants_rows }, None, label)
                    .await;
            }
            Task::Help { step, session_id, help } => {
                let placed = Placed { run, step: &step, session_id: session_id.as_deref(), wants_rows: false };
                return self.recorder.perform(placed, Some(help), label).await;
            }
            Task::Pause(time) if time.is_zero() => tokio::task::yield_now().map(|()| Ok(Value::Null)).await,
            Task::Pause(time) => tokio::time::sleep(time).map(|()| Ok(Value::Null)).await,
            Task::Close { session_id } => {
                self.recorder.timeline.leave(&session_id).await;
                self.recorder.release("", &session_id, true, "its run").await.map(|warning| json!(warning))
            }
            Task::BeginItem(item) => on_disk(|| self.begin_item(&item)).await.map(|state| json!(state)),
            Task::EndItem { item, line, may_be_replayed } => {
                on_disk(|| self.items.end(&item, line, may_be_replayed)).await.map(|()| Value::Null)
            }
            Task::Gather(gathering) => on_disk(|| self.gather(gathering)).await,
        };
        Progress::Answered(outcome.into())
    }

    fn begin_item(&self, item: &ItemRef) -> Result<Option<ItemState>> {
        let Some(Passed { state, done_in }) = self.items.begin(item)? else { return Ok(None) };
        if let Some(run_id) = done_in.filter(|run_id| self.earlier_runs.lock().insert(run_id.clone())) {
            self.build_on(run_id)?;
        }
        Ok(Some(state))
    }

    /// Notes a run that has done one of the items, if this one is to deliver its files.
    fn build_on(&self, run_id: String) -> Result<()> {
        let earlier = self.recorder.services.store.get::<RunRecord>(&run_id)?;
        let own = self.recorder.now();
        if !earlier.is_some_and(|earlier| earlier.owes_files()) || own.course.builds_on.contains(&run_id) {
            return Ok(());
        }
        if own.course.builds_on.len() < MAX_EARLIER_RUNS {
            return self.recorder.apply([Event::BuildsOn(run_id)]);
        }
        let text = format!("the files of run {run_id} are left for the next run to deliver");
        self.recorder.apply([Event::Noted(Note::Warning { place: own.place(), item: None, text })])
    }

    fn gather(&self, gathering: Gathering) -> Result<Value> {
        let vanished = self.items.vanished(&gathering)?;
        let state_of = |item| self.begin_item(item)?.map_or_else(|| self.items.end_vanished(item), Ok);
        let earlier: Vec<ItemState> = vanished.iter().map(state_of).collect::<Result<_>>()?;
        let has_gone_wrong = earlier.iter().any(|state| matches!(state, ItemState::Failed | ItemState::Unknown));
        let mut result = json!({});
        if gathering.wants_report || has_gone_wrong {
            let ids: Vec<_> = vanished.into_iter().map(|item| item.id).chain(gathering.ids).collect();
            result = self.items.report(&ids, &gathering.headings, gathering.file)?;
        }
        result["earlier"] = json!(earlier);
        Ok(result)
    }

    fn event_of(&self, note: Note) -> Event {
        let Note::Repaired { place, was, target } = note else { return Event::Noted(note) };
        let text =
            blocking::in_place(|| keep_repair(&self.recorder.services, &self.recorder.now(), &place, &was, &target));
        Event::Noted(Note::Warning { place, item: None, text })
    }

    async fn put_on_timeline(&self, notes: &[Note]) {
        for note in notes {
            let Note::Decided { label, session_id, error } = note else { continue };
            let at = self.recorder.services.clock.now();
            let begun = Begun { label: label.clone(), call: None, session_id: session_id.as_deref(), at };
            self.recorder.timeline.add(begun, &error.clone().map_or(Ok(Value::Null), Err).into(), false).await;
        }
    }
}

/// Work that never waits first gives others a turn, so that a loop of nothing else can be cancelled.
async fn on_disk<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    tokio::task::consume_budget().await;
    blocking::in_place(work)
}

impl Driver {
    /// `gates` are those at which a restored machine waits.
    pub fn new(recorder: Arc<Recorder>, machine: Machine, is_dry: bool, gates: WaitingAt) -> Self {
        let run = recorder.now();
        let items = ItemBook::new(recorder.services.clone(), run.run_id, run.origin.caller, is_dry);
        let hands = Arc::new(Hands { recorder, items, earlier_runs: Mutex::default() });
        let mut driver =
            Self { hands, machine, tasks: FuturesUnordered::new(), gates: WaitingAt::new(), is_parked: false };
        for (worker, gate_id) in gates {
            driver.wait_at(worker, gate_id);
        }
        driver
    }

    /// Goes on until the flow has ended. `delay` makes a shutdown wait, except while all of the run waits for people.
    pub async fn drive(&mut self, delay: &mut Option<TaskTrackerToken>) -> Result<()> {
        let recorder = self.hands.recorder.clone();
        let services = &recorder.services;
        let mut changes = services.changes.subscribe();
        recorder.check_not_frozen()?;
        self.machine.running_items().iter().try_for_each(|item| self.hands.items.claim(item))?;
        let mut gates_before = self.gates.clone();
        loop {
            let (notes, orders) = blocking::in_place(|| self.machine.advance());
            self.hands.put_on_timeline(&notes).await;
            let ended =
                notes.iter().find_map(|note| if let Note::Ended(error) = note { Some(error.clone()) } else { None });
            let mut events: Vec<_> = notes.into_iter().map(|note| self.hands.event_of(note)).collect();
            if let Some(error) = ended {
                recorder.apply(events)?;
                return error.map_or_else(|| recorder.check_not_frozen(), Err);
            }
            // No task does anything until it is polled, below.
            orders.into_iter().for_each(|order| self.begin(order));
            let is_idle = self.tasks.len() == self.gates.len();
            if is_idle || self.gates != gates_before {
                events.push(self.waiting(is_idle)?);
                gates_before.clone_from(&self.gates);
            }
            recorder.apply(events)?;
            if changes.has_changed().unwrap_or(false) {
                changes.mark_unchanged();
                recorder.check_not_frozen()?;
            }
            *delay = (!is_idle).then(|| services.shutdown.delay());
            let (worker, progress) = self.next_progress(&mut changes).await?;
            *delay = Some(services.shutdown.delay());
            self.take(worker, progress);
        }
    }

    async fn next_progress(&mut self, changes: &mut tokio::sync::watch::Receiver<()>) -> Result<(WorkerId, Progress)> {
        loop {
            // A gate that a veto has ended comes first, since it says who has sent that.
            tokio::select! {
                biased;
                Some(progress) = self.tasks.next() => return Ok(progress),
                changed = changes.changed() => changed.map_err(Error::internal)?,
            }
            self.hands.recorder.check_not_frozen()?;
        }
    }

    fn waiting(&self, is_idle: bool) -> Result<Event> {
        let plan = PlanOf::Machine { state: self.machine.state(), gates: &self.gates };
        let plan =
            (is_idle && !self.is_parked).then(|| self.hands.recorder.services.store.key().seal(&plan)).transpose()?;
        Ok(Event::Waits { gate_id: self.gates.values().next().cloned(), plan })
    }

    /// Whether the node is shutting down, and its next start will take this run up again.
    fn will_restart(&self) -> bool {
        let recorder = &self.hands.recorder;
        recorder.services.shutdown.has_begun() && recorder.record.borrow().course.may_restart
    }

    fn begin(&mut self, Order { worker, task, label }: Order) {
        if matches!(task, Task::BeginItem(_)) && self.will_restart() {
            self.is_parked = true;
            return;
        }
        let hands = self.hands.clone();
        self.tasks.push(async move { (worker, hands.carry_out(task, label).await) }.boxed());
    }

    fn wait_at(&mut self, worker: WorkerId, gate_id: String) {
        self.gates.insert(worker, gate_id.clone());
        let recorder = self.hands.recorder.clone();
        self.tasks.push(async move { (worker, Progress::Answered(recorder.wait_at(&gate_id).await)) }.boxed());
    }

    fn take(&mut self, worker: WorkerId, progress: Progress) {
        self.gates.remove(&worker);
        match progress {
            Progress::AtGate(gate_id) => self.wait_at(worker, gate_id),
            // The shutdown has ended its session, which is no fault of the flow's.
            Progress::Answered(answer) if answer.outcome.is_err() && self.will_restart() => self.is_parked = true,
            Progress::Answered(answer) => self.machine.answer(worker, answer),
        }
    }

    /// Drops what is under way. Returns what the record must take in if that was the middle of a loop.
    pub fn cut_off(mut self) -> Option<Event> {
        self.machine.cut_off().map(Event::Noted)
    }
}
