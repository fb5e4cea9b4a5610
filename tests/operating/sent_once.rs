//! A request that changes something reaches its site once, or the reply says that it is not known to have.

use crate::harness::*;

const WAYS: [&str; 5] = ["By form", "By frame", "By fetch", "By blocking request", "By delete"];

fn shop() -> Site {
    let site = Site::with(include_str!("../pages/sent_once/pay.html"));
    site.on("/pay", |_| lost_answer());
    site
}

#[test]
fn a_request_whose_connection_drops_is_not_sent_again() {
    let (site, certificates) = (shop(), Certificates::new());
    let home = Home::new("browser.ca_files = ['authority.pem']\nlimits.rate_limits = false");
    std::fs::write(home.path("authority.pem"), &certificates.authority).unwrap();
    let node = home.start();
    let mut urls = Vec::new();
    for cut in [Cut::Close, Cut::Reset] {
        let behind = site.behind_bad_line(cut);
        urls.extend([behind.url(), certificates.before(&behind)]);
    }
    let (tab, mut random) = (node.open_with(json!({})), seeded());
    for round in 0..setting("FAULT_DROPS", 20) {
        let (url, way) = (format!("{}?{}", urls[round % urls.len()], random(6)), WAYS[round % WAYS.len()]);
        tab.go(&url);
        let unknown = tab.fails("click", json!({"text": way}), "OUTCOME_UNKNOWN");
        assert_eq!((site.to("/pay").len(), &unknown["retryable"]), (round + 1, &json!(false)), "{way} at {url}");
        has(&unknown["errorMessage"], "/pay got no answer");
    }
}

#[test]
fn a_request_whose_answer_breaks_off_in_its_headers_is_not_sent_again() {
    let (site, node) = (shop().behind_bad_line(Cut::InHeaders), Node::new(""));
    // The site's status has come through.
    assert_eq!(node.open(site.url()).click("By fetch")["requests"][0]["status"], 200);
    assert_eq!(site.to("/pay").len(), 1);
}

#[test]
fn a_request_that_was_held_after_another_drop_is_not_sent_again() {
    let (site, node) = (shop().behind_bad_line(Cut::Close), Node::new(""));
    site.on("/lost", |_| lost_answer());
    node.open(site.at("/?5")).fails("click", json!({"text": "After a loss"}), "OUTCOME_UNKNOWN");
    assert_eq!(site.to("/pay").len(), 1);
}

#[test]
fn an_approved_action_is_sent_once_even_by_a_link() {
    let site = shop().behind_bad_line(Cut::Close);
    let node = Node::new("policy.confirm = [{op = 'click', name = 'By'}]");
    for (paid, way) in ["By form", "By link"].into_iter().enumerate() {
        let (id, gate) = node.open(site.url()).held("click", json!({"text": way}));
        success(node.resume(&gate, "confirmed"));
        failure(node.last_status(&id), "OUTCOME_UNKNOWN");
        assert_eq!(site.to("/pay").len(), paid + 1);
    }
}

#[test]
fn a_page_whose_connection_drops_is_simply_asked_for_again() {
    let (site, node) = (shop().behind_bad_line(Cut::Close), Node::new(""));
    let log = site.clone();
    let list = site.on("/list", move |_| if log.to("/list").len() == 1 { lost_answer() } else { html("Invoices") });
    let tab = node.open(site.url());
    assert_eq!(tab.go(list)["status"], 200);
    assert_eq!(site.to("/list").len(), 2);
}

#[test]
fn what_a_page_sends_by_itself_is_sent_once_and_its_loss_is_a_warning() {
    let (site, node) = (shop().behind_bad_line(Cut::Close), Node::new(""));
    let tab = node.open(site.url());
    tab.click("Arm");
    has(&tab.ok("wait", json!({"text": "Failed"}))["warnings"], "/pay got no answer");
    assert_eq!(site.to("/pay").len(), 1);
}

#[test]
fn a_post_with_no_answer_is_unknown_and_ends_a_run_even_as_an_optional_step() {
    let (site, node) = (shop(), Node::new(""));
    let steps = json!([
        {"op": "open", "url": site.url()},
        {"op": "click", "text": "Unanswered", "timeoutMs": 3000, "optional": true},
        {"op": "click", "text": "By fetch"},
    ]);
    let failed = node.fails(json!({"op": "run", "steps": steps, "timeoutMs": 60_000}), "OUTCOME_UNKNOWN");
    has(&failed["errorMessage"], "/never got no answer");
    assert_eq!(site.to("/pay").len(), 0);
}

#[test]
fn a_slow_answer_is_waited_for() {
    let (site, node) = (shop(), Node::new(""));
    // It takes longer than the page is given to settle.
    site.on("/slow", |_| std::thread::sleep(std::time::Duration::from_millis(5500)));
    let clicked = node.open(site.url()).click("Slow");
    assert_eq!((&clicked["page"]["title"], &clicked["warnings"]), (&json!("Paid"), &Value::Null));
}

#[test]
fn a_redirect_that_keeps_the_post_is_no_second_send() {
    let (site, node) = (shop(), Node::new(""));
    site.on("/moved", |_| redirect(307, "/there"));
    assert!(node.open(site.url()).click("Redirected")["warnings"].is_null());
    assert_eq!(site.to("/there").len(), 1);
}
