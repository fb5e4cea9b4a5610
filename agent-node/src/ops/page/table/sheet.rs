//! Streams a table's rows into a JSON, CSV or xlsx file.

use agent_spi::ops::Format;
use agent_spi::{Error, ErrorCode, Result};
use regex::Regex;
use rust_xlsxwriter::{Workbook, XlsxError};
use std::io::{BufWriter, Write};
use std::{borrow::Cow, fs::File, path::Path, sync::LazyLock};

pub enum Sheet {
    Json { file: BufWriter<File>, rows: u64 },
    Csv(Box<csv::Writer<File>>),
    Xlsx { book: Box<Workbook>, file: File, rows: u32 },
}

/// Puts an apostrophe before what a spreadsheet would run. A signed amount and a lone dash stay as they are.
fn inert(cell: &str) -> Cow<'_, str> {
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(-+|[+-][¥￥$€£]?[0-9][0-9,]*(\.[0-9]+)?[%元]?)$").expect("the pattern is fixed")
    });
    let runs =
        cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || cell.starts_with(['\t', '\r']);
    if runs && !AMOUNT.is_match(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The number in a cell with the format that shows it the same, unless it is an id or would lose a digit.
fn amount(cell: &str) -> Option<(f64, String)> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^-?(0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*)(?:\.([0-9]+))?$").expect("the pattern is fixed")
    });
    let parts = NUMBER.captures(cell)?;
    let (grouped, decimals) = (parts[1].contains(','), parts.get(2).map_or(0, |part| part.len()));
    // A bare run of eight digits or more is an invoice, phone or account number.
    let most_digits = if grouped || decimals > 0 { 15 } else { 7 };
    if cell.bytes().filter(u8::is_ascii_digit).count() > most_digits {
        return None;
    }
    let format = format!(
        "{}{}{}",
        if grouped { "#,##0" } else { "0" },
        if decimals > 0 { "." } else { "" },
        "0".repeat(decimals)
    );
    Some((cell.replace(',', "").parse().ok()?, format))
}

fn xlsx_fault(cause: XlsxError) -> Error {
    match cause {
        XlsxError::RowColumnLimitError | XlsxError::MaxStringLengthExceeded => {
            ErrorCode::TooLarge.because(format!("{cause} Use csv or json."))
        }
        other => Error::internal(other),
    }
}

impl Sheet {
    pub fn begin(format: Format, path: &Path, headers: &[String]) -> Result<Self> {
        let mut file = File::create(path)?;
        let mut sheet = match format {
            Format::Csv => {
                // Without the BOM, Excel reads the file in the system's own code page.
                file.write_all("\u{feff}".as_bytes())?;
                Self::Csv(Box::new(
                    csv::WriterBuilder::new().flexible(true).terminator(csv::Terminator::CRLF).from_writer(file),
                ))
            }
            Format::Xlsx => {
                let mut book = Box::new(Workbook::new());
                if let Some(folder) = path.parent() {
                    book.set_tempdir(folder).map_err(xlsx_fault)?;
                }
                let sheet = book
                    .add_worksheet_with_constant_memory()
                    .and_then(|sheet| sheet.set_freeze_panes(1, 0))
                    .map_err(xlsx_fault)?;
                sheet.set_column_range_width(0, headers.len().clamp(1, 16_384) as u16 - 1, 22).map_err(xlsx_fault)?;
                Self::Xlsx { book, file, rows: 0 }
            }
            _ => {
                write!(file, "{{\"headers\":{},\"rows\":[", serde_json::json!(headers))?;
                return Ok(Self::Json { file: BufWriter::new(file), rows: 0 });
            }
        };
        sheet.write(headers)?;
        Ok(sheet)
    }

    pub fn write(&mut self, row: &[String]) -> Result<()> {
        match self {
            Self::Json { file, rows } => {
                file.write_all(if *rows == 0 { b"\n" } else { b",\n" })?;
                *rows += 1;
                serde_json::to_writer(file, row).map_err(Error::internal)
            }
            Self::Csv(csv) => {
                csv.write_record(row.iter().map(|cell| inert(cell).into_owned())).map_err(Error::internal)
            }
            Self::Xlsx { book, rows, .. } => {
                let sheet = book.worksheet_from_index(0).map_err(xlsx_fault)?;
                for (column, cell) in (0..=u16::MAX).zip(row) {
                    let written = match amount(cell).filter(|_| *rows > 0) {
                        Some((number, format)) => sheet.write_number_with_format(
                            *rows,
                            column,
                            number,
                            &rust_xlsxwriter::Format::new().set_num_format(format),
                        ),
                        None => sheet.write_string(*rows, column, cell),
                    };
                    written.map_err(xlsx_fault)?;
                }
                *rows += 1;
                Ok(())
            }
        }
    }

    /// Ends the file, and returns the ending of its name.
    pub fn finish(self) -> Result<&'static str> {
        match self {
            Self::Json { mut file, .. } => {
                file.write_all(b"\n]}\n")?;
                file.flush()?;
                Ok("json")
            }
            Self::Csv(mut csv) => {
                csv.flush()?;
                Ok("csv")
            }
            Self::Xlsx { mut book, file, .. } => {
                book.save_to_writer(file).map_err(xlsx_fault)?;
                Ok("xlsx")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_amounts_stay() {
        for cell in ["-12.50", "+1,200", "-", "-¥3.00", "-5%", "00012345678901234567", "a=b"] {
            assert_eq!(inert(cell), cell);
        }
        for cell in ["=1+1", " =A1", "-1+1", "+cmd|x", "@SUM(1)", "\t1", "＝1"] {
            assert_eq!(inert(cell), format!("'{cell}"));
        }
    }

    #[test]
    fn only_amounts_become_numbers() {
        assert_eq!(amount("-12.50"), Some((-12.5, "0.00".into())));
        assert_eq!(amount("1,234,567.8"), Some((1_234_567.8, "#,##0.0".into())));
        assert_eq!(amount("42"), Some((42.0, "0".into())));
        for cell in ["007", "13800138000", "1.2345678901234567", "1e5", "1,23", "1.2.3", "", "１２"] {
            assert_eq!(amount(cell), None, "{cell}");
        }
    }
}
