//! No op goes round a rule, whatever it clicks or loads on its own. The site's own log is the judge.

use crate::harness::*;

const CHECKOUT: &str = include_str!("../pages/rules/checkout.html");
const NO_CLICKS: &str = "policy.deny_ops = ['click']";
const WIPE_URL_RULE: &str = "policy.confirm = [{op = 'navigate', name = '/admin/wipe'}]";

#[test]
fn reading_a_table_never_sends_a_checkouts_form() {
    let controls = [
        "<button>Next</button>",
        "<input type=submit value=下一页>",
        "<p>Step 2 of 3</p> <input type=image alt=Next width=40 height=20>",
        "<button>Back</button> <button>Next</button>",
        "<button type=button onclick=form.submit()>Next</button>",
        "<a href=# onclick=\"fetch('/order', {method: 'POST'})\">Next</a>",
    ];
    for settings in [NO_CLICKS, ""] {
        let (site, node) = (Site::new(), Node::new(settings));
        let tab = node.open(site.url());
        for (at, control) in controls.iter().enumerate() {
            tab.go(site.page(&format!("/{at}"), &CHECKOUT.replace("{{controls}}", control)));
            let reply = tab.ask("extract.table", json!({"next": "auto"}));
            assert_eq!(reply["success"], false, "{control}: {reply}");
            has(&reply["errorMessage"], "name it in next");
        }
        assert!(site.to("/order").is_empty());
    }
}

#[test]
fn a_caller_who_may_not_click_cannot_name_a_button_as_the_pager() {
    let site = Site::with(&CHECKOUT.replace("{{controls}}", "<button>Order</button>"));
    let node = Node::new(NO_CLICKS);
    let reply = node.open(site.url()).ask("extract.table", json!({"next": {"text": "Order"}}));
    has(&reply["errorMessage"], "click");
    assert!(site.to("/order").is_empty());
}

#[test]
fn a_tables_own_pager_may_send_its_form() {
    let site = Site::new();
    site.on("/", |hit| {
        let (page, state) = if hit.body == b"page=2" { ("2", "disabled") } else { ("1", "") };
        html(&include_str!("../pages/rules/form_pager.html").replace("{{page}}", page).replace("{{state}}", state))
    });
    let table = Node::new(NO_CLICKS).open(site.url()).ok("extract.table", json!({"next": "auto"}));
    assert_eq!((&table["rowCount"], &table["complete"]), (&json!(4), &json!(true)));
}

#[test]
fn an_option_that_a_click_rule_names_is_held_when_it_is_chosen_by_its_value() {
    let site = Site::with(include_str!("../pages/rules/lists.html"));
    let node = Node::new("policy.confirm = [{op = 'click', name = 'Wipe'}]");
    let tab = node.open(site.url());
    for label in ["Native", "Drawn"] {
        let (_, gate) = tab.held("select", json!({"label": label, "value": "w"}));
        has(&gate["held"]["detail"], "Wipe");
        success(node.resume(&gate, "skipped"));
        tab.ok("select", json!({"label": label, "value": "k"}));
    }
    assert!(!site.told().contains(&"w".into()));
}

#[test]
fn an_approved_option_is_chosen() {
    let site = Site::with(include_str!("../pages/rules/lists.html"));
    let node = Node::new("policy.confirm = [{op = 'click', name = 'Wipe'}]");
    let tab = node.open(site.url());
    for label in ["Native", "Drawn"] {
        let (_, gate) = tab.held("select", json!({"label": label, "value": "w"}));
        assert_eq!(success(success(node.resume(&gate, "confirmed"))["outcome"].take())["text"], "Wipe");
    }
    assert_eq!(site.told(), ["w", "w"]);
}

#[test]
fn a_click_rule_with_no_name_holds_each_key_that_works_a_nameless_button() {
    let site = Site::with(include_str!("../pages/rules/icon.html"));
    let node = Node::new("policy.confirm = [{op = 'click'}]");
    let tab = node.open(site.url());
    let keys = [
        json!({"selector": "button", "key": "Enter"}),
        json!({"selector": "button", "key": "Space"}),
        json!({"label": "Code", "key": "Enter"}),
    ];
    for press in keys {
        success(node.resume(&tab.held("press", press).1, "skipped"));
    }
    tab.ok("press", json!({"label": "Code", "key": "Tab"}));
    tab.held("press", json!({"key": "Enter"}));
    assert!(site.told().is_empty());
}

