//! Controls are worked as a person works them. The corpus does the same on real libraries.

use crate::harness::*;

#[test]
fn a_page_that_listens_for_keys_gets_the_value() {
    let (site, node) = stage(include_str!("../pages/controls/keys.html"));
    let tab = node.open(site.url());
    tab.fill("Copied", "Acme 发票");
    tab.fill("Phone", "2125550147");
    assert_eq!(tab.fill("Born", "1985-07-19")["value"], "19.07.1985");
    tab.click("Send");
    assert_eq!(site.told(), ["Acme 发票,2125550147,19.07.1985"]);
}

#[test]
fn an_amount_or_a_date_that_a_field_rewrites_is_rejected() {
    let (site, node) = stage(include_str!("../pages/controls/keys.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.fill("Euros", "1234")["value"], "1.234,00");
    has(tab.fails("fill", json!({"label": "Cents", "value": "1234"}), "VALUE_REJECTED"), "12,34");
    has(tab.fails("fill", json!({"label": "Rewritten", "value": "2026-10-31"}), "VALUE_REJECTED"), "10/10/31");
}

#[test]
fn a_field_that_is_disabled_by_the_focus_says_so() {
    let (site, node) = stage(include_str!("../pages/controls/keys.html"));
    let locked = json!({"label": "Locked", "value": "x", "waitMs": 200});
    has(node.open(site.url()).fails("fill", locked, "NOT_ACTIONABLE"), "disables it when it gets the focus");
}

#[test]
fn a_bare_field_is_named_by_the_heading_above_it() {
    let (site, node) = stage(include_str!("../pages/controls/bare.html"));
    let tab = node.open(site.url());
    for label in ["Qty", "Item", "To", "From"] {
        tab.fill(label, "2");
    }
    assert_eq!(site.told(), ["qty 2", "item 2", "to 2", "from 2"]);
}

#[test]
fn a_click_lands_on_the_words_that_were_named() {
    let (site, node) = stage(include_str!("../pages/controls/items.html"));
    let tab = node.open(site.url());
    tab.click("Keep");
    tab.ok("click", json!({"ref": tab.find("Archive")}));
    tab.click("Yes");
    assert_eq!(site.told(), ["Keep", "Archive", "Yes"]);
}

#[test]
fn a_click_on_an_icon_that_loses_its_size_never_goes_to_its_parent() {
    let (site, node) = stage(include_str!("../pages/controls/hovered_icon.html"));
    site.on("/lit.svg", |_| {
        ([("content-type", "image/svg+xml")], "<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'/>")
    });
    node.open(site.url()).click("Bin");
    assert_eq!(site.told(), ["bin"]);
}

#[test]
fn keys_follow_the_focus_and_are_repeated() {
    let (site, node) = stage(include_str!("../pages/controls/code_boxes.html"));
    let tab = node.open(site.url());
    tab.ok("type", json!({"label": "First digit", "value": "47"}));
    assert_eq!(tab.ok("type", json!({"value": "1票"}))["value"], "票");
    tab.ok("press", json!({"label": "Count", "key": "ArrowUp", "count": 12}));
    tab.click("Send");
    assert_eq!(site.told(), ["471票 12"]);
}

#[test]
fn a_typed_password_stays_out_of_replies_and_flows() {
    let (site, node) = stage(include_str!("../pages/controls/code_boxes.html"));
    let tab = node.open(site.url());
    lacks(tab.ok("type", json!({"label": "Password", "value": "hunter-22", "snapshot": true})), "hunter");
    lacks(tab.ok("session.export", json!({})), "hunter");
}

#[test]
fn a_label_leads_to_what_is_drawn_for_a_hidden_select() {
    let (site, node) = stage(include_str!("../pages/controls/drawn_select.html"));
    let tab = node.open(site.url());
    let chosen = tab.ok("select", json!({"label": "Payee", "value": "h"}));
    assert_eq!((&chosen["value"], &chosen["text"]), (&json!("h"), &json!("Acme Holdings")));
    let part = tab.fails("select", json!({"label": "Payee", "value": "Holdings"}), "VALUE_REJECTED");
    has(&part["errorMessage"], "Wipe all");
    tab.click("Send");
    assert_eq!(site.told(), ["h"]);
}

#[test]
fn a_choice_that_is_shown_but_has_not_reached_the_form_is_rejected() {
    let (site, node) = stage(include_str!("../pages/controls/drawn_select.html"));
    node.open(site.at("/?broken")).fails("select", json!({"label": "Payee", "value": "Wipe all"}), "VALUE_REJECTED");
}

#[test]
fn a_rule_on_a_label_holds_for_what_is_drawn_for_it() {
    let site = Site::with(include_str!("../pages/controls/drawn_select.html"));
    let node = Node::new("policy.confirm = [{op = 'select', name = 'Payee'}]");
    let tab = node.open(site.url());
    let (_, gate) = tab.held("select", json!({"label": "Payee", "value": "Acme Holdings"}));
    assert_eq!(success(success(node.resume(&gate, "confirmed"))["outcome"].take())["value"], "h");
}

#[test]
fn a_read_only_date_is_picked_in_its_calendar_which_is_then_closed() {
    let (site, node) = stage(include_str!("../pages/controls/calendar.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.fill("Due", "2027-02-03")["value"], "3.2.2027");
    has(tab.fails("fill", json!({"label": "Due", "value": "2026-12-13"}), "VALUE_REJECTED"), "does not allow");
    tab.click("Send");
    assert_eq!(site.told(), ["3.2.2027"]);
}

#[test]
fn a_calendar_that_closes_in_the_middle_of_a_step_is_opened_again() {
    let closes_once = "<script>popup.onmousemove = () => { popup.onmousemove = null; popup.hidden = true }</script>";
    let (site, node) = stage(&[include_str!("../pages/controls/calendar.html"), closes_once].concat());
    assert_eq!(node.open(site.url()).fill("Due", "2027-02-03")["value"], "3.2.2027");
}

#[test]
fn a_rule_holds_a_click_inside_a_calendar() {
    let site = Site::with(include_str!("../pages/controls/calendar.html"));
    let node = Node::new("policy.confirm = [{op = 'click', name = '›'}]");
    let tab = node.open(site.url());
    tab.held("fill", json!({"label": "Due", "value": "2026-11-03"}));
}

#[test]
fn a_snapshot_says_what_is_known_of_an_icon_and_a_swatch() {
    let (site, node) = stage(include_str!("../pages/controls/pictures.html"));
    assert_eq!(node.open(site.url()).snapshot(), "Press (icon: trash) to go on.\nState: (colour: #ff0000)");
}

#[test]
fn an_error_for_a_missing_target_lists_the_near_matches() {
    let (site, node) = stage("<button>Export invoices</button><button>Help</button><label>开票日期 <input></label>");
    let tab = node.open(site.url());
    let missing = tab.fails("click", json!({"text": "Exprot invoices", "waitMs": 0}), "ELEMENT_NOT_FOUND");
    has(&missing["errorMessage"], "Export invoices");
    lacks(&missing["errorMessage"], "Help");
    has(tab.fails("fill", json!({"label": "发票日期", "value": "", "waitMs": 0}), "ELEMENT_NOT_FOUND"), "开票日期");
}
