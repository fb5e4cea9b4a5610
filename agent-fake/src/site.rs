//! The site that all fake browsers visit, and the handle by which a test steers and watches it.

use crate::browser::FakeBrowser;
use crate::document::Document;
use crate::server::Server;
use agent_spi::Result;
use agent_spi::browser::{Browser, Launcher};
use agent_spi::driver::{Host, Launch};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::{path::PathBuf, sync::Arc};

#[derive(Default)]
pub struct Site {
    server: Arc<Server>,
    browsers: Mutex<Vec<Arc<FakeBrowser>>>,
}

impl Site {
    /// Puts a page at `url`. A browser that shows that address sees the change at once, as if a script had made it.
    pub fn put(&self, url: &str, document: Document) {
        self.server.documents.lock().insert(url.into(), document);
    }

    /// All that has reached the site, in order, such as `load https://a.test/`, `fill Amount 25` and `click Pay`.
    pub fn received(&self) -> Vec<String> {
        self.server.received.lock().clone()
    }

    /// While browsers hang, they find nothing and take no input.
    pub fn set_hung(&self, is_hung: bool) {
        self.server.is_hung.send_replace(is_hung);
    }

    /// From now on the driver panics at any input, as one with a bug would.
    pub fn make_faulty(&self) {
        self.server.is_faulty.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    pub fn crash_browsers(&self) {
        for browser in self.browsers.lock().drain(..) {
            browser.end();
        }
    }

    pub fn running_browsers(&self) -> usize {
        self.browsers.lock().iter().filter(|browser| browser.check_alive().is_ok()).count()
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
        let browser = Arc::new(FakeBrowser::new(self.server.clone(), host, launch.folder));
        self.browsers.lock().push(browser.clone());
        Ok(browser)
    }
}
