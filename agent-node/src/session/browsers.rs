//! Starts browsers for sessions, and keeps the spare one that makes `open` quick.

use super::instance::Instance;
use super::live::Turn;
use super::profiles::Profiles;
use super::record::Setup;
use super::registry::Sessions;
use crate::signals::Shutdown;
use agent_spi::Result;
use agent_spi::browser::{Browser, Launcher};
use agent_spi::driver::Launch;
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use tokio_util::task::AbortOnDropHandle;

/// Sessions that have had no op for this long are taken to be waiting for their callers.
const PAUSE: Duration = Duration::from_millis(250);

pub struct Browsers {
    launcher: Arc<dyn Launcher>,
    sessions: Arc<Sessions>,
    profiles: Arc<Profiles>,
    shutdown: Shutdown,
    keeps_spare: bool,
    spare: Mutex<Option<AbortOnDropHandle<Result<Instance>>>>,
    waiting_for_pause: Mutex<Option<AbortOnDropHandle<()>>>,
}

impl Browsers {
    pub fn new(
        launcher: Arc<dyn Launcher>,
        sessions: Arc<Sessions>,
        profiles: Arc<Profiles>,
        shutdown: Shutdown,
        keeps_spare: bool,
    ) -> Self {
        Self {
            launcher,
            sessions,
            profiles,
            shutdown,
            keeps_spare,
            spare: Mutex::default(),
            waiting_for_pause: Mutex::default(),
        }
    }

    /// Fails with what to install if there is no browser.
    pub fn check_installed(&self) -> Result<()> {
        self.launcher.program().map(drop)
    }

    /// Gives a session a browser, in place of any that has died, with the last login that is known.
    pub async fn start(&self, turn: &mut Turn) -> Result<Arc<dyn Browser>> {
        let session = turn.session().clone();
        if let Some(dead) = session.take_instance() {
            dead.stop().await;
            let warning =
                "the browser had died and was started again, with the login of the last gate or of the profile";
            turn.workspace().warnings.push(warning.into());
        }
        turn.workspace().downloads.clear();
        let login = self.profiles.login_for(&session)?;
        let instance = self.instance_for(session.setup()).await?;
        session.attach(&instance)?;
        if let Some(login) = login {
            instance.browser().import_login(&login).await?;
        }
        session.put_instance(instance)
    }

    fn launch_for(&self, setup: &Setup) -> Launch {
        let limits = &self.sessions.policy().rules().limits;
        let mut launch = Launch::default();
        launch.headed = setup.headed;
        launch.viewport = setup.viewport;
        launch.locale = setup.locale.clone();
        launch.block_images = setup.block_images;
        launch.max_tabs = if setup.single_page { 1 } else { limits.max_tabs };
        launch.max_download_bytes = limits.max_download_mb << 20;
        launch
    }

    fn launch(&self, launch: Launch) -> impl Future<Output = Result<Instance>> + use<> {
        let launcher = self.launcher.clone();
        let policy = self.sessions.policy().clone();
        let store = self.sessions.store().clone();
        async move { Instance::start(&*launcher, policy, &store, launch).await }
    }

    /// The spare, if that is the right kind, or else a new one.
    async fn instance_for(&self, setup: &Setup) -> Result<Instance> {
        let launch = self.launch_for(setup);
        if launch == self.launch_for(&Setup::default())
            && let Some(spare) = self.take_spare().await
        {
            if spare.serves_for(&launch) {
                return Ok(spare);
            }
            spare.stop().await;
        }
        self.launch(launch).await
    }

    async fn take_spare(&self) -> Option<Instance> {
        let starting = self.spare.lock().take()?;
        starting.await.ok()?.ok()
    }

    /// Starts a browser for the next `open`, once no session is at work: on a small machine, a start slows every op.
    pub fn ready_spare(self: &Arc<Self>) {
        if !self.keeps_spare || self.spare.lock().is_some() {
            return;
        }
        if self.sessions.count() == 0 {
            return self.start_spare();
        }
        let (browsers, sessions) = (Arc::downgrade(self), self.sessions.clone());
        let waiting = tokio::spawn(async move {
            until_all_pause(&sessions).await;
            browsers.upgrade().inspect(|browsers| browsers.start_spare());
        });
        *self.waiting_for_pause.lock() = Some(AbortOnDropHandle::new(waiting));
    }

    fn start_spare(&self) {
        let has_room = self.sessions.count() < self.sessions.policy().rules().limits.max_sessions;
        if !has_room || self.shutdown.has_begun() {
            return;
        }
        let starting = self.launch(self.launch_for(&Setup::default()));
        self.spare.lock().get_or_insert_with(|| AbortOnDropHandle::new(tokio::spawn(starting)));
    }

    pub async fn stop_spare(&self) {
        if let Some(spare) = self.take_spare().await {
            spare.stop().await;
        }
    }
}

async fn until_all_pause(sessions: &Sessions) {
    loop {
        tokio::time::sleep(PAUSE).await;
        if sessions.all().iter().all(|session| session.has_paused_for(PAUSE)) {
            return;
        }
    }
}
