//! Starts the log.

use crate::settings::{LogFormat, LogSettings};
use std::io::IsTerminal;

/// Libraries are kept quiet: their messages can quote what they carry.
pub fn start(settings: &LogSettings) -> anyhow::Result<()> {
    let level: tracing::Level =
        settings.level.parse().map_err(|_| anyhow::anyhow!("[log] level must be error, warn, info, debug or trace"))?;
    let filter = tracing_subscriber::EnvFilter::new(format!("off,agent_node={level},agent_chrome={level}"));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal());
    let started = if settings.format == LogFormat::Json { logs.json().try_init() } else { logs.try_init() };
    started.map_err(|cause| anyhow::anyhow!(cause))
}
