//! A table is called complete only with a proof, and with no sign against.

use crate::harness::*;
use std::time::Duration;

/// Twenty rows of 10.50 each, from a response that states `total`. A search for "few" finds two, and one for "slow" three.
fn listing(total: usize, foot: &str, below: &str) -> (Site, Node) {
    let (site, node) =
        stage(&include_str!("../pages/proofs/listing.html").replace("{{foot}}", foot).replace("{{below}}", below));
    site.on("/rows", move |hit| {
        let (count, total) = match hit.param("q").as_deref() {
            Some("few") => (2, 2),
            Some("slow") => {
                std::thread::sleep(Duration::from_secs(8));
                (3, 3)
            }
            _ => (20, total),
        };
        let list: Vec<_> =
            (0..count).map(|at| json!({"no": format!("A-{at}"), "name": "Acme", "amount": "10.50"})).collect();
        json!({"totalCount": total, "list": list}).to_string()
    });
    (site, node)
}

#[test]
fn a_plain_table_has_every_proof_that_its_page_allows() {
    let (site, node) = listing(20, "<tr><td colspan=2>Total<td>210.00", "20 records <button>Export</button>");
    let table = node.open(site.url()).ok("extract.table", json!({"next": "auto", "require": ["sum"]}));
    assert_eq!(table["proof"], json!(["total", "source", "sum", "alone"]));
}

#[test]
fn a_response_that_states_more_rows_is_a_sign_against() {
    let (site, node) = listing(640, "", "");
    let tab = node.open(site.url());
    let page = tab.ok("extract.table", json!({}));
    assert_eq!((&page["complete"], &page["signs"][0]["name"]), (&json!(false), &json!("source")));
    has(&tab.fails("extract.table", json!({"next": "auto"}), "INCOMPLETE")["errorMessage"], "640");
    assert_eq!(tab.ok("extract.table", json!({"next": "auto", "ignore": ["source"]}))["proof"], json!(["alone"]));
}

#[test]
fn rows_that_do_not_add_up_to_the_grand_total_are_incomplete() {
    let (site, node) = listing(20, "<tr><td colspan=2>本页小计<td>210.00<tr><td colspan=2>合计<td>6,720.00", "");
    has(
        &node.open(site.url()).fails("extract.table", json!({"next": "auto"}), "INCOMPLETE")["errorMessage"],
        "6720.00",
    );
}

#[test]
fn a_required_proof_that_does_not_hold_is_incomplete() {
    let (site, node) = listing(20, "", "");
    has(
        &node.open(site.url()).fails("extract.table", json!({"require": ["sum"]}), "INCOMPLETE")["errorMessage"],
        "sum",
    );
}

#[test]
fn a_total_is_read_from_after_its_label() {
    let (site, node) = listing(20, "", "<p><b>Belege:</b> 400</p>");
    let short = node.open(site.url()).fails("extract.table", json!({"total": {"text": "Belege"}}), "INCOMPLETE");
    assert_eq!(short["result"]["total"], 400);
}

#[test]
fn a_filter_that_acts_after_a_pause_gives_the_new_rows() {
    let (site, node) = listing(20, "", "");
    let tab = node.open(site.url());
    tab.fill("Search", "few");
    assert_eq!(tab.ok("extract.table", json!({}))["rowCount"], 2);
}

#[test]
fn a_slow_query_gives_the_new_rows_whatever_comes_between() {
    let (site, node) = listing(20, "", "");
    let tab = node.open(site.url());
    tab.fill("Search", "slow");
    site.hits.wait(|hit| hit.param("q").as_deref() == Some("slow"));
    tab.ok("scroll", json!({"direction": "down"}));
    let table = tab.ok("extract.table", json!({}));
    assert_eq!(table["rowCount"], 3, "{table}");
}

#[test]
fn a_row_that_has_moved_between_pages_is_found_out() {
    let (site, node) = stage("");
    let url = site.on("/moving", |hit| {
        let (numbers, pager) =
            if hit.param("page").is_some() { ([3, 5, 6], "") } else { ([1, 2, 3], "<a href=?page=2>Next page</a>") };
        let rows: String = numbers.iter().map(|number| format!("<tr><td>INV-{number}<td>paid")).collect();
        html(&format!("<table><tr><th>No<th>State{rows}</table>6 records {pager}"))
    });
    for params in [json!({"next": "auto"}), json!({"next": "auto", "key": "No"})] {
        has(&node.open(&url).fails("extract.table", params, "INCOMPLETE")["errorMessage"], "row 4 ");
    }
}

