//! The Chrome driver: the only code that knows the DevTools protocol. Scripts that run in pages are in `page/`.

mod browser;
mod engine;
mod events;
mod form;
mod helper;
mod keys;
mod locate;
mod login;
mod mouse;
mod navigate;
mod options;
mod picture;
mod pipe;
mod process;
mod read;
mod settle;
mod state;
mod table;
mod tabs;

pub use crate::options::Options;
use agent_spi::driver::{Browser, Driver, Host, Launch};
use agent_spi::{ErrorCode, Result};
use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::{browser as cdp_browser, fetch, network, target};
use parking_lot::Mutex;
use std::{path::PathBuf, sync::Arc, time::Duration};
use tokio::sync::Notify;

/// How long a browser may take to start. Many starting at once on a small machine need most of it.
const START_LIMIT: Duration = Duration::from_secs(60);

pub struct Chrome {
    settings: Options,
}

impl Chrome {
    pub fn new(settings: Options) -> Self {
        Self { settings }
    }
}

#[async_trait]
impl Driver for Chrome {
    fn id(&self) -> &str {
        "chrome"
    }

    fn program(&self) -> Result<PathBuf> {
        process::find(&self.settings, false)
    }

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>> {
        let (process, socket) = process::Process::start(&self.settings, &launch).await?;
        let (pipe, incoming) = pipe::Pipe::over(socket);
        let locale = launch.locale.clone().or(self.settings.locale.clone());
        let state = Mutex::default();
        let chrome = Arc::new(Running { pipe, process, launch, locale, host, state, stirred: Notify::new() });
        tokio::spawn(events::pump(Arc::downgrade(&chrome), incoming));
        let cause = match tokio::time::timeout(START_LIMIT, chrome.prepare()).await {
            Ok(Ok(())) => return Ok(chrome),
            Ok(Err(error)) => error.message,
            Err(_) => "it did not answer".into(),
        };
        chrome.process.kill().await;
        Err(ErrorCode::BrowserUnavailable.because(chrome.process.why_not_started(&cause)))
    }
}

/// One running browser. Each file of this folder adds the methods for one kind of work.
struct Running {
    pipe: pipe::Pipe,
    process: process::Process,
    launch: Launch,
    locale: Option<String>,
    host: Arc<dyn Host>,
    state: Mutex<state::State>,
    /// Woken after each event that has changed `state`.
    stirred: Notify,
}

impl Running {
    /// Makes the one context that pages live in, behind the session's proxy, and its first tab.
    async fn prepare(&self) -> Result<()> {
        let context = target::CreateBrowserContextParams {
            proxy_server: Some(self.launch.proxy.map_or(process::NO_PROXY.into(), |at| format!("socks5://{at}"))),
            // Without this, loopback addresses go round the proxy.
            proxy_bypass_list: Some("<-loopback>".into()),
            ..Default::default()
        };
        let context = self.pipe.call(pipe::BROWSER, context).await?.browser_context_id;
        self.state.lock().context = context.clone();
        let downloads = cdp_browser::SetDownloadBehaviorParams {
            browser_context_id: Some(context),
            download_path: Some(self.download_folder().to_string_lossy().into()),
            events_enabled: Some(true),
            ..cdp_browser::SetDownloadBehaviorParams::new(cdp_browser::SetDownloadBehaviorBehavior::AllowAndName)
        };
        let documents =
            fetch::RequestPattern { resource_type: Some(network::ResourceType::Document), ..Default::default() };
        tokio::try_join!(
            self.pipe.send(pipe::BROWSER, downloads),
            self.pipe
                .send(pipe::BROWSER, fetch::EnableParams { patterns: Some(vec![documents]), ..Default::default() }),
            self.pipe.send(pipe::BROWSER, tabs::auto_attach("page")),
        )?;
        self.open_tab().await.map(drop)
    }

    fn download_folder(&self) -> PathBuf {
        self.launch.folder.join("downloads")
    }

    /// Waits until `ready` finds something in the state.
    async fn when<T>(&self, mut ready: impl FnMut(&mut state::State) -> Option<T>) -> T {
        loop {
            let stirred = self.stirred.notified();
            if let Some(found) = ready(&mut self.state.lock()) {
                return found;
            }
            stirred.await;
        }
    }
}
