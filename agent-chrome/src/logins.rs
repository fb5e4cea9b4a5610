//! Takes a login out of a browser and puts it into another: cookies, and the web storage and IndexedDB of each origin.

use crate::cdp::connection::{BROWSER, Connection};
use crate::engine::calls::Engine;
use crate::find::frames::{AFTER_BUSY_PAGE, FRAME_LIMIT, Frames};
use crate::input::send::BlankPage;
use crate::state::frame::World;
use crate::state::tracker::Tracker;
use crate::visits::Visits;
use agent_spi::{Error, Result};
use chromiumoxide::cdp::browser_protocol::{network::CookieParam, page, storage};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The stored form of a login.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Login {
    cookies: Vec<Cookie>,
    /// By origin.
    storage: BTreeMap<String, Storage>,
}

/// A cookie with all the fields that the browser gave it, known or not.
#[derive(Serialize, Deserialize)]
struct Cookie {
    #[serde(default)]
    session: bool,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl Cookie {
    fn into_parameter(mut self) -> Result<CookieParam> {
        // The browser says that a session cookie expires at -1, and would take that for the past.
        if self.session {
            self.fields.remove("expires");
        }
        serde_json::from_value(self.fields.into()).map_err(Error::internal)
    }
}

#[derive(Serialize, Deserialize)]
struct Storage {
    local: Vec<(String, String)>,
    session: Vec<(String, String)>,
    /// IndexedDB, as the engine writes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    databases: Vec<Value>,
}

/// Longer than an inner frame is waited for, so that a slow one does not cost the others' storage.
const STORAGE_LIMIT: std::time::Duration = FRAME_LIMIT.saturating_add(AFTER_BUSY_PAGE.saturating_mul(2));

pub struct LoginKeeper {
    connection: Connection,
    tracker: Tracker,
    engine: Engine,
    frames: Frames,
    visits: Visits,
}

impl LoginKeeper {
    pub fn new(connection: &Connection, tracker: &Tracker, engine: &Engine, frames: &Frames, visits: &Visits) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            engine: engine.clone(),
            frames: frames.clone(),
            visits: visits.clone(),
        }
    }

    pub async fn export(&self) -> Result<Value> {
        let browser_context_id = Some(self.tracker.lock().context.clone());
        let mut login: Login = self.connection.ask(BROWSER, storage::GetCookiesParams { browser_context_id }).await?;
        self.export_shown_storage(&mut login).await?;
        self.export_other_storage(&mut login).await?;
        login.storage.retain(|_, storage| {
            !storage.local.is_empty() || !storage.session.is_empty() || !storage.databases.is_empty()
        });
        serde_json::to_value(login).map_err(Error::internal)
    }

    pub async fn import(&self, login: &Value) -> Result<()> {
        let login = Login::deserialize(login).map_err(Error::internal)?;
        self.import_cookies(login.cookies).await?;
        if login.storage.is_empty() {
            return Ok(());
        }
        let _visit = self.visits.begin();
        for (origin, storage) in login.storage {
            let world = self.visits.go_to(BlankPage::At(&origin)).await?;
            self.engine.call::<IgnoredAny>(&world, "importStorage", json!([storage])).await?;
            self.tracker.lock().origins.insert(origin);
        }
        self.visits.go_to(BlankPage::Neutral).await?;
        let session = self.tracker.usable_session()?;
        self.connection.send(&session, page::ResetNavigationHistoryParams::default()).await?;
        Ok(())
    }

    /// Reads the frames of the active tab, since session storage can be read only in the tab that has it.
    async fn export_shown_storage(&self, login: &mut Login) -> Result<()> {
        let frames = self.frames.all().unwrap_or_default();
        let reading = self.frames.ask_each(&frames, |world| self.storage_if_allowed(world));
        let Ok(answers) = tokio::time::timeout(STORAGE_LIMIT, reading).await else {
            self.tracker.lock().warn("the page does not answer, so its session storage was not saved".into());
            return Ok(());
        };
        for (world, storage) in answers? {
            if let Some(storage) = storage
                && let Some(frame) = self.tracker.lock().frames.get(&world.frame)
                && frame.origin.starts_with("http")
            {
                login.storage.entry(frame.origin.clone()).or_insert(storage);
            }
        }
        Ok(())
    }

    /// A sandboxed frame may not have storage.
    async fn storage_if_allowed(&self, world: Arc<World>) -> Result<Option<Storage>> {
        Ok(self.engine.call(&world, "exportStorage", json!([])).await.ok())
    }

    /// Visits the origins that the session has been to and no longer shows, in a tab of their own.
    async fn export_other_storage(&self, login: &mut Login) -> Result<()> {
        let mut origins = self.tracker.lock().origins.clone();
        origins.retain(|origin| !login.storage.contains_key(origin));
        if origins.is_empty() {
            return Ok(());
        }
        let _visit = self.visits.begin_in_own_tab().await?;
        for origin in origins {
            let world = self.visits.go_to(BlankPage::At(&origin)).await?;
            let storage = self.engine.call(&world, "exportStorage", json!([])).await?;
            login.storage.insert(origin, storage);
        }
        Ok(())
    }

    async fn import_cookies(&self, cookies: Vec<Cookie>) -> Result<()> {
        // An empty list is left out of the command, which the browser then refuses.
        if cookies.is_empty() {
            return Ok(());
        }
        let cookies = cookies.into_iter().map(Cookie::into_parameter).collect::<Result<_>>()?;
        let browser_context_id = Some(self.tracker.lock().context.clone());
        self.connection.send(BROWSER, storage::SetCookiesParams { cookies, browser_context_id }).await?;
        Ok(())
    }
}
