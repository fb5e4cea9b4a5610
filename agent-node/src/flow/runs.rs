//! The node's runs: starts them, finds them, stops them, and tells their callers how they go.

use super::compile::compile;
use super::planner::Planner;
use super::record::RunRecord;
use super::runner::{LiveRun, Plan, RunServices, Runner};
use crate::notice::{Outbox, ReplyKind, Urgency};
use crate::store::{Filter, Need, StepRecord};
use crate::{ops::FlowOp, request::Request, signals::Shutdown};
use agent_spi::results::{GateState, Run, RunState};
use agent_spi::{Error, ErrorCode, Reply, Result, ops};
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::watch;
use tracing::Instrument;

const MAX_LIVE: usize = 1000;
const DEFAULT_CANCEL_WAIT_MS: u64 = 5000;

pub struct Runs {
    services: Arc<RunServices>,
    outbox: Arc<Outbox>,
    shutdown: Shutdown,
    live: Mutex<HashMap<String, LiveRun>>,
}

fn not_found(run_id: &str) -> Error {
    ErrorCode::NotFound.because(format!("there is no run {run_id:.120}"))
}

fn has_paused(run: &RunRecord) -> bool {
    run.status != RunState::Running
}

impl Runs {
    pub fn new(services: RunServices, outbox: Arc<Outbox>, shutdown: Shutdown) -> Self {
        Self { services: Arc::new(services), outbox, shutdown, live: Mutex::default() }
    }

    pub async fn execute(self: &Arc<Self>, request: &Request, op: FlowOp) -> Result<Run> {
        match op {
            FlowOp::Run(op) => {
                let steps = compile(&op, self.services.performer.policy(), request.caller())?;
                self.run(request, Plan::Flow(steps), op.session_id).await
            }
            FlowOp::Task(_) if self.services.model.is_none() => Err(ErrorCode::PolicyDenied.because(
                "task needs a model: set [llm] base_url and model to an OpenAI-compatible endpoint; run replays a flow without one",
            )),
            FlowOp::Task(op) => self.run(request, Plan::Task(Box::new(Planner::new(&op))), op.session_id).await,
            FlowOp::RunStatus(op) => self.status(request, &op).await,
            FlowOp::RunCancel(op) => self.cancel(request, &op).await,
        }
    }

    async fn run(self: &Arc<Self>, request: &Request, plan: Plan, session_id: Option<String>) -> Result<Run> {
        let run_id = self.start(request, plan, session_id)?;
        self.outcome(&self.wait(request, &run_id, Duration::MAX, has_paused).await?)
    }

    async fn status(&self, request: &Request, op: &ops::RunStatus) -> Result<Run> {
        let before = self.current(&op.run_id)?;
        if !request.caller().uses(&before.origin.caller.id) {
            return Err(not_found(&op.run_id));
        }
        // Asked to wait at a gate, it waits for what comes after that gate.
        let is_news = |now: &RunRecord| now.is_over() || (has_paused(now) && now.gate_id != before.gate_id);
        let most = Duration::from_millis(op.wait_ms.unwrap_or(0));
        self.outcome(&self.wait(request, &op.run_id, most, is_news).await?)
    }

    async fn cancel(&self, request: &Request, op: &ops::RunCancel) -> Result<Run> {
        if !request.caller().oversees(&self.current(&op.run_id)?.origin.caller.id) {
            return Err(not_found(&op.run_id));
        }
        if let Some(live) = self.live.lock().get(&op.run_id) {
            live.cancelled_by.send_replace(Some(request.caller().id.clone()));
        }
        let most = Duration::from_millis(op.wait_ms.unwrap_or(DEFAULT_CANCEL_WAIT_MS));
        Ok(self.view(&self.wait(request, &op.run_id, most, RunRecord::is_over).await?))
    }

    fn view(&self, run: &RunRecord) -> Run {
        let gates = &self.services.gates;
        let gate = run.gate_id.as_ref().and_then(|id| gates.get(id).ok());
        run.view(gate.map(|gate| gates.view(&gate)))
    }

    /// The run as a reply: one that has ended badly is a failure, with the run as its result.
    fn outcome(&self, run: &RunRecord) -> Result<Run> {
        match run.error.clone() {
            Some(error) => Err(error.showing(&self.view(run))),
            None => Ok(self.view(run)),
        }
    }

    fn watch(&self, run_id: &str) -> Option<watch::Receiver<RunRecord>> {
        self.live.lock().get(run_id).map(|live| live.record.subscribe())
    }

    fn current(&self, run_id: &str) -> Result<RunRecord> {
        match self.watch(run_id) {
            Some(watched) => Ok(watched.borrow().clone()),
            None => self.stored(run_id),
        }
    }

    fn stored(&self, run_id: &str) -> Result<RunRecord> {
        let store = &self.services.store;
        let mut run: RunRecord = store.get(run_id)?.ok_or_else(|| not_found(run_id))?;
        (run.outputs, run.artifacts) = StepRecord::gathered(store, run_id, run.step + 1)?;
        Ok(run)
    }

