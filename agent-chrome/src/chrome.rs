//! Starts browsers.

use crate::browser::RunningBrowser;
use crate::cdp::arguments::NO_PROXY;
use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::os;
use crate::cdp::process::Process;
use crate::cdp::program::find_program;
use crate::options::Options;
use crate::state::tracker::Tracker;
use crate::tracking::documents::pause_documents;
use crate::tracking::downloads::allow_downloads;
use crate::tracking::pump::Pump;
use crate::tracking::targets::auto_attach;
use agent_spi::browser::{Browser, Launcher, Tabs};
use agent_spi::driver::{Host, Launch};
use agent_spi::{Error, ErrorCode, Result};
use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, PermissionDescriptor, PermissionSetting, SetPermissionParams,
};
use chromiumoxide::cdp::browser_protocol::target::CreateBrowserContextParams;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio_util::task::AbortOnDropHandle;

/// How long a browser may take to start. Many starting at once on a small machine need most of it.
const START_LIMIT: Duration = Duration::from_secs(60);

/// The driver for Chromium, Chrome and Edge.
pub struct Chrome {
    options: Options,
}

impl Chrome {
    pub fn new(options: Options) -> Self {
        Self { options }
    }
}

#[async_trait]
impl Launcher for Chrome {
    fn id(&self) -> &str {
        "chrome"
    }

    fn program(&self) -> Result<PathBuf> {
        find_program(&self.options, false)
    }

    fn end_leftovers(&self, folder: &Path) {
        os::end_leftovers(folder);
    }

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>> {
        let (process, pipe) = Process::start(&self.options, &launch).await?;
        let process = Arc::new(process);
        let (connection, incoming) = Connection::over(pipe);
        let tracker = Tracker::default();
        let pump = Pump::new(&connection, &tracker, &host, &launch, &self.options);
        let pumping = AbortOnDropHandle::new(tokio::spawn(pump.run(incoming, Arc::downgrade(&process))));
        let browser =
            RunningBrowser::new(&process, pumping, &connection, &tracker, &host, &launch, self.options.adapters);

        let preparing = async {
            create_context(&connection, &tracker, &launch).await?;
            browser.new_tab().await?;
            if !launch.headed {
                browser.rehearse().await;
            }
            Ok::<(), Error>(())
        };
        let cause = tokio::select! {
            prepared = preparing => match prepared {
                Ok(()) => return Ok(Arc::new(browser)),
                Err(error) => error.message,
            },
            () = process.until_forbidden() => String::new(),
            () = tokio::time::sleep(START_LIMIT) => "it did not answer".into(),
        };
        process.kill().await;
        Err(ErrorCode::BrowserUnavailable.because(process.why_not_started(&cause)))
    }
}

/// Makes the one context that pages live in, behind the session's proxy.
async fn create_context(connection: &Connection, tracker: &Tracker, launch: &Launch) -> Result<()> {
    let proxy = launch.proxy.map_or(NO_PROXY.into(), |address| format!("socks5://{address}"));
    let create = CreateBrowserContextParams {
        proxy_server: Some(proxy),
        // Without this, loopback addresses go round the proxy.
        proxy_bypass_list: Some("<-loopback>".into()),
        ..Default::default()
    };
    let context = connection.call(BROWSER, create).await?.browser_context_id;
    tracker.lock().context = context.clone();
    tokio::try_join!(
        connection.send(BROWSER, allow_downloads(context.clone(), launch)),
        connection.send(BROWSER, refuse("geolocation", &context)),
        connection.send(BROWSER, refuse("notifications", &context)),
        connection.send(BROWSER, pause_documents()),
        connection.send(BROWSER, auto_attach(&["page"])),
    )?;
    Ok(())
}

/// A page would wait for ever on a prompt that no picture of it shows.
fn refuse(permission: &str, context: &BrowserContextId) -> SetPermissionParams {
    let mut refusal = SetPermissionParams::new(PermissionDescriptor::new(permission), PermissionSetting::Denied);
    refusal.browser_context_id = Some(context.clone());
    refusal
}
