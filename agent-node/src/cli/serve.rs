//! `serve`: runs a node until it is told to stop.

use super::control::{Order, Orders, Outcome};
use super::flags::MakeLauncher;
use super::logging;
use crate::client::show::say;
use crate::os::{self, ReloadSignal};
use crate::presence::Presence;
use crate::serve::{Node, operator_token};
use crate::settings::{Settings, Source};
use agent_spi::browser::Launcher;
use agent_spi::{AGENT_ID, Topics};
use anyhow::Context;
use secrecy::ExposeSecret;

pub fn console(settings: &Settings) -> anyhow::Result<bool> {
    let dir = &settings.node.data_dir;
    let presence = Presence::find(dir)
        .with_context(|| format!("no node is running on {}; start one with agent-node serve", dir.display()))?;
    say(presence.console_link(operator_token(settings)?.expose_secret()));
    Ok(true)
}

/// The requests that the banner suggests.
fn things_to_try(presence: &Presence, settings: &Settings) -> Vec<String> {
    let mut call = "  agent-node call health".to_owned();
    if settings.node.data_dir != Settings::default().node.data_dir {
        call += &format!(" --data-dir {}", os::quoted(&settings.node.data_dir.to_string_lossy()));
    }
    if presence.has_callers || !os::SHELL_PASSES_JSON {
        return vec![call];
    }
    let host = presence.broker.host_str().unwrap_or_default();
    let port = presence.broker.port().unwrap_or_default();
    let inbox = Topics::new(&presence.topic_root).agent_inbox(AGENT_ID);
    vec![call, format!(r#"  mosquitto_rr -h {host} -p {port} -t {inbox} -e replies/me -m '{{"op":"health"}}'"#)]
}

fn banner(node: &Node, settings: &Settings, launcher: &dyn Launcher) -> String {
    let presence = node.presence();
    let state =
        node.waiting_for_broker().map_or("is online".into(), |why| format!("is waiting for its broker ({why})"));
    let browser = launcher.program().map_or_else(|error| error.message, |program| program.display().to_string());
    let allowed = &settings.policy.allow_domains;
    let allowed = if allowed.is_empty() { "no host yet; pass --allow HOST".into() } else { allowed.join(", ") };
    let mut lines = vec![
        format!("agent-node {} {state}", node.id()),
        format!("  broker   {}{}", presence.broker, if presence.embedded { " (embedded)" } else { "" }),
        format!("  console  {}", node.console_url()),
        format!("  data     {}", settings.node.data_dir.display()),
        format!("  browser  {browser}"),
        format!("  allowed  {allowed}"),
        "\nTry, in another terminal:".into(),
    ];
    lines.extend(things_to_try(presence, settings));
    lines.join("\n") + "\n"
}

pub async fn serve(source: &Source, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let settings = source.load()?;
    logging::start(&settings.log)?;
    let mut stop = Box::pin(os::interrupted()?);
    let mut reload_signal = ReloadSignal::listen()?;
    let launcher = make_launcher(&settings.browser);
    let mut node = Node::start(&settings, launcher.clone()).await?;
    let mut orders = Orders::listen(&settings.node.data_dir);
    say(banner(&node, &settings, &*launcher));
    let mut stopped_by = None;
    let outcome = loop {
        tokio::select! {
            () = &mut stop => break Ok(true),
            refusal = node.refused() => break Err(refusal),
            () = reload_signal.next() => drop(reload(&mut node, source)),
            (order, requester) = orders.next() => match order {
                Order::Reload => requester.tell(reload(&mut node, source)).await,
                Order::Stop => {
                    stopped_by = Some(requester);
                    break Ok(true);
                }
            },
        }
    };
    tracing::info!("shutting down");
    let stopped = format!("node {} has stopped", node.id());
    let stopped = node.try_shut_down().await.map(|()| stopped).map_err(|error| format!("{error:#}"));
    if let Err(why) = &stopped {
        tracing::error!("{why}");
    }
    if let Some(requester) = stopped_by {
        requester.tell_last(stopped).await;
    }
    outcome
}

/// Reads the settings again, and logs how that went.
fn reload(node: &mut Node, source: &Source) -> Outcome {
    let outcome = match source.load().and_then(|settings| node.reload(&settings)) {
        Ok(()) => {
            Ok("reloaded policy, callers, secrets, network, deliver and limits; the rest needs a restart".to_owned())
        }
        Err(error) => Err(format!("the settings were not reloaded, and the old ones stay: {error:#}")),
    };
    outcome.inspect(|done| tracing::info!("{done}")).inspect_err(|why| tracing::error!("{why}"))
}
