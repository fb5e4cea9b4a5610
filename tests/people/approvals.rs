//! An approval is for one action, on the page as the approver saw it.

use crate::harness::*;
use rustix::process::{Signal, kill_process};
use std::sync::Arc;

const SHOP: &str = include_str!("../pages/approvals/shop.html");
const RULES: &str = "policy.confirm = [{op = 'click', name = '提交|Pay'}]";

#[test]
fn a_held_action_is_held_however_it_is_reached() {
    let site = Site::with(SHOP);
    let node = Node::new(&format!("{RULES}\npolicy.allow_evaluate = true"));
    let tab = node.open(site.url());
    let ways = [
        ("click", json!({"selector": "b"})),
        ("click", json!({"x": 100, "y": 120})),
        ("click", json!({"text": "Shortcut"})),
        ("click", json!({"selector": "#other"})),
        ("press", json!({"label": "Amount", "key": "Enter"})),
        ("press", json!({"selector": "#other", "key": "Space"})),
        ("press", json!({"key": "Alt+p"})),
        ("fill", json!({"label": "Amount", "value": "\n"})),
        ("download", json!({"text": "Pay now"})),
        ("drag", json!({"from": {"text": "Pay now"}, "to": {"text": "Pay now"}})),
        ("evaluate", json!({"script": "other.click()"})),
    ];
    for (op, parameters) in ways {
        let (id, gate) = tab.held(op, parameters);
        success(node.resume(&gate, "skipped"));
        failure(node.last_status(&id), "CANCELLED");
    }
    tab.fill("Amount", "25");
    success(node.resume(&tab.held("press", json!({"key": "Enter"})).1, "skipped"));
    tab.click("Look");
    assert_eq!(site.told(), ["looked"]);
}

fn payments(site: &Site) -> usize {
    site.told().iter().filter(|told| told.starts_with("paid")).count()
}

#[test]
fn an_action_that_is_approved_with_its_token_is_done_once() {
    let site = Site::with(SHOP);
    let node = Node::new(RULES);
    let tab = node.open(site.url());
    let (id, gate) = tab.held("click", json!({"text": "Pay now"}));
    assert_eq!((&gate["kind"], &gate["held"]["form"]), (&json!("approval"), &json!([["Amount", "10"]])));
    for token in [Value::Null, json!("wrong")] {
        failure(node.resume(&json!({"confirmId": gate["confirmId"], "token": token}), "confirmed"), "UNAUTHORIZED");
    }
    let confirm = || {
        node.send(json!({"op": "human.resume", "confirmId": gate["confirmId"], "action": "confirmed", "token": gate["token"]}))
    };
    for answer in [confirm(), confirm()] {
        success(success(node.reply(&answer))["outcome"].take());
    }
    success(node.last_status(&id));
    assert_eq!(site.told(), ["paid 10"]);
    assert_eq!(payments(&site), 1);
}

#[test]
fn an_approval_is_void_once_its_form_has_changed() {
    let site = Site::with(SHOP);
    let node = Node::new(RULES);
    let price = std::sync::Arc::<Log<&str>>::default();
    let asked = price.clone();
    site.on("/price", move |_| asked.wait(|_| true));
    let tab = node.open(site.at("/#poll"));
    let (_, gate) = tab.held("click", json!({"text": "Pay now"}));
    price.push("9999");
    site.wait_told("changed");
    failure(success(node.resume(&gate, "confirmed"))["outcome"].take(), "STALE_REF");
    assert_eq!(payments(&site), 0);
}

#[test]
fn an_approval_does_not_outlive_a_restart() {
    let site = Site::with(SHOP);
    let node = Node::new(RULES);
    let tab = node.open(site.url());
    let (_, gate) = tab.held("click", json!({"text": "Pay now"}));
    let node = node.stop(Signal::KILL).start();
    failure(success(node.resume(&gate, "confirmed"))["outcome"].take(), "STALE_REF");
    assert_eq!(payments(&site), 0);
}

/// Holds the payment on `bill.html`, lets the page run `change`, and approves. Returns the outcome and the site.
fn approve_after(change: &'static str) -> (Value, Site) {
    let site = Site::with(include_str!("../pages/approvals/bill.html"));
    let changes = Arc::<Log<&str>>::default();
    let asked = changes.clone();
    site.on("/change", move |_| asked.wait(|_| true));
    let node = Node::new(RULES);
    let (_, gate) = node.open(site.url()).held("click", json!({"text": "Pay"}));
    has(&gate["held"]["around"], "120.00");
    changes.push(change);
    site.wait_told("changed");
    (success(node.resume(&gate, "confirmed"))["outcome"].take(), site)
}

