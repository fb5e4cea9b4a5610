//! A flow's inputs as a command line gives them: text, or `@FILE` for the records of a table file.

use super::show;
use crate::door::mqtt::Client;
use crate::sheets::{self, Choice};
use agent_spi::Object;
use agent_spi::results::OneFile;
use anyhow::{Context, ensure};
use base64::prelude::*;
use serde_json::{Value, json};
use std::{fs::File, io::Read, path::Path};

/// Records of more than this go to the node as a file, so that the request has room for the flow.
const MAX_INLINE_BYTES: usize = 128 << 10;
const PIECE_BYTES: usize = 384 << 10;

/// Whether the text after an `@` names a file. `@clerk` is a name on some site, unless there is such a file.
fn is_file(path: &str) -> bool {
    let endings = ["csv", "tsv", "txt", "xlsx", "xls", "xlsm", "ods", "json"];
    let ending = Path::new(path).extension().unwrap_or_default();
    Path::new(path).exists()
        || path.contains(['/', '\\'])
        || endings.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

fn records_of(path: &str, choice: &Choice<'_>) -> anyhow::Result<Value> {
    let mut bytes = Vec::new();
    File::open(path)?.take(sheets::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let mut table = sheets::read_table(&bytes, choice).map_err(|error| {
        let flags = error.message.replace("headerRow", "--header-row").replace("in sheet", "in --sheet");
        anyhow::anyhow!(flags.replace("its encoding", "--encoding"))
    })?;
    if let Some(total) = table.take_total() {
        show::warn(format!("The last row of {path} sums up the others, and is left out: {}", total.join(" | ")));
    }
    Ok(json!(table.records()))
}

pub fn read(given: Vec<(String, String)>, choice: &Choice<'_>) -> anyhow::Result<Object> {
    let mut inputs = Object::new();
    for (name, text) in given {
        let value = match text.strip_prefix('@') {
            Some(plain) if plain.starts_with('@') => plain.into(),
            Some(path) if is_file(path) => {
                records_of(path, choice).with_context(|| format!("--input {name}: {path}"))?
            }
            _ => text.into(),
        };
        inputs.insert(name, value);
    }
    Ok(inputs)
}

/// Takes the large lists out of `inputs`, and sends them to the node. Returns the run's `inputFiles`.
pub async fn send_large(client: &Client, inputs: &mut Object) -> anyhow::Result<Object> {
    let mut files = Object::new();
    for (name, records) in inputs.iter().filter(|(_, value)| value.is_array()) {
        let text = records.to_string();
        if text.len() <= MAX_INLINE_BYTES {
            continue;
        }
        ensure!(text.len() <= sheets::MAX_BYTES, "the records of --input {name} have more than 16 MiB; split the file");
        let mut sent: Option<String> = None;
        for piece in text.as_bytes().chunks(PIECE_BYTES) {
            let name = sent.is_none().then_some("input.json");
            let put = json!({"op": "artifact.put", "name": name, "artifactId": sent, "base64": BASE64_STANDARD.encode(piece)});
            sent = Some(client.call::<OneFile>(put).await?.artifact.artifact_id);
        }
        files.insert(name.clone(), json!(sent));
    }
    inputs.retain(|name, _| !files.contains_key(name));
    Ok(files)
}
