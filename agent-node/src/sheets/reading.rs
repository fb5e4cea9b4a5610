//! Reads a table file as people save it: with a BOM, another separator, empty rows, or a title above the headings.

use super::limits::{MAX_BYTES, MAX_CELLS, invalid, too_large};
use super::workbooks::rows_of_workbook;
use agent_spi::{ErrorCode, Object, Result};
use encoding_rs::Encoding;
use serde_json::Value;

const TOTAL_LABELS: [&str; 10] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "合計", "總計"];
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The separator and the headings are sought in this many rows.
const SAMPLED_ROWS: usize = 50;

/// What the caller has said of the file.
pub struct Choice<'a> {
    pub sheet: Option<&'a str>,
    /// From 1.
    pub header_row: Option<usize>,
    pub encoding: Option<&'a str>,
}

#[derive(Debug, PartialEq)]
pub struct Table {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// The bytes say what kind of file it is, since portals name a CSV `.xls`.
pub fn read_table(bytes: &[u8], choice: &Choice<'_>) -> Result<Table> {
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return under_headings(rows_of_workbook(bytes, choice.sheet)?, choice.header_row);
    }
    let label = choice.encoding.unwrap_or("utf-8");
    let encoding =
        Encoding::for_label(label.as_bytes()).ok_or_else(|| invalid(format!("there is no encoding {label:.40?}")))?;
    let (text, used, has_errors) = encoding.decode(bytes);
    if has_errors || text.contains('\0') {
        return Err(invalid(format!(
            "it is no workbook, and no {} text; if it is a CSV, give its encoding, such as gbk",
            used.name()
        )));
    }
    // Text in another encoding is valid UTF-8 only by rare chance, and then it is short.
    if used != encoding_rs::UTF_8
        && str::from_utf8(bytes).is_ok_and(|text| text.chars().filter(|c| !c.is_ascii()).count() > 2)
    {
        return Err(invalid(format!("it is UTF-8, and would be misread as {}; leave out its encoding", used.name())));
    }
    match text.trim_start().chars().next() {
        Some('<') => Err(invalid("it is a web page or XML; a page's table is read by extract.table")),
        Some('{' | '[') if !starts_with_bracketed_word(&text) => table_of_json(&text),
        _ => under_headings(rows_of_csv(&text)?, choice.header_row),
    }
}

