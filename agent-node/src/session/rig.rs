//! A browser with its proxy and its folder, and the spare one that makes `open` quick.

use super::Setup;
use crate::node::Node;
use crate::policy::{egress::Egress, proxy::Proxy};
use agent_spi::driver::{Browser, Host, Launch};
use agent_spi::{Error, Result};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tempfile::TempDir;
use tokio_util::task::AbortOnDropHandle;

/// What stays the same when a session gets a new browser.
pub struct Link {
    pub egress: Arc<Egress>,
    pub refs: AtomicU64,
}

/// The host of a browser that may not have a session yet. Until it has, nothing loads.
#[derive(Default)]
struct Plug(OnceLock<Arc<Link>>);

impl Host for Plug {
    fn may_load(&self, url: &str, top: bool) -> bool {
        self.0.get().is_some_and(|link| link.egress.may_load(url, top))
    }

    fn arrived(&self, url: &str) {
        self.0.get().into_iter().for_each(|link| link.egress.arrived(url));
    }

    fn password_typed(&self, field: &str, value: &str) {
        self.0.get().into_iter().for_each(|link| link.egress.typed.lock().learn(field, value));
    }

    fn next_ref(&self) -> u64 {
        self.0.get().map_or(0, |link| link.refs.fetch_add(1, Relaxed) + 1)
    }

    fn strike(&self, text: String) -> String {
        self.0.get().map(|link| link.egress.struck(text)).unwrap_or_default()
    }
}

pub struct Rig {
    pub browser: Arc<dyn Browser>,
    /// How it was asked for, less its folder and proxy.
    launch: Launch,
    plug: Arc<Plug>,
    egress: Arc<OnceLock<Arc<Egress>>>,
    proxy: Proxy,
    folder: TempDir,
}

fn launch_for(node: &Node, setup: &Setup) -> Launch {
    let (limits, mut launch) = (&node.policy.rules().limits, Launch::default());
    (launch.headed, launch.viewport, launch.locale, launch.block_images) =
        (setup.headed, setup.viewport, setup.locale.clone(), setup.block_images);
    launch.max_tabs = if setup.single_page { 1 } else { limits.max_tabs };
    launch.max_download_bytes = limits.max_download_mb << 20;
    launch
}

impl Rig {
    async fn start(node: &Node, launch: Launch) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("browser-").tempdir_in(node.store.dir.join("scratch"))?;
        let (plug, egress) = (Arc::<Plug>::default(), Arc::<OnceLock<_>>::default());
        let proxy = Proxy::start(node.policy.clone(), egress.clone()).await?;
        let mut placed = launch.clone();
        (placed.folder, placed.proxy) = (folder.path().into(), Some(proxy.address));
        let browser = node.driver.launch(placed, plug.clone()).await?;
        Ok(Self { browser, launch, plug, egress, proxy, folder })
    }

    /// A browser for one session: the spare, if that is the right kind.
    pub async fn for_session(node: &Node, setup: &Setup, link: &Arc<Link>) -> Result<Self> {
        let launch = launch_for(node, setup);
        let spare = node.sessions.spare.0.lock().take_if(|_| launch == launch_for(node, &Setup::default()));
        let rig = match async { spare?.await.ok()?.ok() }.await {
            Some(rig) if rig.launch == launch && rig.browser.is_alive() => rig,
            unfit => {
                if let Some(rig) = unfit {
                    rig.dismantle().await;
                }
                Self::start(node, launch).await?
            }
        };
        rig.plug
            .0
            .set(link.clone())
            .ok()
            .and(rig.egress.set(link.egress.clone()).ok())
            .ok_or_else(|| Error::internal("a browser was used twice"))?;
        Ok(rig)
    }

    pub async fn dismantle(self) {
        drop(self.proxy);
        self.browser.close().await;
        // A killed child may still be finishing a write, which leaves the folder not empty.
        let remove = move || {
            (0..20).find(|_| std::fs::remove_dir_all(self.folder.path()).is_ok() || !self.folder.path().exists())
        };
        let _ = tokio::task::spawn_blocking(remove).await;
    }
}

#[derive(Default)]
pub struct Spare(Mutex<Option<AbortOnDropHandle<Result<Rig>>>>);

impl Node {
    /// Starts a browser for the next `open`, unless there is one.
    pub fn ready_spare(self: &Arc<Self>) {
        let has_room = self.sessions.count() < self.policy.rules().limits.max_sessions;
        if self.settings.browser.spare && has_room && !self.draining.is_cancelled() {
            let node = self.clone();
            let start = async move { Rig::start(&node, launch_for(&node, &Setup::default())).await };
            self.sessions.spare.0.lock().get_or_insert_with(|| AbortOnDropHandle::new(tokio::spawn(start)));
        }
    }

    pub async fn drop_spare(&self) {
        let spare = self.sessions.spare.0.lock().take();
        if let Some(rig) = async { spare?.await.ok()?.ok() }.await {
            rig.dismantle().await;
        }
    }
}
