//! Expressions, the steps that steer, the login, and the check of a flow.

use super::harness::*;

const LOGIN: &str = "https://portal.test/login";

fn portal() -> Document {
    let form = Document::new("Invoices").text("Welcome").field("Month").button("Query").button("Pay");
    form.row(&["No", "Amount"]).row(&["007", "12.50"]).row(&["008", "1,000.25"])
}

fn open() -> Value {
    json!({"op": "open", "url": HOME})
}

fn fill(value: &str) -> Value {
    json!({"op": "fill", "label": "Month", "value": value})
}

async fn run(flow: Value) -> (FakeNode, Value) {
    let mut node = FakeNode::start("", portal()).await;
    let reply = node.ask(json!({"op": "run", "messageId": "run", "flow": flow, "asOf": "2026-03-15"})).await;
    (node, reply)
}

async fn faults_of(flow: Value) -> Vec<String> {
    let mut node = FakeNode::start("", portal()).await;
    let checked = success(node.ask(json!({"op": "flow.check", "flow": flow})).await);
    let in_words =
        |fault: &Value| format!("{}: {}", fault["place"].as_str().unwrap(), fault["message"].as_str().unwrap());
    checked["faults"].as_array().unwrap().iter().map(in_words).collect()
}

#[tokio::test(start_paused = true)]
async fn a_step_uses_the_dates_and_what_an_earlier_one_has_read() {
    let table = json!({"op": "extract.table", "as": "table"});
    let sum = "${lastMonth.last | date('%d.%m.')} ${table.records | map(attribute='Amount') | map('amount') | sum}";
    let (node, reply) = run(json!({"steps": [open(), table, fill(sum)]})).await;
    success(reply);
    assert_eq!(node.input(), ["fill Month 28.02. 1012.75"]);
}

#[tokio::test(start_paused = true)]
async fn if_takes_one_branch_by_the_page_or_by_an_expression() {
    let choose = |when: Value| json!({"op": "if", "when": when, "steps": [fill("yes")], "else": [fill("no")]});
    let conditions = [
        json!({"text": "Query"}),
        json!({"text": "Query", "state": "hidden"}),
        json!({"url": "portal.test"}),
        json!("${today > '2026-04'}"),
    ];
    let (node, reply) = run(json!({"steps": ([vec![open()], conditions.map(choose).into()].concat())})).await;
    assert_eq!(success(reply)["step"], 5);
    assert_eq!(node.input(), ["fill Month yes", "fill Month no", "fill Month yes", "fill Month no"]);
}

#[tokio::test(start_paused = true)]
async fn repeat_fails_at_its_max() {
    let repeat =
        json!({"op": "repeat", "steps": [{"op": "click", "text": "Query"}], "until": {"text": "Never"}, "max": 3});
    let (node, reply) = run(json!({"steps": [open(), repeat, fill("after")]})).await;
    assert!(reply["errorMessage"].as_str().unwrap().starts_with("steps[1] (repeat): until did not hold"), "{reply}");
    assert_eq!(node.input(), ["click Query"; 3]);
}

#[tokio::test(start_paused = true)]
async fn a_repeat_that_does_nothing_can_be_cancelled() {
    let forever =
        |steps: Value| json!([{"op": "repeat", "steps": steps, "until": false, "max": 10_000, "optional": true}]);
    let mut node = FakeNode::start("", portal()).await;
    let id = node.send(json!({"op": "run", "steps": forever(forever(forever(json!([]))))})).await;
    let listed = success(node.ask(json!({"op": "runs", "status": "running"})).await);
    success(node.ask(json!({"op": "run.cancel", "runId": listed["runs"][0]["runId"]})).await);
    failure(node.response(&id).await["payload"].take(), "CANCELLED");
}

#[tokio::test(start_paused = true)]
async fn an_expectation_that_fails_ends_the_run_with_its_message() {
    let expect = json!({"op": "expect", "that": "${table.rowCount > 2}", "message": "only ${table.rowCount} rows"});
    let (node, reply) =
        run(json!({"steps": [open(), {"op": "extract.table", "as": "table"}, expect, fill("after")]})).await;
    assert!(reply["errorMessage"].as_str().unwrap().starts_with("steps[2] (expect): only 2 rows"), "{reply}");
    failure(reply, "EXPECTATION_FAILED");
    assert!(node.input().is_empty());
}

