//! The site that all fake browsers visit, and the handle by which a test steers and watches it.

use crate::browser::FakeBrowser;
use crate::document::Document;
use agent_spi::Result;
use agent_spi::browser::{Browser, Launcher};
use agent_spi::driver::{Host, Launch};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};
use tokio::sync::watch;

#[derive(Default)]
pub struct Site {
    shared: Arc<Shared>,
}

#[derive(Default)]
pub(crate) struct Shared {
    documents: Mutex<BTreeMap<String, Document>>,
    received: Mutex<Vec<String>>,
    browsers: Mutex<Vec<Arc<FakeBrowser>>>,
    is_hung: watch::Sender<bool>,
}

impl Site {
    /// Puts a page at `url`. A browser that shows that address sees the change at once, as if a script had made it.
    pub fn put(&self, url: &str, document: Document) {
        self.shared.documents.lock().insert(url.into(), document);
    }

    /// All that has reached the site, in order, such as `load https://a.test/`, `fill Amount 25` and `click Pay`.
    pub fn received(&self) -> Vec<String> {
        self.shared.received.lock().clone()
    }

    /// While browsers hang, they find nothing and take no input.
    pub fn set_hung(&self, is_hung: bool) {
        self.shared.is_hung.send_replace(is_hung);
    }

    pub fn crash_browsers(&self) {
        for browser in self.shared.browsers.lock().drain(..) {
            browser.end();
        }
    }

    pub fn running_browsers(&self) -> usize {
        self.shared.browsers.lock().iter().filter(|browser| browser.check_alive().is_ok()).count()
    }
}

impl Shared {
    pub fn document(&self, url: &str) -> Option<Document> {
        self.documents.lock().get(url).cloned()
    }

    pub fn receive(&self, what: String) {
        self.received.lock().push(what);
    }

    /// Returns once browsers do not hang.
    pub async fn when_responsive(&self) {
        // It fails only without a sender, and this is the sender.
        let _ = self.is_hung.subscribe().wait_for(|is_hung| !is_hung).await;
    }
}

#[async_trait]
impl Launcher for Site {
    fn id(&self) -> &str {
        "fake"
    }

    fn program(&self) -> Result<PathBuf> {
        Ok("(in memory)".into())
    }

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>> {
        let browser = Arc::new(FakeBrowser::new(self.shared.clone(), host, launch.folder));
        self.shared.browsers.lock().push(browser.clone());
        Ok(browser)
    }
}

impl Drop for Site {
    /// The site and its browsers hold each other.
    fn drop(&mut self) {
        self.crash_browsers();
    }
}
