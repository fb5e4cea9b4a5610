use super::harness::*;

fn portal() -> Document {
    let form = Document::new("Invoices").field("Month").button("Query");
    form.row(&["No", "Amount"]).row(&["007", "12.50"])
}

/// Starts a run of `steps`, after an `open`, under the id `run`. Returns its first reply.
async fn start(settings: &str, steps: &[Value]) -> (FakeNode, Value) {
    let mut node = FakeNode::start(settings, portal()).await;
    let steps = [&[json!({"op": "open", "url": HOME})], steps].concat();
    let reply =
        node.ask(json!({"op": "run", "messageId": "run", "inputs": {"month": "2026-01"}, "steps": steps})).await;
    (node, reply)
}

fn query() -> Value {
    json!({"op": "click", "text": "Query"})
}

/// A run that waits for a person before its query, and its gate.
async fn waiting() -> (FakeNode, Value, Value) {
    let (mut node, reply) = start("", &[json!({"op": "human.request"}), query()]).await;
    let run = success(reply);
    assert_eq!(run["status"], "waiting");
    let gate = node.notified("PENDING").await;
    (node, run, gate)
}

#[tokio::test(start_paused = true)]
async fn a_run_does_its_steps_in_order_and_closes_its_session() {
    let fill = json!({"op": "fill", "label": "Month", "value": "${month}"});
    let (node, reply) = start("", &[fill, query(), json!({"op": "extract.table", "as": "table"})]).await;
    assert_eq!(success(reply)["outputs"]["table"]["rows"], json!([["007", "12.50"]]));
    assert_eq!(node.input(), ["fill Month 2026-01", "click Query"]);
    assert_eq!(node.site.running_browsers(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_failed_step_ends_the_run() {
    let (node, reply) = start("", &[json!({"op": "click", "text": "Missing"}), query()]).await;
    let run = failure(reply, "ELEMENT_NOT_FOUND");
    assert_eq!((&run["status"], &run["step"]), (&json!("failed"), &json!(1)));
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_failed_optional_step_is_a_warning() {
    let (node, reply) = start("", &[json!({"op": "click", "text": "Missing", "optional": true}), query()]).await;
    assert!(success(reply)["warnings"][0].as_str().unwrap().contains("Missing"));
    assert_eq!(node.input(), ["click Query"]);
}

#[tokio::test(start_paused = true)]
async fn a_run_that_outlasts_its_request_is_answered_in_time_and_goes_on() {
    let began = tokio::time::Instant::now();
    let (mut node, reply) = start("", &[json!({"op": "wait", "ms": 60_000}), query()]).await;
    assert_eq!(success(reply)["status"], "running");
    assert!(began.elapsed() < Duration::from_secs(30));
    assert_eq!(success(node.last_status("run").await)["status"], "completed");
    assert_eq!(node.input(), ["click Query"]);
}

#[tokio::test(start_paused = true)]
async fn a_run_goes_on_by_itself_when_the_person_is_done() {
    let (mut node, _, gate) = waiting().await;
    pass(5 * MINUTE).await;
    assert!(node.input().is_empty());
    success(node.resume(&gate, "confirmed").await);
    assert_eq!(success(node.last_status("run").await)["status"], "completed");
    assert_eq!(node.input(), ["click Query"]);
}

#[tokio::test(start_paused = true)]
async fn a_run_fails_when_nobody_comes() {
    let (mut node, _, _) = waiting().await;
    pass(10 * MINUTE).await;
    assert_eq!(failure(node.last_status("run").await, "GATE_TIMEOUT")["status"], "failed");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_veto_cancels_the_run() {
    let (mut node, _, gate) = waiting().await;
    success(node.resume(&gate, "cancelled").await);
    assert_eq!(failure(node.last_status("run").await, "CANCELLED")["status"], "cancelled");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn cancelling_a_run_ends_its_gate_and_its_browser() {
    let (mut node, run, _) = waiting().await;
    assert_eq!(success(node.ask(json!({"op": "run.cancel", "runId": run["runId"]})).await)["status"], "cancelled");
    node.notified("CANCELLED").await;
    assert_eq!(node.site.running_browsers(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_held_step_is_done_once_it_is_approved_and_the_run_goes_on() {
    let rule = "policy.confirm = [{op = 'click', name = 'Query'}]";
    let (mut node, reply) = start(rule, &[query(), json!({"op": "fill", "label": "Month", "value": "done"})]).await;
    assert_eq!(success(reply)["gate"]["kind"], "approval");
    let gate = node.notified("PENDING").await;
    success(node.resume(&gate, "confirmed").await);
    success(node.last_status("run").await);
    assert_eq!(node.input(), ["click Query", "fill Month done"]);
}

#[tokio::test(start_paused = true)]
async fn an_exported_session_does_the_same_again() {
    let mut node = FakeNode::start("", portal()).await;
    let session = node.open().await;
    success(node.ask(on(&session, "snapshot", json!({}))).await);
    success(node.ask(on(&session, "click", json!({"ref": 2}))).await);
    let flow = success(node.ask(on(&session, "session.export", json!({}))).await)["flow"].take();
    success(node.ask(json!({"op": "run", "steps": flow["steps"]})).await);
    assert_eq!(node.input(), ["click Query", "click Query"]);
}
