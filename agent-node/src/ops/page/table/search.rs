//! Brings a table back after a loop's item has left it, and turns it to the page that has a row.

use super::extract::{as_table, query_of_table};
use super::output::may_be_added;
use super::pager::Pager;
use super::redacting::CellRedactor;
use super::watcher::{Watcher, is_absence};
use crate::ops::page::context::PageContext;
use crate::ops::page::navigate::load_url;
use agent_spi::driver::{Rows, Table, TableQuery};
use agent_spi::ops::{ExtractList, ExtractTable, Params};
use agent_spi::{ErrorCode, Result};
use serde::{Deserialize, Serialize};

/// Where a table was last seen.
#[derive(Clone, Serialize, Deserialize)]
pub struct Whereabouts {
    url: String,
    tab: u32,
    /// Tabs with higher numbers have been opened since.
    last_tab: u32,
}

/// The table is the one that the request's own parameters name.
pub struct RowSearch {
    pub headings: Vec<String>,
    /// The row's text under some of its headings. Without it, any page will do.
    pub cells: Option<Vec<(String, String)>>,
    pub whereabouts: Option<Whereabouts>,
}

async fn whereabouts_now(page: &PageContext<'_>) -> Whereabouts {
    let tabs = page.browser.tabs().await;
    let tab = tabs.iter().find(|tab| tab.active).map_or(0, |active| active.tab);
    Whereabouts { url: page.browser.page().await.url, tab, last_tab: tabs.iter().map(|tab| tab.tab).max().unwrap_or(0) }
}

/// Closes the tabs that an item has opened, or they would soon fill the session.
async fn return_to_tab(page: &PageContext<'_>, before: &Whereabouts) -> Result<()> {
    let tabs = page.browser.tabs().await;
    let Some(own) = tabs.iter().find(|tab| tab.tab == before.tab) else { return Ok(()) };
    if !own.active {
        page.browser.switch_tab(own.tab).await?;
    }
    for opened in tabs.iter().filter(|tab| tab.tab > before.last_tab) {
        page.browser.close_tab(opened.tab).await?;
    }
    Ok(())
}

impl RowSearch {
    pub(in crate::ops::page) async fn find(&self, page: &PageContext<'_>) -> Result<Whereabouts> {
        let (op, query) = self.table_of(page)?;
        let Some(before) = &self.whereabouts else { return self.search(page, &op, &query).await };
        return_to_tab(page, before).await?;
        let has_moved = page.browser.page().await.url != before.url;
        let is_absent = Watcher::new(page, &op, query.clone()).shown().await.is_err_and(|error| is_absence(&error));
        // Loading its address comes straight to the page that the last row was on. But a query that is not in the
        // address would be lost, so a table that is still there is tried first.
        if !is_absent {
            match self.search(page, &op, &query).await {
                Err(error) if has_moved && is_absence(&error) => {}
                outcome => return outcome,
            }
        }
        load_url(page, &before.url).await?;
        self.search(page, &op, &query).await
    }

    fn table_of(&self, page: &PageContext<'_>) -> Result<(ExtractTable, TableQuery)> {
        let call = page.request.call();
        if call.op == ExtractList::NAME {
            return as_table(&ExtractList::parse(call.params.clone())?);
        }
        let op = ExtractTable::parse(call.params.clone())?;
        let mut query = query_of_table(&op);
        // The page of an item's details may have a table too.
        query.needed =
            self.headings.iter().filter(|heading| !heading.is_empty() && !may_be_added(heading)).cloned().collect();
        Ok((op, query))
    }

    /// Looks from the page that is shown to the last, and then from the first.
    async fn search(&self, page: &PageContext<'_>, op: &ExtractTable, query: &TableQuery) -> Result<Whereabouts> {
        let found = Watcher::new(page, op, query.clone()).find().await?;
        let Some(cells) = &self.cells else { return Ok(whereabouts_now(page).await) };
        let texts: Vec<_> = cells.iter().map(|(_, text)| text).collect();
        let gone = ErrorCode::ElementNotFound.because(format!(
            "the row {texts:.200?} is no longer in the table; if the site forgets the query, end the item's steps by making it again"
        ));
        let Some(mut table) = found.table else { return Err(gone) };
        let watcher = Watcher::new(page, op, query.clone()).following(&table);
        for is_from_first in [false, true] {
            let mut pager = None;
            if let Some(next) = &op.next {
                let pager = pager.insert(Pager::new(page, &watcher, next).await?);
                if is_from_first {
                    table = pager.rewind(watcher.shown().await?).await?;
                }
            }
            loop {
                if shows_row(page, &table, cells).await? {
                    return Ok(whereabouts_now(page).await);
                }
                let Some(pager) = &mut pager else { return Err(gone) };
                table = watcher.shown().await?;
                let Some(next) = pager.turn(table.clone(), rows_after(&table)).await? else { break };
                table = next;
            }
        }
        Err(gone)
    }
}

/// How many rows follow this page's, where the pager says so.
fn rows_after(table: &Table) -> Option<u64> {
    table.stated_total.zip(table.range).map(|(total, (_, last))| total.saturating_sub(last))
}

/// It reads no further than the row, so a grid that scrolls is left where that is drawn.
async fn shows_row(page: &PageContext<'_>, table: &Table, cells: &[(String, String)]) -> Result<bool> {
    let mut redactor = CellRedactor::new(page.session.egress().redactors());
    while let Some(mut batch) = page.browser.rows(table, !table.has_pager, page.progress()).await? {
        batch.rows.iter_mut().for_each(|row| redactor.redact(row));
        let headers = if batch.headers.is_empty() { &table.headers } else { &batch.headers };
        if (0..batch.rows.len()).any(|at| is_row(&batch, at, headers, cells)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A column that a result adds or renames is not among the page's, so its text is sought anywhere in the row.
fn is_row(batch: &Rows, at: usize, headers: &[String], cells: &[(String, String)]) -> bool {
    let row = &batch.rows[at];
    cells.iter().all(|(heading, text)| match headers.iter().position(|own| own == heading) {
        Some(column) => row.get(column).map_or("", String::as_str) == text,
        None if may_be_added(heading) && !heading.ends_with(" URL") => true,
        None => text.is_empty() || row.contains(text) || batch.links.get(at).is_some_and(|links| links.contains(text)),
    })
}
