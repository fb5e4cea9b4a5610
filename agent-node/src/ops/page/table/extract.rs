//! The op itself: finds the table, walks its pages, checks the count, and keeps the file.

use super::collector::Collector;
use super::pager::Pager;
use super::redacting::CellRedactor;
use super::replay::make_replayable;
use super::sheet::Sheet;
use super::total::given_total;
use super::watcher::{Watcher, incomplete};
use crate::blocking;
use crate::ops::page::context::{PageContext, PageOp};
use agent_spi::Result;
use agent_spi::driver::Table;
use agent_spi::ops::ExtractTable;
use agent_spi::results::{TableProgress, TableRead};
use std::{path::Path, time::Duration};

/// Where the reading has stopped.
#[derive(PartialEq)]
enum Stopped {
    AtTheEnd,
    /// The caller asked for less than there is.
    Early,
}

/// One reading of a table, from its first page on.
struct Walk<'a> {
    page: &'a PageContext<'a>,
    watcher: &'a Watcher<'a>,
    /// `None` if the caller wants only the page that is shown.
    pager: Option<Pager<'a>>,
    collector: Collector,
    total: Option<u64>,
    /// The total is the caller's, and not the page's.
    total_is_given: bool,
}

impl Walk<'_> {
    async fn read_all(&mut self, mut table: Table) -> Result<Stopped> {
        loop {
            self.note_stated_total(&table)?;
            let drawn_so_far = self.collector.rows() + table.drawn as u64;
            let may_grow = !table.has_pager && self.total.is_none_or(|total| drawn_so_far < total);
            let was_scrolled = self.collector.read_page(self.page, &table, may_grow).await?;
            if was_scrolled {
                table = self.watcher.shown().await?;
            }
            self.report_progress();

            let rows_left = self.total.map(|total| total.saturating_sub(self.collector.rows()));
            let number = table.page.unwrap_or(self.collector.pages());
            let has_later_pages = table.next.is_some() || table.page_count.is_some_and(|count| number < count);
            let Some(pager) = &mut self.pager else {
                let is_only_page = !has_later_pages && table.page.is_none_or(|page| page == 1) && table.back.is_none();
                let is_whole = !self.collector.is_cut() && (rows_left == Some(0) || is_only_page);
                return Ok(if is_whole { Stopped::AtTheEnd } else { Stopped::Early });
            };
            let goes_on = rows_left.map_or(has_later_pages, |left| left > 0);
            if self.collector.is_cut() || (goes_on && self.collector.cut_if_full()) {
                return Ok(Stopped::Early);
            }
            match pager.turn(table, rows_left).await? {
                Some(next) => table = next,
                None => return Ok(Stopped::AtTheEnd),
            }
        }
    }

    fn note_stated_total(&mut self, table: &Table) -> Result<()> {
        let Some(now) = table.stated_total.filter(|_| !self.total_is_given) else { return Ok(()) };
        // With "load more", what is stated may be what is shown so far.
        if let Some(first) = self.total.filter(|first| *first != now && *first != self.collector.rows()) {
            return Err(incomplete(format!(
                "the page said {first} rows and now says {now}, so its data changed meanwhile"
            )));
        }
        self.total = Some(now);
        Ok(())
    }

    fn report_progress(&self) {
        if let Some(run) = self.page.request.run() {
            let progress = TableProgress::default().pages(self.collector.pages()).row_count(self.collector.rows());
            (run.report)(progress.total(self.total));
        }
    }

    /// Reads within the request's time, and checks the count.
    async fn read_checked(&mut self, table: Table) -> Result<Stopped> {
        let end = self.page.progress().within(Duration::MAX);
        let Ok(stopped) = tokio::time::timeout_at(end.into(), self.read_all(table)).await else {
            return Err(incomplete("timeoutMs ran out; raise it, or use a run"));
        };
        let stopped = stopped?;
        self.check_unaltered()?;
        let must_match = stopped == Stopped::AtTheEnd || (self.total_is_given && !self.collector.is_cut());
        match self.total {
            Some(total) if must_match && total != self.collector.rows() => {
                Err(incomplete(format!("the total is {total}")))
            }
            _ => Ok(stopped),
        }
    }

    /// Nobody reads a run's result before it is used, so a run takes no table that a secret has altered.
    fn check_unaltered(&self) -> Result<()> {
        let cells = self.collector.cells_with_secret();
        if cells == 0 || self.page.request.run().is_none() {
            return Ok(());
        }
        Err(incomplete(format!("a password or secret was redacted from {cells} of the cells")))
    }

    fn warnings(&self, stopped: &Result<Stopped>) -> Vec<&'static str> {
        let mut warnings = Vec::from_iter(self.pager.as_ref().and_then(Pager::warning));
        warnings.extend(self.collector.warnings());
        if *stopped == Ok(Stopped::Early) && !self.collector.is_cut() {
            warnings.push(r#"the table has other pages; next: "auto" reads them all"#);
        }
        warnings
    }
}

/// Makes an artifact of what was read, whether or not that is all.
fn keep(walk: Walk<'_>, op: &ExtractTable, draft: &Path, stopped: Result<Stopped>) -> Result<TableRead> {
    let (read, ending) = walk.collector.finish()?;
    let stem = op.file_name.as_deref().unwrap_or("table").trim_end_matches(&format!(".{ending}"));
    let mark = if stopped.is_err() { ".incomplete" } else { "" };
    let (artifacts, session) = (&walk.page.services.artifacts, walk.page.session);
    let artifact = artifacts.adopt(&session.owner().id, session.id(), &format!("{stem}{mark}.{ending}"), draft)?;
    let read = read.artifact(artifacts.view(&artifact)).total(walk.total).complete(stopped == Ok(Stopped::AtTheEnd));
    let Err(error) = stopped else { return Ok(read) };
    let (rows, pages, why) = (read.row_count, read.pages, error.message);
    let message = format!("{rows} rows were read from {pages} pages, but {why}; the result holds what was read");
    Err(incomplete(message).showing(&read))
}

/// Reads from `table` on. Returns the outcome with its warnings.
async fn read(
    page: &PageContext<'_>,
    op: &ExtractTable,
    found: &Table,
) -> Result<(Result<TableRead>, Vec<&'static str>)> {
    let watcher = Watcher::of(page, op, found);
    let mut table = found.clone();
    let mut pager = None;
    if let Some(next) = &op.next {
        table = pager.insert(Pager::new(page, &watcher, next).await?).rewind(table).await?;
    }
    let total = given_total(page, op.total.as_ref()).await?;

    let mut redactor = CellRedactor::new(page.session.egress().redactors());
    let mut headers = table.headers.clone();
    redactor.redact(&mut headers);
    let draft = page.services.artifacts.draft()?;
    let sheet = Sheet::begin(op.format, draft.path(), &headers)?;
    let collector = Collector::new(sheet, headers, redactor, op.max_rows);
    let mut walk = Walk { page, watcher: &watcher, pager, collector, total, total_is_given: total.is_some() };
    let stopped = walk.read_checked(table).await;
    let warnings = walk.warnings(&stopped);
    Ok((blocking::in_place(|| keep(walk, op, draft.path(), stopped)), warnings))
}

impl PageOp for ExtractTable {
    type Own = TableRead;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<TableRead> {
        let table = Watcher::find(page, self).await?;
        if table.awaits_server {
            page.warn("a request of the page is still open, so the rows may be those from before it");
        }
        make_replayable(page, self, &table).await;
        let (outcome, warnings) = read(page, self, &table).await?;
        for warning in warnings {
            page.warn(warning);
        }
        outcome
    }
}
