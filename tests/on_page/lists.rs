//! `extract.list`, the targets that narrow, and table files.

use crate::harness::*;
use base64::prelude::*;

/// Seven cards, three a page. Only the fifth has a remark.
fn cards(site: &Site) -> String {
    site.on("/cards", |hit| {
        let page: usize = hit.param("page").map_or(1, |page| page.parse().unwrap());
        let card = |at: usize| {
            let remark = if at == 4 { "<p>Remark: late</p>" } else { "" };
            format!("<div class=order><h3><a href=/orders/{at}>A-{at}</a></h3><span class=order-price>{at}.50</span>{remark}<dl><dt>State<dd>paid</dl></div>")
        };
        let cards: String = (page * 3 - 3..7.min(page * 3)).map(card).collect();
        let next = if page < 3 { format!("<a href=?page={}>Next</a>", page + 1) } else { String::new() };
        html(&include_str!("../pages/proofs/cards.html").replace("{{cards}}", &cards).replace("{{pager}}", &format!("7 results {next}")))
    })
}

#[test]
fn a_lists_columns_are_inferred_over_all_its_pages() {
    let (site, node) = stage("");
    for target in [json!({}), json!({"selector": ".order"}), json!({"selector": ".orders"}), json!({"text": "A-1"})] {
        let mut params = target.clone();
        params["next"] = json!("auto");
        let list = node.open(cards(&site)).ok("extract.list", params);
        assert_eq!(list["headers"], json!(["Title", "price", "State", "Remark"]), "{target}");
        assert_eq!(
            (&list["rows"][4], &list["rows"][6]),
            (&json!(["A-4", "4.50", "paid", "late"]), &json!(["A-6", "6.50", "paid", ""]))
        );
        assert_eq!((&list["rowCount"], &list["proof"]), (&json!(7), &json!(["total", "lastPage"])));
    }
}

#[test]
fn a_lists_fields_are_targets_inside_each_block() {
    let (site, node) = stage("");
    let tab = node.open(cards(&site));
    let fields =
        json!({"No": {"role": "heading"}, "Link": {"selector": "a", "attribute": "href"}, "Paid": {"label": "State"}});
    let list = tab.ok("extract.list", json!({"fields": fields}));
    assert_eq!((&list["rows"][2], &list["complete"]), (&json!(["A-2", "/orders/2", "paid"]), &json!(false)));
    let misspelt = json!({"fields": {"No": {"selector": "h3"}, "Sum": {"selector": ".sum"}}});
    has(&tab.fails("extract.list", misspelt, "ELEMENT_NOT_FOUND")["errorMessage"], "Sum");
}

#[test]
fn row_and_column_name_a_cell_also_where_the_row_is_drawn_in_two_pieces() {
    let (site, node) = stage(include_str!("../pages/proofs/frozen.html"));
    let tab = node.open(site.url());
    assert_eq!(tab.ok("extract.text", json!({"row": "00264400", "column": "金额"}))["text"], "2.00");
    assert_eq!(tab.ok("extract.text", json!({"row": "A-2", "column": "Price"}))["text"], "Price: 7");
    tab.ok("click", json!({"row": "00264400", "text": "查看"}));
    tab.ok("click", json!({"row": "A-2", "role": "button"}));
    assert_eq!(site.told(), ["wanted", "A-2"]);
    tab.fails("click", json!({"row": "0026440", "text": "查看", "waitMs": 0}), "ELEMENT_NOT_FOUND");
    has(
        &tab.fails("extract.text", json!({"row": "Globex", "column": "税额"}), "ELEMENT_NOT_FOUND")["errorMessage"],
        "金额",
    );
}

#[test]
fn within_narrows_a_target_to_what_lies_in_another() {
    let (site, node) = stage(include_str!("../pages/proofs/frozen.html"));
    let tab = node.open(site.url());
    tab.ok("fill", json!({"label": "City", "within": {"label": "Shipping"}, "value": "x"}));
    assert_eq!(site.told(), ["shipping"]);
    tab.fails("fill", json!({"label": "City", "within": {"selector": "form"}, "value": "x"}), "AMBIGUOUS_TARGET");
    has(
        &tab.fails("click", json!({"text": "Buy", "within": {"lable": "x"}}), "INVALID_PARAMS")["errorMessage"],
        "within.lable",
    );
}

#[test]
fn a_match_of_a_part_warns_and_exact_refuses_it() {
    let (site, node) = stage(include_str!("../pages/proofs/frozen.html"));
    let tab = node.open(site.url());
    has(&tab.ok("hover", json!({"text": "Acme"}))["warnings"], "Acme Holdings");
    let refused = tab.fails("hover", json!({"text": "Acme", "exact": true, "waitMs": 0}), "ELEMENT_NOT_FOUND");
    has(&refused["errorMessage"], "Acme Holdings");
}

#[test]
fn records_that_are_written_read_back_the_same_in_every_format() {
    let node = Node::new("");
    let records = json!([{"No": "007", "金额": "-12.5", "Day": "2026-01-31"}, {"No": "12345678901234567890", "金额": "3", "Day": ""}]);
    for format in ["json", "csv", "xlsx"] {
        let written = node.ok(json!({"op": "table.write", "records": records, "format": format}));
        let read = node.ok(json!({"op": "table.read", "artifactId": written["artifact"]["artifactId"]}));
        assert_eq!(read["records"], records, "{format}");
    }
}

#[test]
fn a_workbook_of_several_sheets_needs_one_named_and_may_have_a_title() {
    let node = Node::new("");
    let make = "import datetime, io, openpyxl, sys
book = openpyxl.Workbook()
book.active.append(['Read me'])
sheet = book.create_sheet('Data')
for row in [['January'], [], ['No', 'Sum', 'At'], ['007', 0.1 + 0.2, datetime.datetime(2026, 1, 31, 8, 30)]]: sheet.append(row)
file = io.BytesIO()
book.save(file)
sys.stdout.buffer.write(file.getvalue())";
    let bytes = python().args(["-c", make]).output().unwrap().stdout;
    let put = node.ok(json!({"op": "artifact.put", "name": "book.xlsx", "base64": BASE64_STANDARD.encode(bytes)}));
    let id = &put["artifact"]["artifactId"];
    has(&node.fails(json!({"op": "table.read", "artifactId": id}), "INVALID_PARAMS")["errorMessage"], "Data");
    let read = node.ok(json!({"op": "table.read", "artifactId": id, "sheet": "Data"}));
    assert_eq!(read["records"], json!([{"No": "007", "Sum": "0.3", "At": "2026-01-31 08:30:00"}]));
}
