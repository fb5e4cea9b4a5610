//! Downloads, uploads and artifacts.

use crate::harness::*;
use base64::prelude::*;
use std::sync::Arc;

#[test]
fn a_download_takes_the_callers_name_and_must_be_of_the_kind_expected() {
    let (site, node) = stage(include_str!("../pages/files/downloads.html"));
    site.on("/tiny", |_| attachment("发票.csv", "号码,金额\r\n"));
    site.on("/escape", |_| attachment("report.pdf", "<html><form>Log in</form>"));
    let tab = node.open(site.url());
    let named = tab.ok("download", json!({"text": "Tiny", "fileName": "Delta/East", "expect": "csv"}));
    assert_eq!(
        (&named["artifact"]["name"], fetch(&node, &named["artifact"])),
        (&json!("Delta_East.csv"), "号码,金额\r\n".into())
    );
    lacks(&named, "发票");
    for (link, kind) in [("Escape", "pdf"), ("Escape", "xml"), ("Escape", "csv"), ("Tiny", "xlsx")] {
        let refused = tab.fails("download", json!({"text": link, "expect": kind}), "INCOMPLETE");
        assert!(refused["result"]["artifact"]["bytes"].is_u64(), "{refused}");
    }
}

#[test]
fn each_kind_of_download_is_one_artifact_byte_for_byte() {
    let (site, node) = stage(include_str!("../pages/files/downloads.html"));
    site.on("/tiny", |_| attachment("发票.csv", "号码,金额\r\n"));
    site.on("/inline.pdf", |_| ([("content-type", "application/pdf")], "%PDF-1.4 tiny"));
    site.on("/escape", |_| attachment("../../x", "x"));
    let tab = node.open(site.url());
    tab.click("Tiny");
    let tiny = tab.ok("download", json!({}))["artifact"].clone();
    assert_eq!(
        (&tiny["name"], &tiny["mediaType"], fetch(&node, &tiny)),
        (&json!("发票.csv"), &json!("text/csv"), "号码,金额\r\n".into())
    );
    for (link, bytes) in [
        ("Blob", &[0, 255, 7][..]),
        ("Inline", b"%PDF-1.4 tiny"),
        ("Escape", b"x"),
        ("Blank", "号码,金额\r\n".as_bytes()),
    ] {
        let artifact = &tab.ok("download", json!({"text": link}))["artifact"];
        let path = std::fs::canonicalize(text(&artifact["path"])).unwrap();
        assert!(path.starts_with(node.home.path("data/artifacts").join(&tab.id)), "{path:?}");
        assert_eq!(std::fs::read(path).unwrap(), bytes);
    }
    tab.fails("download", json!({"timeoutMs": 300}), "TIMEOUT");
}

#[test]
fn an_artifact_outlives_its_session() {
    let (site, node) = stage(include_str!("../pages/files/downloads.html"));
    site.on("/tiny", |_| attachment("发票.csv", "号码,金额\r\n"));
    let tab = node.open(site.url());
    let tiny = tab.ok("download", json!({"text": "Tiny"}))["artifact"].clone();
    tab.ok("close", json!({}));
    assert_eq!(fetch(&node, &tiny).len(), 15);
}

#[test]
fn a_slow_export_is_waited_for() {
    let (site, node) = stage("<a href=/slow>Slow</a>");
    let release = Arc::<Log<()>>::default();
    let released = release.clone();
    site.on("/slow", move |_| (released.wait(|()| true), attachment("slow.csv", "a,b")).1);
    let tab = node.open(site.url());
    assert_eq!(tab.fails("download", json!({"text": "Slow", "timeoutMs": 4000}), "TIMEOUT")["retryable"], false);
    let waiting = node.send(tab.message("download", json!({"timeoutMs": 120_000})));
    release.push(());
    assert_eq!(fetch(&node, &success(node.reply(&waiting))["artifact"]), b"a,b");
}

#[test]
fn a_login_page_in_place_of_a_file_is_flagged() {
    let (site, node) = stage("<a href=/expired>Expired</a>");
    site.on("/expired", |_| attachment("report.xlsx", "<!DOCTYPE html><form>请登录</form>"));
    let tab = node.open(site.url());
    has(&tab.ok("download", json!({"text": "Expired"}))["warnings"], "login page");
}

#[test]
fn an_export_that_fails_says_so() {
    let (site, node) = stage(include_str!("../pages/files/failing-exports.html"));
    site.on("/broken", |_| (axum::http::StatusCode::INTERNAL_SERVER_ERROR, "导出失败"));
    site.on("/empty", |_| axum::http::StatusCode::FORBIDDEN);
    let tab = node.open(site.url());
    for (link, status) in [("Broken", "HTTP 500"), ("Empty", "HTTP 403")] {
        has(tab.fails("download", json!({"text": link}), "NAVIGATION_FAILED"), status);
        tab.ok("navigate", json!({"url": site.url()}));
    }
}

#[test]
fn a_file_that_may_be_an_earlier_export_is_flagged() {
    let (site, node) = stage(include_str!("../pages/files/late-export.html"));
    site.on("/a", |_| attachment("january.csv", "a,b"));
    let tab = node.open(site.url());
    tab.fails("download", json!({"text": "January", "timeoutMs": 4000}), "TIMEOUT");
    has(&tab.ok("download", json!({"text": "February"}))["warnings"], "may be that one");
}

#[test]
fn a_file_put_in_pieces_is_uploaded_whole() {
    let (site, node) = stage(include_str!("../pages/files/upload.html"));
    let target = site.elsewhere("/upload");
    site.on("/moved", move |_| redirect(307, &target));
    let bytes: Vec<u8> = (0..1_200_000u32).map(|at| (at % 251) as u8).collect();
    let mut artifact = Value::Null;
    for piece in bytes.chunks(500_000) {
        artifact = node.ok(json!({"op": "artifact.put", "name": "../报表.bin", "artifactId": artifact["artifactId"], "base64": BASE64_STANDARD.encode(piece)}))["artifact"].clone();
    }
    assert!(artifact["name"] == "报表.bin" && fetch(&node, &artifact) == bytes);
    let tab = node.open(site.url());
    tab.ok("upload", json!({"selector": "#f", "artifactIds": [artifact["artifactId"]]}));
    tab.ok("upload", json!({"text": "选择文件", "artifactIds": artifact["artifactId"]}));
    tab.click("Send");
    let body = &site.to("/upload")[0].body;
    has(String::from_utf8_lossy(&body[..300]), "报表.bin");
    assert!(body.windows(bytes.len()).take(400).any(|window| window == bytes));
}

#[test]
fn bad_content_and_a_path_for_an_artifact_are_refused() {
    let node = Node::new("");
    node.fails(json!({"op": "artifact.put", "name": "a", "base64": "not base64"}), "INVALID_PARAMS");
    node.fails(json!({"op": "artifact.get", "artifactId": "../key"}), "NOT_FOUND");
}

#[test]
fn a_deleted_file_gives_its_quota_back() {
    let node = Node::new("limits.max_artifacts_mb = 1");
    let put = json!({"op": "artifact.put", "name": "a", "base64": "A".repeat(800_000)});
    let file = node.ok(put.clone())["artifact"].take();
    node.fails(put.clone(), "QUOTA_EXCEEDED");
    let delete = json!({"op": "artifact.delete", "artifactId": file["artifactId"]});
    node.ok(delete.clone());
    node.fails(delete, "NOT_FOUND");
    node.ok(put);
}
