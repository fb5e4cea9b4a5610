//! `docs/ops.md` is made from the ops' types, and what the node says fits them.

use crate::harness::*;
use std::{collections::BTreeMap, fs};

const TARGET: [&str; 11] = ["ref", "selector", "label", "text", "role", "name", "x", "y", "nth", "frame", "waitMs"];
const HEAD: &str = "# Ops

Generated from the ops' types. `capabilities` returns the same as JSON Schemas: `parameters`, `result` and an `example`
for each op. A result can gain keys in a later version, so ignore those that you do not know.

The examples leave out `sessionId` and [the report on the page](#the-report-on-the-page).
";

fn all_ops(node: &Node) -> Vec<Value> {
    serde_json::from_value(node.ok(json!({"op": "capabilities"}))["ops"].take()).unwrap()
}

fn link_to(type_name: &str) -> String {
    format!("[{type_name}](#type-{})", type_name.to_lowercase())
}

/// A schema's type, in words.
fn kind(schema: &Value) -> String {
    let either = |kinds: Vec<String>| kinds.join(" or ");
    if let Some(reference) = schema["$ref"].as_str() {
        return link_to(reference.trim_start_matches("#/$defs/"));
    }
    if let Some(words) = schema["enum"].as_array() {
        return either(words.iter().map(|word| format!("`{}`", text(word))).collect());
    }
    if let Some(word) = schema["const"].as_str() {
        return format!("`{word}`");
    }
    if let Some(choices) = choices(schema) {
        return either(choices.iter().map(kind).collect());
    }
    if let Some(types) = schema["type"].as_array() {
        return either(types.iter().map(|one| kind(&with_type(schema, one))).collect());
    }
    if let Some(items) = schema["prefixItems"].as_array() {
        return format!("[{}]", items.iter().map(kind).collect::<Vec<_>>().join(", "));
    }
    match schema["type"].as_str() {
        None => "any".into(),
        _ if schema["properties"]["selector"].is_object() => "target".into(),
        Some("array") => format!("list of {}", kind(&schema["items"])),
        Some(plain) => match schema["maximum"].as_u64() {
            Some(most) => format!("{} to {most}", schema["minimum"].as_u64().unwrap_or(0)),
            None => plain.into(),
        },
    }
}

fn with_type(schema: &Value, one_type: &Value) -> Value {
    let mut schema = schema.clone();
    schema["type"] = one_type.clone();
    schema
}

fn choices(schema: &Value) -> Option<&Vec<Value>> {
    schema["anyOf"].as_array().or(schema["oneOf"].as_array())
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn is_required(schema: &Value, key: &str) -> bool {
    schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)))
}

fn row(key: &str, mark: &str, property: &Value) -> String {
    format!("| `{key}`{mark} | {} | {} |\n", kind(property), property["description"].as_str().unwrap_or_default())
}

fn table(heading: &str, rows: String) -> String {
    if rows.is_empty() { rows } else { format!("\n| {heading} | type | |\n|---|---|---|\n{rows}") }
}

fn parameter_table(schema: &Value) -> String {
    let has_target = schema["properties"]["selector"].is_object();
    let mut rows = String::new();
    for (key, property) in properties(schema) {
        if key == "ref" {
            rows += "| a [target](pages.md#targets) | | |\n";
        } else if !(has_target && TARGET.contains(&key.as_str())) {
            rows += &row(key, if is_required(schema, key) { " (required)" } else { "" }, property);
        }
    }
    table("parameter", rows)
}

/// The rows for an object's keys, less those that `report` has.
fn key_rows(schema: &Value, report: &Value) -> String {
    let mut rows = String::new();
    if schema["$ref"].is_string() {
        rows += &format!("| the keys of | {} | |\n", kind(schema));
    }
    for (key, property) in properties(schema).filter(|(key, property)| report["properties"][key] != **property) {
        rows += &row(key, if is_required(schema, key) { "" } else { " (optional)" }, property);
    }
    rows
}

fn result_table(schema: &Value, report: &Value) -> String {
    let is_on_page = schema["properties"]["page"] == report["properties"]["page"];
    let mut rows = key_rows(schema, if is_on_page { report } else { &Value::Null });
    if choices(schema).is_some() {
        rows += &format!("| the keys of | {} | |\n", kind(schema));
    }
    if is_on_page {
        rows += "| [the report on the page](#the-report-on-the-page) | | |\n";
    }
    table("result", rows)
}

fn op_section(op: &Value, report: &Value) -> String {
    let mut request = json!({"op": op["name"]});
    request.as_object_mut().unwrap().extend(op["example"]["parameters"].as_object().unwrap().clone());
    let (parameters, result) = (parameter_table(&op["parameters"]), result_table(&op["result"], report));
    let example = format!("```text\n→ {request}\n← {}\n```", op["example"]["result"]);
    format!("\n## {}\n\n{}\n\n{example}\n{parameters}{result}", text(&op["name"]), text(&op["description"]))
}

