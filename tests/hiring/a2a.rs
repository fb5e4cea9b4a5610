//! A2A: with the project's own client, and message by message.

use super::{PAYMENTS, TABLE};
use crate::harness::*;
use axum::http::StatusCode;
use rustix::process::Signal;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

const CALLERS: &str = "callers.asker.token = 'token of asker'\ncallers.other.token = 'token of other'\n\
    callers.boss = {token = 'token of boss', approver = true}\npolicy.confirm = [{op = 'click', name = 'Pay'}]";
const ASKER: &str = "token of asker";
const BOSS: &str = "token of boss";

fn node_with_callers() -> Node {
    Home::new(CALLERS).start_as("asker", Some(ASKER))
}

fn post(node: &Node, token: &str, path: &str, headers: &[(&str, &str)], body: Value) -> Value {
    let mut request = http().post(format!("{}{path}", node.url)).bearer_auth(token).body(body.to_string());
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    serde_json::from_slice(&request.send().unwrap().bytes().unwrap()).unwrap()
}

fn rpc(node: &Node, token: &str, method: &str, params: Value) -> Value {
    post(node, token, "/a2a/", &[], json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
}

fn message(id: &str, parts: Value) -> Value {
    json!({"messageId": id, "role": "ROLE_USER", "parts": parts})
}

#[track_caller]
fn task_of(mut answer: Value) -> Value {
    assert!(answer["error"].is_null(), "{answer}");
    answer["result"]["task"].take()
}

fn begin(node: &Node, token: &str, body: Value) -> Value {
    task_of(rpc(node, token, "SendMessage", json!({"message": message(&new_id(), json!([{"data": body}]))})))
}

fn say(node: &Node, token: &str, task: &Value, id: &str, word: &str) -> Value {
    let mut message = message(id, json!([{"text": word}]));
    (message["taskId"], message["contextId"]) = (task["id"].clone(), task["contextId"].clone());
    rpc(node, token, "SendMessage", json!({"message": message}))
}

fn state(task: &Value) -> &str {
    task["status"]["state"].as_str().unwrap().trim_start_matches("TASK_STATE_")
}

fn payments(site: &Site) -> Value {
    json!({"op": "run", "steps": [{"op": "open", "url": site.url()}, {"op": "click", "text": "Pay first"}, {"op": "click", "text": "Pay second"}]})
}

#[test]
fn the_a2a_sdk_opens_a_page_meets_a_gate_and_gets_a_table() {
    let (site, node) = stage(TABLE);
    assert_eq!(http().get(format!("{}/.well-known/agent-card.json", node.url)).send().unwrap().status(), 200);
    let mut client = Process::start(python().arg(repository("tests/python/a2a_client.py")).args([
        &node.url,
        &node.token,
        &site.url(),
    ]));
    assert!(client.ends_well(), "{}", client.output());
    assert_eq!(site.told(), ["2026", "2026"]);
}

#[test]
fn an_answer_that_is_sent_again_or_in_another_context_approves_nothing() {
    let (site, node) = (Site::with(PAYMENTS), node_with_callers());
    let task = begin(&node, ASKER, payments(&site));
    assert_eq!(say(&node, "token of other", &task, "m0", "confirmed")["error"]["code"], -32001);
    has(task_of(say(&node, ASKER, &task, "m0", "confirmed")), "cannot approve its own");
    let elsewhere = json!({"id": task["id"], "contextId": "another"});
    assert_eq!(say(&node, BOSS, &elsewhere, "m0", "confirmed")["error"]["code"], -32602);
    assert!(site.told().is_empty());

    for _ in 0..3 {
        let now = task_of(say(&node, BOSS, &task, "m1", "confirmed"));
        assert_eq!(state(&now), "INPUT_REQUIRED");
        has(&now["status"], "Pay second");
    }
    assert_eq!(site.told(), ["first"]);
    for _ in 0..2 {
        let ended = task_of(say(&node, BOSS, &task, "m2", "confirmed"));
        assert_eq!((state(&ended), &ended["artifacts"], &ended["history"]), ("COMPLETED", &Value::Null, &Value::Null));
    }
    assert_eq!(site.told(), ["first", "second"]);
    assert_eq!(say(&node, ASKER, &task, "m3", "confirmed")["error"]["code"], -32004);

    let history = |length: Value| rpc(&node, ASKER, "GetTask", json!({"id": task["id"], "historyLength": length}));
    let whole = history(Value::Null)["result"]["history"].take();
    let roles: Vec<_> = whole.as_array().unwrap().iter().map(|message| text(&message["role"])).collect();
    assert_eq!(roles, ["USER", "AGENT", "USER", "USER", "AGENT", "USER"].map(|role| format!("ROLE_{role}")));
    assert_eq!(history(json!(1))["result"]["history"], json!([whole[5]]));
    assert!(history(json!(0))["result"]["history"].is_null());
    assert_eq!(history(json!(-1))["error"]["code"], -32602);
}

#[test]
fn a_history_shows_no_gate_token_and_is_not_stored_in_the_clear() {
    let (site, node) = (Site::with(PAYMENTS), Node::new("policy.confirm = [{op = 'click'}]"));
    let mut run = payments(&site);
    run["inputs"] = json!({"pin": "a typed secret"});
    let task = begin(&node, &node.token, run);
    let token = node.heard.wait(|heard| heard.topic == NOTIFY).message["payload"]["token"].take();
    let mut answer = message("m1", json!([{"data": {"action": "skipped", "token": token}}]));
    answer["taskId"] = task["id"].clone();
    let now = task_of(rpc(&node, &node.token, "SendMessage", json!({"message": answer})));
    has(&now["history"], "a typed secret");
    lacks(&now, &text(&token));
    lacks(node.home.stored(), "a typed secret");
}

#[test]
fn a_change_is_pushed_to_an_allowed_host_also_after_a_refusal_and_a_restart() {
    static IS_UP: AtomicBool = AtomicBool::new(false);
    let (site, hook, stranger) = (Site::with(TABLE), Site::new(), Site::new());
    let url = hook.on("/hook", |_| if IS_UP.load(SeqCst) { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE });
    let node = Node::new(&format!("a2a.push_hosts = ['127.0.0.1:{}']", hook.port));
    let run = json!({"op": "run", "steps": [{"op": "open", "url": site.url()}, {"op": "human.request"}, {"op": "extract.table", "as": "table"}]});
    let send = |url: &str| {
        let push =
            json!({"url": url, "token": "mine", "authentication": {"scheme": "Bearer", "credentials": "hook key"}});
        let wanted = json!({"returnImmediately": true, "taskPushNotificationConfig": push});
        rpc(
            &node,
            &node.token,
            "SendMessage",
            json!({"message": message("m1", json!([{"data": run}])), "configuration": wanted}),
        )
    };
    has(&send(&stranger.url())["error"], "push_hosts");
    let task = task_of(send(&url));
    let pushed = |state: &str| hook.hits.wait(|hit| String::from_utf8_lossy(&hit.body).contains(state));
    let asking = pushed("TASK_STATE_INPUT_REQUIRED");
    assert_eq!(
        [asking.header("authorization"), asking.header("x-a2a-notification-token")],
        ["Bearer hook key", "mine"]
    );
    lacks(node.home.stored(), "hook key");

    let node = node.stop(Signal::TERM).start();
    IS_UP.store(true, SeqCst);
    let gate = node.ok(json!({"op": "gates"}))["gates"][0].take();
    success(node.resume(&gate, "confirmed"));
    let ended: Value = serde_json::from_slice(&pushed("TASK_STATE_COMPLETED").body).unwrap();
    assert_eq!((&ended["task"]["id"], &ended["task"]["artifacts"][0]["name"]), (&task["id"], &json!("result")));

    let configs = |method: &str, id: &Value| rpc(&node, &node.token, method, json!({"taskId": task["id"], "id": id}));
    let id = configs("ListTaskPushNotificationConfigs", &Value::Null)["result"]["configs"][0]["id"].take();
    assert_eq!(configs("GetTaskPushNotificationConfig", &id)["result"]["url"], url);
    for _ in 0..2 {
        assert_eq!(configs("DeleteTaskPushNotificationConfig", &id)["result"], json!({}));
    }
    assert_eq!(configs("GetTaskPushNotificationConfig", &id)["error"]["code"], -32001);
    assert_eq!(stranger.hits.len(), 0);
}

#[test]
fn a_file_part_is_uploaded_or_read_and_never_ignored() {
    let (site, node) = stage(PAYMENTS);
    let file = json!({"raw": "Tm8sVgowMDcsMQo=", "filename": "发票.csv"});
    let send = |id: &str, parts: Value| rpc(&node, &node.token, "SendMessage", json!({"message": message(id, parts)}));
    let steps = json!([{"op": "open", "url": site.url()}, {"op": "upload", "label": "Receipt", "artifactIds": ["file:发票.csv"]}]);
    let parts = json!([{"data": {"op": "run", "steps": steps}}, file]);
    assert_eq!(task_of(send("m1", parts.clone())), task_of(send("m1", parts)));
    assert_eq!(site.told(), ["No,V\n007,1\n"]);

    let link = task_of(send("m2", json!([file])))["artifacts"][1]["parts"][0].take();
    let read = task_of(send("m3", json!([{"data": {"op": "table.read"}}, link])));
    assert_eq!(read["artifacts"][0]["parts"][0]["data"]["rows"], json!([["007", "1"]]));
    has(&send("m4", json!([{"data": {"op": "ping"}}, file]))["error"], "nothing uses a file");
    has(&send("m5", json!([{"data": {"op": "table.read"}}, {"url": site.at("/file")}]))["error"], "fetches no file");
    assert!(site.to("/file").is_empty());
}

#[test]
fn pages_of_tasks_neither_repeat_nor_miss_one_while_new_ones_come() {
    let node = Node::new("");
    let ping = || text(&begin(&node, &node.token, json!({"op": "ping"}))["id"]);
    let mut made: Vec<_> = (0..7).map(|_| ping()).collect();
    let (mut listed, mut token) = (Vec::new(), json!(""));
    while listed.is_empty() || token != "" {
        let mut page =
            rpc(&node, &node.token, "ListTasks", json!({"pageSize": 2, "pageToken": token}))["result"].take();
        listed.extend(page["tasks"].as_array().unwrap().iter().map(|task| text(&task["id"])));
        token = page["nextPageToken"].take();
        ping();
    }
    made.sort();
    listed.sort();
    assert_eq!(listed, made);
}

#[test]
fn a_request_of_another_version_or_media_type_is_refused_by_its_code() {
    let node = Node::new("");
    for (path, header, method, code) in [
        ("/a2a", ("A2A-Version", "1.0.3"), "GetTask", -32001),
        ("/a2a", ("A2A-Version", "1.7"), "GetTask", -32009),
        ("/a2a", ("A2A-Version", ""), "GetTask", -32009),
        ("/a2a?A2A-Version=0.3", ("Accept", "*/*"), "GetTask", -32009),
        ("/a2a", ("Accept", "*/*"), "tasks/get", -32009),
        ("/a2a", ("Content-Type", "text/plain"), "GetTask", -32005),
        ("/a2a", ("Accept", "*/*"), "ListTaskPushNotificationConfigs", -32003),
    ] {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"id": "none"}});
        assert_eq!(
            post(&node, &node.token, path, &[header], request)["error"]["code"],
            code,
            "{path} {header:?} {method}"
        );
    }
}

