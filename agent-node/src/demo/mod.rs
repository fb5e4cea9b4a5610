//! `demo`: a portal, a node, and an orchestrator that speaks only MQTT and narrates each message.

mod portal;
mod stand_in;

use crate::cli::show::{plain, say};
use crate::cli::{self, flow_file};
use crate::door::mqtt::{Access, client::Client, client::Identity};
use crate::settings::{BrowserSettings, Settings};
use crate::{node::Node, serve};
use agent_spi::{AGENT_ID, Reply};
use anyhow::{Context, bail, ensure};
use portal::Portal;
use serde_json::{Value, json};
use std::io::IsTerminal;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

const FLOW: &str = include_str!("../../examples/invoices.json");

#[derive(clap::Args)]
pub struct Options {
    /// A stand-in plays the person; this is also the case with no terminal
    #[arg(long)]
    unattended: bool,
    /// Where to write the CSV and the flow [default: a new temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Starts only the portal, for trying requests by hand
    #[arg(long, conflicts_with_all = ["unattended", "out"])]
    portal_only: bool,
    /// Where the portal alone listens
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8090", requires = "portal_only")]
    listen: SocketAddr,
}

async fn portal_alone(listen: SocketAddr) -> anyhow::Result<()> {
    let portal = portal::start(listen)
        .await
        .with_context(|| format!("the portal cannot listen on {listen}; pass another --listen"))?;
    say(format!(
        "The portal is at {}; a node reaches it with --allow {}. Ctrl-C ends it.",
        portal.url,
        portal.url.trim_start_matches("http://")
    ));
    let mut codes = portal.codes.subscribe();
    loop {
        say(format!("The one-time code for the next login is {}", codes.borrow_and_update().code));
        codes.changed().await?;
    }
}

pub async fn run(options: Options, browser: BrowserSettings) -> anyhow::Result<bool> {
    let stop = cli::interrupted()?;
    if options.portal_only {
        return tokio::select! { served = portal_alone(options.listen) => served.map(|()| true), () = stop => Ok(true) };
    }
    let (free, scratch) =
        (SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), tempfile::Builder::new().prefix("agent-node-").tempdir()?);
    let portal = portal::start(free).await?;
    let mut settings = Settings { browser: BrowserSettings { spare: false, ..browser }, ..Settings::default() };
    (settings.node.id, settings.node.data_dir) = (Some("demo".parse()?), scratch.path().into());
    (settings.mqtt.listen, settings.http.listen) = (Some(free), Some(free));
    settings.policy.allow_domains = vec![portal.url.trim_start_matches("http://").into()];
    let running = serve::start(settings).await?;
    say(format!(
        "portal   {}\nbroker   {}\nconsole  {}/?token={}\n",
        portal.url,
        running.presence.broker,
        running.node.http_url,
        running.node.policy.operator_token()
    ));
    let unattended = options.unattended || !std::io::stdin().is_terminal();
    let story = tell(&running.node, &running.presence.broker, &portal, unattended, options.out);
    let told = tokio::select! { told = story => told, () = stop => Err(anyhow::anyhow!("the demo was interrupted")) };
    running.shut_down().await;
    told.map(|()| true)
}

async fn tell(
    node: &Node,
    broker: &url::Url,
    portal: &Portal,
    unattended: bool,
    out: Option<PathBuf>,
) -> anyhow::Result<()> {
    let identity = Identity { agent_id: "demo.orchestrator".into(), ..Identity::default() };
    let (client, mut heard) = Client::connect(
        Access::new(broker, &node.settings.mqtt)?,
        node.topics.clone(),
        identity,
        vec![node.topics.notify()],
    )
    .await?;
    let flow = flow_file::parse(FLOW, vec![("portal".into(), portal.url.clone())])?;
    let (from, to) = (plain(&flow["inputs"]["from"]), plain(&flow["inputs"]["to"]));
    say(format!(
        "→ TASK_REQUEST   run: open, human.request, fill, fill, click, extract.table  (to {})",
        node.topics.agent_inbox(AGENT_ID)
    ));
    client.request(flow, Duration::from_secs(90)).await?.into_outcome()?;
    let mut link = None;
    let run = loop {
        let message = match (heard.try_recv(), link.take()) {
            (Ok(message), waiting) => {
                link = waiting;
                message
            }
            (Err(_), Some(gate)) => {
                attend(&client, portal, &gate, unattended).await?;
                continue;
            }
            (Err(_), None) => heard.recv().await?,
        };
        let (kind, payload) = (plain(&message["messageType"]), &message["payload"]);
        let result = &payload["result"];
        let said = match kind.as_str() {
            "NOTIFICATION" if payload["state"] == "PENDING" => {
                link = Some(payload.clone());
                format!(
                    "a person is needed: {} at {} {}, with a screenshot",
                    payload["message"],
                    payload["title"],
                    plain(&payload["url"])
                )
            }
            "NOTIFICATION" => format!("the gate is {}, by {}", plain(&payload["state"]), plain(&payload["decidedBy"])),
            _ if result["status"] == "running" => cli::run::progress_line(result),
            _ if result["status"].is_string() => format!("the run is {}", plain(&result["status"])),
            _ => format!("the gate is {}", plain(&result["state"])),
        };
        say(format!("← {kind:14} {said}"));
        if message["headers"]["final"] == true {
            break serde_json::from_value::<Reply>(payload.clone())?.into_outcome()?;
        }
    };
    let out = out.map_or_else(
        || tempfile::Builder::new().prefix("agent-node-demo-").tempdir().map(tempfile::TempDir::keep),
        Ok,
    )?;
    say("→ TASK_REQUEST   artifact.get");
    let csv = cli::run::save(&client, &run["outputs"]["invoices"]["artifact"], &out).await?;
    let rows = check(&csv, &from, &to)?;
    std::fs::write(out.join("invoices.json"), FLOW)?;
    say(format!(
        "\nWrote {}\nIts {rows} rows equal the portal's data. The flow, to copy, is beside it: invoices.json",
        csv.display()
    ));
    Ok(())
}

/// Gets the login done. A person answers on the gate's page; for the stand-in, the orchestrator does.
async fn attend(client: &Client, portal: &Portal, gate: &Value, unattended: bool) -> anyhow::Result<()> {
    let (link, codes) = (plain(&gate["gateUrl"]), portal.codes.borrow().clone());
    say(format!("\n  The gate's link: {link}"));
    if !unattended {
        say(format!(
            "  Open it, log in with the one-time code {} and the digits in the picture, and press \"Done, continue\".\n",
            codes.code
        ));
        return Ok(());
    }
    say("  Unattended: a stand-in plays the person. It is told the codes, and types them through the live view.\n");
    let Ok(logged_in) = tokio::time::timeout(Duration::from_secs(60), stand_in::log_in(&link, codes)).await else {
        bail!("the stand-in could not log in")
    };
    logged_in?;
    say("→ TASK_REQUEST   human.resume: confirmed");
    client
        .call(json!({"action": "human.resume", "parameters": {"confirmId": gate["confirmId"], "action": "confirmed"}}))
        .await?;
    Ok(())
}

/// Compares the file with the portal's own data, and returns the number of rows.
fn check(csv: &Path, from: &str, to: &str) -> anyhow::Result<usize> {
    let rows = csv::Reader::from_path(csv)?.into_deserialize().collect::<Result<Vec<[String; 6]>, _>>()?;
    ensure!(rows == portal::invoices(from, to), "{} differs from the portal's data", csv.display());
    Ok(rows.len())
}
