//! An ordinary day's requests get the replies that release 0.1.0 gave.
//!
//! `data/day-0.1.0.json` was recorded from that release, and is never made anew. A reply may gain keys; every
//! recorded key must keep its value. Ids, times, ports and pictures are replaced by marks first.

use crate::harness::*;
use regex::Regex;

pub const SETTINGS: &str = "
    node.id = 'day'
    policy.allow_evaluate = true
    policy.confirm = [{op = 'click', name = 'Pay', host = 'localhost'}]
";

/// What the node has said, in order, each under the name of what it answers.
struct Day<'a> {
    node: &'a Node,
    said: Vec<(String, Value)>,
}

impl Day<'_> {
    fn note(&mut self, name: &str, said: &Value) {
        self.said.push((name.into(), said.clone()));
    }

    /// Notes the whole reply to a request, and returns its result.
    fn ask(&mut self, request: Value) -> Value {
        let reply = self.node.exchange(request.clone());
        self.note(&text(&request["op"]), &reply);
        reply["payload"]["result"].clone()
    }

    fn ask_in(&mut self, session: &Value, op: &str, mut parameters: Value) -> Value {
        parameters["op"] = json!(op);
        parameters["sessionId"] = session.clone();
        self.ask(parameters)
    }

    /// Notes a gate's notification, and returns the gate with its token.
    fn notified(&mut self, gate: &Value, state: &str) -> Value {
        let notified = self.node.notified(gate, state);
        self.note("NOTIFICATION", &notified);
        notified
    }

    fn resume(&mut self, gate: &Value, action: &str) {
        let (id, token) = (&gate["confirmId"], &gate["token"]);
        self.ask(json!({"op": "human.resume", "confirmId": id, "action": action, "token": token, "comment": "seen"}));
    }
}

fn portal() -> Site {
    let site = Site::with(include_str!("../pages/day/portal.html"));
    site.on("/report", |_| attachment("报表.csv", "a,b\r\n"));
    site.on("/list", |hit| {
        let page = hit.param("page").unwrap_or("1".into());
        let next = if page == "1" {
            "<a href='?page=2'>下一页</a>"
        } else {
            "<a href='?page=1'>上一页</a> <a>下一页</a>"
        };
        html(&include_str!("../pages/day/list.html").replace("{{page}}", &page).replace("{{next}}", next))
    });
    site
}

fn work_in_a_session(day: &mut Day, site: &Site) {
    let session = &day.ask(json!({"op": "open", "url": site.url(), "profile": "tax"}))["sessionId"];
    let file = day.ask(json!({"op": "artifact.put", "name": "收据.txt", "base64": "aGk="}))["artifact"].take();
    day.ask(json!({"op": "artifact.get", "artifactId": file["artifactId"]}));
    let steps = [
        ("snapshot", json!({})),
        ("snapshot", json!({"maxChars": 40})),
        ("fill", json!({"label": "Amount", "value": "25"})),
        ("fill", json!({"label": "Password", "value": "hunter22"})),
        ("select", json!({"label": "地区", "value": "上海"})),
        ("select", json!({"label": "Kinds", "value": ["a", "b"]})),
        ("check", json!({"label": "Agreed"})),
        ("upload", json!({"label": "Receipt", "artifactIds": [file["artifactId"]]})),
        ("hover", json!({"text": "Card"})),
        ("drag", json!({"from": {"text": "Card"}, "to": {"text": "Bin"}})),
        ("press", json!({"label": "Amount", "key": "End"})),
        ("click", json!({"text": "查询"})),
        ("click", json!({"text": "Delete"})),
        ("snapshot", json!({})),
        ("dialog", json!({"accept": false})),
        ("click", json!({"text": "Missing", "waitMs": 0})),
        ("download", json!({"text": "Export"})),
        ("evaluate", json!({"script": "({sum: 1 + 1})"})),
        ("evaluate", json!({"script": "null"})),
        ("wait", json!({"text": "Bin"})),
        ("extract.text", json!({"selector": "h1"})),
        ("screenshot", json!({"maxWidth": 64})),
        ("pdf", json!({})),
        ("scroll", json!({"amount": 100})),
        ("navigate", json!({"url": "http://refused.test/"})),
        ("tabs", json!({"action": "new", "url": site.at("/list")})),
        ("extract.table", json!({})),
        ("extract.table", json!({"next": "auto", "format": "csv", "fileName": "发票"})),
        ("extract.table", json!({"next": "auto", "total": 5})),
        ("tabs", json!({"action": "close"})),
        ("navigate", json!({"url": site.at("/#top")})),
        ("session.export", json!({})),
    ];
    for (op, parameters) in steps {
        day.ask_in(session, op, parameters);
    }
    day.ask_in(session, "navigate", json!({"url": site.elsewhere("/")}));
    call_a_person(day, session);
    for op in ["sessions", "profiles", "blocked", "gates"] {
        day.ask(json!({"op": op}));
    }
    day.ask_in(session, "session.freeze", json!({"comment": "enough"}));
    day.ask_in(session, "snapshot", json!({}));
    day.ask(json!({"op": "sessions", "fleet": true}));
    day.ask_in(session, "close", json!({}));
    day.ask(json!({"op": "profile.forget", "profile": "tax"}));
}

