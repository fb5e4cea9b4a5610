//! Schedules, on a clock that starts on 7 October 2026 at 19:06:40 UTC.

use super::harness::*;

const HOUR: Duration = Duration::from_secs(3600);
const DAY_MS: u64 = 86_400_000;

fn portal() -> Document {
    Document::new("Entry").field("Day")
}

/// A node that runs, at those times in UTC, a flow with `more` steps after it has filled in its today.
async fn scheduled(cron: &str, more: &[Value]) -> FakeNode {
    let mut node = FakeNode::start("", portal()).await;
    let first = [json!({"op": "open", "url": HOME}), json!({"op": "fill", "label": "Day", "value": "${today}"})];
    let steps = [&first, more].concat();
    success(node.ask(json!({"op": "flow.put", "name": "day", "flow": {"steps": steps}})).await);
    success(
        node.ask(json!({"op": "schedule.put", "name": "daily", "flow": "day", "cron": cron, "timeZone": "UTC"})).await,
    );
    node
}

async fn schedule(node: &mut FakeNode) -> Value {
    success(node.ask(json!({"op": "schedules"})).await)["schedules"][0].take()
}

#[tokio::test(start_paused = true)]
async fn a_time_runs_once_wherever_a_kill_falls_around_it() {
    let node = scheduled("7 19 * * *", &[]).await;
    tokio::time::sleep(Duration::from_millis(19_700)).await;
    for step in 0..6 {
        tokio::time::sleep(Duration::from_millis(125)).await;
        let mut restarted = node.back_at(START_MS + 21_000, "", portal()).await;
        tokio::time::sleep(Duration::from_secs(2)).await;
        let runs = success(restarted.ask(json!({"op": "runs"})).await)["runs"].take();
        assert_eq!(runs.as_array().unwrap().len(), 1, "{step}");
    }
    assert_eq!(node.input(), ["fill Day 2026-10-07"]);
}

#[tokio::test(start_paused = true)]
async fn a_node_that_was_down_makes_up_for_the_last_time_as_of_its_day() {
    let node = scheduled("0 9 L * *", &[]).await;
    let mut back = node.back_at(START_MS + 60 * DAY_MS, "", portal()).await;
    pass(MINUTE).await;
    assert_eq!(back.input(), ["fill Day 2026-11-30"]);
    let told = schedule(&mut back).await;
    assert_eq!((&told["skippedAt"], &told["lastStatus"]), (&json!(1_793_437_200_000_u64), &json!("completed")));
}

#[tokio::test(start_paused = true)]
async fn a_time_is_skipped_while_the_last_run_waits_at_a_gate() {
    let mut node = scheduled("* * * * *", &[json!({"op": "human.request", "message": "Log in"})]).await;
    let gate = node.notified("PENDING").await;
    pass(MINUTE).await;
    let told = schedule(&mut node).await;
    assert_eq!((node.input().len(), &told["lastStatus"], told["skippedAt"].is_u64()), (1, &json!("waiting"), true));
    success(node.resume(&gate, "confirmed").await);
    node.notified("PENDING").await;
    assert_eq!(node.input().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_jumps_runs_no_time_twice() {
    let node = scheduled("0 * * * *", &[]).await;
    pass(5 * HOUR).await;
    assert_eq!(node.input().len(), 1);
    let set_back = node.back_at(START_MS + 4 * 3_600_000, "", portal()).await;
    pass(HOUR).await;
    assert!(set_back.input().is_empty());
    pass(HOUR).await;
    assert_eq!(set_back.input().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_time_runs_with_the_rights_of_that_time_and_fails_aloud_without_them() {
    let node = scheduled("0 * * * *", &[]).await;
    let mut stricter = node.back_at(START_MS, "policy.deny_ops = ['fill']", portal()).await;
    pass(HOUR).await;
    let run_id = schedule(&mut stricter).await["lastRunId"].take();
    failure(stricter.ask(json!({"op": "run.status", "runId": run_id})).await, "POLICY_DENIED");
    assert!(stricter.site.received().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_schedule_that_cannot_run_is_refused_with_the_cause() {
    let mut node = scheduled("0 9 * * *", &[]).await;
    for (key, value, why) in [
        ("cron", "0 9 30 2 *", "never"),
        ("cron", "daily", "cron"),
        ("timeZone", "Beijing", "Beijing"),
        ("flow", "dy", "dy"),
    ] {
        let mut request = json!({"op": "schedule.put", "name": "other", "flow": "day", "cron": "0 9 * * *"});
        request[key] = json!(value);
        let reply = node.ask(request).await;
        assert!(reply["errorMessage"].as_str().is_some_and(|message| message.contains(why)), "{reply}");
    }
    success(node.ask(json!({"op": "schedule.delete", "name": "daily"})).await);
    pass(24 * HOUR).await;
    assert!(node.input().is_empty());
}