#[test]
fn the_card_can_be_cached_and_shows_a_callers_flows_only_to_that_caller() {
    let node = node_with_callers();
    let flow = json!({"description": "Exports a year", "steps": [{"op": "open"}, {"op": "fill", "label": "Year", "value": "${year}"}]});
    begin(&node, ASKER, json!({"op": "flow.put", "name": "export", "flow": flow}));
    let card = || http().get(format!("{}/.well-known/agent-card.json", node.url));
    let public = card().send().unwrap();
    has(public.headers()["cache-control"].to_str().unwrap(), "max-age");
    has(public.headers()["last-modified"].to_str().unwrap(), "GMT");
    assert_eq!(card().header("if-none-match", &public.headers()["etag"]).send().unwrap().status(), 304);
    lacks(public.text().unwrap(), "Exports a year");
    has(card().bearer_auth(ASKER).send().unwrap().text().unwrap(), "Exports a year");
    has(&rpc(&node, ASKER, "GetExtendedAgentCard", json!({}))["result"]["skills"][1]["examples"][0], "year");
    lacks(rpc(&node, "token of other", "GetExtendedAgentCard", json!({})), "Exports a year");
}

/// A run that has been approved to pay once, through `human.resume`, and then does `rest`.
fn paid_once(node: &Node, site: &Site, rest: Value) -> Value {
    let mut run = payments(site);
    run["steps"][2] = rest;
    let task = begin(node, ASKER, run);
    let gate = &task["status"]["message"]["parts"][1]["data"];
    begin(node, BOSS, json!({"op": "human.resume", "confirmId": gate["confirmId"], "action": "confirmed"}));
    task
}

