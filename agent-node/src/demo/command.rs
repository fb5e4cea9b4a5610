//! Starts what the demo needs.

use super::{portal, story::Story};
use crate::client::show::say;
use crate::os::interrupted;
use crate::{serve::Node, settings::Settings};
use agent_spi::browser::Launcher;
use anyhow::{Context, anyhow};
use std::net::{Ipv4Addr, SocketAddr};
use std::{io::IsTerminal, path::PathBuf, sync::Arc};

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
    /// You show the chore yourself, in the console
    #[arg(long, conflicts_with_all = ["unattended", "out", "portal_only"])]
    teach: bool,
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
    tell_codes(&portal).await
}

async fn teach(node: &Node, portal: &portal::Portal) -> anyhow::Result<()> {
    let page = format!("/console/teach?name=Invoices&address={}/invoices&token=", portal.url);
    say(format!("To show the chore, open {}", node.console_url().replace("/?token=", &page)));
    say(
        "Log in, enter the first and the last day of last month, press 查询, and point at the table. Ctrl-C ends the demo.",
    );
    tell_codes(portal).await
}

async fn tell_codes(portal: &portal::Portal) -> anyhow::Result<()> {
    let mut codes = portal.codes.subscribe();
    loop {
        say(format!("The one-time code for the next login is {}", codes.borrow_and_update().code));
        codes.changed().await?;
    }
}

pub async fn run(options: Options, launcher: Arc<dyn Launcher>) -> anyhow::Result<bool> {
    let stop = interrupted()?;
    if options.portal_only {
        return tokio::select! { served = portal_alone(options.listen) => served.map(|()| true), () = stop => Ok(true) };
    }
    let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    let data_dir = tempfile::Builder::new().prefix("agent-node-").tempdir()?;
    let portal = portal::start(any_port).await?;
    let mut settings = Settings::default();
    settings.browser.spare = false;
    settings.node.id = Some("demo".parse()?);
    settings.node.data_dir = data_dir.path().into();
    settings.mqtt.listen = Some(any_port);
    settings.http.listen = Some(any_port);
    settings.policy.allow_domains = vec![portal.url.trim_start_matches("http://").into()];
    let node = Node::start(&settings, launcher).await?;
    say(format!("portal   {}\nbroker   {}\nconsole  {}\n", portal.url, node.broker_url(), node.console_url()));

    let unattended = options.unattended || !std::io::stdin().is_terminal();
    let telling = async {
        if options.teach {
            return teach(&node, &portal).await;
        }
        Story::begin(node.broker_url(), &settings, portal, unattended).await?.tell(options.out).await?;
        say("To teach such a chore by showing it once, run the demo with --teach.");
        Ok(())
    };
    let interruption = if options.teach { Ok(()) } else { Err(anyhow!("the demo was interrupted")) };
    let told = tokio::select! { told = telling => told, () = stop => interruption };
    node.shut_down().await;
    told.map(|()| true)
}
