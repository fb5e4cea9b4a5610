//! Loops in a real browser: rows that move, forms that refuse, and records from files.

use crate::harness::*;
use parking_lot::Mutex;
use std::{fs, sync::Arc};

fn run(node: &Node, flow: Value) -> Value {
    node.ask(json!({"op": "run", "timeoutMs": 80_000, "flow": flow}))
}

fn column(run: &Value, key: &str) -> Value {
    run["outputs"]["report"]["records"].as_array().unwrap().iter().map(|line| line[key].clone()).collect()
}

/// A list whose query is not in its address. It shows five rows: under "Open" those from 3 to 14 that are not settled.
fn queue() -> Site {
    let site = Site::with(include_str!("../pages/loops/queue.html"));
    let open = Arc::new(Mutex::new(Vec::from_iter(3..15)));
    let shown = open.clone();
    site.on("/rows", move |hit| {
        let rows = if hit.param("state").unwrap() == "Open" { shown.lock().clone() } else { vec![101, 102] };
        axum::Json(json!(rows[..rows.len().min(5)]))
    });
    site.on("/settle", move |hit| open.lock().retain(|no| Some(no.to_string()) != hit.param("no")));
    site.on("/detail", |hit| html(&format!("<h1>Detail {}</h1>", hit.param("no").unwrap())));
    site
}

fn over_open_rows(site: &Site, steps: Value) -> Value {
    let each = json!({"op": "each", "rowsOf": {}, "item": "row", "key": "${row.No}", "as": "report", "onError": "continue", "steps": steps});
    json!([{"op": "open", "url": site.url()}, {"op": "select", "label": "State", "value": "Open"}, {"op": "click", "text": "Query"}, each])
}

fn settled(site: &Site) -> Vec<u32> {
    site.to("/settle").iter().map(|hit| hit.param("no").unwrap().parse().unwrap()).collect()
}

#[test]
fn a_list_that_loses_its_done_rows_and_fills_up_is_worked_to_its_end() {
    let (site, node) = (queue(), Node::new(""));
    let steps = over_open_rows(&site, json!([{"op": "click", "row": "${row.No}", "text": "Settle", "submits": true}]));
    assert_eq!(success(run(&node, json!({"steps": steps})))["items"]["done"], 12);
    assert_eq!(settled(&site), Vec::from_iter(3..15));
}

#[test]
fn the_tabs_that_items_open_do_not_pile_up() {
    let (site, node) = (queue(), Node::new("limits.max_tabs = 2"));
    let read = json!([{"op": "click", "row": "${row.No}", "text": "Detail", "as": "link"}, {"op": "tabs", "action": "switch", "tab": "${link.newTabs[0].tab}"}, {"op": "expect", "that": {"text": "Detail ${row.No}"}}]);
    assert_eq!(success(run(&node, json!({"steps": over_open_rows(&site, read)})))["items"]["done"], 5);
}

#[test]
fn rows_of_another_query_are_never_taken_for_the_loops() {
    let (site, node) = (queue(), Node::new(""));
    let steps = json!([{"op": "click", "row": "${row.No}", "text": "Settle"}, {"op": "navigate", "history": "reload"}]);
    let failed = failure(run(&node, json!({"steps": over_open_rows(&site, steps)})), "INCOMPLETE")["result"].take();
    has(&failed["failures"][0]["error"], "if the site forgets the query");
    has(&failed["warnings"], "2 other rows");
    assert_eq!(settled(&site), [3]);
}

#[test]
fn after_a_login_the_query_is_made_again_and_a_one_time_code_is_typed() {
    let (site, home) = (queue(), Home::new(""));
    fs::write(home.path("key"), "GEZD GNBV GY3T QOJQ").unwrap();
    home.configure(&format!("secrets.otp = {{file = {:?}, totp = true, domains = ['127.0.0.1']}}", home.path("key")));
    let node = home.start();
    site.page("/login", "<form action=/><label>Code <input name=code></label></form>");
    let has_logged_out = Mutex::new(false);
    site.on("/step", move |hit| {
        let logs_out = hit.param("no").unwrap() == "5" && !std::mem::replace(&mut *has_logged_out.lock(), true);
        redirect(302, if logs_out { "/login" } else { "/detail?no=0" })
    });
    let login = json!({"when": {"url": "/login"}, "steps": [{"op": "fill", "label": "Code", "secret": "otp"}, {"op": "press", "key": "Enter"}]});
    let again = json!([{"op": "navigate", "url": site.url()}, {"op": "select", "label": "State", "value": "Open"}, {"op": "click", "text": "Query"}]);
    let visit = json!([{"op": "navigate", "url": site.at("/step?no=${row.No}")}, {"op": "extract.text"}, again[0], again[1], again[2]]);
    let done = success(run(&node, json!({"login": login, "steps": over_open_rows(&site, visit)})));
    assert_eq!(column(&done, "key"), json!(["3", "4", "5", "6", "7"]));
    assert_eq!(site.to("/step").iter().map(|hit| hit.param("no").unwrap()).collect::<String>(), "345567");
    let code = site.to("/").iter().find_map(|hit| hit.param("code")).unwrap();
    assert!(code.len() == 6 && code.parse::<u32>().is_ok(), "{code}");
}

