//! The names that a step can use, as far as that is known before the flow runs.

use super::tree::{Node, Work};
use crate::flow::expression::{Data, Scope, field_names, items_of, no_such_name, uses_in};
use crate::flow::table_rows::GIVES_RECORDS;
use crate::ops::spec;
use agent_spi::did_you_mean;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The fields that a value may have; `None` where they are not known.
pub type Fields = Option<BTreeSet<String>>;

const OF_A_LOOP: [&str; 9] =
    ["count", "done", "skipped", "failed", "unknown", "records", "artifact", "complete", "proof"];
const OF_A_FAILURE: [&str; 2] = ["errorCode", "errorMessage"];

#[derive(Clone)]
pub struct Names {
    /// The inputs and dates, whose values are known.
    fixed: Scope,
    /// Results and items, whose values are not.
    later: BTreeMap<String, Fields>,
}

pub fn fields_of_result(node: &Node) -> Fields {
    let mut fields: Vec<&str> = match &node.work {
        Work::Each(_) => OF_A_LOOP.into(),
        Work::Op { .. } => {
            let schema = (spec(&node.op)?.result_schema)();
            let has_one_shape = schema.get("anyOf").is_none() && schema.get("oneOf").is_none();
            schema["properties"].as_object().filter(|_| has_one_shape)?.keys().map(String::as_str).collect()
        }
        _ => return None,
    };
    fields.extend(OF_A_FAILURE);
    fields.extend(GIVES_RECORDS.contains(&node.op.as_str()).then_some("records"));
    Some(fields.into_iter().map(Into::into).collect())
}

/// The fields that any item of a list has.
pub fn fields_of_items(list: &Data) -> Fields {
    let mut fields = BTreeSet::new();
    for item in items_of(list).ok()? {
        fields.extend(field_names(&item)?);
    }
    Some(fields).filter(|fields| !fields.is_empty())
}

impl Names {
    pub fn new(fixed: Scope) -> Self {
        Self { fixed, later: BTreeMap::new() }
    }

    pub fn fixed(&self) -> &Scope {
        &self.fixed
    }

    pub fn add(&mut self, name: &str, fields: Fields) {
        self.later.insert(name.into(), fields);
    }

    /// After an `if`, a name of either branch may be there.
    pub fn add_all(&mut self, other: Self) {
        for (name, fields) in other.later {
            let is_in_doubt = self.later.get(&name).is_some_and(|own| *own != fields);
            self.later.insert(name, fields.filter(|_| !is_in_doubt));
        }
    }

    /// Under `if x is defined`, `x` may be used.
    pub fn add_guarded_by(&mut self, condition: &Value) {
        for guarded in uses_in(condition, &self.fixed).0.into_iter().filter(|used| used.may_be_missing) {
            self.later.insert(guarded.name, None);
        }
    }

    /// Whether `value` can be filled now, and in the same way whenever the step runs.
    pub fn can_fill(&self, value: &Value) -> bool {
        let (uses, faults) = uses_in(value, &self.fixed);
        let is_fixed = |name: &str| self.fixed.get(name).is_some() && !self.later.contains_key(name);
        faults.is_empty() && uses.iter().all(|used| is_fixed(&used.name))
    }

    /// What is wrong with the expressions in `value`.
    pub fn faults_in(&self, value: &Value) -> Vec<String> {
        let (uses, mut faults) = uses_in(value, &self.fixed);
        let is_guarded = |name: &str| uses.iter().any(|used| used.name == name && used.may_be_missing);
        for used in uses.iter().filter(|used| !is_guarded(&used.name)) {
            let name = used.name.as_str();
            let fields = match (self.later.get(name), self.fixed.get(name)) {
                (Some(fields), _) => fields.clone(),
                (None, Some(data)) => field_names(data).map(BTreeSet::from_iter),
                (None, None) => {
                    faults.push(no_such_name(name, self.fixed.names().chain(self.later.keys().map(String::as_str))));
                    continue;
                }
            };
            if let (Some(field), Some(fields)) = (&used.field, fields)
                && !fields.contains(field)
            {
                let hint = did_you_mean(field, fields.iter().map(String::as_str));
                faults.push(format!("{name} has no {field:.80?}{hint}"));
            }
        }
        faults
    }
}
