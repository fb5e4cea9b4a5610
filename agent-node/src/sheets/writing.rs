//! Streams a table's rows into a JSON, CSV or xlsx file.

use super::amounts::{Amount, DecimalMark};
use super::dates::date_in;
use super::typing::{ColumnType, Typing};
use agent_spi::ops::Format;
use agent_spi::{Error, ErrorCode, Result};
use regex::Regex;
use rust_decimal::Decimal;
use rust_xlsxwriter::{Workbook, XlsxError};
use std::io::{BufWriter, Write};
use std::{borrow::Cow, fs::File, path::Path, sync::LazyLock};

const MAX_XLSX_COLUMNS: usize = 16_384;

pub fn ending_of(format: Format) -> &'static str {
    match format {
        Format::Csv => ".csv",
        Format::Xlsx => ".xlsx",
        _ => ".json",
    }
}

/// `rows` gives all the rows each time that it is called: a column's type is known only after its last cell.
pub fn write_table<Rows: Iterator<Item = Result<Vec<String>>>>(
    path: &Path,
    format: Format,
    mark: Option<DecimalMark>,
    headers: &[String],
    rows: impl Fn() -> Result<Rows>,
) -> Result<()> {
    let file = File::create(path)?;
    match format {
        Format::Csv => write_csv(file, headers, rows()?),
        Format::Xlsx => write_xlsx(file, path, headers, &column_types(headers.len(), mark, rows()?)?, rows()?),
        _ => write_json(BufWriter::new(file), headers, rows()?),
    }
}

fn write_json(mut file: impl Write, headers: &[String], rows: impl Iterator<Item = Result<Vec<String>>>) -> Result<()> {
    write!(file, "{{\"headers\":{},\"rows\":[", serde_json::json!(headers))?;
    for (at, row) in rows.enumerate() {
        file.write_all(if at == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut file, &row?).map_err(Error::internal)?;
    }
    file.write_all(b"\n]}\n")?;
    Ok(file.flush()?)
}

fn write_csv(mut file: File, headers: &[String], rows: impl Iterator<Item = Result<Vec<String>>>) -> Result<()> {
    // Without the BOM, Excel reads the file in the system's own code page.
    file.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new().flexible(true).terminator(csv::Terminator::CRLF).from_writer(file);
    let headings = (!headers.is_empty()).then(|| Ok(headers.to_vec()));
    for row in headings.into_iter().chain(rows) {
        csv.write_record(row?.iter().map(|cell| inert(cell).into_owned())).map_err(Error::internal)?;
    }
    Ok(csv.flush()?)
}

/// Puts an apostrophe before what a spreadsheet would run. A signed amount, with any unit, and a lone dash stay as they are.
fn inert(cell: &str) -> Cow<'_, str> {
    static HARMLESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(-+|[+-][0-9][0-9.,\u{a0} ]*\p{L}{0,4})$").expect("the pattern is fixed"));
    let runs =
        cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || cell.starts_with(['\t', '\r']);
    if runs && !HARMLESS.is_match(cell) && Amount::in_cell(cell).is_none() {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

fn column_types(
    width: usize,
    mark: Option<DecimalMark>,
    rows: impl Iterator<Item = Result<Vec<String>>>,
) -> Result<Vec<ColumnType>> {
    let mut columns = vec![Typing::default(); width];
    for row in rows {
        for (typing, cell) in columns.iter_mut().zip(row?) {
            typing.note(&cell);
        }
    }
    Ok(columns.iter().map(|typing| typing.column_type(mark)).collect())
}

fn write_xlsx(
    file: File,
    path: &Path,
    headers: &[String],
    types: &[ColumnType],
    rows: impl Iterator<Item = Result<Vec<String>>>,
) -> Result<()> {
    if headers.len() > MAX_XLSX_COLUMNS {
        return Err(xlsx_fault(XlsxError::RowColumnLimitError));
    }
    let mut book = Workbook::new();
    if let Some(folder) = path.parent() {
        book.set_tempdir(folder).map_err(xlsx_fault)?;
    }
    let sheet = book.add_worksheet_with_constant_memory().map_err(xlsx_fault)?;
    sheet.set_freeze_panes(1, 0).map_err(xlsx_fault)?;
    sheet.set_column_range_width(0, headers.len().max(1) as u16 - 1, 22).map_err(xlsx_fault)?;
    sheet.write_row(0, 0, headers).map_err(xlsx_fault)?;
    for (line, row) in (1..).zip(rows) {
        for ((column, cell), column_type) in (0..).zip(row?).zip(types) {
            let written = match typed(&cell, *column_type) {
                Some((number, format)) => sheet.write_number_with_format(
                    line,
                    column,
                    number,
                    &rust_xlsxwriter::Format::new().set_num_format(format),
                ),
                None => sheet.write_string(line, column, cell),
            };
            written.map_err(xlsx_fault)?;
        }
    }
    book.save_to_writer(file).map_err(xlsx_fault)
}

/// The number in a cell, with the format that shows it as the page does.
fn typed(cell: &str, column_type: ColumnType) -> Option<(f64, String)> {
    let mark = match column_type {
        ColumnType::Text => return None,
        ColumnType::Dates(order) => return date_in(cell, order).map(|date| (date.serial, date.format)),
        ColumnType::Amounts(mark) => mark,
    };
    let amount = Amount::in_cell(cell)?;
    let value = amount.value(mark)?;
    let mut format = String::from(if amount.is_grouped(mark) { "#,##0" } else { "0" });
    if value.scale() > 0 {
        format = format!("{format}.{}", "0".repeat(value.scale() as usize));
    }
    if amount.is_percent() {
        return Some(((value / Decimal::ONE_HUNDRED).to_string().parse().ok()?, format + "%"));
    }
    let quoted = |unit: &str| if unit.is_empty() { String::new() } else { format!("\"{unit}\"") };
    Some((value.to_string().parse().ok()?, format!("{}{format}{}", quoted(amount.before), quoted(amount.after))))
}

fn xlsx_fault(cause: XlsxError) -> Error {
    match cause {
        XlsxError::RowColumnLimitError | XlsxError::MaxStringLengthExceeded => {
            ErrorCode::TooLarge.because(format!("{cause} Use csv or json."))
        }
        other => Error::internal(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_amounts_stay() {
        for cell in [
            "-12.50",
            "+1,200",
            "-",
            "-¥3.00",
            "-5%",
            "-12.50 USD",
            "-1.234,56",
            "-7,043 kg",
            "00012345678901234567",
            "a=b",
        ] {
            assert_eq!(inert(cell), cell);
        }
        for cell in ["=1+1", " =A1", "-1+1", "+cmd|x", "@SUM(1)", "\t1", "＝1"] {
            assert_eq!(inert(cell), format!("'{cell}"));
        }
    }

    #[test]
    fn a_typed_cell_is_shown_as_on_the_page() {
        let with_point = ColumnType::Amounts(DecimalMark::Point);
        assert_eq!(typed("-12.50 USD", with_point), Some((-12.5, "0.00\" USD\"".into())));
        assert_eq!(typed("1,234,567.8", with_point), Some((1_234_567.8, "#,##0.0".into())));
        assert_eq!(typed("13%", with_point), Some((0.13, "0%".into())));
        assert_eq!(typed("7,043", ColumnType::Amounts(DecimalMark::Comma)), Some((7.043, "0.000".into())));
    }
}
