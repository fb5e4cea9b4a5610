//! The docs and shipped files say what the program does.

use crate::harness::*;
use std::fs;

#[test]
fn every_setting_is_documented_and_the_example_loads_with_every_line_on() {
    let (source, page) = (
        fs::read_to_string(repository("agent-node/src/settings/sections.rs")).unwrap(),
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
