//! Functions on records: a field that must be there, and lists within lines.

use super::values::{described, fault, field_names, items_of};
use agent_spi::did_you_mean;
use minijinja::{Error, State, Value};

/// The keys that a loop gives each of its lines.
pub const OF_EVERY_LINE: [&str; 3] = ["key", "state", "error"];

/// `owner.key` and `owner[key]`, with an error that names what is missing.
pub fn field(owner: &Value, key: &Value) -> Result<Value, Error> {
    let found = owner.get_item(key).unwrap_or_default();
    if !found.is_undefined() {
        return Ok(found);
    }
    let key = key.to_string();
    let names = field_names(owner).unwrap_or_default();
    let hint = did_you_mean(&key, names.iter().map(String::as_str));
    Err(fault(format!("{} has no {key:.80?}{hint}", described(owner))))
}

fn fields_of(record: &Value) -> Result<Vec<(String, Value)>, Error> {
    let names = field_names(record).ok_or_else(|| fault(format!("{} is no record", described(record))))?;
    Ok(names.into_iter().map(|name| (name.clone(), record.get_attr(&name).unwrap_or_default())).collect())
}

/// The filter `expand`: the records that a loop's lines have collected under `heading`, each after its line's other values.
pub fn expand(state: &State<'_, '_>, lines: &Value, heading: &str) -> Result<Vec<Value>, Error> {
    let mut expanded = Vec::new();
    for line in items_of(lines).map_err(fault)? {
        let inner = field(&line, &heading.into())?;
        // An item that is not done has collected nothing.
        if inner.as_str() == Some("") {
            continue;
        }
        let mut own = fields_of(&line)?;
        own.retain(|(name, _)| name != heading && !OF_EVERY_LINE.contains(&name.as_str()));
        for record in items_of(&inner).map_err(fault)? {
            let fields = fields_of(&record)?;
            if let Some((name, _)) = fields.iter().find(|(name, _)| own.iter().any(|(other, _)| other == name)) {
                return Err(fault(format!(
                    "both a line and its records have {name:.80?}; collect it under another heading"
                )));
            }
            state.consume_fuel((own.len() + fields.len()) as u64)?;
            expanded.push(Value::from_pairs(own.iter().cloned().chain(fields)));
        }
    }
    Ok(expanded)
}
