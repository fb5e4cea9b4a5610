//! The commands that list: `roster`, `gates` and their like.

use super::{Common, call, reach, show};
use crate::door::mqtt::client::Client;
use crate::store::{Key, Store};
use crate::{clock, node::gate_url, presence::Presence, settings::Settings};
use agent_roster::{Directory, Roster};
use agent_spi::{NodeId, Reply};
use clap::Args;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::sync::broadcast::error::RecvError;

#[derive(Args)]
pub struct GateOptions {
    /// Keeps running, and prints each gate's link as it opens
    #[arg(long)]
    watch: bool,
    /// Lists ended gates too
    #[arg(long, conflicts_with = "watch")]
    all: bool,
}

/// Prints the list under `key`: as a table, or as the JSON of the reply.
fn print(common: &Common, result: Value, key: &str, fields: &[&str]) -> bool {
    if common.json {
        return call::print(common, Reply::new(Ok(result), Duration::ZERO));
    }
    show::table(result[key].as_array().map_or(&[], Vec::as_slice), fields, &format!("There are no {key}."));
    remark(&result);
    true
}

fn remark(result: &Value) {
    if result["missingNodes"].as_array().is_some_and(|nodes| !nodes.is_empty()) {
        show::warn(format!("Not listed, since they are offline or did not answer: {}", result["missingNodes"]));
    }
    if let Some(next) = result.get("next") {
        show::warn(format!("There are more; agent-node call shows them with offset={next}."));
    }
}

pub async fn list(common: &Common, settings: &Settings, request: Value, fields: &[&str]) -> anyhow::Result<bool> {
    let (client, _) = reach::connect(common, settings, "cli", false).await?;
    Ok(print(common, client.call(request.clone()).await?, request["op"].as_str().unwrap_or_default(), fields))
}

pub async fn roster(common: &Common, settings: &Settings) -> anyhow::Result<bool> {
    let dir = &settings.node.data_dir;
    let is_stopped = dir.join("store").exists() && Presence::find(dir).is_none();
    let asking = async {
        anyhow::Ok(
            reach::connect(common, settings, "cli", false)
                .await?
                .0
                .request(json!({"op": "roster"}), Duration::from_secs(2))
                .await?
                .into_outcome()?,
        )
    };
    let asked =
        if is_stopped && common.data_dir.is_some() && common.broker.is_none() { None } else { Some(asking.await) };
    let result = match asked {
        Some(answer) if answer.is_ok() || !is_stopped => answer?,
        _ => {
            show::warn(format!("No node is running on {}; this is the roster as it was stored.", dir.display()));
            let remembered = Directory::<()>::refill(Roster::open(&Store::open(dir, None)?.db)?.load()?);
            json!({"nodes": remembered.nodes().collect::<Vec<_>>()})
        }
    };
    Ok(print(
        common,
        result,
        "nodes",
        &["nodeId", "status", "sessions", "maxSessions", "pendingGates", "driverPresent", "version", "lastSeenAt"],
    ))
}

/// A gate's link and token, if its node runs on the data folder and the command is the operator's.
pub fn local_link(common: &Common, settings: &Settings, confirm_id: &str) -> Option<(String, String)> {
    let dir = &settings.node.data_dir;
    let running = Presence::find(dir)
        .filter(|running| NodeId::owner_of(confirm_id).as_ref() == Some(&running.node_id) && common.caller.is_none())?;
    let token = Key::read(dir).ok()?.sign("gate", confirm_id);
    Some((gate_url(&running.http_url, confirm_id, &token), token))
}

pub fn describe_gate(gate: &Value) -> String {
    let text = |key: &str| show::plain(&gate[key]);
    if gate["state"] != "PENDING" {
        return format!("{} {} by {}", text("confirmId"), text("state"), text("decidedBy"));
    }
    let until = clock::local(gate["expiresAt"].as_u64().unwrap_or_default());
    let link = gate["gateUrl"].as_str().unwrap_or("on its node's console; or run agent-node gates --watch");
    format!(
        "{} PENDING until {until}\n  {} ({})\n  page  {} {}\n  open  {link}",
        text("confirmId"),
        text("message"),
        text("requestedBy"),
        text("title"),
        text("url")
    )
}

async fn fetch_gates(common: &Common, settings: &Settings, client: &Client, all: bool) -> anyhow::Result<Value> {
    let mut listed = client
        .call(json!({"op": "gates", "fleet": common.node.is_none(), "state": (!all).then_some("PENDING")}))
        .await?;
    for gate in listed["gates"].as_array_mut().into_iter().flatten().filter(|gate| gate["state"] == "PENDING") {
        if let Some((link, _)) = local_link(common, settings, gate["confirmId"].as_str().unwrap_or_default()) {
            gate["gateUrl"] = link.into();
        }
    }
    Ok(listed)
}

pub async fn gates(common: &Common, settings: &Settings, options: GateOptions) -> anyhow::Result<bool> {
    let (client, mut heard) = reach::connect(common, settings, "cli", options.watch).await?;
    let listed = fetch_gates(common, settings, &client, options.all).await?;
    let gates = listed["gates"].as_array().cloned().unwrap_or_default();
    let tell = |gate: &Value| if common.json { show::json(gate) } else { show::say(describe_gate(gate)) };
    if !options.watch {
        if common.json || options.all || gates.is_empty() {
            return Ok(print(
                common,
                listed,
                "gates",
                &["confirmId", "kind", "state", "requestedBy", "decidedBy", "openedAt", "message"],
            ));
        }
        gates.iter().for_each(tell);
        remark(&listed);
        return Ok(true);
    }
    show::warn("Watching for gates; Ctrl-C ends.");
    for gate in &gates {
        // Only its own node can make a gate's link.
        if gate["gateUrl"].is_string()
            || client.call(json!({"op": "human.remind", "confirmId": gate["confirmId"]})).await.is_err()
        {
            tell(gate);
        }
    }
    loop {
        match heard.recv().await {
            Ok(mut message) if message["messageType"] == "NOTIFICATION" => {
                message["payload"].as_object_mut().and_then(|gate| gate.shift_remove("screenshot"));
                tell(&message["payload"]);
            }
            Err(RecvError::Closed) => return Ok(false),
            _ => {}
        }
    }
}
