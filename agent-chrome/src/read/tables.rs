//! Picks the main table among all frames, and fetches its rows in batches.

use crate::engine::answers::Described;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::find::frames::Frames;
use crate::state::frame::World;
use crate::state::tracker::Tracker;
use crate::wait::settling::Settling;
use agent_spi::driver::{Element, Progress, Rows, Scope, Table};
use agent_spi::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A request that stays open for longer is taken for a standing connection, and not for one that brings rows.
const LONG_POLL: Duration = Duration::from_secs(60);
/// The main table scores at least this many times as much as any other.
const CLEAR_LEAD: f64 = 2.0;
/// The most tables that an error lists.
const MAX_LISTED: usize = 8;

/// A table as the engine first tells of it.
#[derive(Deserialize)]
struct Outline {
    id: u32,
    name: String,
    headers: Vec<String>,
    rows: usize,
    /// How much it looks like the page's main table.
    score: f64,
}

struct Candidate {
    world: Arc<World>,
    outline: Outline,
}

impl Candidate {
    fn has(&self, heading: &String) -> bool {
        self.outline.headers.contains(heading)
    }

    /// Whether it could be mistaken for `other` on a later visit. A heading with a digit, such as a month, may differ then.
    fn is_twin_of(&self, other: &Self) -> bool {
        let mut lasting = other.outline.headers.iter().filter(|heading| !heading.contains(char::is_numeric));
        lasting.all(|heading| self.has(heading))
    }
}

/// What a table, or only a pager, shows now.
#[derive(Deserialize)]
struct Shown {
    next: Option<Described>,
    back: Option<Described>,
    #[serde(flatten)]
    table: Table,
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
    /// The table last found has given its last rows.
    is_at_end: AtomicBool,
}

