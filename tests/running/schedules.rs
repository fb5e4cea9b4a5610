//! Stored flows that run by themselves, in a real browser and in a fleet.

use crate::harness::*;
use crate::operating::fleet::status_at;
use crate::people::notices::{body_of, channel};
use crate::people::person::View;
use axum::{Json, response::IntoResponse};
use calamine::Reader;
use std::fs;

const FLOW: &str = r#"
deliver = "books"
inputs = { site = "" }
login.when = { url = "/login" }
login.steps = [{ op = "human.request", message = "Please log in", until = { url = "/invoices" }, auto = true }]
steps = [
  { op = "open", url = "${site}invoices", profile = "tax" },
  { op = "click", text = "Query", waitMs = 200 },
  { op = "extract.table", format = "xlsx", fileName = "invoices" },
]
"#;

/// Its button is renamed once it has been used.
fn changing_portal() -> Site {
    let site = Site::new();
    site.page("/login", "<form action=/enter><input name=code aria-label=Code autofocus></form>");
    site.on("/enter", |_| ([("set-cookie", "in=1")], redirect(302, "/invoices")));
    let was_used = parking_lot::Mutex::new(false);
    site.on("/invoices", move |hit| {
        if hit.header("cookie") != "in=1" {
            return redirect(302, "/login").into_response();
        }
        if hit.param("month").is_some() {
            *was_used.lock() = true;
            return html("<table><tr><th>No<th>Amount<tr><td>007<td>12.50<tr><td>008<td>3.00</table>");
        }
        let name = if *was_used.lock() { "Query all" } else { "Query" };
        html(&format!("<h1>Invoices</h1><form><button name=month value=1>{name}</button></form>"))
    });
    site
}

/// The link at the end of the first message that has these words.
fn link_in(chat: &Site, wording: &str) -> String {
    let find = || {
        chat.to("/robot").iter().map(|hit| text(&body_of(hit)["text"]["content"])).find(|said| said.contains(wording))
    };
    until(wording, || find().is_some());
    find().unwrap().lines().last().unwrap().into()
}

#[test]
fn a_scheduled_chore_calls_its_clerk_delivers_and_next_time_shows_the_step_that_failed() {
    let (site, chat, home) = (changing_portal(), Site::new(), Home::new(""));
    let robot =
        channel("dingtalk", &chat.on("/robot", |_| Json(json!({"errcode": 0}))), "events = ['gate', 'run.failed']");
    home.configure(&format!("deliver.books.folder = {:?}\n{robot}", home.path("books")));
    fs::write(home.path("invoices.toml"), FLOW).unwrap();
    let node = home.start();
    has(node.home.cli(&["flows", "put", "invoices.toml"]).1, "Stored invoices, version 1");
    let input = format!("site={}", site.at("/"));
    let put = ["schedules", "put", "often", "--flow", "invoices", "--cron", "* * * * * *", "--input", &input];
    has(node.home.cli(&put).1, "often runs next at");

    let mut view = View::open(&json!({"gateUrl": link_in(&chat, "Please log in")}));
    view.enter("123456", "Enter");
    let failed = link_in(&chat, "invoices has failed");
    assert!(node.home.cli(&["schedules", "delete", "often"]).0);
    let mut book = calamine::open_workbook_auto(node.home.path("books/invoices.xlsx")).unwrap();
    assert_eq!(book.worksheet_range_at(0).unwrap().unwrap().rows().nth(2).unwrap()[0], "008");
    assert_eq!((fs::read_dir(node.home.path("books")).unwrap().count(), site.to("/enter").len()), (1, 1));

    let reader = Node::new("");
    let tab = reader.open(&failed);
    let shown = tab.ok("extract.text", json!({"selector": "#failed"}));
    for wording in ["steps[1]", "ELEMENT_NOT_FOUND", "Query all"] {
        has(&shown, wording);
    }
    let picture = http().get(failed.replace('?', "/1?")).send().unwrap();
    assert_eq!(picture.headers()["content-type"], "image/jpeg");
    assert!(http().get(failed.replace("token=", "token=0")).send().unwrap().status().is_client_error());
    let run_id = failed.split(['/', '?']).nth(4).unwrap();
    has(node.home.cli(&["runs", run_id]).1, "Query all");
}

#[test]
fn a_flow_and_its_schedule_live_on_one_node_of_a_fleet() {
    let broker = Mosquitto::new();
    let (a, b) = (broker.node("a", ""), broker.node("b", ""));
    until("they know each other", || {
        status_at(&a, "b")["status"] == "online" && status_at(&b, "a")["status"] == "online"
    });
    let to = |node: &Node, message: Value| node.reply(&node.send_to(&format!("a2a/node/{}/inbox", node.id), message));
    let put = json!({"op": "flow.put", "name": "check", "flow": {"steps": [{"op": "expect", "that": "${true}"}]}});
    success(to(&a, put.clone()));
    until("b knows of it", || status_at(&b, "a")["holdings"].is_array());
    for version in 2..6 {
        assert_eq!(a.ok(put.clone())["version"], version);
        assert!(text(&a.ok(json!({"op": "run", "flow": "check"}))["runId"]).starts_with("a."));
        a.ok(json!({"op": "schedule.put", "name": "yearly", "flow": "check", "cron": "0 9 1 1 *"}));
    }
    assert_eq!(a.ok(json!({"op": "schedules"}))["schedules"].as_array().unwrap().len(), 1);
    assert_eq!(success(to(&b, json!({"op": "schedules"})))["schedules"], json!([]));
}

#[test]
fn a_schedule_is_its_callers_own_and_the_operator_can_delete_it() {
    let node =
        Home::new("callers.a.token = 'token of a'\ncallers.b.token = 'token of b'").start_as("a", Some("token of a"));
    let ask = |token: &str, body: Value| node.api(token, "request", Some(body.to_string())).1["data"].take();
    success(ask(
        "token of a",
        json!({"op": "flow.put", "name": "check", "flow": {"steps": [{"op": "expect", "that": "${true}"}]}}),
    ));
    success(ask("token of a", json!({"op": "schedule.put", "name": "yearly", "flow": "check", "cron": "0 9 1 1 *"})));
    assert_eq!(success(ask("token of b", json!({"op": "schedules"})))["schedules"], json!([]));
    failure(ask("token of b", json!({"op": "flow.get", "name": "check"})), "NOT_FOUND");
    let delete = json!({"op": "schedule.delete", "name": "yearly", "owner": "a"});
    failure(ask("token of b", delete.clone()), "POLICY_DENIED");
    has(node.home.cli(&["schedules"]).1, "yearly (of a)");
    success(ask(&node.token, delete));
}
