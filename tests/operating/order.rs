//! One caller's requests for one session run in their order, and a veto before them all.

use crate::harness::*;
use crate::operating::fleet::status_at;

const SETTINGS: &str = "limits = {rate_limits = false, max_queued_ops = 1000}";

fn wait_until_they_know_each_other(a: &Node, b: &Node) {
    until("they know each other", || {
        status_at(a, &b.id)["keepsOrder"] == true && status_at(b, &a.id)["keepsOrder"] == true
    });
}

/// Sends forms without waiting for any reply, and checks that each went out once, with its own value.
fn check_forms_go_out_in_order(a: &Node, b: &Node) {
    let site = Site::with(include_str!("../pages/order/form.html"));
    wait_until_they_know_each_other(a, b);
    let (tab, mut random) = (a.open(site.url()), seeded());
    let amounts: Vec<String> = (0..setting("FAULT_FORMS", 20)).map(|at| format!("{at}.00")).collect();
    let mut ids = Vec::new();
    for amount in &amounts {
        ids.push(a.send(tab.message("fill", json!({"label": "Amount", "value": amount, "timeoutMs": 600_000}))));
        // These change which node the broker deals the next one to.
        ids.extend((0..random(3)).map(|_| a.send(json!({"op": "ping"}))));
        ids.push(a.send(tab.message("click", json!({"text": "Send", "timeoutMs": 600_000}))));
    }
    for id in &ids {
        success(a.reply(id));
    }
    assert_eq!(site.told(), amounts);
    let answers =
        |id: &String| a.heard.all().iter().filter(|heard| heard.message["headers"]["requestId"] == *id).count();
    assert!(ids.iter().all(|id| answers(id) == 1));
}

#[test]
fn requests_through_the_agents_inbox_keep_their_order_in_a_fleet() {
    let broker = Mosquitto::new();
    check_forms_go_out_in_order(&broker.node("a", SETTINGS), &broker.node("b", SETTINGS));
}

#[test]
fn they_do_so_on_the_embedded_broker_too() {
    let a = Node::new(SETTINGS);
    let b = Node::new(&format!("{SETTINGS}\nmqtt.broker = 'mqtt://127.0.0.1:{}'", a.port));
    check_forms_go_out_in_order(&a, &b);
}

#[test]
fn a_click_waits_for_the_upload_of_another_nodes_file() {
    let (site, broker) = (Site::with(include_str!("../pages/order/form.html")), Mosquitto::new());
    let (a, b) = (broker.node("a", ""), broker.node("b", ""));
    wait_until_they_know_each_other(&a, &b);
    let put = json!({"op": "artifact.put", "name": "a.txt", "base64": "aGk=", "headers": {"toNodeId": "b"}});
    let file = a.ok(put)["artifact"].take();
    let tab = a.open_with(json!({"url": site.url(), "headers": {"toNodeId": "a"}}));
    a.send(tab.message("upload", json!({"selector": "#file", "artifactIds": [file["artifactId"]]})));
    tab.click("Send");
    assert_eq!(site.told(), ["a.txt"]);

    // The copy that was made for it does not outlive the file.
    a.ok(json!({"op": "artifact.delete", "artifactId": file["artifactId"]}));
    tab.fails("upload", json!({"selector": "#file", "artifactIds": [file["artifactId"]]}), "NOT_FOUND");
}

#[test]
fn a_click_waits_for_the_run_that_was_sent_before_it() {
    let (site, node) = stage(include_str!("../pages/order/form.html"));
    let tab = node.open(site.url());
    let fill = |value: &str| json!({"op": "fill", "label": "Amount", "value": value});
    node.send(tab.message("run", json!({"steps": [fill("1"), fill("2")]})));
    tab.click("Send");
    assert_eq!(site.told(), ["2"]);
}

#[test]
fn a_veto_overtakes_a_burst() {
    const BURST: usize = 1000;
    let (site, broker) = (Site::with("<h1>Log in</h1>"), Mosquitto::new());
    let node = broker.node("a", SETTINGS);
    let gate = node.open(site.url()).ok("human.request", json!({}));
    let start = node.heard.len();
    let burst: Vec<String> = (0..BURST).map(|_| node.send(json!({"op": "capabilities"}))).collect();
    assert_eq!(success(node.resume(&gate, "cancelled"))["frozen"], true);
    let is_the_vetos = |heard: &Heard| heard.message["payload"]["result"]["frozen"] == true;
    let answered_before = node.heard.all()[start..].iter().position(is_the_vetos).unwrap();
    assert!(answered_before < BURST / 2, "{answered_before}");
    success(node.reply(&burst[0]));
}
