//! `run` and `task`: follows a run to its end, and saves its files.

use super::flags::{Common, Hosting, MakeLauncher, pair};
use super::{print, reach};
use crate::client::{describe, flow_file, interrupted, save, show};
use crate::door::mqtt::{Client, Heard};
use agent_spi::results::{GateNotice, MessageType, Run, Summary};
use agent_spi::{ErrorCode, Reply};
use anyhow::{Context, ensure};
use clap::Args;
use futures_util::FutureExt;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tokio::sync::broadcast::Receiver;

/// Statuses come by themselves; asking as well covers those that are lost while the broker is away.
const ASK_EVERY: Duration = Duration::from_secs(10);
const MOST_SILENCE: Duration = Duration::from_secs(600);

#[derive(Args)]
pub struct FlowOptions {
    /// The flow file, in JSON or TOML
    flow: PathBuf,
    /// An input of the flow; give it once for each
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    input: Vec<(String, String)>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
pub struct TaskOptions {
    /// What to do, in plain words
    goal: String,
    /// The page to start at
    #[arg(long)]
    url: Option<String>,
    /// The kept login to use
    #[arg(long)]
    profile: Option<String>,
    /// The most turns that the model gets [default: 30]
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Shared {
    /// Where to save the run's files
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Works in this open session, and leaves it open
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    #[command(flatten)]
    hosting: Hosting,
}

pub async fn flow(common: &Common, options: FlowOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let body = flow_file::read(&options.flow, options.input)?.request(options.shared.session.as_deref());
    run(common, body, options.shared, make_launcher).await
}

pub async fn task(common: &Common, options: TaskOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let body = json!({
        "op": "task", "goal": options.goal, "url": options.url, "profile": options.profile,
        "maxSteps": options.max_steps, "sessionId": options.shared.session,
    });
    run(common, body, options.shared, make_launcher).await
}

async fn run(common: &Common, body: Value, options: Shared, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    // Checked first: a person should not log in for a file that cannot be saved.
    let writable = fs::create_dir_all(&options.out).and_then(|()| tempfile::tempfile_in(&options.out));
    writable.with_context(|| format!("--out {} cannot be written", options.out.display()))?;
    let stop = interrupted()?;
    let reached = reach::or_start(common, &options.hosting, "cli", true, make_launcher).await?;
    let outcome = match follow(&reached.client, reached.heard, body, stop).await {
        Ok(reply) => conclude(common, &reached.client, reply, &options.out).await,
        Err(error) => Err(error),
    };
    if let Some(node) = reached.own_node {
        node.shut_down().await;
    }
    outcome
}

/// Saves the files of a run that has ended, and says how it went.
async fn conclude(common: &Common, client: &Client, mut reply: Reply, folder: &Path) -> anyhow::Result<bool> {
    let run = Summary::of(&reply.result).run.unwrap_or_default();
    let mut saved = Vec::new();
    for artifact in run.artifacts.iter().map(|file| &file.artifact).chain(&run.screenshot) {
        saved.push(save(client, artifact, folder).await?.to_string_lossy().into_owned());
    }
    if common.json {
        let mut result = reply.result.as_object().cloned().unwrap_or_default();
        result.insert("saved".into(), saved.into());
        reply.result = result.into();
        return Ok(print::reply(common, reply));
    }
    for warning in &run.warnings {
        show::warn(format!("Warning: {warning}"));
    }
    for path in saved {
        show::say(format!("Saved {path}"));
    }
    if let Some(answer) = &run.answer {
        show::say(answer);
    }
    for (name, output) in &run.outputs {
        if Summary::of(output).complete == Some(false) {
            show::warn(format!("The table {name:?} is not complete."));
        }
    }
    reply.into_outcome()?;
    Ok(true)
}

/// The run in a reply, while that goes on.
fn unfinished(reply: &Reply) -> Option<Run> {
    reply.clone().read::<Run>().ok().filter(|run| !run.status.is_over())
}

/// Shows the run's gates as they are announced. Returns what the bus says of the run itself.
fn take_news(heard: Heard, run_id: &str) -> Option<Reply> {
    let Heard::Message(message) = heard else { return None };
    if message.message_type == MessageType::TaskStatus {
        return serde_json::from_value(message.payload).ok();
    }
    let notice: GateNotice = serde_json::from_value(message.payload).ok()?;
    if notice.gate.run_id.as_deref() == Some(run_id) {
        show::warn(describe::gate(&notice));
    }
    None
}

/// Starts the run, and returns its last word.
async fn follow(
    client: &Client,
    mut heard: Receiver<Heard>,
    body: Value,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<Reply> {
    let mut reply = client.request(body, Duration::from_millis(100)).await?;
    let mut stop = Box::pin(stop.fuse());
    let mut shown = String::new();
    let mut heard_at = Instant::now();
    while let Some(run) = unfinished(&reply) {
        let line = describe::progress(&run);
        if shown != line && run.op.is_some() {
            show::warn(&line);
            shown = line;
        }
        let run_id = &run.run_id;
        let ask = async || {
            let asked = client.request(json!({"op": "run.status", "runId": run_id}), ASK_EVERY).await.ok();
            asked.filter(|now| !now.result.is_null() || now.error_code == Some(ErrorCode::NotFound))
        };
        let news = tokio::select! {
            Ok(heard) = heard.recv() => match take_news(heard, run_id) {
                None => continue,
                news => news,
            },
            () = &mut stop => {
                client.call::<Run>(json!({"op": "run.cancel", "runId": run_id})).await?;
                ask().await
            }
            () = tokio::time::sleep(ASK_EVERY) => ask().await,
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
