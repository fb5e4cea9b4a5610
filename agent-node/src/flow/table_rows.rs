//! A table as a flow sees it: a list of records, each an object from heading to text.

use super::expression::Data;
use agent_spi::ops::{ExtractList, ExtractTable, Params, WriteTable};
use serde_json::Value;

/// The ops whose result gains `records` in a flow. That of `table.read` has them anyway.
pub const GIVES_RECORDS: [&str; 3] = [ExtractTable::NAME, ExtractList::NAME, WriteTable::NAME];

/// A name for each column: a record cannot have a heading twice, and an empty one says nothing.
pub fn field_names_of(result: &Value) -> Vec<String> {
    let width = |list: &Value| list.as_array().map_or(0, Vec::len);
    let mut names: Vec<String> = Vec::new();
    for at in 0..width(&result["headers"]).max(width(&result["rows"][0])) {
        let heading = result["headers"][at].as_str().filter(|heading| !heading.is_empty());
        let heading = heading.map_or_else(|| format!("Column {}", at + 1), Into::into);
        let mut name = heading.clone();
        for copy in 2.. {
            if !names.contains(&name) {
                break;
            }
            name = format!("{heading} ({copy})");
        }
        names.push(name);
    }
    names
}

/// The records of a table that has been read from a page; `None` if the result has no rows.
pub fn records_of(result: &Value) -> Option<Vec<Data>> {
    let names: Vec<Data> = field_names_of(result).into_iter().map(Data::from).collect();
    let record_of = |row: &Value| {
        let cells = (0..).map(|at| Data::from(row[at].as_str().unwrap_or_default()));
        Data::from_pairs(names.iter().cloned().zip(cells))
    };
    Some(result["rows"].as_array()?.iter().map(record_of).collect())
}