#[test]
fn cards_are_items_too() {
    let card = |no: u32| {
        format!("<div class=card><h3>No {no}</h3><p>Text {no}</p><button onclick=\"hit('{no}')\">Take</button></div>")
    };
    let (site, node) = stage(&(1..=3).map(card).collect::<String>());
    let rows = json!({"selector": ".card", "fields": {"Title": {"selector": "h3"}}});
    let each = json!({"op": "each", "rowsOf": rows, "key": "${item.Title}", "steps": [{"op": "click", "row": "${item.Title}", "text": "Take"}]});
    success(run(&node, json!({"steps": [{"op": "open", "url": site.url()}, each]})));
    assert_eq!(site.told(), ["1", "2", "3"]);
}

fn entering(site: &Site, expect: Value) -> Value {
    let note =
        json!({"op": "if", "when": "${row.Note}", "steps": [{"op": "fill", "label": "Note", "value": "${row.Note}"}]});
    let steps = json!([{"op": "fill", "label": "No", "value": "${row.No}"}, note, {"op": "click", "text": "Save", "submits": true}, expect]);
    let each = json!({"op": "each", "in": "${rows}", "item": "row", "key": "${row.No}", "once": "book", "onError": "continue", "as": "report", "steps": steps});
    json!({"steps": [{"op": "open", "url": site.url()}, each]})
}

#[test]
fn a_refused_record_has_the_sites_words_and_leaves_nothing_in_the_form() {
    let (site, node) = stage(include_str!("../pages/loops/form.html"));
    let mut flow =
        entering(&site, json!({"op": "expect", "that": {"text": "Saved"}, "refused": {"selector": ".wrong"}}));
    flow["inputs"] = json!({"rows": [{"No": "1", "Note": "a"}, {"No": "2", "Note": "b"}, {"No": "3", "Note": ""}]});
    let failed = failure(run(&node, flow), "INCOMPLETE")["result"].take();
    assert_eq!(column(&failed, "state"), json!(["done", "failed", "done"]));
    has(&failed["failures"][0]["error"], "the site has refused it: Period 2 is closed");
    assert_eq!(site.told(), ["1 a", "3"]);
    has(
        String::from_utf8(fetch(&node, &failed["outputs"]["report"]["artifact"])).unwrap(),
        "key,state,error\r\n1,done,",
    );
}

#[test]
fn the_command_takes_records_as_people_save_them() {
    let (site, home) = (Site::with(include_str!("../pages/loops/form.html")), Home::new(""));
    fs::write(home.path("enter.json"), entering(&site, json!({"op": "expect", "that": {"text": "Saved"}})).to_string())
        .unwrap();
    let text = "一月;\r\n;\r\nNo;Note\r\n007;=1+1 发票\r\n\r\n12345678901234567890;${today}\r\n";
    fs::write(home.path("gbk.csv"), encoding_rs::GBK.encode(text).0).unwrap();
    let enter = |more: &[&str]| home.cli(&[&["run", "enter.json", "--input", "rows=@gbk.csv"], more].concat());
    has(enter(&[]).1, "give --encoding");
    has(enter(&["--encoding", "gbk", "--dry-run"]).1, "0 done, 2 skipped");
    assert!(site.told().is_empty());
    assert!(enter(&["--encoding", "gbk"]).0);
    assert_eq!(site.told(), ["007 =1+1 发票", "12345678901234567890 ${today}"]);
    has(home.cli(&["ledger", "book", "--state", "done"]).1, "12345678901234567890");
    has(home.cli(&["runs", "--flow", "enter"]).1, "completed");
    has(home.cli(&["run", "enter.json", "--input", "rows=@none.csv"]).1, "none.csv");
    has(home.cli(&["check", "enter.json"]).1, "no input \"rows\"");
}

#[test]
fn records_too_many_for_a_request_reach_the_run_whole() {
    let home = Home::new("");
    let rows: String = (0..40_000).map(|no| format!("{no:08},some words of a remark\n")).collect();
    fs::write(home.path("many.csv"), format!("No,Note\n{rows}")).unwrap();
    let expect = json!({"op": "expect", "that": "${rows | length == 40000 and rows[-1].No == '00039999'}"});
    fs::write(home.path("count.json"), json!({"steps": [expect]}).to_string()).unwrap();
    let (ok, said) = home.cli(&["run", "count.json", "--input", "rows=@many.csv"]);
    assert!(ok, "{said}");
}

#[test]
fn a_call_under_one_message_id_is_done_once() {
    let (site, node) = stage("<button onclick=\"hit('paid')\">Pay</button>");
    let session = format!("sessionId={}", text(&node.open(site.url()).message("", json!({}))["sessionId"]));
    for _ in 0..2 {
        assert!(node.home.cli(&["call", "click", &session, "text=Pay", "--message-id", "pay-1"]).0);
    }
    assert_eq!(site.told(), ["paid"]);
}

