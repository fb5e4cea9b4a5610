//! A table comes out whole and exact, or the reply says that it has not.

use crate::harness::*;

fn numbers(table: &Value) -> Vec<usize> {
    table["rows"].as_array().unwrap().iter().map(|row| text(&row[0]).parse().unwrap()).collect()
}

#[track_caller]
fn assert_whole(table: &Value, count: usize) {
    assert_eq!((numbers(table), &table["complete"]), ((0..count).collect(), &json!(true)));
}

/// Serves `count` rows, ten a page, by full loads. `pager` gets the page, from 1, and whether it is the last.
fn paged(site: &Site, path: &str, count: usize, pager: fn(usize, bool) -> String) -> String {
    site.on(path, move |hit| {
        let page = hit.param("page").map_or(1, |page| page.parse().unwrap());
        let rows: String = (page * 10 - 10..count.min(page * 10)).map(|at| format!("<tr><td>{at}<td>x")).collect();
        let pager = pager(page, page * 10 >= count);
        html(&include_str!("../pages/tables/paged.html").replace("{{rows}}", &rows).replace("{{pager}}", &pager))
    })
}

fn next_link(page: usize, last: bool) -> String {
    if last { "<span>下一页</span>".into() } else { format!("<a href=?page={}>下一页</a>", page + 1) }
}

#[test]
fn spanning_cells_twin_rows_and_totals_come_out_exactly() {
    let (site, node) = stage(include_str!("../pages/tables/spans.html"));
    let tab = node.open(site.url());
    let table = tab.ok("extract.table", json!({}));
    assert_eq!(table["headers"], json!(["地区", "金额 / 不含税", "金额 / 税额"]));
    assert_eq!(table["rows"], json!([["华北", "1", "2"], ["华北", "30", ""], ["华南", "5", "6"], ["华南", "5", "6"]]));
    assert_eq!(table["totals"], json!([["合计", "41", "14"]]));
    let file: Value = serde_json::from_slice(&fetch(&node, &table["artifact"])).unwrap();
    assert_eq!(file["rows"], table["rows"]);
}

#[test]
fn a_table_that_says_it_has_no_data_is_complete_and_empty() {
    let (site, node) = stage(include_str!("../pages/tables/no-data.html"));
    let tab = node.open(site.url());
    let none = tab.ok("extract.table", json!({"next": "auto"}));
    assert_eq!((&none["rows"], &none["complete"]), (&json!([]), &json!(true)));
}

#[test]
fn a_table_drawn_in_parts_is_one_table() {
    let (site, node) = stage(include_str!("../pages/tables/parts.html"));
    let tab = node.open_with(json!({}));
    site.page("/grid", include_str!("../pages/tables/aria-grid.html"));
    let framed = site
        .page("/framed", &include_str!("../pages/tables/framed.html").replace("{{other}}", &site.elsewhere("/grid")));
    for url in [site.url(), site.at("/grid"), framed] {
        tab.go(&url);
        let table = tab.ok("extract.table", json!({}));
        assert_eq!(
            (&table["headers"], &table["rows"]),
            (&json!(["No", "V"]), &json!([["0", "a"], ["1", "b"]])),
            "{url}"
        );
    }
}

#[test]
fn of_two_like_tables_the_caller_must_pick_one() {
    let (site, node) = stage(include_str!("../pages/tables/two.html"));
    let tab = node.open(site.url());
    has(&tab.fails("extract.table", json!({}), "AMBIGUOUS_TARGET")["errorMessage"], "C | D");
    assert_eq!(tab.ok("extract.table", json!({"selector": "#a"}))["rows"], json!([["1", "2"]]));
}

#[test]
fn a_list_that_draws_only_what_is_in_view_gives_every_row() {
    let (site, node) = stage(include_str!("../pages/tables/virtual.html"));
    assert_whole(&node.open(site.url()).ok("extract.table", json!({})), 400);
}

#[test]
fn pages_are_followed_by_a_pager_that_is_found_or_named() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let plain = paged(&site, "/plain", 35, next_link);
    for next in [json!("auto"), json!({"text": "下一页"})] {
        tab.go(&plain);
        assert_whole(&tab.ok("extract.table", json!({"next": next})), 35);
    }
}

#[test]
fn pages_are_read_from_the_first_wherever_the_pager_stands() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let english = |page: usize, last: bool| {
        let link = |word: &str, to: usize, off: bool| {
            format!("<li class='{}'><a href=?page={to}>{word}</a>", if off { "disabled" } else { "" })
        };
        format!(
            "Showing 1 to 10 of 35 entries<ul>{}{}</ul>",
            link("Previous", page - 1, page == 1),
            link("Next", page + 1, last)
        )
    };
    tab.go(paged(&site, "/english", 35, english) + "?page=3");
    let table = tab.ok("extract.table", json!({"next": "auto"}));
    assert_whole(&table, 35);
    assert_eq!((&table["pages"], &table["total"]), (&json!(4), &json!(35)));
}

