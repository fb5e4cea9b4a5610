//! `serve`: runs a node until it is told to stop.

use super::show::say;
use crate::presence::Presence;
use crate::serve::{self, Running};
use crate::settings::{Settings, Source};
use agent_spi::AGENT_ID;
use anyhow::{Context, bail};
use secrecy::ExposeSecret;
use tokio::signal::unix::{SignalKind, signal};

pub fn console_link(http_url: &str, token: &str) -> String {
    format!("{http_url}/?token={}", url::form_urlencoded::byte_serialize(token.as_bytes()).collect::<String>())
}

pub fn console(settings: &Settings) -> anyhow::Result<bool> {
    let dir = &settings.node.data_dir;
    let presence = Presence::find(dir)
        .with_context(|| format!("no node is running on {}; start one with agent-node serve", dir.display()))?;
    say(console_link(&presence.http_url, serve::operator_token(settings)?.expose_secret()));
    Ok(true)
}

fn banner(running: &Running) -> String {
    let (node, broker) = (&running.node, &running.presence.broker);
    let state = running.waiting.as_ref().map_or("is online".into(), |why| format!("is waiting for its broker ({why})"));
    let allowed = &node.settings.policy.allow_domains;
    let allowed = if allowed.is_empty() { "no host yet; pass --allow HOST".into() } else { allowed.join(", ") };
    let (host, port, inbox) =
        (broker.host_str().unwrap_or_default(), broker.port().unwrap_or_default(), node.topics.agent_inbox(AGENT_ID));
    let stock = format!("\n  mosquitto_rr -h {host} -p {port} -t {inbox} -e replies/me -m '{{\"op\":\"health\"}}'");
    let folder = Some(node.store.dir.display()).filter(|_| node.store.dir != Settings::default().node.data_dir);
    format!(
        "agent-node {} {state}\n  broker   {broker}{}\n  console  {}\n  data     {}\n  browser  {}\n  allowed  {allowed}\n\nTry, in another terminal:\n  agent-node call health{}{}\n",
        node.id,
        if running.presence.embedded { " (embedded)" } else { "" },
        console_link(&node.http_url, node.policy.operator_token()),
        node.store.dir.display(),
        node.driver.program().map_or_else(|error| error.message, |program| program.display().to_string()),
        folder.map(|folder| format!(" --data-dir '{folder}'")).unwrap_or_default(),
        if node.policy.has_callers() { "" } else { &stock },
    )
}

pub async fn serve(source: &Source) -> anyhow::Result<bool> {
    let settings = source.load()?;
    super::start_logging(&settings.log)?;
    let (mut stop, mut hang_up) = (Box::pin(super::interrupted()?), signal(SignalKind::hangup())?);
    let mut running = serve::start(settings).await?;
    say(banner(&running));
    let refusal = loop {
        tokio::select! {
            () = &mut stop => break None,
            ended = &mut running.link => break ended?.err(),
            _ = hang_up.recv() => match source.load().and_then(|settings| running.reload(&settings)) {
                Ok(()) => tracing::info!("reloaded policy, callers, secrets and limits"),
                Err(error) => tracing::error!("the settings were not reloaded, and the old ones stay: {error:#}"),
            },
        }
    };
    tracing::info!("shutting down");
    let broker = running.presence.broker.clone();
    running.shut_down().await;
    if let Some(fault) = refusal {
        bail!("{broker}: {fault}");
    }
    Ok(true)
}
