//! Finds a table or a list, and fetches its rows in batches.

use super::responses::Responses;
use super::table_choice::{Candidate, Outline, pick};
use crate::engine::answers::Described;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::find::frames::Frames;
use crate::state::frame::World;
use crate::state::journal::LONG_POLL;
use crate::state::tracker::Tracker;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::driver::{Element, Jump, Pending, Progress, Rows, Scope, Sign, Table, TableQuery};
use agent_spi::ops::SignName;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long the rows that scrolling has asked for may take.
const MORE_ROWS_LIMIT: Duration = Duration::from_secs(15);
/// An answer that the page does not read stops counting without an event.
const RECHECK: Duration = Duration::from_millis(200);

/// What a table, or only a pager, shows now.
#[derive(Deserialize)]
struct Shown {
    next: Option<Described>,
    back: Option<Described>,
    jump: Option<ShownJump>,
    #[serde(flatten)]
    table: Table,
}

#[derive(Deserialize)]
struct ShownJump {
    field: Described,
    go: Option<Described>,
    #[serde(flatten)]
    jump: Jump,
}

#[derive(Deserialize)]
struct Batch {
    #[serde(flatten)]
    rows: Rows,
    then: Then,
}

/// What follows a batch.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Then {
    More,
    /// The engine has scrolled, which may have sent a request for more rows.
    Scrolled,
    End,
}

pub struct TableReader {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
    revealer: Revealer,
    frames: Frames,
    settling: Settling,
    responses: Responses,
    uses_adapters: bool,
    /// The table last found has given its last rows.
    is_at_end: AtomicBool,
    /// This reading has given no row yet.
    is_at_start: AtomicBool,
}

