//! Whether a JSON response holds a table's rows, and what it says of how many there are. It does no I/O.

use agent_spi::driver::Source;
use serde_json::{Map, Value};
use std::collections::HashSet;

/// The names of a count of all records, in lower case and without punctuation. The surest come first: jqGrid's `total` is
/// its number of pages, and DataTables' `recordsTotal` is the count before filtering.
const TOTAL_NAMES: [&str; 21] = [
    "recordsfiltered",
    "itotaldisplayrecords",
    "filteredcount",
    "totalcount",
    "totalelements",
    "totalrecords",
    "totalrecord",
    "totalrows",
    "totalrow",
    "totalitems",
    "totalresults",
    "totalentries",
    "totalsize",
    "totalnum",
    "recordcount",
    "itemscount",
    "odatacount",
    "numfound",
    "records",
    "total",
    "count",
];
const MORE_NAMES: [&str; 4] = ["hasmore", "hasnext", "hasnextpage", "more"];
/// Objects beside the records that tell of the paging.
const PAGING_NAMES: [&str; 8] = ["meta", "metadata", "page", "pager", "paging", "pagination", "pageinfo", "info"];
const MAX_DEPTH: usize = 6;
/// This many of the rows are compared with the records.
const MAX_COMPARED: usize = 200;

/// `is_start` says that `rows` are the first of their table.
pub fn source_in(response: &Value, rows: &[Vec<String>], is_start: bool) -> Option<Source> {
    let rows: Vec<_> = rows.iter().take(MAX_COMPARED).map(|row| keys_of_row(row)).collect();
    Search { rows, is_start }.under(response, &mut Vec::new())
}

struct Search {
    rows: Vec<HashSet<String>>,
    is_start: bool,
}

impl Search {
    /// `around` has the objects that `value` lies in, the outermost first.
    fn under<'a>(&self, value: &'a Value, around: &mut Vec<&'a Map<String, Value>>) -> Option<Source> {
        match value {
            Value::Array(records) if self.are_rows_of(records) => Some(describe(records, around)),
            Value::Array(batched) if batched.len() == 1 => self.under(&batched[0], around),
            Value::Object(object) if around.len() < MAX_DEPTH => {
                around.push(object);
                let found = object.values().find_map(|inner| self.under(inner, around));
                around.pop();
                found
            }
            // ASP.NET sends its JSON as a string in JSON.
            Value::String(text) if text.starts_with(['{', '[']) && around.len() == 1 => {
                self.under(&serde_json::from_str(text).ok()?, &mut Vec::new())
            }
            _ => None,
        }
    }

    /// The rows are a run of the records, in their order. A list of choices shares some values with them, but not that.
    fn are_rows_of(&self, records: &[Value]) -> bool {
        let Some(first) = self.rows.first() else { return false };
        let is_too_little = self.rows.len() < 3 && records.len() != self.rows.len() && self.is_start;
        // A page that shows a later run first has filtered the records itself.
        let starts = if self.is_start { records.len().min(1) } else { records.len() };
        let mut fitting = (0..starts).filter(|at| shows(first, &records[*at]));
        !is_too_little && fitting.any(|start| self.is_run(&records[start..]))
    }

    fn is_run(&self, records: &[Value]) -> bool {
        let is_long_enough = records.len() >= self.rows.len().min(3);
        is_long_enough && self.rows.iter().zip(records).all(|(row, record)| shows(row, record))
    }
}

/// A row also has buttons, and values that are drawn in other words, so a part of its cells is enough.
fn shows(row: &HashSet<String>, record: &Value) -> bool {
    let mut values = HashSet::new();
    collect_keys(record, 0, &mut values);
    let shared = row.intersection(&values).count();
    shared >= row.len().clamp(1, 2) && shared * 3 >= row.len()
}

fn keys_of_row(row: &[String]) -> HashSet<String> {
    row.iter().map(|cell| key_of(cell)).filter(|key| !key.is_empty()).collect()
}

fn collect_keys(value: &Value, depth: usize, keys: &mut HashSet<String>) {
    match value {
        Value::String(text) => drop(keys.insert(key_of(text))),
        Value::Number(number) => drop(keys.insert(key_of(&number.to_string()))),
        Value::Array(items) if depth < 2 => items.iter().for_each(|item| collect_keys(item, depth + 1, keys)),
        Value::Object(object) if depth < 3 => object.values().for_each(|item| collect_keys(item, depth + 1, keys)),
        _ => {}
    }
}

