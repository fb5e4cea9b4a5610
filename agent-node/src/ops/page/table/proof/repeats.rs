//! Finds a record that has come twice. Rows that move between pages hide another that never came, and the count still fits.

use super::super::spool::{Line, Lines, Row};
use agent_spi::Result;
use agent_spi::driver::Sign;
use agent_spi::ops::SignName;
use std::hash::{BuildHasher, RandomState};

/// The headings of a column that is the records' own number, even where it counts from 1.
const ID_HEADINGS: [&str; 4] = ["id", "编号", "编码", "号码"];

/// A row by what it is compared by. Sorted, it takes 16 bytes for each row and no more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    hash: u64,
    /// From 1.
    row: u32,
    /// Counts the pages and the scrolls. Rows of one view were drawn together.
    view: u32,
}

/// By the caller's `key` if the rows have one, or else by a column that is otherwise unique.
pub fn find_repeat(lines: &impl Lines, headers: &[String], has_key: bool) -> Result<Option<Sign>> {
    let hasher = RandomState::new();
    if has_key {
        let marks = sorted_marks(lines, |row| row.key)?;
        return Ok(pairs_in(&marks).min_by_key(|(_, again)| again.row).map(|pair| sign_of(pair, "has the key of")));
    }
    let mut counters = counting_columns(lines)?;
    for (is_counter, heading) in counters.iter_mut().zip(headers) {
        *is_counter &= !ID_HEADINGS.iter().any(|id| heading.to_lowercase().ends_with(id));
    }
    let record_of = |row: &Row| {
        let cells =
            row.cells.iter().enumerate().filter(|(at, cell)| !cell.is_empty() && counters.get(*at) != Some(&true));
        (!row.is_redacted).then(|| hasher.hash_one(cells.collect::<Vec<_>>()))
    };
    let marks = sorted_marks(lines, record_of)?;
    let repeats = pairs_in(&marks).count();
    let has_true_twins = pairs_in(&marks).any(|(first, again)| first.view == again.view);
    let earliest = pairs_in(&marks).min_by_key(|(_, again)| again.row);
    let Some(pair) = earliest.filter(|_| !has_true_twins) else { return Ok(None) };
    drop(marks);

    for column in (0..counters.len()).filter(|column| !counters[*column]) {
        let values = sorted_marks(lines, |row| (!row.is_redacted).then(|| hasher.hash_one(row.cells.get(column))))?;
        // A record that has come twice may also have changed in between.
        let is_unique_in_views = pairs_in(&values).all(|(first, again)| first.view != again.view);
        if is_unique_in_views && pairs_in(&values).count() <= 2 * repeats {
            return Ok(Some(sign_of(pair, "is the same record as")));
        }
    }
    Ok(None)
}

fn sign_of((first, again): (Mark, Mark), relation: &str) -> Sign {
    let detail = format!("row {} {relation} row {}, so rows may have moved while they were read", again.row, first.row);
    Sign::new(SignName::Repeat, detail)
}

fn sorted_marks(lines: &impl Lines, hash_of: impl Fn(&Row) -> Option<u64>) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    let (mut row, mut view) = (0, 1);
    for line in lines.lines()? {
        match line? {
            Line::Row(cells) => {
                row += 1;
                marks.extend(hash_of(&cells).map(|hash| Mark { hash, row, view }));
            }
            Line::PageEnd | Line::Scroll => view += 1,
            _ => {}
        }
    }
    marks.sort_unstable();
    Ok(marks)
}

fn pairs_in(marks: &[Mark]) -> impl Iterator<Item = (Mark, Mark)> {
    marks.windows(2).filter(|pair| pair[0].hash == pair[1].hash).map(|pair| (pair[0], pair[1]))
}

/// For each column, whether it only numbers the rows: from 1, through all pages or anew on each.
fn counting_columns(lines: &impl Lines) -> Result<Vec<bool>> {
    let mut counts = Vec::new();
    let (mut overall, mut on_page) = (0_u64, 0_u64);
    for line in lines.lines()? {
        match line? {
            Line::Row(row) => {
                overall += 1;
                on_page += 1;
                counts.resize(counts.len().max(row.cells.len()), overall == 1);
                for (is_counter, cell) in counts.iter_mut().zip(&row.cells) {
                    *is_counter &= [overall, on_page].iter().any(|number| *cell == number.to_string());
                }
            }
            Line::PageEnd => on_page = 0,
            _ => {}
        }
    }
    Ok(counts)
}