#[test]
fn a_count_of_one_page_does_not_end_the_reading() {
    let (site, node) = stage("");
    let url = site.on("/counted", |hit| {
        let page: usize = hit.param("page").map_or(1, |page| page.parse().unwrap());
        let next = if page < 3 { format!("<a href=?page={}>Next</a>", page + 1) } else { String::new() };
        html(&format!("<table><tr><th>No<th>State<tr><td>{page}a<td>x<tr><td>{page}b<td>x</table>2 results. Page {page} of 3 {next}"))
    });
    let tab = node.open(url);
    assert_eq!(tab.ok("extract.table", json!({}))["complete"], false);
    assert_eq!(tab.ok("extract.table", json!({"next": "auto", "ignore": ["total"]}))["rowCount"], 6);
}

#[test]
fn reading_uses_no_control_that_only_looks_like_a_pagers() {
    let below = "<p><input size=5> <button onclick=hit('search')>Go</button></p>
        <p>2 of 25 selected <button onclick=hit('approve')>Approve</button> <button onclick=hit('delete')>Delete</button></p>";
    let (site, node) = listing(20, "", below);
    assert_eq!(node.open(site.url()).ok("extract.table", json!({"next": "auto"}))["rowCount"], 20);
    assert_eq!(site.told(), [""; 0]);
}

#[test]
fn rows_that_scrolling_asks_for_are_waited_for_and_cells_that_tick_are_no_alarm() {
    let (site, node) = stage(include_str!("../pages/proofs/scrolling.html"));
    site.on("/more", |_| std::thread::sleep(Duration::from_secs(7)));
    for (path, count) in [("/", 8), ("/?ticking", 4)] {
        let table = node.open(site.at(path)).ok("extract.table", json!({"next": "auto"}));
        assert_eq!((&table["rowCount"], &table["complete"]), (&json!(count), &json!(true)), "{path}");
    }
}

#[test]
fn a_search_that_finds_nothing_never_gives_the_sidebar() {
    let (site, node) = stage(include_str!("../pages/proofs/sidebar.html"));
    let tab = node.open(site.url());
    has(&tab.fails("extract.table", json!({"waitMs": 0}), "ELEMENT_NOT_FOUND")["errorMessage"], "empty");
    let none = tab.ok("extract.table", json!({"empty": {"text": "No results"}, "columns": ["No"], "format": "csv"}));
    assert_eq!((&none["headers"], &none["rows"], &none["complete"]), (&json!(["No"]), &json!([]), &json!(true)));
    assert_eq!(tab.ok("extract.table", json!({"headings": ["Recent"]}))["rowCount"], 2);
}

#[test]
fn a_group_becomes_a_column_and_a_supplier_named_total_stays_a_row() {
    let (site, node) = stage(include_str!("../pages/proofs/grouped.html"));
    let table = node.open(site.url()).ok("extract.table", json!({}));
    assert_eq!(table["headers"], json!(["Supplier", "State", "Amount", "Group"]));
    assert_eq!(
        table["rows"],
        json!([["Acme", "paid", "10.00", "North"], ["Total", "", "20.00", "North"], ["Globex", "", "30.00", "South"]])
    );
    assert_eq!(table["proof"], json!(["sum", "alone"]));
}

#[test]
fn columns_are_kept_in_the_callers_order_with_their_links() {
    let (site, node) = stage(include_str!("../pages/proofs/grouped.html"));
    let tab = node.open(site.url());
    let table =
        tab.ok("extract.table", json!({"columns": ["Amount", "Supplier"], "links": true, "fileName": "Delta/East"}));
    assert_eq!(table["headers"], json!(["Amount", "Supplier", "Supplier URL"]));
    assert_eq!(table["rows"][0], json!(["10.00", "Acme", site.at("/suppliers/1")]));
    assert_eq!(table["artifact"]["name"], "Delta_East.json");
    has(&tab.fails("extract.table", json!({"columns": ["Sum"]}), "ELEMENT_NOT_FOUND")["errorMessage"], "Amount");
}

#[test]
fn amounts_and_dates_are_typed_by_what_their_column_proves() {
    let (site, node) = stage(include_str!("../pages/proofs/german.html"));
    let tab = node.open(site.url());
    let cells_with = |params: Value| {
        let path = text(&tab.ok("extract.table", params)["artifact"]["path"]);
        let read = "import json, openpyxl, sys; print(json.dumps(list(openpyxl.load_workbook(sys.argv[1]).active.values)[1:], default=repr))";
        serde_json::from_slice::<Value>(&python().args(["-c", read, &path]).output().unwrap().stdout).unwrap()
    };
    let cells = cells_with(json!({"format": "xlsx"}));
    assert_eq!(cells[0], json!(["7,043", 1250, -12.5, "datetime.datetime(2026, 1, 31, 0, 0)"]));
    assert_eq!(cells[1][1], -1234.56);
    assert_eq!(cells_with(json!({"format": "xlsx", "numbers": "de-DE"}))[0][0], 7.043);
    let csv = String::from_utf8(fetch(&node, &tab.ok("extract.table", json!({"format": "csv"}))["artifact"])).unwrap();
    has(&csv, "\"7,043\",1.250,-12.50 USD,31.01.2026\r\n\"1,250\",\"-1.234,56\"");
}

