//! An approval holds through every step of an action that takes several inputs, and covers no more than was shown.

use crate::harness::*;
use std::sync::Arc;

const CONTROLS: &str = include_str!("../pages/approvals/controls.html");

/// Holds `op` under `rules`, lets the page run `change`, and approves. Returns the outcome, and what the site was told.
fn approve(rules: &str, op: &str, parameters: Value, change: &'static str) -> (Value, Vec<String>) {
    let site = Site::with(CONTROLS);
    let changes = Arc::<Log<&str>>::default();
    let asked = changes.clone();
    site.on("/change", move |_| asked.wait(|_| true));
    let node = Node::new(&format!("policy.confirm = [{rules}]"));
    let (_, gate) = node.open(site.url()).held(op, parameters);
    changes.push(change);
    site.wait_told("changed");
    let outcome = success(node.resume(&gate, "confirmed"))["outcome"].take();
    (outcome, site.told()[1..].to_vec())
}

#[test]
fn a_field_that_is_uncovered_on_a_changed_page_is_not_filled() {
    let change = "cover.hidden = false; setTimeout(() => { amount.textContent = '9120.00'; cover.hidden = true }, 700)";
    let (outcome, told) = approve("{op = 'fill'}", "fill", json!({"label": "Note", "value": "x"}), change);
    failure(outcome, "STALE_REF");
    assert_eq!(told, [""; 0]);
}

#[test]
fn an_option_is_not_chosen_if_the_amount_changes_as_its_list_opens() {
    let choice = json!({"label": "Way", "value": "Pay now"});
    let change = "onOpen = () => (amount.textContent = '9120.00')";
    let (outcome, told) = approve("{op = 'click', name = 'Pay'}", "select", choice, change);
    failure(outcome, "STALE_REF");
    assert_eq!(told, [""; 0]);
}

#[test]
fn a_key_is_pressed_in_a_field_that_rewrites_itself_on_focus() {
    let (outcome, told) = approve("{op = 'press'}", "press", json!({"label": "Sum", "key": "Enter"}), "1");
    success(outcome);
    assert_eq!(told, ["key Enter"]);
}

#[test]
fn an_option_whose_value_and_text_one_rule_names_is_chosen() {
    let choice = json!({"label": "Action", "value": "delete_selected"});
    let (outcome, told) = approve("{op = 'click', name = 'delete'}", "select", choice, "1");
    success(outcome);
    assert_eq!(told, ["delete_selected"]);
}

#[test]
fn a_ruled_option_that_the_approver_never_read_is_refused_wherever_it_stands() {
    for values in [["1", "9"], ["9", "1"]] {
        let rules = "{op = 'select'}, {op = 'click', name = 'Admin'}";
        let (outcome, told) = approve(rules, "select", json!({"label": "Roles", "value": values}), "1");
        failure(outcome, "POLICY_DENIED");
        assert_eq!(told, [""; 0]);
    }
}

#[test]
fn the_approver_reads_that_a_click_is_a_double_one() {
    let site = Site::with(CONTROLS);
    let node = Node::new("policy.confirm = [{op = 'click'}]");
    let (_, gate) = node.open(site.url()).held("click", json!({"role": "button", "name": "Pay", "count": 2}));
    assert_eq!(gate["held"]["detail"], "2 times");
}

#[test]
fn a_key_that_moves_a_radio_a_list_or_a_slider_is_held() {
    let site = Site::with(CONTROLS);
    site.on("/change", |_| "1");
    let node = Node::new("policy.confirm = [{op = 'check'}, {op = 'select'}, {op = 'fill'}]");
    let tab = node.open(site.url());
    site.wait_told("changed");
    for (label, key) in [("Basic", "ArrowDown"), ("Basic", "ArrowRight"), ("Action", "End"), ("Level", "ArrowLeft")] {
        success(node.resume(&tab.held("press", json!({"label": label, "key": key})).1, "skipped"));
    }
    tab.ok("press", json!({"label": "Note", "key": "Home"}));
    assert_eq!(site.told(), ["changed"]);
}

#[test]
fn a_new_tab_is_ruled_by_where_it_goes_and_not_by_the_tab_before() {
    let (bank, manual) = (Site::with("Bank"), Site::with("Manual"));
    let host = bank.url().trim_start_matches("http://").trim_end_matches('/').to_owned();
    let node = Node::new(&format!("policy.confirm = [{{op = 'navigate', host = '{host}'}}]"));
    let tab = node.open("about:blank");
    success(node.resume(&tab.held("navigate", json!({"url": bank.url()})).1, "confirmed"));
    tab.ok("tabs", json!({"action": "new", "url": manual.url()}));
    tab.fails("tabs", json!({"action": "new", "url": bank.url()}), "POLICY_DENIED");
}