#[tokio::test(start_paused = true)]
async fn every_fault_is_told_with_its_place() {
    let inner = [
        json!({"op": "click", "txet": "${row.No}"}),
        fill("${row.Nr}"),
        json!({"op": "wait", "ms": "${row.No}", "as": "pause"}),
    ];
    let each =
        json!({"op": "each", "in": [{"No": "1"}], "item": "row", "steps": inner, "parallel": 2, "onErorr": "continue"});
    let steps = [
        open(),
        fill("${lastMonth.frist}"),
        each,
        fill("${pause}"),
        fill("${today | nope}"),
        json!({"op": "if", "when": "a == b", "steps": []}),
    ];
    let expected = [
        "flow: timeZone: \"Mars/Olympus\" is no time zone",
        "steps[1]: value: lastMonth has no \"frist\"; did you mean \"first\"?",
        "steps[2]: unknown key \"onErorr\"; did you mean \"onError\"?",
        "steps[2]: parallel needs steps that begin with open",
        "steps[2].steps[0]: click: unknown parameter \"txet\"",
        "steps[2].steps[1]: value: row has no \"Nr\"",
        "steps[3]: value: there is no input \"pause\"",
        "steps[4]: value: ${today | nope}: there is no filter",
        "steps[5]: when must be a target",
    ];
    let faults = faults_of(json!({"timeZone": "Mars/Olympus", "steps": steps})).await;
    assert!(
        faults.len() == expected.len() && faults.iter().zip(expected).all(|(fault, start)| fault.starts_with(start)),
        "{faults:#?}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_flow_that_is_nested_too_deep_is_refused() {
    let nested = (0..6).fold(json!([fill("deep")]), |steps, _| json!([{"op": "if", "when": true, "steps": steps}]));
    assert!(faults_of(json!({"steps": nested})).await[0].contains("nested 5 deep"));
}

#[tokio::test(start_paused = true)]
async fn the_examples_have_no_faults() {
    let examples = [include_str!("../../../examples/companies.toml"), include_str!("../../../examples/pdfs.toml")];
    for example in examples {
        assert_eq!(faults_of(toml::from_str(example).unwrap()).await, [""; 0]);
    }
}

/// A run that has met the login page after `first`, and waits for a person there.
async fn at_the_login(first: Value) -> (FakeNode, Value) {
    let mut node = FakeNode::start("", portal()).await;
    node.site.put(LOGIN, Document::new("Login").link("Enter", HOME).field("Month"));
    node.site.put("https://portal.test/gone", Document::redirect(LOGIN));
    let login =
        json!({"when": {"url": "/login"}, "steps": [{"op": "human.request"}, {"op": "click", "text": "Enter"}]});
    let steps = [open(), first, json!({"op": "navigate", "url": "https://portal.test/gone"}), fill("after")];
    let reply = node.ask(json!({"op": "run", "messageId": "run", "flow": {"login": login, "steps": steps}})).await;
    (node, reply)
}

#[tokio::test(start_paused = true)]
async fn after_a_login_the_flow_starts_again_and_nothing_is_typed_into_the_login_page() {
    let (mut node, _) = at_the_login(json!({"op": "click", "text": "Query"})).await;
    node.site.put("https://portal.test/gone", portal());
    let gate = node.notified("PENDING").await;
    success(node.resume(&gate, "confirmed").await);
    success(node.last_status("run").await);
    assert_eq!(node.input(), ["click Query", "click Enter", "click Query", "fill Month after"]);
}

#[tokio::test(start_paused = true)]
async fn a_flow_that_has_submitted_does_not_start_again_and_cannot_be_retried() {
    let (mut node, reply) = at_the_login(json!({"op": "click", "text": "Pay", "submits": true})).await;
    let run = failure(reply, "OUTCOME_UNKNOWN");
    failure(node.ask(json!({"op": "run.retry", "runId": run["runId"]})).await, "CONFLICT");
    assert_eq!(node.input(), ["click Pay"]);
}

#[tokio::test(start_paused = true)]
async fn a_login_that_never_holds_is_tried_three_times() {
    let (mut node, _) = at_the_login(fill("first")).await;
    for _ in 0..3 {
        let gate = node.notified("PENDING").await;
        success(node.resume(&gate, "confirmed").await);
    }
    failure(node.last_status("run").await, "EXPECTATION_FAILED");
}

#[tokio::test(start_paused = true)]
async fn a_dry_run_stops_before_a_submit_and_needs_one() {
    let mut node = FakeNode::start("", portal()).await;
    let pay =
        |submits: bool| json!([open(), fill("dry"), {"op": "click", "text": "Pay", "submits": submits}, fill("after")]);
    failure(node.ask(json!({"op": "run", "dryRun": true, "steps": pay(false)})).await, "INVALID_PARAMS");
    let run = success(node.ask(json!({"op": "run", "dryRun": true, "steps": pay(true)})).await);
    assert!(run["warnings"][0].as_str().unwrap().starts_with("steps[2]: the dry run stopped"), "{run}");
    assert_eq!(node.input(), ["fill Month dry"]);
}

#[tokio::test(start_paused = true)]
async fn runs_are_listed_by_flow_and_status_the_newest_first() {
    let mut node = FakeNode::start("", portal()).await;
    for (name, holds) in [("a", true), ("b", true), ("a", false)] {
        node.ask(json!({"op": "run", "flow": {"name": name, "steps": [{"op": "expect", "that": holds}]}})).await;
    }
    let mut statuses = async |filter: Value| -> Value {
        let list = success(node.ask(json!({"action": "runs", "parameters": filter})).await);
        list["runs"].as_array().unwrap().iter().map(|run| run["status"].clone()).collect()
    };
    assert_eq!(statuses(json!({"flow": "a"})).await, json!(["failed", "completed"]));
    assert_eq!(statuses(json!({"status": "completed"})).await, json!(["completed", "completed"]));
}
