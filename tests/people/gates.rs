//! Calling a person, the four ends of a gate, and approvals.

use crate::harness::*;
use crate::operating::requests::on_both_brokers;
use rustix::process::Signal;

const LOGIN: &str = include_str!("../pages/gates/login.html");

#[test]
fn a_gate_is_announced_with_its_page_and_only_there_with_its_token() {
    on_both_brokers(|node| {
        let site = Site::with(LOGIN);
        let tab = node.open(site.url());
        let gate =
            tab.ok("human.request", json!({"message": "请登录", "phase": "login", "messageId": "g1", "traceId": "t"}));
        let whole = node.notified(&gate, "PENDING");
        let wanted = json!({"kind": "handover", "phase": "login", "url": site.url(), "title": "登录", "waitingForUser": true, "timeoutSeconds": 600, "requestedBy": "test.caller", "requestId": "g1", "traceId": "t"});
        for (key, value) in wanted.as_object().unwrap() {
            assert_eq!(&whole[key], value, "{key}");
        }
        assert!(
            text(&whole["screenshot"]["base64"]).starts_with("/9j/")
                && std::fs::exists(text(&whole["screenshotPath"])).unwrap()
        );
        let own = node.heard.wait(|heard| heard.message["messageType"] == "NOTIFICATION" && heard.topic != NOTIFY);
        lacks(format!("{own:?} {gate} {} {}", node.home.stored(), node.process.output()), &text(&whole["token"]));
    });
}

#[test]
fn a_gate_stays_pending_through_bad_answers_and_a_reminder() {
    on_both_brokers(|node| {
        let site = Site::with(LOGIN);
        let tab = node.open(site.url());
        let gate = tab.ok("human.request", json!({}));
        node.notified(&gate, "PENDING");
        tab.fails("snapshot", json!({}), "GATE_PENDING");
        node.fails(json!({"action": "human.resume", "parameters": {"confirmId": gate["confirmId"]}}), "INVALID_PARAMS");
        failure(node.resume(&gate, "yes"), "INVALID_PARAMS");
        let start = node.heard.len();
        node.ok(json!({"op": "human.remind", "confirmId": gate["confirmId"]}));
        assert!(node.heard.find(start, PATIENCE, |heard| heard.topic == NOTIFY).is_some());
        assert_eq!(node.ok(json!({"op": "health"}))["pendingGates"][0]["confirmId"], gate["confirmId"]);
    });
}

#[test]
fn a_gate_outlives_its_request_and_keeps_its_first_answer() {
    on_both_brokers(|node| {
        let site = Site::with(LOGIN);
        let tab = node.open(site.url());
        let gate = tab.ok("human.request", json!({"timeoutMs": 4000}));
        node.notified(&gate, "PENDING");
        // Another session's wait is the clock that lets the request's own timeout pass.
        node.open_with(json!({})).ok("wait", json!({"ms": 4000}));
        for _ in 0..2 {
            assert_eq!(
                success(node.resume(&gate, "Confirmed")),
                json!({"confirmId": gate["confirmId"], "sessionId": tab.id, "state": "CONFIRMED", "frozen": false})
            );
        }
        assert_eq!(node.notified(&gate, "CONFIRMED")["decidedBy"], "test.caller");
        failure(node.resume(&gate, "skipped"), "GATE_CLOSED");
        has(tab.snapshot(), "page");
    });
}

const CHATTY: &str = include_str!("../pages/gates/chatty.html");

/// Checks that the session is frozen, and that its site hears no more of it.
#[track_caller]
fn assert_frozen(node: &Node, site: &Site, session: &str) {
    until("its browser is dead", || node.home.browsers().is_empty());
    // What the page had sent by itself may still be on its way, so only loads are counted.
    let before = site.to("/").len();
    node.fails(json!({"op": "navigate", "sessionId": session, "url": site.url()}), "SESSION_FROZEN");
    node.fails(json!({"op": "human.request", "sessionId": session}), "SESSION_FROZEN");
    assert_eq!(site.to("/").len(), before);
}

