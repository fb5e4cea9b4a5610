//! The HTTP API, and what keeps it safe by default.

use crate::harness::*;

fn post(node: &Node, route: &str, body: Value) -> (u16, Value) {
    node.api(&node.token, route, Some(body.to_string()))
}

/// Sends a request and returns its reply, which comes with status 200 even if it is a failure.
#[track_caller]
fn ask(node: &Node, body: Value) -> Value {
    match post(node, "request", body) {
        (200, mut answer) if answer["code"] == 200 => answer["data"].take(),
        other => panic!("{other:?}"),
    }
}

/// Returns the session's id.
fn open(node: &Node, site: &Site) -> Value {
    let request = json!({"payload": {"action": "open", "parameters": {"url": site.url()}}});
    success(ask(node, request))["sessionId"].take()
}

#[test]
fn the_api_fails_with_the_codes_of_the_bus() {
    let node = Node::new("");
    failure(ask(&node, json!({"op": "nothing"})), "UNKNOWN_OP");
    failure(ask(&node, json!({"op": "ping", "toAgentId": "nobody.home"})), "UNDELIVERABLE");
}

#[test]
fn a_table_is_downloaded_under_a_safe_name() {
    let (site, node) = stage(include_str!("../pages/http/table.html"));
    let session = open(&node, &site);
    let table = success(ask(
        &node,
        json!({"op": "extract.table", "sessionId": session, "format": "csv", "fileName": "发票\"\r\n"}),
    ));
    let file = http()
        .get(format!("{}/api/studio/a2a/artifacts/{}", node.url, text(&table["artifact"]["artifactId"])))
        .bearer_auth(&node.token)
        .send()
        .unwrap();
    has(file.headers()["content-disposition"].to_str().unwrap(), "attachment; filename*=UTF-8''%E5%8F%91%E7%A5%A8");
    assert_eq!(file.bytes().unwrap(), "\u{feff}A,B\r\n1,2\r\n");
}

#[test]
fn the_lists_show_a_dispatched_request_and_its_node() {
    let (site, node) = stage("page");
    let session = open(&node, &site);
    let id =
        text(&post(&node, "dispatch", json!({"op": "human.request", "sessionId": session})).1["data"]["messageId"]);
    let list = |route: &str| node.api(&node.token, route, None).1["data"].take();
    until("the reply is kept", || list(&format!("messages?requestId={id}"))[0]["payload"]["success"] == true);
    assert_eq!(
        (&list("gates?state=pending")[0]["requestId"], &list("sessions")[0]["sessionId"]),
        (&json!(id), &session)
    );
    assert_eq!(
        (&list("roster")[0]["nodeId"], &list("agents")[0]["agentId"]),
        (&json!(node.id), &json!("browser.web-automate"))
    );
}

#[test]
fn what_cannot_be_served_gets_its_http_status() {
    let node = Node::new("limits.op_rates = {capabilities = 1}");
    assert_eq!(node.api(&node.token, "request", Some("{".into())).0, 400);
    assert_eq!(post(&node, "request", json!({"op": "ping", "x": "x".repeat(1 << 20)})).0, 413);
    assert_eq!(node.api(&node.token, "artifacts/none", None).0, 404);
    ask(&node, json!({"op": "capabilities"}));
    let limited = http()
        .post(format!("{}/api/studio/a2a/request", node.url))
        .bearer_auth(&node.token)
        .body(r#"{"op":"capabilities"}"#)
        .send()
        .unwrap();
    assert!(limited.status() == 429 && limited.headers().contains_key("retry-after"));
}

#[test]
fn every_route_wants_a_token_its_own_host_and_its_own_origin() {
    let node = Node::new("http.listen = '127.0.0.1:0'");
    let get = |route: &str| http().get(format!("{}{route}", node.url));
    assert_eq!(get("/healthz").send().unwrap().status(), 200);
    for route in [
        "/",
        "/?token=wrong",
        "/metrics",
        "/console/panels",
        "/console/artifacts/a",
        "/gate/a",
        "/api/studio/a2a/roster",
        "/api/studio/a2a/artifacts/a",
        "/other",
    ] {
        assert_eq!(get(route).bearer_auth("wrong").send().unwrap().status(), 401, "{route}");
    }
    for route in ["/a2a", "/console/freeze", "/api/studio/a2a/request", "/api/studio/a2a/dispatch"] {
        let post = || http().post(format!("{}{route}", node.url)).body("{}");
        assert_eq!(post().send().unwrap().status(), 401, "{route}");
        assert_eq!(post().bearer_auth(&node.token).header("origin", "http://other.test").send().unwrap().status(), 403);
    }
    assert_eq!(get("/").bearer_auth(&node.token).header("host", "rebound.test").send().unwrap().status(), 403);
}

#[test]
fn a_page_may_not_be_framed_or_tell_its_address() {
    let node = Node::new("");
    let page = http().get(&node.url).bearer_auth(&node.token).send().unwrap();
    let header = |name: &str| page.headers()[name].to_str().unwrap();
    assert!(
        header("content-security-policy").starts_with("default-src 'none'; script-src 'nonce-")
            && header("content-security-policy").contains("frame-ancestors 'none'")
    );
    assert_eq!(header("referrer-policy"), "no-referrer");
}

#[test]
fn only_its_owner_can_read_the_token_file() {
    let node = Node::new("");
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(node.home.path("data/token")).unwrap()) & 0o777,
        0o600
    );
}

#[test]
fn behind_a_proxy_links_use_the_public_url() {
    let port = free_port();
    let node = Node::new(&format!("http = {{listen = '127.0.0.1:{port}', public_url = 'https://node.test/clerk/'}}"));
    let link = text(&node.notified(&node.open_with(json!({})).ok("human.request", json!({})), "PENDING")["gateUrl"]);
    let path = link.strip_prefix("https://node.test/clerk").unwrap();
    assert_eq!(
        http().get(format!("http://127.0.0.1:{port}{path}")).header("host", "node.test").send().unwrap().status(),
        200
    );
}
