//! Takes in a table's rows, page after page, and keeps them with what was seen on the way.

use super::proof::Evidence;
use super::redacting::CellRedactor;
use super::spool::{Line, Row, Spool};
use crate::ops::page::context::PageContext;
use agent_spi::Result;
use agent_spi::driver::{Rows, Table};
use agent_spi::ops::ExtractTable;
use std::hash::{BuildHasher, RandomState};

/// What a cell takes in JSON besides its text.
pub const CELL_OVERHEAD: usize = 3;

pub struct Collector {
    pub spool: Spool,
    pub redactor: CellRedactor,
    pub evidence: Evidence,
    /// As the page has them. A list may gain some on a later page.
    pub headers: Vec<String>,
    /// A page has begun with the last row of the one before.
    pub seam_repeats: bool,
    /// There are rows beyond `maxRows`.
    is_cut: bool,
    max_rows: u64,
    keeps_links: bool,
    /// The places of the columns that `key` names.
    key: Vec<usize>,
    bytes: usize,
    /// The hashes of the rows of the page before, to know a "load more" that leaves them standing.
    page_before: Vec<u64>,
    hasher: RandomState,
}

impl Collector {
    pub fn new(spool: Spool, headers: Vec<String>, redactor: CellRedactor, op: &ExtractTable, key: Vec<usize>) -> Self {
        Self {
            spool,
            redactor,
            evidence: Evidence::default(),
            headers,
            seam_repeats: false,
            is_cut: false,
            max_rows: op.max_rows.unwrap_or(u64::MAX),
            keeps_links: op.links == Some(true),
            key,
            bytes: 0,
            page_before: Vec::new(),
            hasher: RandomState::new(),
        }
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Notes that the table goes on. Returns whether `maxRows` ends the reading here.
    pub fn cut_if_full(&mut self) -> bool {
        self.is_cut |= self.evidence.rows == self.max_rows;
        self.is_cut
    }

    /// Reads the page that is shown. Returns whether it may have been scrolled.
    pub async fn read_page(&mut self, page: &PageContext<'_>, table: &Table, probe: bool) -> Result<bool> {
        let mut hashes = Vec::new();
        // How many of its first rows are those of the page before.
        let mut standing = 0;
        let mut batches = 0;
        while !self.is_cut
            && let Some(rows) = page.browser.rows(table, probe, page.progress()).await?
        {
            let seen = hashes.len();
            hashes.extend(rows.rows.iter().map(|row| self.hash_of(row.iter().filter(|cell| !cell.is_empty()))));
            if seen == 0 {
                standing = self.standing_rows(table, &hashes);
                self.seam_repeats |= standing == 0 && !hashes.is_empty() && hashes.first() == self.page_before.last();
            }
            self.take(rows, standing.saturating_sub(seen))?;
            page.services.artifacts.check_room(self.bytes as u64)?;
            batches += 1;
        }
        self.page_before = hashes;
        self.spool.push(&Line::PageEnd)?;
        // A plain page gives its rows in one batch, and its end in another.
        Ok(batches > 2)
    }

    fn hash_of<'a>(&self, cells: impl Iterator<Item = &'a String>) -> u64 {
        self.hasher.hash_one(cells.collect::<Vec<_>>())
    }

    fn standing_rows(&self, table: &Table, first_hashes: &[u64]) -> usize {
        let has_grown = table.drawn > self.page_before.len();
        // A cell such as "2 minutes ago" may have changed meanwhile.
        let alike = first_hashes.iter().zip(&self.page_before).filter(|(now, before)| now == before).count();
        let begins_alike = alike * 2 > first_hashes.len().min(self.page_before.len());
        if has_grown && begins_alike { self.page_before.len() } else { 0 }
    }

    fn take(&mut self, batch: Rows, skip: usize) -> Result<()> {
        self.evidence.note_batch(&batch, skip == 0);
        if batch.is_scrolled {
            self.evidence.was_scrolled = true;
            self.spool.push(&Line::Scroll)?;
        }
        let places = self.places_of(&batch.headers);
        let mut asides = asides_of(&batch).into_iter().skip_while(|(before, _)| *before < skip).peekable();
        for (at, cells) in batch.rows.iter().enumerate().skip(skip) {
            if self.cut_if_full() {
                break;
            }
            while let Some((_, line)) = asides.next_if(|(before, _)| *before <= at) {
                self.write_aside(line)?;
            }
            let links = batch.links.get(at).filter(|links| !links.is_empty());
            let links = links.map(|links| self.arranged(links, &places)).unwrap_or_default();
            self.write_row(self.arranged(cells, &places), links)?;
        }
        asides.try_for_each(|(_, line)| self.write_aside(line))
    }

    /// Where a batch's columns stand among all; `None` if they are the same.
    fn places_of(&mut self, headers: &[String]) -> Option<Vec<usize>> {
        if headers.is_empty() || headers == self.headers {
            return None;
        }
        let mut places = Vec::new();
        for heading in headers {
            let known = (0..self.headers.len()).find(|at| self.headers[*at] == *heading && !places.contains(at));
            places.push(known.unwrap_or(self.headers.len()));
            if known.is_none() {
                self.headers.push(heading.clone());
            }
        }
        Some(places)
    }

    fn arranged(&self, cells: &[String], places: &Option<Vec<usize>>) -> Vec<String> {
        let Some(places) = places else { return cells.to_vec() };
        let mut arranged = vec![String::new(); self.headers.len()];
        for (cell, place) in cells.iter().zip(places) {
            arranged[*place].clone_from(cell);
        }
        arranged
    }

    fn write_row(&mut self, mut cells: Vec<String>, mut links: Vec<String>) -> Result<()> {
        let key = (!self.key.is_empty()).then(|| self.hash_of(self.key.iter().filter_map(|at| cells.get(*at))));
        let changed_before = self.redactor.changed();
        self.redactor.redact(&mut cells);
        let is_redacted = self.redactor.changed() > changed_before;
        if !self.keeps_links {
            links.clear();
        }
        self.redactor.redact(&mut links);
        self.bytes += cells.iter().chain(&links).map(|cell| cell.len() + CELL_OVERHEAD).sum::<usize>();
        self.evidence.rows += 1;
        self.spool.push(&Line::Row(Row { cells, links, key, is_redacted }))
    }

    fn write_aside(&mut self, mut line: Line) -> Result<()> {
        match &mut line {
            Line::Total(_, cells) => self.redactor.redact(cells),
            Line::Note(text) => self.redactor.redact(std::slice::from_mut(text)),
            _ => {}
        }
        self.evidence.other_rows += 1;
        self.spool.push(&line)
    }
}

/// A batch's totals and notes in their order, each with how many of the rows come before it.
fn asides_of(batch: &Rows) -> Vec<(usize, Line)> {
    let mut asides = Vec::new();
    for (at, cells) in batch.totals.iter().enumerate() {
        let (before, kind) = batch.total_places.get(at).copied().unwrap_or((batch.rows.len(), Default::default()));
        asides.push((before, Line::Total(kind, cells.clone())));
    }
    for (at, text) in batch.notes.iter().enumerate() {
        asides.push((batch.note_places.get(at).copied().unwrap_or(batch.rows.len()), Line::Note(text.clone())));
    }
    asides.sort_by_key(|(before, _)| *before);
    asides
}
