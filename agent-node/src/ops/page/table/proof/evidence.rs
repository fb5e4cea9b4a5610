//! What was seen while a table was read, for and against its being whole.

use agent_spi::driver::{Rows, Sign, Source, Table};
use agent_spi::ops::SignName;

/// Where the reading has stopped.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Ending {
    /// It broke off, or has not ended yet.
    #[default]
    Unfinished,
    /// The pager leads no further.
    LastPage,
    NoPager,
    /// There are other pages, and the caller wants only this one.
    OtherPages,
    /// At `maxRows`.
    Cut,
}

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub rows: u64,
    /// How many of the rows are children in a tree. A total may leave them out.
    pub nested_rows: u64,
    /// The totals and notes, which ARIA counts as rows too.
    pub other_rows: u64,
    pub pages: u64,
    /// Some rows were brought by scrolling.
    pub was_scrolled: bool,
    pub ending: Ending,
    pub given_total: Option<u64>,
    pub stated_total: Option<u64>,
    pub page_count: Option<u64>,
    pub announced_rows: Option<u64>,
    pub source: Option<Source>,
    /// The rows add up to a grand total.
    pub adds_up: bool,
    /// At most one of each name.
    pub signs: Vec<Sign>,
    /// The number, and the range of rows, of the last page that was read.
    pub last_number: Option<u64>,
    pub last_range: Option<(u64, u64)>,
    /// Pages have been read, and none has had a row.
    pub has_only_empty_pages: bool,
}

impl Evidence {
    pub fn add_sign(&mut self, sign: Sign) {
        if self.signs.iter().all(|earlier| earlier.name != sign.name) {
            self.signs.push(sign);
        }
    }

    pub fn total(&self) -> Option<u64> {
        self.given_total.or(self.stated_total)
    }

    /// Whether the rows are as many as `total`, with or without the children in a tree.
    pub fn matches(&self, total: u64) -> bool {
        total == self.rows || total == self.rows.saturating_sub(self.nested_rows)
    }

    /// How many rows a known total still lacks. One that has been passed says nothing of where the end is.
    pub fn rows_left(&self) -> Option<u64> {
        let top_rows = self.rows.saturating_sub(self.nested_rows);
        let total = self.total()?;
        if self.matches(total) { Some(0) } else { total.checked_sub(top_rows) }
    }

    /// Takes the total that a page states, before its rows are read.
    pub fn note_total(&mut self, now: Option<u64>) {
        // With "load more", what is stated may be what is shown so far.
        if let (Some(first), Some(now)) = (self.stated_total, now)
            && first != now
            && !self.matches(first)
            && self.given_total.is_none()
        {
            let detail = format!("the page said {first} rows and now says {now}, so its data changed meanwhile");
            self.add_sign(Sign::new(SignName::Total, detail));
        }
        self.stated_total = now.or(self.stated_total);
    }

    /// `is_new` says that none of the rows has been read before.
    pub fn note_batch(&mut self, batch: &Rows, is_new: bool) {
        // Rows that are left standing are counted again with the new ones.
        self.nested_rows = batch.nested + if is_new { self.nested_rows } else { 0 };
        self.source = batch.source.clone().or(self.source.take());
        batch.signs.iter().cloned().for_each(|sign| self.add_sign(sign));
    }

    /// Takes a page once its rows have been read. With `in_order`, it must follow the one before, or be the first.
    pub fn note_page(&mut self, table: &Table, in_order: bool) {
        if let Some(detail) = self.gap_before(table).filter(|_| in_order) {
            self.add_sign(Sign::new(SignName::Pages, detail));
        }
        // What only may be a pager matters where no other page follows, and the start only at the start.
        self.signs.retain(|sign| sign.name != SignName::Pager);
        let is_first = self.pages == 0;
        for sign in table.signs.iter().filter(|sign| is_first || sign.name != SignName::Start) {
            self.add_sign(sign.clone());
        }
        self.pages += 1;
        self.last_number = table.page;
        self.last_range = table.range;
        self.has_only_empty_pages = self.rows == 0;
        self.page_count = table.page_count.max(table.last_number).or(self.page_count);
        self.announced_rows = table.announced_rows;
    }

    fn gap_before(&self, table: &Table) -> Option<String> {
        let due = self.last_number.unwrap_or(self.pages) + 1;
        if let Some(number) = table.page.filter(|number| *number != due && (self.pages, *number) != (0, 0)) {
            return Some(format!("page {number} came in place of page {due}"));
        }
        // A query that fails may empty the first page, and leave a pager that works.
        let is_later_page = table.page > Some(1) || table.back.is_some();
        if self.has_only_empty_pages && is_later_page && table.drawn > 0 {
            return Some("the first page had no rows, though the next has some".into());
        }
        let (first, _) = table.range?;
        let due = self.last_range.map_or(1, |(_, last)| last + 1);
        // "Load more" keeps the first row, and some pagers count from 0.
        let fits = first <= 1 || first == due || (self.pages > 0 && self.last_range.is_none());
        (!fits).then(|| format!("a page began with row {first} in place of row {due}"))
    }
}
