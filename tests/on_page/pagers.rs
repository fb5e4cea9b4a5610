//! Pagers, totals and lists of many kinds. Each holds 25 rows, ten a page, unless it says otherwise.

use crate::harness::*;

/// `pager` is a JavaScript template, which sees `page`, `on` and `numbers(current)`.
/// `turn` runs before a page is drawn.
fn listing(pager: &str, turn: &str) -> String {
    include_str!("../pages/pagers/listing.html").replace("{{pager}}", pager).replace("{{turn}}", turn)
}

#[track_caller]
fn assert_whole(reply: Value, count: usize, case: &str) {
    let read: Vec<_> = reply["result"]["rows"].as_array().into_iter().flatten().map(|row| text(&row[0])).collect();
    assert_eq!(
        (read, &reply["result"]["complete"]),
        ((0..count).map(|at| at.to_string()).collect(), &json!(true)),
        "{case}: {}",
        reply["errorMessage"]
    );
}

fn read(tab: &Tab, url: String) -> Value {
    tab.go(url);
    tab.ask("extract.table", json!({"next": "auto", "timeoutMs": 80_000}))
}

#[test]
fn pagers_of_many_kinds_are_followed_from_wherever_they_stand() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let pagers = [
        "${numbers('<span>#</span>')}",
        "${numbers('<b>[#]</b>')}",
        "${numbers('<a href=javascript: class=on>#</a>')}",
        "${numbers('<span class=laypage-curr><em></em><em>#</em></span>')}<button class=laypage-next ${on}><i>&#xe602;</i></button>",
        "<button onclick=go(page-1) ${page == 1 ? 'disabled' : ''}><i class=icon-left></i>&nbsp;</button><button ${on}><i class='fa fa-angle-right'></i>&nbsp;</button>",
        "已选择 2 项，共 2 张 | 共25记录 <a href=javascript:go(1)>首页</a> <button ${on}>下一页(N)</button>",
    ];
    for pager in pagers {
        assert_whole(read(&tab, site.page("/list", &listing(pager, "")) + "?2"), 25, pager);
    }
}

#[test]
fn a_pager_in_any_language_or_with_only_a_field_gives_every_page() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let pagers = [
        "Seite ${page} von 3 <a href=javascript:go(1)>Erste</a> <button ${on}>Weiter</button>",
        "Ukurasa ${page} / 3 <button onclick=go(page-1) ${page == 1 ? 'disabled' : ''}>Nyuma</button> <button ${on}>Mbele</button>",
        "Page <select onchange=go(+this.value)>${[1, 2, 3].map((to) => `<option ${to == page ? 'selected' : ''}>${to}`).join('')}</select>",
        "第 <input id=box size=2 value=${page}> 页，共 3 页 <button onclick=go(+box.value)>跳转</button>",
        "${numbers('<b>#</b>')} <a href=javascript:go(page%3+1)>›</a>",
    ];
    for pager in pagers {
        assert_whole(read(&tab, site.page("/list", &listing(pager, "")) + "?2"), 25, pager);
    }
}

#[test]
fn a_page_that_is_drawn_in_steps_is_read_when_it_is_whole() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let next = "<button id=next ${on}>下一页</button>";
    let turns = [
        "draw(); next.disabled = true; await pause(400)",
        "draw(); rows.innerHTML = lines(page * 10 - 10, page * 10 - 7); await pause(400)",
        "rows.innerHTML += ' '; rows.rows[0].cells[1].append('!'); await pause(400)",
    ];
    for turn in turns {
        assert_whole(read(&tab, site.page("/list", &listing(next, turn))), 25, turn);
    }
}

#[test]
fn a_next_that_is_never_disabled_ends_with_the_rows() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    assert_whole(
        read(&tab, site.page("/list", &listing("<a href=javascript:go(page+1)>下一页</a>", ""))),
        25,
        "never disabled",
    );
}

#[test]
fn more_rows_or_pages_with_no_way_to_them_are_incomplete() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let select = "转到 <select disabled><option>1<option>2<option>3</select> 页";
    for pager in [
        "共 25 个",
        "合计 25 条",
        "25 条记录",
        "Total records: 25",
        "共3页/25条",
        "共 3 页",
        select,
        "<button ${on}>Mbele</button>",
    ] {
        assert_eq!(read(&tab, site.page("/list", &listing(pager, "")))["errorCode"], "INCOMPLETE", "{pager}");
    }
}

#[test]
fn an_amount_is_not_taken_for_a_count_of_rows() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    has(
        &success(read(&tab, site.page("/list", &listing("Total: 1250 USD", ""))))["warnings"],
        "taken for the only one",
    );
}

#[test]
fn a_page_that_fails_to_load_is_incomplete_in_its_own_words() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    tab.go(site.page(
        "/list",
        &listing(
            "<button ${on}>下一页</button>",
            "rows.innerHTML = '<tr><td colspan=2>加载失败'; pager.innerHTML = ''; return",
        ),
    ));
    has(
        &tab.fails("extract.table", json!({"next": {"text": "下一页", "waitMs": 500}}), "INCOMPLETE")["errorMessage"],
        "加载失败",
    );
}

#[test]
fn a_notice_in_place_of_the_rows_is_not_an_empty_table() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let expired = site.page("/expired", include_str!("../pages/pagers/expired.html"));
    has(&failure(read(&tab, expired), "INCOMPLETE")["errorMessage"], "登录已超时");
}

#[test]
fn rows_that_come_late_apart_or_by_scrolling_are_all_read() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    site.on("/slow", |_| std::thread::sleep(std::time::Duration::from_secs(4)));
    let lists = [
        (include_str!("../pages/pagers/late-rows.html"), 5),
        (include_str!("../pages/pagers/table-for-each-row.html"), 4),
        (include_str!("../pages/pagers/growing.html"), 60),
        (include_str!("../pages/pagers/scroll-bar-beside.html"), 50),
    ];
    for (html, count) in lists {
        assert_whole(read(&tab, site.page("/list", html)), count, html);
    }
}

#[test]
fn a_report_loses_its_title_and_repeated_headings_and_keeps_its_signs() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let report = include_str!("../pages/pagers/report.html");
    assert_eq!(success(read(&tab, site.page("/report", report)))["rows"], json!([["0", "-1"], ["1", "2"]]));
}

#[test]
fn totals_are_told_from_rows_that_only_sound_like_them() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let table = success(read(&tab, site.page("/sums", include_str!("../pages/pagers/sums.html"))));
    assert_eq!(
        (&table["rows"], table["totals"].as_array().unwrap().len()),
        (&json!([["汇总表打印", "", "2"], ["处理中", "c", "4"]]), 2)
    );
}
