//! Finds the node that a command talks to, or starts one for it.

use super::flags::{Common, Hosting, MakeLauncher};
use super::logging;
use crate::door::mqtt::{Access, Client, Heard, Identity};
use crate::serve::{Node, operator_token};
use crate::{client::show, presence::Presence, settings::Settings, store::OPERATOR};
use agent_spi::{ErrorCode, Topics};
use anyhow::Context;
use secrecy::ExposeSecret;
use serde_json::json;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;
use tokio::sync::broadcast::Receiver;

const PING_LIMIT: Duration = Duration::from_millis(500);

/// The broker that the flags name; else that of the node on the data folder; else that of the settings.
fn broker(common: &Common, settings: &Settings, running: Option<&Presence>) -> anyhow::Result<Access> {
    let url = match (running, &settings.mqtt.broker) {
        (Some(running), None) => running.broker.clone(),
        (Some(running), Some(_)) if running.embedded && common.broker.is_none() => running.broker.clone(),
        (_, Some(given)) => given.clone(),
        (None, None) => format!("mqtt://{}", settings.mqtt.address()).parse()?,
    };
    Access::new(&url, &settings.mqtt)
}

/// The token that the command sends, if any.
fn token(common: &Common, settings: &Settings, has_callers: bool) -> anyhow::Result<Option<String>> {
    let token = match (&common.caller_token, &common.caller) {
        (Some(token), _) => return Ok(Some(token.clone())),
        (None, Some(id)) => settings.callers.get(id).and_then(|own| own.token.clone()),
        (None, None) if has_callers => Some(operator_token(settings)?),
        // Without [callers] anyone can read the bus, so the operator's token stays off it.
        (None, None) => None,
    };
    Ok(token.map(|token| token.expose_secret().into()))
}

/// The broker to use, and what to tell it and the nodes as `name`.
pub fn sign_in(common: &Common, settings: &Settings, name: &str) -> anyhow::Result<(Access, Topics, Identity)> {
    let running = Presence::find(&settings.node.data_dir);
    let mut access = broker(common, settings, running.as_ref())?;
    let running = running.filter(|running| running.broker.port() == Some(access.port));
    let has_callers = running.as_ref().map_or(!settings.callers.is_empty(), |running| running.has_callers);
    let token = token(common, settings, has_callers)?;
    let agent_id = common.caller.clone().unwrap_or(if token.is_some() { OPERATOR } else { name }.into());
    if let Some(token) = &token {
        access.login.get_or_insert((agent_id.clone(), token.clone().into()));
    }
    let topics = Topics::new(running.as_ref().map_or(&settings.mqtt.topic_root, |running| &running.topic_root));
    Ok((access, topics, Identity { agent_id, token, node: common.node.clone() }))
}

/// Connects as `name`. With `notified`, the gates' notifications are heard too, where the broker allows it.
pub async fn connect(
    common: &Common,
    settings: &Settings,
    name: &str,
    notified: bool,
) -> anyhow::Result<(Client, Receiver<Heard>)> {
    let (access, topics, identity) = sign_in(common, settings, name)?;
    let also = Vec::from_iter(notified.then(|| topics.notify()));
    let unreached =
        format!("no node can be reached at {access}; start one with agent-node serve, or pass --broker or --data-dir");
    let (dir, broker) = (&settings.node.data_dir, access.to_string());
    let connected = Client::connect(access, topics, identity, also).await.context(unreached)?;
    if common.data_dir.is_some() && settings.mqtt.broker.is_none() && Presence::find(dir).is_none() {
        show::warn(format!("No node is running on {}, so this goes to whichever is at {broker}.", dir.display()));
    }
    Ok(connected)
}

pub struct Reached {
    pub client: Client,
    pub heard: Receiver<Heard>,
    /// The node that was started for the command, which must shut it down.
    pub own_node: Option<Node>,
}

async fn reach_running(common: &Common, settings: &Settings, name: &str, notified: bool) -> anyhow::Result<Reached> {
    let (client, heard) = connect(common, settings, name, notified).await?;
    match client.request(json!({"op": "ping"}), PING_LIMIT).await {
        Err(silence) if matches!(silence.code, ErrorCode::Timeout | ErrorCode::Undeliverable) => Err(silence.into()),
        _ => Ok(Reached { client, heard, own_node: None }),
    }
}

/// Turns settings into those of a node that serves one command: on free ports, with a broker of its own.
fn make_private(settings: &mut Settings, hosting: &Hosting) {
    let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    settings.mqtt.broker = None;
    settings.mqtt.listen = hosting.mqtt_listen.or(Some(any_port));
    settings.mqtt.username = None;
    settings.mqtt.ca_file = None;
    settings.mqtt.cert_file = None;
    settings.mqtt.key_file = None;
    settings.http.listen.get_or_insert(any_port);
    settings.log.level = "warn".into();
    // It would be shut down in the middle of their runs.
    settings.node.schedules = false;
}

/// As [`connect`], to a node of the command's own if none is running.
pub async fn or_start(
    common: &Common,
    hosting: &Hosting,
    name: &str,
    notified: bool,
    make_launcher: MakeLauncher,
) -> anyhow::Result<Reached> {
    let mut settings = common.source(hosting).load()?;
    let is_running = Presence::find(&settings.node.data_dir).is_some();
    let may_be_elsewhere =
        settings.mqtt.broker.is_some() || settings.node.data_dir == Settings::default().node.data_dir;
    // A node that was named and is not there is an error, not a reason to start another.
    let is_named = is_running || common.broker.is_some() || common.node.is_some();
    if is_running || may_be_elsewhere {
        match reach_running(common, &settings, name, notified).await {
            Ok(reached) => {
                if !hosting.allow.is_empty() {
                    show::warn("A node is running, so its own allow list applies, and not --allow.");
                }
                return Ok(reached);
            }
            Err(error) if is_named => return Err(error),
            Err(_) => {}
        }
    }
    make_private(&mut settings, hosting);
    // A command that follows one run opens one session.
    settings.browser.spare &= !notified;
    logging::start(&settings.log)?;
    let node = Node::start(&settings, make_launcher(&settings.browser)).await?;
    show::warn(format!("No node was running, so node {} was started for this command.", node.id()));
    let (client, heard) = connect(common, &settings, name, notified).await?;
    Ok(Reached { client, heard, own_node: Some(node) })
}
