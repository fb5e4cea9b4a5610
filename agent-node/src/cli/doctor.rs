//! `doctor`: tries what a node needs, and says how to mend what is missing.

use super::{Common, reach, show};
use crate::{
    chrome, execute::op, policy::rules::Rules, presence::Presence, serve::MQTT_PORT, settings::Settings, store::Store,
};
use agent_spi::driver::{Driver, Host, Launch};
use anyhow::{Context, ensure};
use serde_json::json;
use std::{net::Ipv4Addr, sync::Arc};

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

async fn browser(settings: &Settings) -> anyhow::Result<String> {
    let (driver, folder, mut launch) = (chrome::driver(&settings.browser), tempfile::tempdir()?, Launch::default());
    (launch.folder, launch.max_tabs) = (folder.path().into(), 1);
    driver.launch(launch, Arc::new(Nobody)).await.map_err(|error| anyhow::anyhow!(error.message))?.close().await;
    let sandbox = if rustix::process::geteuid().is_root() {
        "off, since this is root"
    } else {
        ["off", "on"][usize::from(settings.browser.sandbox)]
    };
    Ok(format!("{} starts; its sandbox is {sandbox}", driver.program()?.display()))
}

fn fonts() -> anyhow::Result<String> {
    let missing =
        "no font for Chinese was found, so pictures of such pages show boxes; on Debian: apt install fonts-noto-cjk";
    let listed = std::process::Command::new("fc-list").args([":lang=zh", "family"]).output().context(missing)?;
    Ok(format!("Chinese is drawn with {}", String::from_utf8_lossy(&listed.stdout).lines().min().context(missing)?))
}

async fn broker(common: &Common, settings: &Settings) -> anyhow::Result<String> {
    let running = Presence::find(&settings.node.data_dir);
    if running.is_none() && settings.mqtt.broker.is_none() {
        let listen = settings.mqtt.listen.unwrap_or((Ipv4Addr::LOCALHOST, MQTT_PORT).into());
        std::net::TcpListener::bind(listen).with_context(|| {
            format!("the embedded broker cannot listen on {listen}; pass --broker to use the one that is there")
        })?;
        return Ok(format!("{listen} is free for the embedded broker"));
    }
    reach::connect(common, settings, "cli", false).await?;
    Ok(format!("{} takes connections", reach::broker(common, settings, running.as_ref())?))
}

fn data_folder(settings: &Settings) -> anyhow::Result<String> {
    let dir = &settings.node.data_dir;
    if let Some(running) = Presence::find(dir) {
        return Ok(format!("{} is in use by node {}", dir.display(), running.node_id));
    }
    if dir.join("store").exists() {
        return Ok(format!(
            "{} opens, and belongs to node {}",
            dir.display(),
            Store::open(dir, settings.node.id.as_ref())?.node_id
        ));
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

pub async fn doctor(common: &Common, settings: &Settings) -> anyhow::Result<bool> {
    let checks = [
        ("settings", Rules::compile(settings, &op::names()).map(|_| "they are valid".into())),
        ("browser", browser(settings).await),
        ("fonts", fonts()),
        ("broker", broker(common, settings).await),
        ("data folder", data_folder(settings)),
    ];
    let checks = checks.map(|(name, found)| (name, found.is_ok(), found.unwrap_or_else(|error| format!("{error:#}"))));
    if common.json {
        show::json(
            &json!({"checks": checks.iter().map(|(name, ok, detail)| json!({"name": name, "ok": ok, "detail": detail})).collect::<Vec<_>>()}),
        );
    } else {
        checks.iter().for_each(|(name, ok, detail)| {
            show::say(format!("{:4}  {name:11}  {detail}", if *ok { "ok" } else { "FAIL" }))
        });
    }
    Ok(checks.iter().all(|(_, ok, _)| *ok))
}