/// A text less what formatting adds: separators, currency signs, and the zeros that end its decimals.
fn key_of(text: &str) -> String {
    let is_decimal = text.contains(['.', ',']) && !text.contains(char::is_alphabetic);
    let key: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    let has_cents = text.rsplit(['.', ',']).next().is_some_and(|last| last.matches(char::is_numeric).count() <= 2);
    match (is_decimal && has_cents, key.strip_suffix("00").or(key.strip_suffix('0'))) {
        (true, Some(shorter)) => shorter.into(),
        _ => key,
    }
}

fn describe(records: &[Value], around: &[&Map<String, Value>]) -> Source {
    let mut facts = Vec::new();
    for object in around.iter().rev() {
        gather_facts(object, &mut facts);
    }
    let mut source = Source::default();
    source.records = records.len() as u64;
    source.has_more = facts.iter().any(|(name, value)| MORE_NAMES.contains(&name.as_str()) && **value == true);
    for wanted in TOTAL_NAMES {
        let mut counts = facts.iter().filter(|(name, _)| name == wanted).filter_map(|(_, value)| count_in(value));
        let is_count =
            |count: &u64| *count >= source.records && !(wanted == "total" && is_sum_of_field(*count, records));
        if let Some(total) = counts.find(is_count) {
            source.total = Some(total);
            source.is_doubtful = wanted == "count" && total == source.records;
            break;
        }
    }
    source
}

fn gather_facts<'a>(object: &'a Map<String, Value>, facts: &mut Vec<(String, &'a Value)>) {
    for (name, value) in object {
        let name = name.replace(|c: char| !c.is_ascii_alphabetic(), "").to_lowercase();
        match value {
            Value::Object(inner) if PAGING_NAMES.contains(&name.as_str()) => gather_facts(inner, facts),
            _ => facts.push((name, value)),
        }
    }
}

fn count_in(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

/// `total` is also a name for the sum of the records' amounts.
fn is_sum_of_field(total: u64, records: &[Value]) -> bool {
    let fields = records.first().and_then(Value::as_object).into_iter().flat_map(Map::keys);
    let amount = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    let mut sums = fields.map(|field| records.iter().filter_map(|record| amount(&record[field])).sum::<f64>());
    total != records.len() as u64 && sums.any(|sum| (sum - total as f64).abs() < 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn records() -> Value {
        (0..5).map(|at| json!({"no": format!("A-{at}"), "amount": 1200 + at, "state": 1})).collect()
    }

    fn rows(numbers: &[u64]) -> Vec<Vec<String>> {
        numbers
            .iter()
            .map(|at| vec![format!("A-{at}"), format!("¥1,20{at}.00"), "Paid".into(), "Edit".into()])
            .collect()
    }

    fn total_in(response: Value) -> Option<u64> {
        source_in(&response, &rows(&[0, 1, 2, 3, 4]), true).expect("the rows are the response's").total
    }

    #[test]
    fn the_total_is_found_as_servers_name_it() {
        for response in [
            json!({"totalCount": 640, "list": records()}),
            json!({"data": {"records": records(), "total": "640"}}),
            json!({"data": records(), "meta": {"pagination": {"total": 640, "count": 5}}}),
            json!({"total": 128, "records": 640, "rows": records()}),
            json!({"recordsTotal": 9000, "recordsFiltered": 640, "data": records()}),
            json!({"d": json!({"@odata.count": 640, "value": records()}).to_string()}),
        ] {
            assert_eq!(total_in(response.clone()), Some(640), "{response}");
        }
    }

    #[test]
    fn a_sum_or_a_number_of_pages_is_no_total() {
        assert_eq!(total_in(json!({"total": 6010, "items": records()})), None);
        assert_eq!(total_in(json!({"total": 1, "items": records()})), None);
        assert_eq!(total_in(json!({"items": records(), "messages": {"total": 99}})), None);
    }

    #[test]
    fn a_response_counts_only_if_its_records_are_the_rows() {
        let response = json!({"total": 640, "items": records()});
        for filtered_or_other in [rows(&[0, 2, 4]), rows(&[2, 3, 4]), rows(&[7, 8, 9]), rows(&[0])] {
            assert_eq!(source_in(&response, &filtered_or_other, true), None);
        }
    }
}
