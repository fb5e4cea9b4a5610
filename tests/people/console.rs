//! The console's pages, in a real browser. The person's browser is a second node's.

use crate::harness::*;
use crate::people::person::{console_of, gate_at};
use base64::prelude::*;

const HOSTILE: &str = "<img src=x onerror=alert(1)>/很长的名字 & more";

fn person() -> Node {
    Node::new("policy.allow_evaluate = true")
}

/// The page passes axe-core, and is no wider than its window.
#[track_caller]
pub fn assert_accessible(page: &Tab, theme: &str) {
    let axe = std::fs::read_to_string(repository("tests/vendor/node_modules/axe-core/axe.min.js")).unwrap();
    // It is longer than one script may be.
    for piece in axe.chars().collect::<Vec<_>>().chunks(150_000).map(String::from_iter) {
        page.ok("evaluate", json!({"script": format!("window.source = (window.source ?? '') + {}; 0", json!(piece))}));
    }
    let check = "axe.run().then(({violations}) => [...violations.map((one) => `${one.id} ${one.nodes[0].html}`), \
                 ...(document.documentElement.scrollWidth > innerWidth ? ['too wide'] : [])])";
    let script = format!("(0, eval)(source); document.documentElement.style.colorScheme = '{theme}'; {check}");
    let checked = page.ok("evaluate", json!({"script": script}));
    assert_eq!(checked["value"], json!([]), "{}", checked["page"]);
}

/// Enters each record. The one numbered 2 is left unknown.
fn entering(site: &Site) -> Value {
    let steps =
        json!([{"op": "click", "text": "Save", "submits": true}, {"op": "expect", "that": "${item.No != '2'}"}]);
    let each = json!({"op": "each", "in": "${rows}", "key": "${item.No}", "once": "${book}", "onError": "continue", "steps": steps});
    let table = json!({"op": "extract.table", "as": "table", "format": "csv"});
    json!({"inputs": {"book": "entries"}, "steps": [{"op": "open", "url": site.url(), "profile": "kept"}, table, each]})
}

fn office() -> (Site, Node) {
    let site =
        Site::with("<button onclick=\"hit('saved')\">Save</button><table><tr><th>No<th>V<tr><td>007<td>甲</table>");
    let node = Node::new("policy.confirm = [{op = 'hover'}]");
    node.ok(json!({"op": "flow.put", "name": HOSTILE, "flow": entering(&site)}));
    (site, node)
}

#[test]
fn a_clerk_runs_a_flow_on_a_spreadsheet_settles_an_item_retries_and_schedules_it() {
    let ((site, node), person) = (office(), person());
    let page = console_of(&node, &person);
    page.click("Flows");
    page.click(HOSTILE);
    let file = person
        .ok(json!({"op": "artifact.put", "name": "rows.csv", "base64": BASE64_STANDARD.encode("No,V\n1,a\n2,b\n")}));
    let upload = json!({"label": "or a spreadsheet for rows", "artifactIds": [file["artifact"]["artifactId"]]});
    page.ok("upload", upload.clone());
    page.click("Run now");
    page.shows("1 done, 0 skipped, 0 failed, 1 unknown");
    page.shows("The first rows of table.csv");
    let run_url = text(&page.ok("tabs", json!({}))["page"]["url"]);

    page.ok("click", json!({"role": "link", "name": "Ledgers", "nth": 0}));
    page.click("entries");
    page.click("The site has it");
    page.ok("dialog", json!({"accept": true}));
    page.shows("None of its items is unknown");
    page.go(run_url);
    page.ok("click", json!({"role": "button", "name": "Retry"}));
    page.shows("0 done, 2 skipped");
    assert_eq!(site.told().len(), 2);

    page.click("Version 1");
    page.ok("upload", upload);
    page.ok("select", json!({"selector": "#days", "value": "the last day of each month"}));
    page.click("Schedule, with these inputs");
    page.shows("On the last day of each month at 9:00");
    assert_eq!(node.ok(json!({"op": "schedules"}))["schedules"][0]["cron"], "0 9 L * *");
}

#[test]
fn every_page_passes_axe_in_both_languages_and_themes_and_fits_a_phone() {
    let ((site, node), person) = (office(), person());
    let run = node.ask(json!({"op": "run", "flow": HOSTILE, "inputs": {"rows": [{"No": "2"}]}}))["result"].take();
    let gate = gate_at(&node.open(site.url()), json!({}));
    let flow = percent_encoding::utf8_percent_encode(HOSTILE, percent_encoding::NON_ALPHANUMERIC);
    let paths = [
        "",
        "console/flows",
        &format!("console/flows/{flow}"),
        "console/runs",
        &format!("console/runs/{}", text(&run["runId"])),
    ];
    let paths = [
        &paths[..],
        &["console/logins", "console/runs/none", "console/sessions", "console/nodes", "console/audit", "console/teach"],
    ]
    .concat();
    let mut urls: Vec<_> = paths.iter().map(|path| format!("{}/{path}?token={}", node.url, node.token)).collect();
    urls.extend([format!("{}/console/ledgers?name=entries", node.url), text(&gate["gateUrl"])]);
    let approvals = [(); 2].map(|()| node.open(site.url()).held("hover", json!({"text": "Save"})).1);
    success(node.resume(&approvals[1], "skipped"));
    urls.extend(approvals.map(|gate| text(&gate["gateUrl"])));
    // Before the first token has signed the browser in.
    urls.insert(0, format!("{}/?", node.url));
    for (lang, width, theme) in [("en", 1280, "light"), ("zh", 360, "dark")] {
        let page = person.open_with(json!({"viewport": {"width": width, "height": 800}}));
        for url in &urls {
            let loaded = page.ask("navigate", json!({"url": format!("{url}&lang={lang}")}));
            assert!(loaded["result"]["alerts"].is_null(), "{loaded}");
            assert_accessible(&page, theme);
        }
    }
}

