//! The command line. Apart from `serve`, `audit` and `doctor`, each command is an ordinary client of the bus.

mod audit;
mod call;
mod doctor;
pub mod flow_file;
mod lists;
mod reach;
pub mod run;
mod serve;
pub mod show;

use crate::settings::{LogFormat, LogSettings, Source};
use clap::{Args, CommandFactory, Parser, Subcommand};
use serde_json::json;
use std::io::IsTerminal;
use std::{net::SocketAddr, path::PathBuf, process::ExitCode};
use tokio::signal::unix::{SignalKind, signal};

/// A browser that agents hire over MQTT, and that calls a person for the login.
#[derive(Parser)]
#[command(name = "agent-node", version)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Which node")]
pub struct Common {
    /// The settings file, in TOML
    #[arg(long, global = true, value_name = "FILE", env = "AGENT_NODE_CONFIG")]
    config: Option<PathBuf>,
    /// Where the node keeps its store and files [default: ~/.local/share/agent-node]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// An outside broker: mqtt://HOST:PORT or mqtts://HOST:PORT
    #[arg(long, global = true, value_name = "URL")]
    broker: Option<String>,
    /// Sends to this node of a fleet, not to any
    #[arg(long, global = true, value_name = "ID")]
    node: Option<String>,
    /// The caller to sign in as, where [callers] is set [default: the operator]
    #[arg(long, global = true, value_name = "ID", env = "AGENT_NODE_CALLER")]
    caller: Option<String>,
    /// That caller's token
    #[arg(long, global = true, value_name = "TOKEN", env = "AGENT_NODE_CALLER_TOKEN", hide_env_values = true)]
    caller_token: Option<String>,
    /// Prints JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
}

/// The flags of a node that the command starts.
#[derive(Args, Default)]
pub struct Hosting {
    /// The node's name [default: made once, and kept in the data folder]
    #[arg(long, value_name = "ID")]
    node_id: Option<String>,
    /// Where the embedded broker listens [default: 127.0.0.1:1883]
    #[arg(long, value_name = "ADDR", conflicts_with = "broker")]
    mqtt_listen: Option<SocketAddr>,
    /// Where the console and the HTTP API listen [default: 127.0.0.1:8081]
    #[arg(long, value_name = "ADDR")]
    http_listen: Option<SocketAddr>,
    /// A host that pages may reach, with its subdomains; give it once for each [default: none]
    #[arg(long, value_name = "HOST")]
    allow: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a node
    Serve(Hosting),
    /// Runs the whole story against a small invoice portal
    Demo(crate::demo::Options),
    /// Runs a flow file and saves its files; starts a node if none is running
    Run(run::FlowOptions),
    /// Has the node's model work toward a goal; starts a node if none is running
    Task(run::TaskOptions),
    /// Sends one op, as in: call open url=https://portal.example/
    Call(call::Options),
    /// Lists the nodes, also from the data folder of a stopped one
    Roster,
    /// Lists the gates that wait for a person, with their links
    Gates(lists::GateOptions),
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
    Doctor,
    /// Serves MCP on stdin and stdout; starts a node if none is running
    Mcp(Hosting),
    /// Prints completions for a shell
    Completions { shell: clap_complete::Shell },
}

impl Common {
    fn source(&self, hosting: &Hosting) -> Source {
        let flags = [
            ("node.data_dir", json!(self.data_dir.as_ref().map(|dir| dir.to_string_lossy()))),
            ("node.id", json!(hosting.node_id)),
            (
                "mqtt.broker",
                json!(self.broker.as_ref().map(|url| if url.contains("://") {
                    url.clone()
                } else {
                    format!("mqtt://{url}")
                })),
            ),
            ("mqtt.listen", json!(hosting.mqtt_listen)),
            ("http.listen", json!(hosting.http_listen)),
            ("policy.allow_domains", json!(Some(&hosting.allow).filter(|hosts| !hosts.is_empty()))),
        ];
        Source { file: self.config.clone(), flags: flags.into_iter().filter(|(_, value)| !value.is_null()).collect() }
    }
}

/// Libraries are kept quiet: their messages can quote what they carry.
fn start_logging(settings: &LogSettings) -> anyhow::Result<()> {
    let level: tracing::Level =
        settings.level.parse().map_err(|_| anyhow::anyhow!("[log] level must be error, warn, info, debug or trace"))?;
    let filter = tracing_subscriber::EnvFilter::new(format!("off,agent_node={level}"));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal());
    let started = if settings.format == LogFormat::Json { logs.json().try_init() } else { logs.try_init() };
    started.map_err(|cause| anyhow::anyhow!(cause))
}

/// Ends at Ctrl-C or SIGTERM. Both are caught from this call on.
pub fn interrupted() -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

/// Returns whether what was asked for has succeeded.
async fn perform(Cli { common, command }: Cli) -> anyhow::Result<bool> {
    let settings = || common.source(&Hosting::default()).load();
    match command {
        Command::Serve(hosting) => serve::serve(&common.source(&hosting)).await,
        Command::Demo(options) => crate::demo::run(options, settings()?.browser).await,
        Command::Run(options) => run::flow(&common, options).await,
        Command::Task(options) => run::task(&common, options).await,
        Command::Call(options) => call::call(&common, &settings()?, options).await,
        Command::Resume(options) => call::resume(&common, &settings()?, options).await,
        Command::Roster => lists::roster(&common, &settings()?).await,
        Command::Gates(options) => lists::gates(&common, &settings()?, options).await,
        Command::Sessions => {
            lists::list(
                &common,
                &settings()?,
                json!({"op": "sessions", "fleet": common.node.is_none()}),
                &["sessionId", "state", "owner", "title", "url"],
            )
            .await
        }
        Command::Profiles => {
            lists::list(&common, &settings()?, json!({"op": "profiles"}), &["profile", "owner", "savedAt", "sessionId"])
                .await
        }
        Command::Blocked => {
            lists::list(&common, &settings()?, json!({"op": "blocked"}), &["host", "count", "caller", "lastAt"]).await
        }
        Command::Console => serve::console(&settings()?),
        Command::Audit(options) => audit::audit(&common, &settings()?, &options),
        Command::Doctor => doctor::doctor(&common, &settings()?).await,
        Command::Mcp(hosting) => {
            let stop = interrupted()?;
            let (client, _, own) = reach::or_start(&common, &hosting, "mcp", false).await?;
            let served = crate::door::mcp::serve(client, stop).await;
            futures_util::future::OptionFuture::from(own.map(crate::serve::Running::shut_down)).await;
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

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let done = runtime.block_on(perform(cli));
        // A thread that waits on stdin would otherwise keep the process alive.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        done
    });
    match done {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            show::warn(format!("agent-node: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
