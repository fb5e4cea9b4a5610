//! The ways in which a run comes to life: a request, a retry, a schedule, and the node's start.

use super::execution::item_book::{inherit_items, remove_items};
use super::execution::plan::{Plan, WaitingAt, recipe_of};
use super::execution::runner::Work;
use super::expression::parse_day;
use super::live::{LiveRuns, Turns, not_found};
use super::machine::State;
use super::planning::Planner;
use super::recipe::{Recipe, flow_of};
use super::record::RunRecord;
use super::recorder::RunServices;
use super::step::{Step, invalid};
use crate::store::{Filter, Holding, Need};
use crate::{blocking, policy::Caller, request::Request};
use agent_spi::ops::{self, Params};
use agent_spi::results::{GateState, RunState};
use agent_spi::{ErrorCode, Object, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::{collections::BTreeSet, sync::Arc};

/// A run that has seen the node stop this often may be the cause of it.
const MAX_RESTARTS: u32 = 100;

pub struct Starter {
    live: Arc<LiveRuns>,
    /// Held while a retry is made, so that two at once cannot both do the items.
    retrying: Mutex<()>,
}

impl Starter {
    pub fn new(live: Arc<LiveRuns>) -> Self {
        Self { live, retrying: Mutex::default() }
    }

    pub fn services(&self) -> &RunServices {
        &self.live.services
    }

    fn new_record(&self, request: &Request, session_id: Option<String>) -> Result<RunRecord> {
        let RunServices { sessions, store, clock, .. } = self.services();
        if let Some(session_id) = &session_id {
            sessions.usable(request.admission(), session_id)?.check_no_gate()?;
        }
        Ok(RunRecord::new(store.node_id().mint(), request.origin().clone(), session_id, clock.now()))
    }

    /// Whoever sends a flow again after a crash must not meet the run that the node has taken up by itself.
    fn turns_of(&self, run: &RunRecord, recipe: &Recipe, is_restarted: bool) -> Turns {
        let owner = run.origin.caller.profile_owner();
        let wants = recipe.wants();
        let mut holds: Vec<_> = wants.ledgers.iter().map(|name| format!("ledger {owner}\n{name}")).collect();
        let same_flow = self.services().store.key().sign("flow", &json!([owner, recipe.flow]).to_string());
        let profile = wants.profile.map(|name| format!("profile {owner}\n{name}"));
        let mut needs: Vec<_> = holds.iter().cloned().chain([same_flow.clone()]).collect();
        // A caller is told that a profile is busy, and can try again. A schedule cannot.
        needs.extend(profile.clone().filter(|_| run.course.schedule.is_some()));
        holds.extend(is_restarted.then_some(same_flow).into_iter().chain(profile));
        Turns { needs, holds }
    }

    pub fn task(&self, request: &Request, op: &ops::Task) -> Result<String> {
        if self.services().model.is_none() {
            return Err(ErrorCode::PolicyDenied.because(
                "task needs a model: set [llm] base_url and model to an OpenAI-compatible endpoint; run replays a flow without one",
            ));
        }
        if let Some(name) = &op.save_as {
            Holding::flow(request.caller().profile_owner(), name)?;
            for needed in [ops::SessionExport::NAME, ops::FlowPut::NAME] {
                self.services().performer.policy().allows(request.caller(), needed)?;
            }
        }
        let run = self.new_record(request, op.session_id.clone())?;
        let run_id = run.run_id.clone();
        self.live.add(run, Work::Task(Box::new(Planner::new(op))), Turns::default())?;
        request.progress().acting();
        Ok(run_id)
    }

    pub async fn flow(&self, request: &Request, op: &ops::Run) -> Result<String> {
        let mut recipe = self.services().recipe_of(
            request.caller(),
            &flow_of(op),
            op.version,
            op.inputs.clone().unwrap_or_default(),
        )?;
        recipe.is_dry = op.dry_run == Some(true);
        if let Some(day) = &op.as_of {
            recipe.today = parse_day(day).map_err(|why| invalid(format!("asOf: {why}")))?.to_string();
        }
        for (name, file) in op.input_files.iter().flatten() {
            let records = self.records_of_file(request, file).await;
            let records =
                records.map_err(|error| error.code.because(format!("inputFiles.{name:.80}: {}", error.message)))?;
            recipe.inputs.insert(name.clone(), records);
        }
        blocking::in_place(|| self.start(request, recipe, op.session_id.clone(), None))
    }

    async fn records_of_file(&self, request: &Request, file: &Value) -> Result<Value> {
        let params =
            file.as_object().cloned().unwrap_or_else(|| Object::from_iter([("artifactId".into(), file.clone())]));
        let step = Step::new(ops::ReadTable::NAME, params)?;
        Ok(self.services().performer.execute_for(request, &step).await?["records"].take())
    }

    fn start(
        &self,
        request: &Request,
        recipe: Recipe,
        session_id: Option<String>,
        retry_of: Option<&mut RunRecord>,
    ) -> Result<String> {
        let warnings = self.check(request.caller(), &recipe, session_id.as_deref())?;
        let run = RunRecord { warnings, ..self.new_record(request, session_id)? };
        let run_id = run.run_id.clone();
        self.launch(run, recipe, retry_of)?;
        request.progress().acting();
        Ok(run_id)
    }

    /// Returns the warnings of a flow that `caller` may run now.
    pub fn check(&self, caller: &Caller, recipe: &Recipe, session_id: Option<&str>) -> Result<Vec<String>> {
        recipe.check(self.services().performer.policy(), caller, session_id, &BTreeSet::new()).into_outcome()
    }

    fn launch(&self, mut run: RunRecord, recipe: Recipe, retry_of: Option<&mut RunRecord>) -> Result<()> {
        let store = &self.services().store;
        let (run_id, flow) = (run.run_id.clone(), recipe.read());
        run.steps = flow.blocks.first().map(Vec::len);
        run.course.flow = recipe.stored.as_ref().map(|stored| stored.name.clone()).or(flow.name);
        run.course.version = recipe.stored.as_ref().map(|stored| stored.version);
        recipe.save(store, &run_id)?;
        let turns = self.turns_of(&run, &recipe, false);
        let work = Work::Flow { recipe, state: State::start(run.session_id.clone()).into(), gates: WaitingAt::new() };
        let inherited = retry_of.map_or(Ok(()), |earlier| {
            inherit_items(store, &earlier.run_id, &run_id)?;
            earlier.course.retried_as = Some(run_id.clone());
            store.put(earlier, Need::Work)
        });
        let added = inherited.and_then(|()| self.live.add(run, work, turns));
        if added.is_err() {
            Recipe::remove(store, &run_id).and_then(|()| remove_items(store, &run_id))?;
        }
        added
    }

    /// Starts the run of a schedule's time. If its flow cannot run, the run fails, so that somebody is told.
    pub fn scheduled(&self, run: RunRecord, recipe: Result<Recipe>) -> Result<()> {
        let caller = &run.origin.caller;
        let checked = self.services().performer.policy().allows(caller, ops::Run::NAME).and(recipe);
        match checked.and_then(|recipe| Ok((self.check(caller, &recipe, None)?, recipe))) {
            Ok((warnings, recipe)) => self.launch(RunRecord { warnings, ..run }, recipe, None),
            Err(error) => self.live.add(run, Work::Refused(error), Turns::default()),
        }
    }

    pub fn retry(&self, request: &Request, run_id: &str) -> Result<String> {
        let store = &self.services().store;
        let _retrying = blocking::lock(&self.retrying);
        let mut earlier: RunRecord = store.get(run_id)?.ok_or_else(|| not_found(run_id))?;
        if !request.caller().uses(&earlier.origin.caller.id) {
            return Err(not_found(run_id));
        }
        let refuse = |why: String| Err(ErrorCode::Conflict.because(format!("run {run_id} cannot be retried: {why}")));
        if let Some(later) = &earlier.course.retried_as
            && store.get::<RunRecord>(later)?.is_some()
        {
            return refuse(format!("it has been, as run {later}"));
        }
        if earlier.status != RunState::Failed {
            return refuse(format!("it is {}, and has not failed", earlier.status));
        }
        if earlier.course.has_submitted {
            return refuse("it has passed a step that submits, outside its loops; look at the site".into());
        }
        // Its ledgers and profiles are its owner's.
        if request.caller().profile_owner() != earlier.origin.caller.profile_owner() {
            return refuse(format!("it is {}'s, who must retry it", earlier.origin.caller.id));
        }
        let recipe = Recipe::load(store, run_id)?
            .ok_or_else(|| invalid("only a flow's run can be retried, and only if this release began it"))?;
        let session_id = earlier.session_id.clone().filter(|_| !earlier.owns_session);
        blocking::in_place(|| self.start(request, recipe, session_id, Some(&mut earlier)))
    }

    /// After a restart: a run that waited goes on waiting, one in a loop goes on with its next item, and any other fails.
    /// Returns the runs as they were.
    pub fn restore(&self) -> Result<Vec<RunRecord>> {
        let ids: Vec<_> = self.services().store.keys::<RunRecord>(Filter::live()).collect::<Result<_>>()?;
        let mut restored = Vec::new();
        for run_id in ids.iter().rev() {
            let run = self.live.current(run_id)?;
            let work = self.work_left_of(&run)?;
            let turns = match &work {
                Work::FlowAgain(recipe) => self.turns_of(&run, recipe, true),
                // It has had its turn.
                Work::Flow { recipe, .. } => Turns { needs: Vec::new(), ..self.turns_of(&run, recipe, false) },
                _ => Turns::default(),
            };
            self.live.add_restored(run.clone(), work, turns);
            restored.push(run);
        }
        Ok(restored)
    }

    /// Once a gate has been passed, its session was not brought back, so the node has stopped between two steps.
    fn still_waits_at(&self, gate_id: &str) -> bool {
        self.services()
            .gates
            .get(gate_id)
            .is_ok_and(|gate| !matches!(gate.state, GateState::Confirmed | GateState::Skipped))
    }

    fn work_left_of(&self, run: &RunRecord) -> Result<Work> {
        let RunServices { store, clock, .. } = self.services();
        let plan = run.plan.as_ref().map(|sealed| store.key().unseal::<Plan>(sealed)).transpose()?;
        let gate_id = run.gate_id.clone().filter(|gate_id| self.still_waits_at(gate_id));
        Ok(match (plan.zip(gate_id), Recipe::load(store, &run.run_id)?) {
            (Some((Plan::Task(planner), _)), _) => Work::Task(planner),
            (Some((Plan::Flow(steps), gate_id)), _) => {
                let recipe = recipe_of(steps, clock.now());
                recipe.save(store, &run.run_id)?;
                Work::Flow {
                    recipe,
                    state: State::in_step(run.step, run.session_id.clone()).into(),
                    gates: [(0, gate_id)].into(),
                }
            }
            (Some((Plan::Machine { state, gates }, _)), Some(recipe))
                if gates.values().all(|gate| self.still_waits_at(gate)) =>
            {
                Work::Flow { recipe, state, gates }
            }
            (_, Some(recipe)) if run.course.is_delivering => Work::Deliver(recipe.read().deliver.unwrap_or_default()),
            (_, Some(recipe)) if run.course.may_restart && run.course.restarts < MAX_RESTARTS => {
                Work::FlowAgain(recipe)
            }
            _ => Work::Lost,
        })
    }
}
