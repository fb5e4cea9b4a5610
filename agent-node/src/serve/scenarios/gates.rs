use super::harness::*;

/// A session that waits at a gate, and that gate.
async fn at_a_gate(parameters: Value) -> (FakeNode, Value, Value) {
    let mut node = FakeNode::start("", Document::new("Sign in").button("Query")).await;
    let session = node.open().await;
    success(node.ask(on(&session, "human.request", parameters)).await);
    let gate = node.notified("PENDING").await;
    (node, session, gate)
}

fn query(session: &Value) -> Value {
    on(session, "click", json!({"text": "Query"}))
}

#[tokio::test(start_paused = true)]
async fn a_request_for_a_person_is_answered_without_waiting_for_one() {
    let began = tokio::time::Instant::now();
    let (_node, _, gate) = at_a_gate(json!({})).await;
    assert_eq!(began.elapsed(), Duration::ZERO);
    assert_eq!((&gate["url"], &gate["title"]), (&json!(HOME), &json!("Sign in")));
}

#[tokio::test(start_paused = true)]
async fn the_agent_cannot_act_until_the_person_is_done() {
    let (mut node, session, gate) = at_a_gate(json!({})).await;
    failure(node.ask(query(&session)).await, "GATE_PENDING");
    success(node.resume(&gate, "confirmed").await);
    success(node.ask(query(&session)).await);
    assert_eq!(node.input(), ["click Query"]);
}

#[tokio::test(start_paused = true)]
async fn a_gate_lasts_until_its_deadline() {
    let (mut node, _, gate) = at_a_gate(json!({"timeoutSeconds": 600})).await;
    pass(Duration::from_secs(599)).await;
    assert_eq!(success(node.resume(&gate, "confirmed").await)["state"], "CONFIRMED");
}

#[tokio::test(start_paused = true)]
async fn a_gate_that_nobody_answers_times_out_and_leaves_the_session_usable() {
    let (mut node, session, gate) = at_a_gate(json!({"timeoutSeconds": 600})).await;
    pass(10 * MINUTE).await;
    assert_eq!(node.notified("TIMEOUT").await["decidedBy"], "nobody");
    failure(node.resume(&gate, "confirmed").await, "GATE_CLOSED");
    success(node.ask(query(&session)).await);
}

#[tokio::test(start_paused = true)]
async fn waiting_for_a_person_is_not_idleness() {
    let (mut node, session, gate) = at_a_gate(json!({"timeoutSeconds": 3600})).await;
    pass(50 * MINUTE).await;
    success(node.resume(&gate, "confirmed").await);
    success(node.ask(query(&session)).await);
}

#[tokio::test(start_paused = true)]
async fn a_session_that_is_idle_after_its_gate_is_ended() {
    let (mut node, session, gate) = at_a_gate(json!({})).await;
    success(node.resume(&gate, "confirmed").await);
    pass(31 * MINUTE).await;
    failure(node.ask(query(&session)).await, "QUOTA_EXCEEDED");
    assert_eq!(node.site.running_browsers(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_veto_ends_the_browser_and_freezes_the_session() {
    let (mut node, session, gate) = at_a_gate(json!({})).await;
    assert_eq!(success(node.resume(&gate, "cancelled").await)["frozen"], true);
    assert_eq!(node.site.running_browsers(), 0);
    failure(node.ask(query(&session)).await, "SESSION_FROZEN");
}

#[tokio::test(start_paused = true)]
async fn a_late_veto_stops_a_click_that_is_waiting_for_the_page() {
    let (mut node, session, gate) = at_a_gate(json!({})).await;
    success(node.resume(&gate, "confirmed").await);
    node.site.set_hung(true);
    let click = node.send(query(&session)).await;
    pass(Duration::from_secs(1)).await;

    let vetoed = success(node.resume(&gate, "cancelled").await);
    node.site.set_hung(false);
    assert_eq!((&vetoed["state"], &vetoed["frozen"]), (&json!("CONFIRMED"), &json!(true)));
    failure(node.response(&click).await["payload"].take(), "SESSION_FROZEN");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_first_answer_wins() {
    let (mut node, _, gate) = at_a_gate(json!({})).await;
    success(node.resume(&gate, "skipped").await);
    assert_eq!(success(node.resume(&gate, "skipped").await)["state"], "SKIPPED");
    assert_eq!(failure(node.resume(&gate, "confirmed").await, "GATE_CLOSED")["state"], "SKIPPED");
}

#[tokio::test(start_paused = true)]
async fn done_is_refused_until_the_page_shows_it() {
    let (mut node, _, gate) = at_a_gate(json!({"until": {"text": "Welcome"}})).await;
    failure(node.resume(&gate, "confirmed").await, "GATE_UNMET");
    node.site.put(HOME, Document::new("Home").text("Welcome"));
    success(node.resume(&gate, "confirmed").await);
}

#[tokio::test(start_paused = true)]
async fn a_browser_that_dies_at_a_gate_is_started_again_at_its_page() {
    let (mut node, _, gate) = at_a_gate(json!({})).await;
    node.site.crash_browsers();
    let again = node.notified("PENDING").await;
    assert_eq!((&again["reopened"], &again["expiresAt"]), (&json!(true), &gate["expiresAt"]));
    assert_eq!(node.site.received(), [format!("load {HOME}"), format!("load {HOME}")]);
}
