//! The ops on runs and flows.

use super::execution::item_book::remove_items;
use super::live::{LiveRuns, not_found};
use super::recipe::Recipe;
use super::record::RunRecord;
use super::recorder::RunServices;
use super::reports::{Reports, outcome_of};
use super::schedules::Scheduler;
use super::starting::Starter;
use super::step::invalid;
use super::stored;
use super::timeline::{lengths_of, remove_timeline, timeline_of};
use crate::ops::{FlowOp, page_from, page_of};
use crate::store::{Artifacts, FILES_A_REPLY, Filter, Holding, Need, Store, files_of, remove_results};
use crate::{blocking, notice::Outbox, policy::Caller, request::Request};
use agent_spi::results::{
    FlowList, List, Removed, Run, RunEntry, RunList, RunState, ScheduleList, StoredFlow, Timeline,
};
use agent_spi::{Error, Result, ops};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

const DEFAULT_CANCEL_WAIT_MS: u64 = 5000;
const STATES: [RunState; 5] =
    [RunState::Running, RunState::Waiting, RunState::Completed, RunState::Failed, RunState::Cancelled];

pub struct Runs {
    live: Arc<LiveRuns>,
    starter: Arc<Starter>,
    scheduler: Arc<Scheduler>,
    reports: Reports,
}

/// Removes a run that has ended, with all that is stored of it.
pub fn remove_run(store: &Store, artifacts: &Artifacts, run_id: &str) -> Result<()> {
    remove_timeline(store, artifacts, run_id)?;
    remove_results(store, run_id)?;
    remove_items(store, run_id)?;
    Recipe::remove(store, run_id)?;
    store.remove::<RunRecord>(run_id, Need::Outcome)
}

fn has_paused(run: &RunRecord) -> bool {
    run.status != RunState::Running
}

impl Runs {
    pub fn new(services: RunServices, outbox: Arc<Outbox>, runs_schedules: bool) -> Self {
        let live = Arc::new(LiveRuns::new(services));
        let starter = Arc::new(Starter::new(live.clone()));
        Self {
            scheduler: Arc::new(Scheduler::new(starter.clone(), runs_schedules)),
            starter,
            reports: Reports::new(live.clone(), outbox),
            live,
        }
    }

    pub fn scheduler(&self) -> &Arc<Scheduler> {
        &self.scheduler
    }

    pub async fn execute(&self, request: &Request, op: FlowOp) -> Result<Value> {
        let started = match op {
            FlowOp::Run(op) => self.starter.flow(request, &op).await?,
            FlowOp::Task(op) => self.starter.task(request, &op)?,
            FlowOp::RunRetry(op) => self.starter.retry(request, &op.run_id)?,
            FlowOp::RunStatus(op) => return Ok(json!(self.status(request, &op).await?)),
            FlowOp::RunCancel(op) => return Ok(json!(self.cancel(request, &op).await?)),
            other => return blocking::in_place(|| self.answer(request.caller(), other)),
        };
        let run = self.wait(request, &started, Duration::MAX, has_paused).await?;
        Ok(json!(outcome_of(&run, self.live.view(&run))?))
    }

    /// The ops that wait for no run.
    fn answer(&self, caller: &Caller, op: FlowOp) -> Result<Value> {
        Ok(match op {
            FlowOp::Runs(op) => json!(RunList::from_page(page_from(
                self.list(caller, &op, op.paging.offset.unwrap_or(0))?,
                &op.paging
            )?)),
            FlowOp::RunSteps(op) => json!(self.timeline(caller, &op)?),
            FlowOp::FlowCheck(op) => json!(stored::check(&self.live.services, caller, *op)?),
            FlowOp::FlowPut(op) => json!(stored::put(&self.live.services, caller, &op.name, op.flow)?),
            FlowOp::FlowGet(op) => json!(stored::get(&self.live.services, caller, &op)?),
            FlowOp::Flows(op) => json!(FlowList::from_page(page_of(self.flows(caller), &op.paging)?)),
            FlowOp::FlowDelete(op) => json!(self.delete_flow(caller, op.name)?),
            FlowOp::SchedulePut(op) => json!(self.scheduler.put(caller, *op)?),
            FlowOp::Schedules(op) => {
                json!(ScheduleList::from_page(page_of(self.scheduler.list(caller), &op.paging)?))
            }
            FlowOp::ScheduleDelete(op) => json!(self.scheduler.delete(caller, *op)?),
            _ => return Err(Error::internal("an op on a run has gone astray")),
        })
    }

    pub fn flows(&self, caller: &Caller) -> impl Iterator<Item = Result<StoredFlow>> + use<> {
        self.live.services.flows.list(caller.profile_owner())
    }

