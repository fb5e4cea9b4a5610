//! A goal in plain words, A2A and MCP.

use crate::harness::*;
use axum::{http::StatusCode, response::IntoResponse};

const TABLE: &str = include_str!("pages/hiring/table.html");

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
fn the_mcp_sdk_gets_a_table_through_a_running_node_and_through_its_own() {
    let (site, node) = stage(TABLE);
    for home in [&node.home, &Home::new("")] {
        let arguments = [&site.url(), env!("CARGO_BIN_EXE_agent-node"), "--config", "node.toml", "--data-dir", "data"];
        let mut client = Process::start(
            python().arg(repository("tests/python/mcp_client.py")).args(arguments).current_dir(home.dir.path()),
        );
        assert!(client.ends_well(), "{}", client.output());
        until("its browser is closed", || home.browsers().is_empty());
    }
}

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
    shop.page("/", include_str!("pages/hiring/shop.html"));
    shop.page("/book", &include_str!("pages/hiring/booking.html").replace("{{thief}}", &thief.url()));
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
    ] {
        has(&requests[turn], told);
    }
    assert!(!requests.concat().contains("s3cret") && !requests.concat().contains("gateUrl") && thief.hits.len() == 0);

    let flow = tab.ok("session.export", json!({}))["flow"].take();
    lacks(&flow, "\"ref\"");
    shop.page("/", include_str!("pages/hiring/shop_rearranged.html"));
    shop.page("/book", include_str!("pages/hiring/booking_rearranged.html"));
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
    assert_eq!(task(|_, _| None, "", 30, "UNDELIVERABLE").len(), 4);
}

#[test]
fn the_task_command_prints_the_answer() {
    let (_model, llm) = scripted(|_, page| {
        Some(("done", json!({"answer": format!("saw table: {}", page.contains("007"))}).to_string()))
    });
    let (ok, said) = Home::new(&llm).cli(&["task", "What is there?", "--url", &Site::with(TABLE).url()]);
    assert!(ok && said.contains("saw table: true"), "{said}");
}
