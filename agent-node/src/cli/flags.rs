//! The flags that the commands share, and the settings that they come to.

use crate::settings::{BrowserSettings, Settings, Source};
use agent_spi::browser::Launcher;
use clap::Args;
use serde_json::json;
use std::{net::SocketAddr, path::PathBuf, sync::Arc};

/// Makes the driver of the nodes that the command line starts.
pub type MakeLauncher = fn(&BrowserSettings) -> Arc<dyn Launcher>;

#[derive(Args)]
#[command(next_help_heading = "Which node")]
pub struct Common {
    /// The settings file, in TOML
    #[arg(long, global = true, value_name = "FILE", env = "AGENT_NODE_CONFIG")]
    pub config: Option<PathBuf>,
    /// Where the node keeps its store and files [default: agent-node in ~/.local/share, or in %LOCALAPPDATA%]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// An outside broker: mqtt://HOST:PORT or mqtts://HOST:PORT
    #[arg(long, global = true, value_name = "URL")]
    pub broker: Option<String>,
    /// Sends to this node of a fleet, not to any
    #[arg(long, global = true, value_name = "ID")]
    pub node: Option<String>,
    /// The caller to sign in as, where [callers] is set [default: the operator]
    #[arg(long, global = true, value_name = "ID", env = "AGENT_NODE_CALLER")]
    pub caller: Option<String>,
    /// That caller's token
    #[arg(long, global = true, value_name = "TOKEN", env = "AGENT_NODE_CALLER_TOKEN", hide_env_values = true)]
    pub caller_token: Option<String>,
    /// Prints JSON, for scripts
    #[arg(long, global = true)]
    pub json: bool,
}

/// The flags of a node that the command starts.
#[derive(Args, Default)]
pub struct Hosting {
    /// The node's name [default: made once, and kept in the data folder]
    #[arg(long, value_name = "ID")]
    pub node_id: Option<String>,
    /// Where the embedded broker listens [default: 127.0.0.1:1883]
    #[arg(long, value_name = "ADDR", conflicts_with = "broker")]
    pub mqtt_listen: Option<SocketAddr>,
    /// Where the console and the HTTP API listen [default: 127.0.0.1:8081]
    #[arg(long, value_name = "ADDR")]
    pub http_listen: Option<SocketAddr>,
    /// A host that pages may reach, with its subdomains; give it once for each [default: none]
    #[arg(long, value_name = "HOST")]
    pub allow: Vec<String>,
}

impl Common {
    pub fn source(&self, hosting: &Hosting) -> Source {
        let with_scheme = |url: &String| if url.contains("://") { url.clone() } else { format!("mqtt://{url}") };
        let mut flags = vec![
            ("node.data_dir", json!(self.data_dir.as_ref().map(|dir| dir.to_string_lossy()))),
            ("node.id", json!(hosting.node_id)),
            ("mqtt.broker", json!(self.broker.as_ref().map(with_scheme))),
            ("mqtt.listen", json!(hosting.mqtt_listen)),
            ("http.listen", json!(hosting.http_listen)),
            ("policy.allow_domains", json!(Some(&hosting.allow).filter(|hosts| !hosts.is_empty()))),
        ];
        flags.retain(|(_, value)| !value.is_null());
        Source { file: self.config.clone(), flags }
    }

    /// The settings of a command that starts no node.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        self.source(&Hosting::default()).load()
    }
}

/// Reads a flag's `key=value`.
pub fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as key=value")?;
    Ok((key.into(), value.into()))
}
