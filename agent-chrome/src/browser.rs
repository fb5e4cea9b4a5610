//! One running browser. Only this file sees all the parts: it puts them together, and gives each method of the traits
//! to the part that does the work.

use crate::act::aiming::Aiming;
use crate::act::checks::Checks;
use crate::act::choices::Choices;
use crate::act::clicks::Clicks;
use crate::act::controls::Controls;
use crate::act::dialogs::Dialogs;
use crate::act::fields::Fields;
use crate::act::filling::Filling;
use crate::act::jobs::{Hands, Jobs};
use crate::act::keyboard::Keyboard;
use crate::act::mouse::Mouse;
use crate::act::native_lists::NativeLists;
use crate::act::navigation::Navigation;
use crate::act::relay::Relaying;
use crate::act::scripts::Scripts;
use crate::act::scrolling::Scrolling;
use crate::act::uploads::{Choosers, Uploads};
use crate::cdp::connection::Connection;
use crate::cdp::process::Process;
use crate::collecting::Collecting;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::find::finder::{Finder, Wanted};
use crate::find::frames::Frames;
use crate::find::inspector::Inspector;
use crate::input::send::Input;
use crate::logins::LoginKeeper;
use crate::read::pictures::Pictures;
use crate::read::responses::Responses;
use crate::read::tables::TableReader;
use crate::read::text::{Style, TextReader};
use crate::state::tracker::Tracker;
use crate::tabs::TabList;
use crate::tracking::downloads::folder_of;
use crate::visits::Visits;
use crate::wait::active_page::ActivePage;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use crate::watching::Watching;
use agent_spi::browser::gesture::{
    AnswerDialog, Check, Choose, Click, Collect, Drag, Evaluate, Fill, Hover, Load, Press, Purpose, Relay, Scroll,
    Travel, Type, Upload,
};
use agent_spi::browser::{Acting, Finding, Logins, Pages, Permit, Reading, Tabs, Viewing};
use agent_spi::driver::{
    Aim, Chosen, Chunk, Dialog, Download, Element, Host, Launch, News, Offstage, Page, Pending, Picture, Progress,
    Reach, Rows, Scope, Scrolled, Seen, Sign, Tab, Table, TableQuery, Usage,
};
use agent_spi::ops::{Budget, Screenshot};
use agent_spi::{Hints, Result, Target};
use async_trait::async_trait;
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::task::AbortOnDropHandle;

pub struct RunningBrowser {
    process: Arc<Process>,
    /// The task that reads the browser's events, which ends when this is dropped.
    _pump: AbortOnDropHandle<()>,
    tracker: Tracker,
    page: ActivePage,
    changes: Changes,
    settling: Settling,
    tabs: TabList,
    navigation: Navigation,
    finder: Finder,
    inspector: Inspector,
    clicks: Clicks,
    mouse: Mouse,
    keyboard: Keyboard,
    filling: Filling,
    choices: Choices,
    checks: Checks,
    uploads: Uploads,
    collecting: Collecting,
    scrolling: Scrolling,
    dialogs: Dialogs,
    scripts: Scripts,
    relaying: Relaying,
    watching: Watching,
    text: TextReader,
    tables: TableReader,
    pictures: Pictures,
    logins: LoginKeeper,
}

