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

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let kept = heading.trim().to_lowercase().replace(' ', "-");
    kept.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')).collect()
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_a_heading() {
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let mut pages: Vec<_> = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.extend(["README.md", "README.zh.md"].map(repository));
    for page in pages {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let text = fs::read_to_string(target).unwrap();
            let mut headings =
                text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#'));
            assert!(headings.any(|heading| anchor_of(heading) == anchor.as_str()), "{}: {}", page.display(), &found[0]);
        }
    }
}