    /// The run once `is_ready` says so, or after `most`, or just before the request's time is up.
    async fn wait(
        &self,
        request: &Request,
        run_id: &str,
        most: Duration,
        is_ready: impl Fn(&RunRecord) -> bool,
    ) -> Result<RunRecord> {
        let Some(mut watched) = self.watch(run_id) else { return self.current(run_id) };
        let ready = async { watched.wait_for(is_ready).await.map(drop) };
        tokio::select! {
            _ = tokio::time::timeout_at(request.progress().within(most).into(), ready) => {}
            () = self.shutdown.begun() => {}
        }
        Ok(watched.borrow().clone())
    }

    fn start(self: &Arc<Self>, request: &Request, plan: Plan, session_id: Option<String>) -> Result<String> {
        let RunServices { sessions, store, clock, .. } = &*self.services;
        if let Some(session_id) = &session_id {
            sessions.usable(request.admission(), session_id)?.check_no_gate()?;
        }
        let mut live = self.live.lock();
        check_room(&live, session_id.as_ref())?;
        let steps = if let Plan::Flow(steps) = &plan { Some(steps.len()) } else { None };
        let run_id = store.node_id().mint();
        let run = RunRecord::new(run_id.clone(), request.origin().clone(), session_id, steps, clock.now());
        store.put(&run, Need::Work)?;
        request.progress().acting();
        live.insert(run_id.clone(), self.spawn(run, plan));
        Ok(run_id)
    }

    /// The caller holds the lock on the live runs, so that a run which ends at once is still removed after it is added.
    fn spawn(self: &Arc<Self>, run: RunRecord, plan: Plan) -> LiveRun {
        let run_id = run.run_id.clone();
        let span = tracing::debug_span!("run", id = run_id);
        let live = LiveRun { record: watch::Sender::new(run), cancelled_by: watch::Sender::new(None) };
        let runner = Runner::new(self.services.clone(), self.shutdown.clone(), live.clone(), plan);
        let runs = self.clone();
        let running = async move {
            runner.run().await;
            runs.live.lock().remove(&run_id);
        };
        tokio::spawn(running.instrument(span));
        live
    }

    /// Sends a `TASK_STATUS` at each change of a run since it was `told`. It is called after the reply, which thus comes first.
    pub fn report_from(self: &Arc<Self>, told: Run) {
        let watched = self.watch(&told.run_id);
        tokio::spawn(self.clone().keep_reporting(told, watched));
    }

    async fn keep_reporting(self: Arc<Self>, mut told: Run, mut watched: Option<watch::Receiver<RunRecord>>) {
        loop {
            if let Some(watched) = &mut watched {
                watched.mark_unchanged();
            }
            let Ok(run) = self.current(&told.run_id) else { return };
            if (run.status, run.step, &run.progress) != (told.status, told.step, &told.progress) {
                let _delay = self.shutdown.delay();
                let outcome = self.outcome(&run).map(|view| serde_json::json!(view));
                let reply = Reply::new(outcome, self.services.clock.since(run.began_at));
                self.outbox
                    .reply(&run.origin, ReplyKind::Status { last: run.is_over() }, &reply, Urgency::Ordinary)
                    .await;
                told = run.view(None);
            }
            let Some(watched) = watched.as_mut().filter(|_| !run.is_over()) else { return };
            if watched.changed().await.is_err() {
                return;
            }
        }
    }

    /// Whether a restored run can learn its future from its gate. Once that has been passed, its session was not brought
    /// back, so the node has stopped between two steps.
    fn can_go_on(&self, run: &RunRecord) -> bool {
        let gate = run.gate_id.as_ref().and_then(|id| self.services.gates.get(id).ok());
        gate.is_some_and(|gate| !matches!(gate.state, GateState::Confirmed | GateState::Skipped))
    }

    /// After a restart: a run that waited goes on waiting, and one that was in mid-step fails.
    pub fn restore(self: &Arc<Self>) -> Result<()> {
        let store = &self.services.store;
        for run_id in store.keys::<RunRecord>(Filter::live()) {
            let run = self.stored(&run_id?)?;
            let plan = match &run.plan {
                Some(sealed) if self.can_go_on(&run) => store.key().unseal(sealed)?,
                _ => Plan::Lost,
            };
            let told = run.view(None);
            {
                let mut live = self.live.lock();
                live.insert(told.run_id.clone(), self.spawn(run, plan));
            }
            self.report_from(told);
        }
        Ok(())
    }
}

/// Fails if the node, or the session, has no room for another run.
fn check_room(live: &HashMap<String, LiveRun>, session_id: Option<&String>) -> Result<()> {
    let uses_session =
        |other: &LiveRun| session_id.is_some() && other.record.borrow().session_id.as_ref() == session_id;
    if let Some((other, _)) = live.iter().find(|(_, other)| uses_session(other)) {
        return Err(
            ErrorCode::Conflict.because(format!("run {other} is using that session; wait for it, or cancel it"))
        );
    }
    if live.len() >= MAX_LIVE {
        return Err(ErrorCode::RateLimited
            .because("the node has too many runs; try later")
            .retry_after(Duration::from_secs(5)));
    }
    Ok(())
}
