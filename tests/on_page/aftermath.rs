//! What an action waits for, and what it tells of the page afterwards.

use crate::harness::*;

#[test]
fn an_action_waits_for_the_short_timers_that_it_has_set() {
    let (site, node) = stage(include_str!("../pages/aftermath/timers.html"));
    let tab = node.open(site.url());
    has(&tab.ok("click", json!({"text": "Short", "snapshot": true}))["snapshot"]["text"], "Soon");
    lacks(&tab.ok("click", json!({"text": "Long", "snapshot": true}))["snapshot"]["text"], "Late");
    tab.fill("Filter", "Acme");
    assert_eq!(site.told(), ["Acme"]);
}

#[test]
fn an_action_follows_its_timers_through_a_busy_page() {
    let (site, node) = stage(include_str!("../pages/aftermath/timers.html"));
    has(&node.open(site.url()).ok("click", json!({"text": "Busy", "snapshot": true}))["snapshot"]["text"], "Worked");
}

#[test]
fn an_action_does_not_follow_a_poll() {
    let (site, node) = stage(include_str!("../pages/aftermath/timers.html"));
    let shown = text(&node.open(site.url()).ok("click", json!({"text": "Poll", "snapshot": true}))["snapshot"]["text"]);
    // An action that followed it would wait for the fourth round.
    assert!(shown.contains("Round 2") || shown.contains("Round 3"), "{shown}");
}

#[test]
fn what_a_site_answers_is_in_alerts() {
    let (site, node) = stage(include_str!("../pages/aftermath/form.html"));
    site.page("/save", "<ul class=errorlist><li>Enter a valid date.</ul><label>Date <input></label>");
    let tab = node.open(site.url());
    assert_eq!(tab.opened["alerts"], Value::Null);
    assert_eq!(tab.click("Toast")["alerts"], json!(["已保存"]));
    assert_eq!(tab.click("Inner")["alerts"], json!(["Enter a valid date."]));
    let saved = tab.click("Save");
    assert_eq!((&saved["alerts"], &saved["warnings"]), (&json!(["Enter a valid date."]), &Value::Null));
    assert_eq!(tab.fill("Date", "soon")["alerts"], Value::Null);
}

#[test]
fn a_caller_who_may_not_take_snapshots_gets_none_with_an_action() {
    let site = Site::with("<button>Go</button>");
    let node = Node::new("policy.allow_ops = ['open', 'click']");
    let clicked = node.open(site.url()).ok("click", json!({"text": "Go", "snapshot": true}));
    assert_eq!(clicked["snapshot"], Value::Null);
    has(&clicked["warnings"], "no snapshot was taken");
}

#[test]
fn a_pages_workers_run() {
    let (site, node) = stage(include_str!("../pages/aftermath/workers.html"));
    site.on("/worker.js", |_| {
        ([("content-type", "text/javascript")], "fetch('/hit', {method: 'POST', body: location.search})")
    });
    node.open(site.url());
    for kind in ["?dedicated", "?shared", "?service"] {
        site.wait_told(kind);
    }
}

/// Keeps its process busy for longer than an inner frame is waited for, once it gets a message.
const STALLING_FRAME: &str = "<p>Loading</p><script>onmessage = () => {
  navigator.sendBeacon('/hit', 'stalled')
  for (const end = Date.now() + 6000; Date.now() < end; );
}</script>";

/// The reply to a wait for "Loading" to go, while the frame that shows it is stalled.
fn wait_beside_stalled_frame(address: fn(&Site, &str) -> String) -> Value {
    let site = Site::new();
    site.page("/inner", STALLING_FRAME);
    let stall = "setTimeout(() => frames[0].postMessage('', '*'), 1500)";
    let page = format!(r#"<iframe src="{}"></iframe><button onclick="{stall}">Go</button>"#, address(&site, "/inner"));
    let node = Node::new("browser.args = ['--site-per-process']");
    let tab = node.open(site.page("/outer", &page));
    tab.click("Go");
    site.wait_told("stalled");
    tab.ask("wait", json!({"text": "Loading", "state": "hidden", "timeoutMs": 8000}))
}

#[test]
fn a_frame_that_is_busy_along_with_its_page_is_not_taken_for_empty() {
    failure(wait_beside_stalled_frame(Site::at), "TIMEOUT");
}

#[test]
fn a_frame_that_alone_does_not_answer_is_passed_over_with_a_warning() {
    has(wait_beside_stalled_frame(Site::elsewhere), "/inner does not answer");
}

#[test]
fn a_dialog_that_a_fill_raises_stops_its_last_key_and_leaves_other_fields_open() {
    let asks_once = "if (!window.asked) { window.asked = true; confirm('Sure?') }";
    let (site, node) = stage(&format!(r#"<label>A <input oninput="{asks_once}"></label><label>B <input></label>"#));
    let tab = node.open(site.url());
    tab.fails("fill", json!({"label": "A", "value": "abc"}), "DIALOG_OPEN");
    tab.ok("dialog", json!({"accept": true}));
    tab.ok("type", json!({"label": "B", "value": "xyz"}));
    let shown = tab.snapshot();
    has(&shown, "xyz");
    lacks(&shown, "abc");
}