    fn delete_flow(&self, caller: &Caller, name: String) -> Result<Removed> {
        let owner = caller.profile_owner();
        self.live.services.flows.delete(&Holding::flow(owner, &name)?)?;
        let left_behind = self.scheduler.list(caller).flatten().filter(|schedule| schedule.flow == name);
        let warnings: Vec<_> = left_behind
            .map(|schedule| format!("the schedule {:?} names it, and its runs will fail", schedule.name))
            .collect();
        Ok(Removed::default().name(name).deleted(true).warnings(warnings))
    }

    fn timeline(&self, caller: &Caller, op: &ops::RunSteps) -> Result<Timeline> {
        let store = &self.live.services.store;
        store
            .get::<RunRecord>(&op.run_id)?
            .filter(|run| caller.uses(&run.origin.caller.id))
            .ok_or_else(|| not_found(&op.run_id))?;
        let page = page_from(timeline_of(store, &op.run_id, op.paging.offset.unwrap_or(0)), &op.paging)?;
        let (kept, all) = lengths_of(store, &op.run_id)?;
        let left_out = Some(all.saturating_sub(kept as u64)).filter(|steps| *steps > 0);
        Ok(Timeline::default().run_id(&op.run_id).steps(page.items).next(page.next).left_out(left_out))
    }

    /// The runs that `caller` oversees, the newest first, less the first `skip`.
    pub fn list(
        &self,
        caller: &Caller,
        op: &ops::Runs,
        skip: usize,
    ) -> Result<impl Iterator<Item = Result<RunEntry>> + use<>> {
        if op
            .status
            .as_ref()
            .is_some_and(|word| !STATES.iter().any(|state| word.eq_ignore_ascii_case(&state.to_string())))
        {
            return Err(invalid(format!("status must be one of {}", json!(STATES))));
        }
        let filter = Filter {
            owner: caller.overseen_owner(),
            state: op.status.clone(),
            reference: op.flow.clone(),
            skip,
            ..Filter::default()
        };
        Ok(self.live.services.store.list::<RunRecord>(filter).map(|run| run.map(RunRecord::entry)))
    }

    async fn status(&self, request: &Request, op: &ops::RunStatus) -> Result<Run> {
        let before = self.live.current(&op.run_id)?;
        if !request.caller().uses(&before.origin.caller.id) {
            return Err(not_found(&op.run_id));
        }
        // Asked to wait at a gate, it waits for what comes after that gate.
        let is_news = |now: &RunRecord| now.is_over() || (has_paused(now) && now.gate_id != before.gate_id);
        let run = self.wait(request, &op.run_id, Duration::from_millis(op.wait_ms.unwrap_or(0)), is_news).await?;
        let mut view = self.live.view(&run);
        if let Some(from) = op.files_from {
            let files = files_of(&self.live.services.store, &run.run_id, from, FILES_A_REPLY)?;
            let next = Some(from.saturating_add(files.len())).filter(|next| *next < run.course.file_count);
            view = view.artifacts(files).files_from(from).next_file(next);
        }
        outcome_of(&run, view)
    }

    async fn cancel(&self, request: &Request, op: &ops::RunCancel) -> Result<Run> {
        if !request.caller().oversees(&self.live.current(&op.run_id)?.origin.caller.id) {
            return Err(not_found(&op.run_id));
        }
        self.live.cancel(&op.run_id, &request.caller().id);
        let most = Duration::from_millis(op.wait_ms.unwrap_or(DEFAULT_CANCEL_WAIT_MS));
        Ok(self.live.view(&self.wait(request, &op.run_id, most, RunRecord::is_over).await?))
    }

    /// The run once `is_ready` says so, or after `most`, or just before the request's time is up.
    async fn wait(
        &self,
        request: &Request,
        run_id: &str,
        most: Duration,
        is_ready: impl Fn(&RunRecord) -> bool,
    ) -> Result<RunRecord> {
        let Some(mut watched) = self.live.watch(run_id) else { return self.live.current(run_id) };
        let ready = async { watched.wait_for(is_ready).await.map(drop) };
        tokio::select! {
            _ = tokio::time::timeout_at(request.progress().within(most).into(), ready) => {}
            () = self.live.services.shutdown.begun() => {}
        }
        Ok(watched.borrow().clone())
    }

    /// Sends a `TASK_STATUS` at each change of a run since it was `told`. It is called after the reply, which thus comes first.
    pub fn report_from(&self, told: Run) {
        self.reports.report_from(told);
    }

    pub fn restore(&self) -> Result<()> {
        // Nobody has asked for the run of a schedule.
        for run in self.starter.restore()?.into_iter().filter(|run| run.course.schedule.is_none()) {
            self.report_from(self.live.view(&run));
        }
        Ok(())
    }
}
