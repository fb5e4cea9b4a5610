//! Carries out what a flow's machine orders, and gives it the answers.

use super::item_book::ItemBook;
use super::machine::{Answer, Machine, Note, Order, Task, WorkerId};
use super::performer::Placed;
use super::plan::{PlanOf, WaitingAt};
use super::record::Event;
use super::recorder::{Recorder, gate_opened_by};
use super::step::Step;
use crate::{blocking, ops::ForFlow};
use agent_spi::{Error, Result};
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// How far a task has come.
enum Progress {
    Answered(Answer),
    AtGate(String),
}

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
}

impl Hands {
    async fn carry_out(&self, task: Task) -> Progress {
        let outcome = match task {
            Task::Perform { step, session_id, wants_rows, submits } => {
                match on_disk(|| self.items.before_submit(&submits)).await {
                    Ok(()) => return self.perform(&step, session_id.as_deref(), wants_rows, None).await,
                    Err(error) => Err(error),
                }
            }
            Task::Help { step, session_id, help } => {
                return self.perform(&step, session_id.as_deref(), false, Some(help)).await;
            }
            Task::Pause(time) if time.is_zero() => tokio::task::yield_now().map(|()| Ok(Value::Null)).await,
            Task::Pause(time) => tokio::time::sleep(time).map(|()| Ok(Value::Null)).await,
            Task::Close { session_id } => {
                self.recorder.release("", &session_id, true, "its run").await.map(|warning| json!(warning))
            }
            Task::BeginItem(item) => on_disk(|| self.items.begin(&item)).await.map(|state| json!(state)),
            Task::EndItem(item, line) => on_disk(|| self.items.end(&item, line)).await.map(|()| Value::Null),
            Task::Gather { ids, headings, file } => on_disk(|| self.items.gather(&ids, &headings, file)).await,
        };
        Progress::Answered(outcome.into())
    }

    async fn perform(
        &self,
        step: &Step,
        session_id: Option<&str>,
        wants_rows: bool,
        help: Option<ForFlow>,
    ) -> Progress {
        let placed = Placed { run: &self.recorder.record, step, session_id, wants_rows };
        let answer = self.recorder.services.performer.perform(placed, help).await;
        match gate_opened_by(&answer.outcome) {
            Some(gate_id) => Progress::AtGate(gate_id),
            None => Progress::Answered(Answer { is_session_lost: self.recorder.is_lost(session_id), ..answer }),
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
        let hands = Arc::new(Hands { recorder, items });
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
            let ended =
                notes.iter().find_map(|note| if let Note::Ended(error) = note { Some(error.clone()) } else { None });
            let mut events: Vec<_> = notes.into_iter().map(Event::Noted).collect();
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

    fn begin(&mut self, Order { worker, task }: Order) {
        if matches!(task, Task::BeginItem(_)) && self.will_restart() {
            self.is_parked = true;
            return;
        }
        let hands = self.hands.clone();
        self.tasks.push(async move { (worker, hands.carry_out(task).await) }.boxed());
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
