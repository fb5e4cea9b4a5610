//! The JSON Schema of a flow, for editors.

use super::keys::{self, Key, Shape};
use crate::ops::{SPECS, Spec};
use agent_spi::Object;
use agent_spi::ops::{HumanResume, Params, Wait};
use serde_json::{Value, json};

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn or_expression(schema: Value) -> Value {
    json!({"anyOf": [schema, reference("expression")]})
}

fn schema_of_shape(shape: Shape) -> Value {
    match shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Number => or_expression(json!({"type": "integer", "minimum": 1})),
        Shape::Boolean => or_expression(json!({"type": "boolean"})),
        Shape::Object => json!({"type": "object"}),
        Shape::List => or_expression(json!({"type": "array"})),
        Shape::Steps => json!({"type": "array", "items": reference("step")}),
        Shape::Condition => reference("condition"),
        Shape::Login => object_with(keys::OF_LOGIN.iter(), Object::new(), Vec::new()),
        Shape::Word(words) => or_expression(json!({"enum": words})),
    }
}

fn object_with<'a>(keys: impl Iterator<Item = &'a Key>, mut properties: Object, mut required: Vec<Value>) -> Value {
    for key in keys {
        let mut property = schema_of_shape(key.shape);
        property["description"] = key.about.into();
        properties.insert(key.name.into(), property);
        required.extend(key.is_required.then(|| key.name.into()));
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// A parameter as a flow may write it: with `${…}` in place of any value, and as loosely as a request may.
fn loosened(schema: &Value) -> Value {
    let mut own = schema.as_object().cloned().unwrap_or_default();
    let description = own.shift_remove("description");
    own.shift_remove("default");
    if let Some(Value::Object(properties)) = own.get_mut("properties") {
        properties.values_mut().for_each(|property| *property = loosened(property));
    }
    if let Some(Value::Array(choices)) = own.get_mut("anyOf") {
        choices.iter_mut().for_each(|choice| *choice = loosened(choice));
    }
    if let Some(items) = own.get_mut("items") {
        *items = loosened(items);
    }
    let mut loose = match schema["type"].as_str() {
        Some("string") if !own.contains_key("enum") => json!({"type": ["string", "number"]}),
        Some("array") => json!({"anyOf": [own, {"type": "string"}]}),
        _ => or_expression(own.into()),
    };
    if let Some(description) = description {
        loose["description"] = description;
    }
    loose
}

/// An op's parameters, less `left_out`, and which of them are required.
fn parameters_of(schema: &Value, left_out: &[&str]) -> (Object, Vec<Value>) {
    let is_kept = |key: &str| !left_out.contains(&key);
    let properties = schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| is_kept(key));
    let required = schema["required"].as_array().into_iter().flatten().filter(|key| key.as_str().is_some_and(is_kept));
    (properties.map(|(key, property)| (key.clone(), loosened(property))).collect(), required.cloned().collect())
}

fn step_of(op: &str, own: &[Key], (mut properties, required): (Object, Vec<Value>)) -> Value {
    properties.insert("op".into(), json!({"const": op}));
    let shape = object_with(own.iter().chain(keys::OF_ANY_STEP), properties, required);
    json!({"if": {"properties": {"op": {"const": op}}}, "then": shape})
}

pub fn flow_schema() -> Value {
    let is_step = |spec: &&Spec| !spec.is_on_runs() && spec.name != HumanResume::NAME;
    let mut names = Vec::new();
    let mut steps = Vec::new();
    for (op, own) in keys::STEERING {
        names.push(*op);
        steps.push(step_of(op, own, Default::default()));
    }
    for spec in SPECS.iter().filter(is_step) {
        names.push(spec.name);
        steps.push(step_of(spec.name, keys::OF_AN_OP, parameters_of((spec.schema)(), &["sessionId", "fleet"])));
    }
    let (of_condition, _) = parameters_of(Wait::schema(), &["sessionId", "ms"]);
    let on_page = object_with([].iter(), of_condition, Vec::new());

    let mut schema =
        json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A flow of agent-node"});
    if let (Some(schema), Value::Object(flow)) =
        (schema.as_object_mut(), object_with(keys::OF_FLOW.iter(), Object::new(), Vec::new()))
    {
        schema.extend(flow);
    }
    schema["$defs"] = json!({
        "expression": {"type": "string", "pattern": "\\$\\{"},
        "condition": {"anyOf": [on_page, reference("expression"), {"type": "boolean"}]},
        "step": {
            "type": "object",
            "if": {"required": ["op"]},
            "then": {"properties": {"op": {"enum": names}}, "allOf": steps},
            "else": {"anyOf": [{"required": ["action"]}, {"required": ["parameters"]}]},
        },
    });
    schema
}
