//! Keeps schedules, and starts their runs.

use super::times::{Due, Times};
use crate::flow::expression::today_in;
use crate::flow::recipe::Recipe;
use crate::flow::record::RunRecord;
use crate::flow::recorder::RunServices;
use crate::flow::starting::Starter;
use crate::flow::step::invalid;
use crate::store::{Batch, Filter, Holding, Index, Need, OPERATOR, Record, Sealed};
use crate::{blocking, clock, notice::News, policy::Caller, policy::Role, request::Origin};
use agent_spi::ops::{self, FlowRef, Params};
use agent_spi::results::{Removed, Schedule, SkippedTime};
use agent_spi::{Envelope, ErrorCode, Result};
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::{sync::Arc, time::Duration};

const TICK: Duration = Duration::from_millis(250);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScheduleRecord {
    holding: Holding,
    /// Its rights are looked up at each time.
    caller: Caller,
    schedule: Schedule,
    inputs: Sealed,
    /// When it was put, or last saw a time come.
    passed_at: u64,
    /// The run that `lastRunId` names may not have been stored yet.
    is_starting: bool,
}

impl Record for ScheduleRecord {
    const KIND: &'static str = "schedule";
    fn key(&self) -> String {
        self.holding.tag()
    }
    /// `at` is when it next needs something done.
    fn index(&self) -> Index {
        let at = if self.is_starting { 0 } else { self.schedule.next_at.unwrap_or(u64::MAX) };
        Index { at, owner: self.holding.owner.clone(), ..Index::default() }
    }
}

pub struct Scheduler {
    starter: Arc<Starter>,
    /// False on a node that keeps schedules, and leaves their times to a later start.
    is_running: bool,
    /// Held while a record is read, changed and written.
    records: Mutex<()>,
}

impl Scheduler {
    pub fn new(starter: Arc<Starter>, is_running: bool) -> Self {
        Self { starter, is_running, records: Mutex::default() }
    }

    fn services(&self) -> &RunServices {
        self.starter.services()
    }

    pub fn put(&self, caller: &Caller, op: ops::SchedulePut) -> Result<Schedule> {
        let RunServices { store, holdings, performer, clock, .. } = self.services();
        let holding = Holding::schedule(caller.profile_owner(), &op.name)?;
        performer.policy().allows(caller, ops::Run::NAME)?;
        let recipe = self.starter.services().recipe_of(
            caller,
            &FlowRef::Name(op.flow.clone()),
            None,
            op.inputs.unwrap_or_default(),
        )?;
        if recipe.stored.is_none() {
            return Err(invalid("flow must be the name of a stored flow"));
        }
        let mut warnings = self.starter.check(caller, &recipe, None)?;
        let own_zone = || TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
        let zone = op.time_zone.or(recipe.read().time_zone).unwrap_or_else(own_zone);

        let _records = blocking::lock(&self.records);
        let now = clock.now();
        let next_at = Times::new(&op.cron, &zone)?.after(now).ok_or_else(|| invalid("cron: that time never comes"))?;
        // It still knows its last run, and the same times keep one that is due.
        let earlier = store.get::<ScheduleRecord>(&holding.tag())?;
        let is_starting = earlier.as_ref().is_some_and(|earlier| earlier.is_starting);
        let earlier = earlier.map(|earlier| earlier.schedule).unwrap_or_default();
        let next_at =
            earlier.next_at.filter(|_| (&earlier.cron, &earlier.time_zone) == (&op.cron, &zone)).unwrap_or(next_at);
        let schedule = earlier.name(op.name).flow(op.flow).cron(op.cron).time_zone(zone).next_at(next_at);
        holdings.keep(&holding)?;
        let inputs = store.key().seal(&recipe.inputs)?;
        store.put(
            &ScheduleRecord {
                holding,
                caller: caller.clone(),
                schedule: schedule.clone(),
                inputs,
                passed_at: now,
                is_starting,
            },
            Need::Work,
        )?;
        warnings.extend(
            (!self.is_running).then(|| {
                "this node runs no schedules; it will once agent-node serve runs on its data folder".to_owned()
            }),
        );
        Ok(schedule.warnings(warnings))
    }

    pub fn delete(&self, caller: &Caller, op: ops::ScheduleDelete) -> Result<Removed> {
        let (name, owner) = (op.name, op.owner.unwrap_or(caller.profile_owner().into()));
        if owner != caller.profile_owner() && caller.role != Role::Operator {
            return Err(ErrorCode::PolicyDenied.because("only the operator may delete another caller's schedule"));
        }
        let RunServices { store, holdings, .. } = self.services();
        let holding = Holding::schedule(&owner, &name)?;
        let _records = blocking::lock(&self.records);
        if !holdings.has(&holding) {
            return Err(
                ErrorCode::NotFound.because(format!("there is no schedule {name:?}; the schedules op lists them"))
            );
        }
        store.remove::<ScheduleRecord>(&holding.tag(), Need::Decision)?;
        holdings.forget(&holding)?;
        Ok(Removed::default().name(name).deleted(true))
    }

    /// A caller's own, or for the operator all. The one whose time is furthest off comes first.
    pub fn list(&self, caller: &Caller) -> impl Iterator<Item = Result<Schedule>> + use<> {
        let owner = Some(caller.profile_owner()).filter(|_| caller.role != Role::Operator);
        let store = self.services().store.clone();
        store.clone().list::<ScheduleRecord>(Filter { owner: owner.map(Into::into), ..Filter::default() }).map(
            move |stored| {
                let ScheduleRecord { schedule, holding, .. } = stored?;
                let schedule = schedule.owner(Some(holding.owner).filter(|owner| owner != OPERATOR));
                let last = schedule.last_run_id.as_ref().map(|run_id| store.get::<RunRecord>(run_id)).transpose()?;
                Ok(schedule.last_status(last.flatten().map(|run| run.status)))
            },
        )
    }

