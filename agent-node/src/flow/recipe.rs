//! All that a flow's run is made from. It is stored once, for a restart and for a retry.

use super::definition::{self, Faults, Flow, Library, Purpose};
use super::expression::{Scope, parse_day, today_in};
use super::machine::{Machine, State};
use crate::clock::Clock;
use crate::policy::{Caller, Policy};
use crate::store::{Holding, Index, Need, Record, Sealed, Store, StoredFlows};
use agent_spi::ops::{self, FlowRef};
use agent_spi::results::StoredFlow;
use agent_spi::{Error, ErrorCode, Object, Result, did_you_mean};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    pub flow: Object,
    pub inputs: Object,
    /// An ISO date. It is fixed when the run starts.
    pub today: String,
    pub is_dry: bool,
    /// Set if `flow` is a stored one.
    pub stored: Option<StoredFlow>,
    /// The stored flows that its `flow` steps name, as they were when the run started.
    pub called: BTreeMap<String, Object>,
}

/// Encrypted, since inputs hold what is typed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecipeRecord {
    run_id: String,
    recipe: Sealed,
}

impl Record for RecipeRecord {
    const KIND: &'static str = "recipe";
    fn key(&self) -> String {
        self.run_id.clone()
    }
    fn index(&self) -> Index {
        Index::default()
    }
}

/// What a flow wants of the node that runs it.
#[derive(Default)]
pub struct Wants {
    pub profile: Option<String>,
    pub ledgers: Vec<String>,
    pub flows: Vec<String>,
}

fn no_flow(name: &str) -> Error {
    ErrorCode::NotFound.because(format!("there is no stored flow {name:.130?}"))
}

/// A command line can give a whole flow only as text.
fn whole_flow(flow: &FlowRef) -> Result<Object, &str> {
    match flow {
        FlowRef::Whole(flow) => Ok(flow.clone()),
        FlowRef::Name(name) => serde_json::from_str(name).map_err(|_| name.as_str()),
        _ => Err(""),
    }
}

/// The flow of a `run`, which may give only its steps.
pub fn flow_of(op: &ops::Run) -> FlowRef {
    op.flow.clone().unwrap_or_else(|| FlowRef::Whole(Object::from_iter([("steps".into(), json!(op.steps))])))
}

impl Wants {
    /// As far as a node can tell that has none of the stored flows.
    pub fn of(flow: &FlowRef, inputs: Option<&Object>) -> Self {
        let written = match whole_flow(flow) {
            Ok(written) => written,
            Err(name) => return Self { flows: vec![name.into()], ..Self::default() },
        };
        let mut flows = Vec::new();
        let recipe = Recipe::new(written, inputs.cloned().unwrap_or_default(), Clock::System.now());
        let mut note_name = |name: &str| {
            flows.push(name.to_owned());
            Err(no_flow(name))
        };
        definition::read(&recipe.flow, &recipe.inputs, &mut note_name, &mut Faults::default());
        Self { flows, ..recipe.wants() }
    }
}

/// The inputs that each run of a flow must be given.
pub fn inputs_without_default(written: &Object) -> BTreeSet<String> {
    let flow = definition::read(written, &Object::new(), &mut |name| Err(no_flow(name)), &mut Faults::default());
    definition::missing_inputs(&flow, &flow.fixed_names(Default::default()))
}

/// Whether a flow is meant for a session that is open. The flows that it calls are not looked into.
pub fn opens_nothing(written: &Object) -> bool {
    Recipe::new(written.clone(), Object::new(), 0).opens_nothing()
}

/// Every name that a flow's text takes, or gives a default.
pub fn input_names_of(written: &Object, given: &Object) -> BTreeSet<String> {
    let flow = definition::read(written, given, &mut |name| Err(no_flow(name)), &mut Faults::default());
    let mut names = definition::input_names(&flow, &Scope::of(&flow.inputs));
    names.extend(written.get("inputs").and_then(Value::as_object).into_iter().flat_map(Object::keys).cloned());
    // Such as one in `as` or `timeZone`, which is filled while the flow is read.
    let text = json!(written).to_string();
    names.extend(given.keys().filter(|name| text.contains(&format!("${{{name}}}"))).cloned());
    names
}

