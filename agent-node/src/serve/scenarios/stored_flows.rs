//! Stored flows, their versions, the `flow` step, and the delivery of files.

use super::harness::*;
use std::{fs, path::Path};

fn portal() -> Document {
    Document::new("Entry").field("No").button("Save").row(&["No"]).row(&["007"])
}

fn open() -> Value {
    json!({"op": "open", "url": HOME})
}

async fn put(node: &mut FakeNode, name: &str, flow: Value) -> Value {
    node.ask(json!({"op": "flow.put", "name": name, "flow": flow})).await
}

fn filling(value: &str) -> Value {
    json!({"inputs": {"no": "0"}, "steps": [open(), {"op": "fill", "label": "No", "value": value, "as": "filled"}]})
}

#[tokio::test(start_paused = true)]
async fn each_put_is_a_version_and_all_outlast_a_kill() {
    let mut node = FakeNode::start("", portal()).await;
    for (version, value) in [(1, "one"), (2, "two")] {
        assert_eq!(success(put(&mut node, "entry", filling(value)).await)["version"], version);
    }
    failure(put(&mut node, "entry", json!({"steps": [{"op": "clik"}]})).await, "UNKNOWN_OP");
    let mut node = node.after_a_kill(portal()).await;
    assert_eq!(
        success(node.ask(json!({"op": "flow.get", "name": "entry", "version": 1})).await)["flow"],
        filling("one")
    );
    success(node.ask(json!({"op": "run", "flow": "entry"})).await);
    success(node.ask(json!({"op": "run", "flow": "entry", "version": 1})).await);
    assert_eq!(node.input(), ["fill No two", "fill No one"]);
    success(node.ask(json!({"op": "flow.delete", "name": "entry"})).await);
    failure(node.ask(json!({"op": "run", "flow": "entry"})).await, "NOT_FOUND");
}

#[tokio::test(start_paused = true)]
async fn a_flow_step_has_inputs_and_names_of_its_own_and_cannot_call_itself() {
    let mut node = FakeNode::start("", portal()).await;
    success(put(&mut node, "entry", filling("${no}")).await);
    let call = |inputs: Value| json!({"op": "flow", "name": "entry", "inputs": inputs});
    let mut first = call(json!({"no": "${no}1"}));
    first["as"] = json!("first");
    let steps =
        json!([open(), first, call(json!({})), {"op": "fill", "label": "No", "value": "${no} ${first.filled.value}"}]);
    success(node.ask(json!({"op": "run", "flow": {"inputs": {"no": "7"}, "steps": steps}})).await);
    assert_eq!(node.input(), ["fill No 71", "fill No 0", "fill No 7 71"]);
    failure(put(&mut node, "entry", json!({"steps": [call(json!({}))]})).await, "INVALID_PARAMS");
}

fn names_in(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.collect();
    names.sort();
    names
}

fn exporting(more: &[Value]) -> Value {
    let steps = [&[open(), json!({"op": "extract.table", "format": "csv", "fileName": "month"})], more].concat();
    json!({"op": "run", "flow": {"deliver": "books", "steps": steps}})
}

#[tokio::test(start_paused = true)]
async fn only_a_completed_run_delivers_and_never_over_a_different_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut node = FakeNode::start(&format!("deliver.books.folder = {:?}", folder.path()), portal()).await;
    failure(node.ask(exporting(&[json!({"op": "expect", "that": "${false}"})])).await, "EXPECTATION_FAILED");
    assert!(names_in(folder.path()).is_empty());
    fs::write(folder.path().join("month.csv"), "the clerk's own").unwrap();
    for _ in 0..2 {
        assert_eq!(success(node.ask(exporting(&[])).await)["delivered"]["files"], 1);
    }
    assert_eq!(names_in(folder.path()), ["month (2).csv", "month.csv"]);
    assert_eq!(fs::read_to_string(folder.path().join("month.csv")).unwrap(), "the clerk's own");
}

#[tokio::test(start_paused = true)]
async fn a_table_that_is_not_whole_is_delivered_under_a_name_that_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut node =
        FakeNode::start(&format!("deliver.books.folder = {:?}", folder.path()), portal().row(&["008"])).await;
    let cut = json!({"op": "extract.table", "format": "csv", "fileName": "top", "maxRows": 1});
    success(node.ask(exporting(&[cut])).await);
    assert_eq!(names_in(folder.path()), ["month.csv", "top.incomplete.csv"]);
}

#[tokio::test(start_paused = true)]
async fn a_folder_that_cannot_be_written_fails_the_run_and_one_that_is_not_named_refuses_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut node = FakeNode::start(&format!("deliver.books.folder = {:?}", file.path()), portal()).await;
    assert_eq!(failure(node.ask(exporting(&[])).await, "UNDELIVERABLE")["artifacts"][0]["name"], "month.csv");
    let mut node = FakeNode::start("", portal()).await;
    assert!(node.ask(exporting(&[])).await["errorMessage"].as_str().unwrap().contains("books"));
    assert!(node.site.received().is_empty());
}

#[tokio::test(start_paused = true)]
async fn next_month_delivers_the_files_of_the_items_that_a_failed_run_has_done() {
    let folder = tempfile::tempdir().unwrap();
    let settings = format!("deliver.books.folder = {:?}", folder.path());
    let mut node = FakeNode::start(&settings, portal().button("a")).await;
    let export = json!({"op": "extract.table", "format": "csv", "fileName": "${item}"});
    let steps = json!([export, {"op": "click", "text": "${item}", "waitMs": 0, "submits": false}]);
    let each = json!({"op": "each", "in": ["a", "b"], "once": "book", "steps": steps});
    let request = json!({"op": "run", "flow": {"deliver": "books", "steps": [open(), each]}});
    failure(node.ask(request.clone()).await, "ELEMENT_NOT_FOUND");
    let mut node = node.back_at(START_MS + 31 * 86_400_000, &settings, portal().button("b")).await;
    pass(MINUTE).await;
    success(node.ask(request).await);
    assert_eq!(names_in(folder.path()), ["a.csv", "b.csv"]);
}
