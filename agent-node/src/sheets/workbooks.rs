//! One sheet of an xlsx or xls file, as texts.

use super::limits::{MAX_BYTES, MAX_CELLS, invalid, too_large};
use agent_spi::Result;
use calamine::{Data, DataRef, ExcelDateTime, Reader, SheetVisible, Sheets};
use std::io::{self, Cursor, Read};

/// The markup around a cell takes several times as much as its text.
const MAX_UNPACKED_BYTES: u64 = 8 * MAX_BYTES as u64;

const FIRST_OF_16_DIGITS: f64 = 1e15;

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// The rows of the sheet that `wanted` names, or of the only one that has any.
pub fn rows_of_workbook(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Vec<String>>> {
    check_unpacked_size(bytes)?;
    let opened = calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
    let mut book = opened
        .map_err(|cause| invalid(format!("it is no workbook that can be read, or it has a password: {cause}")))?;
    let names = book.sheet_names();
    if let Some(wanted) = wanted {
        let by_name = names.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let name = by_name
            .or_else(by_number)
            .ok_or_else(|| invalid(format!("it has no sheet {wanted:.80?}; its sheets are {names:?}")))?;
        return rows_of_sheet(&mut book, name);
    }
    let shown = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut filled = Vec::new();
    for name in shown.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let rows = rows_of_sheet(&mut book, &name)?;
        if filled.len() == 1 && !rows.is_empty() {
            return Err(invalid(format!("several of its sheets have data; name one in sheet: {names:?}")));
        }
        filled.extend(Some(rows).filter(|rows| !rows.is_empty()));
    }
    Ok(filled.pop().unwrap_or_default())
}

/// A workbook's texts are loaded whole when it is opened, and a small archive can unpack to any size.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut left = MAX_UNPACKED_BYTES;
    for at in 0..archive.len() {
        let Ok(part) = archive.by_index(at) else { continue };
        let unpacked = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(invalid)?;
        left = left.checked_sub(unpacked).ok_or_else(too_large)?;
    }
    Ok(())
}

fn rows_of_sheet(book: &mut Book<'_>, name: &str) -> Result<Vec<Vec<String>>> {
    let unreadable = |cause: &dyn std::fmt::Display| invalid(format!("its sheet {name:?} cannot be read: {cause}"));
    let mut table = Cells::default();
    // An xlsx is read cell by cell, since one far cell would make its range enormous.
    if let Sheets::Xlsx(book) = book {
        let mut cells = book.worksheet_cells_reader(name).map_err(|cause| unreadable(&cause))?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|cause| unreadable(&cause))? {
            let (row, column) = cell.get_position();
            if *cell.get_value() != DataRef::Empty {
                let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                let value = with_leading_zeros(
                    cell.get_value().clone().into(),
                    format.map_or("", |format| &format.format_code),
                );
                table.put(row as usize, column as usize, &value)?;
            }
        }
        return Ok(table.rows);
    }
    let range = book.worksheet_range(name).map_err(|cause| unreadable(&cause))?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        table.put(top as usize + row, left as usize + column, value)?;
    }
    Ok(table.rows)
}

#[derive(Default)]
struct Cells {
    rows: Vec<Vec<String>>,
    /// How many places it has, empty ones too, and how much text.
    places: usize,
    bytes: usize,
}

impl Cells {
    fn put(&mut self, row: usize, column: usize, value: &Data) -> Result<()> {
        if matches!(value, Data::Float(number) if number.abs() >= FIRST_OF_16_DIGITS) {
            let (row, column) = (row + 1, column + 1);
            return Err(invalid(format!(
                "row {row} has a number of over 15 digits in column {column}, and a spreadsheet keeps only 15; format the column as text, and enter it again"
            )));
        }
        let text = text_of(value);
        let width = self.rows.get(row).map_or(0, Vec::len);
        self.places += (row + 1).saturating_sub(self.rows.len()) + (column + 1).saturating_sub(width);
        self.bytes += text.len();
        if self.places > MAX_CELLS || self.bytes > MAX_BYTES {
            return Err(too_large());
        }
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        self.rows[row].resize(width.max(column + 1), String::new());
        self.rows[row][column] = text;
        Ok(())
    }
}

/// A format such as `000000` shows the number 42 as a code, 000042.
fn with_leading_zeros(value: Data, format: &str) -> Data {
    let is_only_zeros = (2..=30).contains(&format.len()) && format.bytes().all(|digit| digit == b'0');
    match value {
        Data::Float(number)
            if is_only_zeros && number.fract() == 0.0 && (0.0..FIRST_OF_16_DIGITS).contains(&number) =>
        {
            Data::String(format!("{number:0width$}", width = format.len()))
        }
        other => other,
    }
}

fn text_of(value: &Data) -> String {
    match value {
        // A spreadsheet shows 15 digits, and so hides that 0.1 + 0.2 has a 4 in its seventeenth.
        Data::Float(number) => format!("{number:.14e}").parse::<f64>().unwrap_or(*number).to_string(),
        Data::DateTime(moment) => iso_text(moment),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

fn iso_text(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if seconds % 86_400 == 0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rust_xlsxwriter::{Format, Workbook};

    fn cell_of(number: f64, format: &str) -> Result<String> {
        let mut book = Workbook::new();
        book.add_worksheet().write_number_with_format(0, 0, number, &Format::new().set_num_format(format)).unwrap();
        Ok(rows_of_workbook(&book.save_to_buffer().unwrap(), None)?[0][0].clone())
    }

    #[test]
    fn a_number_is_read_as_a_person_has_meant_it() {
        for (number, format, text) in
            [(42.0, "000000", "000042"), (1234.5, "#,##0.00", "1234.5"), (46053.0, "d.m.yy", "2026-01-31")]
        {
            assert_eq!(cell_of(number, format).unwrap(), text);
        }
    }

    #[test]
    fn a_number_that_has_lost_its_last_digits_is_an_error() {
        assert!(cell_of(26_440_000_000_012_345_678.0, "0").unwrap_err().message.contains("keeps only 15"));
    }
}
