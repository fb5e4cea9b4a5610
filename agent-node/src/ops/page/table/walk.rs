//! One reading of a table: page after page, until the last one or until the caller has enough.

use super::collector::Collector;
use super::pager::Pager;
use super::proof::Ending;
use super::watcher::{Watcher, incomplete};
use crate::ops::page::context::PageContext;
use agent_spi::browser::gesture::{Click, Purpose};
use agent_spi::driver::{Sign, Table};
use agent_spi::ops::{Button, SignName};
use agent_spi::results::TableProgress;
use agent_spi::{ErrorCode, Result};
use std::time::Duration;

pub struct Walk<'a> {
    pub page: &'a PageContext<'a>,
    pub watcher: &'a Watcher<'a>,
    /// `None` if the caller wants only the page that is shown.
    pub pager: Option<Pager<'a>>,
    pub collector: &'a mut Collector,
    /// Folded rows are opened.
    pub unfolds: bool,
}

impl Walk<'_> {
    /// Reads from `table` on, within the request's time.
    pub async fn read(&mut self, table: Table) -> Result<()> {
        let end = self.page.progress().within(Duration::MAX);
        let Ok(ending) = tokio::time::timeout_at(end.into(), self.read_all(table)).await else {
            return Err(incomplete("timeoutMs ran out; raise it, or use a run"));
        };
        self.collector.evidence.ending = ending?;
        Ok(())
    }

    async fn read_all(&mut self, mut table: Table) -> Result<Ending> {
        let first_total = table.stated_total;
        loop {
            table = self.read_page(table).await?;
            let evidence = &self.collector.evidence;
            let (rows_left, pages) = (evidence.rows_left(), evidence.pages);
            let number = table.page.unwrap_or(pages);
            let has_later_pages = table.next.is_some() || table.page_count.is_some_and(|count| number < count);
            let at_the_end = if table.has_pager || pages > 1 { Ending::LastPage } else { Ending::NoPager };
            if self.collector.is_cut() {
                return Ok(Ending::Cut);
            }
            let Some(pager) = &mut self.pager else {
                let is_first_page =
                    number <= 1 && table.back.is_none() && table.range.is_none_or(|(first, _)| first <= 1);
                return Ok(if is_first_page && !has_later_pages { at_the_end } else { Ending::OtherPages });
            };
            if rows_left.map_or(has_later_pages, |left| left > 0) && self.collector.cut_if_full() {
                return Ok(Ending::Cut);
            }
            // On one page, a total that is met may only be that page's own count. Here some pagers lead back to the first.
            if rows_left == Some(0) && pages > 1 && table.stated_total == first_total {
                return Ok(Ending::LastPage);
            }
            match pager.turn(table, rows_left).await? {
                Some(next) => table = next,
                None => return Ok(at_the_end),
            }
        }
    }

    /// Returns the table as it is afterwards.
    async fn read_page(&mut self, mut table: Table) -> Result<Table> {
        let (drawn_folded, nested_before) = (table.drawn, self.collector.evidence.nested_rows);
        if self.unfolds && table.may_be_folded && self.unfold(&table).await? {
            table = self.watcher.shown().await?;
        }
        let evidence = &mut self.collector.evidence;
        evidence.note_total(table.stated_total);
        let drawn_so_far = evidence.rows + table.drawn as u64;
        let is_page_longer = table.range.is_some_and(|(first, last)| last.saturating_sub(first) >= table.drawn as u64);
        let may_grow =
            is_page_longer || (!table.has_pager && evidence.total().is_none_or(|total| drawn_so_far < total));

        let as_it_came = table.clone();
        if self.collector.read_page(self.page, &table, may_grow).await? {
            table = self.watcher.shown().await?;
        }
        // A list that is scrolled may state the range of the rows in view.
        let mut seen = table.clone();
        seen.range = as_it_came.range.filter(|_| as_it_came.has_pager);
        seen.page = as_it_came.page;
        let evidence = &mut self.collector.evidence;
        // What unfolding has added are children, however little they are indented.
        let unfolded = as_it_came.drawn.saturating_sub(drawn_folded) as u64;
        evidence.nested_rows = evidence.nested_rows.max(nested_before + unfolded);
        evidence.stated_total = table.stated_total.or(evidence.stated_total);
        evidence.note_page(&seen, self.pager.is_some());
        self.report_progress();
        Ok(table)
    }

    /// Opens the folded rows that are drawn. Returns whether there were any.
    async fn unfold(&mut self, table: &Table) -> Result<bool> {
        let mut is_first = true;
        while let Some(control) = self.page.browser.folded(table, is_first).await? {
            is_first = false;
            let click = Click::new(control.clone(), Button::Left, 1, Purpose::TryPager);
            match self.page.permit(click).await {
                Ok(permit) => self.page.browser.click(permit).await?,
                Err(error) if error.code == ErrorCode::PolicyDenied => {
                    let detail = format!("{control} may hide rows, and reading may not click it; unfold them first");
                    self.collector.evidence.add_sign(Sign::new(SignName::Collapsed, detail));
                    break;
                }
                Err(error) => return Err(error),
            }
            self.watcher.until_idle().await?;
        }
        Ok(!is_first)
    }

    fn report_progress(&self) {
        if let Some(run) = self.page.request.run() {
            let evidence = &self.collector.evidence;
            let progress = TableProgress::default().pages(evidence.pages).row_count(evidence.rows);
            (run.report)(progress.total(evidence.total()));
        }
    }
}