/// A heading such as `[No]` begins no JSON.
fn starts_with_bracketed_word(text: &str) -> bool {
    text.trim_start().strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

fn rows_of_csv(text: &str) -> Result<Vec<Vec<String>>> {
    // Excel takes a first line such as "sep=;" for the separator.
    let declared = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let separator = declared.unwrap_or_else(|| likeliest_separator(text));
    let mut rows = Vec::new();
    let mut cells = 0;
    for record in records_of(text, separator).skip(usize::from(declared.is_some())) {
        let record = record.map_err(invalid)?;
        let start = record.position().map_or(0, |position| position.byte() as usize);
        // The reader passes over empty lines, which count in a row's number.
        rows.extend(std::iter::repeat_n(Vec::new(), empty_lines_at(text, start)));
        cells += record.len();
        if cells.max(rows.len()) > MAX_CELLS {
            return Err(too_large());
        }
        rows.push(record.iter().map(str::to_owned).collect::<Vec<_>>());
    }
    drop_spaces_after_separators(&mut rows);
    let last_cell = rows.last().and_then(|row| row.last()).map_or("", String::as_str);
    if last_cell.contains('\n') && !text.trim_end().ends_with('"') {
        return Err(invalid(format!("a quote in row {} is never closed", rows.len())));
    }
    Ok(rows)
}

/// Where every separator of the first row has a space after it, that space is no part of a value.
fn drop_spaces_after_separators(rows: &mut [Vec<String>]) {
    let is_spaced = rows.first().is_some_and(|row| row.len() > 1 && row[1..].iter().all(|cell| cell.starts_with(' ')));
    for cell in rows.iter_mut().filter(|_| is_spaced).flat_map(|row| row.iter_mut().skip(1)) {
        *cell = cell.strip_prefix(' ').unwrap_or(cell).to_owned();
    }
}

/// A record's position is the end of the one before, which may be in the middle of a CRLF.
fn empty_lines_at(text: &str, start: usize) -> usize {
    let (before, rest) = text.split_at_checked(start).unwrap_or_default();
    let breaks = rest.bytes().take_while(|byte| matches!(byte, b'\r' | b'\n')).filter(|byte| *byte == b'\n').count();
    breaks.saturating_sub(usize::from(before.ends_with('\r')))
}

fn records_of(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
}

/// The one that parts the most rows into the same number of cells. Decimal commas part all but the headings.
fn likeliest_separator(text: &str) -> u8 {
    let fit = |separator: &u8| {
        let widths: Vec<_> =
            records_of(text, *separator).take(SAMPLED_ROWS).flatten().map(|record| record.len()).collect();
        let rows_with = |width: &usize| (widths.iter().filter(|other| *other == width).count(), *width);
        let (rows, width) = widths.iter().filter(|width| **width > 1).map(rows_with).max().unwrap_or_default();
        (rows, *separator != b',' && rows > 0, width)
    };
    SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b',')
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// A title, or a line such as "Period: | January", fills at most half as many cells as the table under it.
fn find_heading_row(rows: &[Vec<String>]) -> Option<usize> {
    let widest = rows.iter().take(SAMPLED_ROWS).map(|row| filled(row)).max().filter(|widest| *widest > 0)?;
    rows.iter().position(|row| filled(row) * 2 > widest)
}

/// It is a line such as "Period:,January," over fuller headings, or the first "Doe, John" under a heading of one column.
fn may_be_no_headings(rows: &[Vec<String>], at: usize) -> bool {
    let row = &rows[at];
    let is_next_fuller = rows.get(at + 1).is_some_and(|next| filled(next) > filled(row));
    let follows_one_cell = at > 0 && rows[at - 1].len() == 1 && filled(&rows[at - 1]) == 1;
    (is_next_fuller && !row[0].trim().is_empty())
        || (follows_one_cell && row.get(1).is_some_and(|cell| cell.starts_with(' ')))
}

fn under_headings(mut rows: Vec<Vec<String>>, header_row: Option<usize>) -> Result<Table> {
    let at = header_row.map(|number| number.saturating_sub(1)).or_else(|| find_heading_row(&rows));
    let at = at.ok_or_else(|| invalid("it is empty"))?;
    let Some(headings) = rows.get(at).filter(|row| filled(row) > 0) else {
        return Err(invalid(format!("row {} is empty, so it has no headings", at + 1)));
    };
    if header_row.is_none() && may_be_no_headings(&rows, at) {
        return Err(invalid(format!("row {} may be the headings, or may not; name their row in headerRow", at + 1)));
    }
    let headings: Vec<_> = headings.iter().map(|heading| heading.trim().to_owned()).collect();
    if header_row.is_none() && headings.iter().all(|heading| !heading.contains(char::is_alphabetic)) {
        return Err(invalid(format!(
            "row {} has only numbers, so it may be no headings; name their row in headerRow",
            at + 1
        )));
    }
    let body = rows.split_off(at + 1);
    for (number, row) in (at + 2..).zip(&body) {
        if let Some(column) = (headings.len()..row.len()).find(|column| !row[*column].trim().is_empty()) {
            let (place, headings_at) = (column + 1, at + 1);
            return Err(invalid(format!(
                "row {number} has a value in column {place}, beyond the headings in row {headings_at}; mend it, or name their row in headerRow"
            )));
        }
    }
    let has_values = |column: usize| body.iter().any(|row| row.get(column).is_some_and(|cell| !cell.trim().is_empty()));
    let kept: Vec<_> =
        (0..headings.len()).filter(|column| !headings[*column].is_empty() || has_values(*column)).collect();
    if kept.len().saturating_mul(body.len()) > MAX_CELLS {
        return Err(too_large());
    }
    let name = |column: &usize| {
        Some(headings[*column].clone()).filter(|name| !name.is_empty()).unwrap_or(format!("Column {}", column + 1))
    };
    let cells = |row: &Vec<String>| kept.iter().map(|column| row.get(*column).cloned().unwrap_or_default()).collect();
    checked(Table {
        headers: kept.iter().map(name).collect(),
        rows: body.iter().filter(|row| filled(row) > 0).map(cells).collect(),
    })
}

/// A record could hold only one of two columns with the same heading.
fn checked(table: Table) -> Result<Table> {
    let mut seen = std::collections::HashSet::new();
    match table.headers.iter().find(|heading| !seen.insert(*heading)) {
        Some(twin) => Err(invalid(format!("two columns have the heading {twin:.80?}; rename one"))),
        None => Ok(table),
    }
}

/// A list of records, `{records}`, or `{headers, rows}` as `extract.table` writes it.
fn table_of_json(text: &str) -> Result<Table> {
    let mut value: Value =
        serde_json::from_str(text).map_err(|cause| invalid(format!("it is no valid JSON: {cause}")))?;
    let shape = "its JSON must be a list of objects, or {headers, rows}";
    if let (Some(headers), Some(rows)) = (value["headers"].as_array(), value["rows"].as_array()) {
        let mut lines = vec![headers.iter().map(text_of_json).collect::<Result<_>>()?];
        for row in rows {
            lines.push(row.as_array().ok_or_else(|| invalid(shape))?.iter().map(text_of_json).collect::<Result<_>>()?);
        }
        return if headers.is_empty() && rows.is_empty() {
            Table::of_records(&[])
        } else {
            under_headings(lines, Some(1))
        };
    }
    let list = value.get_mut("records").map(Value::take).unwrap_or(value);
    Table::of_records(&serde_json::from_value::<Vec<Object>>(list).map_err(|_| invalid(shape))?)
}

fn text_of_json(value: &Value) -> Result<String> {
    let refuse = |why: &str| Err(ErrorCode::InvalidParams.because(format!("the cell {:.60} {why}", value.to_string())));
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Null => Ok(String::new()),
        Value::Number(number)
            if number.is_f64() && (number.to_string().len() > 16 || number.to_string().contains('e')) =>
        {
            refuse("has more digits than a JSON number keeps; write it as a string")
        }
        Value::Array(_) | Value::Object(_) => refuse("is a list or an object, and not a text"),
        other => Ok(other.to_string()),
    }
}

