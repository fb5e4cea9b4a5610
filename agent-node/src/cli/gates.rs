//! `gates`: lists the gates with their links, or watches for them.

use super::flags::Common;
use super::{print, reach};
use crate::client::{describe, show};
use crate::door::mqtt::{Client, Heard};
use crate::{clock, gate::GateLinks, presence::Presence, settings::Settings, store::Key};
use agent_spi::NodeId;
use agent_spi::results::{Gate, GateList, GateNotice, MessageType};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::{Receiver, error::RecvError};

#[derive(Args)]
pub struct Options {
    /// Keeps running, and prints each gate's link as it opens
    #[arg(long)]
    watch: bool,
    /// Lists ended gates too
    #[arg(long, conflicts_with = "watch")]
    all: bool,
}

/// The result of the `gates` op, with the links that this machine can make.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Linked {
    gates: Vec<GateNotice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_nodes: Option<Vec<String>>,
}

/// What makes a gate's link, if its node runs on the data folder and the command is the operator's.
pub fn local_links(common: &Common, settings: &Settings, confirm_id: &str) -> Option<GateLinks> {
    let dir = &settings.node.data_dir;
    let running = Presence::find(dir)?;
    if common.caller.is_some() || NodeId::owner_of(confirm_id)? != running.node_id {
        return None;
    }
    Some(GateLinks::new(Key::read(dir).ok()?, running.http_url))
}

async fn fetch(common: &Common, settings: &Settings, client: &Client, all: bool) -> anyhow::Result<Linked> {
    let state = (!all).then_some("PENDING");
    let list: GateList = client.call(json!({"op": "gates", "fleet": common.node.is_none(), "state": state})).await?;
    let with_link = |gate: Gate| {
        let links = gate.waiting_for_user.then(|| local_links(common, settings, &gate.confirm_id)).flatten();
        GateNotice::default().gate_url(links.map(|links| links.url(&gate.confirm_id))).gate(gate)
    };
    Ok(Linked {
        gates: list.gates.into_iter().map(with_link).collect(),
        next: list.next,
        missing_nodes: list.missing_nodes,
    })
}

fn tell(common: &Common, notice: &GateNotice) {
    if common.json { show::json(notice) } else { show::say(describe::gate(notice)) }
}

fn row(GateNotice { gate, .. }: GateNotice) -> [String; 7] {
    let line = gate.in_a_line();
    [
        gate.confirm_id,
        gate.kind.to_string(),
        gate.state.to_string(),
        gate.requested_by,
        gate.decided_by.unwrap_or_default(),
        clock::local(gate.opened_at),
        line,
    ]
}

pub async fn gates(common: &Common, options: Options) -> anyhow::Result<bool> {
    let settings = &common.settings()?;
    let (client, heard) = reach::connect(common, settings, "cli", options.watch).await?;
    let list = fetch(common, settings, &client, options.all).await?;
    if options.watch {
        return Ok(watch(common, &client, heard, list.gates).await);
    }
    if common.json {
        print::result_as_json(&list);
        return Ok(true);
    }
    if options.all || list.gates.is_empty() {
        let headings = ["confirmId", "kind", "state", "requestedBy", "decidedBy", "openedAt", "message"];
        show::table(headings, list.gates.into_iter().map(row), "There are no gates.");
    } else {
        list.gates.iter().for_each(|notice| tell(common, notice));
    }
    print::remarks(list.next, list.missing_nodes.as_ref());
    Ok(true)
}

async fn watch(common: &Common, client: &Client, mut heard: Receiver<Heard>, pending: Vec<GateNotice>) -> bool {
    show::warn("Watching for gates; Ctrl-C ends.");
    for notice in pending {
        // Only its own node can make a gate's link, which it does in the notification that a reminder brings.
        let remind = json!({"op": "human.remind", "confirmId": notice.gate.confirm_id});
        if notice.gate_url.is_some() || client.call::<Gate>(remind).await.is_err() {
            tell(common, &notice);
        }
    }
    loop {
        match heard.recv().await {
            Ok(Heard::Message(message)) if message.message_type == MessageType::Notification => {
                if let Ok(notice) = serde_json::from_value::<GateNotice>(message.payload) {
                    tell(common, &notice.screenshot(None));
                }
            }
            Err(RecvError::Closed) => return false,
            _ => {}
        }
    }
}
