//! What a model is told of an op. Every tool's schema is sent with every request, so only the common keys are listed.
//! The others work all the same.

use crate::ops::spec::{Kind, Spec};
use agent_spi::Object;
use serde_json::{Value, json};

/// How a model reads a snapshot.
pub const MARKS: &str = "In a snapshot, [12] button \"Save\" is something that can be used: its ref, role and name, and then its value and states. \
# begins a heading, | parts a table's cells, and •••• is a hidden value. An open modal and alert: lines come first. It covers the whole page, \
not only what is in view. If its result has next, there is more: give that to snapshot as cursor, or search with find.";

/// How a model names an element.
pub const TARGETS: &str = "A target is one of: ref (the best), label (a field's), text, role with name, \
selector (CSS), or x with y. row (a cell's exact text), with or without column (a heading), is a target or narrows one; so do within (another target) and frame. \
nth (from 0) picks among several, exact refuses a match of a part, and waitMs is how long it is waited for. These keys work in every tool that has ref. \
Any action also takes snapshot: true, and then returns the page as it is afterwards.";

/// Each op with the keys that are listed for it, besides `sessionId`. An op that is not here has all of its own.
const LISTED: [(&str, &str); 24] = [
    ("click", "ref text role name selector row nth x y button count"),
    ("hover", "ref text"),
    ("fill", "ref label text selector value secret"),
    ("select", "ref label selector value"),
    ("check", "ref label checked"),
    ("press", "key ref"),
    ("type", "ref value"),
    ("scroll", "ref direction amount"),
    ("drag", "from to"),
    ("upload", "ref label artifactIds"),
    ("download", "ref text row"),
    ("navigate", "url history"),
    ("dialog", "accept value"),
    ("snapshot", "ref find cursor"),
    ("extract.text", "ref selector cursor"),
    ("screenshot", "ref fullPage labels top"),
    ("wait", "text selector state url ms waitMs"),
    ("extract.table", "ref selector next format"),
    ("extract.list", "ref selector fields next"),
    ("human.request", "message timeoutSeconds until"),
    ("open", "url profile headed"),
    ("run", "steps inputs"),
    ("run.status", "runId waitMs"),
    ("run.cancel", "runId"),
];
/// A result is outlined by the first of these whose fields it has.
const OUTLINES: [&str; 10] = [
    "runId status outputs",
    "headers rows rowCount complete artifact",
    "text next",
    "artifact next",
    "artifact",
    "sessionId",
    "tabs",
    "flow",
    "atEnd",
    "page",
];
/// The keys that [`TARGETS`] explains once for all tools.
const EXPLAINED: [&str; 10] = ["sessionId", "selector", "label", "role", "name", "x", "y", "nth", "row", "waitMs"];

/// A tool's name can have no dot.
pub fn tool_name(spec: &Spec) -> String {
    spec.name.replace('.', "_")
}

/// The op's parameters for a model, without the keys `left_out`. `sessionId` is never required of a model.
pub fn tool_schema(spec: &Spec, left_out: &[&str]) -> Object {
    let listed = LISTED.iter().find(|(name, _)| *name == spec.name).map(|(_, keys)| *keys);
    let is_listed = |key: &str| match listed {
        _ if left_out.contains(&key) => false,
        Some(keys) => key == "sessionId" || keys.split(' ').any(|own| own == key),
        None => key != "snapshot",
    };
    let whole = (spec.schema)();
    let mut properties = whole["properties"].as_object().cloned().unwrap_or_default();
    let has_target = properties.contains_key("ref");
    properties.retain(|key, _| is_listed(key));
    for (key, property) in &mut properties {
        match key.as_str() {
            "ref" => *property = json!({"type": "integer", "description": "Its [number] in a snapshot."}),
            "text" if has_target => *property = json!({"type": "string", "description": "Finds it by its wording."}),
            key if key == "sessionId" || (has_target && EXPLAINED.contains(&key)) => {
                *property = json!({"type": property["type"]})
            }
            _ => shorten(property),
        }
    }
    let mut required = whole["required"].as_array().cloned().unwrap_or_default();
    required.retain(|key| key != "sessionId" && key.as_str().is_some_and(is_listed));
    let mut schema = Object::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    schema
}

fn shorten(schema: &mut Value) {
    let Some(keys) = schema.as_object_mut() else { return };
    keys.retain(|key, _| !["minimum", "maximum", "additionalProperties", "default"].contains(&key.as_str()));
    // An optional choice is written as a choice of one.
    if let Some([only]) = keys.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && let Some(inner) = only.get("anyOf").cloned()
    {
        keys.insert("anyOf".into(), inner);
    }
    // The words of a choice speak for themselves.
    if keys.contains_key("enum") {
        keys.shift_remove("description");
    }
    if let Some(Value::Array(choices)) = keys.get_mut("anyOf") {
        for choice in choices {
            shorten(choice);
            choice.as_object_mut().map(|choice| choice.shift_remove("description"));
        }
    }
    // A target inside another parameter.
    if let Some(Value::Object(properties)) =
        keys.get_mut("properties").filter(|properties| properties.get("ref").is_some())
    {
        properties.retain(|key, _| ["ref", "text", "url"].contains(&key.as_str()));
        properties.values_mut().for_each(|property| *property = json!({"type": property["type"]}));
    }
}

/// The main fields of an op's result; `capabilities` has the whole schema. None is required, since an action that is held
/// gives its gate instead.
pub fn result_outline(spec: &Spec) -> Object {
    let whole = (spec.result_schema)();
    let type_of = |key: &str| {
        let field = whole["properties"].get(key)?;
        let part = field["$ref"].as_str().and_then(|link| whole.pointer(link.strip_prefix('#')?));
        part.unwrap_or(field).get("type").cloned()
    };
    let outline = |keys: &str| -> Option<Object> {
        keys.split(' ').map(|key| Some((key.into(), json!({"type": type_of(key)?})))).collect()
    };
    let fields = OUTLINES.into_iter().find_map(outline).unwrap_or_default();
    Object::from_iter([("type".into(), "object".into()), ("properties".into(), fields.into())])
}

/// The ops on a page, in the order in which a model is offered them: the actions first.
pub fn page_tools(specs: &'static [Spec]) -> Vec<&'static Spec> {
    let mut tools: Vec<_> = specs.iter().filter(|spec| spec.is_on_page()).collect();
    tools.sort_by_key(|spec| spec.kind != Kind::Action);
    tools
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_listed_key_is_one_of_its_op() {
        let mut unknown = Vec::new();
        for (op, keys) in LISTED {
            let own = &(crate::ops::spec(op).unwrap().schema)()["properties"];
            unknown.extend(keys.split(' ').filter(|key| own.get(key).is_none()).map(|key| (op, key)));
        }
        assert_eq!(unknown, []);
    }
}