impl Recipe {
    /// Takes the flow, and those that it names, from among `owner`'s stored ones.
    pub fn of(
        flow: &FlowRef,
        version: Option<u64>,
        inputs: Object,
        (flows, owner): (&StoredFlows, &str),
        now: u64,
    ) -> Result<Self> {
        let (stored, written) = match whole_flow(flow) {
            Ok(written) => (None, written),
            Err(name) => {
                flows.get(&Holding::flow(owner, name)?, version).map(|(stored, written)| (Some(stored), written))?
            }
        };
        let mut called = BTreeMap::new();
        let mut fetch = |name: &str| {
            let (_, flow) = flows.get(&Holding::flow(owner, name)?, None)?;
            Ok(called.entry(name.to_owned()).or_insert(flow).clone())
        };
        definition::read(&written, &inputs, &mut fetch, &mut Faults::default());
        Ok(Self { stored, called, ..Self::new(written, inputs, now) })
    }

    /// A zone that is none is told by the check.
    pub fn new(flow: Object, inputs: Object, now: u64) -> Self {
        let mut recipe = Self { flow, inputs, ..Self::default() };
        recipe.today = today_in(recipe.read().time_zone.as_deref(), now).unwrap_or_default().to_string();
        recipe
    }

    fn read_noting(&self, faults: &mut Faults) -> Flow {
        let library: Library<'_> = &mut |name| self.called.get(name).cloned().ok_or_else(|| no_flow(name));
        definition::read(&self.flow, &self.inputs, library, faults)
    }

    pub fn read(&self) -> Flow {
        self.read_noting(&mut Faults::default())
    }

    /// The inputs that have no value yet: those whose default is `null`, and with `or_undeclared` those that have none.
    pub fn open_inputs(&self, or_undeclared: bool) -> BTreeSet<String> {
        let flow = self.read();
        let mut names = if or_undeclared {
            definition::missing_inputs(&flow, &flow.fixed_names(self.day()))
        } else {
            BTreeSet::new()
        };
        names.extend(flow.inputs.iter().filter(|(_, value)| value.is_null()).map(|(name, _)| name.clone()));
        names
    }

    /// A flow that opens nothing is taken to be meant for a session that is open.
    pub fn opens_nothing(&self) -> bool {
        !self.read().nodes().any(|node| node.is_open())
    }

    fn day(&self) -> Date {
        parse_day(&self.today).unwrap_or_default()
    }

    pub fn wants(&self) -> Wants {
        let flow = self.read();
        let fixed = flow.fixed_names(self.day());
        Wants {
            profile: definition::profile_of(&flow, &fixed),
            ledgers: definition::ledgers_of(&flow, &fixed),
            flows: Vec::new(),
        }
    }

    pub fn check(
        &self,
        policy: &Policy,
        caller: &Caller,
        session_id: Option<&str>,
        to_be_given: &BTreeSet<String>,
    ) -> Faults {
        let mut faults = Faults::default();
        let flow = self.read_noting(&mut faults);
        if let Err(why) = today_in(flow.time_zone.as_deref(), 0) {
            faults.add("flow", format!("timeZone: {why}"));
        }
        let purpose = Purpose { policy, caller, today: self.day(), session_id, is_dry: self.is_dry, to_be_given };
        definition::check(&flow, &purpose, &mut faults);
        // A misspelt input would leave a default in force.
        if self.flow.contains_key("inputs") {
            let known = input_names_of(&self.flow, &self.inputs);
            for unused in self.inputs.keys().filter(|name| !known.contains(*name)) {
                let hint = did_you_mean(unused, known.iter().map(String::as_str));
                faults.warn("inputs", &format!("the flow takes no input {unused:.80?}{hint}"));
            }
        }
        faults
    }

    pub fn machine(&self, state: State) -> Machine {
        Machine::new(self.read(), self.day(), self.is_dry, self.stored.is_some(), state)
    }

    pub fn save(&self, store: &Store, run_id: &str) -> Result<()> {
        store.put(&RecipeRecord { run_id: run_id.into(), recipe: store.key().seal(self)? }, Need::Work)
    }

    pub fn load(store: &Store, run_id: &str) -> Result<Option<Self>> {
        store.get::<RecipeRecord>(run_id)?.map(|stored| store.key().unseal(&stored.recipe)).transpose()
    }

    pub fn remove(store: &Store, run_id: &str) -> Result<()> {
        store.remove::<RecipeRecord>(run_id, Need::Outcome)
    }
}
