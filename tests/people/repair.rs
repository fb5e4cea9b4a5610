//! A step whose element has changed: it heals by its hints, or a person points at the element.

use crate::harness::*;
use crate::people::console::assert_accessible;
use crate::people::person::View;
use crate::people::teaching::{point, post, serve_claims};
use rustix::process::Signal;

/// Exports one op as it was done on `page`.
fn exported(site: &Site, node: &Node, page: &str, op: &str, parameters: Value) -> Value {
    let tab = node.open(site.page("/", page));
    tab.ok(op, parameters);
    let mut flow = tab.ok("session.export", json!({}))["flow"].take();
    tab.ok("close", json!({}));
    flow["steps"][1]["waitMs"] = json!(0);
    flow
}

fn button(attributes: &str, words: &str) -> String {
    format!("<a href=/a>Home</a><button {attributes} onclick=\"hit(textContent)\">{words}</button><a href=/b>Help</a>")
}

#[test]
fn a_rule_or_a_submit_is_never_guessed() {
    let (site, node) = (Site::new(), Node::new(""));
    let mut flow = exported(&site, &node, &button("id=go name=go", "Release"), "click", json!({"text": "Release"}));
    site.page("/", &button("id=go name=go", "Let it go"));
    has(&node.ok(json!({"op": "run", "flow": flow}))["warnings"], "hints agree");
    for rule in ["Release", "Let it go"] {
        node.reload(&format!("policy.confirm = [{{op = 'click', name = '{rule}'}}]"));
        has(node.fails(json!({"op": "run", "flow": flow}), "ELEMENT_NOT_FOUND"), "never guessed");
    }
    node.reload("");
    flow["steps"][1]["submits"] = json!(true);
    node.fails(json!({"op": "run", "flow": flow}), "ELEMENT_NOT_FOUND");
    assert_eq!(site.told(), ["Release", "Let it go"]);
}

#[test]
fn an_export_has_no_generated_id_and_no_bare_position() {
    let icons = "<i style='cursor: pointer; padding: 9px' id=el-id-17-1></i><i style='cursor: pointer; padding: 9px' class=gear id=el-id-17-2></i>";
    let (site, node) = stage(icons);
    let click = |selector: &str| {
        let tab = node.open(site.url());
        let reference = ref_in(&text(&tab.ok("snapshot", json!({"selector": selector}))["text"]), "clickable");
        tab.ok("click", json!({"ref": reference}));
        tab.ask("session.export", json!({}))
    };
    assert_eq!(success(click(".gear"))["flow"]["steps"][1]["selector"], "i.gear");
    has(failure(click("#el-id-17-1"), "INCOMPLETE"), "no name to find it by");
}

fn stuck_at(node: &Node, id: &str) -> Value {
    let gate = success(node.reply(id))["gate"].take();
    assert_eq!(gate["kind"], "repair");
    node.notified(&gate, "PENDING")
}

#[test]
fn a_person_points_at_what_a_stuck_step_means_and_its_flow_gets_a_new_version() {
    let (site, node, person) = (Site::new(), Node::new(""), Node::new("policy.allow_evaluate = true"));
    let mut flow = exported(&site, &node, &button("", "Search"), "click", json!({"text": "Search"}));
    flow["onStuck"] = json!("person");
    node.ok(json!({"op": "flow.put", "name": "chore", "flow": flow}));
    let request = json!({"op": "run", "flow": "chore"});
    node.ok(request.clone());
    site.page("/", &button("style='position: fixed; inset: 0; width: 100%'", "Look up"));

    let id = node.send(request.clone());
    success(node.resume(&stuck_at(&node, &id), "skipped"));
    has(failure(node.last_status(&id), "ELEMENT_NOT_FOUND"), "not repaired");

    let id = node.send(request.clone());
    let page = person.open(text(&stuck_at(&node, &id)["gateUrl"]));
    page.shows("A step cannot find “Search”");
    page.shows("The page when the step last worked");
    page.ok("click", json!({"selector": "#view.drawn", "waitMs": 25_000}));
    page.shows(json!({"selector": "#pointed"}));
    assert_accessible(&page, "light");
    assert_eq!(site.told().len(), 2);
    page.click("Try the step again");
    has(success(node.last_status(&id)), "version 2");
    assert_eq!(node.ok(request)["warnings"], Value::Null);
    assert_eq!(site.told(), ["Search", "Search", "Look up", "Look up"]);
}

#[test]
fn a_repair_in_a_loop_keeps_to_each_row_and_outlives_a_restart() {
    let (site, home) = (Site::new(), Home::new(&format!("http.listen = '127.0.0.1:{}'", free_port())));
    let node = home.start();
    serve_claims(&site, &[("C-1", "1.00"), ("C-2", "2.00")], "View");
    let steps = json!([{"op": "click", "row": "${item.Claim}", "text": "Open", "waitMs": 0}, {"op": "click", "text": "Approve"}]);
    let each = json!({"op": "each", "rowsOf": {}, "key": "${item.Claim}", "steps": steps});
    node.ok(json!({"op": "flow.put", "name": "inner", "flow": {"steps": [each]}}));
    let flow =
        json!({"onStuck": "person", "steps": [{"op": "open", "url": site.url()}, {"op": "flow", "name": "inner"}]});
    node.ok(json!({"op": "flow.put", "name": "outer", "flow": flow}));
    let id = node.send(json!({"op": "run", "flow": "outer"}));
    let gate = stuck_at(&node, &id);
    has(post(&gate, "point", json!({"pointing": "repair", "x": 310, "y": 100})), "not in the row");
    point(&gate, "repair", 310, 60);

    let node = node.stop(Signal::KILL).start();
    until("the page is back", || node.resume(&gate, "confirmed")["success"] == true);
    until("the run has ended", || node.ok(json!({"op": "runs"}))["runs"][0]["status"] == "completed");
    assert_eq!(site.told(), ["C-1 ", "C-2 "]);
    let step = node.ok(json!({"op": "flow.get", "name": "inner", "version": 2}))["flow"]["steps"][0]["steps"][0].take();
    assert_eq!((&step["row"], &step["name"]), (&json!("${item.Claim}"), &json!("View")));
}

#[test]
fn a_submit_that_is_stuck_cannot_be_pressed_by_hand() {
    let (site, node) =
        stage(&button("style='position: fixed; inset: 0; width: 100%' onmousemove=\"hit('moved')\"", "Send it"));
    let steps =
        json!([{"op": "open", "url": site.url()}, {"op": "click", "text": "Pay", "waitMs": 0, "submits": true}]);
    let id = node.send(json!({"op": "run", "flow": {"onStuck": "person", "steps": steps}}));
    let gate = stuck_at(&node, &id);
    let mut view = View::open(&gate);
    view.click(50, 50);
    view.send(json!({"type": "move", "x": 60, "y": 60, "held": false}));
    site.wait_told("moved");
    point(&gate, "repair", 50, 50);
    success(node.resume(&gate, "confirmed"));
    has(success(node.last_status(&id)), "no stored one");
    assert_eq!(site.told().iter().filter(|told| *told == "Send it").count(), 1);
}
