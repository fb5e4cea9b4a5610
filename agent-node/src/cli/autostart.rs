//! `autostart`: has the node start whenever the person logs in to their desktop.

use super::flags::{Common, Hosting};
use crate::client::show::say;
use crate::{os, settings::variables_that_set};
use anyhow::{bail, ensure};
use clap::Subcommand;
use std::path::Path;

/// Its value goes into the login's command.
const DATA_DIR_VARIABLE: &str = "AGENT_NODE_NODE__DATA_DIR";

#[derive(Subcommand)]
pub enum Switch {
    /// From the next login on, runs serve with the flags that are given here
    On(Hosting),
    /// Starts it no longer
    Off,
}

pub fn autostart(common: &Common, switch: Switch) -> anyhow::Result<bool> {
    match switch {
        Switch::On(hosting) => {
            // Nobody would see at login that the settings are bad.
            let settings = common.source(&hosting).load()?;
            if let Some(name) = variables_that_set().into_iter().find(|name| name != DATA_DIR_VARIABLE) {
                bail!("a login will not have the variable {name}; put that setting into a settings file, and unset it");
            }
            let words = serve_command(common, &hosting, &settings.node.data_dir)?;
            let place = os::start_at_login(&words)?;
            say(format!("At each login this will run: {}\nThat is noted in {place}.", words.join(" ")));
        }
        Switch::Off => {
            os::stop_starting_at_login()?;
            say("The node no longer starts at login.");
        }
    }
    Ok(true)
}

/// The program and its arguments. Its paths are absolute, since a login starts it in another folder.
fn serve_command(common: &Common, hosting: &Hosting, data_dir: &Path) -> anyhow::Result<Vec<String>> {
    let has_password = common.broker.as_ref().is_some_and(|url| url.contains('@'));
    ensure!(!has_password, "a login's command is no place for a password; put the broker into a settings file");
    let config = common.config.as_ref().map(std::path::absolute).transpose()?;
    let mut flags = vec![("config", config.map(|path| path.display().to_string()))];
    flags.push(("data-dir", Some(data_dir.display().to_string())));
    flags.push(("broker", common.broker.clone()));
    flags.push(("node-id", hosting.node_id.clone()));
    flags.push(("mqtt-listen", hosting.mqtt_listen.map(|address| address.to_string())));
    flags.push(("http-listen", hosting.http_listen.map(|address| address.to_string())));
    flags.extend(hosting.allow.iter().map(|host| ("allow", Some(host.clone()))));

    let mut words = vec![std::env::current_exe()?.display().to_string(), "serve".into()];
    words.extend(flags.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?))));
    Ok(words)
}
