//! Turns a table's pages.

use super::jumping::jump_to;
use super::watcher::{Awaited, DUE, LAG, Watcher, at_once, incomplete, is_absence, is_at_last_number};
use crate::ops::page::context::PageContext;
use agent_spi::browser::gesture::{Click, Purpose};
use agent_spi::driver::{Element, Table};
use agent_spi::ops::{Button, Next};
use agent_spi::{ErrorCode, Result, Target};
use std::{collections::HashSet, time::Duration};
use tokio::time::Instant;

pub struct Pager<'a> {
    page: &'a PageContext<'a>,
    watcher: &'a Watcher<'a>,
    /// The control that the caller has named, in a form that outlasts a page.
    named: Option<Target>,
    /// Some page has shown that the controls which were found are this table's own pager.
    is_proven: bool,
    /// The digests of the pages that have been read.
    seen: HashSet<String>,
    turned: u64,
    /// The most rows that a page has had.
    fullest: usize,
}

/// What is known of whether another page follows.
#[derive(Clone, Copy)]
struct Outlook {
    /// By the total of rows, or else by the number of pages.
    more_expected: Option<bool>,
    /// Only the number of pages says that there are more.
    only_by_pages: bool,
    /// This page has fewer rows than an earlier one.
    is_short: bool,
}

impl<'a> Pager<'a> {
    pub async fn new(page: &'a PageContext<'a>, watcher: &'a Watcher<'a>, next: &Next) -> Result<Self> {
        let named = match next {
            Next::Target(target) if target.reference.is_some() => {
                let control = page.browser.resolve(target, page.progress()).await?;
                Some(page.browser.lasting(&control).await?)
            }
            Next::Target(target) => Some((**target).clone()),
            _ => None,
        };
        Ok(Self { page, watcher, named, is_proven: false, seen: HashSet::new(), turned: 0, fullest: 0 })
    }

    fn awaited(&self, number: Option<u64>, is_due: bool) -> Awaited {
        let patience = self.named.as_ref().and_then(|named| named.wait_ms).map_or(DUE, Duration::from_millis);
        Awaited { number, is_due, patience }
    }

    /// Why a control that was found, and not named, would be clicked. The policy treats the two kinds differently.
    fn purpose_of_found(&mut self, table: &Table) -> Purpose {
        self.is_proven |= table.pager_proven;
        if self.is_proven { Purpose::TurnPage } else { Purpose::TryPager }
    }

    async fn click(&self, control: &Element, purpose: Purpose) -> Result<()> {
        let click = Click::new(control.clone(), Button::Left, 1, purpose);
        self.page.browser.click(self.page.permit(click).await?).await
    }

    /// Goes back to the first page.
    pub async fn rewind(&mut self, mut table: Table) -> Result<Table> {
        while let Some(back) = table.back.clone()
            && self.seen.insert(table.digest.clone())
        {
            let purpose = self.purpose_of_back(&table).await?;
            if purpose == Purpose::TryPager && table.stated_total == Some(table.drawn as u64) {
                // All the rows are here, so that "Back" is something else's.
                break;
            }
            self.click(&back, purpose).await?;
            table = match self.watcher.changed_from(&table, self.awaited(None, table.page.is_some())).await? {
                Some(earlier) => earlier,
                // This was the first page already, but the click may have had it drawn anew.
                None => self.watcher.shown().await?,
            };
        }
        if let Some(jump) = table.jump.as_ref().filter(|_| table.page.is_some_and(|number| number > 1)) {
            jump_to(self.page, jump, 1).await?;
            table = self.watcher.changed_from(&table, self.awaited(Some(1), true)).await?.unwrap_or(table);
        }
        if let Some(number) = table.page.filter(|number| *number > 1) {
            let why = format!("the table is at page {number}, and no way to its first page was found; go there first");
            return Err(incomplete(why));
        }
        self.seen = HashSet::from([table.digest.clone()]);
        Ok(table)
    }

    /// A caller who names the way on vouches for the way back that stands beside it.
    async fn purpose_of_back(&mut self, table: &Table) -> Result<Purpose> {
        if self.named.is_some() {
            let named = self.control(table).await?.map(|control| control.reference);
            if named.is_some() && named == table.next.as_ref().map(|found| found.reference) {
                return Ok(Purpose::Act);
            }
        }
        Ok(self.purpose_of_found(table))
    }

