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

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_step_fails_the_run_and_ends_its_browser() {
    let (mut node, _, gate) = waiting().await;
    node.site.make_faulty();
    success(node.resume(&gate, "confirmed").await);
    assert_eq!(failure(node.last_status("run").await, "INTERNAL")["status"], "failed");
    assert_eq!(node.site.running_browsers(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_wait_fails_when_its_browser_dies() {
    let (mut node, _) = start("", &[json!({"op": "wait", "ms": 60_000})]).await;
    node.site.crash_browsers();
    failure(node.last_status("run").await, "BROWSER_CRASHED");
}

#[tokio::test(start_paused = true)]
async fn a_kill_just_after_the_gate_is_confirmed_leaves_the_outcome_unknown() {
    let (node, run, gate) = waiting().await;
    node.send(resume(&gate, "confirmed")).await;
    // The answer is stored in the node's next turn, and the run wakes in the one after.
    let mut restarted = node.after_a_kill(portal()).await;
    assert_eq!(success(restarted.ask(json!({"op": "gates"})).await)["gates"][0]["state"], "CONFIRMED");
    let status = restarted.ask(json!({"op": "run.status", "runId": run["runId"], "waitMs": 1000})).await;
    assert_eq!(failure(status, "OUTCOME_UNKNOWN")["step"], 1);
    assert!(restarted.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_repeat_of_a_run_has_the_results_of_its_first_reply_and_no_later_ones() {
    let table = |name: &str| json!({"op": "extract.table", "as": name});
    let steps = [json!({"op": "open", "url": HOME}), table("before"), json!({"op": "human.request"}), table("after")];
    let request = json!({"op": "run", "messageId": "run", "steps": steps});
    let mut node = FakeNode::start("", portal()).await;
    let first = node.ask(request.clone()).await;
    let gate = node.notified("PENDING").await;
    success(node.resume(&gate, "confirmed").await);
    let last = success(node.last_status("run").await);

    let mut restarted = node.after_a_kill(portal()).await;
    assert_eq!(restarted.ask(request).await, first);
    assert_eq!(success(restarted.ask(json!({"op": "run.status", "runId": last["runId"]})).await), last);
    assert_eq!(last["artifacts"].as_array().unwrap().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn behind_a_run_only_so_many_ops_wait_and_a_list_does_not() {
    let mut node = FakeNode::start("limits.max_queued_ops = 1", portal()).await;
    let session = node.open().await;
    node.send(on(&session, "run", json!({"steps": [{"op": "wait", "ms": 10_000}]}))).await;
    let click = node.send(on(&session, "click", json!({"text": "Query"}))).await;
    failure(node.ask(on(&session, "snapshot", json!({}))).await, "RATE_LIMITED");
    success(node.ask(on(&session, "gates", json!({}))).await);
    assert!(node.input().is_empty());
    success(node.response(&click).await["payload"].take());
}
