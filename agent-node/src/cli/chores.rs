//! `check`, `runs` and `ledger`. They need no browser, and work on the data folder of a stopped node too.

use super::flags::{Common, Hosting, MakeLauncher};
use super::{print, reach, run::FlowSource};
use crate::client::{describe, show};
use crate::clock;
use agent_spi::results::{FlowChecked, LedgerEntries, LedgerEntry, RunList};
use clap::Args;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// The check of a flow reads the fields of this many of an input's records.
const CHECKED_RECORDS: usize = 100;

#[derive(Args)]
pub struct RunsOptions {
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
async fn ask<T: DeserializeOwned + Serialize>(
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

pub async fn runs(common: &Common, options: RunsOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let body = json!({"op": "runs", "flow": options.flow, "status": options.status, "fleet": common.node.is_none()});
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
