//! Printing for people. Text from a page cannot steer the terminal, and a closed pipe is no crash.

use crate::clock;
use comfy_table::{Table, presets};
use serde_json::Value;
use std::io::Write;

fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

pub fn say(text: impl AsRef<str>) {
    let _ = writeln!(std::io::stdout(), "{}", inert(text.as_ref()));
}

pub fn warn(text: impl AsRef<str>) {
    let _ = writeln!(std::io::stderr(), "{}", inert(text.as_ref()));
}

/// Prints one line of JSON, exactly.
pub fn json(value: &impl serde::Serialize) {
    let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(value));
}

pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Prints the given fields of each row, or `empty`.
pub fn table(rows: &[Value], fields: &[&str], empty: &str) {
    let cell = |row: &Value, field: &str| match row[field].as_u64().filter(|_| field.ends_with("At") || field == "at") {
        Some(instant) => clock::local(instant),
        None => format!("{:.120}", plain(&row[field]).replace(['\n', '\t'], " ")),
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(fields.to_vec());
    table.add_rows(rows.iter().map(|row| fields.iter().map(|field| cell(row, field)).collect::<Vec<_>>()));
    say(if rows.is_empty() { empty.into() } else { table.trim_fmt() });
}
