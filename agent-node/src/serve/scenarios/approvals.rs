use super::harness::*;

const RULES: &str = "policy.confirm = [{op = 'click', name = 'Pay|Statement'}, {op = 'navigate', name = '/wipe'}]";

fn bill(amount: &str) -> Document {
    let bill = Document::new("Bill").text(&format!("Amount {amount}")).field("Note").button("Pay");
    bill.download("Statement", "statement.csv", MINUTE).link("Tidy up", "https://portal.test/wipe")
}

/// Sends an action that must be held, under the id `held`. Returns its session and its gate.
async fn hold(op: &str, mut parameters: Value) -> (FakeNode, Value, Value) {
    let mut node = FakeNode::start(RULES, bill("120.00")).await;
    let session = node.open().await;
    parameters["messageId"] = json!("held");
    failure(node.ask(on(&session, op, parameters)).await, "APPROVAL_REQUIRED");
    let gate = node.notified("PENDING").await;
    assert!(node.input().is_empty());
    (node, session, gate)
}

async fn hold_payment() -> (FakeNode, Value, Value) {
    hold("click", json!({"text": "Pay"})).await
}

#[tokio::test(start_paused = true)]
async fn the_approver_is_shown_the_control_and_the_text_around_it() {
    let (_node, _, gate) = hold_payment().await;
    assert_eq!(gate["held"]["element"], "button \"Pay\"");
    assert_eq!(gate["held"]["around"], "Amount 120.00");
}

#[tokio::test(start_paused = true)]
async fn an_approved_action_is_done_once_and_both_sides_are_told() {
    let (mut node, _, gate) = hold_payment().await;
    pass(5 * MINUTE).await;
    for _ in 0..2 {
        success(success(node.resume(&gate, "confirmed").await)["outcome"].take());
    }
    success(node.last_status("held").await);
    assert_eq!(node.input(), ["click Pay"]);
}

#[tokio::test(start_paused = true)]
async fn an_approval_does_not_serve_for_the_next_click() {
    let (mut node, session, gate) = hold_payment().await;
    success(node.resume(&gate, "confirmed").await);
    failure(node.ask(on(&session, "click", json!({"text": "Pay"}))).await, "APPROVAL_REQUIRED");
    assert_eq!(node.input(), ["click Pay"]);
}

#[tokio::test(start_paused = true)]
async fn the_one_who_asked_cannot_approve_without_the_token() {
    let (mut node, _, gate) = hold_payment().await;
    failure(node.resume(&json!({"confirmId": gate["confirmId"]}), "confirmed").await, "UNAUTHORIZED");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_changed_amount_is_not_paid() {
    let (mut node, _, gate) = hold_payment().await;
    node.site.put(HOME, bill("9120.00"));
    failure(success(node.resume(&gate, "confirmed").await)["outcome"].take(), "STALE_REF");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_declined_action_is_dropped_and_the_session_goes_on() {
    let (mut node, session, gate) = hold_payment().await;
    success(node.resume(&gate, "skipped").await);
    failure(node.last_status("held").await, "CANCELLED");
    success(node.ask(on(&session, "fill", json!({"label": "Note", "value": "later"}))).await);
    assert_eq!(node.input(), ["fill Note later"]);
}

#[tokio::test(start_paused = true)]
async fn an_approval_after_ten_minutes_does_nothing() {
    let (mut node, _, gate) = hold_payment().await;
    pass(10 * MINUTE).await;
    failure(node.resume(&gate, "confirmed").await, "GATE_CLOSED");
    failure(node.last_status("held").await, "GATE_TIMEOUT");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_hung_browser_gets_no_click_after_the_approver_has_been_told_of_a_timeout() {
    let (mut node, _, gate) = hold_payment().await;
    node.site.set_hung(true);
    let mut confirm = resume(&gate, "confirmed");
    confirm["timeoutMs"] = json!(3000);
    success(node.ask(confirm).await);
    node.site.set_hung(false);
    pass(MINUTE).await;
    failure(node.last_status("held").await, "TIMEOUT");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_approved_download_has_the_time_that_its_request_asked_for() {
    let (mut node, _, gate) = hold("download", json!({"text": "Statement", "timeoutMs": 90_000})).await;
    let mut confirm = resume(&gate, "confirmed");
    confirm["timeoutMs"] = json!(3000);
    assert_eq!(success(node.ask(confirm).await)["outcome"], Value::Null);
    assert_eq!(success(node.last_status("held").await)["artifact"]["name"], "statement.csv");
}

#[tokio::test(start_paused = true)]
async fn a_veto_stops_an_approved_action_that_has_not_begun() {
    let (mut node, _, gate) = hold_payment().await;
    node.site.set_hung(true);
    node.send(resume(&gate, "confirmed")).await;
    pass(Duration::from_secs(1)).await;
    assert_eq!(success(node.resume(&gate, "cancelled").await)["frozen"], true);
    node.site.set_hung(false);
    failure(node.last_status("held").await, "SESSION_FROZEN");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_action_is_not_done_on_a_page_that_was_loaded_again() {
    let (mut node, _, gate) = hold_payment().await;
    node.site.crash_browsers();
    node.notified("PENDING").await;
    failure(success(node.resume(&gate, "confirmed").await)["outcome"].take(), "STALE_REF");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_link_into_what_a_navigate_rule_names_loads_once_it_is_approved() {
    let (mut node, _, gate) = hold("click", json!({"text": "Tidy up"})).await;
    success(node.resume(&gate, "confirmed").await);
    assert_eq!(node.site.received()[1..], ["click Tidy up", "load https://portal.test/wipe"]);
}
