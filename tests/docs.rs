//! The docs and shipped files say what the program does.

use crate::harness::*;
use std::fs;

const TARGET: [&str; 11] = ["ref", "selector", "label", "text", "role", "name", "x", "y", "nth", "frame", "waitMs"];

fn kind(schema: &Value) -> String {
    let either = |kinds: Vec<String>| kinds.join(" or ");
    match (schema["enum"].as_array(), schema["anyOf"].as_array()) {
        (Some(words), _) => either(words.iter().map(|word| format!("`{}`", text(word))).collect()),
        (_, Some(choices)) => either(choices.iter().map(kind).collect()),
        _ if schema["properties"]["selector"].is_object() => "target".into(),
        _ if schema["type"] == "array" => format!("list of {}s", kind(&schema["items"])),
        _ => match (schema["minimum"].as_u64().filter(|least| *least > 0), schema["maximum"].as_u64()) {
            (least, Some(most)) => format!("{} to {most}", least.unwrap_or(0)),
            _ => text(&schema["type"]),
        },
    }
}

fn entry(op: &Value) -> String {
    let (schema, mut rows) = (&op["parameters"], String::new());
    let has_target = schema["properties"]["selector"].is_object();
    for (name, property) in schema["properties"].as_object().unwrap() {
        let required = if schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(name))) {
            " (required)"
        } else {
            ""
        };
        if name == "ref" {
            rows += "| a [target](pages.md#targets) | | |\n";
        } else if !(has_target && TARGET.contains(&name.as_str())) {
            rows += &format!("| `{name}`{required} | {} | {} |\n", kind(property), text(&property["description"]));
        }
    }
    let head = if rows.is_empty() { "" } else { "\n| parameter | type | |\n|---|---|---|\n" };
    format!("\n## {}\n\n{}\n{head}{rows}", text(&op["name"]), text(&op["description"]))
}

#[test]
fn the_op_reference_is_what_the_types_say() {
    let ops = Node::new("policy.allow_evaluate = true").ok(json!({"op": "capabilities"}))["ops"].take();
    let head = "# Ops\n\nGenerated from the ops' types; `capabilities` returns the same as JSON Schemas. [Pages](pages.md), [Gates](gates.md) and\n[Flows](flows.md) describe the results.\n";
    let reference = head.to_owned() + &ops.as_array().unwrap().iter().map(entry).collect::<String>();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(repository("docs/ops.md"), &reference).unwrap();
    }
    assert!(
        fs::read_to_string(repository("docs/ops.md")).unwrap() == reference,
        "run: UPDATE_DOCS=1 scripts/test docs::"
    );
}

#[test]
fn every_setting_is_documented_and_the_example_loads_with_every_line_on() {
    let (source, page) = (
        fs::read_to_string(repository("agent-node/src/settings.rs")).unwrap(),
        fs::read_to_string(repository("docs/settings.md")).unwrap(),
    );
    let sections = source.split("    NodeSettings {").nth(1).unwrap().split("\n}").next().unwrap();
    for key in regex::Regex::new(r"(?m)^ {8}([a-z_]+):").unwrap().captures_iter(sections) {
        has(&page, &format!("`{}`", &key[1]));
    }
    let example = fs::read_to_string(repository("packaging/agent-node.toml")).unwrap();
    let all_on =
        regex::Regex::new(r"(?m)^# (\w+ =|\[callers)").unwrap().replace_all(&example, "$1").replace("broker = ", "# ");
    assert!(Home::new(&all_on).start_as("finance.bot", Some("…")).ask(json!({"op": "ping"}))["success"] == true);
}

#[test]
fn the_python_caller_works_as_printed() {
    let (site, node) = stage("<table><tr><th>No<th>V<tr><td>007<td>甲</table>");
    let page = fs::read_to_string(repository("docs/integrations.md")).unwrap();
    let script =
        page.split("```python\n").nth(1).unwrap().split("```").next().unwrap().replace("1883", &node.port.to_string());
    let mut caller = Process::start(python().args(["-c", &script, &site.url()]));
    success(node.resume(&json!({"confirmId": caller.line("PENDING").split(' ').nth(1)}), "confirmed"));
    assert!(caller.ends_well());
    has(fs::read_to_string(caller.line("table.csv")).unwrap(), "007,甲");
}
