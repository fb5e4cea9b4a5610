//! Actions either happen to the element that was meant, or fail and say why.

use crate::harness::*;

#[test]
fn a_ref_stays_with_its_element() {
    let (site, node) = stage(include_str!("../pages/acting/refs.html"));
    let tab = node.open(site.url());
    let (pay, delete) = (tab.find("button \"Pay\""), tab.find("button \"Delete\""));
    tab.click("Insert");
    assert!(tab.find("button \"New\"") > delete && tab.find("button \"Pay\"") == pay);
    tab.ok("click", json!({"ref": pay.to_string()}));
    assert_eq!(site.told(), ["pay"]);
}

#[test]
fn a_ref_dies_when_its_row_shows_another_record() {
    let (site, node) = stage(include_str!("../pages/acting/refs.html"));
    let tab = node.open(site.url());
    let delete = tab.find("button \"Delete\"");
    tab.click("Reuse");
    tab.fails("click", json!({"ref": delete}), "STALE_REF");
    assert!(site.told().is_empty());
}

#[test]
fn a_ref_dies_with_its_page() {
    let (site, node) = stage(include_str!("../pages/acting/refs.html"));
    site.page("/two", r#"<button onclick="hit('other')">Pay</button>"#);
    let tab = node.open(site.url());
    let pay = tab.find("button \"Pay\"");
    has(&tab.click("Next")["page"]["url"], "/two");
    assert_ne!(tab.find("button \"Pay\""), pay);
    tab.fails("click", json!({"ref": pay}), "STALE_REF");
    assert!(site.told().is_empty());
}

const REDRAWN: &str = include_str!("../pages/acting/redrawn.html");

#[test]
fn a_target_is_found_again_when_the_page_replaces_it_during_the_wait() {
    let (site, node) = stage(REDRAWN);
    let tab = node.open(site.url());
    for (op, params) in [
        ("click", json!({"text": "Save"})),
        ("fill", json!({"label": "Name", "value": "Li"})),
        ("check", json!({"label": "Agree"})),
        ("select", json!({"label": "City", "value": "Xi'an"})),
    ] {
        tab.ok("navigate", json!({"url": site.url()}));
        tab.click("Begin");
        tab.ok(op, params);
    }
    assert_eq!(site.told(), ["saved", "Li", "agreed", "Xi'an"]);
}

#[test]
fn a_target_is_not_found_again_on_another_page() {
    // The page moves on once the op has found its button, and brings it into view.
    let (site, node) = stage(
        "<body onscroll=\"location = '/next'\"><p style='height: 3000px'></p><button>Save</button>\
         <div style='position: fixed; inset: 0; background: white'></div>",
    );
    site.page("/next", "<button onclick=\"hit('saved')\">Save</button>");
    node.open(site.url()).fails("click", json!({"text": "Save", "waitMs": 20_000}), "STALE_REF");
    assert!(site.told().is_empty());
}

#[test]
fn a_target_that_the_mouse_or_the_focus_redraws_is_used_once() {
    let (site, node) = stage(REDRAWN);
    let tab = node.open(site.url());
    tab.click("Shy");
    tab.ok("fill", json!({"label": "Code", "value": "7"}));
    tab.click("Once");
    assert_eq!(site.told(), ["shy", "7", "once"]);
}

#[test]
fn a_ref_is_not_found_again_when_the_page_replaces_its_element() {
    let (site, node) = stage(REDRAWN);
    let tab = node.open(site.url());
    let save = tab.find("button \"Save\"");
    tab.click("Begin");
    tab.fails("click", json!({"ref": save}), "STALE_REF");
    assert!(site.told().is_empty());
}

#[test]
fn a_far_or_moving_button_is_reached() {
    let (site, node) = stage(include_str!("../pages/acting/far-and-moving.html"));
    let tab = node.open(site.url());
    for button in ["Far", "Boxed", "Show", "Slide"] {
        tab.click(button);
    }
    assert_eq!(site.told(), ["far true", "boxed", "still true"]);
}

#[test]
fn a_cover_that_stays_is_named() {
    let (site, node) = stage(include_str!("../pages/acting/cover.html"));
    let tab = node.open(site.url());
    let refused = tab.fails("click", json!({"text": "Save", "waitMs": 300}), "NOT_ACTIONABLE");
    has(&refused["errorMessage"], "#mask");
    assert!(site.told().is_empty());
}

#[test]
fn a_brief_cover_is_waited_out() {
    let (site, node) = stage(include_str!("../pages/acting/brief-cover.html"));
    let tab = node.open(site.url());
    tab.click("Save");
    assert_eq!(site.told(), ["saved"]);
}

#[test]
fn a_cover_that_comes_with_the_mouse_is_caught_as_the_event_arrives() {
    let (site, node) = stage(include_str!("../pages/acting/late-cover.html"));
    let tab = node.open(site.url());
    tab.fails("click", json!({"text": "Save", "waitMs": 300}), "NOT_ACTIONABLE");
    assert!(site.told().is_empty());
}

#[test]
fn two_matches_are_listed_and_neither_is_clicked() {
    let (site, node) = stage(include_str!("../pages/acting/twins.html"));
    let tab = node.open(site.url());
    let message = text(&tab.fails("click", json!({"text": "删除"}), "AMBIGUOUS_TARGET")["errorMessage"]);
    assert_eq!(message.matches("] button \"删除\"").count(), 2, "{message}");
    tab.ok("click", json!({"ref": ref_in(&message, "button")}));
    tab.ok("click", json!({"role": "button", "name": "删除", "nth": 1}));
    assert_eq!(site.told(), ["0", "2"]);
}

#[test]
fn a_target_that_matches_nothing_or_is_no_selector_says_so() {
    let (site, node) = stage(include_str!("../pages/acting/twins.html"));
    let tab = node.open(site.url());
    tab.fails("click", json!({"text": "没有", "waitMs": 50}), "ELEMENT_NOT_FOUND");
    has(&tab.fails("click", json!({"selector": "a["}), "INVALID_PARAMS")["errorMessage"], "no CSS selector");
    assert!(site.told().is_empty());
}

#[test]
fn a_locked_or_disabled_field_is_not_filled() {
    let (site, node) = stage(include_str!("../pages/acting/fields.html"));
    let tab = node.open(site.url());
    for label in ["Locked", "Off"] {
        tab.fails("fill", json!({"label": label, "value": "x", "waitMs": 100}), "NOT_ACTIONABLE");
    }
    has(tab.snapshot(), r#"textbox "Locked" value="a" readonly"#);
}

#[test]
fn a_field_that_cuts_drops_or_rounds_the_text_is_a_failure() {
    let (site, node) = stage(include_str!("../pages/acting/fields.html"));
    let tab = node.open(site.url());
    for (label, value, holds) in [
        ("Short", "123456", "\"1234\""),
        ("Digits", "a1b2", "\"12\""),
        ("Rounded", "12.5", "\"13\""),
        ("Count", "many", "\"\""),
        ("Late", "x", "\"\""),
    ] {
        has(
            text(&tab.fails("fill", json!({"label": label, "value": value}), "VALUE_REJECTED")["errorMessage"]),
            &format!("holds {holds}"),
        );
    }
}

#[test]
fn a_field_that_only_formats_the_text_is_a_success() {
    let (site, node) = stage(include_str!("../pages/acting/fields.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.fill("Phone", "13800138000")["value"], "138 0013 8000");
    assert_eq!(tab.ok("fill", json!({"label": "Amount", "value": 1234.5}))["value"], "1,234.50");
    tab.fill("Short", "1234");
    assert_eq!(tab.fill("Short", "")["value"], "");
}

#[test]
fn native_controls_of_every_type_reach_the_form() {
    let types = [
        ("date", "2026-01-31"),
        ("time", "13:45"),
        ("datetime-local", "2026-01-31T13:45"),
        ("month", "2026-01"),
        ("week", "2026-W05"),
        ("color", "#ff8800"),
        ("range", "30"),
        ("number", "-1.5"),
        ("email", "a@b.test"),
        ("text", "发票 😀"),
    ];
    let (site, node) = stage(include_str!("../pages/acting/native-controls.html"));
    let tab = node.open(site.url());
    for (kind, value) in types {
        assert_eq!(tab.fill(&format!("A {kind}"), value)["value"], value);
    }
    tab.fails("fill", json!({"label": "A date", "value": "2026-02-31"}), "VALUE_REJECTED");
    tab.fill("备注", "一\n二");
    tab.fill("Rich", "新的");
    assert_eq!(tab.ok("select", json!({"label": "地区", "value": "上海"}))["value"], "sh");
    assert_eq!(tab.ok("select", json!({"label": "Many", "value": ["a", "c"]}))["value"], json!(["a", "c"]));
    tab.ok("check", json!({"label": "Card"}));
    tab.ok("check", json!({"label": "OK", "checked": "false"}));
    tab.ok("press", json!({"label": "A text", "key": "Enter"}));
    let rest = [("note", "一\n二"), ("area", "sh"), ("many", "a"), ("many", "c"), ("pay", "card")];
    assert_eq!(site.told(), [format!("{}新的", json!([&types[..], &rest].concat()))]);
}

#[test]
fn a_missing_or_disabled_option_is_rejected() {
    let (site, node) = stage(include_str!("../pages/acting/native-controls.html"));
    let tab = node.open(site.url());
    let missing = tab.fails("select", json!({"label": "地区", "value": "深圳", "waitMs": 100}), "VALUE_REJECTED");
    has(&missing["errorMessage"], "北京");
    tab.fails("select", json!({"label": "地区", "value": "广州"}), "VALUE_REJECTED");
}

#[test]
fn a_form_that_the_browser_does_not_send_gives_a_warning() {
    let (site, node) = stage(include_str!("../pages/acting/native-controls.html"));
    let tab = node.open(site.url());
    tab.fill("A email", "none");
    has(&tab.click("Send")["warnings"], "A email");
    assert!(site.told().is_empty());
}

#[test]
fn styled_check_boxes_and_listening_divs_have_refs() {
    let (site, node) = stage(include_str!("../pages/acting/styled-controls.html"));
    let tab = node.open(site.url());
    for _ in 0..2 {
        tab.ok("check", json!({"ref": tab.find("checkbox \"同意条款\"")}));
    }
    tab.ok("click", json!({"ref": tab.find("\"Open menu\"")}));
    assert_eq!(site.told(), ["agreed true", "div"]);
}

#[test]
fn a_check_box_that_stays_unticked_is_a_failure() {
    let (site, node) = stage(include_str!("../pages/acting/styled-controls.html"));
    let tab = node.open(site.url());
    tab.fails("check", json!({"label": "Stuck"}), "VALUE_REJECTED");
}

#[test]
fn a_disabled_select_still_shows_its_value() {
    let (site, node) = stage(include_str!("../pages/acting/styled-controls.html"));
    let tab = node.open(site.url());
    has(tab.snapshot(), r#"combobox "Year" value="2026""#);
}

#[test]
fn frames_and_shadow_roots_are_seen_and_used() {
    let site = Site::new();
    let inner = site.page("/inner", include_str!("../pages/acting/frames-inner.html"));
    site.page("/cross", &include_str!("../pages/acting/frames-cross.html").replace("{{inner}}", &inner));
    site.page("/", &include_str!("../pages/acting/frames-top.html").replace("{{cross}}", &site.elsewhere("/cross")));
    let node = Node::new("");
    let tab = node.open(site.url());
    let names = ["open", "closed", "Cross", "Inner"];
    for name in names {
        tab.ok("click", json!({"ref": tab.find(&format!("button \"{name}\""))}));
        assert_eq!(tab.fill(&format!("{name} field"), name)["value"], name);
    }
    tab.go(site.url());
    for name in names {
        tab.click(name);
    }
    assert_eq!(site.told(), [names, names].concat());
}

#[test]
fn the_frame_parameter_picks_among_a_frameset() {
    let (site, node) = stage(include_str!("../pages/acting/frameset.html"));
    site.page("/menu", r#"<a href=/result target=main onclick="hit('menu')">查询</a>"#);
    site.page("/content", r#"<button onclick="hit('content')">查询</button>"#);
    site.page("/result", "结果");
    let tab = node.open(site.url());
    has(&tab.fails("click", json!({"text": "查询"}), "AMBIGUOUS_TARGET")["errorMessage"], "menu");
    tab.ok("click", json!({"text": "查询", "frame": "content"}));
    tab.ok("click", json!({"text": "查询", "frame": "menu"}));
    assert_eq!(tab.ok("extract.text", json!({"frame": "main"}))["text"], "结果");
    assert_eq!(site.told(), ["content", "menu"]);
}

#[test]
fn an_alert_is_accepted_and_reported() {
    let (site, node) = stage(include_str!("../pages/acting/dialogs.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.opened["alerts"], json!(["欢迎"]));
}

#[test]
fn a_question_waits_for_the_callers_answer() {
    let (site, node) = stage(include_str!("../pages/acting/dialogs.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.click("Delete")["dialog"]["message"], "确定删除？");
    tab.fails("snapshot", json!({}), "DIALOG_OPEN");
    assert!(site.told().is_empty());
    tab.ok("dialog", json!({"accept": false}));
    tab.click("Ask");
    tab.ok("dialog", json!({"accept": true, "value": "张"}));
    assert_eq!(site.told(), ["false", "张"]);
}

#[test]
fn a_page_that_asks_before_it_is_left_holds_the_navigation() {
    let (site, node) = stage(include_str!("../pages/acting/dialogs.html"));
    let tab = node.open(site.url());
    tab.click("Guard");
    let held = tab.fails("navigate", json!({"url": site.page("/away", "away")}), "DIALOG_OPEN");
    assert_eq!(held["result"]["dialog"]["type"], "beforeunload");
    has(&tab.ok("dialog", json!({"accept": true}))["page"]["url"], "/away");
    tab.fails("dialog", json!({"accept": true}), "NOT_FOUND");
}

#[test]
fn popups_are_reported_and_both_tabs_work() {
    let (site, node) = stage(include_str!("../pages/acting/opener.html"));
    site.page("/popup", include_str!("../pages/acting/popup.html"));
    let tab = node.open(site.url());
    for opener in ["Open", "Blank"] {
        let popup = &tab.click(opener)["newTabs"][0];
        has(&popup["url"], "/popup");
        tab.click("Here");
        assert_eq!(tab.ok("tabs", json!({"action": "switch", "tab": popup["tab"]}))["page"]["title"], "Popup");
        tab.click("There");
        tab.click("Close");
        until("the popup closes", || tab.ok("tabs", json!({}))["tabs"].as_array().unwrap().len() == 1);
    }
    assert_eq!(site.told(), ["first", "popup", "first", "popup"]);
}

#[test]
fn a_new_tab_is_active_until_it_is_closed() {
    let (site, node) = stage(include_str!("../pages/acting/opener.html"));
    site.page("/popup", include_str!("../pages/acting/popup.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.ok("tabs", json!({"action": "new", "url": site.at("/popup")}))["tabs"][1]["active"], true);
    assert_eq!(tab.ok("tabs", json!({"action": "close"}))["page"]["url"], site.url());
}

#[test]
fn navigate_answers_whatever_the_server_sends() {
    let (site, node) = stage(include_str!("../pages/acting/never-loaded.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.opened["status"], 200);
    has(&tab.go(site.at("/#part"))["page"]["url"], "#part");
    assert_eq!(tab.go(site.on("/empty", |_| axum::http::StatusCode::NO_CONTENT))["status"], 204);
    assert_eq!(tab.go(site.on("/file", |_| attachment("a.txt", "a")))["page"]["title"], "Home");
    assert_eq!(tab.go(site.on("/lost", |_| (axum::http::StatusCode::NOT_FOUND, html("gone"))))["status"], 404);
    assert_eq!(tab.ok("navigate", json!({"history": "back"}))["page"]["title"], "Home");
}

#[test]
fn a_navigation_that_fails_says_why_and_leaves_the_tab_usable() {
    let (site, node) = stage(include_str!("../pages/acting/never-loaded.html"));
    let tab = node.open(site.url());
    tab.fails("navigate", json!({"url": site.at("/never"), "timeoutMs": 1000}), "TIMEOUT");
    has(
        &tab.fails("navigate", json!({"url": format!("http://127.0.0.1:{}/", free_port())}), "NAVIGATION_FAILED")["errorMessage"],
        "refused",
    );
    has(
        &tab.fails("navigate", json!({"url": Certificates::new().before(&site)}), "NAVIGATION_FAILED")["errorMessage"],
        "certificate",
    );
    assert_eq!(tab.go(site.page("/fine", "fine"))["status"], 200);
}

#[test]
fn an_endless_script_stops_only_its_own_session() {
    let (site, node) = stage(include_str!("../pages/acting/endless-script.html"));
    let (stuck, other) = (node.open(site.url()), node.open(site.url()));
    let spinning = node.send(stuck.message("click", json!({"text": "Spin", "timeoutMs": 4000})));
    other.click("Fine");
    assert_eq!(failure(node.reply(&spinning), "TIMEOUT")["retryable"], false);
    let waiting = node.send(stuck.message("snapshot", json!({"timeoutMs": 600_000})));
    stuck.ok("close", json!({}));
    failure(node.reply(&waiting), "NOT_FOUND");
    assert_eq!(site.told(), ["fine"]);
}

#[test]
fn a_page_that_overwrites_built_ins_still_works() {
    let (site, node) = stage(include_str!("../pages/acting/overwritten-built-ins.html"));
    let tab = node.open(site.url());
    tab.fill("Name", "甲");
    assert_eq!(tab.ok("click", json!({"ref": tab.find("button")}))["page"]["title"], "half \u{fffd}");
    assert_eq!(site.told(), ["甲", "go"]);
}

#[test]
fn a_reply_waits_for_what_the_action_started() {
    let (site, node) = stage(include_str!("../pages/acting/chained-requests.html"));
    site.on("/slow", |_| std::thread::sleep(std::time::Duration::from_millis(400)));
    site.on("/broken", |_| axum::http::StatusCode::INTERNAL_SERVER_ERROR);
    let tab = node.open(site.url());
    let requests = tab.click("Load")["requests"].clone();
    assert_eq!((&requests[0]["status"], &requests[1]["status"]), (&json!(200), &json!(500)), "{requests}");
    has(tab.snapshot(), "Loaded");
}

#[test]
fn a_drag_that_is_cut_short_says_so() {
    let (site, node) = stage(r#"<p onmousedown="confirm('Move it?')">Card</p><p>Done</p>"#);
    let drag = json!({"from": {"text": "Card"}, "to": {"text": "Done"}});
    has(&node.open(site.url()).fails("drag", drag, "DIALOG_OPEN")["result"]["warnings"], "a drag was cut short");
}

#[test]
fn hover_drag_clicks_and_keys_are_real_input() {
    let (site, node) = stage(include_str!("../pages/acting/real-input.html"));
    let tab = node.open(site.url());
    tab.ok("hover", json!({"text": "Menu"}));
    tab.click("Item");
    tab.ok("drag", json!({"from": {"text": "Card"}, "to": {"text": "Bin"}}));
    tab.ok("click", json!({"text": "Word", "count": 2}));
    tab.ok("click", json!({"text": "Word", "button": "right"}));
    tab.ok("press", json!({"label": "Field", "key": "Control+A"}));
    tab.ok("press", json!({"key": "x"}));
    tab.ok("click", json!({"x": 520, "y": 330}));
    assert_eq!(site.told(), ["item", "dropped card", "double", "right", "x", "20,30"]);
}

#[test]
fn scroll_says_where_it_has_got_to() {
    let (site, node) = stage(include_str!("../pages/acting/real-input.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.ok("scroll", json!({"direction": "down", "amount": 300}))["y"], 300);
    assert_eq!(tab.ok("scroll", json!({"amount": 9000}))["atEnd"], true);
}