impl RunningBrowser {
    pub fn new(
        process: &Arc<Process>,
        pump: AbortOnDropHandle<()>,
        connection: &Connection,
        tracker: &Tracker,
        host: &Arc<dyn Host>,
        launch: &Launch,
        uses_adapters: bool,
    ) -> Self {
        let input = Input::new(connection, tracker);
        let refs = Refs::new(tracker, host);
        let engine = Engine::new(connection, tracker, &refs);
        let revealer = Revealer::new(connection, tracker, &engine);
        let frames = Frames::new(tracker, &engine, &refs);

        let page = ActivePage::new(tracker, &engine);
        let changes = Changes::new(&engine);
        let settling = Settling::new(tracker, &engine, &refs);

        let tabs = TabList::new(connection, tracker, &engine, launch.max_tabs);
        let navigation = Navigation::new(connection, tracker, &input, &tabs, &settling, launch.headed);
        let dialogs = Dialogs::new(tracker, &input, &settling, host);
        let visits = Visits::new(connection, tracker, &engine, &tabs, &navigation);
        let pictures = Pictures::new(connection, tracker, &engine, &refs, &revealer, &frames);

        let aiming = Aiming::new(&engine, &refs, &frames);
        let clicks = Clicks::new(tracker, &input, &aiming, &changes, &settling);
        let controls = Controls::new(tracker, &engine, &refs);
        let fields = Fields::new(tracker, &input, &engine, &controls, &changes, &settling);
        let native_lists = NativeLists::new(tracker, &engine, &controls, &changes, &settling);
        let mouse = Mouse::new(tracker, &input, &aiming, &frames, &changes, &settling, launch.viewport);
        let keyboard = Keyboard::new(tracker, &input, &engine, &controls, &settling);
        let hands = Hands {
            clicks: clicks.clone(),
            mouse: mouse.clone(),
            keyboard: keyboard.clone(),
            fields: fields.clone(),
            native_lists: native_lists.clone(),
        };
        let jobs = Jobs::new(&engine, &frames, &controls, &settling, hands);
        let choosers = Choosers::new(connection, tracker, &clicks, launch.headed);

        Self {
            finder: Finder::new(tracker, &engine, &refs, &revealer, &frames),
            inspector: Inspector::new(tracker, &engine, &refs, &revealer, &frames),
            filling: Filling::new(&controls, &fields, &jobs),
            choices: Choices::new(&engine, &controls, native_lists, &jobs),
            checks: Checks::new(&engine, &controls, &clicks, &changes),
            uploads: Uploads::new(tracker, &input, &engine, &controls, &settling, choosers),
            scrolling: Scrolling::new(tracker, &engine, &frames, &settling),
            scripts: Scripts::new(connection, tracker, &input, &page, &settling),
            relaying: Relaying::new(tracker, &input, &engine, &frames, &dialogs),
            watching: Watching::new(tracker, &engine, &revealer),
            text: TextReader::new(tracker, &engine, &refs, &revealer, &frames, host),
            tables: TableReader::new(
                tracker,
                &engine,
                &refs,
                &revealer,
                &frames,
                Responses::new(connection, tracker),
                uses_adapters,
            ),
            logins: LoginKeeper::new(connection, tracker, &engine, &frames, &visits),
            collecting: Collecting {
                connection: connection.clone(),
                tracker: tracker.clone(),
                engine,
                refs,
                frames,
                clicks: clicks.clone(),
                visits,
                pictures: pictures.clone(),
                folder: folder_of(launch),
                max_bytes: launch.max_download_bytes,
            },
            pictures,
            process: process.clone(),
            _pump: pump,
            tracker: tracker.clone(),
            page,
            changes,
            settling,
            tabs,
            navigation,
            clicks,
            mouse,
            keyboard,
            dialogs,
        }
    }

    /// An action ends once the short timers that it has set have run.
    async fn with_timers<T>(&self, progress: &Progress, action: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = action.await?;
        self.settling.wait_for_timers(progress).await;
        Ok(outcome)
    }

    /// It only saves time later, so its failure is none of the browser's.
    pub async fn rehearse(&self) {
        if let Err(error) = self.tabs.rehearse().await {
            tracing::debug!(%error, "the engine's rehearsal has failed");
        }
    }
}

#[async_trait]
impl Pages for RunningBrowser {
    async fn navigate(&self, load: Permit<'_, Load>) -> Result<Option<u16>> {
        self.navigation.load(&load).await
    }

    async fn history(&self, travel: Permit<'_, Travel>) -> Result<Option<u16>> {
        self.watching.note_travel(travel.step);
        self.navigation.travel(&travel).await
    }

    async fn page(&self) -> Page {
        self.page.describe().await
    }

