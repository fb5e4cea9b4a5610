//! Several nodes on Mosquitto, restarts, and a broker that comes and goes.

use crate::harness::*;
use crate::people::person::View;
use rustix::process::Signal;
use std::{fs, process::Command};

pub fn status_at(node: &Node, other: &str) -> Value {
    let id = node.send_to(&format!("a2a/node/{}/inbox", node.id), json!({"op": "roster"}));
    success(node.reply(&id))["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|record| record["nodeId"] == other)
        .cloned()
        .unwrap_or_default()
}

fn on(node: &str, mut message: Value) -> Value {
    message["headers"] = json!({"toNodeId": node});
    message
}

const GO: &str = r#"<button onclick="hit('go')">Go</button>"#;

#[test]
fn requests_find_their_owner_and_a_full_node_passes_on() {
    let broker = Mosquitto::new();
    let site = Site::with(GO);
    let a = broker.node("a", "limits.max_sessions = 1");
    let b = broker.node("b", "limits.max_sessions = 5");
    until("they know each other", || status_at(&a, "b")["status"] == "online");
    let kept = a.open_with(on("a", json!({"url": site.url(), "profile": "p"})));
    a.fails(on("a", json!({"op": "open"})), "QUOTA_EXCEEDED");
    until("b knows of the profile", || status_at(&b, "a")["profiles"] == json!(["p"]));
    for at in 0..4 {
        let open = json!({"op": "open", "messageId": format!("open-{at}")});
        let [first, again] = [(); 2].map(|()| a.ok(open.clone())["sessionId"].clone());
        assert!(text(&first).starts_with("b.") && first == again);
        a.fails(json!({"op": "open", "profile": "p"}), "PROFILE_BUSY");
        success(a.reply(&a.send_to("a2a/node/b/inbox", kept.message("click", json!({"text": "Go"})))));
    }
    assert_eq!(site.told().len(), 4);
    assert_eq!(a.ok(json!({"op": "sessions", "fleet": true}))["sessions"].as_array().unwrap().len(), 5);
    let shot =
        success(b.api(&b.token, "request", Some(kept.message("screenshot", json!({})).to_string())).1["data"].take());
    assert_eq!(fetch(&b, &shot["artifact"]).len(), shot["artifact"]["bytes"]);
}

#[test]
fn a_second_node_with_the_same_id_is_refused_and_the_first_goes_on() {
    let broker = Mosquitto::new();
    let site = Site::with(GO);
    let a = broker.node("a", "");
    let kept = a.open(site.url());
    let (ok, said) = broker.home("a", "").cli(&["serve"]);
    assert!(!ok && said.contains("already online"), "{said}");
    kept.click("Go");
}

#[test]
fn a_veto_waits_for_a_dead_node_and_holds_after_the_gates_time() {
    let broker = Mosquitto::new();
    let site = Site::with("page");
    let [a, b] = broker.pair(("a", ""), ("b", "mqtt.grace_seconds = 600"));
    let tab = b.open_with(on("a", json!({"url": site.url()})));
    let gate = tab.ok("human.request", json!({"timeoutSeconds": 3}));
    let home = a.stop(Signal::KILL);
    until("a shows offline", || status_at(&b, "a")["status"] == "offline");
    assert_eq!(status_at(&b, "a")["agents"][0]["addressable"], false);
    tab.fails("snapshot", json!({}), "UNDELIVERABLE");
    assert_eq!(b.ok(json!({"op": "gates", "fleet": true}))["missingNodes"], json!(["a"]));
    let codes: Vec<_> = (0..12)
        .map(|at| text(&b.ask(json!({"op": "open", "url": "file:///", "messageId": at.to_string()}))["errorCode"]))
        .collect();
    assert!(codes.contains(&"UNDELIVERABLE".into()) && codes.contains(&"POLICY_DENIED".into()), "{codes:?}");
    let veto = b.send(json!({"op": "human.resume", "confirmId": gate["confirmId"], "action": "cancelled"}));
    until("the gate's time is up", || {
        std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64 > gate["expiresAt"].as_u64().unwrap()
    });
    let _a = home.start();
    let answer = success(b.reply(&veto));
    assert_eq!((&answer["state"], &answer["frozen"]), (&json!("TIMEOUT"), &json!(true)));
    until("a is back", || status_at(&b, "a")["status"] == "online");
    tab.fails("snapshot", json!({}), "SESSION_FROZEN");
}

#[test]
fn only_an_offline_node_can_be_forgotten_and_it_stays_forgotten() {
    let broker = Mosquitto::new();
    let a = broker.node("a", "");
    let b = broker.node("b", "mqtt.grace_seconds = 600");
    until("a shows online", || status_at(&b, "a")["status"] == "online");
    b.fails(json!({"op": "roster.forget", "nodeId": "a"}), "CONFLICT");
    a.stop(Signal::TERM);
    until("a shows offline", || status_at(&b, "a")["status"] == "offline");
    b.ok(json!({"op": "roster.forget", "nodeId": "a"}));
    assert_eq!(status_at(&b.stop(Signal::TERM).start(), "a"), Value::Null);
}

#[test]
fn gates_runs_and_results_outlive_both_kinds_of_restart() {
    for signal in [Signal::KILL, Signal::TERM] {
        let broker = Mosquitto::new();
        let site = Site::with(include_str!("../pages/fleet/first_step.html"));
        site.page("/two", r#"<button onclick="hit('second')">Second</button>"#);
        let node = broker.node("n", "");
        let caller = Bus::new(broker.port, "caller");
        caller.subscribe(NOTIFY);
        let steps = json!([{"op": "open", "url": site.url()}, {"op": "click", "text": "First"}, {"op": "human.request"}, {"op": "click", "text": "Second", "as": "second"}]);
        let request = json!({"op": "run", "steps": steps, "messageId": "waits", "timeoutMs": 60_000});
        let run = caller.ok(request.clone());
        let first = caller.notified(&run["gate"], "PENDING");
        let home = node.stop(signal);
        let node = home.start();
        let again = caller
            .heard
            .wait(|heard| heard.topic == NOTIFY && heard.message["payload"]["reopened"] == true)
            .message["payload"]
            .take();
        assert_eq!((&again["expiresAt"], &again["url"]), (&first["expiresAt"], &json!(site.at("/two"))));
        assert_eq!(site.to("/two")[1].header("cookie"), "c=1");
        View::open(&again);
        assert_eq!(caller.ok(request), run);
        success(caller.resume(&again, "confirmed"));
        has(&success(caller.last_status("waits"))["outputs"]["second"]["warnings"], "reopened");
        assert_eq!(site.told(), ["first", "second"]);
        drop(node);
    }
}

#[test]
fn work_that_a_crash_cut_short_is_unknown_and_not_repeated() {
    let broker = Mosquitto::new();
    let site = Site::new();
    let node = broker.node("n", "");
    let caller = Bus::new(broker.port, "caller");
    let hanging = json!({"op": "open", "url": site.at("/never"), "messageId": "op"});
    caller.send(hanging.clone());
    let run = caller.ok(
        json!({"op": "run", "timeoutMs": 1, "messageId": "run", "steps": [{"op": "open", "url": site.at("/never")}]}),
    );
    until("both are in mid-step", || site.to("/never").len() == 2);
    let _node = node.stop(Signal::KILL).start();
    assert_eq!(caller.fails(hanging, "OUTCOME_UNKNOWN")["retryable"], false);
    failure(caller.last_status("run"), "OUTCOME_UNKNOWN");
    caller.fails(json!({"op": "run.status", "runId": run["runId"]}), "OUTCOME_UNKNOWN");
    assert_eq!(site.to("/never").len(), 2);
}

#[test]
fn a_killed_browser_or_tab_fails_at_once_and_navigate_brings_it_back() {
    let (site, node) = stage("<button>Here</button>");
    let tab = node.open(site.url());
    let is_renderer = |pid: &rustix::process::Pid| {
        fs::read(format!("/proc/{pid}/cmdline"))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains("--type=renderer"))
    };
    for only_renderers in [false, true] {
        let old = tab.find("button");
        let waiting = node.send(tab.message("wait", json!({"text": "Never", "waitMs": 600_000, "timeoutMs": 700_000})));
        for pid in node.home.browser_family().into_iter().filter(|pid| !only_renderers || is_renderer(pid)) {
            let _ = rustix::process::kill_process(pid, Signal::KILL);
        }
        failure(node.reply(&waiting), "BROWSER_CRASHED");
        tab.fails("snapshot", json!({}), "BROWSER_CRASHED");
        tab.go(site.url());
        assert!(tab.find("button") > old);
    }
}

#[test]
fn the_broker_may_be_down_at_start_or_lose_its_state() {
    let mut broker = Mosquitto::prepare("allow_anonymous true");
    let site = Site::new();
    let home = broker.home("n", "");
    let process = Process::start(&mut home.command(&["serve"]));
    process.line("waiting for its broker");
    let online = |broker: &mut Mosquitto| {
        broker.start();
        let bus = Bus::new(broker.port, "caller");
        bus.subscribe(NOTIFY);
        bus.subscribe("a2a/roster/n");
        bus.heard.wait(|heard| heard.message["status"] == "online");
        bus
    };
    let bus = online(&mut broker);
    let release = std::sync::Arc::<Log<()>>::default();
    let released = release.clone();
    site.on("/slow", move |_| released.wait(|()| true));
    let gate = bus.open_with(json!({})).ok("human.request", json!({}));
    let owed = bus.send(json!({"op": "open", "url": site.at("/slow"), "timeoutMs": 80_000}));
    site.hits.wait(|hit| hit.path == "/slow");
    broker.kill();
    process.line("trying again");
    release.push(());
    // Held still, so that the caller has subscribed before the node pays what it owes.
    process.signal(Signal::STOP);
    broker.start();
    let bus = Bus::new(broker.port, "caller");
    bus.subscribe(NOTIFY);
    process.signal(Signal::CONT);
    success(bus.reply(&owed));
    success(bus.resume(&bus.notified(&gate, "PENDING"), "confirmed"));
}

#[test]
fn a_node_works_on_the_shipped_broker_settings_with_tls_passwords_and_access_list() {
    let certificates = Certificates::new();
    let secure = free_port();
    let shipped = fs::read_to_string(repository("packaging/mosquitto.conf"))
        .unwrap()
        .replace("/etc/mosquitto/agent-node", "{dir}");
    let shipped: Vec<_> = shipped.lines().filter(|line| !line.starts_with("persistence")).collect();
    let mut broker = Mosquitto::prepare(
        &shipped
            .join("\n")
            .replace("listener 8883", &format!("listener {secure} 127.0.0.1"))
            .replace("# require_certificate", "require_certificate"),
    );
    let file = |name: &str| broker.dir.path().join(name).to_str().unwrap().to_owned();
    let acl = fs::read_to_string(repository("packaging/mosquitto.acl")).unwrap();
    let users = "node:n\norchestrator:o\nfinance.bot:f\n";
    for (name, content) in [
        ("ca.pem", certificates.authority.as_str()),
        ("cert.pem", &certificates.chain),
        ("key.pem", &certificates.key),
        ("acl", &acl),
        ("passwords", users),
    ] {
        fs::write(file(name), content).unwrap();
    }
    assert!(Command::new("mosquitto_passwd").args(["-U", &file("passwords")]).status().unwrap().success());
    let trust = format!(
        "mqtt.ca_file = '{}'\nmqtt.cert_file = '{}'\nmqtt.key_file = '{}'",
        file("ca.pem"),
        file("cert.pem"),
        file("key.pem")
    );
    broker.start();
    let home = |password: &str, trust: &str| {
        Home::new(&format!(
            "mqtt.broker = 'mqtts://localhost:{secure}'\nmqtt.username = 'node'\nmqtt.password = '{password}'\n{trust}"
        ))
    };
    for (home, why) in [(home("wrong", &trust), "password"), (home("n", ""), "ca_file")] {
        let (ok, said) = home.cli(&["serve"]);
        assert!(!ok && said.contains(why), "{said}");
    }
    let home = home("n", &trust);
    let node = Process::start(&mut home.command(&["serve"]));
    node.line("is online");
    assert!(home.cli(&["call", "ping"]).0);
    let [orchestrator, caller] = [("orchestrator", "o"), ("finance.bot", "f")]
        .map(|(name, password)| Bus::try_new(broker.port, name, Some(password)).unwrap());
    orchestrator.subscribe(NOTIFY);
    caller.subscribe("#");
    let gate = orchestrator.notified(&caller.open_with(json!({})).ok("human.request", json!({})), "PENDING");
    success(orchestrator.resume(&gate, "confirmed"));
    caller.ok(json!({"op": "ping"}));
    assert!(
        caller.heard.all().iter().all(|heard| heard.topic.contains("finance.bot") || heard.topic.contains("roster"))
    );
}

#[test]
fn ten_thousand_requests_at_once_are_each_answered() {
    let broker = Mosquitto::new();
    let node = broker.node("n", "");
    (0..10_000).for_each(|at| drop(node.send(json!({"op": "ping", "messageId": at.to_string()}))));
    let mut answered = std::collections::HashSet::new();
    node.heard.wait(|heard| {
        let reply = &heard.message["payload"];
        assert!(reply["success"] == true || reply["errorCode"] == "RATE_LIMITED", "{reply}");
        answered.insert(text(&heard.message["headers"]["requestId"]));
        answered.len() == 10_000
    });
    let status = fs::read_to_string(format!("/proc/{}/status", node.process.child.id())).unwrap();
    let peak_kib: u64 = status
        .lines()
        .find(|line| line.starts_with("VmHWM"))
        .unwrap()
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert!(peak_kib < 200_000, "{peak_kib} KiB");
}

#[test]
fn files_and_kept_replies_are_found_on_whichever_node_has_them() {
    let broker = Mosquitto::new();
    let site = Site::with("<input type=file onchange='files[0].text().then(hit)'>");
    let a = broker.node("a", "");
    let b = broker.node("b", "");
    until("they know each other", || {
        status_at(&a, "b")["status"] == "online" && status_at(&b, "a")["status"] == "online"
    });
    let file = a.ok(on("b", json!({"op": "artifact.put", "name": "a.txt", "base64": "5Y+R56Wo"})))["artifact"].take();
    a.open_with(on("a", json!({"url": site.url()})))
        .ok("upload", json!({"selector": "input", "artifactIds": [file["artifactId"]]}));
    site.wait_told("发票");
    let id = b.api(&b.token, "dispatch", Some(json!({"op": "ping"}).to_string())).1["data"]["messageId"].take();
    until("a finds it", || {
        a.api(&a.token, &format!("messages?requestId={}", text(&id)), None).1["data"][0]["payload"]["result"]["nodeId"]
            == "b"
    });
}

#[test]
fn a_gate_with_no_cookies_is_reopened_and_its_password_stays_redacted() {
    let (site, node) = stage(include_str!("../pages/fleet/login_without_cookies.html"));
    let tab = node.open(site.url());
    tab.fill("Word", "hunter22");
    tab.ok("press", json!({"key": "Enter"}));
    let gate = tab.ok("human.request", json!({}));
    let session = tab.id;
    let node = node.stop(Signal::KILL).start();
    success(node.resume(&gate, "confirmed"));
    has(&node.ok(json!({"op": "snapshot", "sessionId": session}))["page"]["url"], "p=[secret]");
    lacks(node.everything(), "hunter22");
}
