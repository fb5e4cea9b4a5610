//! What a column's cells prove that it holds. Where they leave two readings open, it stays text.

use super::amounts::{Amount, DecimalMark};
use super::dates::{Order, date_in};

/// A spreadsheet's number keeps this many digits.
const MAX_DIGITS: usize = 15;
/// A bare run of this many digits or more is an invoice, phone or account number.
const ID_DIGITS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ColumnType {
    Text,
    Amounts(DecimalMark),
    Dates(Order),
}

/// Takes all the cells of one column.
#[derive(Clone, Default)]
pub struct Typing {
    filled: u64,
    amounts: Readings,
    dates: Readings,
    /// The first amount's currency, and whether another has a different one.
    unit: Option<String>,
    has_mixed_units: bool,
    has_id: bool,
    has_long_bare_number: bool,
    has_formatted_number: bool,
}

/// How the cells of one kind fare under its two readings.
#[derive(Clone, Default)]
struct Readings {
    cells: u64,
    is_ruled_out: [bool; 2],
    /// Some cell can be read both ways, with different values.
    differ: bool,
}

impl Readings {
    fn note<T: PartialEq>(&mut self, [first, second]: [Option<T>; 2]) {
        if first.is_none() && second.is_none() {
            return;
        }
        self.cells += 1;
        self.is_ruled_out[0] |= first.is_none();
        self.is_ruled_out[1] |= second.is_none();
        self.differ |= first.is_some() && second.is_some() && first != second;
    }

    /// Which of the two is proven.
    fn proven(&self) -> Option<usize> {
        match self.is_ruled_out {
            [false, false] if self.differ => None,
            [false, _] => Some(0),
            [true, false] => Some(1),
            [true, true] => None,
        }
    }
}

impl Typing {
    pub fn note(&mut self, cell: &str) {
        if cell.chars().all(|c| matches!(c, '-' | '–' | '—' | '/')) {
            return;
        }
        self.filled += 1;
        self.dates.note(Order::BOTH.map(|order| date_in(cell, order).map(|date| date.serial)));
        let Some(amount) = Amount::in_cell(cell) else { return };
        self.amounts.note(DecimalMark::BOTH.map(|mark| amount.value(mark)));
        self.has_id |= amount.has_leading_zero() || amount.digit_count() > MAX_DIGITS;
        self.has_long_bare_number |= amount.is_bare() && amount.digit_count() >= ID_DIGITS;
        self.has_formatted_number |= !amount.is_bare();
        let unit = format!("{}{}", amount.before.trim(), amount.after.trim());
        if !unit.is_empty() {
            self.has_mixed_units |= *self.unit.get_or_insert_with(|| unit.clone()) != unit;
        }
    }

    /// The decimal marks with which all its amounts can be read; none unless it is a column of amounts.
    pub fn possible_marks(&self, given: Option<DecimalMark>) -> Vec<DecimalMark> {
        let holds_ids = self.has_id || (self.has_long_bare_number && !self.has_formatted_number);
        if self.amounts.cells * 2 <= self.filled || holds_ids || self.has_mixed_units {
            return Vec::new();
        }
        let open = DecimalMark::BOTH.into_iter().zip(self.amounts.is_ruled_out).filter(|(_, is_out)| !is_out);
        open.map(|(mark, _)| mark).filter(|mark| given.is_none_or(|given| given == *mark)).collect()
    }

    /// `given` is the caller's word for how amounts are written.
    pub fn column_type(&self, given: Option<DecimalMark>) -> ColumnType {
        if self.dates.cells * 2 > self.filled {
            return self.dates.proven().map_or(ColumnType::Text, |at| ColumnType::Dates(Order::BOTH[at]));
        }
        match self.possible_marks(given)[..] {
            [only] => ColumnType::Amounts(only),
            [either, _] if !self.amounts.differ => ColumnType::Amounts(either),
            _ => ColumnType::Text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ColumnType::{Amounts, Dates, Text};
    use DecimalMark::{Comma, Point};

    fn type_of(cells: &[&str], given: Option<DecimalMark>) -> ColumnType {
        let mut typing = Typing::default();
        cells.iter().for_each(|cell| typing.note(cell));
        typing.column_type(given)
    }

    #[test]
    fn a_column_is_typed_by_what_its_cells_prove() {
        for (cells, expected) in [
            (&["7,043", "1.250", "-1.234,56"][..], Amounts(Comma)),
            (&["7,043", "12.50", "-", "n/a"], Amounts(Point)),
            (&["42", "7"], Amounts(Point)),
            (&["12345678", "12.50"], Amounts(Point)),
            (&["7,043", "1,250", "3"], Text),
            (&["1,5", "1.5"], Text),
            (&["007", "123"], Text),
            (&["13800138000", "12"], Text),
            (&["1.2345678901234567"], Text),
            (&["12.50 USD", "3.00 EUR"], Text),
            (&["2026-01-31", "2026年2月1日", "2026/3/4 08:30"], Dates(Order::DayFirst)),
            (&["03/04/2026", "03/14/2026"], Dates(Order::MonthFirst)),
            (&["03.04.2026"], Dates(Order::DayFirst)),
            (&["03/04/2026", "05/06/2026"], Text),
            (&["2026-02-30"], Text),
        ] {
            assert_eq!(type_of(cells, None), expected, "{cells:?}");
        }
    }

    #[test]
    fn the_callers_language_settles_only_what_the_cells_leave_open() {
        assert_eq!(type_of(&["7,043"], Some(Comma)), Amounts(Comma));
        assert_eq!(type_of(&["1,234.56"], Some(Comma)), Text);
    }
}