fn type_section(name: &str, schema: &Value) -> String {
    let about = schema["description"].as_str().map(|about| format!("\n{about}\n")).unwrap_or_default();
    let shapes = choices(schema).filter(|shapes| shapes.iter().all(|shape| shape["type"] == "object"));
    let body = match shapes {
        Some(shapes) => shapes.iter().map(|shape| table("either", key_rows(shape, &Value::Null))).collect(),
        None if schema["type"] == "object" => table("key", key_rows(schema, &Value::Null)),
        None => format!("\n{}\n", kind(schema)),
    };
    format!("\n### Type {name}\n{about}{body}")
}

fn reference(ops: &[Value]) -> String {
    // A click has no result of its own.
    let report = &ops.iter().find(|op| op["name"] == "click").unwrap()["result"];
    let mut page = HEAD.to_owned();
    let mut types = BTreeMap::new();
    for op in ops {
        page += &op_section(op, report);
        for (name, schema) in op["result"]["$defs"].as_object().into_iter().flatten() {
            assert_eq!(*types.entry(name).or_insert(schema), schema, "two types are named {name}");
        }
    }
    page += "\n## The report on the page\n\nEvery op on a page adds this to its result, also when it fails.\n";
    page += &table("key", key_rows(report, &Value::Null));
    page += "\n## Types\n";
    page + &types.into_iter().map(|(name, schema)| type_section(name, schema)).collect::<String>()
}

#[test]
fn the_op_reference_is_what_the_types_say() {
    let reference = reference(&all_ops(&Node::new("policy.allow_evaluate = true")));
    let path = repository("docs/ops.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &reference).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == reference, "run: UPDATE_DOCS=1 scripts/test reference::");
}

#[test]
fn the_schema_of_flows_is_published_and_takes_the_examples_but_no_misspelling() {
    let printed = Home::new("").cli(&["schema"]).1;
    let path = repository("docs/flow.schema.json");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &printed).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == printed, "run: UPDATE_DOCS=1 scripts/test reference::");
    let schema = jsonschema::validator_for(&serde_json::from_str(&printed).unwrap()).unwrap();
    for example in ["companies", "pdfs", "expenses"] {
        let text = fs::read_to_string(repository(&format!("agent-node/examples/{example}.toml"))).unwrap();
        schema.validate(&toml::from_str(&text).unwrap()).unwrap();
        assert!(!schema.is_valid(&toml::from_str(&text.replace("url = \"${", "uri = \"${")).unwrap()), "{example}");
    }
}

/// Fails unless `value` fits `schema`, and has no key that the schema lacks.
#[track_caller]
fn fits(what: &str, schema: &Value, value: &Value) {
    let mut closed = schema.clone();
    closed["unevaluatedProperties"] = json!(false);
    if let Err(fault) = jsonschema::validate(&closed, value) {
        panic!("{what}: {fault}, at {}", fault.instance_path());
    }
}

#[test]
fn every_example_fits_its_schemas() {
    for op in all_ops(&Node::new("policy.allow_evaluate = true")) {
        let mut parameters = op["example"]["parameters"].clone();
        if is_required(&op["parameters"], "sessionId") {
            parameters["sessionId"] = json!("n1.3f…");
        }
        fits(&text(&op["name"]), &op["parameters"], &parameters);
        fits(&text(&op["name"]), &op["result"], &op["example"]["result"]);
    }
}

#[test]
fn every_result_of_an_ordinary_day_fits_its_schema() {
    let node = Node::new(crate::operating::day::SETTINGS);
    let ops = all_ops(&node);
    let mut checked = 0;
    for (name, reply) in crate::operating::day::live_a_day(&node) {
        if let Some(op) = ops.iter().find(|op| op["name"] == name && reply["payload"]["success"] == true) {
            fits(&name, &op["result"], &reply["payload"]["result"]);
            checked += 1;
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn a_small_broker_gets_the_ops_without_their_results_and_each_result_by_name() {
    let mut broker = Mosquitto::prepare("allow_anonymous true\nmax_packet_size 131072");
    broker.start();
    let node = broker.node("small", "");
    let all = node.ok(json!({"op": "capabilities"}));
    assert!(all["ops"][0]["parameters"].is_object());
    has(&all["warnings"], "by name");
    let one = node.ok(json!({"op": "capabilities", "name": "extract.table"}));
    assert_eq!(one["ops"][0]["result"]["properties"]["rowCount"]["type"], "integer");
    has(&node.fails(json!({"op": "capabilities", "name": "clik"}), "NOT_FOUND")["errorMessage"], "click");
}
