//! Picks the main table among all frames, and fetches its rows in batches.

use super::Running;
use super::helper::Described;
use super::state::{Handle, World};
use agent_spi::driver::{Progress, Rows, Scope, Table};
use agent_spi::{ErrorCode, Result};
use serde::Deserialize;
use serde_json::json;
use std::{sync::Arc, time::Duration};

/// A request that stays open for longer is taken for a standing connection, and not for one that brings rows.
const LONG_POLL: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Candidate {
    id: u32,
    name: String,
    headers: Vec<String>,
    rows: usize,
    score: f64,
}

#[derive(Deserialize)]
struct Shown {
    next: Option<Described>,
    back: Option<Described>,
    #[serde(flatten)]
    table: Table,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Then {
    More,
    Scrolled,
    End,
}

#[derive(Deserialize)]
struct Batch {
    #[serde(flatten)]
    rows: Rows,
    then: Then,
}

impl Running {
    pub(super) async fn main_table(&self, scope: Scope<'_>, like: &[String]) -> Result<Table> {
        let (world, element) = self.scope(scope).await?;
        let frames = if element.is_some() { vec![world.frame.clone()] } else { self.state.lock().family(&world.frame) };
        let search = |world: Arc<World>| async move {
            // Later pages are found where the first was.
            if like.is_empty() {
                self.reveal(&world).await?;
            }
            self.call::<Vec<Candidate>>(&world, "findTables", json!([element])).await
        };
        let found = self.in_frames(&frames, search).await?;
        let mut all: Vec<_> = found
            .into_iter()
            .flat_map(|(world, tables)| tables.into_iter().map(move |table| (world.clone(), table)))
            .collect();
        if all.iter().any(|(_, table)| table.headers == like) {
            all.retain(|(_, table)| table.headers == like);
        }
        all.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
        let element = |world: &Arc<World>, table: &Candidate| {
            self.element(
                world,
                Described { id: table.id, role: "table".into(), name: table.name.clone(), ..Described::default() },
            )
        };
        let (world, best) = match &all[..] {
            [] => {
                return Err(
                    ErrorCode::ElementNotFound.because("no table is shown there; take a snapshot to see what is")
                );
            }
            [(_, best), (_, second), ..] if best.score < 2.0 * second.score => {
                let list = |(world, table): &(Arc<World>, Candidate)| {
                    format!(
                        "{} with {} rows under {:.200}",
                        element(world, table),
                        table.rows,
                        table.headers.join(" | ")
                    )
                };
                let listed: Vec<_> = all.iter().take(8).map(list).collect();
                return Err(ErrorCode::AmbiguousTarget.because(format!(
                    "no table is plainly the main one; pick one by ref or selector: {}",
                    listed.join("; ")
                )));
            }
            [(world, best), ..] => (world, best),
        };
        let mut table = self.with_controls(world, self.call(world, "tableState", json!([best.id])).await?);
        (table.element, table.headers) = (element(world, best), best.headers.clone());
        if let Some(frame) =
            self.owners(&world.frame).await?.first().filter(|_| !table.has_pager && table.stated_total.is_none())
        {
            let outer = self.with_controls(&frame.world, self.call_on(frame, "pagerAround", json!([])).await?);
            if outer.has_pager {
                (table.has_pager, table.stated_total, table.page, table.page_count) =
                    (true, outer.stated_total, outer.page, outer.page_count);
                (table.next, table.back) = (outer.next, outer.back);
            }
        }
        let mut state = self.state.lock();
        table.awaits_server =
            state.requests.values().any(|request| request.answered.is_none() && request.began.elapsed() < LONG_POLL);
        state.table_read = false;
        Ok(table)
    }

    fn with_controls(&self, world: &Arc<World>, Shown { next, back, mut table }: Shown) -> Table {
        [table.next, table.back] = [next, back].map(|control| control.map(|control| self.element(world, control)));
        table
    }

    pub(super) async fn next_rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        if self.state.lock().table_read {
            return Ok(None);
        }
        let handle: Handle = self.handle(table.element.reference)?;
        self.state.lock().begin_action();
        let batch: Batch = self.call_on(&handle, "nextRows", json!([probe])).await?;
        if batch.then == Then::Scrolled && self.loads_end(progress.within(Duration::MAX)).await {
            self.settle_in(Some(&handle.world), progress).await;
        }
        self.state.lock().table_read = batch.then == Then::End;
        Ok(Some(batch.rows))
    }
}