#[test]
fn a_caller_who_asks_for_less_is_told_that_it_is_not_complete() {
    let (site, node) = stage("");
    let tab = node.open(paged(&site, "/plain", 35, next_link));
    assert_eq!(tab.ok("extract.table", json!({}))["complete"], false);
    let cut = tab.ok("extract.table", json!({"next": "auto", "maxRows": 15}));
    assert_eq!((numbers(&cut).len(), &cut["complete"]), (15, &json!(false)));
}

#[test]
fn a_next_that_matches_nothing_is_incomplete() {
    let (site, node) = stage("");
    let tab = node.open(paged(&site, "/plain", 35, next_link));
    tab.fails("extract.table", json!({"next": {"text": "下一頁", "waitMs": 50}}), "INCOMPLETE");
}

#[test]
fn a_slow_page_that_replaces_the_rows_is_read_once() {
    let (site, node) =
        stage(&include_str!("../pages/tables/slow-pages.html").replace("{{show}}", "rows.innerHTML = html"));
    let tab = node.open(site.url());
    assert_whole(&tab.ok("extract.table", json!({"next": {"selector": "#next"}})), 20);
}

#[test]
fn rows_that_load_more_adds_are_read_once() {
    let appends = "rows.insertAdjacentHTML('beforeend', html)";
    let (site, node) = stage(&include_str!("../pages/tables/slow-pages.html").replace("{{show}}", appends));
    let tab = node.open(site.url());
    assert_whole(&tab.ok("extract.table", json!({"next": "auto"})), 20);
}

#[test]
fn fewer_rows_than_the_pager_states_are_incomplete_with_what_was_read() {
    let (site, node) = stage("");
    let tab = node.open(paged(&site, "/short", 120, |page, last| {
        format!("<span id=n>共 137 条</span>{}", next_link(page, last))
    }));
    let short = tab.fails("extract.table", json!({"next": "auto", "format": "csv"}), "INCOMPLETE");
    has(&short["errorMessage"], "137");
    assert_eq!(
        (numbers(&short["result"]).len(), &short["result"]["complete"], &short["result"]["artifact"]["name"]),
        (120, &json!(false), &json!("table.incomplete.csv"))
    );
}

#[test]
fn a_walk_that_breaks_off_or_circles_is_incomplete_with_what_was_read() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    site.page("/login", include_str!("../pages/tables/login.html"));
    let expiring = |page: usize, _| {
        format!("<a href={}>下一页</a>", if page == 2 { "/login".into() } else { format!("?page={}", page + 1) })
    };
    let circling = |page: usize, _| format!("<a href=?page={}>下一页</a>", page % 2 + 1);
    for (url, why) in [
        (paged(&site, "/expiring", 99, expiring), "login"),
        (paged(&site, "/circling", 99, circling), "already been read"),
    ] {
        tab.go(url);
        let broken = tab.fails("extract.table", json!({"next": "auto"}), "INCOMPLETE");
        has(&broken["errorMessage"], why);
        assert_eq!(numbers(&broken["result"]), (0..20).collect::<Vec<_>>());
    }
}

#[test]
fn fewer_rows_than_the_callers_total_are_incomplete() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    tab.go(paged(&site, "/plain", 15, next_link));
    tab.fails("extract.table", json!({"next": "auto", "total": 16}), "INCOMPLETE");
}

#[test]
fn cells_stay_exact_in_every_format() {
    let cells = ["00123456789012345678", "-12.50", "=1+1", "a,\"b\""];
    let (site, node) = stage(include_str!("../pages/tables/awkward-cells.html"));
    let tab = node.open(site.url());
    let csv = tab.ok("extract.table", json!({"format": "csv"}));
    assert_eq!(csv["rows"], json!([cells]));
    assert_eq!(
        String::from_utf8(fetch(&node, &csv["artifact"])).unwrap(),
        "\u{feff}号码,金额,式,注\r\n00123456789012345678,-12.50,'=1+1,\"a,\"\"b\"\"\"\r\n"
    );
    let xlsx = tab.ok("extract.table", json!({"format": "xlsx"}));
    let read = "import json, openpyxl, sys; print(json.dumps([[cell.value, cell.data_type] for cell in openpyxl.load_workbook(sys.argv[1]).active[2]]))";
    let read: Value =
        serde_json::from_slice(&python().args(["-c", read, &text(&xlsx["artifact"]["path"])]).output().unwrap().stdout)
            .unwrap();
    assert_eq!(read, json!([[cells[0], "s"], [-12.5, "n"], ["=1+1", "s"], [cells[3], "s"]]));
}

#[test]
fn a_large_table_goes_to_the_file_and_not_the_reply() {
    let rows: String = (0..12_000).map(|at| format!("<tr><td>{at}<td>某某某某某某某某有限公司")).collect();
    let (site, node) = stage(&format!("<table><tr><th>No<th>V{rows}</table>"));
    let table = node.open(site.url()).ok("extract.table", json!({"format": "csv", "timeoutMs": 80_000}));
    assert_eq!((&table["rowCount"], &table["complete"], &table["rows"]), (&json!(12_000), &json!(true), &Value::Null));
    let csv = String::from_utf8(fetch(&node, &table["artifact"])).unwrap();
    assert!(
        csv.lines().count() == 12_001
            && csv.lines().skip(1).enumerate().all(|(at, line)| line.starts_with(&format!("{at},")))
    );
}
