//! Callers, op lists, resources, rates, audit and metrics.

use crate::harness::*;

pub const CALLERS: &str = "
    http.token = 'op'
    policy.confirm = [{op = 'click', name = 'Pay'}]
    [callers]
    ann = {token = 'ta'}
    bob = {token = 'tb', domains = ['localhost']}
    reader = {token = 'tr', ops = ['ping', 'capabilities', 'extract.*']}
    boss = {token = 'tboss', approver = true}
";

const PAY: &str = r#"<button onclick="hit('paid')">Pay</button>"#;

/// A node that knows the `CALLERS`, with the approver on its bus.
fn node_with_callers() -> Node {
    Home::new(CALLERS).start_as("boss", Some("tboss"))
}

fn caller(node: &Node, name: &str, token: &str) -> Bus {
    Bus::try_new(node.port, name, Some(token)).unwrap()
}

#[test]
fn a_caller_must_prove_itself_to_the_broker_and_in_each_request() {
    let node = node_with_callers();
    let mut ann = caller(&node, "ann", "ta");
    let bob = caller(&node, "bob", "tb");
    assert!(Bus::try_new(node.port, "ann", None).is_none() && Bus::try_new(node.port, "ann", Some("tb")).is_none());
    for filter in [NOTIFY, "#", "a2a/agent/ann/inbox", "a2a/node/+/inbox", INBOX] {
        assert!(!bob.subscribe(filter), "{filter}");
    }
    for token in [None, Some("tb".into())] {
        ann.token = token;
        ann.fails(json!({"op": "ping"}), "UNAUTHORIZED");
    }
}

#[test]
fn a_caller_has_only_the_ops_and_domains_that_it_is_given() {
    let site = Site::with(PAY);
    let node = node_with_callers();
    let bob = caller(&node, "bob", "tb");
    let reader = caller(&node, "reader", "tr");
    reader.fails(json!({"op": "open"}), "POLICY_DENIED");
    assert_eq!(reader.ok(json!({"op": "capabilities"}))["ops"].as_array().unwrap().len(), 5);
    has(&bob.fails(json!({"op": "open", "url": site.url()}), "POLICY_DENIED")["errorMessage"], "callers");
}

#[test]
fn a_caller_sees_nothing_of_another() {
    let site = Site::with(PAY);
    let node = node_with_callers();
    let ann = caller(&node, "ann", "ta");
    let bob = caller(&node, "bob", "tb");
    let tab = ann.open_with(json!({"url": site.url(), "profile": "tax"}));
    let artifact = tab.ok("screenshot", json!({}))["artifact"]["artifactId"].clone();
    let run = tab.ok("run", json!({"steps": [{"op": "snapshot"}]}))["runId"].clone();
    ann.send(json!({"op": "ping", "replyTo": "#"}));
    let gate = tab.fails("click", json!({"text": "Pay"}), "APPROVAL_REQUIRED")["result"].take();
    let theirs = [
        json!({"op": "snapshot", "sessionId": tab.id}),
        json!({"op": "close", "sessionId": tab.id}),
        json!({"op": "artifact.get", "artifactId": artifact}),
        json!({"op": "run.status", "runId": run}),
    ];
    for request in theirs {
        bob.fails(request, "NOT_FOUND");
    }
    failure(bob.resume(&gate, "cancelled"), "NOT_FOUND");
    for op in ["sessions", "gates", "messages", "profiles"] {
        assert_eq!(bob.ok(json!({"op": op}))[op], json!([]));
    }
    bob.open_with(json!({"profile": "tax"}));
    node.fails(json!({"op": "snapshot", "sessionId": tab.id}), "NOT_FOUND");
}

#[test]
fn only_an_approver_approves_and_never_its_own_action() {
    let site = Site::with(PAY);
    let node = node_with_callers();
    let ann = caller(&node, "ann", "ta");
    let tab = ann.open(site.url());
    let gate = tab.fails("click", json!({"text": "Pay"}), "APPROVAL_REQUIRED")["result"].take();
    let with_token = node.notified(&gate, "PENDING");
    failure(ann.resume(&with_token, "confirmed"), "UNAUTHORIZED");
    let by_http = json!({"op": "human.resume", "confirmId": gate["confirmId"], "action": "confirmed", "token": with_token["token"]});
    failure(node.api("ta", "request", Some(by_http.to_string())).1["data"].take(), "UNAUTHORIZED");
    success(success(node.resume(&gate, "confirmed"))["outcome"].take());
    assert_eq!(site.told(), ["paid"]);
    node.ok(json!({"op": "session.freeze", "sessionId": tab.id}));
    failure(node.resume(&node.open(site.url()).held("click", json!({"text": "Pay"})).1, "confirmed"), "UNAUTHORIZED");
    has(node.home.cli(&["sessions"]).1, &tab.id);
}

