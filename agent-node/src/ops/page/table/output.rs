//! The columns of the result, with groups and links, and the file and reply that hold them.

use super::collector::CELL_OVERHEAD;
use super::spool::{Line, Lines, Row};
use agent_spi::results::TableRead;
use agent_spi::{ErrorCode, Result};

/// The reply holds the rows as well as the file while they are no more than this.
const MAX_INLINE_BYTES: usize = 256 << 10;
/// The same, where a flow works on the rows.
const MAX_WANTED_BYTES: usize = 16 << 20;
/// The most totals, and the most notes, that are kept.
const MAX_ASIDE: usize = 100;
const GROUP_HEADING: &str = "Group";

/// Where a column of the result comes from.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Cell(usize),
    Link(usize),
    /// The last title above the row.
    Group,
}

pub struct Output {
    pub headers: Vec<String>,
    columns: Vec<Column>,
}

/// The place of each of the `wanted` headings, which the caller has given in `parameter`.
pub fn places_of(wanted: &[String], headers: &[String], parameter: &str) -> Result<Vec<usize>> {
    let place_of = |heading: &String| {
        let places: Vec<_> = (0..headers.len()).filter(|at| headers[*at] == heading.trim()).collect();
        let listed = headers.join(" | ");
        match places[..] {
            [only] => Ok(only),
            [] => Err(ErrorCode::ElementNotFound
                .because(format!("{parameter}: there is no column {heading:.80?}; the headings are {listed:.1000}"))),
            _ => Err(ErrorCode::AmbiguousTarget
                .because(format!("{parameter}: several columns have the heading {heading:.80?}"))),
        }
    };
    wanted.iter().map(place_of).collect()
}

/// Whether the heading may be one that the result adds to those of the page.
pub fn may_be_added(heading: &str) -> bool {
    heading == GROUP_HEADING || heading.ends_with(" URL")
}

impl Output {
    /// All the page's columns, each followed by its links, and then the group.
    pub fn of(headers: &[String], lines: &impl Lines) -> Result<Self> {
        let mut has_links = vec![false; headers.len()];
        let mut begins_with_title = None;
        let mut has_rows = false;
        for line in lines.lines()? {
            match line? {
                Line::Note(_) => drop(begins_with_title.get_or_insert(true)),
                Line::Row(row) => {
                    begins_with_title.get_or_insert(false);
                    has_rows = true;
                    has_links.iter_mut().zip(&row.links).for_each(|(has, link)| *has |= !link.is_empty());
                }
                _ => {}
            }
        }
        let mut output = Self { headers: Vec::new(), columns: Vec::new() };
        for (at, heading) in headers.iter().enumerate() {
            output.add(heading.clone(), Column::Cell(at));
            if has_links[at] {
                output.add(format!("{heading} URL").trim().into(), Column::Link(at));
            }
        }
        if begins_with_title == Some(true) && has_rows {
            let is_taken = headers.iter().any(|heading| heading == GROUP_HEADING);
            output.add(if is_taken { "Row group" } else { GROUP_HEADING }.into(), Column::Group);
        }
        Ok(output)
    }

    fn add(&mut self, heading: String, column: Column) {
        self.headers.push(heading);
        self.columns.push(column);
    }

    pub fn has_groups(&self) -> bool {
        self.columns.contains(&Column::Group)
    }

    /// Only the `wanted` columns, in that order. A column's links stay with it, unless they are named too.
    pub fn keeping(&self, wanted: &[String]) -> Result<Self> {
        let places = places_of(wanted, &self.headers, "columns")?;
        let mut kept = Self { headers: Vec::new(), columns: Vec::new() };
        for place in &places {
            kept.add(self.headers[*place].clone(), self.columns[*place]);
            if let Some(links @ Column::Link(_)) = self.columns.get(place + 1).copied()
                && !places.contains(&(place + 1))
            {
                kept.add(self.headers[place + 1].clone(), links);
            }
        }
        Ok(kept)
    }

    fn cells_of(&self, row: &Row, group: &str) -> Vec<String> {
        let cell = |column: &Column| match *column {
            Column::Cell(at) => row.cells.get(at).cloned().unwrap_or_default(),
            Column::Link(at) => row.links.get(at).cloned().unwrap_or_default(),
            Column::Group => group.to_owned(),
        };
        self.columns.iter().map(cell).collect()
    }

    pub fn rows(&self, lines: impl Iterator<Item = Result<Line>>) -> impl Iterator<Item = Result<Vec<String>>> {
        let mut group = String::new();
        lines.filter_map(move |line| match line {
            Ok(Line::Row(row)) => Some(Ok(self.cells_of(&row, &group))),
            Ok(Line::Note(title)) => {
                group = title;
                None
            }
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// The headings, totals and notes, and the rows unless there are too many.
    pub fn for_reply(&self, lines: &impl Lines, wants_rows: bool) -> Result<TableRead> {
        let mut read = TableRead::default().headers(self.headers.clone());
        for line in lines.lines()? {
            match line? {
                Line::Total(_, cells) if read.totals.len() < MAX_ASIDE => {
                    let total = self.cells_of(&Row { cells, ..Row::default() }, "");
                    read.totals.extend(Some(total).filter(|total| !read.totals.contains(total)));
                }
                Line::Note(text) if read.notes.len() < MAX_ASIDE => read.notes.push(text),
                _ => {}
            }
        }
        let (mut rows, mut bytes) = (Vec::new(), 0);
        for row in self.rows(lines.lines()?) {
            let row = row?;
            bytes += row.iter().map(|cell| cell.len() + CELL_OVERHEAD).sum::<usize>();
            if bytes > if wants_rows { MAX_WANTED_BYTES } else { MAX_INLINE_BYTES } {
                return Ok(read);
            }
            rows.push(row);
        }
        Ok(read.rows(rows))
    }
}
