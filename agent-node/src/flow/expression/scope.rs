//! The names that an expression can use.

use super::values::{Data, from_json};
use agent_spi::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scope(BTreeMap<String, Data>);

impl Scope {
    /// A name whose value is `null` has none.
    pub fn of(values: &Object) -> Self {
        let given = values.iter().filter(|(_, value)| !value.is_null());
        Self(given.map(|(name, value)| (name.clone(), from_json(value))).collect())
    }

    pub fn set(&mut self, name: &str, value: &Value) {
        self.set_data(name, from_json(value));
    }

    /// Sets an op's result, with `records` among its fields if there are any.
    pub fn set_with_records(&mut self, name: &str, result: &Value, records: Option<Data>) {
        let fields = result.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), from_json(value)));
        self.set_data(name, Data::from_pairs(fields.chain(records.map(|records| ("records", records)))));
    }

    pub fn set_data(&mut self, name: &str, data: Data) {
        self.0.insert(name.into(), data);
    }

    pub fn into_data(self) -> Data {
        Data::from_pairs(self.0)
    }

    pub fn get(&self, name: &str) -> Option<&Data> {
        self.0.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Where both have a name, that of `stronger` stands.
    pub fn under(mut self, stronger: &Self) -> Self {
        self.0.extend(stronger.0.clone());
        self
    }
}
