//! `flows` and `schedules`.

use super::chores::ask;
use super::flags::{Common, MakeLauncher};
use super::{print, run::Inputs};
use crate::client::{flow_file, show};
use crate::clock;
use agent_spi::results::{FlowList, Removed, Schedule, ScheduleList, StoredFlow};
use clap::Subcommand;
use serde_json::json;
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum FlowsCommand {
    /// Checks a flow file, and stores it as the next version of its name
    Put {
        file: PathBuf,
        /// [default: the flow's own, or else its file's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Prints a stored flow, as JSON
    Get {
        name: String,
        /// [default: the latest]
        #[arg(long, value_name = "N")]
        version: Option<u64>,
    },
    /// Deletes a stored flow, with all its versions
    Delete { name: String },
}

#[derive(Subcommand)]
pub enum SchedulesCommand {
    /// Runs a stored flow at set times
    Put {
        name: String,
        /// The stored flow
        #[arg(long, value_name = "NAME")]
        flow: String,
        /// Such as "0 9 2 * *", for 9:00 on the second of each month
        #[arg(long, value_name = "PATTERN")]
        cron: String,
        /// Such as Asia/Shanghai [default: the flow's, or else the node's]
        #[arg(long, value_name = "ZONE")]
        time_zone: Option<String>,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Deletes a schedule
    Delete { name: String },
}

fn tell(common: &Common, warnings: &[String], done: String) {
    if !common.json {
        warnings.iter().for_each(|warning| show::warn(format!("Warning: {warning}")));
        show::say(done);
    }
}

async fn delete(common: &Common, op: &str, name: String, make_launcher: MakeLauncher) -> anyhow::Result<()> {
    let removed: Removed = ask(common, json!({"op": op, "name": name}), make_launcher).await?;
    tell(common, &removed.warnings, format!("Deleted {name}"));
    Ok(())
}

pub async fn flows(
    common: &Common,
    command: Option<FlowsCommand>,
    make_launcher: MakeLauncher,
) -> anyhow::Result<bool> {
    match command {
        Some(FlowsCommand::Put { file, name }) => {
            let flow = flow_file::read(&file)?;
            let name = name.map(Into::into).or(flow.get("name").cloned());
            let stored: StoredFlow =
                ask(common, json!({"op": "flow.put", "name": name, "flow": flow}), make_launcher).await?;
            tell(common, &stored.warnings, format!("Stored {}, version {}", stored.name, stored.version));
        }
        Some(FlowsCommand::Get { name, version }) => {
            let stored: StoredFlow =
                ask(common, json!({"op": "flow.get", "name": name, "version": version}), make_launcher).await?;
            tell(common, &[], format!("{:#}", json!(stored.flow)));
        }
        Some(FlowsCommand::Delete { name }) => delete(common, "flow.delete", name, make_launcher).await?,
        None => {
            let list: FlowList = ask(common, json!({"op": "flows"}), make_launcher).await?;
            let row_of = |flow: StoredFlow| {
                [
                    flow.name,
                    flow.version.to_string(),
                    clock::local(flow.stored_at),
                    flow.description.unwrap_or_default(),
                ]
            };
            if !common.json {
                show::table(
                    ["name", "version", "storedAt", "description"],
                    list.flows.into_iter().map(row_of),
                    "There are no stored flows.",
                );
                print::remarks(list.next, list.missing_nodes.as_ref());
            }
        }
    }
    Ok(true)
}

fn row_of_schedule(schedule: Schedule) -> [String; 8] {
    let zone = schedule.time_zone.clone();
    let time = |at: Option<u64>| at.map(|at| clock::in_zone(at, &zone)).unwrap_or_default();
    let status = schedule.last_status.map(|status| status.to_string()).unwrap_or_default();
    let Schedule { name, flow, cron, time_zone, next_at, last_at, skipped_at, owner, .. } = schedule;
    let name = owner.map_or(name.clone(), |owner| format!("{name} (of {owner})"));
    [name, flow, cron, time_zone, time(next_at), time(last_at), status, time(skipped_at)]
}

pub async fn schedules(
    common: &Common,
    command: Option<SchedulesCommand>,
    make_launcher: MakeLauncher,
) -> anyhow::Result<bool> {
    match command {
        Some(SchedulesCommand::Put { name, flow, cron, time_zone, inputs }) => {
            let body = json!({"op": "schedule.put", "name": name, "flow": flow, "cron": cron, "timeZone": time_zone, "inputs": inputs.read()?});
            let schedule: Schedule = ask(common, body, make_launcher).await?;
            let next = clock::in_zone(schedule.next_at.unwrap_or_default(), &schedule.time_zone);
            tell(common, &schedule.warnings, format!("{name} runs next at {next}, {}", schedule.time_zone));
        }
        Some(SchedulesCommand::Delete { name }) => delete(common, "schedule.delete", name, make_launcher).await?,
        None => {
            let list: ScheduleList = ask(common, json!({"op": "schedules"}), make_launcher).await?;
            if !common.json {
                let headings = ["name", "flow", "cron", "timeZone", "nextAt", "lastAt", "lastStatus", "skippedAt"];
                show::table(headings, list.schedules.into_iter().rev().map(row_of_schedule), "There are no schedules.");
                print::remarks(list.next, list.missing_nodes.as_ref());
            }
        }
    }
    Ok(true)
}