#[test]
fn all_the_kept_runs_can_be_paged_and_filtered() {
    let (node, person) = (Node::new(""), person());
    for number in 0..52 {
        let flow = json!({"name": format!("flow {number}"), "steps": [{"op": "expect", "that": format!("${{{number} > 0}}")}]});
        node.ask(json!({"op": "run", "flow": flow}));
    }
    let page = console_of(&node, &person);
    page.ok("click", json!({"role": "link", "name": "Runs"}));
    page.click("Older");
    page.shows("does not hold");
    page.ok("select", json!({"label": "Status", "value": "failed"}));
    page.click("Filter");
    lacks(page.snapshot(), "flow 1");
    has(page.snapshot(), "flow 0");
}

#[test]
fn each_signs_in_with_their_own_token_and_an_approval_names_its_approver() {
    let settings = "policy.confirm = [{op = 'click'}]\ncallers.asker.token = 'token of asker'\ncallers.other.token = 'token of other'\n\
                    callers.boss = {token = 'token of boss', approver = true}";
    let (site, person) = (Site::with("<title>Private title</title><button>Pay</button>"), person());
    let node = Home::new(settings).start_as("asker", Some("token of asker"));
    let gate = node.open(site.url()).fails("click", json!({"text": "Pay"}), "APPROVAL_REQUIRED")["result"].take();
    let page = person.open_with(json!({}));
    page.ask("navigate", json!({"url": node.url}));
    let sign_in = |token: &str| {
        page.ok("fill", json!({"label": "your own token", "value": token, "waitMs": 25_000}));
        page.ok("click", json!({"role": "button", "name": "Sign in"}));
    };
    sign_in("nobody's token");
    page.shows("not accepted");
    for (token, sees_it) in [("token of other", false), ("token of asker", true)] {
        sign_in(token);
        page.shows("Sign out");
        let shown = page.snapshot();
        assert_eq!(shown.contains("Private title"), sees_it);
        lacks(shown, "link \"Open\"");
        page.click("Sign out");
    }
    sign_in("token of boss");
    let opened = page.ok("click", json!({"role": "link", "name": "Open", "waitMs": 25_000}));
    page.ok("tabs", json!({"action": "switch", "tab": opened["newTabs"][0]["tab"]}));
    page.click("Approve and do it");
    page.shows("Approved and carried out");
    assert_eq!(node.ok(json!({"op": "gates", "confirmId": gate["confirmId"]}))["gates"][0]["decidedBy"], "boss");
}

#[test]
fn the_first_page_gives_no_more_than_the_token_gets_on_the_bus() {
    let settings = "policy.confirm = [{op = 'click'}]\ncallers.boss = {token = 'token of boss', approver = true}\n\
                    callers.watcher = {token = 'token of watcher', approver = true, ops = ['health']}";
    let site = Site::with("<title>Private title</title><button>Pay</button>");
    let node = Home::new(settings).start_as("boss", Some("token of boss"));
    node.open(site.url()).fails("click", json!({"text": "Pay"}), "APPROVAL_REQUIRED");
    let page_of = |token: &str| http().get(&node.url).bearer_auth(token).send().unwrap().text().unwrap();
    lacks(page_of("token of watcher"), "Private title");
    has(page_of("token of boss"), "Private title");
    lacks(page_of("token of boss"), "/gate/");
    has(page_of(&node.token), "/gate/");
}

#[test]
fn the_whole_audit_log_can_be_paged_and_searched() {
    let (site, node) = stage("page");
    node.open(site.page("/earliest", "page"));
    for number in 0..101 {
        node.fails(json!({"op": "open", "url": format!("http://host{number}.test/")}), "POLICY_DENIED");
    }
    let person = person();
    let page = console_of(&node, &person);
    page.click("Audit");
    page.shows(json!({"role": "link", "name": "Older"}));
    lacks(page.ok("extract.text", json!({})), "/earliest");
    page.click("Older");
    page.shows("/earliest");
    page.fill("Caller, op, outcome, address or id", "EARLIEST");
    page.click("Filter");
    has(page.snapshot(), "/earliest");
    lacks(page.snapshot(), "POLICY_DENIED");
}

#[test]
fn one_console_leads_to_the_gates_sessions_and_logins_of_another_node() {
    let (broker, site, person) = (Mosquitto::new(), Site::with("<title>Far portal</title>"), person());
    let [near, far] = broker.pair(("near", ""), ("far", ""));
    let tab = far.open_with(json!({"url": site.url(), "profile": "far-login", "headers": {"toNodeId": "far"}}));
    let gate = gate_at(&tab, json!({"message": "Log in over there"}));
    let page = console_of(&near, &person);
    let opened = page.ok("click", json!({"role": "link", "name": "Open", "waitMs": 25_000}));
    page.ok("tabs", json!({"action": "switch", "tab": opened["newTabs"][0]["tab"]}));
    page.ok("fill", json!({"label": "your own token", "value": far.token, "waitMs": 25_000}));
    page.ok("click", json!({"role": "button", "name": "Sign in"}));
    page.shows("Log in over there");
    page.click("Done, continue");
    far.notified(&gate, "CONFIRMED");

    page.go(format!("{}/console/logins", near.url));
    page.shows("far-login");
    page.click("Sessions");
    has(&page.click("Stop")["dialog"], "Far portal");
    page.ok("dialog", json!({"accept": true}));
    page.shows("frozen");
}
