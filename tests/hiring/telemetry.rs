//! Traces, as a collector decodes them.

use super::TABLE;
use crate::harness::*;
use rustix::process::Signal;

const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const CALLERS_SPAN: &str = "00f067aa0ba902b7";

fn decoded(collector: &Site, home: &Home) -> Vec<Value> {
    let mut decode = python();
    decode.arg(repository("tests/python/otlp_spans.py"));
    for (number, hit) in collector.to("/v1/traces").into_iter().enumerate() {
        assert_eq!([hit.header("content-type"), hit.header("x-key")], ["application/x-protobuf", "k"]);
        std::fs::write(home.path(&number.to_string()), hit.body).unwrap();
        decode.arg(home.path(&number.to_string()));
    }
    serde_json::from_slice(&decode.output().unwrap().stdout).unwrap()
}

#[test]
fn a_trace_leads_from_the_caller_through_run_step_and_gate_across_a_restart_with_no_text() {
    let (site, collector) = (Site::with(TABLE), Site::new());
    collector.on("/v1/traces", |_| "");
    let node = Node::new(&format!("telemetry = {{otlp_endpoint = '{}', headers = {{x-key = 'k'}}}}", collector.url()));
    let steps = json!([
        {"op": "open", "url": site.at("/?private-query")}, {"op": "human.request", "message": "private message"},
        {"op": "fill", "label": "Year", "value": "private value"}, {"op": "click", "text": "private label", "waitMs": 0},
    ]);
    let run = node
        .ok(json!({"op": "run", "steps": steps, "headers": {"traceparent": format!("00-{TRACE}-{CALLERS_SPAN}-01")}}));
    node.ok(json!({"op": "flow.check", "flow": {"steps": steps}, "headers": {"traceparent": format!("00-{TRACE}-{CALLERS_SPAN}-00")}}));
    node.ok(json!({"op": "ping"}));
    let node = node.stop(Signal::TERM).start();
    success(node.resume(&run["gate"], "confirmed"));
    node.fails(json!({"op": "run.status", "runId": run["runId"], "waitMs": 20_000}), "ELEMENT_NOT_FOUND");
    let spans = decoded(&collector, &node.stop(Signal::TERM));

    let name_of = |id: &Value| spans.iter().find(|span| span["id"] == *id).map_or(text(id), |span| text(&span["name"]));
    let own = spans.iter().filter(|span| span["trace"] == TRACE);
    let mut tree: Vec<_> =
        own.map(|span| format!("{} < {} {}", text(&span["name"]), name_of(&span["parent"]), span["failed"])).collect();
    tree.sort();
    let expected = [
        "gate handover < step human.request false",
        &format!("request run < {CALLERS_SPAN} false"),
        "run < request run true",
        "step click < run true",
        "step fill < run false",
        "step human.request < run false",
        "step open < run false",
    ];
    assert_eq!(tree, expected);
    assert_eq!(spans.len(), tree.len() + 1, "the answer has a trace of its own, and a ping has none");
    assert!(
        spans
            .iter()
            .all(|span| span["service.name"] == "agent-node" && span["began"].as_u64() <= span["ended"].as_u64())
    );
    for hit in collector.hits.all() {
        for private in ["private", "Year", "127.0.0.1"] {
            lacks(String::from_utf8_lossy(&hit.body), private);
        }
    }
}
