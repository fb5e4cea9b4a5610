//! What a flow takes, for whoever offers it to others: as a form, a tool or a skill.

use super::recipe::inputs_without_default;
use agent_spi::Object;
use serde_json::{Value, json};

pub struct FlowInput {
    pub name: String,
    pub default: Option<Value>,
    /// A step uploads it.
    pub is_file: bool,
}

/// Those that the flow does not declare come first.
pub fn inputs_of(flow: &Object) -> Vec<FlowInput> {
    let written = json!(flow).to_string();
    let uploads: Vec<_> =
        written.split(r#""artifactIds":"#).skip(1).filter_map(|rest| rest.split(']').next()).collect();
    let input = |(name, default): (String, Value)| FlowInput {
        is_file: uploads.iter().any(|files| files.contains(&format!("${{{name}}}"))),
        default: Some(default).filter(|value| !value.is_null()),
        name,
    };
    let undeclared = inputs_without_default(flow).into_iter().map(|name| (name, Value::Null));
    let declared = flow.get("inputs").and_then(Value::as_object).cloned().unwrap_or_default();
    undeclared.chain(declared).map(input).collect()
}
