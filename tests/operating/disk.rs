//! The three laws on a disk that takes no writes.

use crate::harness::*;
use rustix::process::Signal;
use std::fs;

/// A node whose one session waits at a gate.
fn at_gate() -> (Site, Node, Value) {
    let (site, node) = (Site::with("<h1>Log in</h1>"), Home::on_small_disk("").start());
    let gate = node.open(site.url()).ok("human.request", json!({}));
    (site, node, gate)
}

fn snapshot_of(gate: &Value) -> Value {
    json!({"op": "snapshot", "sessionId": gate["sessionId"]})
}

fn healthz(node: &Node) -> u16 {
    http().get(format!("{}/healthz", node.url)).send().unwrap().status().as_u16()
}

#[test]
fn a_veto_on_a_full_disk_kills_the_browser_and_outlasts_a_kill() {
    let (site, node, gate) = at_gate();
    node.fill_disk();
    assert_eq!(success(node.resume(&gate, "cancelled"))["frozen"], true);
    until("the browser is dead", || node.home.browsers().is_empty());
    node.fails(snapshot_of(&gate), "SESSION_FROZEN");
    assert_eq!(node.ok(json!({"op": "gates", "state": "pending"}))["gates"], json!([]));
    assert_eq!(node.ok(json!({"op": "gates", "state": "cancelled"}))["gates"].as_array().unwrap().len(), 1);

    let home = node.stop(Signal::KILL);
    home.free_disk();
    let node = home.start();
    node.fails(snapshot_of(&gate), "SESSION_FROZEN");
    failure(node.resume(&gate, "confirmed"), "GATE_CLOSED");
    assert_eq!(site.to("/").len(), 1);
}

#[test]
fn a_veto_that_the_disk_did_not_take_says_so_and_is_stored_once_there_is_room() {
    let (_site, node, gate) = at_gate();
    node.limit_files(Some(0));
    let freeze = json!({"op": "session.freeze", "sessionId": gate["sessionId"], "comment": "wrong account"});
    has(&node.ok(freeze)["warnings"], "has not taken the record");
    node.free_disk();
    let node = node.stop(Signal::KILL).start();
    has(&node.fails(snapshot_of(&gate), "SESSION_FROZEN")["errorMessage"], "wrong account");
}

#[test]
fn stop_fails_if_the_disk_does_not_take_the_last_write() {
    let (_site, node, _gate) = at_gate();
    node.limit_files(Some(0));
    let (ok, said) = node.home.cli(&["stop"]);
    assert!(!ok, "{said}");
    has(said, "the node has stopped, but its store could not be written");
}

#[test]
fn a_yes_on_a_full_disk_is_stored_or_refused() {
    let (_site, node, gate) = at_gate();
    node.fill_disk();
    let answer = node.resume(&gate, "confirmed");
    // Only a real disk has the reserve to give.
    if has_real_disk() {
        success(answer);
    } else {
        failure(answer, "UNDELIVERABLE");
        node.free_disk();
        success(node.resume(&gate, "confirmed"));
    }
    let home = node.stop(Signal::KILL);
    home.free_disk();
    assert_eq!(home.start().ok(json!({"op": "gates"}))["gates"][0]["state"], "CONFIRMED");
}

#[test]
fn a_failed_store_is_shown_takes_no_work_and_recovers_by_itself() {
    let (site, node) = (Site::with("<button onclick=hit('paid')>Pay</button>"), Home::on_small_disk("").start());
    let tab = node.open(site.url());
    node.fill_disk();
    node.until_health_is(false);
    assert!(node.ok(json!({"op": "health"}))["storeFault"].is_string());
    assert_eq!(healthz(&node), 503);
    node.subscribe("a2a/roster/+");
    node.heard.wait(|heard| heard.message["storeFault"].is_string() && heard.message["maxSessions"] == 0);
    has(node.home.cli(&["roster"]).1, "its store has failed");
    node.fails(json!({"op": "open"}), "UNDELIVERABLE");
    assert_eq!(tab.fails("click", json!({"text": "Pay"}), "UNDELIVERABLE")["retryable"], true);
    has(tab.snapshot(), "Pay");

    node.free_disk();
    assert_eq!(healthz(&node), 200);
    tab.click("Pay");
    assert_eq!(site.told(), ["paid"]);
    node.open(site.url());
    let node = node.stop(Signal::KILL).start();
    assert!(node.ok(json!({"op": "roster"}))["nodes"][0]["storeFault"].is_null());
}

#[test]
fn the_audit_log_has_every_line_whole_after_a_write_that_was_cut_short() {
    let node = Node::new("");
    let log = node.home.path("data/audit/audit.jsonl");
    node.ok(json!({"op": "ping"}));
    node.limit_files(Some(fs::metadata(&log).unwrap().len() + 20));
    let ids: Vec<String> = (0..3).map(|_| node.send(json!({"op": "ping"}))).collect();
    node.until_health_is(false);
    node.free_disk();
    let lines = fs::read_to_string(log).unwrap();
    let records: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for id in ids {
        assert_eq!(records.iter().filter(|record| record["requestId"] == id).count(), 1);
    }
}

#[test]
fn a_full_disk_at_the_start_is_not_called_damage() {
    let node = Home::on_small_disk("").start();
    node.fill_disk();
    let home = node.stop(Signal::KILL);
    let mut serve = home.command(&["serve"]);
    if !has_real_disk() {
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", "ulimit -f 0; exec \"$@\"", "sh"]).arg(serve.get_program()).args(serve.get_args());
        limited.current_dir(home.dir.path());
        serve = limited;
    }
    let mut refused = Process::start(&mut serve);
    refused.line("cannot be written");
    assert!(!refused.ends_well());
    lacks(refused.output(), "damaged");
    home.free_disk();
    home.start().until_health_is(true);
}

#[test]
#[ignore = "it needs a disk that can be filled; scripts/faults runs it"]
fn a_download_is_stopped_before_it_fills_the_disk() {
    let (site, node) = (Site::with("<a href=/big>Big</a><a href=/small>Small</a>"), Home::on_small_disk("").start());
    site.on("/big", |_| attachment("big.bin", vec![7; 90 << 20]));
    site.on("/small", |_| attachment("small.csv", "a,b"));
    let tab = node.open(site.url());
    has(&tab.fails("download", json!({"text": "Big"}), "QUOTA_EXCEEDED")["errorMessage"], "no room");
    node.until_health_is(true);
    assert_eq!(fetch(&node, &tab.ok("download", json!({"text": "Small"}))["artifact"]), b"a,b");
}

#[test]
fn a_file_can_be_deleted_on_a_full_disk() {
    let node = Home::on_small_disk("").start();
    let file = node.ok(json!({"op": "artifact.put", "name": "a.txt", "base64": "aGk="}))["artifact"].take();
    node.fill_disk();
    node.until_health_is(false);
    assert_eq!(node.ok(json!({"op": "artifact.delete", "artifactId": file["artifactId"]}))["deleted"], true);
    assert!(!fs::exists(text(&file["path"])).unwrap());
    node.fails(json!({"op": "artifact.get", "artifactId": file["artifactId"]}), "NOT_FOUND");
}
