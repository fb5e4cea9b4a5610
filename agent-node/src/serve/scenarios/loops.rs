//! `each`, its ledger, retries and restarts.

use super::harness::*;

fn portal() -> Document {
    Document::new("Entry").field("No").button("Save").button("Save all").button("a").button("c")
}

fn open() -> Value {
    json!({"op": "open", "url": HOME})
}

fn fill() -> Value {
    json!({"op": "fill", "label": "No", "value": "${item}"})
}

fn save() -> Value {
    json!({"op": "click", "text": "Save", "submits": true})
}

/// It fails for the item `b`.
fn click_item() -> Value {
    json!({"op": "click", "text": "${item}", "waitMs": 0})
}

/// A run of a loop over `a`, `b` and `c`, with `keys` added to it.
fn looping(steps: Value, keys: Value) -> Value {
    let mut each = json!({"op": "each", "in": ["a", "b", "c"], "steps": steps, "as": "report"});
    each.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let opens_each = steps[0]["op"] == "open";
    json!({"op": "run", "timeoutMs": 200_000, "steps": if opens_each { json!([each]) } else { json!([open(), each]) }})
}

fn named_run(mut request: Value) -> Value {
    request["messageId"] = json!("run");
    request
}

fn column(records: &Value, key: &str) -> Value {
    records.as_array().unwrap().iter().map(|record| record[key].clone()).collect()
}

fn states(run: &Value) -> Value {
    column(&run["outputs"]["report"]["records"], "state")
}

async fn ledger(node: &mut FakeNode) -> Vec<String> {
    let entries = success(node.ask(json!({"op": "ledger", "name": "book"})).await)["entries"].take();
    let in_words = |entry: &Value| format!("{} {}", entry["key"].as_str().unwrap(), entry["state"].as_str().unwrap());
    let mut all: Vec<_> = entries.as_array().unwrap().iter().map(in_words).collect();
    all.sort();
    all
}

fn saves(node: &FakeNode) -> usize {
    node.input().iter().filter(|input| *input == "click Save").count()
}