#[test]
fn a_wrapped_veto_freezes_for_good() {
    on_both_brokers(|node| {
        let site = Site::with(CHATTY);
        let tab = node.open(site.url());
        let gate = tab.ok("human.request", json!({}));
        let session = tab.id;
        site.hits.wait(|hit| hit.path == "/beat");
        let answer = success(node.resume(&gate, "canceled"));
        assert_eq!((&answer["state"], &answer["frozen"]), (&json!("CANCELLED"), &json!(true)));
        assert_frozen(&node, &site, &session);
        let node = node.stop(Signal::KILL).start();
        assert_frozen(&node, &site, &session);
        assert_eq!(node.ok(json!({"op": "sessions"}))["sessions"][0]["state"], "frozen");
        node.ok(json!({"op": "close", "sessionId": session}));
        assert_eq!(node.ok(json!({"op": "sessions"}))["sessions"], json!([]));
    });
}

#[test]
fn a_veto_is_never_too_late_and_pre_empts() {
    let (site, node) = stage(CHATTY);
    for state in ["TIMEOUT", "SKIPPED"] {
        let tab = node.open_with(json!({}));
        let gate = tab.ok("human.request", json!({"timeoutSeconds": if state == "TIMEOUT" { 1 } else { 600 }}));
        if state == "SKIPPED" {
            success(node.resume(&gate, "skipped"));
        }
        node.notified(&gate, state);
        failure(node.resume(&gate, "confirmed"), "GATE_CLOSED");
        tab.go(site.url());
        let busy = node.send(tab.message("wait", json!({"ms": 600_000, "timeoutMs": 700_000})));
        let late = success(node.resume(&gate, "cancelled"));
        assert_eq!((&late["state"], &late["frozen"]), (&json!(state), &json!(true)));
        failure(node.reply(&busy), "SESSION_FROZEN");
        assert_frozen(&node, &site, &tab.id);
    }
}

#[test]
fn freezing_or_closing_a_session_cancels_its_gate() {
    let node = Node::new("");
    for op in ["session.freeze", "close"] {
        let tab = node.open_with(json!({}));
        let gate = tab.ok("human.request", json!({}));
        tab.ok(op, json!({}));
        node.notified(&gate, "CANCELLED");
        tab.fails("snapshot", json!({}), if op == "close" { "NOT_FOUND" } else { "SESSION_FROZEN" });
    }
}

#[test]
fn a_webhook_gets_the_link_after_retries_and_a_title_stays_text() {
    let (chat, site) = (Site::new(), Site::with(r#"<title>a"}<!channel></title>"#));
    let tries = chat.hits.clone();
    chat.on(
        "/hook",
        move |_| if tries.len() < 3 { axum::http::StatusCode::BAD_GATEWAY } else { axum::http::StatusCode::OK },
    );
    let node = Node::new(&format!(
        "[webhook]\nurl = '{}'\nbody = '{{\"text\": \"${{title}} ${{gateUrl}}\"}}'",
        chat.at("/hook")
    ));
    let gate = node.notified(&node.open(site.url()).ok("human.request", json!({})), "PENDING");
    until("the third try", || chat.hits.len() == 3);
    let third = &chat.to("/hook")[2];
    assert_eq!(
        serde_json::from_slice::<Value>(&third.body).unwrap(),
        json!({"text": format!("a\"}}‹!channel› {}", text(&gate["gateUrl"]))})
    );
}

#[test]
fn a_headed_session_needs_a_display() {
    has(&Node::new("").fails(json!({"op": "open", "headed": true}), "BROWSER_UNAVAILABLE")["errorMessage"], "display");
}

#[test]
fn a_headed_session_works_on_a_display() {
    let site = Site::with(r#"<button onclick="hit(navigator.userAgent.includes('Headless'))">Go</button>"#);
    let mut home = Home::new("");
    let display = home.add_display();
    let node = home.start();
    let tab = node.open_with(json!({"url": site.url(), "headed": true}));
    let gate = node.notified(&tab.ok("human.request", json!({})), "PENDING");
    assert!(gate["screenshot"]["base64"].is_string());
    success(node.resume(&gate, "confirmed"));
    tab.click("Go");
    assert_eq!(site.told(), ["false"]);
    display.signal(Signal::TERM);
}

#[test]
fn a_flood_of_other_answers_does_not_keep_a_veto_out() {
    let node = Node::new("");
    let gate = node.open_with(json!({})).ok("human.request", json!({"until": {"url": "/never"}}));
    for _ in 0..4500 {
        node.send(
            json!({"op": "human.resume", "confirmId": gate["confirmId"], "action": "confirmed", "timeoutMs": 600_000}),
        );
    }
    assert_eq!(success(node.resume(&gate, "cancelled"))["frozen"], true);
}
