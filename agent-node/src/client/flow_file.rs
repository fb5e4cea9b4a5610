//! Reads a flow file, JSON or TOML.

use crate::flow::input_names_of;
use agent_spi::{Object, did_you_mean};
use anyhow::{Context, ensure};
use serde_json::{Value, json};
use std::{io::Read, path::Path};

/// TOML has dates of its own, and a flow means them as text.
fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, inner)| (key, from_toml(inner))).collect(),
        other => json!(other),
    }
}

pub fn parse(text: &str) -> anyhow::Result<Object> {
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text).context("it is not valid JSON");
    }
    let flow = from_toml(text.parse().context("it is neither JSON, which begins with {, nor valid TOML")?);
    Ok(serde_json::from_value(flow)?)
}

/// A flow that has no name goes by its file's.
pub fn read(path: &Path) -> anyhow::Result<Object> {
    let reading = || {
        let file = std::fs::File::open(path)?;
        let mut text = String::new();
        let most = agent_spi::MAX_REQUEST_BYTES;
        let mut decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file)
            .take(most as u64 + 4);
        decoded.read_to_string(&mut text).context("it cannot be read as UTF-8; save it in that encoding")?;
        ensure!(text.len() <= most, "it has more than 1 MiB");
        parse(&text)
    };
    let mut flow = reading().with_context(|| format!("the flow {}", path.display()))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    flow.entry("name").or_insert(stem.replace("${", "$${").into());
    Ok(flow)
}

/// A misspelt input would leave the default in force, and fetch the wrong month in silence.
pub fn check_takes(flow: &Object, given: &Object) -> anyhow::Result<()> {
    let known = input_names_of(flow, given);
    for name in given.keys() {
        ensure!(
            known.contains(name),
            "the flow takes no input {name:?}{}",
            did_you_mean(name, known.iter().map(String::as_str))
        );
    }
    Ok(())
}