fn call_a_person(day: &mut Day, session: &Value) {
    day.ask_in(session, "human.request", json!({"until": {"text": "Bin"}}));
    let gate = day.ask_in(session, "human.request", json!({"message": "请登录", "phase": "login", "traceId": "t1"}));
    day.notified(&gate, "PENDING");
    day.ask_in(session, "snapshot", json!({}));
    day.ask(json!({"op": "health"}));
    day.ask(json!({"op": "human.remind", "confirmId": gate["confirmId"]}));
    day.resume(&gate, "confirmed");
    day.notified(&gate, "CONFIRMED");
    day.resume(&gate, "skipped");

    for action in ["confirmed", "skipped"] {
        let held = day.ask_in(session, "click", json!({"text": "Pay", "messageId": action}));
        let gate = day.notified(&held, "PENDING");
        day.resume(&gate, action);
        day.note("TASK_STATUS", &day.node.last_status(action));
    }
    day.ask_in(session, "click", json!({"text": "Pay", "messageId": "confirmed"}));
}

fn run_flows(day: &mut Day, site: &Site) {
    let open = json!({"op": "open", "url": site.at("/list?page=${page}")});
    let person = json!({"op": "human.request", "as": "gate"});
    let table = json!({"op": "extract.table", "next": "auto", "as": "table"});
    let run = day.ask(json!({"op": "run", "messageId": "run", "inputs": {"page": 1}, "steps": [open, person, table]}));
    day.resume(&run["gate"], "confirmed");
    day.note("TASK_STATUS", &day.node.last_status("run"));
    day.ask(json!({"op": "run.status", "runId": run["runId"]}));

    let missing = json!({"op": "click", "text": "Missing", "waitMs": 0});
    let optional = json!({"op": "click", "text": "Gone", "waitMs": 0, "optional": true, "as": "tried"});
    day.ask(json!({"op": "run", "steps": [{"op": "open", "url": site.url()}, optional, missing]}));
    let run = day.ask(json!({"op": "run", "steps": [{"op": "open"}, person]}));
    day.ask(json!({"op": "run.cancel", "runId": run["runId"]}));
}

fn ask_the_node(day: &mut Day) {
    let node = day.node;
    for op in ["ping", "roster", "capabilities", "task", "clik"] {
        day.ask(json!({"op": op}));
    }
    day.ask(json!({"op": "roster.forget", "nodeId": "other"}));
    node.api(&node.token, "dispatch", Some(json!({"op": "ping", "messageId": "kept"}).to_string()));
    until("the reply is kept", || node.ok(json!({"op": "messages"}))["messages"] != json!([]));
    day.ask(json!({"op": "messages"}));
    for route in ["agents", "roster", "sessions", "gates?limit=1", "messages", "artifacts/none"] {
        day.note(route, &json!(node.api(&node.token, route, None)));
    }
    let message = json!({"messageId": "a2a", "role": "ROLE_USER", "parts": [{"data": {"op": "ping"}}]});
    let send = json!({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}});
    let sent = http().post(format!("{}/a2a", node.url)).bearer_auth(&node.token).body(send.to_string()).send();
    day.note("A2A", &serde_json::from_slice(&sent.unwrap().bytes().unwrap()).unwrap());
}

