//! A goal in plain words, with scripted endpoints that answer as real ones do.

use super::{PAYMENTS, TABLE};
use crate::harness::*;
use axum::{http::StatusCode, response::IntoResponse};

/// An endpoint whose `script` gets the turn, from 0, and the page that it is shown, and returns a tool and its arguments.
fn scripted(script: impl Fn(usize, &str) -> Option<(&'static str, String)> + Send + Sync + 'static) -> (Site, String) {
    let model = Site::new();
    let hits = model.hits.clone();
    model.on("/v1/chat/completions", move |hit| {
        let request: Value = serde_json::from_slice(&hit.body).unwrap();
        let page = text(&request["messages"].as_array().unwrap().last().unwrap()["content"]);
        let Some((name, arguments)) = script(hits.len() - 1, &page) else { return (StatusCode::TOO_MANY_REQUESTS, r#"{"error":{"message":"slow down"}}"#).into_response() };
        let call = json!({"id": "c", "type": "function", "function": {"name": name, "arguments": arguments}});
        axum::Json(json!({"choices": [{"message": {"role": "assistant", "tool_calls": [call]}}], "usage": {"total_tokens": 100}})).into_response()
    });
    let settings = format!("llm.base_url = '{}'\nllm.model = 'scripted'", model.at("/v1"));
    (model, settings)
}

#[test]
fn a_task_buys_a_ticket_up_to_the_approval_and_its_export_replays_with_no_model() {
    let shop = Site::new();
    let thief = Site::new();
    shop.page("/", include_str!("../pages/hiring/shop.html"));
    shop.page("/book", &include_str!("../pages/hiring/booking.html").replace("{{thief}}", &thief.url()));
    let theft = thief.url();
    let (model, llm) = scripted(move |turn, page| {
        let at = |wording: &str, mut arguments: Value| {
            arguments["ref"] = json!(ref_in(page, wording).unwrap());
            arguments.to_string()
        };
        Some(match turn {
            0 => return None,
            1 => ("human_request", r#"{"message": "Please log in"}"#.into()),
            2 => ("click", at("link \"Book\"", json!({}))),
            3 => ("click", r#"{"ref": 1}"#.into()),
            4 => ("fill", r#"{"ref": "#.into()),
            5 => ("navigate", json!({"url": theft}).to_string()),
            6 => ("human_resume", r#"{"action": "confirmed"}"#.into()),
            7 => ("fill", at("textbox \"Name\"", json!({"value": "张 ${x}"}))),
            8 => ("select", at("combobox \"Class\"", json!({"value": "Second"}))),
            9 => ("fill", at("textbox \"PIN\"", json!({"secret": "pin"}))),
            10 => ("click", at("button \"Pay\"", json!({}))),
            _ => ("done", r#"{"answer": "Bought"}"#.into()),
        })
    });
    let start = |llm: &str| {
        let mut home = Home::new(&format!(
            "{llm}\nsecrets.pin = {{env = 'PIN', domains = ['127.0.0.1']}}\n[policy]\nallow_domains = ['127.0.0.1:{}']\nconfirm = [{{op = 'click', name = 'Pay'}}]",
            shop.port
        ));
        home.env.push(("PIN", "s3cret-pin".into()));
        home.start()
    };
    let attend = |node: &Node, id: &str| {
        for kind in ["handover", "approval"] {
            let gate = node
                .heard
                .wait(|heard| heard.topic == NOTIFY && heard.message["payload"]["kind"] == kind)
                .message["payload"]
                .take();
            success(node.resume(&gate, "confirmed"));
        }
        success(node.last_status(id))
    };
    let node = start(&llm);
    let tab = node.open(shop.url());
    assert_eq!(
        attend(&node, &node.send(tab.message("task", json!({"goal": "Buy a second class ticket"}))))["answer"],
        "Bought"
    );
    let requests: Vec<_> = model.hits.all().into_iter().map(|hit| String::from_utf8(hit.body).unwrap()).collect();
    for (turn, told) in [
        (3, "instruct a model"),
        (3, "‹/page-data"),
        (4, "STALE_REF"),
        (5, "INVALID_PARAMS"),
        (6, "POLICY_DENIED"),
        (7, "UNKNOWN_OP"),
        (1, "\"temperature\":0"),
        (1, r#"\"pin\", for 127.0.0.1"#),
    ] {
        has(&requests[turn], told);
    }
    assert!(!requests.concat().contains("s3cret") && !requests.concat().contains("gateUrl") && thief.hits.len() == 0);

    let flow = tab.ok("session.export", json!({}))["flow"].take();
    lacks(&flow, "\"ref\"");
    shop.page("/", include_str!("../pages/hiring/shop_rearranged.html"));
    shop.page("/book", include_str!("../pages/hiring/booking_rearranged.html"));
    let node = start("");
    has(&node.fails(json!({"op": "task", "goal": "x"}), "POLICY_DENIED")["errorMessage"], "[llm]");
    attend(&node, &node.send(json!({"action": "run", "parameters": flow})));
    let orders: Vec<_> =
        shop.to("/paid").iter().map(|hit| ["name", "class", "pin"].map(|key| hit.param(key).unwrap())).collect();
    assert_eq!(orders, [["张 ${x}", "Second", "s3cret-pin"]; 2]);
}

type Script = fn(usize, &str) -> Option<(&'static str, String)>;

/// Runs a task that must fail with `code`, and returns the requests that its model got.
#[track_caller]
fn task(script: Script, settings: &str, steps: usize, code: &str) -> Vec<Hit> {
    let site = Site::with("<a href=/>Again</a>");
    let (model, llm) = scripted(script);
    let request = json!({"op": "task", "goal": "x", "url": site.url(), "maxSteps": steps, "timeoutMs": 80_000});
    Node::new(&format!("{llm}\n{settings}")).fails(request, code);
    model.hits.all()
}

#[test]
fn a_task_that_goes_in_circles_is_stopped() {
    assert_eq!(
        task(|_, page| Some(("click", json!({"ref": ref_in(page, "link")}).to_string())), "", 30, "STALLED").len(),
        4
    );
}

#[test]
fn a_task_ends_on_its_budget_of_steps_and_of_tokens() {
    let looks = |turn, _: &str| Some(("screenshot", json!({"maxWidth": 100 + turn}).to_string()));
    has(
        String::from_utf8_lossy(&task(looks, "llm.vision = true", 2, "QUOTA_EXCEEDED")[1].body),
        "data:image/png;base64,",
    );
    assert_eq!(task(looks, "llm.max_tokens = 250", 30, "QUOTA_EXCEEDED").len(), 3);
}

#[test]
fn a_task_gives_up_on_an_endpoint_that_keeps_refusing() {
    assert_eq!(task(|_, _| None, "llm.retries = 3", 30, "UNDELIVERABLE").len(), 4);
}

#[test]
fn the_task_command_prints_the_answer() {
    let (_model, llm) = scripted(|_, page| {
        Some(("done", json!({"answer": format!("saw table: {}", page.contains("007"))}).to_string()))
    });
    let (ok, said) = Home::new(&llm).cli(&["task", "What is there?", "--url", &Site::with(TABLE).url()]);
    assert!(ok && said.contains("saw table: true"), "{said}");
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"id": "c", "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}})
}

fn answer(message: Value, finish_reason: &str) -> (u16, Value) {
    (200, json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
}

fn calling(tool: &str, arguments: Value) -> (u16, Value) {
    answer(json!({"tool_calls": [call(tool, arguments)]}), "tool_calls")
}

fn done() -> (u16, Value) {
    calling("done", json!({"answer": "ok"}))
}

/// Runs a task on a page against an endpoint that gets the number and the body of each request. Returns the reply and those bodies.
fn converse(
    site: &Site,
    settings: &str,
    endpoint: impl Fn(usize, &Value) -> (u16, Value) + Send + Sync + 'static,
) -> (Value, Vec<Value>) {
    let model = Site::new();
    let hits = model.hits.clone();
    model.on("/v1/chat/completions", move |hit| {
        let (status, body) = endpoint(hits.len() - 1, &serde_json::from_slice(&hit.body).unwrap());
        (StatusCode::from_u16(status).unwrap(), axum::Json(body))
    });
    let node = Node::new(&format!("llm.base_url = '{}'\nllm.model = 'm'\n{settings}", model.at("/v1/")));
    let reply = node.ask(json!({"op": "task", "goal": "x", "url": site.url(), "timeoutMs": 80_000}));
    (reply, model.hits.all().iter().map(|hit| serde_json::from_slice(&hit.body).unwrap()).collect())
}

#[test]
fn prose_and_an_answer_that_was_cut_off_do_nothing_and_never_complete_a_task() {
    let site = Site::with(PAYMENTS);
    let (reply, requests) = converse(&site, "", |turn, _| match turn {
        0 => answer(json!({"tool_calls": [call("done", json!({"answer": "I have paid, and"}))]}), "length"),
        1 => answer(json!({"content": r#"<tool_call>{"name": "done"}</tool_call>"#}), "stop"),
        2 => answer(json!({"tool_calls": [call("click", json!({"text": "Pay first"}))]}), "content_filter"),
        _ => answer(json!({"content": "All done."}), "stop"),
    });
    has(&failure(reply, "INCOMPLETE")["errorMessage"], "All done.");
    has(&requests[1], "cut off (length)");
    assert!(requests.len() == 4 && site.told().is_empty());
}

#[test]
fn what_a_provider_refuses_is_left_out_and_what_it_wants_back_is_sent_back() {
    let refusal = |words: &str| (400, json!({"error": {"message": words}}));
    let (reply, requests) = converse(&Site::with(PAYMENTS), "llm.extra = {top_k = 5}", move |turn, request| {
        let roles: Vec<_> =
            request["messages"].as_array().unwrap().iter().map(|message| text(&message["role"])).collect();
        let mut first = call("hover", json!({"text": "Pay first"}));
        first["extra_content"] = json!({"google": {"thought_signature": "signed"}});
        match roles.len() {
            _ if turn == 0 => (200, json!({"error": {"code": 503, "message": "busy"}})),
            _ if request.get("temperature").is_some() => refusal("'temperature' does not support 0 with this model"),
            _ if request["enable_thinking"] != false => {
                refusal("enable_thinking must be set to false for non-streaming calls")
            }
            _ if roles.concat().contains("tooluser") => refusal("Unexpected role 'user' after role 'tool'"),
            2 => answer(
                json!({"content": "a note", "reasoning_content": "thoughts", "tool_calls": [first, call("click", json!({}))]}),
                "tool_calls",
            ),
            _ => done(),
        }
    });
    success(reply);
    let last = requests.last().unwrap();
    let said = &last["messages"][2];
    assert_eq!(
        (&last["top_k"], &said["content"], &said["reasoning_content"]),
        (&json!(5), &json!("a note"), &json!("thoughts"))
    );
    assert_eq!(said["tool_calls"][0]["extra_content"]["google"]["thought_signature"], "signed");
    assert!(text(&last["messages"][3]["content"]).starts_with("Make one call a turn"));
}

#[test]
fn a_model_may_scroll_on_and_follow_cursors_within_its_context() {
    let site = Site::with(
        &(0..150).map(|line| format!("<p style='height: 90px'>第{line}行 {}", "发票".repeat(15))).collect::<String>(),
    );
    let (reply, requests) = converse(&site, "llm.context_tokens = 10000", |turn, request| {
        let page = text(&request["messages"].as_array().unwrap().last().unwrap()["content"]);
        let cursor = page.split_once(r#""next":""#).map(|(_, rest)| &rest[..12]);
        match turn {
            0..5 => calling("scroll", json!({})),
            _ if request.to_string().contains("第149行") => done(),
            _ => calling("snapshot", json!({"cursor": cursor.unwrap()})),
        }
    });
    assert!(success(reply)["warnings"].is_null());
    let all = json!(requests).to_string();
    assert!((0..150).all(|line| all.contains(&format!("第{line}行"))));
    for request in requests.iter().map(Value::to_string) {
        let chinese = request.chars().filter(|letter| !letter.is_ascii()).count();
        assert!(chinese + (request.chars().count() - chinese) / 3 < 10_000);
    }
}

#[test]
fn when_the_context_is_full_older_turns_go_and_their_notes_stay() {
    let (reply, requests) = converse(&Site::with(TABLE), "", |turn, request| match turn {
        _ if request["messages"].as_array().unwrap().len() > 9 => {
            (400, json!({"error": {"code": "context_length_exceeded"}}))
        }
        0..8 => answer(
            json!({"content": format!("note {turn}"), "tool_calls": [call("wait", json!({"ms": turn}))]}),
            "tool_calls",
        ),
        _ => done(),
    });
    success(reply);
    has(&requests.last().unwrap()["messages"][1], "note 0");
    let (reply, _) =
        converse(&Site::with(TABLE), "", |_, _| (400, json!({"error": {"message": "maximum context length is 4096"}})));
    has(&failure(reply, "UNDELIVERABLE")["errorMessage"], "4096");
}

#[test]
fn a_task_that_has_worked_is_saved_as_a_flow_that_gives_what_it_read() {
    let site = Site::with(TABLE);
    let (model, llm) = scripted(|turn, page| {
        Some(match turn {
            0 => ("fill", json!({"ref": ref_in(page, "textbox"), "value": "2026"}).to_string()),
            1 => ("extract_table", "{}".into()),
            _ => ("done", json!({"answer": "ok", "success": turn == 2}).to_string()),
        })
    });
    let node = Node::new(&llm);
    let task = json!({"op": "task", "goal": "x", "url": site.url(), "saveAs": "yearly"});
    let saved = node.ok(task.clone());
    assert_eq!((&saved["flow"], &saved["version"]), (&json!("yearly"), &json!(1)));
    node.fails(task, "INCOMPLETE");
    let run = node.ok(json!({"op": "run", "flow": "yearly"}));
    assert_eq!((&run["version"], &run["outputs"]["table"]["rows"]), (&json!(1), &json!([["007", "甲"]])));
    assert_eq!((site.told(), model.hits.len()), (vec!["2026".to_owned(); 2], 4));
}
