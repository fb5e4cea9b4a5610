//! The small values that steer a flow: conditions on a page, and counts.

use super::expression::{Scope, text_from};
use super::step::invalid;
use agent_spi::ops::{Condition, Params, Wait};
use agent_spi::{Object, Result};
use serde_json::Value;

/// A condition is written as `wait` is, less `ms`.
pub fn on_page(mut keys: Object) -> Result<Condition> {
    let needed = "give a target or url";
    if keys.contains_key("ms") || keys.contains_key("sessionId") {
        return Err(invalid(needed));
    }
    keys.insert("sessionId".into(), "".into());
    let wait = Wait::parse(keys).map_err(|error| {
        let why = error.message.trim_start_matches("wait: ");
        invalid(if why.contains("exactly one") { needed } else { why })
    })?;
    Ok(wait.into())
}

pub fn number_from(key: &str, written: &Value, most: u64, scope: &Scope) -> Result<u64> {
    let text = text_from(written, scope).map_err(|why| invalid(format!("{key}: {why}")))?;
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| invalid(format!("{key} must be from 1 to {most}")))
}
