//! Pages on which an action could look done, and is not.

use crate::harness::*;

#[test]
fn a_press_that_never_becomes_a_click_is_a_failure() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    for down in ["disabled = true", "box.innerHTML += ''", "mask.hidden = false"] {
        tab.go(site.page("/", &include_str!("../pages/truth/broken-press.html").replace("{{down}}", down)));
        assert_eq!(tab.fails("click", json!({"text": "Send"}), "NOT_ACTIONABLE")["retryable"], false, "{down}");
    }
    assert!(site.told().is_empty());
}

#[test]
fn a_part_of_a_text_is_not_its_opposite_or_a_longer_number() {
    let (site, node) = stage(include_str!("../pages/truth/near-misses.html"));
    let tab = node.open(site.url());
    for wording in ["同意", "subscribe", "PO-100"] {
        tab.fails("click", json!({"text": wording, "waitMs": 0}), "ELEMENT_NOT_FOUND");
    }
    tab.click("导出excel");
    assert_eq!(site.told(), ["导出 Excel 文件"]);
}

#[test]
fn a_change_of_meaning_is_no_formatting() {
    let (site, node) = stage(include_str!("../pages/truth/rewriting-fields.html"));
    let tab = node.open(site.url());
    for (label, value) in
        [("Strip", "192.168.1.10"), ("Strip", "1-2"), ("Strip", "(1250)"), ("Strip", "1001\n1002"), ("Redrawn", "x")]
    {
        tab.fails("fill", json!({"label": label, "value": value}), "VALUE_REJECTED");
    }
}

#[test]
fn a_dropped_separator_or_an_added_unit_is_formatting() {
    let (site, node) = stage(include_str!("../pages/truth/rewriting-fields.html"));
    let tab = node.open(site.url());
    assert_eq!(
        (&tab.fill("Strip", "138-0013-8000")["value"], &tab.fill("Days", "30")["value"]),
        (&json!("13800138000"), &json!("30 天"))
    );
}

#[test]
fn what_a_page_takes_back_some_frames_later_is_no_success() {
    let (site, node) = stage(include_str!("../pages/truth/taken-back.html"));
    let tab = node.open(site.url());
    tab.fails("fill", json!({"label": "Day", "value": "someday"}), "VALUE_REJECTED");
    tab.fails("select", json!({"label": "Year", "value": "2026"}), "VALUE_REJECTED");
    tab.fails("check", json!({"label": "Agree"}), "VALUE_REJECTED");
}

#[test]
fn a_page_that_animates_without_end_can_still_be_used() {
    let (site, node) = stage(include_str!("../pages/truth/taken-back.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.click("Animate")["page"]["title"], "Endless");
    assert_eq!(tab.fill("Name", "x")["value"], "x");
}

#[test]
fn a_drawn_drop_down_is_believed_only_when_it_shows_the_choice() {
    let (site, node) = stage(include_str!("../pages/truth/drawn-drop-downs.html"));
    let tab = node.open(site.url());
    tab.fails("select", json!({"label": "tax", "value": "含税"}), "VALUE_REJECTED");
}

#[test]
fn a_list_of_options_replaces_what_a_drawn_drop_down_had() {
    let (site, node) = stage(include_str!("../pages/truth/drawn-drop-downs.html"));
    let tab = node.open(site.url());
    tab.ok("select", json!({"label": "many", "value": ["乙"]}));
    has(tab.snapshot(), r#""many" value="乙""#);
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_flagged() {
    let (site, node) = stage("<a href=/file>File</a>");
    let tab = node.open(site.url());
    for content in ["", r#"{"code":401}"#, "<!-- login --><html>"] {
        site.on("/file", move |_| attachment("a.xlsx", content));
        has(&tab.ok("download", json!({"text": "File"}))["warnings"], "not what its name says");
    }
}

#[test]
fn reloading_does_not_send_a_form_again() {
    let (site, node) = stage(include_str!("../pages/truth/payment.html"));
    let tab = node.open(site.url());
    tab.ok("navigate", json!({"history": "reload"}));
    tab.click("Pay");
    tab.fails("navigate", json!({"history": "reload"}), "NAVIGATION_FAILED");
    assert_eq!((site.to("/").len(), site.to("/paid").len()), (2, 1));
}
