//! `download` gets a file however a site gives it.

use crate::harness::*;
use axum::http::HeaderValue;

/// The headless shell, and the whole browser, which has a viewer of its own.
fn nodes() -> [Node; 2] {
    [Node::new(""), Node::new("browser.program = 'chromium'")]
}

#[test]
fn what_a_frame_or_a_popup_prints_is_a_pdf() {
    let site = Site::with(include_str!("../pages/files/printed.html"));
    site.page(
        "/receipt",
        "<title>Receipt 3</title><body onload='print(); window.close()'><a href=https://receipt.test/3>Paid</a>",
    );
    for node in nodes() {
        let tab = node.open(site.url());
        for (button, number) in [("Frame", 1), ("Popup", 2), ("Page", 3)] {
            let artifact = &tab.ok("download", json!({"text": button, "expect": "pdf"}))["artifact"];
            assert_eq!(artifact["name"], format!("Receipt {number}.pdf"));
            has(String::from_utf8_lossy(&fetch(&node, artifact)), &format!("https://receipt.test/{number}"));
        }
        has(&tab.click("Frame")["warnings"], "download with no target");
        assert_eq!(tab.ok("download", json!({}))["artifact"]["name"], "Receipt 1.pdf");
    }
}

#[test]
fn a_printed_page_is_held_to_the_size_of_a_download() {
    let site = Site::with(include_str!("../pages/files/printed-noise.html"));
    let node = Node::new("limits.max_download_mb = 1");
    let refused = node.open(site.url()).fails("download", json!({"text": "Print"}), "TOO_LARGE");
    has(&refused["errorMessage"], "max_download_mb");
}

#[test]
fn a_file_that_is_only_shown_is_given_byte_for_byte() {
    let site = Site::with(include_str!("../pages/files/shown.html"));
    site.on("/old.pdf", |_| ([("content-type", "application/pdf")], "%PDF-1.4 old"));
    site.on("/new.pdf", |_| ([("content-type", "application/pdf")], "%PDF-1.4 new"));
    site.on("/notes.txt", |_| "plain\r\nwords");
    for node in nodes() {
        let tab = node.open(site.url());
        let bytes_of = |target| fetch(&node, &tab.ok("download", target)["artifact"]);
        assert_eq!(bytes_of(json!({"selector": "#old"})), b"%PDF-1.4 old");
        assert_eq!(bytes_of(json!({"text": "Preview"})), b"%PDF-1.4 new");
        assert_eq!(bytes_of(json!({"text": "Blob"})), b"%PDF-1.4 blob");
        assert_eq!(bytes_of(json!({"text": "Words"})), b"blob words");
        for link in ["Notes", "Beside", "Posted"] {
            assert_eq!(bytes_of(json!({"text": link})), b"plain\r\nwords");
        }
        tab.click("Notes");
        has(tab.snapshot(), "plain");
        assert_eq!(bytes_of(json!({})), b"plain\r\nwords");
    }
}

#[test]
fn the_file_system_pickers_are_a_download_and_a_chooser() {
    let (site, node) = stage(include_str!("../pages/files/pickers.html"));
    let tab = node.open(site.url());
    let saved = &tab.ok("download", json!({"text": "Save"}))["artifact"];
    tab.ok("upload", json!({"text": "Load", "artifactIds": [saved["artifactId"]]}));
    site.wait_told("账单.csv a,b\n");
}

#[test]
fn an_export_that_leads_to_the_login_fails_at_once() {
    let (site, node) = stage("<a href=/export>Export</a> <a href=/sso/start target=_blank>Beside</a>");
    site.page("/export", "<label>Password <input type=password></label>");
    site.page("/sso/start", "Scan the code");
    let tab = node.open(site.url());
    for link in ["Beside", "Export"] {
        has(tab.fails("download", json!({"text": link}), "NAVIGATION_FAILED"), "led to a login");
    }
}

#[test]
fn a_name_in_the_pages_encoding_is_read() {
    let site = Site::new();
    site.on("/", |_| {
        (
            [("content-type", "text/html")],
            "<meta charset=gbk><a href=/file>Here</a> <a href=/file target=_blank>There</a>",
        )
    });
    site.on("/file", |_| {
        let name = HeaderValue::from_bytes(b"attachment; filename=\"\xb7\xa2\xc6\xb1.csv\"").unwrap();
        ([("content-disposition", name)], "a,b")
    });
    let node = Node::new("");
    let tab = node.open(site.url());
    for link in ["Here", "There"] {
        assert_eq!(tab.ok("download", json!({"text": link}))["artifact"]["name"], "发票.csv");
    }
}
