//! The file parts of a message. Each becomes an artifact, which its request names as `file:NAME`.

use super::content::Content;
use super::tasks::Tasks;
use crate::door::http::Bearer;
use a2a::{A2AError, Message, Part, PartContent};
use agent_spi::ops::{Params, ReadTable, Upload};
use agent_spi::results::OneFile;
use agent_spi::{Call, Object};
use base64::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;

const MAX_FILES: usize = 20;
const PUT_LIMIT: Duration = Duration::from_secs(30);

pub fn file_parts(message: &Message) -> Vec<&Part> {
    message.parts.iter().filter(|part| matches!(part.content, PartContent::Raw(_) | PartContent::Url(_))).collect()
}

fn name_of(part: &Part) -> &str {
    part.filename.as_deref().filter(|name| !name.is_empty()).unwrap_or("file")
}

pub fn put_request(part: &Part, bytes: &[u8]) -> Object {
    let fields =
        [("op", "artifact.put".to_owned()), ("name", name_of(part).into()), ("base64", BASE64_STANDARD.encode(bytes))];
    fields.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

/// `put_id` is the same when the message comes again, and so is the artifact then.
async fn artifact_of(tasks: &Tasks, bearer: &Bearer, part: &Part, put_id: &str) -> Result<String, A2AError> {
    let own_files = format!("{}/api/studio/a2a/artifacts/", tasks.services.http_url);
    match &part.content {
        PartContent::Raw(bytes) => {
            let reply = tasks.access(bearer).request(Some(put_id), put_request(part, bytes).into(), PUT_LIMIT).await;
            let stored = reply.and_then(|reply| reply.read::<OneFile>());
            stored.map(|file| file.artifact.artifact_id).map_err(|error| A2AError::invalid_params(error.to_string()))
        }
        PartContent::Url(url) if url.starts_with(&own_files) => Ok(url[own_files.len()..].into()),
        _ => {
            Err(A2AError::invalid_params("the node fetches no file by its URL, but for its own; send the bytes as raw"))
        }
    }
}

/// Returns whether `mark` was there.
fn replace(value: &mut Value, mark: &str, artifact_id: &str) -> bool {
    let inner: Vec<_> = match value {
        Value::String(text) if text == mark => {
            *text = artifact_id.into();
            return true;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    inner.into_iter().filter_map(|inner| replace(inner, mark, artifact_id).then_some(())).count() > 0
}

/// An op that takes files and names none is given the message's.
fn name_files(body: &mut Object, marks: &[String]) {
    let Ok(call) = Call::flatten(body.clone()) else { return };
    match (call.op.as_str(), marks) {
        (Upload::NAME, _) if !call.params.contains_key("artifactIds") => {
            body.insert("artifactIds".into(), json!(marks))
        }
        (ReadTable::NAME, [only]) if !call.params.contains_key("artifactId") => {
            body.insert("artifactId".into(), json!(only))
        }
        _ => None,
    };
}

/// Stores a message's files, and writes their ids into its request or its goal.
pub async fn attach(
    tasks: &Tasks,
    bearer: &Bearer,
    task_id: &str,
    message: &Message,
    content: &mut Content,
) -> Result<(), A2AError> {
    let parts = file_parts(message);
    let marks: Vec<_> = parts.iter().map(|part| format!("file:{}", name_of(part))).collect();
    if marks.len() > MAX_FILES || std::collections::BTreeSet::from_iter(&marks).len() < marks.len() {
        return Err(A2AError::invalid_params(format!(
            "a message may have {MAX_FILES} files, each with a filename of its own"
        )));
    }
    if let Content::Data(body) = content
        && !marks.is_empty()
    {
        name_files(body, &marks);
        let mut written = Value::from(body.clone());
        if let Some(unused) = marks.iter().find(|mark| !replace(&mut written, mark, "")) {
            return Err(A2AError::invalid_params(format!(
                "nothing uses a file; write {unused:.200?} where its artifactId belongs"
            )));
        }
    }
    for (number, (part, mark)) in parts.into_iter().zip(&marks).enumerate() {
        let artifact_id = artifact_of(tasks, bearer, part, &format!("{task_id}/{number}")).await?;
        match content {
            Content::Data(body) => body.values_mut().for_each(|value| _ = replace(value, mark, &artifact_id)),
            Content::Text(goal) => {
                *goal += &format!("\nThe file {:?} has the artifactId {artifact_id}.", name_of(part))
            }
        }
    }
    Ok(())
}