/// A page that keeps what it shows when a request fails. Its list grows as it is scrolled, and fails at `last_page`.
fn failing_listing(status: u16, last_page: usize) -> (Site, Node) {
    let (site, node) = stage(include_str!("../pages/proofs/failing.html"));
    site.on("/rows", move |hit| {
        let page: usize = hit.param("page").unwrap().parse().unwrap();
        if hit.param("q").is_some() || page > last_page {
            return axum::response::IntoResponse::into_response(axum::http::StatusCode::from_u16(status).unwrap());
        }
        html(&(0..40).map(|row| format!("<tr><td>A-{page}-{row}<td>Acme")).collect::<String>())
    });
    (site, node)
}

#[test]
fn rows_that_a_failed_query_has_left_standing_are_not_complete() {
    for status in [429, 500] {
        let (site, node) = failing_listing(status, 1);
        let tab = node.open(site.at("/?still"));
        assert_eq!(tab.ok("extract.table", json!({"next": "auto"}))["complete"], true);
        tab.click("Query");
        has(
            &tab.fails("extract.table", json!({"next": "auto"}), "INCOMPLETE")["errorMessage"],
            &format!("HTTP {status}"),
        );
        assert_eq!(tab.ok("extract.table", json!({}))["signs"][0]["name"], "request");
        assert_eq!(tab.ok("extract.table", json!({"ignore": ["request"]}))["complete"], true);
    }
}

#[test]
fn an_error_that_comes_with_http_200_is_a_failed_query_too() {
    let (site, node) = stage(include_str!("../pages/proofs/refusing.html"));
    let list: Value = (0..5).map(|at| json!({"no": format!("A-{at}"), "supplier": "Acme"})).collect();
    site.on("/unread", |_| r#"{"success": false}"#);
    let tab = node.open(site.url());
    for answer in [r#"{"code": 500, "msg": "系统繁忙"}"#, "<form><input type=password></form>"] {
        let rows = json!({"code": 200, "list": list}).to_string();
        site.on("/rows", move |hit| if hit.param("q").is_some() { answer.to_owned() } else { rows.clone() });
        for button in ["Query", "Clear and query"] {
            tab.go(site.url());
            tab.click("Messages");
            assert_eq!(tab.ok("extract.table", json!({"next": "auto"}))["complete"], true);
            tab.click(button);
            let refused = tab.fails("extract.table", json!({"next": "auto"}), "INCOMPLETE");
            has(&refused["errorMessage"], "/rows was answered with an error or a login page");
            lacks(refused, "系统繁忙");
        }
    }
}

#[test]
fn a_first_page_that_is_empty_before_one_with_rows_is_not_complete() {
    let table = "<table><thead><tr><th>No<th>Supplier<tbody>";
    let (site, node) = stage(&format!("{table}</table><nav class=pager><b>1</b> <a href=/second>2</a></nav>"));
    site.page(
        "/second",
        &format!("{table}<tr><td>A-11<td>Acme</table><nav class=pager><a href=/>1</a> <b>2</b></nav>"),
    );
    let refused = node.open(site.url()).fails("extract.table", json!({"next": "auto"}), "INCOMPLETE");
    has(&refused["errorMessage"], "the first page had no rows");
}

#[test]
fn an_endless_list_whose_next_rows_fail_is_not_complete() {
    let (site, node) = failing_listing(429, 2);
    let refused = node.open(site.url()).fails("extract.table", json!({"next": "auto"}), "INCOMPLETE");
    has(&refused["errorMessage"], "80 rows");
    has(&refused["errorMessage"], "HTTP 429");
}

#[test]
fn a_table_that_is_empty_because_its_first_query_failed_is_not_complete() {
    let (site, node) = failing_listing(503, 0);
    let tab = node.open(site.at("/?still"));
    for params in [json!({"next": "auto"}), json!({"next": "auto", "empty": {"text": "No results"}})] {
        has(&tab.fails("extract.table", params, "INCOMPLETE")["errorMessage"], "HTTP 503");
    }
}
