//! Runs, kept logins, and the `run` command.

use crate::harness::*;
use crate::people::person::View;
use rustix::process::Signal;
use std::fs;

#[test]
fn a_whole_flow_is_checked_before_its_first_step() {
    let (site, node) = stage("page");
    let open = json!({"op": "open", "url": site.url()});
    let faults = [
        (json!({"op": "click", "txet": "a"}), "txet"),
        (json!({"op": "fill", "label": "a", "value": "${month}"}), "value: there is no input \"month\""),
        (json!({"action": "human.resume", "parameters": {}}), "never a step"),
        (json!({"op": "wait", "ms": 1, "optional": "maybe"}), "optional"),
        (open.clone(), "first step"),
    ];
    for (step, why) in faults {
        let message = text(&node.fails(json!({"op": "run", "steps": [open, step]}), "INVALID_PARAMS")["errorMessage"]);
        assert!(message.starts_with("steps[1]") && message.contains(why), "{message}");
    }
    node.fails(json!({"op": "run", "steps": [{"op": "snapshot"}]}), "INVALID_PARAMS");
    assert_eq!(site.hits.len(), 0);
}

#[test]
fn a_run_pauses_at_gates_goes_on_and_reports() {
    let site = Site::with(include_str!("../pages/flows/order.html"));
    let node = Node::new("policy.confirm = [{op = 'click', name = 'Pay'}]");
    let odd = "a&b=\"${q}\"";
    let steps = json!([
        {"op": "open", "url": site.at("/?q=${q}")}, {"op": "human.request"}, {"action": "fill", "parameters": {"label": "Q", "value": "${q}"}, "as": "filled"},
        {"op": "click", "text": "Missing", "waitMs": 0, "optional": true}, {"op": "click", "text": "Pay"}, {"op": "extract.text", "as": "page"},
    ]);
    let id = node.send(json!({"op": "run", "steps": steps, "inputs": {"q": odd}}));
    let run = success(node.reply(&id));
    assert_eq!((&run["status"], &run["step"], &run["gate"]["runId"]), (&json!("waiting"), &json!(1), &run["runId"]));
    success(node.resume(&run["gate"], "confirmed"));
    let approval = node.heard.wait(|heard| {
        heard.message["messageType"] == "TASK_STATUS"
            && heard.message["payload"]["result"]["gate"]["kind"] == "approval"
    });
    assert_eq!(site.told(), [odd]);
    success(node.resume(&node.notified(&approval.message["payload"]["result"]["gate"], "PENDING"), "confirmed"));
    let done = success(node.last_status(&id));
    assert_eq!((&done["status"], &done["outputs"]["filled"]["value"]), (&json!("completed"), &json!(odd)));
    assert_eq!((site.told(), site.to("/")[0].param("q")), (vec![odd.to_owned(), "paid".into()], Some(odd.into())));
    assert_eq!(node.ok(json!({"op": "run.status", "runId": run["runId"]})), done);
    assert_eq!(node.ok(json!({"op": "health"}))["sessions"], 0);
}