#[test]
fn a_late_answer_does_not_meet_the_approval_after_the_one_that_another_has_given() {
    let (site, node) = (Site::with(PAYMENTS), node_with_callers());
    let task = paid_once(&node, &site, json!({"op": "click", "text": "Pay second"}));
    until("it asks again", || {
        rpc(&node, ASKER, "GetTask", json!({"id": task["id"]}))["result"]["status"].to_string().contains("Pay second")
    });
    let refused = task_of(say(&node, BOSS, &task, "m1", "confirmed"))["status"]["message"]["parts"].take();
    has(&refused[0], "say which you mean");
    assert_eq!(site.told(), ["first"]);
    let named = json!({"action": "confirmed", "confirmId": refused[2]["data"]["confirmId"]});
    let mut two = message("m2", json!([{"data": named}, {"text": "cancelled"}]));
    two["taskId"] = task["id"].clone();
    assert_eq!(rpc(&node, BOSS, "SendMessage", json!({"message": two}))["error"]["code"], -32602);
    assert_eq!(state(&task_of(say(&node, BOSS, &task, "m3", &named.to_string()))), "COMPLETED");
}

#[test]
fn a_veto_freezes_after_its_gate_or_its_task_has_ended_and_under_a_used_id() {
    let (site, node) = (Site::with(PAYMENTS), node_with_callers());
    let task = paid_once(&node, &site, json!({"op": "wait", "ms": 600_000}));
    assert_eq!(state(&task_of(say(&node, BOSS, &task, "m1", "cancelled"))), "CANCELED");

    let tab = node.open(site.url());
    let task = begin(&node, ASKER, json!({"op": "click", "sessionId": tab.id, "text": "Pay first"}));
    assert_eq!(state(&task_of(say(&node, BOSS, &task, "m2", "confirmed"))), "COMPLETED");
    task_of(say(&node, BOSS, &task, "m2", "cancelled"));
    tab.fails("snapshot", json!({}), "SESSION_FROZEN");
}

#[test]
fn a_single_op_that_waits_can_be_cancelled() {
    let (site, node) = stage(PAYMENTS);
    let tab = node.open(site.url());
    let click = json!([{"data": {"op": "click", "sessionId": tab.id, "text": "Later", "waitMs": 600_000}}]);
    let sent = json!({"message": message("m1", click), "configuration": {"returnImmediately": true}});
    let task = task_of(rpc(&node, &node.token, "SendMessage", sent));
    assert_eq!(state(&rpc(&node, &node.token, "CancelTask", json!({"id": task["id"]}))["result"]), "CANCELED");
    tab.click("Pay first");
}
