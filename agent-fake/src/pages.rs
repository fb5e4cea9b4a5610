//! Loading pages, and telling of them.

use crate::browser::{FakeBrowser, lacks};
use agent_spi::browser::gesture::{Load, Travel};
use agent_spi::browser::{Pages, Permit, Tabs};
use agent_spi::driver::{Dialog, Download, News, Page, Progress, Tab};
use agent_spi::{Error, ErrorCode, Result};
use async_trait::async_trait;
use std::{path::PathBuf, time::Duration};
use tokio::time::Instant;

const MAX_REDIRECTS: usize = 20;
/// How often a waiting op looks at the page again.
const POLL: Duration = Duration::from_millis(50);

impl FakeBrowser {
    /// Loads `url` and follows its redirects, asking the host at each hop. Returns the HTTP status.
    pub fn load(&self, url: &str) -> Result<u16> {
        let mut url = url.to_owned();
        for _ in 0..MAX_REDIRECTS {
            if !self.host.may_load(&url, true) {
                return Err(ErrorCode::NavigationFailed.because(format!("{url} did not load")));
            }
            self.site.receive(format!("load {url}"));
            let document = self.site.document(&url);
            if let Some(next) = document.as_ref().and_then(|document| document.redirects_to.clone()) {
                url = next;
                continue;
            }
            self.show(&url);
            return Ok(if document.is_some() { 200 } else { 404 });
        }
        Err(ErrorCode::NavigationFailed.because("too many redirects"))
    }

    fn show(&self, url: &str) {
        let mut state = self.state.lock();
        state.url = url.into();
        state.loads += 1;
        state.refs.clear();
        state.values.clear();
        self.host.arrived(url);
    }

    fn write_download(&self, number: usize) -> Result<PathBuf> {
        let path = self.folder.join(format!("download-{number}"));
        std::fs::write(&path, "").map_err(Error::internal)?;
        Ok(path)
    }
}

#[async_trait]
impl Pages for FakeBrowser {
    async fn navigate(&self, load: Permit<'_, Load>) -> Result<Option<u16>> {
        self.respond().await?;
        load.clear().await?;
        self.load(&load.url).map(Some)
    }

    async fn history(&self, _: Permit<'_, Travel>) -> Result<Option<u16>> {
        lacks("history")
    }

    async fn page(&self) -> Page {
        let shown = self.shown();
        let state = self.state.lock();
        let mut page = Page::default();
        page.url = state.url.clone();
        page.title = shown.title;
        page.ready_state = "complete".into();
        page.document = state.loads.to_string();
        page.version = format!("{} {} {:?}", state.loads, shown.text, state.values);
        page
    }

    async fn news(&self) -> News {
        News::default()
    }

    fn downloads(&self) -> Vec<Download> {
        let mut downloads = Vec::new();
        for (number, (name, whole_at)) in self.state.lock().downloads.iter().enumerate() {
            let mut download = Download::default();
            download.name = name.clone();
            download.outcome = (Instant::now() >= *whole_at).then(|| self.write_download(number));
            downloads.push(download);
        }
        downloads
    }

    fn dialog(&self) -> Option<Dialog> {
        None
    }

    async fn changed(&self, at_most: Duration) {
        tokio::time::sleep(at_most.min(POLL)).await;
    }

    async fn settle(&self, _: &Progress) {}
}

#[async_trait]
impl Tabs for FakeBrowser {
    async fn tabs(&self) -> Vec<Tab> {
        let mut tab = Tab::default();
        tab.tab = 1;
        tab.url = self.url();
        tab.title = self.shown().title;
        tab.active = true;
        vec![tab]
    }

    async fn new_tab(&self) -> Result<()> {
        lacks("second tab")
    }

    async fn switch_tab(&self, tab: u32) -> Result<()> {
        if tab == 1 { Ok(()) } else { lacks("second tab") }
    }

    async fn close_tab(&self, _: u32) -> Result<()> {
        lacks("second tab")
    }
}