    async fn news(&self) -> News {
        self.tabs.take_news().await
    }

    fn downloads(&self) -> Vec<Download> {
        self.tracker.lock().downloads.iter().map(|tracked| tracked.download.clone()).collect()
    }

    async fn collect(&self, collect: &Permit<'_, Collect>) -> Result<()> {
        self.collecting.collect(collect).await
    }

    fn dialog(&self) -> Option<Dialog> {
        let state = self.tracker.lock();
        let tab = state.active_tab().ok()?;
        tab.dialog.clone().or_else(|| Some(tab.login_prompt.as_ref()?.dialog.clone()))
    }

    async fn changed(&self, at_most: Duration) {
        self.changes.next_within(at_most).await;
    }

    async fn settle(&self, progress: &Progress) {
        self.settling.settle(progress).await;
        // This may be the middle of an op, so the page is not kept for the reply.
        self.tracker.lock().settled_page = None;
    }
}

#[async_trait]
impl Tabs for RunningBrowser {
    async fn tabs(&self) -> Vec<Tab> {
        self.tabs.list().await
    }

    async fn new_tab(&self) -> Result<()> {
        self.tabs.open().await
    }

    async fn switch_tab(&self, tab: u32) -> Result<()> {
        self.tabs.switch_to(tab).await
    }

    async fn close_tab(&self, tab: u32) -> Result<()> {
        self.tabs.close(tab).await
    }
}

#[async_trait]
impl Finding for RunningBrowser {
    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element> {
        Ok(self.finder.resolve(target, Wanted::Element, progress).await?.0)
    }

    async fn resolve_with_hints(&self, target: &Target, progress: &Progress) -> Result<(Element, Option<Hints>)> {
        let (element, hints) = self.finder.resolve(target, Wanted::WithHints, progress).await?;
        let hints = if hints.is_some() { hints } else { self.hints(&element).await };
        Ok((element, hints))
    }

    async fn is_redrawn(&self, reference: u64) -> bool {
        self.finder.is_redrawn(reference).await
    }

    async fn focused(&self) -> Result<Element> {
        self.finder.focused().await
    }

    async fn is_visible(&self, target: &Target) -> Result<bool> {
        self.finder.is_visible(target).await
    }

    async fn reach(&self, element: &Element) -> Result<Reach> {
        self.inspector.reach(element).await
    }

    async fn lasting(&self, element: &Element) -> Result<Target> {
        self.inspector.lasting_target(element).await
    }

    async fn aim(&self, element: &Element, usage: Usage) -> Result<Aim> {
        self.inspector.aim(element, usage).await
    }

    async fn hints(&self, element: &Element) -> Option<Hints> {
        self.inspector.hints(element).await.ok()
    }

    async fn find_by_hints(&self, target: &Target) -> Result<Option<Element>> {
        self.finder.find_by_hints(target).await
    }
}

#[async_trait]
impl Acting for RunningBrowser {
    async fn click(&self, click: Permit<'_, Click>) -> Result<()> {
        match click.purpose {
            Purpose::Act => self.with_timers(click.progress(), self.clicks.click(&click)).await,
            Purpose::GetFile => self.collecting.click(&click).await,
            // The reader of a table waits for timers itself, and only until its rows have changed.
            _ => self.clicks.click(&click).await,
        }
    }

    async fn hover(&self, hover: Permit<'_, Hover>) -> Result<()> {
        self.with_timers(hover.progress(), self.mouse.hover(&hover)).await
    }

    async fn fill(&self, fill: Permit<'_, Fill>) -> Result<Option<String>> {
        self.with_timers(fill.progress(), self.filling.fill(&fill)).await
    }

    async fn select(&self, choose: Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        self.with_timers(choose.progress(), self.choices.choose(&choose)).await
    }

    async fn check(&self, check: Permit<'_, Check>) -> Result<()> {
        self.with_timers(check.progress(), self.checks.check(&check)).await
    }

    async fn press(&self, press: Permit<'_, Press>) -> Result<()> {
        self.with_timers(press.progress(), self.keyboard.press(&press)).await
    }

