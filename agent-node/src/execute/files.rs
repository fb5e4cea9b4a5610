//! Artifacts in and out: getting, putting, uploading and downloading.

use super::job::Job;
use crate::store::artifacts::{Artifact, UPLOADS};
use crate::{node::Node, policy::Caller, request::Request};
use agent_spi::driver::{Element, Page};
use agent_spi::ops::{ArtifactGet, ArtifactPut, Button};
use agent_spi::{Error, ErrorCode, Result};
use base64::prelude::*;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use std::{path::PathBuf, sync::Arc, sync::atomic::Ordering::Relaxed};

const PIECE_BYTES: usize = 512 << 10;

fn artifact(node: &Node, caller: &Caller, id: &str) -> Result<Artifact> {
    let found = node.store.get::<Artifact>(id)?.filter(|artifact| caller.uses(&artifact.owner));
    found.ok_or_else(|| {
        ErrorCode::NotFound
            .because(format!("node {} has no artifact {id:.120}; they are kept for [limits] keep_days", node.id))
    })
}

pub fn get(node: &Node, caller: &Caller, op: &ArtifactGet) -> Result<Value> {
    let (artifact, offset) = (artifact(node, caller, &op.artifact_id)?, op.offset.unwrap_or(0));
    if offset > artifact.bytes {
        return Err(ErrorCode::InvalidParams
            .because(format!("offset {offset} is past the end: the file has {} bytes", artifact.bytes)));
    }
    let bytes =
        node.artifacts.read(&artifact, offset, PIECE_BYTES.min(node.outbox.max_bytes.load(Relaxed) / 2) as u64)?;
    let mut piece = json!({"artifact": node.artifacts.view(&artifact), "base64": BASE64_STANDARD.encode(&bytes)});
    if let Some(next) = Some(offset + bytes.len() as u64).filter(|next| *next < artifact.bytes) {
        piece["next"] = next.into();
    }
    Ok(piece)
}

pub async fn put(node: &Arc<Node>, request: &Request, op: ArtifactPut) -> Result<Value> {
    let _in_order = node.sessions.uploads.lock().await;
    let (node, caller) = (node.clone(), request.caller().clone());
    let putting = move || {
        // The base64 command breaks its lines.
        let bytes = BASE64_STANDARD.decode(op.base64.replace(['\r', '\n'], ""));
        let bytes = bytes
            .map_err(|cause| ErrorCode::InvalidParams.because(format!("base64 is not standard base64: {cause}")))?;
        let artifact = match op.artifact_id.map(|id| artifact(&node, &caller, &id)).transpose()? {
            Some(own) if own.folder == UPLOADS => node.artifacts.append(own, &bytes)?,
            Some(_) => {
                return Err(ErrorCode::InvalidParams.because("only a file made by artifact.put can be appended to"));
            }
            None => node.artifacts.add(&caller.id, UPLOADS, &op.name.unwrap_or_default(), &bytes)?,
        };
        Ok(json!({"artifact": node.artifacts.view(&artifact)}))
    };
    tokio::task::spawn_blocking(putting).await.map_err(Error::internal)?
}

pub fn paths(job: &Job<'_>, ids: &[String]) -> Result<Vec<PathBuf>> {
    ids.iter().map(|id| Ok(job.node.artifacts.path(&artifact(job.node, job.request.caller(), id)?))).collect()
}

pub async fn download(job: &mut Job<'_>, element: Option<&Element>) -> Result<Value> {
    let progress = job.progress();
    // A file that began before the click is not the one that was asked for.
    let earlier = element.map_or(0, |_| job.browser.downloads().len());
    let clicked_in = if element.is_some() { Some(job.browser.page().await.document) } else { None };
    if let Some(element) = element {
        job.browser.click(element, Button::Left, 1, progress).await?;
    }
    let end = progress.within(Duration::MAX);
    loop {
        job.session.collect_downloads(job.node, &*job.browser, job.desk);
        let next = job.desk.files.iter_mut().skip(earlier).find(|file| !file.claimed);
        let begun = next.as_ref().map(|file| file.name.clone());
        if let Some((outcome, file)) = next.and_then(|file| Some((file.outcome.clone()?, file))) {
            file.claimed = true;
            if element.is_none() {
                job.desk.owed_file = None;
            } else if job.desk.owed_file == clicked_in {
                job.desk
                    .warnings
                    .push("an earlier download on this page timed out, and this file may be that one".into());
            }
            return Ok(json!({"artifact": job.node.artifacts.view(&outcome?)}));
        }
        if let Some(dialog) = job.browser.dialog() {
            let message =
                format!("a dialog is open: {:.300?}; answer it, then call download with no target", dialog.message);
            return Err(ErrorCode::DialogOpen.because(message));
        }
        if let Some(refusal) = job.session.egress().blocked.lock().page.take() {
            return Err(refusal);
        }
        if begun.is_none()
            && let Some(before) = &clicked_in
            && let Page { failure: Some(failure), document, url, .. } = job.browser.page().await
            && document != *before
        {
            let message = format!("the click led to an error page in place of a file: {failure} at {url}");
            return Err(ErrorCode::NavigationFailed.because(message).not_retryable());
        }
        if Instant::now() >= end {
            if begun.is_none() && element.is_some() {
                job.desk.owed_file = clicked_in;
            }
            let waited_for =
                begun.map_or("no download began".into(), |name| format!("the download {name:?} did not end"));
            let error = ErrorCode::Timeout
                .because(format!("{waited_for} within timeoutMs; download with no target goes on waiting"));
            return Err(if element.is_some() { error.not_retryable() } else { error });
        }
        job.session.browser()?.changed(Duration::from_millis(20)).await;
    }
}
