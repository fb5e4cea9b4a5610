//! `doctor`: tries what a node needs, and says how to mend what is missing.

use super::flags::{Common, MakeLauncher};
use super::reach;
use crate::door::mqtt::{Abilities, NO_ORDER, largest_payload};
use crate::{
    client::show, notice::Channel, ops, os, policy::Rules, presence::Presence, settings::Settings, store::Folder,
};
use agent_spi::MAX_REQUEST_BYTES;
use agent_spi::browser::Launcher;
use agent_spi::driver::{Host, Launch};
use anyhow::{Context, anyhow, ensure};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The host of a browser that is started only to see that it can be.
struct Nobody;

impl Host for Nobody {
    fn may_load(&self, _: &str, _: bool) -> bool {
        false
    }
    fn arrived(&self, _: &str) {}
    fn password_typed(&self, _: &str, _: &str) {}
    fn next_ref(&self) -> u64 {
        0
    }
    fn strike(&self, text: String) -> String {
        text
    }
}

/// A folder where a session's would be, since a confined browser reaches only some. It leaves no trace.
struct TrialFolder {
    path: PathBuf,
    /// The folders above it that were made for it, the deepest first.
    made: Vec<PathBuf>,
}

impl TrialFolder {
    fn in_place_of(data_dir: &Path) -> std::io::Result<Self> {
        let made = data_dir.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect();
        let inside = os::create_private_folder(data_dir).and_then(|()| tempfile::tempdir_in(data_dir));
        // A data folder that cannot be written is the finding of another check.
        let path = inside.or_else(|_| tempfile::tempdir())?.keep();
        Ok(Self { path, made })
    }
}

impl Drop for TrialFolder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.path);
        for folder in &self.made {
            let _ = std::fs::remove_dir(folder);
        }
    }
}

async fn browser(launcher: &dyn Launcher, settings: &Settings) -> anyhow::Result<String> {
    let folder = TrialFolder::in_place_of(&settings.node.data_dir)?;
    let mut launch = Launch::default();
    launch.folder = folder.path.clone();
    launch.max_tabs = 1;
    let browser = launcher.launch(launch, Arc::new(Nobody)).await.map_err(|error| anyhow!(error.message))?;
    browser.close().await;
    let sandbox = match settings.browser.sandbox {
        _ if os::is_root() => "off, since this is root",
        true => "on",
        false => "off",
    };
    Ok(format!("{} starts; its sandbox is {sandbox}", launcher.program()?.display()))
}

fn fonts() -> anyhow::Result<String> {
    let font = os::chinese_font().context("no font for Chinese was found, so pictures of such pages show boxes")?;
    Ok(format!("Chinese is drawn with {font}"))
}

async fn broker(common: &Common, settings: &Settings) -> anyhow::Result<String> {
    let running = Presence::find(&settings.node.data_dir);
    if running.is_none() && settings.mqtt.broker.is_none() {
        let listen = settings.mqtt.address();
        std::net::TcpListener::bind(listen).with_context(|| {
            format!("the embedded broker cannot listen on {listen}; pass --broker to use the one that is there")
        })?;
        return Ok(format!("{listen} is free for the embedded broker"));
    }
    reach::connect(common, settings, "cli", false).await?;
    let (access, topics, _) = reach::sign_in(common, settings, "cli")?;
    let abilities = Abilities::of_broker(&access).await.with_context(|| access.to_string())?;
    let mut findings = vec![format!("{access} takes connections")];
    let most_bytes = match abilities.max_packet_bytes {
        None => largest_payload(&access, &topics, MAX_REQUEST_BYTES).await?,
        stated => stated.filter(|most| *most < MAX_REQUEST_BYTES),
    };
    if let Some(most) = most_bytes {
        findings.push(format!("it takes messages of only about {} KiB, so a larger reply is TOO_LARGE", most >> 10));
    }
    if !abilities.has_subscription_ids {
        findings.push(NO_ORDER.into());
    }
    Ok(findings.join("; "))
}

fn data_folder(settings: &Settings) -> anyhow::Result<String> {
    let dir = &settings.node.data_dir;
    if let Some(running) = Presence::find(dir) {
        return Ok(format!("{} is in use by node {}", dir.display(), running.node_id));
    }
    if dir.join("store").exists()
        && let Some(node_id) = Folder::open(dir, settings.node.id.as_ref())?.node_id()
    {
        return Ok(format!("{} opens, and belongs to node {node_id}", dir.display()));
    }
    let nearest = dir.ancestors().find(|folder| folder.exists()).unwrap_or(dir);
    ensure!(
        tempfile::tempfile_in(nearest).is_ok(),
        "{} cannot be made: {} is no folder that can be written",
        dir.display(),
        nearest.display()
    );
    Ok(format!("{} will be made at the first start", dir.display()))
}

async fn notices(settings: &Settings, is_tested: bool) -> Vec<anyhow::Result<String>> {
    let channels = match Channel::all_of(&settings.notify) {
        Ok(channels) if channels.is_empty() && is_tested => {
            return vec![Err(anyhow!("the settings have no [[notify]]"))];
        }
        Ok(channels) => channels,
        Err(error) => return vec![Err(error)],
    };
    let mut found = Vec::new();
    for channel in channels {
        let kind = channel.kind;
        found.push(match is_tested {
            true => channel
                .test()
                .await
                .map(|()| format!("{kind} has taken a test notice"))
                .map_err(|why| anyhow!("{kind}: {why}")),
            false => Ok(format!("{kind} is set; doctor --notify sends a test")),
        });
    }
    found
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    detail: String,
}

impl Check {
    fn new(name: &'static str, found: anyhow::Result<String>) -> Self {
        Self { name, ok: found.is_ok(), detail: found.unwrap_or_else(|error| format!("{error:#}")) }
    }
}

pub async fn doctor(common: &Common, tests_notices: bool, make_launcher: MakeLauncher) -> anyhow::Result<bool> {
    let settings = &common.settings()?;
    let mut checks = vec![
        Check::new("settings", Rules::compile(settings, &ops::names()).map(|_| "they are valid".into())),
        Check::new("browser", browser(&*make_launcher(&settings.browser), settings).await),
        Check::new("fonts", fonts()),
        Check::new("broker", broker(common, settings).await),
        Check::new("data folder", data_folder(settings)),
    ];
    checks.extend(notices(settings, tests_notices).await.into_iter().map(|found| Check::new("notices", found)));
    for (name, deliver) in &settings.deliver {
        let writable = std::fs::create_dir_all(&deliver.folder).and_then(|()| tempfile::tempfile_in(&deliver.folder));
        let about = format!("[deliver.{name}] {}", deliver.folder.display());
        checks.push(Check::new("delivery", writable.map(|_| format!("{about} can be written")).context(about)));
    }
    if common.json {
        show::json(&serde_json::json!({"checks": checks}));
    } else {
        for Check { name, ok, detail } in &checks {
            show::say(format!("{:4}  {name:11}  {detail}", if *ok { "ok" } else { "FAIL" }));
        }
    }
    Ok(checks.iter().all(|check| check.ok))
}
