//! Stores the steps of a task that has worked, as a flow that needs no model.

use crate::flow::recorder::RunServices;
use crate::flow::stored;
use crate::policy::Caller;
use agent_spi::ops::{ExtractList, ExtractTable, ExtractText, Params};
use agent_spi::results::{Exported, OnPage, StoredFlow};
use agent_spi::{Error, Object, Result};
use serde_json::{Value, json};

/// What the model has read becomes the flow's outputs: `table`, `table2`, `text` and so on.
fn name_outputs(steps: &mut [Object]) {
    let kinds = [("table", [ExtractTable::NAME, ExtractList::NAME].as_slice()), ("text", &[ExtractText::NAME])];
    for (name, ops) in kinds {
        let reads =
            steps.iter_mut().filter(|step| step.get("op").and_then(Value::as_str).is_some_and(|op| ops.contains(&op)));
        for (number, step) in (1..).zip(reads) {
            step.insert("as".into(), if number == 1 { name.into() } else { format!("{name}{number}").into() });
            // It was sized for the model.
            step.shift_remove("maxChars");
        }
    }
}

/// `exported` is the result of `session.export`.
pub fn save(services: &RunServices, caller: &Caller, name: &str, exported: Value) -> Result<StoredFlow> {
    let OnPage::<Exported> { mut own, report, .. } = serde_json::from_value(exported).map_err(Error::internal)?;
    name_outputs(&mut own.flow.steps);
    let flow = json!(own.flow).as_object().cloned().unwrap_or_default();
    let mut stored = stored::put(services, caller, name, flow)?;
    stored.warnings.extend(report.warnings);
    Ok(stored)
}