#[test]
fn a_denied_op_is_refused_even_in_a_run() {
    let node = Node::new("policy.deny_ops = ['pdf', 'extract.*']");
    let tab = node.open_with(json!({}));
    has(&tab.fails("evaluate", json!({"script": "1"}), "POLICY_DENIED")["errorMessage"], "allow_evaluate");
    tab.fails("extract.text", json!({}), "POLICY_DENIED");
    tab.fails("run", json!({"steps": [{"op": "pdf"}]}), "POLICY_DENIED");
}

#[test]
fn a_script_is_held_to_its_limits_and_the_page_goes_on() {
    let node = Node::new("policy.allow_evaluate = true\nlimits.evaluate_ms = 2500");
    let tab = node.open_with(json!({}));
    for (script, code) in [
        ("throw new Error('no')", "SCRIPT_ERROR"),
        ("'x'.repeat(1e6)", "TOO_LARGE"),
        ("new Promise(() => {})", "TIMEOUT"),
        ("for (;;);", "TIMEOUT"),
    ] {
        tab.fails("evaluate", json!({"script": script}), code);
    }
    assert_eq!(tab.ok("evaluate", json!({"script": "async () => ({a: [1 + 1]})"}))["value"], json!({"a": [2]}));
}

#[test]
fn sessions_tabs_downloads_disk_and_queue_each_have_a_limit() {
    let site = Site::with(include_str!("../pages/limits/links.html"));
    site.on("/big", |_| attachment("big.bin", vec![1; 3 << 20]));
    let node = Node::new(
        "limits = {max_sessions = 1, max_tabs = 2, max_queued_ops = 2, max_download_mb = 2, max_artifacts_mb = 1}",
    );
    let tab = node.open(site.url());
    has(&node.fails(json!({"op": "open"}), "QUOTA_EXCEEDED")["errorMessage"], "max_sessions");
    tab.click("Tab");
    has(&tab.click("Tab")["warnings"], "a new tab was closed");
    tab.fails("tabs", json!({"action": "new"}), "QUOTA_EXCEEDED");
    has(&tab.fails("download", json!({"text": "Big"}), "TOO_LARGE")["errorMessage"], "max_download_mb");
    let put = json!({"op": "artifact.put", "name": "a", "base64": "A".repeat(800_000)});
    node.ok(put.clone());
    has(&node.fails(put, "QUOTA_EXCEEDED")["errorMessage"], "max_artifacts_mb");
    let queued = [(); 4].map(|()| node.send(tab.message("wait", json!({"ms": 20_000}))));
    has(&failure(node.reply(&queued[3]), "RATE_LIMITED")["errorMessage"], "max_queued_ops");
    tab.ok("close", json!({}));
    node.open_with(json!({}));
}

#[test]
fn a_session_past_its_time_or_memory_is_ended_and_says_why() {
    for (setting, value) in [("idle_seconds", 3), ("session_seconds", 5), ("max_memory_mb", 1)] {
        let node = Node::new(&format!("limits.{setting} = {value}"));
        let opened = node.ask(json!({"op": "open"}));
        // On a slow machine the limit can strike while it still opens.
        let Some(session) = opened["result"]["sessionId"].as_str() else {
            has(&failure(opened, "QUOTA_EXCEEDED")["errorMessage"], setting);
            continue;
        };
        if setting == "idle_seconds" {
            let gate = node.ok(json!({"op": "human.request", "sessionId": session, "timeoutSeconds": 4}));
            node.notified(&gate, "TIMEOUT");
            node.ok(json!({"op": "snapshot", "sessionId": session}));
        }
        until("its folder is removed", || std::fs::read_dir(node.home.path("data/scratch")).unwrap().count() == 0);
        has(&node.fails(json!({"op": "snapshot", "sessionId": session}), "QUOTA_EXCEEDED")["errorMessage"], setting);
    }
}

