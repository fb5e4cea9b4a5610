//! Pages on which an action could look done, and is not.

use crate::harness::*;

#[test]
fn a_press_that_never_becomes_a_click_is_a_failure() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    for down in ["disabled = true", "box.innerHTML += ''", "mask.hidden = false"] {
        tab.go(site.page("/", &format!(r#"<p id=box><button onmousedown="{down}" onclick="hit('sent')">Send</button></p><div id=mask hidden style="position: fixed; inset: 0"></div>"#)));
        assert_eq!(tab.fails("click", json!({"text": "Send"}), "NOT_ACTIONABLE")["retryable"], false, "{down}");
    }
    assert!(site.told().is_empty());
}

#[test]
fn a_part_of_a_text_is_not_its_opposite_or_a_longer_number() {
    let (site, node) = stage(
        &["不同意", "Unsubscribe", "PO-1001", "导出 Excel 文件"]
            .map(|name| format!("<button onclick=hit(textContent)>{name}</button>"))
            .concat(),
    );
    let tab = node.open(site.url());
    for wording in ["同意", "subscribe", "PO-100"] {
        tab.fails("click", json!({"text": wording, "waitMs": 0}), "ELEMENT_NOT_FOUND");
    }
    tab.click("导出excel");
    assert_eq!(site.told(), ["导出 Excel 文件"]);
}

#[test]
fn a_change_of_meaning_is_no_formatting() {
    let (site, node) = stage(
        r#"<textarea aria-label=Strip oninput="value = value.replace(/[-.()\n]/g, '')"></textarea><input aria-label=Days onblur="value += ' 天'">
        <p id=box><input aria-label=Redrawn onchange="setTimeout(() => box.innerHTML += '')"></p>"#,
    );
    let tab = node.open(site.url());
    for (label, value) in
        [("Strip", "192.168.1.10"), ("Strip", "1-2"), ("Strip", "(1250)"), ("Strip", "1001\n1002"), ("Redrawn", "x")]
    {
        tab.fails("fill", json!({"label": label, "value": value}), "VALUE_REJECTED");
    }
    assert_eq!(
        (&tab.fill("Strip", "138-0013-8000")["value"], &tab.fill("Days", "30")["value"]),
        (&json!("13800138000"), &json!("30 天"))
    );
}

#[test]
fn what_a_page_takes_back_some_frames_later_is_no_success() {
    let (site, node) = stage(
        r#"<script>const later = (work, frames = 3) => frames ? requestAnimationFrame(() => later(work, frames - 1)) : work()</script>
        <input aria-label=Day onblur="later(() => value = '')"><input aria-label=Name>
        <select aria-label=Year onchange="later(() => value = 2025)"><option>2025<option>2026</select>
        <input type=checkbox aria-label=Agree onchange="later(() => checked = false)">
        <button onclick="later(() => document.title = 'Endless'); later(null, Infinity)">Animate</button>"#,
    );
    let tab = node.open(site.url());
    tab.fails("fill", json!({"label": "Day", "value": "someday"}), "VALUE_REJECTED");
    tab.fails("select", json!({"label": "Year", "value": "2026"}), "VALUE_REJECTED");
    tab.fails("check", json!({"label": "Agree"}), "VALUE_REJECTED");
    assert_eq!(tab.click("Animate")["page"]["title"], "Endless");
    assert_eq!(tab.fill("Name", "x")["value"], "x");
}

#[test]
fn a_drawn_drop_down_is_believed_only_when_it_shows_the_choice() {
    let list = |id: &str, shown: &str, on_click: &str, items: &str| {
        format!(
            r#"<div style="position: relative; height: 120px"><input id={id} aria-label={id} readonly value={shown} onclick="nextSibling.hidden = false"><ul hidden style="position: absolute; margin: 0" onclick="{on_click}">{items}</ul></div>"#
        )
    };
    let boxes = "<li><label><input type=checkbox value=甲 checked>甲</label><li><label><input type=checkbox value=乙>乙</label>";
    let (site, node) = stage(
        &(list("tax", "不含税", "hidden = true", "<li>含税<li>不含税")
            + &list("many", "甲", "many.value = [...this.querySelectorAll(':checked')].map(box => box.value)", boxes)),
    );
    let tab = node.open(site.url());
    tab.fails("select", json!({"label": "tax", "value": "含税"}), "VALUE_REJECTED");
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
    let (site, node) = stage("<form method=post action=/paid><button>Pay</button></form>");
    let tab = node.open(site.url());
    tab.ok("navigate", json!({"history": "reload"}));
    tab.click("Pay");
    tab.fails("navigate", json!({"history": "reload"}), "NAVIGATION_FAILED");
    assert_eq!((site.to("/").len(), site.to("/paid").len()), (2, 1));
}
