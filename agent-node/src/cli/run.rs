//! `run`, `task`, `retry` and `follow`: each ends with a run's files saved.

use super::flags::{Common, Hosting, MakeLauncher, pair};
use super::{following::follow, reach, results::conclude};
use crate::client::{flow_file, inputs};
use crate::door::mqtt::Client;
use crate::os::interrupted;
use crate::sheets::Choice;
use agent_spi::Object;
use anyhow::Context;
use clap::Args;
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

/// A flow file, and its inputs.
#[derive(Args)]
pub struct FlowSource {
    /// The flow file, in JSON or TOML, or the name of a stored flow
    flow: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Args)]
pub struct Inputs {
    /// An input of the flow; give it once for each. NAME=@FILE gives the records of a CSV, xlsx, xls or JSON file
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    input: Vec<(String, String)>,
    /// The encoding of an input's CSV file, such as gbk, unless it has a BOM [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of an input's workbook, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The row of an input file's headings, from 1 [default: the first under any title]
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
}

impl Inputs {
    pub fn read(self) -> anyhow::Result<Object> {
        let choice =
            Choice { sheet: self.sheet.as_deref(), header_row: self.header_row, encoding: self.encoding.as_deref() };
        inputs::read(self.input, &choice)
    }
}

impl FlowSource {
    /// The flow or its name, and the inputs that are given.
    pub fn read(self) -> anyhow::Result<(Value, Object)> {
        let name = self.flow.to_string_lossy();
        if !self.flow.is_file() && !name.contains(['.', '/', '\\']) {
            return Ok((name.into(), self.inputs.read()?));
        }
        let (flow, inputs) = (flow_file::read(&self.flow)?, self.inputs.read()?);
        flow_file::check_takes(&flow, &inputs)?;
        Ok((flow.into(), inputs))
    }
}

#[derive(Args)]
pub struct FlowOptions {
    #[command(flatten)]
    source: FlowSource,
    /// Stops before each step that submits
    #[arg(long)]
    dry_run: bool,
    /// An ISO date that stands in for today
    #[arg(long, value_name = "DATE")]
    as_of: Option<String>,
    /// Works in this open session, and leaves it open
    #[arg(long, value_name = "ID")]
    session: Option<String>,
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
    /// If the goal is reached, stores its steps as a flow of this name
    #[arg(long, value_name = "NAME")]
    save_as: Option<String>,
    /// Works in this open session, and leaves it open
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
pub struct RunOptions {
    /// The run, as agent-node runs lists it
    run_id: String,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Shared {
    /// Where to save the run's files
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    #[command(flatten)]
    hosting: Hosting,
}

pub async fn flow(common: &Common, options: FlowOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let (flow, mut inputs) = options.source.read()?;
    let body = async |client: &Client| {
        let files = inputs::send_large(client, &mut inputs).await?;
        Ok(json!({
            "op": "run", "flow": flow, "inputs": inputs, "inputFiles": files, "sessionId": options.session,
            "asOf": options.as_of, "dryRun": options.dry_run,
        }))
    };
    run(common, body, options.shared, make_launcher).await
}

pub async fn task(common: &Common, options: TaskOptions, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let body = json!({
        "op": "task", "goal": options.goal, "url": options.url, "profile": options.profile,
        "maxSteps": options.max_steps, "sessionId": options.session, "saveAs": options.save_as,
    });
    run(common, async |_| Ok(body), options.shared, make_launcher).await
}

/// `op` is `run.retry` or `run.status`.
pub async fn on_run(
    common: &Common,
    op: &str,
    options: RunOptions,
    make_launcher: MakeLauncher,
) -> anyhow::Result<bool> {
    run(common, async |_| Ok(json!({"op": op, "runId": options.run_id})), options.shared, make_launcher).await
}

async fn run(
    common: &Common,
    make_body: impl AsyncFnOnce(&Client) -> anyhow::Result<Value>,
    options: Shared,
    make_launcher: MakeLauncher,
) -> anyhow::Result<bool> {
    // Checked first: a person should not log in for a file that cannot be saved.
    let writable = fs::create_dir_all(&options.out).and_then(|()| tempfile::tempfile_in(&options.out));
    writable.with_context(|| format!("--out {} cannot be written", options.out.display()))?;
    let stop = interrupted()?;
    let reached = reach::or_start(common, &options.hosting, "cli", true, make_launcher).await?;
    let running = async {
        let reply = follow(&reached.client, reached.heard, make_body(&reached.client).await?, stop).await?;
        conclude(common, &reached.client, reply, &options.out).await
    };
    let outcome = running.await;
    if let Some(node) = reached.own_node {
        node.shut_down().await;
    }
    outcome
}