/// Replaces what differs from one day to the next. `varying` finds such parts of a text.
fn mark_what_varies(value: &mut Value, varying: &Regex) {
    match value {
        Value::String(text) => *text = varying.replace_all(text, "*").into(),
        Value::Array(items) => items.iter_mut().for_each(|item| mark_what_varies(item, varying)),
        Value::Object(object) => {
            let is_picture =
                object.get("mediaType").is_some_and(|kind| text(kind).contains("image/") || kind == "application/pdf");
            for (key, inner) in object {
                let is_time = key.ends_with("At") || ["timestamp", "elapsedMs"].contains(&key.as_str());
                let is_drawn =
                    key == "base64" && inner != "aGk=" || is_picture && ["bytes", "sha256"].contains(&key.as_str());
                if is_time || is_drawn || ["next", "version"].contains(&key.as_str()) && inner.is_string() {
                    *inner = json!(if inner.is_number() { "a number" } else { "a text" });
                }
                mark_what_varies(inner, varying);
            }
        }
        _ => {}
    }
}

/// Adds a line to `faults` for each part of `recorded` that `now` does not have.
fn compare(place: &str, recorded: &Value, now: &Value, faults: &mut Vec<String>) {
    match (recorded, now) {
        (Value::Object(recorded), Value::Object(now)) => {
            for (key, value) in recorded {
                match now.get(key) {
                    Some(now) => compare(&format!("{place}.{key}"), value, now, faults),
                    None => faults.push(format!("{place}.{key} is gone")),
                }
            }
        }
        // A parameter may cease to be required.
        (Value::Array(recorded), Value::Array(now))
            if place.ends_with(".required") && now.iter().all(|key| recorded.contains(key)) => {}
        // The list of ops may grow.
        (Value::Array(recorded), Value::Array(now)) if place.ends_with(".ops") => {
            for op in recorded {
                let same = now.iter().find(|other| *other == op || op.is_object() && other["name"] == op["name"]);
                compare(&format!("{place}[{}]", op["name"]), op, same.unwrap_or(&Value::Null), faults);
            }
        }
        (Value::Array(recorded), Value::Array(now)) if recorded.len() == now.len() => {
            for (at, (recorded, now)) in recorded.iter().zip(now).enumerate() {
                compare(&format!("{place}[{at}]"), recorded, now, faults);
            }
        }
        _ if recorded == now || place.ends_with(".description") => {}
        _ => faults.push(format!("{place} was {recorded}, and is {now}")),
    }
}

/// All that a node says on an ordinary day, as it says it.
pub fn live_a_day(node: &Node) -> Vec<(String, Value)> {
    let site = portal();
    let mut day = Day { node, said: Vec::new() };
    work_in_a_session(&mut day, &site);
    run_flows(&mut day, &site);
    ask_the_node(&mut day);
    assert_eq!(site.told(), ["paid 10"]);
    day.said
}

#[test]
fn every_reply_of_the_first_release_is_still_given() {
    let node = Node::new(SETTINGS);
    let mut said = json!(live_a_day(&node));
    let folder = regex::escape(&node.home.dir.path().to_string_lossy());
    let varying = format!(
        r"{folder}|[0-9a-f]{{8}}(-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}|\b[0-9a-f]{{40}}\b|(127\.0\.0\.1|localhost):\d+"
    );
    mark_what_varies(&mut said, &Regex::new(&varying).unwrap());

    let recorded: Vec<(String, Value)> = serde_json::from_str(include_str!("../data/day-0.1.0.json")).unwrap();
    assert_eq!(said.as_array().unwrap().len(), recorded.len());
    let mut faults = Vec::new();
    for (at, (name, reply)) in recorded.iter().enumerate() {
        compare(&format!("{at} {name}"), reply, &said[at][1], &mut faults);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
