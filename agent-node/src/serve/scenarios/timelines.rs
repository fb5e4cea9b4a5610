//! What a run's timeline keeps, and what it never does.

use super::harness::*;

async fn run_of(node: &mut FakeNode, more: &[Value]) -> Value {
    let steps = [&[json!({"op": "open", "url": HOME})], more].concat();
    node.ask(json!({"op": "run", "timeoutMs": 250_000, "steps": steps})).await["result"]["runId"].take()
}

#[tokio::test(start_paused = true)]
async fn a_timeline_has_each_step_and_the_page_at_a_failure_but_nothing_that_was_typed() {
    let mut node = FakeNode::start("", Document::new("Entry").field("No").link("Next", &format!("{HOME}2"))).await;
    node.site.put(&format!("{HOME}2"), Document::new("Second").button("Query"));
    let steps = [
        json!({"op": "fill", "label": "No", "value": "hunter2"}),
        json!({"op": "click", "text": "Next"}),
        json!({"op": "click", "text": "Search", "waitMs": 0}),
    ];
    let run_id = run_of(&mut node, &steps).await;
    let request = json!({"op": "run.steps", "runId": run_id});
    let steps = success(node.ask(request.clone()).await)["steps"].take();
    let outcomes: Vec<_> = steps.as_array().unwrap().iter().map(|step| step["outcome"].as_str().unwrap()).collect();
    assert_eq!(outcomes, ["OK", "OK", "OK", "ELEMENT_NOT_FOUND"]);
    assert_eq!((&steps[1]["target"], &steps[3]["page"]["title"]), (&json!({"label": "No"}), &json!("Second")));
    assert!(steps[3]["snapshot"].as_str().unwrap().contains("Query") && !steps.to_string().contains("hunter2"));

    let mut node = node.back_at(START_MS + 31 * 86_400_000, "", Document::new("Entry")).await;
    pass(MINUTE).await;
    failure(node.ask(request).await, "NOT_FOUND");
    let picture = &steps[3]["picture"]["artifactId"];
    failure(node.ask(json!({"op": "artifact.get", "artifactId": picture})).await, "NOT_FOUND");
}

#[tokio::test(start_paused = true)]
async fn a_long_run_keeps_its_first_and_last_steps_and_the_failures_between() {
    let mut node = FakeNode::start("", Document::new("Entry")).await;
    let check = json!({"op": "expect", "that": "${item != 1050}"});
    let each = json!({"op": "each", "in": "${range(2100)}", "onError": "continue", "steps": [check]});
    let run_id = run_of(&mut node, &[each]).await;
    let middle = success(node.ask(json!({"op": "run.steps", "runId": run_id, "offset": 1000, "limit": 1})).await);
    assert_eq!((&middle["leftOut"], &middle["steps"][0]["item"]), (&json!(100), &json!("1050")));
}
