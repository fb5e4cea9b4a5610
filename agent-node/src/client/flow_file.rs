//! Reads a flow file, JSON or TOML, for a `run` request.

use crate::flow::names_in;
use agent_spi::{Object, did_you_mean};
use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{io::Read, path::Path};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlowFile {
    #[serde(default)]
    pub inputs: Object,
    steps: Vec<Value>,
    /// For the file's reader.
    #[serde(default, rename = "description", alias = "name")]
    _description: Option<String>,
}

impl FlowFile {
    /// The body of the request that runs it, in an open session or in one of its own.
    pub fn request(&self, session_id: Option<&str>) -> Value {
        json!({"op": "run", "inputs": self.inputs, "steps": self.steps, "sessionId": session_id})
    }
}

/// TOML has dates of its own, and a flow means them as text.
fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, inner)| (key, from_toml(inner))).collect(),
        other => json!(other),
    }
}

pub fn parse(text: &str, given: Vec<(String, String)>) -> anyhow::Result<FlowFile> {
    let flow = if text.trim_start().starts_with('{') {
        serde_json::from_str(text).context("it is not valid JSON")?
    } else {
        from_toml(text.parse().context("it is neither JSON, which begins with {, nor valid TOML")?)
    };
    let mut flow = FlowFile::deserialize(flow).context("a flow has inputs and steps")?;
    let written = json!(flow.steps).to_string();
    let known: Vec<_> = names_in(&written).map(String::from).chain(flow.inputs.keys().cloned()).collect();
    for (name, value) in given {
        // A misspelt input would leave the default in force, and fetch the wrong month in silence.
        ensure!(
            known.contains(&name),
            "it takes no input {name:?}{}",
            did_you_mean(&name, known.iter().map(String::as_str))
        );
        flow.inputs.insert(name, value.into());
    }
    Ok(flow)
}

pub fn read(path: &Path, given: Vec<(String, String)>) -> anyhow::Result<FlowFile> {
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
        parse(&text, given)
    };
    reading().with_context(|| format!("the flow {}", path.display()))
}
