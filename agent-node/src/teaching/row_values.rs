//! Which cell of a loop's row a value that was entered may stand for.

use super::templates::{cell_of_row, literal};
use crate::sheets::{Amount, DecimalMark};

/// A shorter cell is too likely to equal a value by chance.
pub const MIN_CELL_CHARS: usize = 3;

/// A column that a value can be taken from.
#[derive(Clone)]
pub struct RowValue {
    pub heading: String,
    pub template: String,
    /// The row that was shown has this value there, as a text or as an amount.
    fits: bool,
    /// The template gives that value as it was written.
    is_sure: bool,
}

pub enum Guess<'a> {
    Same,
    From(&'a RowValue),
    /// Only the person knows.
    Doubtful,
}

/// The language in which `cell` is the amount that `value` is.
fn language_of_same_amount(cell: &str, value: &str) -> Option<&'static str> {
    let (cell, value) = (Amount::in_cell(cell)?, Amount::in_cell(value.trim())?);
    let meanings: Vec<_> = DecimalMark::BOTH.into_iter().filter_map(|mark| value.value(mark)).collect();
    let mut marks = DecimalMark::BOTH.into_iter().zip(["en-US", "de-DE"]);
    marks.find(|(mark, _)| cell.value(*mark).is_some_and(|own| meanings.contains(&own))).map(|(_, language)| language)
}

pub fn row_values(headings: &[String], row: &[String], value: &str) -> Vec<RowValue> {
    let is_long = value.chars().count() >= MIN_CELL_CHARS;
    let column = |(heading, cell): (&String, &String)| {
        let plain = cell_of_row(heading);
        let (template, fits, is_sure) = match language_of_same_amount(cell, value) {
            _ if cell == value.trim() => (plain, !cell.is_empty(), is_long),
            // The filter writes a decimal point, and no groups.
            Some(language) => (
                format!("{} | amount('{language}')}}", &plain[..plain.len() - 1]),
                true,
                is_long && !value.contains(','),
            ),
            None => (plain, false, false),
        };
        RowValue { heading: heading.clone(), template, fits, is_sure }
    };
    headings.iter().zip(row).filter(|(heading, _)| !heading.is_empty()).map(column).collect()
}

pub fn guess(values: &[RowValue]) -> Guess<'_> {
    match values.iter().filter(|value| value.fits).collect::<Vec<_>>()[..] {
        [] => Guess::Same,
        [only] if only.is_sure => Guess::From(only),
        _ => Guess::Doubtful,
    }
}

/// A text with each cell of the row that it quotes replaced by that cell of any row.
pub fn with_cells(text: &str, headings: &[String], row: &[String]) -> String {
    let is_quoted = |(heading, cell): &(&String, &String)| {
        !heading.is_empty() && cell.chars().any(char::is_alphabetic) && cell.chars().count() > 1 && text.contains(*cell)
    };
    let Some((heading, cell)) = headings.iter().zip(row).filter(is_quoted).max_by_key(|(_, cell)| cell.len()) else {
        return literal(text);
    };
    let parts: Vec<_> = text.split(cell.as_str()).map(|part| with_cells(part, headings, row)).collect();
    parts.join(&cell_of_row(heading))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_taken_from_a_cell_only_where_that_is_sure() {
        let headings = ["Order", "Sum", "Count", "Buyer", "Payer"].map(String::from);
        let row = ["A-17", "1,200.00", "10", "Acme", "Acme"].map(String::from);
        for (value, guessed) in [
            ("A-17", "${row.Order}"),
            ("1200.00", "${row.Sum | amount('en-US')}"),
            ("1200", "${row.Sum | amount('en-US')}"),
            ("1200,00", "doubtful"),
            ("10", "doubtful"),
            ("Acme", "doubtful"),
            ("paid", "same"),
            ("", "same"),
        ] {
            let values = row_values(&headings, &row, value);
            let found = match guess(&values) {
                Guess::Same => "same",
                Guess::From(column) => &column.template,
                Guess::Doubtful => "doubtful",
            };
            assert_eq!(found, guessed, "{value}");
        }
        assert_eq!(with_cells("Pay 10 for A-17?", &headings, &row), "Pay 10 for ${row.Order}?");
    }
}
