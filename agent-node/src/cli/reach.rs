//! Finds the node that a command talks to, or starts one for it.

use super::{Common, Hosting, show};
use crate::door::mqtt::{Access, client::Client, client::Identity};
use crate::policy::OPERATOR;
use crate::serve::{self, MQTT_PORT, Running};
use crate::{presence::Presence, settings::Settings};
use agent_spi::{ErrorCode, Topics};
use anyhow::Context;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;
use tokio::sync::broadcast::Receiver;

/// The broker that the flags name; else that of the node on the data folder; else that of the settings.
pub fn broker(common: &Common, settings: &Settings, running: Option<&Presence>) -> anyhow::Result<Access> {
    let embedded = settings.mqtt.listen.unwrap_or((Ipv4Addr::LOCALHOST, MQTT_PORT).into());
    let url = match (running, &settings.mqtt.broker) {
        (Some(running), given) if running.embedded && common.broker.is_none() || given.is_none() => {
            running.broker.clone()
        }
        (_, Some(given)) => given.clone(),
        _ => format!("mqtt://{embedded}").parse()?,
    };
    Access::new(&url, &settings.mqtt)
}

/// Connects as `name`. With `notified`, the gates' notifications are heard too, where the broker allows it.
pub async fn connect(
    common: &Common,
    settings: &Settings,
    name: &str,
    notified: bool,
) -> anyhow::Result<(Client, Receiver<Value>)> {
    let running = Presence::find(&settings.node.data_dir);
    let mut access = broker(common, settings, running.as_ref())?;
    let running = running.filter(|running| running.broker.port() == Some(access.port));
    let has_callers = running.as_ref().map_or(!settings.callers.is_empty(), |running| running.has_callers);
    // Without [callers] anyone can read the bus, so the operator's token stays off it.
    let token = match (&common.caller_token, &common.caller) {
        (Some(token), _) => Some(token.clone()),
        (None, Some(id)) => settings.callers.get(id).and_then(|own| Some(own.token.as_ref()?.expose_secret().into())),
        (None, None) => {
            has_callers.then(|| serve::operator_token(settings)).transpose()?.map(|token| token.expose_secret().into())
        }
    };
    let agent_id = common.caller.clone().unwrap_or(if token.is_some() { OPERATOR } else { name }.into());
    access.login = access.login.or(token.clone().map(|token| (agent_id.clone(), token.into())));
    let topics = Topics::new(running.as_ref().map_or(&settings.mqtt.topic_root, |running| &running.topic_root));
    let (shown, also) = (access.to_string(), notified.then(|| topics.notify()).into_iter().collect());
    let connected =
        Client::connect(access, topics, Identity { agent_id, token, node: common.node.clone() }, also).await;
    connected.with_context(|| {
        format!("no node can be reached at {shown}; start one with agent-node serve, or pass --broker or --data-dir")
    })
}

/// As [`connect`], to a node of the command's own if none is running.
pub async fn or_start(
    common: &Common,
    hosting: &Hosting,
    name: &str,
    notified: bool,
) -> anyhow::Result<(Client, Receiver<Value>, Option<Running>)> {
    let mut settings = common.source(hosting).load()?;
    let elsewhere = settings.mqtt.broker.is_some() || settings.node.data_dir == Settings::default().node.data_dir;
    let is_running = Presence::find(&settings.node.data_dir).is_some();
    if is_running || elsewhere {
        let reaching = async {
            let (client, heard) = connect(common, &settings, name, notified).await?;
            match client.request(json!({"op": "ping"}), Duration::from_millis(500)).await {
                Err(silence) if matches!(silence.code, ErrorCode::Timeout | ErrorCode::Undeliverable) => {
                    Err(silence.into())
                }
                _ => anyhow::Ok((client, heard, None)),
            }
        };
        // A node that was named and is not there is an error, not a reason to start another.
        let reached = reaching.await;
        if reached.is_ok() || is_running || common.broker.is_some() || common.node.is_some() {
            if reached.is_ok() && !hosting.allow.is_empty() {
                show::warn("A node is running, so its own allow list applies, and not --allow.");
            }
            return reached;
        }
    }
    let free = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    (settings.mqtt.broker, settings.mqtt.listen) = (None, hosting.mqtt_listen.or(Some(free)));
    (settings.mqtt.username, settings.mqtt.ca_file, settings.mqtt.cert_file) = (None, None, None);
    settings.http.listen = settings.http.listen.or(Some(free));
    settings.browser.spare &= !notified;
    super::start_logging(&crate::settings::LogSettings { level: "warn".into(), ..settings.log.clone() })?;
    let own = serve::start(settings.clone()).await?;
    show::warn(format!("No node was running, so node {} was started for this command.", own.node.id));
    let (client, heard) = connect(common, &settings, name, notified).await?;
    Ok((client, heard, Some(own)))
}
