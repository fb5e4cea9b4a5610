//! What every reply on a session tells besides the op's own result: the page, and what has happened on it.

use super::{Desk, Session};
use crate::node::Node;
use crate::store::artifacts::Artifact;
use agent_spi::driver::Browser;
use agent_spi::{Object, Result};
use serde_json::{Value, json};
use std::{io::Read, path::Path};

/// A download, as the session follows it.
pub struct File {
    pub name: String,
    /// `None` while it is coming.
    pub outcome: Option<Result<Artifact>>,
    /// A `download` op has returned it.
    pub claimed: bool,
    told: bool,
}

/// What a file is, if that is plainly not what its name says.
fn disguise(name: &str, file: &Path) -> Option<&'static str> {
    let mut bytes = Vec::new();
    std::fs::File::open(file).and_then(|file| file.take(1024).read_to_end(&mut bytes)).ok()?;
    let start = String::from_utf8_lossy(&bytes)
        .trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
        .to_lowercase();
    let is_page = start.starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body", "<form", "<script", "<meta", "<title"]
            .iter()
            .any(|tag| start.contains(tag));
    match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        _ if bytes.is_empty() => Some("empty"),
        "html" | "htm" | "xhtml" | "svg" => None,
        _ if is_page => Some("a web page, perhaps the login page"),
        "xlsx" | "docx" | "pptx" | "ofd" | "zip" if !start.starts_with("pk") => {
            Some("of another kind, perhaps an error message")
        }
        "pdf" if !start.contains("%pdf") => Some("of another kind, perhaps an error message"),
        "csv" | "xls" if start.starts_with("{\"") => Some("JSON, perhaps an error message"),
        _ => None,
    }
}

impl Session {
    /// Moves the downloads that have ended into the session's artifacts.
    pub fn collect_downloads(&self, node: &Node, browser: &dyn Browser, desk: &mut Desk) {
        for (at, download) in browser.downloads().into_iter().enumerate() {
            if at == desk.files.len() {
                desk.files.push(File {
                    name: self.egress().struck(download.name),
                    outcome: None,
                    claimed: false,
                    told: false,
                });
            }
            let (file @ File { outcome: None, .. }, Some(outcome)) = (&mut desk.files[at], download.outcome) else {
                continue;
            };
            file.outcome = Some(outcome.and_then(|path| {
                if let Some(really) = disguise(&file.name, &path) {
                    desk.warnings
                        .push(format!("the download {:?} is not what its name says: it is {really}", file.name));
                }
                let adopted =
                    tokio::task::block_in_place(|| node.artifacts.adopt(&self.owner.id, &self.id, &file.name, &path));
                adopted.inspect_err(|_| drop(std::fs::remove_file(&path)))
            }));
        }
    }

    pub async fn brief(&self, node: &Node, browser: &dyn Browser, desk: &mut Desk) -> Object {
        let (page, mut news) = (browser.page().await, browser.news().await);
        if page.ready_state != "loading" {
            self.egress().arrived(&page.url);
        }
        self.collect_downloads(node, browser, desk);
        let tell = |file: &mut File| {
            file.told = file.outcome.is_some();
            let (mut told, state) = match &file.outcome {
                None => (json!({"name": file.name}), "inProgress"),
                Some(Ok(artifact)) => (node.artifacts.view(artifact), "completed"),
                Some(Err(error)) => (json!({"name": file.name, "error": error.message}), "failed"),
            };
            told["state"] = state.into();
            told
        };
        let downloads: Vec<_> = desk.files.iter_mut().filter(|file| !file.told).take(20).map(tell).collect();
        let blocked = std::mem::take(&mut *self.egress().blocked.lock());
        news.warnings.append(&mut desk.warnings);
        news.warnings.extend(blocked.page.map(|why| format!("a page was not loaded: {}", why.message)));
        let brief = [
            ("page", json!(page)),
            ("dialog", json!(browser.dialog())),
            ("alerts", json!(news.alerts)),
            ("newTabs", json!(news.new_tabs)),
            ("downloads", json!(downloads)),
            ("requests", json!(news.requests)),
            ("blocked", json!(blocked.hosts)),
            ("warnings", json!(news.warnings)),
        ];
        self.state.lock().page = page;
        let says_something = |value: &Value| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty());
        brief.into_iter().filter(|(_, value)| says_something(value)).map(|(key, value)| (key.into(), value)).collect()
    }
}
