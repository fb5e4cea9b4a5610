//! Saves the files of a run that has ended, and says how it went.

use super::flags::Common;
use super::print;
use crate::client::{describe, save, show};
use crate::door::mqtt::Client;
use agent_spi::results::{Artifact, ItemState, Run, RunState, Summary};
use agent_spi::{Reply, Result};
use serde_json::json;
use std::{path::Path, time::Duration};

/// More files than this are counted, and not named.
const MAX_NAMED: usize = 50;
const MAX_EARLIER_RUNS: usize = 1000;

/// A run that has failed is still the result of its reply.
async fn status_of(client: &Client, run_id: &str, files_from: usize) -> Result<Run> {
    let reply = client
        .request(json!({"op": "run.status", "runId": run_id, "filesFrom": files_from}), Duration::from_secs(30))
        .await?;
    Summary::of(&reply.result).run.map_or_else(|| reply.read(), Ok)
}

async fn files_of(client: &Client, run: &Run) -> Result<Vec<Artifact>> {
    let (mut files, mut next) = (run.artifacts.clone(), run.next_file);
    while let Some(from) = next {
        let more = status_of(client, &run.run_id, from).await?;
        files.extend(more.artifacts);
        next = more.next_file;
    }
    Ok(files.into_iter().map(|file| file.artifact).collect())
}

/// A run that this one has waited for has done items that this one has skipped, so their files are wanted too.
async fn all_files(client: &Client, run: &Run) -> Result<Vec<Artifact>> {
    let mut files = files_of(client, run).await?;
    let mut waited_for = run.waits_for.clone();
    for _ in 0..MAX_EARLIER_RUNS {
        let Some(run_id) = waited_for else { break };
        let earlier = status_of(client, &run_id, 0).await?;
        files.extend(files_of(client, &earlier).await?);
        waited_for = earlier.waits_for;
    }
    files.extend(run.screenshot.clone());
    Ok(files)
}

fn tell_of_items(run: &Run) {
    let Some(items) = &run.items else { return };
    let unbegun = Some(items.count - items.ended().min(items.count)).filter(|count| *count > 0);
    let unbegun = unbegun.map(|count| format!(", {count} not begun")).unwrap_or_default();
    show::say(format!("Of {} items: {}{unbegun}.", items.count, describe::counts(items)));
    if run.failures.is_empty() {
        return;
    }
    let rows = run.failures.iter().map(|item| [item.key.clone(), item.state.to_string(), item.error.clone()]);
    show::table_cut_at(600, ["item", "state", "why"], rows, "");
    if run.failures.len() < items.failed + items.unknown {
        show::say("The loop's own file lists the rest.");
    }
    if run.failures.iter().any(|item| item.state == ItemState::Unknown) {
        show::say(
            "An unknown item may have reached the site, so no run tries it again. If the loop has a ledger, look at the site, and settle it. NAME is the loop's once:\n  agent-node ledger NAME --done KEY, or --failed KEY",
        );
    }
}

pub async fn conclude(common: &Common, client: &Client, mut reply: Reply, folder: &Path) -> anyhow::Result<bool> {
    let run = Summary::of(&reply.result).run.unwrap_or_default();
    let mut saved = Vec::new();
    for artifact in all_files(client, &run).await? {
        saved.push(save(client, &artifact, folder).await?.to_string_lossy().into_owned());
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
    if saved.len() > MAX_NAMED {
        show::say(format!("Saved {} files in {}", saved.len(), folder.display()));
    } else {
        saved.iter().for_each(|path| show::say(format!("Saved {path}")));
    }
    if let Some(answer) = &run.answer {
        show::say(answer);
    }
    for (name, output) in &run.outputs {
        if Summary::of(output).complete == Some(false) {
            show::warn(format!("The table {name:?} is not complete."));
        }
    }
    if let Some(to) = &run.delivered {
        show::say(format!("Files delivered to {}: {}", to.folder, to.files));
    }
    tell_of_items(&run);
    if run.status == RunState::Failed
        && run.items.is_some_and(|items| items.done + items.skipped + items.unknown < items.count)
    {
        show::say(format!("To do what is left: agent-node retry {}", run.run_id));
    }
    reply.into_outcome()?;
    Ok(true)
}
