//! The log ties each call to the browser to the request that caused it.

use crate::harness::*;

#[test]
fn a_call_to_the_browser_is_traced_from_its_request() {
    let site = Site::with("<button>Go</button>");
    let node = Node::new("log.level = 'trace'");
    let steps = json!([{"op": "open", "url": site.url()}, {"op": "click", "text": "Go"}]);
    node.ok(json!({"op": "run", "messageId": "m1", "steps": steps}));
    let line = node.process.line("Input.dispatchMouseEvent");
    let spans = regex::Regex::new(r#"request\{id="m1" op="run"\}:run\{.*\}:step\{at=1 op="click"\}:page\{.*\}:cdp\{"#);
    assert!(spans.unwrap().is_match(&line), "{line}");
}

#[test]
fn a_trace_holds_nothing_that_was_typed() {
    let site = Site::with("<input aria-label=Note>");
    let node = Node::new("log.level = 'trace'");
    node.open(site.url()).fill("Note", "a private remark");
    node.process.line("Input.insertText");
    lacks(node.process.output(), "private remark");
}
