//! What all fake browsers share: the site's pages, and its log.

use crate::document::Document;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Server {
    pub documents: Mutex<BTreeMap<String, Document>>,
    pub received: Mutex<Vec<String>>,
    pub is_faulty: AtomicBool,
    pub is_hung: watch::Sender<bool>,
}

impl Server {
    pub fn document(&self, url: &str) -> Option<Document> {
        self.documents.lock().get(url).cloned()
    }

    pub fn receive(&self, what: String) {
        assert!(!self.is_faulty.load(Relaxed), "the fake driver was told to fail");
        self.received.lock().push(what);
    }

    /// Returns once browsers do not hang.
    pub async fn when_responsive(&self) {
        // It fails only without a sender, and this is the sender.
        let _ = self.is_hung.subscribe().wait_for(|is_hung| !is_hung).await;
    }
}
