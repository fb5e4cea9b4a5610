//! What every reply on a session tells besides the op's own result: the page, and what has happened on it.

use super::live::Turn;
use super::workspace::TrackedDownload;
use crate::policy::{Mishap, Trouble};
use crate::{blocking, store::Artifacts};
use agent_spi::browser::Browser;
use agent_spi::results::{DownloadReport, PageReport};
use std::{io::Read, path::Path};

/// The most downloads that one reply tells of.
const MAX_TOLD: usize = 20;

/// What a file is, if that is plainly not what its name says.
fn disguise(name: &str, file: &Path) -> Option<&'static str> {
    let mut bytes = Vec::new();
    std::fs::File::open(file).ok()?.take(1024).read_to_end(&mut bytes).ok()?;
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

/// Moves the downloads that have ended into the session's artifacts.
pub fn collect_downloads(turn: &mut Turn, browser: &dyn Browser, artifacts: &Artifacts) {
    let session = turn.session().clone();
    let workspace = turn.workspace();
    for (at, download) in browser.downloads().into_iter().enumerate() {
        if at == workspace.downloads.len() {
            let name = session.egress().redacted(download.name);
            workspace.downloads.push(TrackedDownload { name, outcome: None, claimed: false, told: false });
        }
        let tracked = &mut workspace.downloads[at];
        if tracked.outcome.is_some() {
            continue;
        }
        let path = match download.outcome {
            Some(Ok(path)) => path,
            Some(Err(error)) => {
                tracked.outcome = Some(Err(error));
                continue;
            }
            None => continue,
        };
        let name = &tracked.name;
        if let Some(really) = disguise(name, &path) {
            workspace.warnings.push(format!("the download {name:?} is not what its name says: it is {really}"));
        }
        let adopted = blocking::in_place(|| artifacts.adopt(&session.owner().id, session.id(), name, &path));
        if adopted.is_err() {
            let _ = std::fs::remove_file(&path);
        }
        tracked.outcome = Some(adopted.map(|artifact| artifacts.view(&artifact)));
    }
}

/// Tells of a download. One that is still coming is told of again.
fn tell(download: &mut TrackedDownload) -> DownloadReport {
    download.told = download.outcome.is_some();
    let name = download.name.clone();
    match &download.outcome {
        None => DownloadReport::InProgress { name },
        Some(Ok(artifact)) => DownloadReport::Completed(artifact.clone()),
        Some(Err(error)) => DownloadReport::Failed { name, error: error.message.clone() },
    }
}

pub fn describe_trouble(Trouble { mishap, request, .. }: &Trouble) -> String {
    match mishap {
        Mishap::NoAnswer => format!("{request} got no answer, so the site may or may not have acted on it"),
        Mishap::SentTwice => format!("the browser sent {request} twice, so the site may have acted on it twice"),
        Mishap::GivenUp => format!("the page did not wait for the answer to {request}"),
    }
}

/// Gathers what has happened since the session's last reply.
pub async fn report_on_page(turn: &mut Turn, browser: &dyn Browser, artifacts: &Artifacts) -> PageReport {
    let session = turn.session().clone();
    let page = browser.page().await;
    let news = browser.news().await;
    if page.ready_state != "loading" {
        session.egress().arrived(&page.url);
    }
    session.note_page(page.clone());

    collect_downloads(turn, browser, artifacts);
    let workspace = turn.workspace();
    let untold = workspace.downloads.iter_mut().filter(|download| !download.told);
    let downloads: Vec<_> = untold.take(MAX_TOLD).map(tell).collect();

    let blocked = session.egress().take_blocked();
    let mut warnings = news.warnings;
    warnings.append(&mut workspace.warnings);
    warnings.extend(session.egress().sends().take_troubles().iter().map(describe_trouble));
    warnings.extend(blocked.page.map(|why| format!("a page was not loaded: {}", why.message)));
    PageReport::default()
        .page(page)
        .dialog(browser.dialog())
        .alerts(news.alerts)
        .new_tabs(news.new_tabs)
        .downloads(downloads)
        .requests(news.requests)
        .blocked(blocked.hosts)
        .warnings(warnings)
}
