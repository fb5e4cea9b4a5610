use super::harness::*;

const HOUR: Duration = Duration::from_secs(3600);

async fn with_a_session(settings: &str) -> (FakeNode, Value) {
    let mut node = FakeNode::start(settings, Document::new("Orders").button("Order").button("Cancel")).await;
    let session = node.open().await;
    (node, session)
}

fn click(session: &Value, name: &str) -> Value {
    on(session, "click", json!({"text": name, "messageId": "m1"}))
}

#[tokio::test(start_paused = true)]
async fn a_repeat_gets_the_first_reply_and_does_nothing() {
    let (mut node, session) = with_a_session("").await;
    let first = node.ask(click(&session, "Order")).await;
    let id = node.send(click(&session, "Order")).await;
    let second = node.response(&id).await;
    assert_eq!((&second["payload"], &second["headers"]["replayed"]), (&first, &json!(true)));
    assert_eq!(node.input(), ["click Order"]);
}

#[tokio::test(start_paused = true)]
async fn a_repeat_waits_for_a_first_that_is_still_running() {
    let (mut node, session) = with_a_session("").await;
    node.site.set_hung(true);
    let id = node.send(click(&session, "Order")).await;
    node.send(click(&session, "Order")).await;
    pass(Duration::from_secs(5)).await;
    node.site.set_hung(false);
    for _ in 0..2 {
        success(node.response(&id).await["payload"].take());
    }
    assert_eq!(node.input(), ["click Order"]);
}

#[tokio::test(start_paused = true)]
async fn an_id_cannot_serve_another_request() {
    let (mut node, session) = with_a_session("").await;
    success(node.ask(click(&session, "Order")).await);
    failure(node.ask(click(&session, "Cancel")).await, "CONFLICT");
    assert_eq!(node.input(), ["click Order"]);
}

#[tokio::test(start_paused = true)]
async fn a_request_is_remembered_for_a_day() {
    let mut node = FakeNode::start("", Document::new("Orders")).await;
    let open = json!({"op": "open", "url": HOME, "messageId": "m1"});
    let first = success(node.ask(open.clone()).await);
    pass(23 * HOUR).await;
    assert_eq!(success(node.ask(open.clone()).await), first);
    pass(HOUR).await;
    assert_ne!(success(node.ask(open).await)["sessionId"], first["sessionId"]);
}

#[tokio::test(start_paused = true)]
async fn a_request_that_was_refused_may_come_again() {
    let (mut node, session) = with_a_session("").await;
    success(node.ask(on(&session, "human.request", json!({}))).await);
    failure(node.ask(click(&session, "Order")).await, "GATE_PENDING");
    let gate = node.notified("PENDING").await;
    success(node.resume(&gate, "confirmed").await);
    success(node.ask(click(&session, "Order")).await);
    assert_eq!(node.input(), ["click Order"]);
}

#[tokio::test(start_paused = true)]
async fn a_load_that_was_refused_after_it_reached_the_site_is_not_sent_again() {
    let (mut node, session) = with_a_session("").await;
    node.site.put("https://portal.test/out", Document::redirect("https://elsewhere.test/"));
    let navigate = on(&session, "navigate", json!({"url": "https://portal.test/out", "messageId": "m1"}));
    for _ in 0..2 {
        failure(node.ask(navigate.clone()).await, "POLICY_DENIED");
    }
    assert_eq!(node.site.received()[1..], ["load https://portal.test/out"]);
}

#[tokio::test(start_paused = true)]
async fn a_repeat_of_a_held_action_opens_no_second_gate() {
    let (mut node, session) = with_a_session("policy.confirm = [{op = 'click', name = 'Order'}]").await;
    let first = failure(node.ask(click(&session, "Order")).await, "APPROVAL_REQUIRED");
    let gate = node.notified("PENDING").await;
    success(node.resume(&gate, "confirmed").await);
    let second = failure(node.ask(click(&session, "Order")).await, "APPROVAL_REQUIRED");
    assert_eq!(second["confirmId"], first["confirmId"]);
    assert_eq!(node.input(), ["click Order"]);
}
