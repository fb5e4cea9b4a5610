//! The commands, and which function does each.

use super::control::{self, Order};
use super::flags::{Common, Hosting, MakeLauncher};
use super::{audit, autostart, call, chores, doctor, gates, lists, reach, run, serve, stored};
use crate::client::show;
use crate::os::{interrupted, survive_file_size_limit};
use crate::{demo, door::mcp, flow::flow_schema, outbound};
use clap::{CommandFactory, Parser, Subcommand};
use std::{process::ExitCode, time::Duration};

/// A browser that agents hire over MQTT, and that calls a person for the login.
#[derive(Parser)]
#[command(name = "agent-node", version)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a node
    Serve(Hosting),
    /// Has the running node read its settings again
    Reload,
    /// Stops the running node, which first saves its logins
    Stop,
    /// Starts the node at each login to this desktop, or no longer
    Autostart {
        #[command(subcommand)]
        switch: autostart::Switch,
    },
    /// Runs the whole story against a small invoice portal
    Demo(demo::Options),
    /// Runs a flow file and saves its files; starts a node if none is running
    Run(run::FlowOptions),
    /// Lists every fault of a flow file, and runs nothing
    Check(run::FlowSource),
    /// Runs a failed run again, less the items that were done, and saves its files
    Retry(run::RunOptions),
    /// Follows a run to its end, and saves its files
    Follow(run::RunOptions),
    /// Lists the stored flows, or stores, prints or deletes one
    Flows {
        #[command(subcommand)]
        command: Option<stored::FlowsCommand>,
    },
    /// Lists the schedules, or sets or deletes one
    Schedules {
        #[command(subcommand)]
        command: Option<stored::SchedulesCommand>,
    },
    /// Lists the runs, the newest first, or shows one run's timeline
    Runs(chores::RunsOptions),
    /// Lists a ledger's keys, or settles one
    Ledger(chores::LedgerOptions),
    /// Prints the JSON Schema of flows, for an editor
    Schema,
    /// Has the node's model work toward a goal; starts a node if none is running
    Task(run::TaskOptions),
    /// Sends one op, as in: call open url=https://portal.example/
    Call(call::Options),
    /// Lists the nodes, also from the data folder of a stopped one
    Roster,
    /// Lists the gates that wait for a person, with their links
    Gates(gates::Options),
    /// Answers a gate
    Resume(call::ResumeOptions),
    /// Lists the open and frozen sessions
    Sessions,
    /// Lists the kept logins; call profile.forget deletes one
    Profiles,
    /// Lists the hosts that were refused, to build an allow list from
    Blocked,
    /// Prints the console's sign-in link
    Console,
    /// Filters the audit log
    Audit(audit::Options),
    /// Checks the browser, the fonts, the broker and the data folder
    Doctor {
        /// Also sends a test notice through each [[notify]]
        #[arg(long)]
        notify: bool,
    },
    /// Serves MCP on stdin and stdout; starts a node if none is running
    Mcp(Hosting),
    /// Prints completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Returns whether what was asked for has succeeded.
async fn perform(Cli { common, command }: Cli, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    survive_file_size_limit()?;
    match command {
        Command::Serve(hosting) => serve::serve(&common.source(&hosting), make_launcher).await,
        Command::Reload => control::give(Order::Reload, &common).await,
        Command::Stop => control::give(Order::Stop, &common).await,
        Command::Autostart { switch } => autostart::autostart(&common, switch),
        Command::Demo(options) => demo::run(options, make_launcher(&common.settings()?.browser)).await,
        Command::Run(options) => run::flow(&common, options, make_launcher).await,
        Command::Check(source) => chores::check(&common, source, make_launcher).await,
        Command::Retry(options) => run::on_run(&common, "run.retry", options, make_launcher).await,
        Command::Follow(options) => run::on_run(&common, "run.status", options, make_launcher).await,
        Command::Flows { command } => stored::flows(&common, command, make_launcher).await,
        Command::Schedules { command } => stored::schedules(&common, command, make_launcher).await,
        Command::Runs(options) => chores::runs(&common, options, make_launcher).await,
        Command::Ledger(options) => chores::ledger(&common, options, make_launcher).await,
        Command::Schema => {
            show::json(&flow_schema());
            Ok(true)
        }
        Command::Task(options) => run::task(&common, options, make_launcher).await,
        Command::Call(options) => call::call(&common, options).await,
        Command::Resume(options) => call::resume(&common, options).await,
        Command::Roster => lists::roster(&common).await,
        Command::Gates(options) => gates::gates(&common, options).await,
        Command::Sessions => lists::sessions(&common).await,
        Command::Profiles => lists::profiles(&common).await,
        Command::Blocked => lists::blocked(&common).await,
        Command::Console => serve::console(&common.settings()?),
        Command::Audit(options) => audit::audit(&common, &options),
        Command::Doctor { notify } => doctor::doctor(&common, notify, make_launcher).await,
        Command::Mcp(hosting) => {
            let stop = interrupted()?;
            let reached = reach::or_start(&common, &hosting, "mcp", false, make_launcher).await?;
            let served = mcp::serve(reached.client, stop).await;
            if let Some(node) = reached.own_node {
                node.shut_down().await;
            }
            served.map(|()| true)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "agent-node", &mut script);
            show::say(String::from_utf8(script)?);
            Ok(true)
        }
    }
}

fn perform_in_runtime(cli: Cli, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let runtime = tokio::runtime::Runtime::new()?;
    let done = runtime.block_on(perform(cli, make_launcher));
    // A thread that waits on stdin would otherwise keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(200));
    done
}

/// The main thread of a Windows program has a stack of only 1 MiB.
fn perform_on_own_thread(make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let thread = std::thread::Builder::new().name("main".into()).stack_size(8 << 20);
    let performing = thread.spawn(move || perform_in_runtime(Cli::parse(), make_launcher))?;
    performing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The whole `agent-node` program, with the driver that `make_launcher` makes.
pub fn command_line(make_launcher: MakeLauncher) -> ExitCode {
    outbound::install_tls();
    match perform_on_own_thread(make_launcher) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            show::warn(format!("agent-node: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