#[test]
fn a_run_ends_badly_in_each_way_and_does_no_more() {
    let (site, node) = stage(r#"<button onclick="hit('after')">After</button>"#);
    let start = |step: Value, timeout: u64| {
        node.send(json!({"op": "run", "timeoutMs": timeout, "steps": [{"op": "open", "url": site.url()}, step, {"op": "click", "text": "After"}]}))
    };
    let ends = |reply: Value, code: &str, status: &str| {
        let mut reply = failure(reply, code);
        assert_eq!((&reply["result"]["status"], &reply["retryable"]), (&json!(status), &json!(false)));
        reply["result"].take()
    };
    let failed = ends(
        node.reply(&start(json!({"op": "click", "text": "Missing", "waitMs": 0}), 60_000)),
        "ELEMENT_NOT_FOUND",
        "failed",
    );
    assert!(failed["step"] == 1 && fetch(&node, &failed["screenshot"]).starts_with(b"\xff\xd8"));
    ends(node.last_status(&start(json!({"op": "human.request", "timeoutSeconds": 1}), 1)), "GATE_TIMEOUT", "failed");
    let id = start(json!({"op": "human.request"}), 60_000);
    let run = success(node.reply(&id));
    success(node.resume(&run["gate"], "cancelled"));
    ends(node.last_status(&id), "CANCELLED", "cancelled");
    node.fails(json!({"op": "snapshot", "sessionId": run["sessionId"]}), "SESSION_FROZEN");
    for (step, timeout) in [(json!({"op": "human.request"}), 60_000), (json!({"op": "wait", "ms": 600_000}), 1)] {
        let id = start(step, timeout);
        assert_eq!(
            node.ok(json!({"op": "run.cancel", "runId": success(node.reply(&id))["runId"], "waitMs": 25_000}))["status"],
            "cancelled"
        );
        ends(node.last_status(&id), "CANCELLED", "cancelled");
    }
    let vetoed =
        json!({"op": "run", "timeoutMs": 60_000, "steps": [{"op": "open"}, {"op": "session.freeze"}, {"op": "close"}]});
    ends(node.ask(vetoed), "CANCELLED", "cancelled");
    let health = node.ok(json!({"op": "health"}));
    assert_eq!((site.told().len(), &health["sessions"], &health["pendingGates"]), (0, &json!(0), &json!([])));
}

#[test]
fn a_profile_keeps_the_login_sealed_and_not_from_a_frozen_session() {
    let (site, node) = stage(include_str!("../pages/flows/tells_login.html"));
    let set =
        |value: &str| site.page("/set", &include_str!("../pages/flows/sets_login.html").replace("{{value}}", value));
    let tab = node.open_with(json!({"url": set("first-login"), "profile": "税务"}));
    node.fails(json!({"op": "open", "profile": "税务"}), "PROFILE_BUSY");
    success(node.resume(&tab.ok("human.request", json!({})), "confirmed"));
    tab.go(set("after-veto"));
    tab.ok("session.freeze", json!({}));
    tab.ok("close", json!({}));
    let node = node.stop(Signal::KILL).start();
    let tab = node.open_with(json!({"url": site.url(), "profile": "税务"}));
    tab.go(set("second-login"));
    tab.go(site.elsewhere("/other"));
    tab.ok("close", json!({}));
    node.open_with(json!({"url": site.url(), "profile": "税务"})).ok("close", json!({}));
    lacks(node.home.stored(), "-login");
    has(node.home.cli(&["profiles"]).1, "税务");
    node.ok(json!({"op": "profile.forget", "profile": "税务"}));
    node.open_with(json!({"url": site.url(), "profile": "税务"}));
    assert_eq!(site.told(), ["c=first-login,first-login,first-login", "c=second-login,second-login,", ",,"]);
}

/// A home with one flow, saved as `FLOW.TOML` with a BOM and as `wide.txt` in UTF-16.
fn home_with_saved_flows() -> Home {
    let site = Site::new();
    let home = Home::new("");
    site.on("/", |hit| html(&include_str!("../pages/flows/day.html").replace("{{day}}", &hit.param("day").unwrap())));
    let toml = format!(
        "\u{feff}# 月报\r\n[inputs]\r\nday = 2026-01-31\r\n[[steps]]\r\nop = 'open'\r\nurl = '{}'\r\n[[steps]]\r\nop = 'extract.table'\r\nformat = 'CSV'\r\n",
        site.at("/?day=${day}")
    );
    fs::write(home.path("FLOW.TOML"), &toml).unwrap();
    fs::write(home.path("wide.txt"), toml.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    home
}

#[test]
fn the_run_command_reads_files_as_people_save_them_and_overwrites_nothing() {
    let home = home_with_saved_flows();
    for (args, file, day) in [
        (&["run", "FLOW.TOML"][..], "table.csv", "2026-01-31"),
        (&["run", "wide.txt", "--input", "day=二月"], "table (2).csv", "二月"),
    ] {
        let (ok, said) = home.cli(args);
        assert!(ok, "{said}");
        has(fs::read_to_string(home.path(file)).unwrap(), day);
    }
}

#[test]
fn the_run_command_says_why_it_cannot_run_a_file() {
    let home = home_with_saved_flows();
    fs::write(home.path("broken.json"), "{\"steps\": [,]}").unwrap();
    fs::write(home.path("noted.json"), "// monthly\n{\"steps\": []}").unwrap();
    for (args, why) in [
        (&["run", "FLOW.TOML", "--input", "dya=1"][..], "\"day\""),
        (&["run", "broken.json"], "line 1"),
        (&["run", "noted.json"], "neither JSON"),
        (&["run", "none.json"], "none.json"),
        (&["run", "FLOW.TOML", "--allow", "a.test"], "POLICY_DENIED"),
    ] {
        let (ok, said) = home.cli(args);
        assert!(!ok && said.contains(why), "{said}");
    }
}

#[test]
fn djangos_admin_comes_out_equal_to_its_database_and_the_second_run_calls_nobody() {
    let home = Home::new("");
    let port = free_port();
    let django = Process::start(
        python().arg(repository("tests/python/admin_site.py")).arg(home.dir.path()).arg(port.to_string()),
    );
    django.line("ready");
    let steps = json!([
        {"op": "open", "url": format!("http://127.0.0.1:{port}/admin/auth/user/"), "profile": "admin"},
        {"op": "human.request", "until": {"url": "/admin/auth/user/"}},
        {"op": "click", "selector": "a[href*='is_staff__exact=0']"},
        {"op": "extract.table", "next": "auto", "format": "csv", "as": "users"},
    ]);
    let node = home.start();
    let id = node.send(json!({"op": "run", "steps": steps, "timeoutMs": 80_000}));
    let gate = node.notified(&success(node.reply(&id))["gate"], "PENDING");
    let mut view = View::open(&gate);
    view.enter("clerk", "Tab");
    view.enter("a long password", "Enter");
    view.hear("Select user");
    success(node.resume(&gate, "confirmed"));
    let first = success(node.last_status(&id));
    node.heard.wait(|heard| heard.message["payload"]["result"]["progress"]["pages"].as_u64() > Some(1));
    let second = node.ok(json!({"op": "run", "steps": steps, "timeoutMs": 85_000}));
    let database: Value = serde_json::from_slice(&fs::read(node.home.path("users.json")).unwrap()).unwrap();
    for run in [first, second] {
        let table = &run["outputs"]["users"];
        assert_eq!((&table["complete"], &table["total"], &table["pages"]), (&json!(true), &json!(2000), &json!(20)));
        let rows = csv::Reader::from_path(text(&table["artifact"]["path"])).unwrap().into_deserialize::<Vec<String>>();
        assert_eq!(rows.map(|row| json!(row.unwrap()[1..5])).collect::<Value>(), database);
    }
    assert_eq!(node.ok(json!({"op": "gates"}))["gates"].as_array().unwrap().len(), 1);
}