#[test]
fn a_navigate_rule_holds_every_spelling_of_its_url() {
    let (site, node) = (Site::new(), Node::new(WIPE_URL_RULE));
    let tab = node.open(site.url());
    for path in ["/admin/./wipe", "/admin/%77ipe", "/x/../ADMIN//wipe", "/admin;v=1/wipe", "/admin\\wipe"] {
        success(node.resume(&tab.held("navigate", json!({"url": site.at(path)})).1, "skipped"));
    }
    assert!(site.hits.all().iter().all(|hit| !hit.path.contains("ipe")));
}

#[test]
fn a_link_or_form_into_a_ruled_url_is_held() {
    let (site, node) = (Site::with(include_str!("../pages/rules/ways_in.html")), Node::new(WIPE_URL_RULE));
    let tab = node.open(site.url());
    let ways = [
        ("click", json!({"text": "Link"})),
        ("click", json!({"text": "Form"})),
        ("press", json!({"label": "Code", "key": "Enter"})),
    ];
    for (op, parameters) in ways {
        success(node.resume(&tab.held(op, parameters).1, "skipped"));
    }
    assert!(site.hits.all().iter().all(|hit| !hit.path.contains("ipe")));
}

#[test]
fn a_script_or_redirect_into_a_ruled_url_is_stopped_and_told() {
    let (site, node) = (Site::with(include_str!("../pages/rules/ways_in.html")), Node::new(WIPE_URL_RULE));
    site.on("/hop", |_| redirect(302, "/admin/wipe"));
    for way in ["Script", "Popup", "Redirect"] {
        let reply = node.open(site.url()).ask("click", json!({"text": way}));
        assert!(reply["result"]["warnings"].to_string().contains("confirm rule"), "{way}: {reply}");
    }
    assert!(site.to("/admin/wipe").is_empty());
}

#[test]
fn reloading_an_approved_url_needs_another_approval() {
    let (site, node) = (Site::new(), Node::new(WIPE_URL_RULE));
    let tab = node.open(site.url());
    success(node.resume(&tab.held("navigate", json!({"url": site.at("/admin/wipe")})).1, "confirmed"));
    tab.held("navigate", json!({"history": "reload"}));
    assert_eq!(site.to("/admin/wipe").len(), 1);
}

#[test]
fn a_repeat_of_a_load_that_was_redirected_to_a_blocked_host_is_not_sent_again() {
    let site = Site::new();
    let blocked = site.elsewhere("/landing");
    site.on("/unsubscribe", move |_| redirect(302, &blocked));
    let node = Node::new("policy.allow_domains = ['127.0.0.1']\npolicy.deny_domains = ['localhost']");
    let tab = node.open(site.url());
    for op in ["navigate", "open"] {
        let before = site.to("/unsubscribe").len();
        let mut request = json!({"op": op, "url": site.at("/unsubscribe"), "messageId": op});
        request["sessionId"] = if op == "navigate" { json!(tab.id) } else { Value::Null };
        for _ in 0..2 {
            node.fails(request.clone(), "POLICY_DENIED");
        }
        assert_eq!(site.to("/unsubscribe").len(), before + 1, "{op}");
    }
    assert!(site.to("/landing").is_empty());
}

#[test]
fn an_exported_read_with_no_target_reads_the_same_table_when_the_other_has_grown() {
    let page = |invoices: usize, payments: usize| {
        let rows = |count: usize| (0..count).map(|at| format!("<tr><td>N-{at}<td>1.00")).collect::<String>();
        let page = include_str!("../pages/rules/two_tables.html");
        page.replace("{{invoices}}", &rows(invoices)).replace("{{payments}}", &rows(payments))
    };
    let (site, node) = stage(&page(12, 1));
    let tab = node.open(site.url());
    assert_eq!(tab.ok("extract.table", json!({}))["headers"][0], "Invoice");
    let mut steps = tab.ok("session.export", json!({}))["flow"]["steps"].take();
    steps[1]["as"] = json!("table");

    site.page("/", &page(1, 12));
    let replayed = node.ok(json!({"op": "run", "steps": steps}))["outputs"]["table"].take();
    assert_eq!((&replayed["headers"][0], &replayed["rowCount"]), (&json!("Invoice"), &json!(1)));
}
