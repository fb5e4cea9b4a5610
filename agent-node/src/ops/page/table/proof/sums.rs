//! Checks a table's rows against its rows of totals, exactly.

use super::super::spool::{Line, Lines};
use crate::sheets::{Amount, DecimalMark, Typing};
use agent_spi::Result;
use agent_spi::driver::{Sign, TotalKind};
use agent_spi::ops::SignName;
use rust_decimal::Decimal;

/// The most different totals that are kept for a column until its whole sum is known.
const MAX_OPEN_TOTALS: usize = 100;

#[derive(Debug, Default)]
pub struct Sums {
    pub adds_up: bool,
    pub sign: Option<Sign>,
}

#[derive(Clone, Copy, PartialEq)]
struct Total {
    kind: TotalKind,
    value: Decimal,
}

/// One column, read with one decimal mark.
struct Adder {
    column: usize,
    mark: DecimalMark,
    /// The sums of all rows so far, of this page, and since the last total or title.
    all: Decimal,
    page: Decimal,
    group: Decimal,
    rows: u64,
    least: Decimal,
    most: Decimal,
    /// It is a column of percentages, or its sum is too large.
    is_void: bool,
    /// The totals of this page, which may stand above its rows.
    on_page: Vec<Total>,
    /// The totals that are no sum of a page or of a group.
    open: Vec<Total>,
    /// The totals that may be of all the rows.
    candidates: Vec<Decimal>,
}

impl Adder {
    fn new(column: usize, mark: DecimalMark) -> Self {
        let zero = Decimal::ZERO;
        Self {
            column,
            mark,
            all: zero,
            page: zero,
            group: zero,
            rows: 0,
            least: Decimal::MAX,
            most: Decimal::MIN,
            is_void: false,
            on_page: Vec::new(),
            open: Vec::new(),
            candidates: Vec::new(),
        }
    }

    fn value_in(&mut self, cells: &[String]) -> Option<Decimal> {
        let amount = Amount::in_cell(cells.get(self.column)?)?;
        self.is_void |= amount.is_percent();
        amount.value(self.mark)
    }

    fn take(&mut self, line: &Line) {
        match line {
            Line::Row(row) => {
                self.rows += 1;
                let Some(value) = self.value_in(&row.cells) else { return };
                for sum in [&mut self.all, &mut self.page, &mut self.group] {
                    self.is_void |= sum.checked_add(value).is_none();
                    *sum = sum.saturating_add(value);
                }
                (self.least, self.most) = (self.least.min(value), self.most.max(value));
            }
            Line::Total(kind, cells) => {
                if let Some(value) = self.value_in(cells) {
                    self.take_total(Total { kind: *kind, value });
                }
                self.group = Decimal::ZERO;
            }
            Line::Note(_) => self.group = Decimal::ZERO,
            Line::Scroll => {}
            Line::PageEnd => {
                let (page, all) = (std::mem::take(&mut self.page), self.all);
                for total in std::mem::take(&mut self.on_page) {
                    if total.value != page && total.value != all {
                        keep(&mut self.open, total);
                    }
                }
            }
        }
    }

    fn take_total(&mut self, total: Total) {
        if total.kind != TotalKind::Part {
            keep(&mut self.candidates, total.value);
        }
        if total.value != self.group {
            keep(&mut self.on_page, total);
        }
    }

    fn adds_up(&self) -> bool {
        !self.is_void && !self.all.is_zero() && self.candidates.contains(&self.all)
    }

    /// A grand total that is plainly a sum of this column, and of more than its rows.
    fn unmet_total(&self) -> Option<Decimal> {
        // Beside a row such as a tax or a discount, the total is of more than the rows.
        let has_other_amounts = self.open.iter().any(|total| total.kind == TotalKind::Other);
        if self.is_void || has_other_amounts || self.rows == 0 {
            return None;
        }
        let mut grand = self.open.iter().filter(|total| total.kind == TotalKind::Grand).map(|total| total.value);
        grand.find(|value| !self.has_other_meaning(*value))
    }

    fn has_other_meaning(&self, value: Decimal) -> bool {
        // Each row may have been rounded by half of its last digit. Whole numbers are counts, and were not.
        let rounding = if self.all.scale() == 0 {
            Decimal::ZERO
        } else {
            Decimal::new(self.rows as i64, self.all.scale()) / Decimal::TWO
        };
        let is_rounded = value.saturating_sub(self.all).abs() <= rounding;
        let is_average_or_count = (self.least..=self.most).contains(&value) || value == Decimal::from(self.rows);
        // A cell that spans rows, or a parent in a tree, is counted more than once.
        let is_counted_twice = self.least >= Decimal::ZERO && value < self.all;
        is_rounded || is_average_or_count || is_counted_twice
    }
}

/// The latest are kept, since a grand total comes last.
fn keep<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        if list.len() == MAX_OPEN_TOTALS {
            list.remove(0);
        }
        list.push(item);
    }
}

/// `given` is the caller's word for how amounts are written.
pub fn check_sums(lines: &impl Lines, headers: &[String], given: Option<DecimalMark>) -> Result<Sums> {
    let mut typings = vec![Typing::default(); headers.len()];
    for line in lines.lines()? {
        if let Line::Row(row) = line? {
            typings.iter_mut().zip(&row.cells).for_each(|(typing, cell)| typing.note(cell));
        }
    }
    let mut adders = Vec::new();
    for (column, typing) in typings.iter().enumerate() {
        adders.extend(typing.possible_marks(given).into_iter().map(|mark| Adder::new(column, mark)));
    }
    for line in lines.lines()? {
        let line = line?;
        adders.iter_mut().for_each(|adder| adder.take(&line));
    }
    // Rows that are missing would be missing from every column.
    if adders.iter().any(Adder::adds_up) {
        return Ok(Sums { adds_up: true, sign: None });
    }
    let unmet = adders.iter().find_map(|adder| Some((adder, adder.unmet_total()?)));
    let sign = unmet.map(|(adder, total)| {
        let detail =
            format!("the rows under {:.80?} add up to {}, and its total is {total}", headers[adder.column], adder.all);
        Sign::new(SignName::Sum, detail)
    });
    Ok(Sums { adds_up: false, sign })
}
