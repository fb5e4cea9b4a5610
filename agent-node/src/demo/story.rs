//! The orchestrator: it sends the flow, narrates each message, sees to the login, and checks the file.

use super::portal::{self, Portal};
use super::stand_in;
use crate::client::{describe, flow_file, save, show::say};
use crate::door::mqtt::{Access, Client, Heard, Identity};
use crate::settings::Settings;
use agent_spi::results::{GateNotice, MessageType, NodeMessage, Resumed, Run, RunState};
use agent_spi::{AGENT_ID, Reply, Topics};
use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::{sync::Arc, time::Duration};
use tokio::sync::broadcast::Receiver;

const FLOW: &str = include_str!("../../examples/invoices.json");

/// The flow's inputs that say which invoices it fetches.
#[derive(Deserialize)]
struct Period {
    from: String,
    to: String,
}

pub struct Story {
    client: Client,
    heard: Receiver<Heard>,
    topics: Topics,
    portal: Arc<Portal>,
    unattended: bool,
}

/// Says what a message is about. Returns the gate, if it calls a person.
fn narrate(message: &NodeMessage) -> anyhow::Result<Option<GateNotice>> {
    let tell = |said: String| say(format!("← {:14} {said}", message.message_type.to_string()));
    if message.message_type == MessageType::Notification {
        let notice = GateNotice::deserialize(&message.payload)?;
        let gate = &notice.gate;
        if !gate.waiting_for_user {
            tell(format!("the gate is {}, by {}", gate.state, gate.decided_by.as_deref().unwrap_or_default()));
            return Ok(None);
        }
        tell(format!("a person is needed: {:?} at {:?} {}, with a screenshot", gate.message, gate.title, gate.url));
        return Ok(Some(notice));
    }
    let result = Reply::deserialize(&message.payload)?.result;
    match Run::deserialize(&result) {
        Ok(run) if run.status == RunState::Running => tell(describe::progress(&run)),
        Ok(run) => tell(format!("the run is {}", run.status)),
        Err(_) => tell(format!("the gate is {}", Resumed::deserialize(&result)?.state)),
    }
    Ok(None)
}

impl Story {
    pub async fn begin(
        broker: &url::Url,
        settings: &Settings,
        portal: Arc<Portal>,
        unattended: bool,
    ) -> anyhow::Result<Self> {
        let topics = Topics::new(&settings.mqtt.topic_root);
        let identity = Identity { agent_id: "demo.orchestrator".into(), ..Identity::default() };
        let access = Access::new(broker, &settings.mqtt)?;
        let (client, heard) = Client::connect(access, topics.clone(), identity, vec![topics.notify()]).await?;
        Ok(Self { client, heard, topics, portal, unattended })
    }

    pub async fn tell(mut self, out: Option<PathBuf>) -> anyhow::Result<()> {
        let flow = flow_file::parse(FLOW)?;
        let inbox = self.topics.agent_inbox(AGENT_ID);
        say(format!("→ TASK_REQUEST   run: open, human.request, fill, fill, click, extract.table  (to {inbox})"));
        let body = json!({"op": "run", "flow": flow, "inputs": {"portal": self.portal.url}});
        self.client.request(body, Duration::from_secs(90)).await?.into_outcome()?;
        let run = self.follow().await?;

        let out = match out {
            Some(out) => out,
            None => tempfile::Builder::new().prefix("agent-node-demo-").tempdir()?.keep(),
        };
        say("→ TASK_REQUEST   artifact.get");
        let file = run.artifacts.first().context("the run made no file")?;
        let csv = save(&self.client, &file.artifact, &out).await?;
        let rows = check(&csv, &Period::deserialize(flow.get("inputs").context("the flow has no inputs")?)?)?;
        std::fs::write(out.join("invoices.json"), FLOW)?;
        say(format!(
            "\nWrote {}\nIts {rows} rows equal the portal's data. The flow, to copy, is beside it: invoices.json",
            csv.display()
        ));
        Ok(())
    }

    /// Narrates until the run has ended, and returns it.
    async fn follow(&mut self) -> anyhow::Result<Run> {
        let mut open_gate = None;
        loop {
            // What has come is narrated first, so that the story keeps its order.
            if self.heard.is_empty()
                && let Some(gate) = open_gate.take()
            {
                self.attend(gate).await?;
            }
            let Heard::Message(message) = self.heard.recv().await? else { continue };
            open_gate = narrate(&message)?.or(open_gate);
            if message.headers.last == Some(true) {
                return Ok(Reply::deserialize(message.payload)?.read()?);
            }
        }
    }

    /// Gets the login done. A person answers on the gate's page; for the stand-in, the orchestrator does.
    async fn attend(&self, notice: GateNotice) -> anyhow::Result<()> {
        let link = notice.gate_url.context("the notification has no link")?;
        let codes = self.portal.codes.borrow().clone();
        say(format!("\n  The gate's link: {link}"));
        if !self.unattended {
            say(format!(
                "  Open it, log in with the one-time code {} and the digits in the picture, and press \"Done, continue\".\n",
                codes.code
            ));
            return Ok(());
        }
        say("  Unattended: a stand-in plays the person. It is told the codes, and types them through the live view.\n");
        let logging_in = tokio::time::timeout(Duration::from_secs(60), stand_in::log_in(&link, codes));
        logging_in.await.context("the stand-in could not log in")??;
        say("→ TASK_REQUEST   human.resume: confirmed");
        let parameters = json!({"confirmId": notice.gate.confirm_id, "action": "confirmed"});
        self.client.call::<Resumed>(json!({"action": "human.resume", "parameters": parameters})).await?;
        Ok(())
    }
}

/// Compares the file with the portal's own data, and returns the number of rows.
fn check(csv: &Path, period: &Period) -> anyhow::Result<usize> {
    let rows = csv::Reader::from_path(csv)?.into_deserialize().collect::<Result<Vec<[String; 6]>, _>>()?;
    ensure!(rows == portal::invoices(0, &period.from, &period.to), "{} differs from the portal's data", csv.display());
    Ok(rows.len())
}
