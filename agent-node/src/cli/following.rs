//! Follows a run to its end, and shows its progress and its gates meanwhile.

use crate::client::{describe, show};
use crate::door::mqtt::{Client, Heard};
use agent_spi::ops::{Params, RunStatus};
use agent_spi::results::{GateNotice, MessageType, Run};
use agent_spi::{ErrorCode, Reply};
use anyhow::ensure;
use futures_util::FutureExt;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use tokio::sync::broadcast::Receiver;

/// Statuses come by themselves; asking as well covers those that are lost while the broker is away.
const ASK_EVERY: Duration = Duration::from_secs(10);
/// Those of a run that another has started go to that one.
const ASK_FOR_ANOTHER: Duration = Duration::from_secs(1);
const MOST_SILENCE: Duration = Duration::from_secs(600);

/// The run in a reply, while that goes on.
fn unfinished(reply: &Reply) -> Option<Run> {
    reply.clone().read::<Run>().ok().filter(|run| !run.status.is_over())
}

/// Shows the run's gates as they are announced. Returns what the bus says of the run itself.
fn take_news(heard: Heard, run: &Run) -> Option<Reply> {
    let Heard::Message(message) = heard else { return None };
    if message.message_type == MessageType::TaskStatus {
        return serde_json::from_value(message.payload).ok();
    }
    let notice: GateNotice = serde_json::from_value(message.payload).ok()?;
    // The run that it waits for may need a person too.
    if notice.gate.run_id.as_ref().is_some_and(|id| *id == run.run_id || run.waits_for.is_some() && run.op.is_none()) {
        show::warn(describe::gate(&notice));
    }
    None
}

/// Sends the request that starts the run, or that asks after it, and returns its last word.
pub async fn follow(
    client: &Client,
    mut heard: Receiver<Heard>,
    body: Value,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<Reply> {
    let is_anothers = body.get("op").is_some_and(|op| op == RunStatus::NAME);
    let mut reply = client.begin_run(body).await?;
    let mut stop = Box::pin(stop.fuse());
    let mut shown = String::new();
    let mut heard_at = Instant::now();
    while let Some(run) = unfinished(&reply) {
        let line = describe::progress(&run);
        if shown != line && (run.op.is_some() || run.waits_for.is_some()) {
            show::warn(&line);
            shown = line;
        }
        let run_id = &run.run_id;
        let ask = async || {
            let asked = client.request(json!({"op": "run.status", "runId": run_id}), ASK_EVERY).await.ok();
            asked.filter(|now| !now.result.is_null() || now.error_code == Some(ErrorCode::NotFound))
        };
        let news = tokio::select! {
            Ok(heard) = heard.recv() => match take_news(heard, &run) {
                None => continue,
                news => news,
            },
            () = &mut stop => {
                ensure!(!is_anothers, "run {run_id} goes on");
                client.call::<Run>(json!({"op": "run.cancel", "runId": run_id})).await?;
                ask().await
            }
            () = tokio::time::sleep(if is_anothers { ASK_FOR_ANOTHER } else { ASK_EVERY }) => ask().await,
        };
        if let Some(news) = news {
            reply = news;
            heard_at = Instant::now();
        }
        ensure!(
            heard_at.elapsed() < MOST_SILENCE,
            "the node has not answered for 10 minutes; run {run_id} may still go on there"
        );
    }
    Ok(reply)
}
