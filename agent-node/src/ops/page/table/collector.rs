//! Takes in a table's rows, page after page, and writes them to a file.

use super::redacting::CellRedactor;
use super::sheet::Sheet;
use crate::ops::page::context::PageContext;
use agent_spi::Result;
use agent_spi::driver::{Rows, Table};
use agent_spi::results::TableRead;
use std::hash::{BuildHasher, RandomState};

/// The reply holds the rows as well as the file while they are no more than this.
const MAX_INLINE_BYTES: usize = 256 << 10;
/// The most totals, and the most notes, that are kept.
const MAX_ASIDE: usize = 100;
/// What a cell takes in JSON besides its text.
const CELL_OVERHEAD: usize = 3;

pub struct Collector {
    sheet: Sheet,
    redactor: CellRedactor,
    max_rows: u64,
    /// The result so far. It has no `rows` once there are too many.
    read: TableRead,
    bytes: usize,
    /// The totals as the page has them, so that each is kept once.
    totals_seen: Vec<Vec<String>>,
    /// A page has begun with the last row of the one before.
    seam_repeats: bool,
    /// There are rows beyond `maxRows`.
    is_cut: bool,
    /// The hashes of the rows of the page before, to know a "load more" that leaves them standing.
    page_before: Vec<u64>,
    hasher: RandomState,
}

impl Collector {
    pub fn new(sheet: Sheet, headers: Vec<String>, redactor: CellRedactor, max_rows: Option<u64>) -> Self {
        Self {
            sheet,
            redactor,
            max_rows: max_rows.unwrap_or(u64::MAX),
            read: TableRead::default().headers(headers).rows(Vec::new()),
            bytes: 0,
            totals_seen: Vec::new(),
            seam_repeats: false,
            is_cut: false,
            page_before: Vec::new(),
            hasher: RandomState::new(),
        }
    }

    pub fn rows(&self) -> u64 {
        self.read.row_count
    }

    pub fn pages(&self) -> u64 {
        self.read.pages
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// How many cells a secret was redacted from.
    pub fn cells_with_secret(&self) -> u64 {
        self.redactor.with_secret()
    }

    /// Notes that the table goes on. Returns whether `maxRows` ends the reading here.
    pub fn cut_if_full(&mut self) -> bool {
        self.is_cut |= self.rows() == self.max_rows;
        self.is_cut
    }

    /// Reads the page that is shown. Returns whether it had to be scrolled.
    pub async fn read_page(&mut self, page: &PageContext<'_>, table: &Table, probe: bool) -> Result<bool> {
        let mut hashes = Vec::new();
        // How many of its first rows are those of the page before.
        let mut standing = 0;
        let mut batches = 0;
        while !self.is_cut
            && let Some(rows) = page.browser.rows(table, probe, page.progress()).await?
        {
            let seen = hashes.len();
            hashes.extend(rows.rows.iter().map(|row| self.hasher.hash_one(row)));
            if seen == 0 {
                standing = self.standing_rows(table, &hashes);
                self.seam_repeats |= standing == 0 && !hashes.is_empty() && hashes.first() == self.page_before.last();
            }
            self.take(rows, standing.saturating_sub(seen))?;
            page.services.artifacts.check_room(self.bytes as u64)?;
            batches += 1;
        }
        self.page_before = hashes;
        self.read.pages += 1;
        Ok(batches > 1)
    }

    fn standing_rows(&self, table: &Table, first_hashes: &[u64]) -> usize {
        let has_grown = table.drawn > self.page_before.len();
        let begins_alike = first_hashes.iter().zip(&self.page_before).all(|(now, before)| now == before);
        if has_grown && begins_alike { self.page_before.len() } else { 0 }
    }

    fn take(&mut self, rows: Rows, skip: usize) -> Result<()> {
        for row in rows.rows.into_iter().skip(skip) {
            if self.cut_if_full() {
                break;
            }
            self.write(row)?;
        }
        for mut total in rows.totals {
            if self.totals_seen.len() < MAX_ASIDE && !self.totals_seen.contains(&total) {
                self.totals_seen.push(total.clone());
                self.redactor.redact(&mut total);
                self.read.totals.push(total);
            }
        }
        let mut notes = rows.notes;
        notes.truncate(MAX_ASIDE - self.read.notes.len());
        self.redactor.redact(&mut notes);
        self.read.notes.extend(notes);
        Ok(())
    }

    fn write(&mut self, mut row: Vec<String>) -> Result<()> {
        self.redactor.redact(&mut row);
        self.bytes += row.iter().map(|cell| cell.len() + CELL_OVERHEAD).sum::<usize>();
        self.sheet.write(&row)?;
        self.read.row_count += 1;
        if self.bytes > MAX_INLINE_BYTES {
            self.read.rows = None;
        }
        if let Some(rows) = &mut self.read.rows {
            rows.push(row);
        }
        Ok(())
    }

    pub fn warnings(&self) -> Vec<&'static str> {
        let warnings = [
            (
                self.seam_repeats,
                "a page begins with the last row of the one before; both were kept, but the data may have shifted",
            ),
            (self.redactor.changed() > 0, "secrets or masked data were struck from some cells"),
            (!self.read.notes.is_empty(), "rows that span the whole table are under notes, not among the rows"),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning).collect()
    }

    /// Ends the file. Returns what was read, and the ending of the file's name.
    pub fn finish(self) -> Result<(TableRead, &'static str)> {
        let redacted = Some(self.redactor.changed()).filter(|cells| *cells > 0);
        Ok((self.read.redacted_cells(redacted), self.sheet.finish()?))
    }
}
