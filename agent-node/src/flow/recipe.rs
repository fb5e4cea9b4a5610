//! All that a flow's run is made from. It is stored once, for a restart and for a retry.

use super::definition::{self, Faults, Flow, Purpose};
use super::expression::{Scope, parse_day, today_in};
use super::machine::{Machine, State};
use super::step::invalid;
use crate::clock::Clock;
use crate::policy::{Caller, Policy};
use crate::store::{Index, Need, Record, Sealed, Store};
use agent_spi::{Object, Result, did_you_mean, ops};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    pub flow: Object,
    pub inputs: Object,
    /// An ISO date. It is fixed when the run starts.
    pub today: String,
    pub is_dry: bool,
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
}

impl Wants {
    /// A flow with faults wants nothing: any node can say what they are.
    pub fn of(op: &ops::Run) -> Self {
        Recipe::of(op, Clock::System.now()).map(|recipe| recipe.wants()).unwrap_or_default()
    }
}

/// Every name that a flow's text takes, or gives a default.
pub fn input_names_of(written: &Object, given: &Object) -> BTreeSet<String> {
    let flow = definition::read(written, given, &mut Faults::default());
    let mut names = definition::input_names(&flow, &Scope::of(&flow.inputs));
    names.extend(written.get("inputs").and_then(Value::as_object).into_iter().flat_map(Object::keys).cloned());
    // Such as one in `as` or `timeZone`, which is filled while the flow is read.
    let text = json!(written).to_string();
    names.extend(given.keys().filter(|name| text.contains(&format!("${{{name}}}"))).cloned());
    names
}

impl Recipe {
    pub fn of(op: &ops::Run, now: u64) -> Result<Self> {
        let flow = op.flow.clone().unwrap_or_else(|| Object::from_iter([("steps".into(), json!(op.steps))]));
        let mut recipe = Self::new(flow, op.inputs.clone().unwrap_or_default(), now);
        recipe.is_dry = op.dry_run == Some(true);
        if let Some(day) = &op.as_of {
            recipe.today = parse_day(day).map_err(|why| invalid(format!("asOf: {why}")))?.to_string();
        }
        Ok(recipe)
    }

    /// A zone that is none is told by the check.
    pub fn new(flow: Object, inputs: Object, now: u64) -> Self {
        let mut recipe = Self { flow, inputs, ..Self::default() };
        recipe.today = today_in(recipe.read().time_zone.as_deref(), now).unwrap_or_default().to_string();
        recipe
    }

    pub fn read(&self) -> Flow {
        definition::read(&self.flow, &self.inputs, &mut Faults::default())
    }

    fn day(&self) -> Date {
        parse_day(&self.today).unwrap_or_default()
    }

    pub fn wants(&self) -> Wants {
        let flow = self.read();
        let fixed = flow.fixed_names(self.day());
        Wants { profile: definition::profile_of(&flow, &fixed), ledgers: definition::ledgers_of(&flow, &fixed) }
    }

    pub fn check(&self, policy: &Policy, caller: &Caller, session_id: Option<&str>, is_only_a_check: bool) -> Faults {
        let mut faults = Faults::default();
        let flow = definition::read(&self.flow, &self.inputs, &mut faults);
        if let Err(why) = today_in(flow.time_zone.as_deref(), 0) {
            faults.add("flow", format!("timeZone: {why}"));
        }
        let purpose = Purpose { policy, caller, today: self.day(), session_id, is_dry: self.is_dry, is_only_a_check };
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
        Machine::new(self.read(), self.day(), self.is_dry, state)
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
