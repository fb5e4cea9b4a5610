//! Runs: flows and model-driven tasks that go on by themselves, and pause at gates with no request held open.

mod driver;
pub mod flow;
pub mod inputs;
mod model;
mod planner;
mod record;

pub use record::{Run, Status};

use crate::execute::op::Runs as RunOp;
use crate::outbox::Answer;
use crate::{clock, node::Node, request::Request};
use agent_spi::{ErrorCode, Reply, Result};
use driver::{Driver, Plan};
use parking_lot::Mutex;
use serde_json::Value;
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::watch;

const MAX_LIVE: usize = 1000;

/// A run that has not ended.
#[derive(Clone)]
struct Live {
    run: watch::Sender<Run>,
    /// Set to who has cancelled it.
    cancel: watch::Sender<Option<String>>,
}

pub struct Runs {
    node: Arc<Node>,
    model: Option<model::Model>,
    live: Mutex<HashMap<String, Live>>,
}

impl Runs {
    pub fn new(node: Arc<Node>) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self { model: model::Model::new(&node.settings.llm)?, node, live: Mutex::default() }))
    }

    pub async fn execute(self: &Arc<Self>, request: &Request, op: RunOp) -> Result<Value> {
        let has_paused = |run: &Run| run.status != Status::Running;
        let wait = |ms: Option<u64>, usual| Duration::from_millis(ms.unwrap_or(usual));
        let (plan, session_id) = match op {
            RunOp::Run(op) => (Plan::Flow(flow::compile(&op, &self.node.policy, request.caller())?), op.session_id),
            RunOp::Task(_) if self.model.is_none() => {
                return Err(ErrorCode::PolicyDenied.because("task needs a model: set [llm] base_url and model to an OpenAI-compatible endpoint; run replays a flow without one"));
            }
            RunOp::Task(op) => (Plan::Task(Box::new(planner::Planner::new(&op))), op.session_id),
            RunOp::RunStatus(op) => {
                let run = self.find(request, &op.run_id, false)?;
                // Asked to wait at a gate, it waits for what comes after that gate.
                let is_news = |now: &Run| has_paused(now) && (now.is_over() || now.gate_id != run.gate_id);
                return self.after(request, &op.run_id, wait(op.wait_ms, 0), is_news).await?.outcome(&self.node);
            }
            RunOp::RunCancel(op) => {
                self.find(request, &op.run_id, true)?;
                self.live
                    .lock()
                    .get(&op.run_id)
                    .into_iter()
                    .for_each(|live| drop(live.cancel.send_replace(Some(request.caller().id.clone()))));
                return Ok(self
                    .after(request, &op.run_id, wait(op.wait_ms, 5000), Run::is_over)
                    .await?
                    .view(&self.node));
            }
        };
        let run_id = self.start(request, plan, session_id)?;
        self.after(request, &run_id, Duration::MAX, has_paused).await?.outcome(&self.node)
    }

    fn find(&self, request: &Request, run_id: &str, stops: bool) -> Result<Run> {
        let may = |run: &Run| {
            if stops {
                request.caller().oversees(&run.origin.caller.id)
            } else {
                request.caller().uses(&run.origin.caller.id)
            }
        };
        self.current(run_id)?
            .filter(may)
            .ok_or_else(|| ErrorCode::NotFound.because(format!("there is no run {run_id:.120}")))
    }

    fn current(&self, run_id: &str) -> Result<Option<Run>> {
        let live = self.live.lock().get(run_id).map(|live| live.run.borrow().clone());
        live.map_or_else(|| self.node.store.get(run_id), |run| Ok(Some(run)))
    }

    /// The run once `is_ready` says so, or after `most`, or just before the request's time is up.
    async fn after(
        &self,
        request: &Request,
        run_id: &str,
        most: Duration,
        is_ready: impl Fn(&Run) -> bool,
    ) -> Result<Run> {
        let watched = self.live.lock().get(run_id).map(|live| live.run.subscribe());
        let Some(mut run) = watched else { return self.find(request, run_id, true) };
        let ready = async { run.wait_for(is_ready).await.map(drop) };
        tokio::select! { _ = tokio::time::timeout_at(request.progress.within(most).into(), ready) => {}, () = self.node.draining.cancelled() => {} }
        Ok(run.borrow().clone())
    }

    fn start(self: &Arc<Self>, request: &Request, plan: Plan, session_id: Option<String>) -> Result<String> {
        if let Some(id) = &session_id {
            self.node.session(&request.permit, id)?.check_no_gate()?;
        }
        let now = clock::now();
        let run = Run {
            run_id: self.node.id.mint(),
            origin: request.origin.clone(),
            owns_session: session_id.is_none(),
            session_id,
            status: Status::Running,
            step: 0,
            op: None,
            steps: if let Plan::Flow(steps) = &plan { Some(steps.len()) } else { None },
            progress: None,
            outputs: Default::default(),
            artifacts: Vec::new(),
            warnings: Vec::new(),
            gate_id: None,
            answer: None,
            screenshot: None,
            error: None,
            began_at: now,
            changed_at: now,
            plan: None,
        };
        let mut live = self.live.lock();
        let shares_session =
            |other: &&Live| run.session_id.is_some() && other.run.borrow().session_id == run.session_id;
        if let Some(other) = live.values().find(shares_session) {
            return Err(ErrorCode::Conflict.because(format!(
                "run {} is using that session; wait for it, or cancel it",
                other.run.borrow().run_id
            )));
        }
        if live.len() >= MAX_LIVE {
            return Err(ErrorCode::RateLimited
                .because("the node has too many runs; try later")
                .retry_after(Duration::from_secs(5)));
        }
        self.node.store.put(&run)?;
        request.progress.acting();
        let run_id = run.run_id.clone();
        live.insert(run_id.clone(), self.drive(run, plan));
        Ok(run_id)
    }

    fn drive(self: &Arc<Self>, run: Run, plan: Plan) -> Live {
        let live = Live { run: watch::Sender::new(run), cancel: watch::Sender::new(None) };
        tokio::spawn(Driver::new(self.clone(), live.clone(), plan).drive());
        live
    }

    /// Sends a `TASK_STATUS` at each change of a run since it was `told`. It is called after the reply, which thus comes first.
    pub fn report(self: &Arc<Self>, mut told: Value) {
        let (runs, run_id) = (self.clone(), told["runId"].as_str().unwrap_or_default().to_owned());
        let mut watched = self.live.lock().get(&run_id).map(|live| live.run.subscribe());
        tokio::spawn(async move {
            loop {
                watched.iter_mut().for_each(watch::Receiver::mark_unchanged);
                let Ok(Some(run)) = runs.current(&run_id) else { return };
                let shown = run.view(&runs.node);
                if ["status", "step", "progress"].iter().any(|key| shown[key] != told[key]) {
                    let _working = runs.node.work.token();
                    let reply = Reply::new(
                        run.outcome(&runs.node),
                        Duration::from_millis(clock::now().saturating_sub(run.began_at)),
                    );
                    runs.node.outbox.answer(&run.origin, Answer::Status { last: run.is_over() }, &reply).await;
                    told = shown;
                }
                if run.is_over() || async { watched.as_mut()?.changed().await.ok() }.await.is_none() {
                    return;
                }
            }
        });
    }

    /// After a restart: a run that waited goes on waiting, and one that was in mid-step fails.
    pub fn restore(self: &Arc<Self>) -> Result<()> {
        for run in self.node.store.matching(|run: &Run| !run.is_over())? {
            let plan = run
                .plan
                .as_ref()
                .filter(|_| run.status == Status::Waiting)
                .map(|plan| self.node.store.key.unseal(plan))
                .transpose()?;
            let told = run.view(&self.node);
            let mut live = self.live.lock();
            live.insert(run.run_id.clone(), self.drive(run, plan.unwrap_or(Plan::Lost)));
            drop(live);
            self.report(told);
        }
        Ok(())
    }
}
