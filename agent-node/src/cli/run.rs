//! `run` and `task`: follows a run to its end, and saves its files.

use super::{Common, Hosting, call, flow_file, lists, reach, show};
use crate::door::mqtt::client::Client;
use crate::store::artifacts::safe_name;
use agent_spi::{ErrorCode, Reply};
use anyhow::{Context, ensure};
use base64::prelude::*;
use clap::Args;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io::Write};
use tokio::sync::broadcast::Receiver;

/// Statuses come by themselves; asking as well covers those that are lost while the broker is away.
const ASK_EVERY: Duration = Duration::from_secs(10);
const MOST_SILENCE: Duration = Duration::from_secs(600);

#[derive(Args)]
pub struct FlowOptions {
    /// The flow file, in JSON or TOML
    flow: PathBuf,
    /// An input of the flow; give it once for each
    #[arg(long, value_name = "KEY=VALUE", value_parser = call::pair)]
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

pub async fn flow(common: &Common, options: FlowOptions) -> anyhow::Result<bool> {
    run(common, flow_file::read(&options.flow, options.input)?, options.shared).await
}

pub async fn task(common: &Common, options: TaskOptions) -> anyhow::Result<bool> {
    let body = json!({"op": "task", "goal": options.goal, "url": options.url, "profile": options.profile, "maxSteps": options.max_steps});
    run(common, body, options.shared).await
}

async fn run(common: &Common, mut body: Value, options: Shared) -> anyhow::Result<bool> {
    // Checked first: a person should not log in for a file that cannot be saved.
    let writable = fs::create_dir_all(&options.out).and_then(|()| tempfile::tempfile_in(&options.out));
    writable.with_context(|| format!("--out {} cannot be written", options.out.display()))?;
    body["sessionId"] = json!(options.session);
    let stop = super::interrupted()?;
    let (client, heard, own) = reach::or_start(common, &options.hosting, "cli", true).await?;
    let following = async {
        let mut reply = follow(&client, heard, body, stop).await?;
        let files = reply.result["artifacts"].as_array().into_iter().flatten().chain(reply.result.get("screenshot"));
        let mut saved = Vec::new();
        for artifact in files {
            saved.push(save(&client, artifact, &options.out).await?.to_string_lossy().into_owned());
        }
        if common.json {
            reply.result["saved"] = json!(saved);
            return Ok(call::print(common, reply));
        }
        reply.result["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|warning| show::warn(format!("Warning: {}", show::plain(warning))));
        saved.iter().for_each(|path| show::say(format!("Saved {path}")));
        reply.result["answer"].as_str().into_iter().for_each(show::say);
        let unfinished =
            reply.result["outputs"].as_object().into_iter().flatten().filter(|(_, output)| output["complete"] == false);
        unfinished.for_each(|(name, _)| show::warn(format!("The table {name:?} is not complete.")));
        reply.into_outcome().map(|_| true).map_err(anyhow::Error::from)
    };
    let outcome = following.await;
    futures_util::future::OptionFuture::from(own.map(crate::serve::Running::shut_down)).await;
    outcome
}

pub fn progress_line(run: &Value) -> String {
    let step = run["step"].as_u64().unwrap_or_default() + 1;
    if run["step"] == run["steps"] {
        return "finishing".into();
    }
    let of = run["steps"].as_u64().map(|steps| format!("/{steps}")).unwrap_or_default();
    let pages = run["progress"]["pages"]
        .as_u64()
        .map(|pages| format!(": page {pages}, {} rows", run["progress"]["rowCount"]))
        .unwrap_or_default();
    format!("step {step}{of} {}{pages}", show::plain(&run["op"]))
}

/// Starts the run, and returns its last word.
async fn follow(
    client: &Client,
    mut heard: Receiver<Value>,
    body: Value,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<Reply> {
    let mut reply = client.request(body, Duration::from_millis(100)).await?;
    let (run_id, mut stop) = (reply.result["runId"].clone(), Box::pin(futures_util::FutureExt::fuse(stop)));
    let (mut shown, mut heard_at) = (String::new(), Instant::now());
    while reply.success && reply.result["status"] != "completed" {
        let line = if reply.result["status"] == "waiting" {
            format!("waiting for a person at gate {}", show::plain(&reply.result["gate"]["confirmId"]))
        } else {
            progress_line(&reply.result)
        };
        if shown != line && reply.result["op"].is_string() {
            show::warn(&line);
            shown = line;
        }
        let asked = tokio::select! {
            Ok(message) = heard.recv() => {
                let payload = &message["payload"];
                match message["messageType"].as_str() {
                    Some("NOTIFICATION") if payload["runId"] == run_id => show::warn(lists::describe_gate(payload)),
                    Some("TASK_STATUS") => (reply, heard_at) = (serde_json::from_value(payload.clone())?, Instant::now()),
                    _ => {}
                }
                continue;
            }
            () = &mut stop => {
                client.call(json!({"op": "run.cancel", "runId": run_id})).await?;
                client.request(json!({"op": "run.status", "runId": run_id}), ASK_EVERY).await
            }
            () = tokio::time::sleep(ASK_EVERY) => client.request(json!({"op": "run.status", "runId": run_id}), ASK_EVERY).await,
        };
        match asked {
            Ok(now) if !now.result.is_null() || now.error_code == Some(ErrorCode::NotFound) => {
                (reply, heard_at) = (now, Instant::now())
            }
            _ => ensure!(
                heard_at.elapsed() < MOST_SILENCE,
                "the node has not answered for 10 minutes; run {run_id} may still go on there"
            ),
        }
    }
    Ok(reply)
}

/// Fetches an artifact into `folder`, and checks it. Another file of its name is never overwritten.
pub async fn save(client: &Client, artifact: &Value, folder: &Path) -> anyhow::Result<PathBuf> {
    let name = safe_name(artifact["name"].as_str().unwrap_or_default());
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
        .tempfile_in(folder)?;
    let (mut hash, mut offset) = (Sha256::new(), Some(0));
    while let Some(at) = offset {
        let piece =
            client.call(json!({"op": "artifact.get", "artifactId": artifact["artifactId"], "offset": at})).await?;
        let bytes = BASE64_STANDARD.decode(piece["base64"].as_str().unwrap_or_default())?;
        hash.update(&bytes);
        draft.write_all(&bytes)?;
        offset = piece["next"].as_u64();
    }
    let sha256 = hash.finalize();
    ensure!(artifact["sha256"] == hex::encode(sha256), "{name} came damaged: its checksum differs");
    let (stem, ending) = name.rfind('.').map_or((name.as_str(), ""), |dot| name.split_at(dot));
    let paths =
        (1..).map(|copy| folder.join(if copy == 1 { name.clone() } else { format!("{stem} ({copy}){ending}") }));
    let is_same = |path: &Path| fs::read(path).is_ok_and(|bytes| Sha256::digest(bytes) == sha256);
    let path = paths
        .take(10_000)
        .find(|path| !path.exists() || is_same(path))
        .context("the folder has too many files of that name")?;
    draft.persist(&path).with_context(|| format!("{} cannot be written", path.display()))?;
    Ok(path)
}
