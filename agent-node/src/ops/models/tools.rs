//! An op as a model's tool, for MCP and the planner.

use super::spec::{Kind, Spec};
use agent_spi::Object;
use agent_spi::ops::{
    Check, Download, ExtractList, ExtractTable, Fill, Params, Press, Run, RunStatus, Select, Type, Upload,
};
use serde_json::{Value, json};

/// How a model names an element.
pub const TARGETS: &str = "A target is one of: ref (a number from the snapshot; the best), label (a field's), text, role with name, \
selector (CSS), or x with y. row (a cell's exact text), with or without column (a heading), is a target or narrows one; so do within (another target) and frame. \
nth (from 0) picks among several, exact refuses a match of a part, and waitMs is how long it is waited for. \
Any action also takes snapshot: true, and then returns the page as it is afterwards.";

/// The keys that [`TARGETS`] explains once for all tools.
const EXPLAINED: [&str; 16] = [
    "sessionId",
    "ref",
    "selector",
    "label",
    "text",
    "role",
    "name",
    "x",
    "y",
    "nth",
    "frame",
    "within",
    "row",
    "column",
    "exact",
    "waitMs",
];

/// Every tool's schema is sent with every call of the model. These keys work, and are left out for their size.
const UNLISTED: [&str; 13] = [
    "hints", "record", "snapshot", "auto", "expect", "within", "exact", "column", "layout", "numbers", "require",
    "ignore", "empty",
];
/// These are left out too where a table is read, and all that are not its own where a list is.
const UNLISTED_FOR_TABLE: [&str; 9] = ["label", "role", "name", "x", "y", "row", "key", "columns", "links"];
const LISTED_FOR_LIST: [&str; 4] = ["ref", "selector", "fields", "next"];
/// The keys that are listed for a target inside another parameter.
const INNER_KEYS: [&str; 3] = ["ref", "selector", "text"];

/// A tool's name can have no dot.
pub fn tool_name(spec: &Spec) -> String {
    spec.name.replace('.', "_")
}

/// The op's parameters for a model, without the keys `left_out`. `sessionId` is never required of a model.
pub fn tool_schema(spec: &Spec, left_out: &[&str]) -> Object {
    let mut schema = (spec.schema)().clone();
    shorten(&mut schema, false);
    let Value::Object(mut schema) = schema else { return Object::new() };
    schema.shift_remove("description");
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.retain(|key, _| !left_out.contains(&key.as_str()) && is_listed(spec, key));
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|key| key != "sessionId" && !left_out.iter().any(|out| key == out));
    }
    schema
}

fn is_listed(spec: &Spec, key: &str) -> bool {
    match spec.name {
        ExtractList::NAME => key == "sessionId" || LISTED_FOR_LIST.contains(&key),
        ExtractTable::NAME => !UNLISTED.contains(&key) && !UNLISTED_FOR_TABLE.contains(&key),
        Download::NAME if ["fileName", "x", "y"].contains(&key) => false,
        Run::NAME => ["steps", "inputs", "sessionId"].contains(&key),
        RunStatus::NAME if key == "filesFrom" => false,
        Press::NAME if key == "count" => false,
        Type::NAME => ["sessionId", "ref", "value"].contains(&key),
        _ if spec.kind == Kind::Look => !UNLISTED.contains(&key) && key != "row",
        Fill::NAME | Select::NAME | Check::NAME | Upload::NAME | Press::NAME if key == "x" || key == "y" => false,
        _ => !UNLISTED.contains(&key),
    }
}

fn shorten(schema: &mut Value, is_inner: bool) {
    let Some(keys) = schema.as_object_mut() else { return };
    keys.retain(|key, _| !["minimum", "maximum", "additionalProperties", "default"].contains(&key.as_str()));
    if let Some(Value::Array(choices)) = keys.get_mut("anyOf") {
        choices.iter_mut().for_each(|choice| shorten(choice, true));
    }
    let Some(Value::Object(properties)) = keys.get_mut("properties") else { return };
    if is_inner && properties.contains_key("ref") {
        properties.retain(|key, _| !EXPLAINED.contains(&key.as_str()) || INNER_KEYS.contains(&key.as_str()));
    }
    for (name, property) in properties {
        if EXPLAINED.contains(&name.as_str()) {
            *property = json!({"type": property["type"]});
        }
        shorten(property, true);
    }
}

/// The ops on a page, in the order in which a model is offered them: the actions first.
pub fn page_tools(specs: &'static [Spec]) -> Vec<&'static Spec> {
    let mut tools: Vec<_> = specs.iter().filter(|spec| spec.is_on_page()).collect();
    tools.sort_by_key(|spec| spec.kind != Kind::Action);
    tools
}