#[test]
fn each_rate_is_limited_but_never_a_way_to_stop() {
    for (setting, value) in
        [("node_rate", "3"), ("caller_rate", "3"), ("session_rate", "2"), ("op_rates", "{snapshot = 2}")]
    {
        let node = Node::new(&format!("limits = {{rate_window_seconds = 3600, {setting} = {value}}}"));
        let tab = node.open_with(json!({}));
        tab.snapshot();
        tab.snapshot();
        let limited = tab.fails("snapshot", json!({}), "RATE_LIMITED");
        has(&limited["errorMessage"], setting);
        assert!(limited["retryable"] == true && limited["retryAfterMs"].as_u64() > Some(3_000_000));
        assert_eq!(Bus::new(node.port, "other").ask(json!({"op": "ping"}))["success"], setting != "node_rate");
        node.ok(json!({"op": "health"}));
        failure(node.resume(&json!({"confirmId": "none"}), "confirmed"), "NOT_FOUND");
        tab.ok("close", json!({}));
    }
}

#[test]
fn rate_limits_can_be_turned_off() {
    let node = Node::new("limits = {rate_limits = false, node_rate = 0}");
    node.ok(json!({"op": "ping"}));
}

const CHANGING: &str = r#"<button onclick="document.body.append('changed')">Change</button>"#;

#[test]
fn pacing_holds_the_next_action_on_its_own_host() {
    let site = Site::with(CHANGING);
    let node = Node::new("network.pace_ms = {localhost = 600000}");
    let tab = node.open(site.elsewhere("/"));
    has(&tab.fails("click", json!({"text": "Change", "timeoutMs": 4000}), "TIMEOUT")["errorMessage"], "pace_ms");
    tab.go(site.url());
    tab.click("Change");
}

#[test]
fn the_same_failure_on_an_unchanged_page_is_named_as_a_stall() {
    let (site, node) = stage(CHANGING);
    let tab = node.open(site.url());
    let missing = json!({"text": "Missing", "waitMs": 0});
    for _ in 0..3 {
        tab.fails("click", missing.clone(), "ELEMENT_NOT_FOUND");
    }
    tab.fails("click", missing.clone(), "STALLED");
    tab.click("Change");
    tab.fails("click", missing, "ELEMENT_NOT_FOUND");
}

/// A node that has refused a page and seen a gate skipped, and the id of the session in which it did.
fn node_with_a_past() -> (Node, String) {
    let site = Site::with("page");
    let node = Node::new("log.format = 'json'");
    let tab = node.open(site.url());
    tab.fails("navigate", json!({"url": "http://refused.test/", "traceId": "t9"}), "POLICY_DENIED");
    success(node.resume(&tab.ok("human.request", json!({})), "skipped"));
    let session = tab.id;
    (node, session)
}

#[test]
fn refusals_and_decisions_are_audited() {
    let (node, session) = node_with_a_past();
    let audit = |filters: &[&str]| -> Vec<Value> {
        node.home
            .cli(&[&["audit", "--json"], filters].concat())
            .1
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    };
    let [refusal] = &audit(&["--trace", "t9", "--since", "1h"])[..] else { panic!() };
    assert_eq!(
        ["kind", "caller", "op", "url", "outcome", "sessionId"].map(|key| text(&refusal[key])),
        ["refusal", "test.caller", "navigate", "http://refused.test/", "POLICY_DENIED", &session]
    );
    assert!(
        refusal["durationMs"].is_u64()
            && std::fs::read(text(&refusal["screenshotPath"])).unwrap().starts_with(b"\xff\xd8")
    );
    assert_eq!(
        audit(&["--kind", "gate"]).iter().map(|record| text(&record["outcome"])).collect::<Vec<_>>(),
        ["PENDING", "SKIPPED"]
    );
}

#[test]
fn requests_sessions_and_refusals_are_counted() {
    let (node, _) = node_with_a_past();
    let metrics = http().get(format!("{}/metrics", node.url)).bearer_auth(&node.token).send().unwrap().text().unwrap();
    for line in [
        r#"agent_node_requests_total{op="navigate",outcome="POLICY_DENIED"} 1"#,
        "agent_node_sessions 1",
        "agent_node_blocked_total 1",
    ] {
        has(&metrics, line);
    }
}

#[test]
fn a_decision_is_logged_as_json() {
    let (node, _) = node_with_a_past();
    assert_eq!(serde_json::from_str::<Value>(&node.process.line("SKIPPED")).unwrap()["level"], "INFO");
}