impl TableReader {
    pub fn new(
        tracker: &Tracker,
        engine: &Engine,
        refs: &Refs,
        revealer: &Revealer,
        frames: &Frames,
        settling: &Settling,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            revealer: revealer.clone(),
            frames: frames.clone(),
            settling: settling.clone(),
            is_at_end: AtomicBool::new(false),
        }
    }

    pub async fn main_table(&self, scope: Scope<'_>, needed: &[String], like: &[String]) -> Result<Table> {
        // Later pages are found where the first was, with nothing new to reveal.
        let is_first_page = like.is_empty();
        let candidates = self.candidates(scope, is_first_page).await?;
        let main = self.pick(&candidates, needed, like)?;

        let shown = self.engine.call(&main.world, "tableState", json!([main.outline.id])).await?;
        let mut table = self.with_controls(&main.world, shown);
        table.element = self.element_of(main);
        table.headers.clone_from(&main.outline.headers);
        let others = candidates.iter().filter(|other| !std::ptr::eq(*other, main));
        table.twins = others.filter(|other| other.is_twin_of(main)).count();
        if !table.has_pager && table.stated_total.is_none() {
            self.take_pager_around_frame(&main.world, &mut table).await?;
        }
        table.awaits_server = self.awaits_server();
        self.is_at_end.store(false, Ordering::Relaxed);
        Ok(table)
    }

    pub async fn next_rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        if self.is_at_end.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let handle = self.refs.handle(table.element.reference)?;
        self.tracker.lock().begin_action();
        let batch: Batch = self.engine.call_on(&handle, "nextRows", json!([probe])).await?;
        if batch.then == Then::Scrolled {
            let loaded_more = self.settling.wait_for_loads(progress.within(Duration::MAX)).await;
            if loaded_more {
                self.settling.settle_in(&handle.world, progress).await;
            }
        }
        self.is_at_end.store(batch.then == Then::End, Ordering::Relaxed);
        Ok(Some(batch.rows))
    }

    /// All the tables in `scope`, the best first.
    async fn candidates(&self, scope: Scope<'_>, reveal: bool) -> Result<Vec<Candidate>> {
        let root = self.frames.root_of(scope).await?;
        let frames = match root.element {
            Some(_) => vec![root.world.frame.clone()],
            None => self.tracker.lock().subtree(&root.world.frame),
        };
        let answers = self.frames.ask_each(&frames, |world| self.outlines(world, root.element, reveal)).await?;
        let mut candidates = Vec::new();
        for (world, outlines) in answers {
            candidates.extend(outlines.into_iter().map(|outline| Candidate { world: world.clone(), outline }));
        }
        candidates.sort_by(|a, b| b.outline.score.total_cmp(&a.outline.score));
        Ok(candidates)
    }

    async fn outlines(&self, world: Arc<World>, element: Option<u32>, reveal: bool) -> Result<Vec<Outline>> {
        if reveal {
            self.revealer.reveal(&world).await?;
        }
        self.engine.call(&world, "findTables", json!([element])).await
    }

    fn pick<'a>(&self, candidates: &'a [Candidate], needed: &[String], like: &[String]) -> Result<&'a Candidate> {
        let mut fitting: Vec<_> = candidates.iter().collect();
        fitting.retain(|candidate| needed.iter().all(|heading| candidate.has(heading)));
        if fitting.iter().any(|candidate| candidate.outline.headers == like) {
            fitting.retain(|candidate| candidate.outline.headers == like);
        }
        match fitting[..] {
            [] => Err(self.none_fits(candidates, needed)),
            [best, second, ..] if best.outline.score < CLEAR_LEAD * second.outline.score => {
                let listed = self.list(fitting);
                Err(ErrorCode::AmbiguousTarget
                    .because(format!("no table is plainly the main one; pick one by ref or selector: {listed}")))
            }
            [best, ..] => Ok(best),
        }
    }

    /// Names a heading that is missing from the table that comes closest.
    fn none_fits(&self, candidates: &[Candidate], needed: &[String]) -> Error {
        let lacks = candidates.iter().map(|candidate| missing_from(candidate, needed));
        let fewest = lacks.min_by_key(Vec::len).unwrap_or_default();
        let Some(missing) = fewest.first() else {
            return ErrorCode::ElementNotFound.because("no table is shown there; take a snapshot to see what is");
        };
        let listed = self.list(candidates);
        ErrorCode::ElementNotFound.because(format!(
            "no table has all the headings that are needed: {missing:?} is missing; the tables there are {listed}"
        ))
    }

    fn list<'a>(&self, candidates: impl IntoIterator<Item = &'a Candidate>) -> String {
        let mut listed = Vec::new();
        for candidate in candidates.into_iter().take(MAX_LISTED) {
            let element = self.element_of(candidate);
            let headings = candidate.outline.headers.join(" | ");
            listed.push(format!("{element} with {} rows under {headings:.200}", candidate.outline.rows));
        }
        listed.join("; ")
    }

    fn element_of(&self, candidate: &Candidate) -> Element {
        let Outline { id, name, .. } = &candidate.outline;
        let described = Described { id: *id, role: "table".into(), name: name.clone(), ..Described::default() };
        self.refs.element(&candidate.world, described)
    }

    fn with_controls(&self, world: &Arc<World>, shown: Shown) -> Table {
        let mut table = shown.table;
        table.next = shown.next.map(|control| self.refs.element(world, control));
        table.back = shown.back.map(|control| self.refs.element(world, control));
        table
    }

    /// A table in a frame may be paged from the page around it.
    async fn take_pager_around_frame(&self, world: &World, table: &mut Table) -> Result<()> {
        let owners = self.frames.owners(&world.frame).await?;
        let Some(owner) = owners.first() else { return Ok(()) };
        let shown = self.engine.call_on(owner, "pagerAround", json!([])).await?;
        let outer = self.with_controls(&owner.world, shown);
        if outer.has_pager {
            table.has_pager = true;
            table.pager_proven = outer.pager_proven;
            table.stated_total = outer.stated_total;
            table.page = outer.page;
            table.page_count = outer.page_count;
            table.next = outer.next;
            table.back = outer.back;
        }
        Ok(())
    }

    fn awaits_server(&self) -> bool {
        let state = self.tracker.lock();
        state.requests.values().any(|request| request.answered.is_none() && request.began.elapsed() < LONG_POLL)
    }
}

fn missing_from<'a>(candidate: &Candidate, needed: &'a [String]) -> Vec<&'a String> {
    needed.iter().filter(|heading| !candidate.has(heading)).collect()
}
