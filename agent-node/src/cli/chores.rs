//! `check`, `runs` and `ledger`. They need no browser, and work on the data folder of a stopped node too.

use super::flags::{Common, Hosting, MakeLauncher};
use super::{print, reach, run::FlowSource};
use crate::client::{describe, show};
use crate::clock;
use agent_spi::results::{FlowChecked, LedgerEntries, LedgerEntry, RunList, StepEntry, Timeline};
use clap::Args;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// The check of a flow reads the fields of this many of an input's records.
const CHECKED_RECORDS: usize = 100;

#[derive(Args)]
pub struct RunsOptions {
    /// Shows this run's timeline
    #[arg(conflicts_with_all = ["flow", "status"])]
    run_id: Option<String>,
    /// How many runs or steps to leave out at the start
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
    /// Only those of the flow with this name
    #[arg(long, value_name = "NAME")]
    flow: Option<String>,
    /// Only those that are running, waiting, completed, failed or cancelled
    #[arg(long)]
    status: Option<String>,
}

#[derive(Args)]
pub struct LedgerOptions {
    /// The ledger, as a loop's once names it
    name: String,
    /// Only the keys that are done, failed or unknown
    #[arg(long, conflicts_with_all = ["done", "failed"])]
    state: Option<String>,
    /// Settles this key: the site has it, so no run does it again
    #[arg(long, value_name = "KEY", conflicts_with = "failed")]
    done: Option<String>,
    /// Settles this key: the site does not have it, so the next run tries it
    #[arg(long, value_name = "KEY")]
    failed: Option<String>,
}

/// With `--json` it prints the result too.
pub async fn ask<T: DeserializeOwned + Serialize>(
    common: &Common,
    body: Value,
    make_launcher: MakeLauncher,
) -> anyhow::Result<T> {
    let reached = reach::or_start(common, &Hosting::default(), "cli", true, make_launcher).await?;
    let outcome = reached.client.call(body).await;
    if let Some(node) = reached.own_node {
        node.shut_down().await;
    }
    let result = outcome?;
    if common.json {
        print::result_as_json(&result);
    }
    Ok(result)
}

pub async fn check(common: &Common, source: FlowSource, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let (flow, mut inputs) = source.read()?;
    inputs.values_mut().filter_map(Value::as_array_mut).for_each(|records| records.truncate(CHECKED_RECORDS));
    let checked: FlowChecked =
        ask(common, json!({"op": "flow.check", "flow": flow, "inputs": inputs}), make_launcher).await?;
    if !common.json {
        checked.warnings.iter().for_each(|warning| show::warn(format!("Warning: {warning}")));
        let rows = checked.faults.into_iter().map(|fault| [fault.place, fault.message]);
        show::table_cut_at(600, ["place", "fault"], rows, "The flow has no faults.");
    }
    Ok(checked.valid)
}

fn print_timeline(timeline: Timeline) {
    let row_of = |step: &StepEntry| {
        let (began, took) = (clock::local(step.began_at), step.ended_at.saturating_sub(step.began_at));
        let target = if step.target.is_empty() { String::new() } else { json!(step.target).to_string() };
        [
            began,
            step.place.clone(),
            step.item.clone().unwrap_or_default(),
            step.op.clone(),
            target,
            took.to_string(),
            step.outcome.clone(),
        ]
    };
    show::table(
        ["beganAt", "place", "item", "op", "target", "ms", "outcome"],
        timeline.steps.iter().map(row_of),
        "It has done no step.",
    );
    if let Some((step, message)) =
        timeline.steps.iter().rev().find_map(|step| Some((step, step.error_message.as_ref()?)))
    {
        show::say(format!("\nThe last failure, at {}: {message}", step.place));
        step.picture.iter().for_each(|picture| show::say(format!("Its picture: {}", picture.path)));
    }
    timeline.left_out.iter().for_each(|steps| show::warn(format!("{steps} steps from its middle are no longer kept.")));
    timeline.next.iter().for_each(|next| show::warn(format!("There are more; pass --offset {next}.")));
}

pub async fn runs(common: &Common, options: RunsOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    if let Some(run_id) = options.run_id {
        let body = json!({"op": "run.steps", "runId": run_id, "offset": options.offset, "limit": 1000});
        let timeline: Timeline = ask(common, body, make_launcher).await?;
        if !common.json {
            print_timeline(timeline);
        }
        return Ok(true);
    }
    let body = json!({"op": "runs", "offset": options.offset, "flow": options.flow, "status": options.status, "fleet": common.node.is_none()});
    let list: RunList = ask(common, body, make_launcher).await?;
    if !common.json {
        let rows = list.runs.into_iter().map(|run| {
            let items = run.items.as_ref().map(describe::counts).unwrap_or_default();
            let error = run.error_code.map(|code| code.to_string()).unwrap_or_default();
            [run.run_id, run.flow.unwrap_or_default(), run.status.to_string(), clock::local(run.began_at), items, error]
        });
        show::table(["runId", "flow", "status", "beganAt", "items", "error"], rows, "There are no runs.");
        print::remarks(list.next, list.missing_nodes.as_ref());
    }
    Ok(true)
}

pub async fn ledger(common: &Common, options: LedgerOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let settled = options.done.map(|key| (key, "done")).or(options.failed.map(|key| (key, "failed")));
    let list = match settled {
        Some((key, state)) => {
            let body = json!({"op": "ledger.set", "name": options.name, "key": key, "state": state});
            LedgerEntries::default().entries([ask::<LedgerEntry>(common, body, make_launcher).await?])
        }
        None => {
            ask(common, json!({"op": "ledger", "name": options.name, "state": options.state}), make_launcher).await?
        }
    };
    if !common.json {
        let row_of = |entry: LedgerEntry| {
            [entry.key, entry.state.to_string(), clock::local(entry.at), entry.run_id.unwrap_or_default()]
        };
        show::table(["key", "state", "at", "runId"], list.entries.into_iter().map(row_of), "There are no such keys.");
        print::remarks(list.next, None);
    }
    Ok(true)
}
