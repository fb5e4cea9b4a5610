//! The live view as a browser, and what a gate's page says at its end. The person's browser is a second node's.

use crate::harness::*;
use crate::people::person::{View, gate_at};
use axum::http::StatusCode;
use rustix::process::Signal;

const PAGE: &str = include_str!("../pages/person/browser.html");

fn small_gate(node: &Node, site: &Site) -> Value {
    gate_at(&node.open_with(json!({"url": site.url(), "viewport": {"width": 600, "height": 400}})), json!({}))
}

/// A gate's page, with its live view drawn.
fn page_of<'a>(person: &'a Node, gate: &Value) -> Tab<'a> {
    let page = person.open(text(&gate["gateUrl"]));
    page.shows(json!({"selector": "#view.drawn"}));
    page
}

fn click_picture(page: &Tab, x: f64, y: f64) {
    let corner = page.ok("screenshot", json!({"selector": "#view"}));
    page.ok("click", json!({"x": corner["x"].as_f64().unwrap() + x, "y": corner["y"].as_f64().unwrap() + y}));
}

#[test]
fn a_click_on_a_native_popup_never_reaches_what_lies_beneath() {
    let ((site, node), person) = (stage(PAGE), Node::new(""));
    let gate = small_gate(&node, &site);
    let mut view = View::open(&gate);
    view.click(100, 15);
    view.hear(r#""kind":"select""#);
    view.click(100, 45);
    view.hear(r#""popup":null"#);

    let page = page_of(&person, &gate);
    click_picture(&page, 100.0, 15.0);
    page.shows(json!({"selector": "#options button", "nth": 2}));
    click_picture(&page, 100.0, 75.0);
    site.wait_told("b");
    view.click(100, 85);
    view.hear(r#""kind":"date""#);
    view.send(json!({"type": "pick", "value": "2026-02-28"}));
    site.wait_told("2026-02-28");
    assert_eq!(site.told(), ["b", "2026-02-28"]);
}

#[test]
fn a_code_fills_its_boxes_whether_pasted_or_typed_on_a_phone() {
    let (site, node) = stage(PAGE);
    for (kind, code) in [("paste", "482"), ("text", "913")] {
        let mut view = View::open(&small_gate(&node, &site));
        view.click(15, 120);
        view.send(json!({"type": kind, "text": code}));
        site.wait_told(code);
        view.click(100, 165);
        view.send(json!({"type": "paste", "text": format!("码 {code}")}));
        site.wait_told(&format!("pasted 码 {code}"));
    }
}

#[test]
fn a_wrong_link_names_its_host_and_back_undoes_it_and_a_file_can_be_given() {
    let ((site, node), person) = (stage(PAGE), Node::new(""));
    let gate = small_gate(&node, &site);
    let page = page_of(&person, &gate);
    click_picture(&page, 30.0, 240.0);
    page.shows("has not allowed these hosts: blocked.test");
    site.on("/broken", |_| (StatusCode::BAD_GATEWAY, "down"));
    click_picture(&page, 30.0, 360.0);
    page.shows("The page did not load: HTTP 502");
    page.ok("click", json!({"role": "button", "name": "Back"}));
    page.shows(json!({"selector": "#failure", "state": "hidden"}));

    click_picture(&page, 30.0, 200.0);
    let file = person.ok(json!({"op": "artifact.put", "name": "证书.txt", "base64": "a2V5"}));
    page.ok("upload", json!({"selector": "#file", "artifactIds": [file["artifact"]["artifactId"]], "waitMs": 25_000}));
    site.wait_told("证书.txt key");
    page.shows(json!({"selector": "#chooser", "state": "hidden"}));
    let forged = text(&gate["gateUrl"]).replace("?token=", "/file?name=x&token=0");
    assert_eq!(http().post(forged).body("x").send().unwrap().status(), 401);
}

#[test]
fn both_viewers_see_an_alert_and_the_session_goes_on_in_its_own_tab() {
    let (site, node) = (Site::with(PAGE), Node::new("policy.allow_evaluate = true"));
    site.page("/notice", "<h1>Notice</h1>");
    let tab = node.open(site.url());
    for (parameters, goes_on_at) in [
        (json!({}), site.url()),
        (json!({"until": {"text": "Wrong link", "waitMs": 0}}), site.url()),
        (json!({"until": {"url": "/notice"}}), site.at("/notice")),
    ] {
        // Otherwise nobody would be called.
        tab.ok("evaluate", json!({"script": "document.links[0].hidden = true; document.onclick = () => document.links[0].hidden = false; 0"}));
        let gate = gate_at(&tab, parameters);
        let (mut one, mut other) = (View::open(&gate), View::open(&gate));
        one.click(100, 325);
        one.hear("系统维护");
        other.hear("系统维护");
        drop(other);
        one.click(100, 285);
        one.hear(&format!(r#""type":"page","url":"{}""#, site.at("/notice")));
        success(node.resume(&gate, "confirmed"));
        assert_eq!(tab.ok("tabs", json!({}))["page"]["url"], goes_on_at);
    }
}

#[test]
fn stop_asks_once_and_is_sent_until_it_holds() {
    let ((site, person), home) =
        ((Site::with(PAGE), Node::new("")), Home::new(&format!("http.listen = '127.0.0.1:{}'", free_port())));
    let node = home.start();
    let gate = small_gate(&node, &site);
    let page = page_of(&person, &gate);
    let home = node.stop(Signal::KILL);
    page.shows(json!({"selector": "#picture.dead"}));
    page.click("Stop this session");
    page.ok("dialog", json!({"accept": true}));
    page.shows("not stopped yet");
    let node = home.start();
    page.shows("Stopped.");
    node.fails(json!({"op": "snapshot", "sessionId": gate["sessionId"]}), "SESSION_FROZEN");
}

#[test]
fn every_viewer_of_an_approval_reads_what_has_come_of_it_and_so_does_its_run() {
    let (site, node, person) =
        (Site::new(), Node::new("policy.confirm = [{op = 'click', name = 'Pay'}]"), Node::new(""));
    site.on("/broken", |_| StatusCode::INTERNAL_SERVER_ERROR);
    let fields = "<label>Payee <input name=to value=甲公司></label><label>Amount <input name=sum value=42></label>";
    for (form, verdict, of_run) in [
        ("action=/broken method=post>", "the site has answered with an error", "HTTP 500"),
        ("onsubmit=\"return confirm('Sure?')\">", "not finished", "DIALOG_OPEN"),
        ("><label>Note <input required></label>", "may not have gone through", "the form is not valid"),
    ] {
        let url = site.page("/form", &format!("<form {form}{fields}<button>Pay</button></form>"));
        let id = node.send(json!({"op": "run", "steps": [{"op": "open", "url": url}, {"op": "click", "text": "Pay"}]}));
        let gate = node.notified(&success(node.reply(&id))["gate"], "PENDING");
        assert_eq!(gate["held"]["gist"], "Amount 42, Payee 甲公司");
        let watcher = person.open(text(&gate["gateUrl"]));
        success(node.resume(&gate, "confirmed"));
        watcher.shows(verdict);
        has(http().get(text(&gate["gateUrl"])).send().unwrap().text().unwrap(), verdict);
        has(node.last_status(&id), of_run);
    }
}

#[test]
fn a_held_fill_shows_its_value_unless_that_is_a_password() {
    let site = Site::with("<label>Limit <input></label><label>PIN <input type=password></label>");
    let node = Node::new("policy.confirm = [{op = 'fill'}]");
    for (label, is_shown) in [("Limit", true), ("PIN", false)] {
        let (_, gate) = node.open(site.url()).held("fill", json!({"label": label, "value": "987650"}));
        assert_eq!(gate.to_string().contains("987650"), is_shown, "{gate}");
    }
}

#[test]
fn two_held_payments_in_rows_of_one_form_are_told_apart_by_their_rows() {
    let rows = "<tr><td>甲公司<td>10.00<td><button>Pay</button><tr><td>乙公司<td>20.00<td><button>Pay</button>";
    let site = Site::with(&format!(
        "<form><label>Amount over <input value=5></label><table><tr><th>To<th>Sum<th>{rows}</table></form>"
    ));
    let node = Node::new("policy.confirm = [{op = 'click', name = 'Pay'}]");
    for (row, other) in [("甲公司", "乙公司"), ("乙公司", "甲公司")] {
        let message = node.open(site.url()).held("click", json!({"row": row, "text": "Pay"})).1["held"]["gist"].take();
        has(&message, row);
        lacks(&message, other);
        lacks(&message, "Amount over");
    }
}

#[test]
fn fingers_slide_hold_and_pinch_and_composed_text_stays_in_its_field() {
    let (site, node) = stage(include_str!("../pages/person/phone.html"));
    let person = Node::new("policy.allow_evaluate = true");
    let page = page_of(&person, &small_gate(&node, &site));
    let run = |script: &str| page.ok("evaluate", json!({"script": script}))["value"].take();
    run(include_str!("../pages/person/fingers.js"));
    run("finger('down', 1, 20, 20), finger('move', 1, 120, 22), finger('move', 1, 220, 20), finger('up', 1, 220, 20)");
    site.wait_told("slid 20");
    run("finger('down', 1, 100, 70)");
    site.wait_told("held");
    run("finger('up', 1, 100, 70)");
    site.wait_told("let go");

    click_picture(&page, 100.0, 120.0);
    run("keys.onblur = () => keys.dispatchEvent(new CompositionEvent('compositionend')); keys.value = ' 张三'");
    click_picture(&page, 100.0, 170.0);
    site.wait_told("in second");
    site.wait_told("first 张三");
    assert_eq!(site.told()[3..].len(), 2);

    run("finger('down', 1, 280, 300), finger('down', 2, 320, 300), finger('move', 2, 400, 300)");
    assert_eq!(run("picture.clientWidth"), 1800);
    assert_eq!(site.told().len(), 5);
}

#[test]
fn a_line_that_stalls_is_shown_as_dead_until_it_is_back() {
    let ((site, node), person) = (stage(PAGE), Node::new(""));
    let page = page_of(&person, &small_gate(&node, &site));
    node.process.signal(Signal::STOP);
    page.shows("The connection is lost");
    page.shows(json!({"selector": "#picture.dead"}));
    node.process.signal(Signal::CONT);
    page.shows(json!({"selector": "#picture.dead", "state": "hidden"}));
}

#[test]
fn a_confirmation_names_its_row_and_a_stop_that_comes_too_late_says_so() {
    let site = Site::with(include_str!("../pages/person/deleting.html"));
    let node = Node::new("policy.confirm = [{op = 'click'}]");
    let read = |gate: &Value| http().get(text(&gate["gateUrl"])).send().unwrap().text().unwrap();
    let tab = node.open(site.url());
    let (_, opening) = tab.held("click", json!({"row": "乙公司", "text": "Delete"}));
    let whole = http().get(text(&opening["gateUrl"]).replace('?', "/whole?")).send().unwrap().bytes().unwrap();
    let height = u32::from_be_bytes(whole[20..24].try_into().unwrap());
    assert!(height > 2000, "{height}");
    success(node.resume(&opening, "confirmed"));
    has(read(&opening), "may ask for more: Delete this record?");

    let (_, confirming) = tab.held("click", json!({"text": "Yes"}));
    has(&confirming["held"]["gist"], "乙公司 20.00");
    success(node.resume(&confirming, "confirmed"));
    success(node.resume(&confirming, "cancelled"));
    assert_eq!(site.told(), ["deleted"]);
    has(read(&confirming), "carried out");
    has(read(&confirming), "stopped after that, which undoes nothing");
}