impl TableReader {
    pub fn new(
        tracker: &Tracker,
        engine: &Engine,
        refs: &Refs,
        revealer: &Revealer,
        frames: &Frames,
        responses: Responses,
        uses_adapters: bool,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            revealer: revealer.clone(),
            frames: frames.clone(),
            settling: Settling::new(tracker, engine, refs),
            responses,
            uses_adapters,
            is_at_end: AtomicBool::new(false),
            is_at_start: AtomicBool::new(true),
        }
    }

    pub async fn main_table(&self, scope: Scope<'_>, query: &TableQuery) -> Result<Table> {
        if query.shape.is_none() {
            self.responses.begin();
            self.is_at_start.store(true, Relaxed);
        }
        let candidates = self.candidates(scope, query).await?;
        // A row that only says "no data" is a row too.
        if query.shape.is_none() && candidates.iter().all(|candidate| candidate.outline.rows <= 1) {
            self.responses.look_for_refusals(&self.frames.all()?).await;
        }
        let main = pick(&candidates, query, &self.refs)?;

        let shown = self.state_of(main, query).await?;
        let mut table = self.with_controls(&main.world, shown);
        table.element = main.element(&self.refs);
        table.headers.clone_from(&main.outline.headers);
        table.shape.clone_from(&main.outline.shape);
        let others = candidates.iter().filter(|other| !std::ptr::eq(*other, main));
        table.twins = others.filter(|other| other.is_twin_of(main)).count();
        if !table.has_pager && table.stated_total.is_none() {
            self.take_pager_around_frame(&main.world, query, &mut table).await?;
        }
        table.awaits_server = self.awaits_server();
        self.is_at_end.store(false, Relaxed);
        Ok(table)
    }

    async fn state_of(&self, main: &Candidate, query: &TableQuery) -> Result<Shown> {
        let shown: Shown = self.engine.call(&main.world, "tableState", json!([main.outline.id])).await?;
        if shown.next.is_some() || query.shape.is_none() {
            return Ok(shown);
        }
        // A pager that is drawn anew has new listeners, and only those may show that its controls work.
        self.revealer.reveal(&main.world).await?;
        self.engine.call(&main.world, "tableState", json!([main.outline.id])).await
    }

    pub async fn next_rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        if self.is_at_end.load(Relaxed) {
            return Ok(None);
        }
        let handle = self.refs.handle(table.element.reference)?;
        self.tracker.lock().begin_action();
        let Batch { mut rows, then } = self.engine.call_on(&handle, "nextRows", json!([probe])).await?;
        if !rows.rows.is_empty() {
            let is_start = self.is_at_start.swap(false, Relaxed);
            rows.source = self.responses.source_of(&handle.world.frame, &rows.rows, is_start).await;
            // Scrolling and paging will send requests that hide this one.
            if is_start {
                rows.signs.extend(self.failed_query());
            }
        }
        if then == Then::Scrolled {
            let loaded_more = self.settling.wait_for_loads(progress.within(Duration::MAX)).await;
            if !self.wait_for_query(progress).await? {
                rows.signs.push(Sign::new(SignName::Request, "scrolling has sent a request that has had no answer"));
            }
            if loaded_more {
                self.settling.settle_in(&handle.world, progress).await;
            }
        }
        if then == Then::End {
            self.responses.look_for_refusals(&self.frames.all()?).await;
        }
        self.is_at_end.store(then == Then::End, Relaxed);
        Ok(Some(rows))
    }

    pub fn failed_query(&self) -> Option<Sign> {
        let failure = self.responses.failed_query(&self.frames.all().ok()?, !self.is_at_start.load(Relaxed))?;
        Some(Sign::new(SignName::Request, format!("{failure}, so rows may be old or missing")))
    }

    /// Settling gives up on a request sooner than a list's next rows may take. Returns whether none is open any more.
    async fn wait_for_query(&self, progress: &Progress) -> Result<bool> {
        let (frames, end) = (self.frames.all()?, progress.within(MORE_ROWS_LIMIT));
        while self.tracker.lock().journal.has_open_query(&frames, Instant::now()) {
            if Instant::now() >= end {
                return Ok(false);
            }
            let _ = tokio::time::timeout(RECHECK, self.tracker.next_change()).await;
        }
        Ok(true)
    }

    pub async fn folded(&self, table: &Table, is_first: bool) -> Result<Option<Element>> {
        let handle = self.refs.handle(table.element.reference)?;
        let control: Option<Described> = self.engine.call_on(&handle, "nextFolded", json!([is_first])).await?;
        Ok(control.map(|control| self.refs.element(&handle.world, control)))
    }

    pub async fn stated_count(&self, element: &Element) -> Result<Option<u64>> {
        self.engine.call_on(&self.refs.handle(element.reference)?, "countStatedBy", json!([])).await
    }

    /// The timers are asked for first, since one that has just run may have sent a request.
    pub async fn pending(&self) -> Result<Pending> {
        let frames = self.frames.all()?;
        let ask = async |world: Arc<World>| self.engine.call::<f64>(&world, "timeToLastTimer", json!([])).await;
        let times = self.frames.ask_each(&frames, ask).await?;
        if self.tracker.lock().journal.has_open_query(&frames, Instant::now()) {
            return Ok(Pending::Query);
        }
        Ok(if times.iter().any(|(_, ms)| *ms > 0.0) { Pending::Timer } else { Pending::Nothing })
    }

    /// All the tables in `scope`, the best first.
    async fn candidates(&self, scope: Scope<'_>, query: &TableQuery) -> Result<Vec<Candidate>> {
        let root = self.frames.root_of(scope).await?;
        let frames = match root.element {
            Some(_) => vec![root.world.frame.clone()],
            None => self.tracker.lock().subtree(&root.world.frame),
        };
        let answers = self.frames.ask_each(&frames, |world| self.outlines(world, root.element, query)).await?;
        let mut candidates = Vec::new();
        for (world, outlines) in answers {
            candidates.extend(outlines.into_iter().map(|outline| Candidate { world: world.clone(), outline }));
        }
        candidates.sort_by(|a, b| b.outline.score.total_cmp(&a.outline.score));
        Ok(candidates)
    }

    async fn outlines(&self, world: Arc<World>, element: Option<u32>, query: &TableQuery) -> Result<Vec<Outline>> {
        // Later pages are found where the first was.
        if query.shape.is_none() {
            self.revealer.reveal(&world).await?;
        }
        self.engine.call(&world, "findTables", json!([element, self.for_engine(query)])).await
    }

    fn for_engine(&self, query: &TableQuery) -> Value {
        let fields = query.fields.iter();
        let fields = fields
            .map(|(heading, field)| json!({"heading": heading, "target": field.target, "attribute": field.attribute}));
        let mut keys = json!(query);
        keys["fields"] = fields.collect();
        keys["adapters"] = self.uses_adapters.into();
        keys
    }

    fn with_controls(&self, world: &Arc<World>, shown: Shown) -> Table {
        let element = |control| self.refs.element(world, control);
        let mut table = shown.table;
        table.next = shown.next.map(element);
        table.back = shown.back.map(element);
        if let Some(ShownJump { field, go, mut jump }) = shown.jump {
            jump.field = element(field);
            jump.go = go.map(element);
            table.jump = Some(jump);
        }
        for sign in &mut table.signs {
            sign.detail = self.refs.put_into(world, &sign.detail);
        }
        table
    }

    /// A table in a frame may be paged from the page around it.
    async fn take_pager_around_frame(&self, world: &World, query: &TableQuery, table: &mut Table) -> Result<()> {
        let owners = self.frames.owners(&world.frame).await?;
        let Some(owner) = owners.first() else { return Ok(()) };
        if query.shape.is_none() {
            self.revealer.reveal(&owner.world).await?;
        }
        let shown = self.engine.call_on(owner, "pagerAround", json!([table.drawn, self.for_engine(query)])).await?;
        let outer = self.with_controls(&owner.world, shown);
        table.signs.extend(outer.signs);
        if outer.has_pager {
            table.has_pager = true;
            table.pager_proven = outer.pager_proven;
            table.stated_total = outer.stated_total;
            table.page = outer.page;
            table.page_count = outer.page_count;
            table.last_number = outer.last_number;
            table.range = outer.range;
            table.next = outer.next;
            table.back = outer.back;
            table.jump = outer.jump;
        }
        Ok(())
    }

    fn awaits_server(&self) -> bool {
        let state = self.tracker.lock();
        state.requests.values().any(|request| request.answered.is_none() && request.began.elapsed() < LONG_POLL)
    }
}