impl Table {
    /// Takes off a last row that is labelled as a total, and lacks a value that every other row has.
    pub fn take_total(&mut self) -> Option<Vec<String>> {
        let (last, others) = self.rows.split_last()?;
        let label =
            last.iter().find(|cell| !cell.trim().is_empty())?.trim().trim_end_matches([':', '：']).to_lowercase();
        let is_lacking = |at: usize| last[at].trim().is_empty() && others.iter().all(|row| !row[at].trim().is_empty());
        let is_total = !others.is_empty() && TOTAL_LABELS.contains(&label.as_str()) && (0..last.len()).any(is_lacking);
        if is_total { self.rows.pop() } else { None }
    }

    pub fn records(&self) -> Vec<Object> {
        let record_of =
            |row: &Vec<String>| self.headers.iter().cloned().zip(row.iter().map(|cell| cell.as_str().into())).collect();
        self.rows.iter().map(record_of).collect()
    }

    /// The columns are the records' keys, in the order in which they first come.
    pub fn of_records(records: &[Object]) -> Result<Self> {
        let keys: Object = records.iter().flat_map(Object::keys).map(|key| (key.clone(), Value::Null)).collect();
        if keys.len().saturating_mul(records.len()) > MAX_CELLS {
            return Err(too_large());
        }
        let row_of =
            |record: &Object| keys.keys().map(|key| text_of_json(record.get(key).unwrap_or(&Value::Null))).collect();
        let rows = records.iter().map(row_of).collect::<Result<_>>()?;
        Ok(Self { headers: keys.keys().cloned().collect(), rows })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: impl AsRef<[u8]>, header_row: Option<usize>) -> Result<Table> {
        read_table(bytes.as_ref(), &Choice { sheet: None, header_row, encoding: None })
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = read("No,金额\n007,\"1,5\"\n008,2\n", None).unwrap();
        assert_eq!(clean.rows, [["007", "1,5"], ["008", "2"]]);
        let utf16: Vec<u8> =
            "\u{feff}No\t金额\r\n007\t1,5\r\n008\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(utf16, None).unwrap(), clean);
        for saved in [
            "\u{feff}No;金额\r\n007;1,5\r\n008;2\r\n",
            "sep=|\nNo|金额\n007|1,5\n008|2",
            "Invoices of January;;\n;;\n No ;金额;\n007;1,5;\n\n;;\n008;2;\n",
            r#"[{"No": "007", "金额": "1,5"}, {"金额": 2, "No": "008"}]"#,
            r#"{"headers": ["No", "金额"], "rows": [["007", "1,5"], ["008", "2"]]}"#,
        ] {
            assert_eq!(read(saved, None).unwrap(), clean, "{saved}");
        }
    }

