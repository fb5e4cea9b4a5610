//! MCP: with the project's own client, and line by line.

use super::{PAYMENTS, TABLE};
use crate::harness::*;
use base64::prelude::*;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

/// `agent-node mcp`, with a client that can send a cancel and not wait.
struct Mcp {
    child: Child,
    lines: std::io::Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Mcp {
    fn start(node: &Node) -> Self {
        let mut child = node.home.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut mcp = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child, last_id: 0 };
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        mcp.write(json!({"id": 0, "method": "initialize", "params": client}));
        mcp.read(|message| message["id"] == 0);
        mcp.write(json!({"method": "notifications/initialized"}));
        mcp
    }

    fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn read(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.lines.by_ref().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).find(wanted).unwrap()
    }

    fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.last_id += 1;
        let params = json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": self.last_id}});
        self.write(json!({"id": self.last_id, "method": "tools/call", "params": params}));
        self.last_id
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.begin(tool, arguments);
        self.read(|message| message["id"] == id)["result"].take()
    }

    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.call(tool, arguments);
        assert_ne!(result["isError"], true, "{result}");
        result["structuredContent"].take()
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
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

#[test]
fn the_mcp_sdk_uses_ops_and_stored_flows_over_http_with_and_without_sessions() {
    let (site, node) = stage(TABLE);
    let steps = json!([
        {"op": "open", "url": site.url()}, {"op": "wait", "ms": 300},
        {"op": "fill", "label": "Year", "value": "${year}"}, {"op": "extract.table", "as": "table"},
    ]);
    node.ok(json!({"op": "flow.put", "name": "年度 export", "flow": {"steps": steps}}));
    assert_eq!(http().post(format!("{}/mcp", node.url)).send().unwrap().status(), 401);
    for mode in ["legacy", "auto"] {
        let arguments = [&node.url, &node.token, &site.url(), mode];
        let mut client = Process::start(python().arg(repository("tests/python/mcp_http_client.py")).args(arguments));
        assert!(client.ends_well(), "{}", client.output());
        until("its browser is closed", || node.home.browsers().is_empty());
    }
    assert_eq!(site.told(), ["legacy", "auto"]);
}

#[test]
fn a_call_that_is_cancelled_while_it_waits_clicks_nothing_afterwards() {
    let (site, node) = stage(TABLE);
    let later = site.page("/later", PAYMENTS);
    let mut mcp = Mcp::start(&node);
    mcp.ok("open", json!({"url": site.url()}));
    let click = json!({"op": "click", "text": "Pay first", "waitMs": 600_000});
    for (tool, arguments) in [("click", click.clone()), ("run", json!({"steps": [click]}))] {
        let id = mcp.begin(tool, arguments);
        mcp.read(|message| message["params"]["progressToken"] == id);
        mcp.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
        // It has its turn only once the click has let go.
        mcp.ok("navigate", json!({"url": later}));
        mcp.ok("navigate", json!({"url": site.url()}));
    }
    assert!(site.told().is_empty());
    assert_eq!(node.ok(json!({"op": "runs"}))["runs"][0]["status"], "cancelled");
}

#[test]
fn a_request_is_called_off_only_by_its_sender_and_even_before_it_arrives() {
    let (site, node) = stage(PAYMENTS);
    let tab = node.open(site.url());
    Bus::new(node.port, "another").ok(tab.message("request.cancel", json!({"requestId": "first"})));
    tab.ok("request.cancel", json!({"requestId": "second"}));
    node.ok(json!({"op": "click", "sessionId": tab.id, "messageId": "first", "text": "Pay first"}));
    let second = json!({"op": "click", "sessionId": tab.id, "messageId": "second", "text": "Pay second"});
    has(&node.fails(second, "CANCELLED")["errorMessage"], "nothing of it was done");
    assert_eq!(site.told(), ["first"]);
}

