//! The gate's page, its live view and the console. The person's browser is a second node's.

use crate::harness::*;
use std::net::TcpStream;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket, client::IntoClientRequest, stream::MaybeTlsStream};

/// A gate's live view, spoken to as its page does.
pub struct View(WebSocket<MaybeTlsStream<TcpStream>>);

fn live_url(link: &str) -> String {
    link.replacen("http", "ws", 1).replacen('?', "/live?", 1)
}

impl View {
    pub fn open(gate: &Value) -> Self {
        let (socket, _) = tungstenite::connect(live_url(&text(&gate["gateUrl"]))).unwrap();
        if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
        }
        let mut view = Self(socket);
        view.picture();
        view
    }

    pub fn send(&mut self, input: Value) {
        self.0.send(input.to_string().into()).unwrap();
    }

    fn read(&mut self) -> Message {
        let message = self.0.read().unwrap();
        if message.is_binary() {
            self.send(json!({"type": "seen"}));
        }
        message
    }

    pub fn picture(&mut self) -> Vec<u8> {
        std::iter::repeat_with(|| self.read()).find(Message::is_binary).unwrap().into_data().into()
    }

    /// Reads until the view says something with `wording` in it.
    #[track_caller]
    pub fn hear(&mut self, wording: &str) {
        self.hear_all(&[wording]);
    }

    /// As [`Self::hear`], of a page that can be clicked on.
    #[track_caller]
    pub fn hear_loaded(&mut self, wording: &str) {
        self.hear_all(&[wording, r#""loading":false"#]);
    }

    #[track_caller]
    fn hear_all(&mut self, parts: &[&str]) {
        let has_all = |message: String| parts.iter().all(|part| message.contains(part));
        let end = std::time::Instant::now() + PATIENCE;
        let mut said = std::iter::repeat_with(|| self.read()).take_while(|_| std::time::Instant::now() < end);
        assert!(said.any(|message| message.is_text() && has_all(message.to_string())), "never: {parts:?}");
    }

    pub fn button(&mut self, kind: &str, x: u32, y: u32) {
        self.send(json!({"type": kind, "x": x, "y": y, "button": "left", "count": 1, "modifiers": 0}));
    }

    pub fn click(&mut self, x: u32, y: u32) {
        self.button("down", x, y);
        self.button("up", x, y);
    }

    /// Types `text`, then presses `key`.
    pub fn enter(&mut self, text: &str, key: &str) {
        self.send(json!({"type": "text", "text": text}));
        self.send(json!({"type": "key", "key": key, "modifiers": 0}));
    }
}

pub fn gate_at(tab: &Tab, parameters: Value) -> Value {
    tab.bus.notified(&tab.ok("human.request", parameters), "PENDING")
}

#[test]
fn a_person_logs_in_through_the_gate_page_and_the_job_finishes() {
    let home = Home::new("");
    let person = Node::new("");
    let portal = Process::start(&mut home.command(&["demo", "--portal-only", "--listen", "127.0.0.1:0"]));
    let url = portal.line("portal is at").split(' ').nth(4).unwrap().trim_end_matches(';').to_owned();
    let flow = repository("agent-node/examples/invoices.json");
    let arguments = ["run", flow.to_str().unwrap(), "--input", &format!("portal={url}"), "--out", "out"];
    let mut job = Process::start(&mut home.command(&arguments));
    let page = person.open(job.word("  open "));
    page.ok("wait", json!({"selector": "#view.drawn", "waitMs": 25_000}));
    page.click("Done, continue");
    page.ok("wait", json!({"text": "does not look finished", "waitMs": 25_000}));
    page.ok("click", json!({"selector": "#keys"}));
    for (digits, then) in [(portal.word("one-time code"), "Tab"), (crate::operating::serving::captcha(&url), "Enter")] {
        for key in digits.chars().map(String::from).chain([then.into()]) {
            page.ok("press", json!({"key": key}));
        }
    }
    page.ok("wait", json!({"text": "发票查询", "waitMs": 25_000}));
    page.ok("press", json!({"key": "Control+Enter"}));
    page.ok("press", json!({"key": "Enter"}));
    page.ok("wait", json!({"text": "The job goes on", "waitMs": 25_000}));
    assert!(job.ends_well(), "{}", job.output());
    assert_eq!(std::fs::read_to_string(home.path("out/invoices-2026-01-01.csv")).unwrap().lines().count(), 238);

    // The node of the first run is gone, and the login, a cookie with no expiry, is not.
    let (ok, said) = home.cli(&[&arguments[..], &["--input", "from=2026-03-01"]].concat());
    assert!(ok && !said.contains("PENDING") && home.path("out/invoices-2026-03-01.csv").exists(), "{said}");
}

const CONTROLS: &str = include_str!("../pages/person/controls.html");

#[test]
fn the_live_view_takes_every_kind_of_input() {
    let (site, node) = stage(CONTROLS);
    site.page("/popup", include_str!("../pages/person/popup.html"));
    let mut view = View::open(&gate_at(&node.open(site.url()), json!({})));
    (0..300).for_each(|x| view.send(json!({"type": "move", "x": x, "y": 20, "held": false})));
    view.click(300, 20);
    site.wait_told("click");
    view.click(100, 70);
    view.enter("张三 482913", "Enter");
    site.wait_told("张三 482913");
    view.click(100, 120);
    view.picture();
    view.enter("", "ArrowDown");
    view.enter("", "Enter");
    site.wait_told("b");
    view.button("down", 8, 220);
    (10..350).for_each(|x| view.send(json!({"type": "move", "x": x, "y": 220, "held": true})));
    view.button("up", 350, 220);
    site.wait_told("slid true");
    view.click(100, 270);
    view.hear("口令");
    view.send(json!({"type": "dialog", "accept": true, "value": "芝麻"}));
    site.wait_told("芝麻");
    view.click(100, 320);
    view.hear(r#"/popup","title":"Popup","tabs""#);
    view.picture();
    view.send(json!({"type": "wheel", "x": 50, "y": 50, "dx": 0, "dy": 300}));
    view.hear("完成");
    lacks(node.everything(), "482913");
}

#[test]
fn the_gate_page_passes_on_the_mouse_and_composed_text() {
    let ((site, node), person) = (stage(CONTROLS), Node::new(""));
    let gate =
        gate_at(&node.open_with(json!({"url": site.url(), "viewport": {"width": 600, "height": 400}})), json!({}));
    let page = person.open(text(&gate["gateUrl"]));
    page.ok("wait", json!({"selector": "#view.drawn", "waitMs": 25_000}));
    let corner = page.ok("screenshot", json!({"selector": "#view"}));
    let at = |x: f64, y: f64| json!({"x": corner["x"].as_f64().unwrap() + x, "y": corner["y"].as_f64().unwrap() + y});
    page.ok("drag", json!({"from": at(8.0, 220.0), "to": at(380.0, 220.0)}));
    site.wait_told("slid true");
    page.ok("click", at(100.0, 120.0));
    page.ok("click", json!({"selector": "#options button", "nth": 1, "waitMs": 25_000}));
    site.wait_told("b");
    page.ok("wait", json!({"selector": "#list", "state": "hidden", "waitMs": 25_000}));
    page.ok("click", at(100.0, 70.0));
    // The box hands its text on and empties itself, which fill takes for a refusal.
    page.fails("fill", json!({"selector": "#keys", "value": "粘贴的文字"}), "VALUE_REJECTED");
    page.ok("press", json!({"selector": "#keys", "key": "Enter"}));
    site.wait_told("粘贴的文字");
    success(node.resume(&gate, "skipped"));
    page.ok("wait", json!({"text": "Skipped.", "waitMs": 25_000}));
}

/// A portal, the sign-on host that its `/home` sends a stranger to, and a node that lets only a person use that host.
fn portal_with_sign_on() -> (Site, Site, Node) {
    let portal = Site::new();
    let sso = Site::new();
    let home = portal.at("/home");
    let login = sso.elsewhere("/login");
    sso.page("/login", &include_str!("../pages/person/sign_on.html").replace("{{home}}", &home));
    portal.on("/home", move |hit| match hit.param("p") {
        Some(word) => html(&include_str!("../pages/person/welcome.html").replace("{{word}}", &word)),
        None => redirect(302, &format!("{login}?back={home}")),
    });
    let node = Node::new("policy = {allow_domains = ['127.0.0.1'], gate_domains = ['localhost']}");
    (portal, sso, node)
}

#[test]
fn a_caller_may_look_at_a_sign_on_host_but_neither_open_nor_use_it() {
    let (portal, sso, node) = portal_with_sign_on();
    node.fails(json!({"op": "open", "url": sso.elsewhere("/login")}), "POLICY_DENIED");
    let tab = node.open(portal.at("/home"));
    has(tab.snapshot(), "button \"In\"");
    for (op, parameters) in [
        ("click", json!({"text": "In"})),
        ("press", json!({"key": "Enter"})),
        ("fill", json!({"label": "Word", "value": "x"})),
    ] {
        tab.fails(op, parameters, "POLICY_DENIED");
    }
}

#[test]
fn a_person_signs_on_and_neither_the_password_nor_the_host_is_left_to_the_caller() {
    let (portal, sso, node) = portal_with_sign_on();
    let tab = node.open(portal.at("/home"));
    let until = json!({"until": {"url": format!("127.0.0.1:{}/home", portal.port)}});
    let gate = gate_at(&tab, until.clone());
    failure(node.resume(&gate, "confirmed"), "GATE_UNMET");
    let mut view = View::open(&gate);
    view.enter("hunter 2密", "Tab");
    view.enter("591372", "Enter");
    view.hear("/home?p=[secret]\"");
    success(node.resume(&gate, "confirmed"));
    view.hear("CONFIRMED");
    has(tab.snapshot(), "Welcome [secret]");
    assert_eq!(tab.ok("human.request", until)["waitingForUser"], false);
    let before = sso.hits.len();
    has(&tab.go(portal.page("/beacon", &format!("<img src={}>", sso.elsewhere("/pixel"))))["blocked"], "localhost");
    assert_eq!(sso.hits.len(), before);
    lacks(node.everything(), "hunter");
    lacks(node.everything(), "591372");
}

#[test]
fn a_wrong_used_or_other_token_gets_nothing() {
    let (site, node) = stage("<title>Private title</title>");
    let [gate, other] = [(); 2].map(|()| gate_at(&node.open(site.url()), json!({})));
    let link = text(&gate["gateUrl"]);
    let refused = |link: &str, status: u16| {
        let page = http().get(link).send().unwrap();
        assert_eq!(page.status(), status);
        lacks(page.text().unwrap(), "Private title");
        assert!(tungstenite::connect(live_url(link)).is_err());
    };
    let answer = |link: &str| {
        http()
            .post(link.replacen('?', "/answer?", 1))
            .header("content-type", "application/json")
            .body(r#"{"action":"confirmed"}"#)
            .send()
            .unwrap()
    };
    for token in ["", "wrong", &text(&other["token"]), &node.token] {
        let forged = link.replace(&text(&gate["token"]), token);
        refused(&forged, 401);
        assert_eq!(answer(&forged).status(), 401);
    }
    let mut foreign = live_url(&link).into_client_request().unwrap();
    foreign.headers_mut().insert("origin", "http://other.test".parse().unwrap());
    assert!(tungstenite::connect(foreign).is_err());
    has(http().get(format!("{link}&action=confirmed")).send().unwrap().text().unwrap(), "Private title");
    assert_eq!(http().get(link.replacen('?', "/answer?action=confirmed&", 1)).send().unwrap().status(), 405);
    assert_eq!(node.ok(json!({"op": "health"}))["pendingGates"].as_array().unwrap().len(), 2);
    answer(&link);
    assert_eq!(node.notified(&gate, "CONFIRMED")["decidedBy"], "person");
    refused(&link, 410);
}

/// Opens the console of `node` in the person's browser.
pub fn console_of<'a>(node: &Node, person: &'a Node) -> Tab<'a> {
    person.open(format!("{}/?token={}", node.url, node.token))
}

#[test]
fn the_console_shows_a_held_action_as_text_and_approves_it() {
    let title = "<script>alert(1)</script><img src=x onerror=alert(2)>";
    let site = Site::with(&include_str!("../pages/person/payment.html").replace("{{title}}", title));
    let node = Node::new("policy.confirm = [{op = 'click', name = 'Pay'}]");
    let person = Node::new("");
    let console = console_of(&node, &person);
    has(console.snapshot(), "Nobody is needed");
    lacks(&console.ok("tabs", json!({}))["page"]["url"], &node.token);
    let tab = node.open(site.url());
    let (id, _) = tab.held("click", json!({"text": "Pay"}));
    let opened = console.ok("click", json!({"role": "link", "name": "Open", "waitMs": 25_000}));
    has(console.snapshot(), title);
    console.ok("tabs", json!({"action": "switch", "tab": opened["newTabs"][0]["tab"]}));
    let shown = console.ok("snapshot", json!({}));
    assert!(
        [title, "Amount", "42", "click button \"Pay\""].iter().all(|part| text(&shown["text"]).contains(part))
            && shown["alerts"].is_null(),
        "{shown}"
    );
    console.click("中文");
    console.click("批准并执行");
    success(node.last_status(&id));
    assert_eq!(site.told(), ["paid"]);
    console.ok("tabs", json!({"action": "close"}));
    console.ok("wait", json!({"text": "Nobody is needed", "waitMs": 25_000}));
}

#[test]
fn the_console_offers_a_new_file_without_being_reloaded() {
    let (site, node) = stage("page");
    let person = Node::new("");
    let tab = node.open(site.url());
    let console = console_of(&node, &person);
    tab.ok("screenshot", json!({}));
    assert!(
        fetch(&person, &console.ok("download", json!({"text": "screenshot.png", "waitMs": 25_000}))["artifact"])
            .starts_with(b"\x89PNG")
    );
}

#[test]
fn the_console_stops_a_session() {
    let (site, node) = stage("page");
    let person = Node::new("");
    let tab = node.open(site.url());
    let console = console_of(&node, &person);
    console.click("Stop");
    console.ok("dialog", json!({"accept": true}));
    console.ok("wait", json!({"text": "frozen", "waitMs": 25_000}));
    tab.fails("snapshot", json!({}), "SESSION_FROZEN");
}