#[test]
fn a_ledger_lives_on_one_node_and_a_run_from_any_other_goes_there() {
    let broker = Mosquitto::new();
    let nodes = broker.pair(("a", ""), ("b", ""));
    let each = json!({"op": "each", "in": ["1", "2"], "once": "book", "steps": [{"op": "ping"}]});
    let first = nodes[0].ok(json!({"op": "run", "steps": [each], "headers": {"toNodeId": "b"}}));
    assert_eq!(first["items"]["done"], 2);
    until("both nodes know of the ledger", || {
        let roster = nodes[0].ok(json!({"op": "roster", "headers": {"toNodeId": "a"}}));
        roster["nodes"].as_array().unwrap().iter().any(|node| node["holdings"].is_array())
    });
    for _ in 0..6 {
        assert_eq!(nodes[0].ok(json!({"op": "run", "steps": [each]}))["items"]["skipped"], 2);
        assert_eq!(nodes[0].ok(json!({"op": "ledger", "name": "book"}))["entries"][1]["state"], "done");
    }
    let entry = json!({"op": "ledger.set", "name": "book", "key": "3", "state": "done"});
    for mut request in [json!({"op": "run", "steps": [each]}), entry] {
        request["headers"] = json!({"toNodeId": "a"});
        // The broker gives the nodes their turns, so each of them takes one of these off the bus.
        for _ in 0..2 {
            has(&nodes[0].fails(request.clone(), "CONFLICT")["errorMessage"], "is on node b");
        }
    }
    let runs = nodes[0].ok(json!({"op": "runs", "fleet": true}));
    assert_eq!(runs["runs"].as_array().unwrap().len(), 7, "{runs}");
}

/// A list of which a POST shows only `mine`. A row that is done leaves it, and the site then forgets the query.
fn forgetful_list() -> Site {
    let site = Site::new();
    let open = Arc::new(Mutex::new(vec!["mine1", "mine2", "other1", "other2"]));
    let shown = open.clone();
    site.on("/list", move |hit| {
        let row = |no: &&str| format!("<tr><td>{no}<td><form action=/settle><button name=no value={no}>Settle</button></form>");
        let rows: String = shown.lock().iter().filter(|no| hit.body.is_empty() || no.starts_with("mine")).map(row).collect();
        html(&format!("<form method=post action=/list#found><button name=only>Query</button></form><table><thead><tr><th>No<th>Do<tbody>{rows}</table>"))
    });
    site.on("/settle", move |hit| {
        open.lock().retain(|no| Some(no.to_string()) != hit.param("no"));
        redirect(303, "/list")
    });
    site
}

#[test]
fn rows_that_show_once_the_site_has_forgotten_the_query_are_not_done() {
    let (site, node) = (forgetful_list(), Node::new(""));
    let settle = json!({"op": "click", "row": "${item.No}", "text": "Settle", "submits": true});
    let each = json!({"op": "each", "rowsOf": {}, "key": "${item.No}", "steps": [settle]});
    success(run(
        &node,
        json!({"steps": [{"op": "open", "url": site.at("/list")}, {"op": "click", "text": "Query"}, each]}),
    ));
    assert_eq!(Vec::from_iter(site.to("/settle").iter().map(|hit| hit.param("no").unwrap())), ["mine1", "mine2"]);
}

#[test]
fn what_a_failed_item_has_typed_is_not_sent_with_the_next() {
    let form = "<form action=/save><label>No <input name=no></label><label>Note <input name=note></label><button>Save</button></form>";
    let (site, node) = stage(&format!("{form}<table><tr><th>No<th>Kind<tr><td>A<td>x<tr><td>B<td>y</table>"));
    site.page("/save", "<p role=alert>Saved, no. 17</p>");
    let spoil = json!([{"op": "fill", "label": "Note", "value": "of A"}, {"op": "expect", "that": "${false}"}]);
    let steps = json!([
        {"op": "if", "when": "${item.No == 'A'}", "steps": spoil},
        {"op": "fill", "label": "No", "value": "${item.No}"},
        {"op": "click", "text": "Save", "submits": true},
        {"op": "expect", "that": {"text": "Saved", "waitMs": 100}, "refused": {"selector": "[role=alert]"}},
    ]);
    for (key, items) in [("rowsOf", json!({})), ("in", json!([{"No": "A"}, {"No": "B"}]))] {
        let each = json!({"op": "each", key: items, "key": "${item.No}", "onError": "continue", "as": "report", "steps": steps});
        let reply = run(&node, json!({"steps": [{"op": "open", "url": site.at("/#/new")}, each]}));
        // An alert that may well mean "saved" is no refusal.
        assert_eq!(column(&failure(reply, "INCOMPLETE")["result"], "state"), json!(["failed", "unknown"]));
    }
    assert_eq!(Vec::from_iter(site.to("/save").into_iter().map(|hit| hit.query)), ["no=B&note="; 2]);
}