    async fn type_text(&self, typing: Permit<'_, Type>) -> Result<Option<String>> {
        self.keyboard.type_text(&typing).await
    }

    async fn scroll(&self, scroll: Permit<'_, Scroll>) -> Result<Scrolled> {
        self.scrolling.scroll(&scroll).await
    }

    async fn drag(&self, drag: Permit<'_, Drag>) -> Result<()> {
        self.with_timers(drag.progress(), self.mouse.drag(&drag)).await
    }

    async fn upload(&self, upload: Permit<'_, Upload>) -> Result<()> {
        self.with_timers(upload.progress(), self.uploads.upload(&upload)).await
    }

    async fn answer_dialog(&self, answer: Permit<'_, AnswerDialog>) -> Result<()> {
        self.with_timers(answer.progress(), self.dialogs.answer(&answer)).await
    }

    async fn evaluate(&self, evaluate: Permit<'_, Evaluate>) -> Result<Value> {
        self.scripts.evaluate(&evaluate).await
    }
}

#[async_trait]
impl Reading for RunningBrowser {
    async fn snapshot(&self, scope: Scope<'_>, find: Option<&str>, budget: &Budget) -> Result<Chunk> {
        self.text.read(scope, Style::Snapshot, find, budget).await
    }

    async fn text(&self, scope: Scope<'_>, budget: &Budget) -> Result<Chunk> {
        self.text.read(scope, Style::Plain, None, budget).await
    }

    async fn table(&self, scope: Scope<'_>, query: &TableQuery) -> Result<Table> {
        self.tables.main_table(scope, query).await
    }

    async fn folded(&self, table: &Table, is_first: bool) -> Result<Option<Element>> {
        self.tables.folded(table, is_first).await
    }

    async fn stated_count(&self, element: &Element) -> Result<Option<u64>> {
        self.tables.stated_count(element).await
    }

    fn failed_query(&self) -> Option<Sign> {
        self.tables.failed_query()
    }

    async fn pending(&self) -> Pending {
        // A page that cannot be asked fails at the next look, which says why.
        self.tables.pending().await.unwrap_or(Pending::Nothing)
    }

    async fn rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        self.tables.next_rows(table, probe, progress).await
    }
}

#[async_trait]
impl Viewing for RunningBrowser {
    async fn screenshot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture> {
        self.pictures.screenshot(element, options).await
    }

    async fn pdf(&self) -> Result<Vec<u8>> {
        self.pictures.pdf().await
    }

    async fn frame(&self, outlined: Option<&Element>) -> Result<Vec<u8>> {
        self.pictures.live_frame(outlined).await
    }

    async fn open_list(&self) -> Vec<String> {
        self.relaying.open_list().await
    }

    async fn modals(&self) -> Vec<String> {
        self.relaying.modals().await
    }

    async fn offstage(&self) -> Offstage {
        self.relaying.offstage().await
    }

    async fn watch_person(&self, watches: bool) -> Result<()> {
        if watches {
            self.watching.watch().await
        } else {
            self.watching.unwatch().await
        }
        Ok(())
    }

    async fn keep_watching(&self) {
        self.watching.keep_up().await;
    }

    fn take_seen(&self) -> Vec<Seen> {
        self.watching.take_seen()
    }

    async fn relay(&self, relay: Permit<'_, Relay>) -> Result<()> {
        self.relaying.relay(&relay).await
    }
}

#[async_trait]
impl Logins for RunningBrowser {
    async fn export_login(&self) -> Result<Value> {
        self.logins.export().await
    }

    async fn import_login(&self, login: &Value) -> Result<()> {
        self.logins.import(login).await
    }
}

#[async_trait]
impl agent_spi::browser::Process for RunningBrowser {
    fn is_alive(&self) -> bool {
        !self.tracker.lock().browser_gone
    }

    fn memory(&self) -> Option<u64> {
        self.process.memory()
    }

    async fn close(&self) {
        self.process.kill().await;
    }
}
