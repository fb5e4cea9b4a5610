//! Forms and tables of Element Plus and Ant Design, built from `tests/vendor`.

use crate::harness::*;

fn rows() -> Vec<[String; 3]> {
    (0..230).map(|at| [format!("{at:020}"), format!("公司 {}", at / 3), format!("{}.50", at * 7 - 100)]).collect()
}

fn library(name: &str) -> (Site, Node) {
    let (site, node) = stage(&format!(
        "<link rel=stylesheet href=/vendor/{name}.css><div id=app></div><script src=/vendor/{name}.js></script>"
    ));
    site.folder("/vendor/", repository("target/vendor"), |bytes, _| bytes);
    site.on("/rows", |_| {
        rows().iter().map(|[c0, c1, c2]| json!({"c0": c0, "c1": c1, "c2": c2, "id": c0})).collect::<Value>().to_string()
    });
    (site, node)
}

fn fill_the_form(name: &str) {
    let (site, node) = library(name);
    let tab = node.open(site.at("/#form"));
    tab.fill("名称", "示例 😀");
    let missing = tab.fails("select", json!({"label": "类型", "value": "收据"}), "VALUE_REJECTED");
    has(&missing["errorMessage"], "普通发票");
    tab.ok("select", json!({"label": "类型", "value": "专用发票"}));
    tab.ok("select", json!({"ref": tab.find("combobox \"类型\""), "value": "普通发票"}));
    tab.ok("select", json!({"label": "标签", "value": ["普通发票"]}));
    tab.ok("select", json!({"label": "标签", "value": ["专用发票", "电子发票"]}));
    tab.ok("select", json!({"label": "城市", "value": "城市57"}));
    tab.fails("fill", json!({"label": "日期", "value": "someday"}), "VALUE_REJECTED");
    tab.fill("日期", "2026-02-14");
    for [from, to] in [["2026-01-01", "2026-01-31"], ["2026-03-01", "2026-03-31"]] {
        tab.fill("开始日期", from);
        tab.fill("结束日期", to);
    }
    tab.ok("check", json!({"label": "同意"}));
    tab.ok("check", json!({"label": "加急"}));
    has(tab.snapshot(), "combobox \"类型\" value=\"普通发票\"");
    tab.click("提交");
    let wanted = json!({"name": "示例 😀", "kind": "普通发票", "tags": ["专用发票", "电子发票"], "city": "城市57", "day": "2026-02-14", "range": ["2026-03-01", "2026-03-31"], "agreed": true, "urgent": true});
    assert_eq!(serde_json::from_slice::<Value>(&site.hits.wait(|hit| hit.path == "/hit").body).unwrap(), wanted);
}

fn read_the_tables(name: &str) {
    let (site, node) = library(name);
    for kind in ["paged", "virtual"] {
        let table =
            node.open(site.at(&format!("/#{kind}"))).ok("extract.table", json!({"next": "auto", "timeoutMs": 80_000}));
        assert_eq!(
            (&table["headers"], &table["complete"], &table["rowCount"]),
            (&json!(["号码", "名称", "金额"]), &json!(true), &json!(230)),
            "{kind}"
        );
        assert_eq!(table["rows"], json!(rows()), "{kind}");
    }
}

#[test]
fn an_element_plus_form() {
    fill_the_form("element");
}

#[test]
fn an_ant_design_form() {
    fill_the_form("antd");
}

#[test]
fn element_plus_tables() {
    read_the_tables("element");
}

#[test]
fn ant_design_tables() {
    read_the_tables("antd");
}
