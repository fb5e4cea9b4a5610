//! A person shows a chore once, and it is replayed.

use crate::harness::*;
use crate::people::console::assert_accessible;
use crate::people::person::{View, console_of, gate_at};
use jiff::ToSpan;
use rustix::process::Signal;

fn route(gate: &Value, name: &str) -> String {
    text(&gate["gateUrl"]).replacen('?', &format!("/{name}?"), 1)
}

pub fn post(gate: &Value, name: &str, body: Value) -> Value {
    let request = http().post(route(gate, name)).header("content-type", "application/json").body(body.to_string());
    serde_json::from_slice(&request.send().unwrap().bytes().unwrap()).unwrap()
}

#[track_caller]
pub fn point(gate: &Value, pointing: &str, x: u32, y: u32) {
    assert_eq!(post(gate, "point", json!({"pointing": pointing, "x": x, "y": y}))["error"], Value::Null);
}

fn steps_shown(gate: &Value) -> String {
    http().get(route(gate, "steps")).send().unwrap().text().unwrap()
}

#[track_caller]
fn wait_for_step(gate: &Value, words: &str) {
    until(words, || steps_shown(gate).contains(words));
}

fn ops_of(steps: &Value) -> String {
    steps.as_array().unwrap().iter().map(|step| text(&step["op"])).collect::<Vec<_>>().join(" ")
}

fn export(node: &Node, tab: &Tab, gate: &Value) -> Value {
    success(node.resume(gate, "confirmed"));
    tab.ok("session.export", json!({}))["flow"].take()
}

fn run(node: &Node, flow: &Value) -> Value {
    node.ok(json!({"op": "run", "flow": flow, "timeoutMs": 80_000}))
}

