//! Redaction never alters data in silence.

use crate::harness::*;

fn portal() -> Site {
    let site = Site::with(include_str!("../pages/redaction/login.html"));
    site.page("/home", include_str!("../pages/redaction/invoices.html"));
    site
}

/// A run that logs in with `password`, and reads the table.
fn chore(site: &Site, password: &str) -> Value {
    json!({"op": "run", "timeoutMs": 60_000, "steps": [
        {"op": "open", "url": site.url()},
        {"op": "fill", "label": "Password", "value": password},
        {"op": "press", "key": "Enter"},
        {"op": "extract.text", "as": "text"},
        {"op": "extract.table", "format": "csv", "as": "table"},
    ]})
}

#[test]
fn a_guessable_password_is_redacted_from_the_url_and_the_data_stays_exact() {
    let (site, node) = (portal(), Node::new(""));
    let outputs = node.ok(chore(&site, "2026"))["outputs"].take();
    let table = &outputs["table"];
    assert_eq!(table["rows"][0], json!(["INV-2026-002", "2026", "key-7Hq2x9"]));
    has(String::from_utf8(fetch(&node, &table["artifact"])).unwrap(), "INV-2026-002,2026,");
    assert!(table["redactedCells"].is_null());
    has(&outputs["text"]["text"], "INV-2026-003");
    assert_eq!(table["page"]["title"], "Invoices of 2026");
    has(&table["page"]["url"], "/home?p=[secret]");
    lacks(node.everything(), "p=2026");
}

#[test]
fn a_run_fails_on_a_table_that_a_secret_has_altered() {
    let (site, node) = (portal(), Node::new(""));
    let failed = node.fails(chore(&site, "key-7Hq2x9"), "INCOMPLETE");
    has(&failed["errorMessage"], "redacted from 1 of the cells");
    let table = &failed["result"]["outputs"]["table"];
    assert_eq!((&table["redactedCells"], &table["rows"][0][2]), (&json!(1), &json!("[secret]")));
    assert_eq!(table["artifact"]["name"], "table.incomplete.csv");
}

#[test]
fn a_run_passes_a_table_that_the_operators_mask_has_altered_and_counts_its_cells() {
    let (site, node) = (portal(), Node::new("policy.mask = ['1[3-9][0-9]{9}']"));
    let run = node.ok(chore(&site, "2026"));
    let table = &run["outputs"]["table"];
    assert_eq!((&table["redactedCells"], &table["rows"][1][2]), (&json!(1), &json!("[masked]")));
    has(&run["warnings"], "masked data");
}

#[test]
fn a_browser_gets_only_the_variables_that_it_needs() {
    use std::os::unix::fs::PermissionsExt;

    let mut home = Home::new("");
    let (program, seen) = (home.path("browser"), home.path("seen"));
    std::fs::write(&program, format!("#!/bin/sh\nenv > {seen:?}\n")).unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    home.configure(&format!("browser.program = {program:?}"));
    home.env.extend(["USER_PASSWORD", "HOME_TOKEN", "TAX_PIN"].map(|name| (name, "kept out".into())));
    home.env.push(("XDG_SESSION_TYPE", "x11".into()));
    let node = home.start();
    node.fails(json!({"op": "open"}), "BROWSER_UNAVAILABLE");
    let variables = std::fs::read_to_string(seen).unwrap();
    has(&variables, "XDG_SESSION_TYPE=x11");
    lacks(&variables, "kept out");
}