#[test]
fn a_models_loose_arguments_do_what_they_mean_or_say_what_is_wrong() {
    let (site, node) = stage(&format!("{TABLE}{PAYMENTS}"));
    let mut mcp = Mcp::start(&node);
    mcp.ok("open", json!({"url": site.url()}));
    let page = text(&mcp.ok("snapshot", json!({"cursor": "", "find": ""}))["text"]);
    let [year, pay] = ["textbox", "Pay first"].map(|wording| ref_in(&page, wording).unwrap());
    has(&mcp.call("wait", json!({"ref": pay, "text": "Never"}))["content"][0]["text"], "contradicts");
    has(
        &mcp.call("human_request", json!({"until": {"ref": pay, "text": "Never"}}))["content"][0]["text"],
        "contradicts",
    );
    has(&mcp.call("fill", json!({"ref": year, "text": "2026"}))["content"][0]["text"], "goes in value");
    has(
        &mcp.call("click", json!({"ref": pay, "role": "button", "name": "Pay second"}))["content"][0]["text"],
        "contradicts",
    );
    mcp.ok(
        "click",
        json!({"ref": pay, "role": "button", "name": "Pay first", "text": "", "selector": "", "sessionId": ""}),
    );
    assert_eq!(mcp.ok("run", json!({"steps": [{"op": "click", "text": "Pay second"}]}))["status"], "completed");
    assert_eq!(site.told(), ["first", "second"]);
}

#[test]
fn a_tall_picture_and_a_large_table_come_in_parts_that_a_client_takes() {
    let rows: String = (0..700).map(|row| format!("<tr><td>{row}<td>{}", "发票".repeat(45))).collect();
    let (site, node) =
        stage(&format!("<table style='font-size: 10px; line-height: 16px'><tr><th>No<th>Text{rows}</table>"));
    let mut mcp = Mcp::start(&node);
    mcp.ok("open", json!({"url": site.url()}));
    let (mut top, mut height) = (json!(0), 0);
    while !top.is_null() {
        let mut shot = mcp.call("screenshot", json!({"fullPage": true, "top": top}));
        let png = BASE64_STANDARD.decode(text(&shot["content"].as_array().unwrap().last().unwrap()["data"])).unwrap();
        let own = u32::from_be_bytes(png[20..24].try_into().unwrap());
        assert!(own <= 2000 && top == height, "{own} {top}");
        (top, height) = (shot["structuredContent"]["next"].take(), height + own);
    }
    assert!(height > 14_000, "{height}");

    let shown = mcp.call("extract_table", json!({}));
    assert!(shown["content"].to_string().chars().count() < 20_000);
    let table = &shown["structuredContent"];
    let (mut count, mut cursor) = (table["rows"].as_array().unwrap().len(), table["more"][0]["cursor"].clone());
    while !cursor.is_null() {
        let mut more = mcp.ok("read_more", json!({"cursor": cursor}));
        assert!(text(&more["text"]).starts_with(&format!("[\"{count}\"")));
        count += text(&more["text"]).lines().count();
        cursor = more["next"].take();
    }
    assert_eq!(count, 700);
}

#[test]
fn clients_that_leave_without_a_word_make_room_for_new_ones() {
    let node = Node::new("");
    let client = http();
    let post = |session: Option<&str>, message: Value| {
        let request = client.post(format!("{}/mcp", node.url)).bearer_auth(&node.token).body(message.to_string());
        let request =
            request.header("content-type", "application/json").header("accept", "application/json, text/event-stream");
        session.into_iter().fold(request, |request, id| request.header("mcp-session-id", id)).send().unwrap()
    };
    let about =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let begin = |_| {
        post(None, json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": about})).headers()["mcp-session-id"].to_str().unwrap().to_owned()
    };
    let sessions: Vec<_> = (0..257).map(begin).collect();
    let status =
        |id: &str| post(Some(id), json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).status().as_u16();
    assert_eq!([status(&sessions[0]), status(&sessions[1]), status(&sessions[256])], [404, 202, 202]);
}
