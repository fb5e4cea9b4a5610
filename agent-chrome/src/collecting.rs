//! Makes a download of what a page has printed, or of a file that it only shows.

use crate::act::clicks::Clicks;
use crate::cdp::connection::Connection;
use crate::engine::answers::unless_replaced;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::find::frames::Frames;
use crate::input::send::BlankPage;
use crate::read::pictures::Pictures;
use crate::state::frame::World;
use crate::state::model::{Printed, TrackedDownload};
use crate::state::tracker::Tracker;
use crate::tracking::downloads::too_large;
use crate::visits::Visits;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Click, Collect, Gesture, Load};
use agent_spi::driver::Download;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::page;
use serde::de::IgnoredAny;
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// For the pictures, fonts and styles of a printed copy.
const LOAD_LIMIT: Duration = Duration::from_secs(10);

pub struct Collecting {
    pub connection: Connection,
    pub tracker: Tracker,
    pub engine: Engine,
    pub refs: Refs,
    pub frames: Frames,
    pub clicks: Clicks,
    pub visits: Visits,
    pub pictures: Pictures,
    /// Where downloads are kept.
    pub folder: PathBuf,
    pub max_bytes: u64,
}

impl Collecting {
    /// Clicks what is to bring a file. An element that embeds one is saved instead.
    pub async fn click(&self, click: &Permit<'_, Click>) -> Result<()> {
        let handle = self.refs.handle(click.element.reference)?;
        self.pass_over_earlier().await?;
        match self.engine.call_on::<Option<String>>(&handle, "embeddedFile", json!([])).await? {
            Some(url) => self.save(click, &handle.world, &url).await,
            None => self.clicks.click(click).await,
        }
    }

    /// What is printed or shown now is not what a click that follows will bring.
    async fn pass_over_earlier(&self) -> Result<()> {
        self.tracker.lock().printed = None;
        let pass = async |world: Arc<World>| self.engine.call::<IgnoredAny>(&world, "passShownFiles", json!([])).await;
        self.frames.ask_each(&self.frames.all()?, pass).await?;
        Ok(())
    }

    pub async fn collect(&self, collect: &Permit<'_, Collect>) -> Result<()> {
        let printed = self.tracker.lock().printed.take();
        if let Some(printed) = printed {
            collect.clear().await?;
            return self.print(printed).await;
        }
        let ask = async |world: Arc<World>| self.engine.call::<Vec<String>>(&world, "newShownFiles", json!([])).await;
        let mut shown = Vec::new();
        for (world, urls) in self.frames.ask_each(&self.frames_to_look_in()?, ask).await? {
            shown.extend(urls.into_iter().map(|url| (world.clone(), url)));
        }
        match shown.as_slice() {
            [] => Ok(()),
            [(world, url)] => self.save(collect, world, url).await,
            _ => Err(ErrorCode::AmbiguousTarget.because(format!(
                "the page shows {} files; name the one that you want, as with the selector embed and nth",
                shown.len()
            ))),
        }
    }

    /// Those of the active tab and of the tabs that the op has opened, less those that wait for a page.
    fn frames_to_look_in(&self) -> Result<Vec<String>> {
        let mut frames = self.frames.all()?;
        let state = self.tracker.lock();
        for tab in state.tabs.iter().filter(|tab| state.new_tabs.contains(&tab.number) && tab.dialog.is_none()) {
            frames.extend(state.subtree(&tab.id));
        }
        frames.retain(|frame| !state.is_leaving(frame));
        Ok(frames)
    }

    async fn save<G>(&self, permit: &Permit<'_, G>, world: &Arc<World>, url: &str) -> Result<()>
    where
        G: Clone + Into<Gesture> + Sync,
    {
        let is_posted =
            self.tracker.lock().frames.get(&world.frame).is_some_and(|frame| frame.posted && frame.url == url);
        if is_posted {
            let message = "the file that is shown is the answer to a form, and would have to be asked for again; \
                           name the form's button in download";
            return Err(ErrorCode::NotActionable.because(message).not_retryable());
        }
        if url.starts_with("http") {
            permit.ask_for_part(Load::new(url.into())).await?.clear().await?;
        } else {
            permit.clear().await?;
        }
        self.tracker.begin_input(permit.progress());
        self.tracker.lock().expects_file = true;
        unless_replaced(self.engine.call::<IgnoredAny>(world, "saveShownFile", json!([url])).await)?;
        Ok(())
    }

    async fn print(&self, printed: Printed) -> Result<()> {
        let pdf = self.pdf_of(&printed).await?;
        if pdf.len() as u64 > self.max_bytes {
            return Err(too_large(&printed.title, self.max_bytes));
        }
        let guid = uuid::Uuid::new_v4().to_string();
        let file = self.folder.join(&guid);
        tokio::fs::create_dir_all(&self.folder).await?;
        tokio::fs::write(&file, pdf).await?;
        let title = printed.title.trim();
        let mut download = Download::default();
        download.name = format!("{:.100}.pdf", if title.is_empty() { "printed" } else { title });
        download.outcome = Some(Ok(file));
        self.tracker.lock().downloads.push(TrackedDownload { guid, download });
        Ok(())
    }

    /// The copy is shown at its own origin, so that its pictures come with the site's cookies.
    async fn pdf_of(&self, printed: &Printed) -> Result<Vec<u8>> {
        let _visit = self.visits.begin_in_own_tab().await?;
        let blank =
            if printed.origin.starts_with("http") { BlankPage::At(&printed.origin) } else { BlankPage::Neutral };
        let world = self.visits.go_to(blank).await?;
        let content = page::SetDocumentContentParams::new(world.frame.clone(), printed.html.clone());
        self.connection.send(&world.session, content).await?;
        let world = self.engine.top_world().await?;
        let loading = self.engine.call::<IgnoredAny>(&world, "readyToPrint", json!([]));
        if tokio::time::timeout(LOAD_LIMIT, loading).await.is_err() {
            self.tracker.lock().warn("some pictures or styles of what was printed did not load in time".into());
        }
        self.pictures.pdf().await
    }
}
