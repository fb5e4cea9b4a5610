//! One fake browser with its one tab: what it shows, and its life.

use crate::document::{Control, Document};
use crate::server::Server;
use agent_spi::browser::{Logins, Process};
use agent_spi::driver::Host;
use agent_spi::{Error, ErrorCode, Result};
use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};
use tokio::time::Instant;

pub(crate) struct FakeBrowser {
    pub site: Arc<Server>,
    pub host: Arc<dyn Host>,
    /// Where downloads go.
    pub folder: PathBuf,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub url: String,
    /// How many documents have been loaded.
    pub loads: u64,
    /// The refs that have been given out in this document, by each control's name.
    pub refs: BTreeMap<String, u64>,
    /// What has been typed in this document, by each field's name.
    pub values: BTreeMap<String, String>,
    /// Each download's name, and when it is whole.
    pub downloads: Vec<(String, Instant)>,
    /// The rows of the table that was last found, until they are read.
    pub unread_rows: Option<Vec<Vec<String>>>,
    login: Value,
    has_ended: bool,
}

/// The error of all that this driver cannot do.
pub(crate) fn lacks<T>(what: &str) -> Result<T> {
    Err(Error::internal(format!("the fake browser has no {what}")))
}

impl FakeBrowser {
    pub fn new(site: Arc<Server>, host: Arc<dyn Host>, folder: PathBuf) -> Self {
        let state = State { url: "about:blank".into(), ..State::default() };
        Self { site, host, folder, state: Mutex::new(state) }
    }

    pub fn url(&self) -> String {
        self.state.lock().url.clone()
    }

    pub fn shown(&self) -> Document {
        self.site.document(&self.url()).unwrap_or_default()
    }

    /// A control keeps its ref for as long as its document is shown.
    pub fn ref_of(&self, control: &Control) -> u64 {
        *self.state.lock().refs.entry(control.name.clone()).or_insert_with(|| self.host.next_ref())
    }

    pub fn control_at(&self, reference: u64) -> Result<Control> {
        let found = self.shown().controls.into_iter().find(|control| self.ref_of(control) == reference);
        found.ok_or_else(|| ErrorCode::StaleRef.because(format!("ref {reference} is not on this page")))
    }

    /// Waits while the browser hangs, as a call to a real one would.
    pub async fn respond(&self) -> Result<()> {
        self.site.when_responsive().await;
        self.check_alive()
    }

    pub fn check_alive(&self) -> Result<()> {
        if self.state.lock().has_ended {
            Err(ErrorCode::BrowserCrashed.because("the browser has ended"))
        } else {
            Ok(())
        }
    }

    pub fn end(&self) {
        self.state.lock().has_ended = true;
    }
}

#[async_trait]
impl Process for FakeBrowser {
    fn is_alive(&self) -> bool {
        self.check_alive().is_ok()
    }

    async fn close(&self) {
        self.end();
    }
}

#[async_trait]
impl Logins for FakeBrowser {
    async fn export_login(&self) -> Result<Value> {
        self.respond().await?;
        Ok(self.state.lock().login.clone())
    }

    async fn import_login(&self, login: &Value) -> Result<()> {
        self.state.lock().login = login.clone();
        Ok(())
    }
}