#[track_caller]
fn is_voided_by(change: &'static str) {
    let (outcome, site) = approve_after(change);
    failure(outcome, "STALE_REF");
    assert_eq!(payments(&site), 0);
}

#[test]
fn an_approval_is_void_once_the_amount_beside_the_button_has_changed() {
    is_voided_by("amount.textContent = '9120.00'");
}

#[test]
fn an_approval_is_void_once_the_payee_has_changed() {
    is_voided_by("payee.textContent = 'Globex'");
}

#[test]
fn an_approval_is_void_once_a_fee_has_been_added() {
    is_voided_by("amount.parentNode.after('plus a fee of 80.00')");
}

#[test]
fn an_approval_is_void_once_a_total_far_from_the_button_has_changed() {
    is_voided_by("total.textContent = '$9,120.00'");
}

#[test]
fn a_total_that_the_agents_own_clicks_have_moved_is_no_ticker() {
    let site = Site::with(include_str!("../pages/approvals/bill.html"));
    let changes = Arc::<Log<&str>>::default();
    let asked = changes.clone();
    site.on("/change", move |_| asked.wait(|_| true));
    let node = Node::new(RULES);
    let tab = node.open(site.url());
    for _ in 0..4 {
        tab.click("Add");
    }
    let (_, gate) = tab.held("click", json!({"text": "Pay"}));
    changes.push("total.textContent = '$9,120.00'");
    site.wait_told("changed");
    failure(success(node.resume(&gate, "confirmed"))["outcome"].take(), "STALE_REF");
    assert_eq!(payments(&site), 0);
}

#[test]
fn an_approval_is_void_once_a_total_has_rolled_up_to_another_sum() {
    is_voided_by(
        "(async () => { for (const pause of [9, 9, 9, 9, 1500]) { total.textContent = `$${++items}20.00`; await new Promise((go) => setTimeout(go, pause)) } })()",
    );
}

#[test]
fn an_approval_is_void_once_a_twin_has_taken_the_buttons_place() {
    is_voided_by("pay.replaceWith(pay.cloneNode(true))");
}

#[test]
fn a_ticking_clock_does_not_void_an_approval() {
    let (outcome, site) = approve_after("nextTick()");
    success(outcome);
    assert_eq!(site.told(), ["changed", "paid 120.00"]);
}

#[test]
fn an_amount_that_changes_as_the_button_becomes_usable_is_not_paid() {
    is_voided_by("pay.inert = true; setTimeout(() => { amount.textContent = '9120.00'; pay.inert = false }, 700)");
}

#[test]
fn a_browser_that_was_frozen_past_the_approvers_time_gets_no_late_click() {
    let site = Site::with(SHOP);
    let node = Node::new(RULES);
    let tab = node.open(site.url());
    let (id, gate) = tab.held("click", json!({"text": "Pay now"}));
    let family = node.home.browser_family();
    let signal_all = |signal| {
        for pid in &family {
            // A short-lived helper may have ended by now.
            let _ = kill_process(*pid, signal);
        }
    };

    signal_all(Signal::STOP);
    let (confirm_id, token) = (&gate["confirmId"], &gate["token"]);
    node.ask(json!({"op": "human.resume", "confirmId": confirm_id, "token": token, "action": "confirmed", "timeoutMs": 3000}));
    signal_all(Signal::CONT);

    failure(node.last_status(&id), "TIMEOUT");
    tab.click("Look");
    assert_eq!(site.told(), ["looked"]);
}

#[test]
fn an_approved_download_may_outlast_the_approvers_request() {
    let site = Site::with("<a href=/receipt>Pay and get the receipt</a>");
    let release = Arc::<Log<()>>::default();
    let released = release.clone();
    site.on("/receipt", move |_| {
        released.wait(|()| true);
        attachment("receipt.txt", "paid")
    });
    let node = Node::new(RULES);
    let (id, gate) = node.open(site.url()).held("download", json!({"role": "link", "timeoutMs": 80_000}));
    let (confirm_id, token) = (&gate["confirmId"], &gate["token"]);
    let resumed = node.ok(json!({"op": "human.resume", "confirmId": confirm_id, "token": token, "action": "confirmed", "timeoutMs": 5000}));
    assert_eq!(resumed["outcome"], Value::Null);
    release.push(());
    assert_eq!(fetch(&node, &success(node.last_status(&id))["artifact"]), b"paid");
}
