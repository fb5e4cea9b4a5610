//! One running browser, with its proxy and its folder.

use crate::policy::{Egress, Policy, Proxy};
use crate::store::{Disk, Store};
use agent_spi::browser::{Browser, Launcher};
use agent_spi::driver::{Host, Launch, Traffic};
use agent_spi::{Error, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::{fs, path::Path};
use tempfile::TempDir;

/// A killed child may still be finishing a write, which leaves its folder not empty.
const REMOVAL_TRIES: usize = 20;

/// The host of a browser that may not have a session yet. Until it has, nothing loads.
struct SessionHost {
    disk: Disk,
    /// Shared with the proxy.
    egress: Arc<OnceLock<Arc<Egress>>>,
    last_ref: OnceLock<Arc<AtomicU64>>,
}

impl Host for SessionHost {
    fn may_load(&self, url: &str, top: bool) -> bool {
        self.egress.get().is_some_and(|egress| egress.may_load(url, top))
    }

    fn arrived(&self, url: &str) {
        if let Some(egress) = self.egress.get() {
            egress.arrived(url);
        }
    }

    fn password_typed(&self, field: &str, value: &str) {
        if let Some(egress) = self.egress.get() {
            egress.passwords().learn(field, value);
        }
    }

    fn next_ref(&self) -> u64 {
        self.last_ref.get().map_or(0, |last| last.fetch_add(1, Relaxed) + 1)
    }

    fn strike(&self, text: String) -> String {
        self.egress.get().map(|egress| egress.redacted(text)).unwrap_or_default()
    }

    fn traffic(&self, event: Traffic<'_>) {
        if let Some(egress) = self.egress.get() {
            egress.sends().take(event);
        }
    }

    fn login_for(&self, origin: &str) -> Option<(String, String)> {
        self.egress.get()?.rules().login_for(origin)
    }

    fn has_room_for(&self, bytes: u64) -> bool {
        self.disk.has_room_for(bytes)
    }
}

pub struct Instance {
    browser: Arc<dyn Browser>,
    /// How it was asked for, less its folder and proxy.
    launch: Launch,
    host: Arc<SessionHost>,
    proxy: Proxy,
    folder: TempDir,
}

impl Instance {
    pub async fn start(launcher: &dyn Launcher, policy: Arc<Policy>, store: &Store, launch: Launch) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("browser-").tempdir_in(store.scratch())?;
        let host =
            Arc::new(SessionHost { disk: store.disk().clone(), egress: Arc::default(), last_ref: OnceLock::new() });
        let proxy = Proxy::start(policy, host.egress.clone()).await?;
        let mut placed = launch.clone();
        placed.folder = folder.path().into();
        placed.proxy = Some(proxy.address());
        let browser = launcher.launch(placed, host.clone()).await?;
        Ok(Self { browser, launch, host, proxy, folder })
    }

    pub fn browser(&self) -> &Arc<dyn Browser> {
        &self.browser
    }

    /// Whether it is alive, and is what `launch` would start.
    pub fn serves_for(&self, launch: &Launch) -> bool {
        self.launch == *launch && self.browser.is_alive()
    }

    /// Gives the browser to a session. The session's egress and refs outlast any one browser.
    pub fn attach(&self, egress: Arc<Egress>, last_ref: Arc<AtomicU64>) -> Result<()> {
        let is_first = self.host.last_ref.set(last_ref).is_ok() && self.host.egress.set(egress).is_ok();
        if is_first { Ok(()) } else { Err(Error::internal("a browser was used twice")) }
    }

    /// Cuts its connections, kills it and removes its folder.
    pub async fn stop(self) {
        drop(self.proxy);
        self.browser.close().await;
        let folder = self.folder;
        let _ = tokio::task::spawn_blocking(move || remove(folder.path())).await;
    }
}

fn remove(folder: &Path) {
    for _ in 0..REMOVAL_TRIES {
        if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
    }
}