    /// The control that leads on, if it is there and does not look spent.
    async fn control(&self, table: &Table) -> Result<Option<Element>> {
        let Some(named) = &self.named else { return Ok(table.next.clone()) };
        match self.page.browser.resolve(&at_once(named), self.page.progress()).await {
            Ok(mut control) => {
                control.patience = named.wait();
                Ok(Some(control).filter(|control| !control.dimmed))
            }
            // A pager is often drawn both above and below its table.
            Err(error)
                if error.code == ErrorCode::AmbiguousTarget
                    && named.selector.is_none()
                    && (table.next.is_some() || table.has_pager) =>
            {
                Ok(table.next.clone())
            }
            Err(error) if is_absence(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Goes to the next page; `None` after the last. `rows_left` is how many rows a known total still lacks.
    pub async fn turn(&mut self, table: Table, rows_left: Option<u64>) -> Result<Option<Table>> {
        let pages_left = table.page_count.map(|count| table.page.unwrap_or(self.turned + 1) < count);
        let outlook = Outlook {
            more_expected: rows_left.map(|left| left > 0).or(pages_left),
            only_by_pages: rows_left.is_none() && pages_left == Some(true),
            is_short: table.drawn < self.fullest,
        };
        if pages_left == Some(false) && outlook.more_expected != Some(true) {
            return Ok(None);
        }
        self.fullest = self.fullest.max(table.drawn);
        let Some((table, control)) = self.click_next(table, outlook).await? else { return Ok(None) };
        self.turned += 1;

        let is_blind_jump = table.jump.as_ref().is_some_and(|jump| jump.field == control);
        let looks_like_a_pager = table.next.is_some() || (control.role != "generic" && !is_blind_jump);
        let is_due = outlook.more_expected.unwrap_or(!outlook.is_short && looks_like_a_pager);
        let awaited = self.awaited(table.page.map(|number| number + 1), is_due);
        let Some(next) = self.watcher.changed_from(&table, awaited).await? else {
            return if is_due {
                Err(incomplete(format!("{control} was clicked, and the rows did not change")))
            } else {
                Ok(None)
            };
        };
        if next.drawn == 0 {
            let is_past_the_end = !is_due || (next.says_empty && next.next.is_none());
            return if is_past_the_end {
                Ok(None)
            } else {
                Err(incomplete(format!("the next page has no rows, and says {:?}", next.notice)))
            };
        }
        if self.seen.contains(&next.digest) && next.page <= table.page {
            let has_wrapped = is_at_last_number(&table) && outlook.more_expected != Some(true);
            return if !is_due || has_wrapped {
                Ok(None)
            } else {
                Err(incomplete("next led to a page that had already been read"))
            };
        }
        let expected = rows_left.map_or(self.fullest, |left| self.fullest.min(left as usize));
        let next = self.watcher.filled(next, expected).await?;
        self.seen.insert(next.digest.clone());
        Ok(Some(next))
    }

    /// Clicks the way on. Returns the table as it was then, and the control; `None` if there is no way on.
    async fn click_next(&mut self, mut table: Table, outlook: Outlook) -> Result<Option<(Table, Element)>> {
        let began = Instant::now();
        let all_read = outlook.more_expected == Some(false);
        loop {
            let purpose = if self.named.is_some() { Purpose::Act } else { self.purpose_of_found(&table) };
            match self.control(&table).await? {
                Some(_) if all_read && purpose == Purpose::TryPager => return Ok(None),
                Some(control) if all_read && control.role == "generic" && table.next.is_none() => return Ok(None),
                Some(control) => match self.click(&control, purpose).await {
                    Ok(()) => return Ok(Some((table, control))),
                    // The pager was drawn anew just then.
                    Err(error) if error.code == ErrorCode::StaleRef && began.elapsed() < DUE => {}
                    Err(error) => return Err(error),
                },
                None if let Some(jump) = table.jump.as_ref().filter(|_| self.may_jump(&table, outlook)) => {
                    jump_to(self.page, jump, table.page.unwrap_or(self.turned + 1) + 1).await?;
                    let field = jump.field.clone();
                    return Ok(Some((table, field)));
                }
                None if began.elapsed() < LAG && self.control_may_come(&table, outlook) => {
                    self.page.browser.changed(LAG).await;
                }
                None if !all_read && (table.next.is_some() || outlook.only_by_pages) => {
                    return Err(incomplete("the pager shows more pages, and next finds no control that leads on"));
                }
                None => return Ok(None),
            }
            table = self.watcher.shown().await?;
        }
    }

    /// Where nothing says that there are more pages, a box is tried only if the pager has no control that could say so.
    fn may_jump(&self, table: &Table, outlook: Outlook) -> bool {
        self.named.is_none() && outlook.more_expected.unwrap_or(!outlook.is_short && table.back.is_none())
    }

    /// The pager may be drawn, or enabled again, a moment after the rows.
    fn control_may_come(&self, table: &Table, outlook: Outlook) -> bool {
        let has_pages = table.has_pager || self.turned > 0;
        outlook.more_expected.unwrap_or(table.next.is_some() || (has_pages && !outlook.is_short))
    }
}
