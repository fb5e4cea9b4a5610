//! What an earlier version stored still opens, whole.

use crate::harness::*;
use rustix::process::Signal;

/// `data/format-1.tar.gz` holds a data folder with one of everything. It is never made anew.
fn format_1() -> Home {
    let home = Home::new("limits.keep_days = 1000000");
    let unpack = std::process::Command::new("tar")
        .args(["--no-same-owner", "-xzf"])
        .arg(repository("tests/data/format-1.tar.gz"))
        .current_dir(home.dir.path())
        .status();
    assert!(unpack.unwrap().success());
    home
}

fn check_is_whole(home: Home) {
    let site = Site::with("<script>hit(document.cookie)</script>");
    let ids: Value = serde_json::from_slice(&std::fs::read(home.path("ids.json")).unwrap()).unwrap();
    let node = home.start();
    assert_eq!(node.id, "format-1");
    node.fails(json!({"op": "snapshot", "sessionId": ids["frozen"]}), "SESSION_FROZEN");
    let run = node.ok(json!({"op": "run.status", "runId": ids["completed"]}));
    assert_eq!(fetch(&node, &run["outputs"]["table"]["artifact"]), "\u{feff}No,V\r\n007,甲\r\n".as_bytes());
    // This run waited at a gate whose time has long run out.
    until("the waiting run ends", || {
        node.ask(json!({"op": "run.status", "runId": ids["waiting"]}))["errorCode"] == "GATE_TIMEOUT"
    });
    let gates = node.ok(json!({"op": "gates"}))["gates"].take();
    assert_eq!(
        gates.as_array().unwrap().iter().map(|gate| text(&gate["state"])).collect::<Vec<_>>(),
        ["TIMEOUT", "CONFIRMED"]
    );
    assert_eq!((&gates[1]["held"]["op"], &gates[1]["outcome"]["success"]), (&json!("click"), &json!(true)));
    node.open_with(json!({"url": site.url(), "profile": "税务"}));
    assert_eq!(site.told(), ["login=1"]);
    let task = json!({"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": ids["a2a"]}});
    has(
        http()
            .post(format!("{}/a2a", node.url))
            .bearer_auth(&node.token)
            .body(task.to_string())
            .send()
            .unwrap()
            .text()
            .unwrap(),
        "TASK_STATE_COMPLETED",
    );
    lacks(node.process.output(), "damaged");
    node.stop(Signal::TERM);
}

#[test]
fn a_data_folder_of_format_1_opens() {
    check_is_whole(format_1());
}

#[test]
fn doctor_and_roster_do_not_upgrade_a_folder() {
    let home = format_1();
    has(home.cli(&["doctor"]).1, "belongs to node format-1");
    has(home.cli(&["roster"]).1, "format-1");
    assert!(!home.path("data/records").exists());
}

#[test]
fn a_kill_at_any_stage_of_the_upgrade_loses_nothing() {
    for stage in ["records", "records/records.sqlite-wal", "passes", "store.old", "store.gone", "reserve"] {
        let home = format_1();
        let upgrading = Process::start(&mut home.command(&["serve"]));
        let (sign, end) = (home.path("data").join(stage), home.path("data/reserve"));
        // A stage may last less than a millisecond, so this does not pause.
        while !sign.exists() && !end.exists() {
            lacks(upgrading.output(), ENDED);
        }
        drop(upgrading);
        check_is_whole(home);
    }
}
