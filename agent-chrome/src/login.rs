//! Takes a login out of a browser and puts it into another: cookies, and the web storage of each origin.

use super::Running;
use super::pipe::BROWSER;
use agent_spi::driver::Progress;
use agent_spi::{Error, Result};
use chromiumoxide::cdp::browser_protocol::{network::CookieParam, page, storage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// An origin's storage is reached through an empty page at this path, which the driver itself serves.
pub const BLANK_PATH: &str = "/.agent-node-storage";
pub const MAX_ORIGINS: usize = 20;
const VISIT_LIMIT: Duration = Duration::from_secs(10);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Login {
    cookies: Vec<Value>,
    storage: BTreeMap<String, Storage>,
}

#[derive(Default, Serialize, Deserialize)]
struct Storage {
    local: Vec<(String, String)>,
    session: Vec<(String, String)>,
}

/// While this lives, the driver's own visits are not the session's news. Afterwards the tab is as it was.
struct Visit<'a> {
    chrome: &'a Running,
    active: u32,
    extra_tab: Option<String>,
}

impl<'a> Visit<'a> {
    fn begin(chrome: &'a Running) -> Self {
        let mut state = chrome.state.lock();
        state.visiting = true;
        Self { chrome, active: state.active, extra_tab: None }
    }

    async fn go(&self, origin: &str) -> Result<std::sync::Arc<super::state::World>> {
        self.chrome.load(&format!("{origin}{BLANK_PATH}"), &Progress::until(Instant::now() + VISIT_LIMIT)).await?;
        self.chrome.top_world().await
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut state = self.chrome.state.lock();
        (state.visiting, state.active, state.settled_page) = (false, self.active, None);
        if let Some(id) = self.extra_tab.take() {
            state.tabs.retain(|tab| tab.id != id);
            state.remove_frame(&id);
            self.chrome.pipe.post(BROWSER, chromiumoxide::cdp::browser_protocol::target::CloseTargetParams::new(id));
        }
    }
}

impl Running {
    pub(super) async fn take_login(&self) -> Result<Value> {
        let browser_context_id = Some(self.state.lock().context.clone());
        let mut login: Login = self.pipe.ask(BROWSER, storage::GetCookiesParams { browser_context_id }).await?;
        // Session storage can be read only in the tab that has it.
        let shown = self.frames(None).unwrap_or_default();
        let read = |world| async move { Ok(self.call::<Storage>(&world, "exportStorage", json!([])).await.ok()) };
        let read = tokio::time::timeout(super::locate::FRAME_LIMIT, self.in_frames(&shown, read)).await;
        for (world, storage) in read.unwrap_or(Ok(Vec::new()))? {
            let origin = self.state.lock().frames.get(&world.frame).map(|frame| frame.origin.clone());
            if let Some((origin, storage)) = origin.filter(|origin| origin.starts_with("http")).zip(storage) {
                login.storage.entry(origin).or_insert(storage);
            }
        }
        let left: Vec<_> =
            self.state.lock().origins.iter().filter(|origin| !login.storage.contains_key(*origin)).cloned().collect();
        if !left.is_empty() {
            let mut visit = Visit::begin(self);
            self.open_tab().await?;
            visit.extra_tab = Some(self.state.lock().tab()?.id.clone());
            for origin in left {
                let storage = self.call(&visit.go(&origin).await?, "exportStorage", json!([])).await?;
                login.storage.insert(origin, storage);
            }
        }
        login.storage.retain(|_, storage| !storage.local.is_empty() || !storage.session.is_empty());
        serde_json::to_value(login).map_err(Error::internal)
    }

    pub(super) async fn put_login(&self, login: &Value) -> Result<()> {
        let login = Login::deserialize(login).map_err(Error::internal)?;
        let browser_context_id = Some(self.state.lock().context.clone());
        let cookie = |mut cookie: Value| {
            if cookie["session"] == true {
                cookie["expires"] = Value::Null;
            }
            serde_json::from_value::<CookieParam>(cookie).map_err(Error::internal)
        };
        let cookies: Vec<_> = login.cookies.into_iter().map(cookie).collect::<Result<_>>()?;
        // An empty list is left out of the command, which the browser then refuses.
        if !cookies.is_empty() {
            self.pipe.send(BROWSER, storage::SetCookiesParams { cookies, browser_context_id }).await?;
        }
        if login.storage.is_empty() {
            return Ok(());
        }
        let visit = Visit::begin(self);
        for (origin, storage) in login.storage {
            self.call::<Value>(&visit.go(&origin).await?, "importStorage", json!([storage])).await?;
            self.state.lock().origins.insert(origin);
        }
        self.load("about:blank", &Progress::until(Instant::now() + VISIT_LIMIT)).await?;
        self.pipe.send(&self.input_session()?, page::ResetNavigationHistoryParams::default()).await?;
        Ok(())
    }
}
