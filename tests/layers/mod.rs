//! The shape of the code, as `docs/architecture.md` gives it: imports go one way, and so does input to a page.

mod imports;

use crate::harness::repository;
use imports::{circles, imports, sources};
use regex::Regex;

/// Each crate, with the others that it may depend on.
const CRATES: [(&str, &[&str]); 5] = [
    ("agent-spi", &[]),
    ("roster", &["agent-spi"]),
    ("agent-chrome", &["agent-spi"]),
    ("agent-fake", &["agent-spi"]),
    ("agent-node", &["agent-chrome", "agent-roster", "agent-spi"]),
];

/// The modules of `agent-node`, from the top. Each may import only those in later lines.
const LAYERS: [&[&str]; 19] = [
    &["main"],
    &["cli"],
    &["demo"],
    &["serve", "client"],
    &["console"],
    &["door"],
    &["dispatch"],
    &["flow"],
    &["ops"],
    &["session"],
    &["notice"],
    &["gate", "teaching"],
    &["request", "audit", "fleet"],
    &["telemetry"],
    &["inbox", "outbound"],
    &["policy"],
    &["store"],
    &["settings", "sheets", "presence", "signals", "blocking", "locks", "clock"],
    &["os"],
];

/// The modules of a crate whose source matches `pattern`.
fn modules_with(package: &str, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let matching = sources(package).into_iter().filter(|(_, source)| pattern.is_match(source));
    matching.map(|(module, _)| module.join("::")).collect()
}

#[test]
fn a_crate_depends_only_on_those_below_it() {
    for (package, allowed) in CRATES {
        let manifest = std::fs::read_to_string(repository(package).join("Cargo.toml")).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        let ours: Vec<_> =
            manifest["dependencies"].as_table().unwrap().keys().filter(|name| name.starts_with("agent-")).collect();
        assert_eq!(ours, allowed, "{package}");
    }
}

#[test]
fn no_crate_has_an_import_circle() {
    let mut found = Vec::new();
    for (package, _) in CRATES {
        found.extend(circles(&imports(&sources(package))).iter().map(|import| format!("{package}: {import}")));
    }
    assert!(found.is_empty(), "these imports lie on a circle:\n{}", found.join("\n"));
}

#[test]
fn the_nodes_imports_go_down() {
    let layer = |name: &String| {
        let found = LAYERS.iter().position(|layer| layer.contains(&name.as_str()));
        found.unwrap_or_else(|| panic!("give {name} its place in LAYERS, and in docs/architecture.md"))
    };
    let mut faults = Vec::new();
    for (from, to) in imports(&sources("agent-node")) {
        if let (Some(upper), Some(lower)) = (from.first(), to.first())
            && upper != lower
            && layer(upper) >= layer(lower)
        {
            faults.push(format!("{} uses {}", from.join("::"), to.join("::")));
        }
    }
    assert!(faults.is_empty(), "these imports do not go down:\n{}", faults.join("\n"));
}

#[test]
fn only_the_program_knows_chrome() {
    assert_eq!(modules_with("agent-node", "agent_chrome::"), ["main"]);
}

#[test]
fn only_the_policy_gives_permits() {
    let guard = r"impl(<.*>)? (\w+::)*Guard for";
    assert_eq!(modules_with("agent-node", guard), ["policy::guard"]);
    for package in ["agent-spi", "agent-chrome", "agent-fake"] {
        assert_eq!(modules_with(package, guard), [""; 0], "{package}");
    }
}

#[test]
fn one_file_of_the_driver_sends_input() {
    let commands = r"browser_protocol::input|SetFileInputFilesParams|Navigate\w*Params|ReloadParams";
    assert_eq!(modules_with("agent-chrome", commands), ["input::send"]);
}

#[test]
fn no_door_or_page_picks_through_json_by_key() {
    let picking = modules_with("agent-node", r#"[\w)\]]\["\w+"\]|\.pointer\("#);
    let in_a_door =
        |module: &&String| ["door", "console", "cli", "client", "demo"].iter().any(|top| module.starts_with(top));
    assert_eq!(picking.iter().filter(in_a_door).collect::<Vec<_>>(), [""; 0]);
}