    /// It goes by the wall clock at each tick, so it sees a jump of that, and a machine that has slept.
    pub async fn run(self: Arc<Self>) {
        let RunServices { clock, shutdown, .. } = self.services();
        let mut before = u64::MAX;
        while self.is_running && !shutdown.has_begun() {
            let now = clock.now();
            if let Err(error) = self.tick(now, now < before) {
                tracing::error!(%error, "the schedules cannot be kept");
            }
            before = now;
            tokio::time::sleep(TICK).await;
        }
    }

    fn tick(&self, now: u64, may_have_gone_back: bool) -> Result<()> {
        let store = &self.services().store;
        // Their times stay due until the store takes new work again.
        if store.disk().fault().is_some() {
            return Ok(());
        }
        let filter = if may_have_gone_back { Filter::default() } else { Filter::before(now + 1) };
        for key in store.keys::<ScheduleRecord>(filter).collect::<Result<Vec<_>>>()? {
            let _records = blocking::lock(&self.records);
            let Some(record) = store.get::<ScheduleRecord>(&key)? else { continue };
            if let Err(error) = blocking::in_place(|| self.attend(record, now)) {
                tracing::error!(%error, "a schedule cannot be kept");
            }
        }
        Ok(())
    }

    fn attend(&self, mut record: ScheduleRecord, now: u64) -> Result<()> {
        let times = Times::new(&record.schedule.cron, &record.schedule.time_zone)?;
        let next_at = record.schedule.next_at.and_then(|next_at| times.corrected(next_at, record.passed_at, now));
        if next_at != record.schedule.next_at {
            (record.schedule.next_at, record.passed_at) = (next_at, now);
            self.services().store.put(&record, Need::Work)?;
        }
        if let Some(due) = next_at.and_then(|next_at| times.due(next_at, now)).filter(|_| !record.is_starting) {
            (record.schedule.next_at, record.passed_at) = (times.after(now), now);
            self.take_time(&mut record, &due)?;
        }
        if record.is_starting { self.start(record, &times) } else { Ok(()) }
    }

    /// The time is used up, and its run is named, in one write. So a restart neither loses it nor runs it twice.
    fn take_time(&self, record: &mut ScheduleRecord, due: &Due) -> Result<()> {
        let store = &self.services().store;
        let last =
            record.schedule.last_run_id.as_ref().map(|run_id| store.get::<RunRecord>(run_id)).transpose()?.flatten();
        if let Some(last) = last.filter(|last| !last.is_over()) {
            let reason = format!("its last run, {}, is still {}", last.run_id, last.status);
            return self.skip(record, due.at, reason, Some(last.run_id));
        }
        let schedule = &mut record.schedule;
        (schedule.last_at, schedule.last_run_id, record.is_starting) =
            (Some(due.at), Some(store.node_id().mint()), true);
        let Some(first) = due.missed_since else { return store.put(record, Need::Work) };
        let reason = format!(
            "the node was not running at its times from {} on, and makes up only for that of {}",
            clock::local(first),
            clock::local(due.at)
        );
        self.skip(record, first, reason, None)
    }

    fn skip(&self, record: &mut ScheduleRecord, due_at: u64, reason: String, run_id: Option<String>) -> Result<()> {
        let schedule = &mut record.schedule;
        tracing::warn!(schedule = schedule.name, reason, "a time was skipped");
        schedule.skipped_at = Some(due_at);
        let skipped = SkippedTime::default()
            .schedule(&schedule.name)
            .flow(&schedule.flow)
            .due_at(due_at)
            .reason(reason)
            .run_id(run_id);
        self.services().notices.write_with(Batch::of(record)?, &News::Skipped(skipped), &record.caller.id)
    }

    fn start(&self, mut record: ScheduleRecord, times: &Times) -> Result<()> {
        let RunServices { store, clock, .. } = self.services();
        let Schedule { name, flow, last_at, last_run_id, .. } = record.schedule.clone();
        let run_id = last_run_id.unwrap_or_default();
        if store.get::<RunRecord>(&run_id)?.is_none() {
            let origin = Origin::new(record.caller.clone(), &Envelope::default(), None);
            let mut run = RunRecord::new(run_id, origin, None, clock.now());
            (run.course.flow, run.course.schedule) = (Some(flow.clone()), Some(name));
            let recipe = store.key().unseal(&record.inputs).and_then(|inputs| {
                self.starter.services().recipe_of(&record.caller, &FlowRef::Name(flow), None, inputs)
            });
            self.starter.scheduled(run, recipe.map(|recipe| as_of(recipe, times, last_at.unwrap_or_default())))?;
        }
        record.is_starting = false;
        store.put(&record, Need::Outcome)
    }
}

/// Its today is the day on which it was due, in the flow's zone if that has one.
fn as_of(recipe: Recipe, times: &Times, due_at: u64) -> Recipe {
    let in_flows_zone = recipe.read().time_zone.and_then(|zone| today_in(Some(&zone), due_at).ok());
    Recipe { today: in_flows_zone.unwrap_or_else(|| times.day_of(due_at)).to_string(), ..recipe }
}
