//! Printing for people. Text from a page cannot steer the terminal, and a closed pipe is no crash.

use comfy_table::{Table, presets};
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

/// Prints rows under their headings, or `empty` if there are none.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>, empty: &str) {
    table_cut_at(120, headings, rows, empty);
}

/// As [`table`], with up to `width` characters in a cell.
pub fn table_cut_at<const N: usize>(
    width: usize,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) {
    let on_one_line = |cell: String| format!("{:.width$}", cell.replace(['\n', '\t'], " "));
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings);
    table.add_rows(rows.into_iter().map(|row| row.map(on_one_line)));
    say(if table.is_empty() { empty.into() } else { table.trim_fmt() });
}
