//! An outcome as a model reads it: as text, and as the structured content that its tool's output schema describes.

use super::leftovers::Leftovers;
use crate::door::access::NodeAccess;
use agent_spi::results::{FilePiece, RunState, Screenshot, Separated, Summary};
use agent_spi::{ErrorCode, Object, Result};
use base64::prelude::*;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Deserialize;
use serde_json::{Value, json};

/// As base64, this is just under the 5 MB that clients take of one picture.
const MAX_PICTURE_BYTES: u64 = 3_700_000;
const AT_A_GATE: &str = "A person is needed. Tell your user to open the agent-node console, or to run `agent-node gates`, and to answer there. \
Then call wait_for_person with this confirmId.";
const STILL_RUNNING: &str =
    "The run has not ended. Do not start it again: call run_status with this runId and a waitMs.";
const WAS_CUT: &str =
    "This result is too large to show whole. Each entry of more says what was cut, and has a cursor for read_more.";
const PICTURE_GOES_ON: &str =
    "The picture goes on below. For the next part, call screenshot the same way, with this next as top.";
const PICTURE_TOO_LARGE: &str = "The picture is too large to show; ask again with a smaller maxWidth.";

/// The base64 of a screenshot, also of one that was too large for its reply.
pub async fn picture_in(access: &NodeAccess, outcome: &Result<Value>) -> Option<String> {
    let shot = Screenshot::deserialize(outcome.as_ref().ok()?).ok()?;
    if shot.base64.is_some() || shot.artifact.bytes > MAX_PICTURE_BYTES {
        return shot.base64;
    }
    let (mut png, mut next) = (Vec::new(), Some(0));
    while let Some(offset) = next {
        let get = json!({"op": "artifact.get", "artifactId": shot.artifact.artifact_id, "offset": offset});
        let piece: FilePiece = access.call(get).await.ok()?;
        png.extend(BASE64_STANDARD.decode(piece.base64).ok()?);
        next = piece.next;
    }
    Some(BASE64_STANDARD.encode(png))
}

/// What the model should do next, where the result alone does not say.
fn advice_on(result: &Value, has_picture: bool) -> Option<&'static str> {
    let summary = Summary::of(result);
    match Screenshot::deserialize(result) {
        _ if summary.pending_gate().is_some() => Some(AT_A_GATE),
        Ok(_) if !has_picture => Some(PICTURE_TOO_LARGE),
        Ok(shot) => shot.next.map(|_| PICTURE_GOES_ON),
        Err(_) => summary.run.filter(|run| run.status == RunState::Running).map(|_| STILL_RUNNING),
    }
}

/// A held action is no failure: the model is told to wait.
pub fn present(outcome: Result<Value>, picture: Option<String>, leftovers: &Leftovers) -> CallToolResult {
    let failure = outcome
        .as_ref()
        .err()
        .filter(|error| error.code != ErrorCode::ApprovalRequired)
        .map(|error| format!("{:.4000}", error.to_string()));
    let result = outcome.unwrap_or_else(|error| error.result.map_or(json!({}), |result| *result));
    let mut advice = Vec::from_iter(advice_on(&result, picture.is_some()));
    let mut result = Separated::without_bytes(result);
    let cuts = leftovers.fit(&mut result);
    let mut fields = result.as_object().cloned().unwrap_or_default();
    // They are the labels of a gate's buttons.
    fields.shift_remove("options");
    if !cuts.is_empty() {
        fields.shift_insert(0, "more".into(), json!(cuts));
        advice.insert(0, WAS_CUT);
    }

    let parts = Separated::of(fields.clone().into());
    let mut content = Vec::from_iter(failure.clone().map(ContentBlock::text));
    content.push(ContentBlock::text(parts.rest.to_string()));
    content.extend(parts.text.map(ContentBlock::text));
    content.extend(advice.iter().map(|words| ContentBlock::text(*words)));
    content.extend(picture.map(|png| ContentBlock::image(png, "image/png")));
    if failure.is_some() {
        return CallToolResult::error(content);
    }
    // Some clients show their model only this.
    fields.extend((!advice.is_empty()).then(|| ("advice".into(), advice.join(" ").into())));
    let mut presented = CallToolResult::success(content);
    presented.structured_content = Some(fields.into());
    presented
}

pub fn present_more(leftovers: &Leftovers, params: &Object) -> CallToolResult {
    let cursor = params.get("cursor").and_then(Value::as_str).unwrap_or_default();
    present(leftovers.read(cursor).map(|chunk| json!(chunk)), None, leftovers)
}