#[test]
fn what_a_person_means_is_recorded_through_menus_dialogs_frames_files_and_popups() {
    let (site, node) = stage(include_str!("../pages/teaching/office.html"));
    site.page("/framed/2026", "<body style='margin: 0'><button onclick=\"hit('framed')\">Check it</button>");
    site.page(
        "/popup",
        "<title>Popup</title><button style='height: 60px' onclick=\"fetch('/hit', {method: 'POST', body: 'in popup'}).then(() => window.close())\">Read</button>",
    );
    site.on("/file", |_| attachment("monthly.csv", "a,b\r\n1,2\r\n"));
    let tab = node.open(site.url());
    let gate = gate_at(&tab, json!({"record": true}));
    let mut view = View::open(&gate);
    view.click(150, 10);
    view.enter("甲x", "Backspace");
    view.enter("${公司}", "Tab");
    until("the site has the supplier", || site.told().len() == 1);
    view.enter("", "ArrowDown");
    until("the site has the choice", || site.told().len() == 2);
    view.click(110, 90);
    site.wait_told("paid true");
    view.send(json!({"type": "move", "x": 280, "y": 130, "held": false}));
    site.wait_told("menu");
    view.send(json!({"type": "move", "x": 360, "y": 128, "held": false}));
    view.click(360, 128);
    wait_for_step(&gate, "Download the file of “Monthly”");
    view.click(100, 175);
    view.hear("Sure?");
    view.send(json!({"type": "dialog", "accept": true}));
    site.wait_told("booked true");
    view.click(20, 210);
    site.wait_told("framed");
    view.click(100, 255);
    view.hear(r#""chooser":false"#);
    http().post(route(&gate, "file") + "&name=receipt.txt").body("a receipt").send().unwrap();
    view.send(json!({"type": "files", "cancels": false}));
    site.wait_told("a receipt");
    view.click(100, 295);
    view.hear_loaded(r#"/popup","title":"Popup","tabs""#);
    view.click(25, 30);
    view.hear(&format!(r#""type":"page","url":"{}""#, site.url()));
    view.click(100, 335);
    site.wait_told("back at the office");

    let flow = export(&node, &tab, &gate);
    let steps = &flow["steps"];
    assert_eq!(
        ops_of(steps),
        "open fill select check hover download click dialog click upload click tabs click tabs click"
    );
    assert_eq!(
        (&steps[1]["label"], &steps[6]["submits"], &steps[8]["frame"]),
        (&json!("Supplier"), &json!(true), &json!("/framed/"))
    );
    lacks(steps, "rc_7");
    let shown = site.told();
    assert_eq!(run(&node, &flow)["artifacts"][0]["name"], "monthly.csv");
    until("the replay has told all", || site.told().len() == 2 * shown.len());
    assert_eq!(site.told()[shown.len()..], shown);

    site.page("/", &include_str!("../pages/teaching/office.html").replace("Sure?", "Book a duplicate?"));
    has(
        &node.fails(json!({"op": "run", "flow": flow, "timeoutMs": 80_000}), "EXPECTATION_FAILED")["errorMessage"],
        "duplicate",
    );
    assert_eq!(site.told().iter().filter(|told| *told == "booked true").count(), 2);
}

#[test]
fn a_login_becomes_a_gate_and_nothing_typed_there_is_kept() {
    let (site, node) = (Site::new(), Node::new(""));
    site.page("/login", include_str!("../pages/teaching/login.html"));
    site.on("/session", |_| ([("set-cookie", "in=1")], redirect(303, "/home")));
    site.on("/home", |hit| match hit.header("cookie") {
        "" => redirect(302, "/login"),
        _ => html("<title>Home</title><button style='height: 60px' onclick=\"hit('asked')\">Search</button>"),
    });
    let log_in = |gate: &Value| {
        let mut view = View::open(gate);
        view.enter("clerk-77", "Tab");
        view.enter("hunter-22", "Enter");
        view
    };
    let tab = node.open(site.at("/home"));
    let gate = gate_at(&tab, json!({"record": true}));
    let mut view = log_in(&gate);
    view.hear_loaded(r#""title":"Home""#);
    view.click(25, 30);
    site.wait_told("asked");
    lacks(steps_shown(&gate), "clerk-77");
    let flow = export(&node, &tab, &gate);
    assert_eq!(ops_of(&flow["steps"]), "open click");

    let id = node.send(json!({"op": "run", "flow": flow}));
    let _view = log_in(&node.notified(&success(node.reply(&id))["gate"], "PENDING"));
    success(node.last_status(&id));
    assert_eq!(run(&node, &flow)["status"], "completed");
    assert_eq!(site.told(), ["asked"; 3]);
    lacks(node.everything(), "clerk-77");
    lacks(node.everything(), "hunter-22");
}

pub fn serve_claims(site: &Site, claims: &[(&str, &str)], link: &str) {
    let row = |(at, (claim, sum)): (usize, &(&str, &str))| {
        format!("<tr><td>{}<td>{claim}<td>{sum}<td><a href='/claim?{claim}'>{link}</a>", at + 1)
    };
    let rows: String = claims.iter().enumerate().map(row).collect();
    site.page("/", &include_str!("../pages/teaching/claims.html").replace("{{rows}}", &rows));
    site.on("/claim", |hit| html(&include_str!("../pages/teaching/claim.html").replace("{{claim}}", &hit.query)));
}

#[test]
fn what_is_shown_on_one_row_is_done_for_each_and_a_submit_that_is_pointed_at_is_not_pressed() {
    let (site, node) = (Site::new(), Node::new(""));
    serve_claims(&site, &[("C-17", "10.50"), ("C-18", "20.25")], "Open");
    let tab = node.open(site.url());
    let gate = gate_at(&tab, json!({"record": true}));
    let mut view = View::open(&gate);
    point(&gate, "eachRow", 115, 100);
    has(steps_shown(&gate), "Now do the job on one row");
    view.click(310, 100);
    view.hear_loaded("/claim?C-18");
    point(&gate, "value", 30, 10);
    view.click(100, 55);
    view.enter("20.25", "Tab");
    wait_for_step(&gate, "20.25");
    point(&gate, "submits", 100, 95);
    let flow = export(&node, &tab, &gate);

    serve_claims(&site, &[("C-31", "7.00"), ("C-32", "8.00"), ("C-33", "9.00")], "Open");
    node.ok(json!({"op": "run", "flow": flow, "dryRun": true, "timeoutMs": 80_000}));
    assert_eq!(site.told(), [""; 0]);
    has(&run(&node, &flow)["outputs"], "Owner of C-33");
    assert_eq!(site.told(), ["C-31 7.00", "C-32 8.00", "C-33 9.00"]);
}

#[test]
fn a_step_can_be_deleted_changed_or_made_an_input() {
    let (site, node) = stage(include_str!("../pages/teaching/office.html"));
    let tab = node.open(site.url());
    let gate = gate_at(&tab, json!({"record": true}));
    let mut view = View::open(&gate);
    view.click(150, 10);
    view.enter("first", "Tab");
    view.click(110, 90);
    wait_for_step(&gate, "Tick “Paid”");
    let shown = steps_shown(&gate);
    let ids: Vec<u32> =
        shown.split("data-id=\"").skip(2).map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect();
    has(post(&gate, "steps", json!({"type": "input", "id": ids[0], "name": "a}b"})), "braces");
    for edit in [
        json!({"type": "value", "id": ids[0], "value": "second"}),
        json!({"type": "input", "id": ids[0], "name": "supplier"}),
        json!({"type": "delete", "id": ids[1]}),
    ] {
        assert_eq!(post(&gate, "steps", edit)["error"], Value::Null);
    }
    let flow = export(&node, &tab, &gate);
    assert_eq!((ops_of(&flow["steps"]).as_str(), &flow["inputs"]), ("open fill", &json!({"supplier": "second"})));
    node.ok(json!({"op": "run", "flow": flow, "inputs": {"supplier": "third"}}));
    site.wait_told("third");
}

#[test]
fn only_the_operator_allows_a_host_and_a_caller_under_rules_gets_no_link() {
    let settings = "policy = {allow_domains = [], confirm = [{op = 'click', name = 'Pay'}]}\ncallers.clerk.token = 'token of clerk'";
    let (site, node) = (Site::with("page"), Home::new(settings).start_as("clerk", Some("token of clerk")));
    let send = |node: &Node, token: &str, route: &str, body: Value| {
        let request = http().post(format!("{}/console/{route}", node.url)).bearer_auth(token);
        request.header("content-type", "application/json").body(body.to_string()).send().unwrap().text().unwrap()
    };
    let wanted = json!({"name": "chore", "address": site.url(), "timeZone": "UTC"});
    let host = |allows: bool| json!({"host": format!("127.0.0.1:{}", site.port), "allows": allows});
    has(send(&node, "token of clerk", "teach", wanted.clone()), "Ask its operator");
    has(send(&node, "token of clerk", "hosts", host(true)), "POLICY_DENIED");
    has(send(&node, &node.token, "hosts", json!({"host": "*", "allows": true})), "INVALID_PARAMS");
    send(&node, &node.token, "hosts", host(true));

    let node = node.stop(Signal::TERM).start_as("clerk", Some("token of clerk"));
    node.reload(settings);
    let link = text(&serde_json::from_str::<Value>(&send(&node, "token of clerk", "teach", wanted)).unwrap()["link"]);
    let followed = http().get(format!("{}/console/{link}", node.url)).bearer_auth("token of clerk").send().unwrap();
    assert_eq!(followed.status(), 403);
    send(&node, &node.token, "hosts", host(false));
    node.fails(json!({"op": "open", "url": site.url()}), "POLICY_DENIED");
}

#[test]
fn a_clerk_makes_a_scheduled_chore_of_the_monthly_export_in_the_console() {
    let node = Node::new("policy.allow_domains = []");
    let person = Node::new("policy.allow_evaluate = true");
    let portal = Process::start(&mut node.home.command(&["demo", "--portal-only", "--listen", "127.0.0.1:0"]));
    let url = portal.line("portal is at").split(' ').nth(4).unwrap().trim_end_matches(';').to_owned();
    let page = console_of(&node, &person);
    page.click("New chore");
    page.fill("What is the chore called?", "月度发票");
    page.fill("The address at which it begins", &format!("{url}/invoices"));
    page.ok("click", json!({"role": "button", "name": "Begin"}));
    page.ok("click", json!({"text": "Allow it, and begin", "waitMs": 25_000}));
    page.shows(json!({"selector": "#view.drawn"}));

    let gate = node.notified(&node.ok(json!({"op": "gates"}))["gates"][0], "PENDING");
    let mut view = View::open(&gate);
    view.enter(&portal.word("one-time code"), "Tab");
    view.enter(&crate::operating::serving::captcha(&url), "Enter");
    view.hear("发票查询");
    let first = jiff::Timestamp::now()
        .to_zoned_datetime(jiff::tz::TimeZone::system())
        .date()
        .first_of_month()
        .saturating_sub(1.month());
    for (x, day) in [(145, first), (390, first.last_of_month())] {
        view.click(x, 115);
        view.send(json!({"type": "text", "text": day.strftime("%m%d%Y").to_string()}));
    }
    page.shows("Enter the last day of last month in “开票日期止”");
    view.enter("", "Enter");
    view.hear(&format!("to={}", first.last_of_month()));
    page.click("Read this table");
    page.ok("click", json!({"selector": "#view"}));
    page.shows("the page states this count");
    assert_accessible(&page, "light");

    page.click("That is all: try it");
    page.ok("click", json!({"role": "button", "name": "Try", "waitMs": 25_000}));
    page.shows("The first rows of");
    assert_accessible(&page, "dark");
    page.click("Save, with this schedule");
    page.shows("On day 1 of each month");
    let exported = page.ok("download", json!({"role": "link", "name": "Export"}));
    let flow: Value = serde_json::from_slice(&fetch(&person, &exported["artifact"])).unwrap();
    assert_eq!(ops_of(&flow["steps"]), "open fill fill press extract.table");
    has(&flow["login"]["when"], "/login");

    let later = node.ok(json!({"op": "run", "flow": "月度发票", "asOf": "2027-03-02", "timeoutMs": 80_000}));
    let table = &later["outputs"]["table"];
    assert!(
        table["complete"] == true
            && table["rows"].as_array().unwrap().iter().all(|row| text(&row[1]).starts_with("2027-02")),
        "{table}"
    );
}

#[test]
fn a_suggestion_taken_by_key_is_chosen_a_captioned_value_is_read_and_a_dated_name_is_pointed_out() {
    let year = jiff::Timestamp::now().strftime("%Y").to_string();
    let (site, node) = stage(&include_str!("../pages/teaching/statements.html").replace("{{year}}", &year));
    let tab = node.open(site.url());
    let gate = gate_at(&tab, json!({"record": true}));
    let mut view = View::open(&gate);
    view.click(100, 15);
    view.enter("Ber", "ArrowDown");
    view.click(100, 175);
    site.wait_told("city 7");
    point(&gate, "value", 60, 88);
    has(steps_shown(&gate), "has a date in it");
    let flow = export(&node, &tab, &gate);
    assert_eq!(ops_of(&flow["steps"]), "open select click extract.text");
    assert_eq!(run(&node, &flow)["outputs"]["value"]["text"], "123.50");
    assert_eq!(site.told(), ["city 7"; 2]);
}

#[test]
fn a_value_that_its_row_has_by_chance_must_be_said_to_be_the_rows_or_not() {
    let (site, node) = (Site::new(), Node::new(""));
    serve_claims(&site, &[("C-17", "7.50"), ("C-18", "10")], "Open");
    let tab = node.open(site.url());
    let gate = gate_at(&tab, json!({"record": true}));
    let mut view = View::open(&gate);
    point(&gate, "eachRow", 115, 100);
    view.click(310, 100);
    view.hear_loaded("/claim?C-18");
    view.click(100, 55);
    view.enter("10", "Tab");
    wait_for_step(&gate, "Say whether each row gets its own");
    let shown = steps_shown(&gate);
    let id: u32 = shown.rsplit("<li data-id=\"").next().unwrap().split('"').next().unwrap().parse().unwrap();
    post(&gate, "steps", json!({"type": "offer", "id": id, "template": "${row.Sum | amount('en-US')}"}));
    point(&gate, "submits", 100, 95);
    run(&node, &export(&node, &tab, &gate));
    assert_eq!(site.told(), ["C-17 7.50", "C-18 10"]);
}