    #[test]
    fn a_space_after_each_separator_and_a_last_row_of_totals_are_no_data() {
        let mut table = read("No, Name, Sum\n1, a, 2\nTotal, , 2", None).unwrap();
        assert_eq!(table.take_total().unwrap(), ["Total", "", "2"]);
        assert_eq!(table.rows, [["1", "a", "2"]]);
        assert_eq!(read("Name,Sum\nAcme,1\nTotal,2", None).unwrap().take_total(), None);
    }

    #[test]
    fn an_encoding_that_is_not_the_files_is_an_error() {
        let as_gbk = |bytes: &[u8]| read_table(bytes, &Choice { sheet: None, header_row: None, encoding: Some("gbk") });
        assert_eq!(as_gbk(b"No,\xbd\xf0\xb6\xee\n1,2").unwrap().headers, ["No", "金额"]);
        assert!(as_gbk("No,发票金额\n1,2".as_bytes()).unwrap_err().message.contains("it is UTF-8"));
    }

    #[test]
    fn empty_lines_count_in_a_rows_number() {
        for saved in ["Title\n\n\nNo\n007\n", "Title\r\n\r\n\r\nNo\r\n007\r\n"] {
            assert_eq!(read(saved, Some(4)).unwrap().headers, ["No"], "{saved:?}");
        }
    }

    #[test]
    fn what_is_ambiguous_or_broken_names_its_cause() {
        for (saved, cause) in [
            (&b"No,\xbd\xf0\xb6\xee\n1,2"[..], "give its encoding"),
            (b"No,No\n1,2", "two columns"),
            (b"No,Sum\n1,2\n3,4,50", "row 3 has a value in column 3"),
            (b"No,Sum\n1,\"2\n3,4\n", "never closed"),
            (b"1,2\n3,4", "only numbers"),
            (b"Name\nDoe, John\nRoe, Jane", "headerRow"),
            (b"Period:,January,\nNo,Name,Sum\n1,a,2", "headerRow"),
            (b"<html><table>", "web page"),
            (b"[{\"No\": 12345678901234567890123}]", "more digits"),
            (b"PK\x03\x04broken", "no workbook"),
            (b"\n\n", "empty"),
        ] {
            let message = read(saved, None).unwrap_err().message;
            assert!(message.contains(cause), "{message}");
        }
    }
}