#[tokio::test(start_paused = true)]
async fn a_failed_item_stops_its_loop() {
    let mut node = FakeNode::start("", portal()).await;
    let reply = node.ask(looping(json!([click_item()]), json!({}))).await;
    assert!(
        reply["errorMessage"].as_str().unwrap().starts_with(r#"steps[1] (each): item "b": steps[1].steps[0] (click)"#),
        "{reply}"
    );
    let run = failure(reply, "ELEMENT_NOT_FOUND");
    assert_eq!(run["items"], json!({"count": 3, "done": 1, "skipped": 0, "failed": 1, "unknown": 0}));
    assert_eq!(node.input(), ["click a"]);
}

#[tokio::test(start_paused = true)]
async fn a_retry_does_only_what_has_failed_and_has_all_that_was_collected() {
    let mut node = FakeNode::start("", portal()).await;
    let keys = json!({"onError": "continue", "collect": {"upper": "${item | upper} ${today}"}});
    let first = failure(node.ask(looping(json!([click_item()]), keys)).await, "INCOMPLETE");
    assert_eq!((states(&first), column(&first["failures"], "key")), (json!(["done", "failed", "done"]), json!(["b"])));
    pass(48 * 60 * MINUTE).await;
    node.site.put(HOME, portal().button("b"));
    let retry = json!({"op": "run.retry", "runId": first["runId"]});
    let second = success(node.ask(retry.clone()).await);
    assert_eq!(states(&second), json!(["skipped", "done", "skipped"]));
    let collected = column(&second["outputs"]["report"]["records"], "upper");
    assert_eq!(collected[1].as_str().unwrap(), collected[0].as_str().unwrap().replace('A', "B"));
    assert_eq!(node.input(), ["click a", "click c", "click b"]);
    failure(node.ask(retry).await, "CONFLICT");
}

#[tokio::test(start_paused = true)]
async fn an_item_is_failed_before_its_submit_and_unknown_after_it_until_a_person_settles_it() {
    let mut node = FakeNode::start("", portal()).await;
    let steps = json!([click_item(), save(), {"op": "expect", "that": "${item == 'a'}"}]);
    let request = looping(steps, json!({"once": "book", "onError": "continue"}));
    assert_eq!(states(&failure(node.ask(request.clone()).await, "INCOMPLETE")), json!(["done", "failed", "unknown"]));
    assert_eq!(ledger(&mut node).await, ["a done", "b failed", "c unknown"]);
    assert_eq!(
        states(&failure(node.ask(request.clone()).await, "INCOMPLETE")),
        json!(["skipped", "failed", "unknown"])
    );
    assert_eq!(saves(&node), 2);
    success(node.ask(json!({"op": "ledger.set", "name": "book", "key": "c", "state": "failed"})).await);
    node.ask(request).await;
    assert_eq!(saves(&node), 3);
}

#[tokio::test(start_paused = true)]
async fn a_submit_that_finds_no_button_has_sent_nothing() {
    let mut node = FakeNode::start("", portal()).await;
    let steps = json!([{"op": "click", "text": "Sav", "submits": true, "waitMs": 0}]);
    node.ask(looping(steps, json!({"once": "book"}))).await;
    assert_eq!(ledger(&mut node).await, ["a failed"]);
}

#[tokio::test(start_paused = true)]
async fn with_a_ledger_and_no_submit_the_first_action_counts_as_one() {
    let mut node = FakeNode::start("", portal()).await;
    node.ask(looping(json!([fill(), click_item()]), json!({"once": "book", "onError": "continue"}))).await;
    assert_eq!(ledger(&mut node).await, ["a done", "b unknown", "c done"]);
}

#[tokio::test(start_paused = true)]
async fn two_items_with_one_key_are_an_error_before_any_is_done() {
    let mut node = FakeNode::start("", portal()).await;
    let reply = node.ask(looping(json!([save()]), json!({"in": ["a", "b", " a "], "once": "book"}))).await;
    assert!(
        reply["errorMessage"].as_str().unwrap().contains(r#"item 3: its key "a" is also that of item 1"#),
        "{reply}"
    );
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn two_runs_at_once_on_one_ledger_do_each_key_once() {
    let mut node = FakeNode::start("", portal()).await;
    let request = looping(json!([{"op": "wait", "ms": 100}, save()]), json!({"once": "book"}));
    let ids = [node.send(request.clone()).await, node.send(request).await];
    for id in ids {
        success(node.response(&id).await["payload"].take());
    }
    assert_eq!(saves(&node), 3);
}

#[tokio::test(start_paused = true)]
async fn a_dry_run_submits_nothing_and_writes_no_ledger() {
    let mut node = FakeNode::start("", portal()).await;
    let mut request = looping(json!([fill(), save()]), json!({"once": "book"}));
    request["dryRun"] = json!(true);
    assert_eq!(success(node.ask(request).await)["items"]["skipped"], 3);
    assert_eq!(node.input(), ["fill No a", "fill No b", "fill No c"]);
    assert!(ledger(&mut node).await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_submit_that_the_person_declines_is_failed_and_not_done() {
    let mut node = FakeNode::start("policy.confirm = [{op = 'click', name = 'Save'}]", portal()).await;
    node.ask(named_run(looping(json!([save()]), json!({"once": "book", "onError": "continue"})))).await;
    for decision in ["confirmed", "skipped", "confirmed"] {
        let gate = node.notified("PENDING").await;
        success(node.resume(&gate, decision).await);
    }
    failure(node.last_status("run").await, "INCOMPLETE");
    assert_eq!((ledger(&mut node).await, saves(&node)), (["a done", "b failed", "c done"].map(String::from).into(), 2));
}

#[tokio::test(start_paused = true)]
async fn items_with_sessions_of_their_own_run_side_by_side_as_far_as_the_node_has_room() {
    let mut node = FakeNode::start("limits.max_sessions = 2", portal()).await;
    let began = tokio::time::Instant::now();
    let run = success(node.ask(looping(json!([open(), {"op": "wait", "ms": 10_000}]), json!({"parallel": 3}))).await);
    assert_eq!((states(&run), began.elapsed().as_secs() / 10), (json!(["done", "done", "done"]), 2));
    assert_eq!(node.site.running_browsers(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_veto_of_one_item_ends_all_of_the_run_even_with_continue() {
    let mut node = FakeNode::start("", portal()).await;
    let steps = json!([open(), {"op": "human.request"}, save()]);
    node.ask(named_run(looping(steps, json!({"parallel": 2, "onError": "continue"})))).await;
    let gate = node.notified("PENDING").await;
    success(node.resume(&gate, "cancelled").await);
    assert_eq!(failure(node.last_status("run").await, "CANCELLED")["status"], "cancelled");
    assert_eq!((saves(&node), node.site.running_browsers()), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_loop_that_waits_at_a_gate_goes_on_there_after_a_kill() {
    let mut node = FakeNode::start("", portal()).await;
    let ask = json!({"op": "if", "when": "${item == 'b'}", "steps": [{"op": "human.request"}]});
    let run = success(node.ask(looping(json!([ask, fill(), save()]), json!({"once": "book"}))).await);
    let mut restarted = node.after_a_kill(portal()).await;
    let gate = restarted.notified("PENDING").await;
    success(restarted.resume(&gate, "confirmed").await);
    let last = success(restarted.ask(json!({"op": "run.status", "runId": run["runId"], "waitMs": 9000})).await);
    assert_eq!(states(&last), json!(["done", "done", "done"]));
    assert_eq!(restarted.input(), ["fill No b", "click Save", "fill No c", "click Save"]);
    assert_eq!(ledger(&mut restarted).await, ["a done", "b done", "c done"]);
}

#[tokio::test(start_paused = true)]
async fn wherever_a_kill_cuts_a_loop_it_goes_on_with_the_next_item_and_tells_the_truth() {
    let pause = json!({"op": "wait", "ms": 100});
    let mut request = looping(json!([pause, save(), pause]), json!({"once": "book"}));
    request["timeoutMs"] = json!(1);
    for (at, expected) in
        [(50, ["failed", "done", "done"]), (150, ["unknown", "done", "done"]), (550, ["done", "done", "unknown"])]
    {
        let mut node = FakeNode::start("", portal()).await;
        let run = success(node.ask(request.clone()).await);
        tokio::time::sleep(Duration::from_millis(at)).await;
        let mut restarted = node.after_a_kill(portal()).await;
        let last = restarted.ask(json!({"op": "run.status", "runId": run["runId"], "waitMs": 9000})).await;
        assert_eq!(states(&failure(last, "INCOMPLETE")), json!(expected), "{at}");
        assert_eq!(saves(&restarted), 2 - at as usize / 200, "{at}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_submit_in_an_inner_loop_makes_the_outer_key_unknown() {
    let mut node = FakeNode::start("", portal()).await;
    let inner = json!({"op": "each", "in": ["a", "b"], "steps": [click_item(), save()]});
    node.ask(looping(json!([inner]), json!({"in": ["all"], "item": "batch", "once": "book"}))).await;
    assert_eq!((ledger(&mut node).await, saves(&node)), (vec!["all unknown".into()], 1));
}

#[tokio::test(start_paused = true)]
async fn the_files_of_a_long_loop_are_listed_in_pages() {
    let mut node = FakeNode::start("", portal()).await;
    let each =
        json!({"op": "each", "in": "${range(1003)}", "steps": [{"op": "table.write", "records": [{"n": "${item}"}]}]});
    let run = success(node.ask(json!({"op": "run", "steps": [each]})).await);
    assert_eq!((run["artifacts"].as_array().unwrap().len(), &run["nextFile"]), (1000, &json!(1000)));
    let rest = success(node.ask(json!({"op": "run.status", "runId": run["runId"], "filesFrom": 1000})).await);
    assert_eq!((rest["artifacts"].as_array().unwrap().len(), &rest["nextFile"]), (3, &Value::Null));
}

#[tokio::test(start_paused = true)]
async fn a_retry_fills_in_again_the_lines_of_a_form_that_was_never_sent() {
    let mut node = FakeNode::start("", portal()).await;
    let lines = json!({"op": "each", "in": ["1", "2"], "item": "line", "steps": [{"op": "fill", "label": "No", "value": "${line}"}]});
    let request = looping(json!([lines, click_item(), save()]), json!({"in": ["b"], "once": "book"}));
    let first = failure(node.ask(request).await, "ELEMENT_NOT_FOUND");
    node.site.put(HOME, portal().button("b"));
    success(node.ask(json!({"op": "run.retry", "runId": first["runId"]})).await);
    assert_eq!(node.input(), ["fill No 1", "fill No 2", "fill No 1", "fill No 2", "click b", "click Save"]);
}

#[tokio::test(start_paused = true)]
async fn a_first_action_counts_as_a_submit_in_an_inner_loop_too() {
    let mut node = FakeNode::start("", portal()).await;
    let inner = json!({"op": "each", "in": ["a", "b"], "steps": [click_item()]});
    let mut request = looping(json!([inner]), json!({"in": ["all"], "item": "batch", "once": "book"}));
    node.ask(request.clone()).await;
    assert_eq!(ledger(&mut node).await, ["all unknown"]);
    request["steps"][1]["once"] = json!("another");
    request["dryRun"] = json!(true);
    success(node.ask(request).await);
    assert_eq!(node.input(), ["click a"]);
}

#[tokio::test(start_paused = true)]
async fn only_a_refusal_that_answers_the_submit_takes_it_back_and_optional_hides_none() {
    let seen = json!({"op": "expect", "that": {"text": "a"}});
    let refused =
        json!({"op": "expect", "that": {"text": "Receipt", "waitMs": 0}, "refused": {"text": "c"}, "optional": true});
    let mut after_it = refused.clone();
    after_it["optional"] = json!(false);
    let unmet = json!({"op": "expect", "that": {"text": "Receipt", "waitMs": 0}, "optional": true});
    for (steps, state) in [
        (json!([save(), refused]), "a failed"),
        (json!([save(), unmet]), "a unknown"),
        (json!([save(), seen, after_it]), "a unknown"),
        (json!([save(), click_item(), after_it]), "a unknown"),
    ] {
        let mut node = FakeNode::start("", portal()).await;
        failure(node.ask(looping(steps, json!({"once": "book"}))).await, "EXPECTATION_FAILED");
        assert_eq!(ledger(&mut node).await, [state]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_loop_that_stops_at_errors_is_not_followed_by_its_later_steps_for_an_earlier_runs_error() {
    let mut node = FakeNode::start("", portal()).await;
    let mut request = looping(json!([save(), click_item()]), json!({"once": "book"}));
    request["steps"].as_array_mut().unwrap().push(json!({"op": "click", "text": "Save all", "submits": true}));
    failure(node.ask(request.clone()).await, "ELEMENT_NOT_FOUND");
    assert_eq!(states(&failure(node.ask(request).await, "INCOMPLETE")), json!(["skipped", "unknown", "done"]));
    assert!(!node.input().contains(&"click Save all".into()));
}

#[tokio::test(start_paused = true)]
async fn items_that_have_left_the_list_by_a_restart_stay_in_the_report() {
    let listed = |keys: &[&str]| keys.iter().fold(portal().row(&["No"]), |page, key| page.row(&[key]));
    let mut node = FakeNode::start("", listed(&["a", "b", "c"])).await;
    let each = json!({"op": "each", "in": "${t.records}", "key": "${item.No}", "as": "report", "steps": [save(), {"op": "wait", "ms": 10_000}]});
    let request = json!({"op": "run", "timeoutMs": 1, "steps": [open(), {"op": "extract.table", "as": "t"}, each]});
    let run = success(node.ask(request).await);
    tokio::time::sleep(Duration::from_secs(15)).await;
    let mut restarted = node.after_a_kill(listed(&["c"])).await;
    let last = restarted.ask(json!({"op": "run.status", "runId": run["runId"], "waitMs": 25_000})).await;
    assert_eq!(states(&failure(last, "INCOMPLETE")), json!(["done", "unknown", "done"]));
}

#[tokio::test(start_paused = true)]
async fn a_loop_that_submits_what_it_has_read_must_know_its_items_again() {
    let mut node = FakeNode::start("", portal()).await;
    let keyless = json!({"op": "each", "in": "${t.records}", "steps": [save()]});
    let rows = json!({"op": "each", "rowsOf": {}, "key": "${item.No}", "steps": [save()]});
    let repeated = json!({"op": "repeat", "until": {"text": "a"}, "steps": [rows]});
    for (step, why) in [(keyless, "it needs key,"), (repeated, "it needs key and once")] {
        let reply = node.ask(json!({"op": "run", "steps": [open(), {"op": "extract.table", "as": "t"}, step]})).await;
        assert!(reply["errorMessage"].as_str().unwrap().contains(why), "{reply}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_item_waits_a_while_for_room_and_never_for_ever() {
    let mut node = FakeNode::start("limits.max_sessions = 2", portal()).await;
    let inner = json!({"op": "each", "in": ["x"], "item": "part", "steps": [open()]});
    let nested = looping(json!([open(), {"op": "wait", "ms": 100}, inner]), json!({"in": ["a", "b"], "parallel": 2}));
    failure(node.ask(nested).await, "QUOTA_EXCEEDED");

    let others = [node.open().await, node.open().await];
    let id = node.send(looping(json!([open(), save()]), json!({}))).await;
    tokio::time::sleep(Duration::from_secs(10)).await;
    success(node.ask(on(&others[0], "close", json!({}))).await);
    assert_eq!(success(node.response(&id).await["payload"].take())["items"]["done"], 3);
}

#[tokio::test(start_paused = true)]
async fn a_run_that_has_waited_for_its_turn_is_not_done_again_after_a_kill() {
    let mut node = FakeNode::start("", portal()).await;
    let pause = json!({"op": "wait", "ms": 1000});
    node.send(looping(json!([pause]), json!({"once": "book"}))).await;
    let mut second = looping(json!([pause]), json!({"once": "book"}));
    second["steps"]
        .as_array_mut()
        .unwrap()
        .splice(1..1, [json!({"op": "click", "text": "Save"}), json!({"op": "wait", "ms": 9000})]);
    second["timeoutMs"] = json!(1);
    let run = success(node.ask(second).await);
    tokio::time::sleep(Duration::from_secs(6)).await;
    let mut restarted = node.after_a_kill(portal()).await;
    failure(
        restarted.ask(json!({"op": "run.status", "runId": run["runId"], "waitMs": 20_000})).await,
        "OUTCOME_UNKNOWN",
    );
    assert_eq!((saves(&node), saves(&restarted)), (1, 0));
}
