//! The `agent-node` program: the library's command line, with Chrome as its driver.

use agent_chrome::{Chrome, Options};
use agent_node::settings::BrowserSettings;
use agent_spi::browser::Launcher;
use std::{process::ExitCode, sync::Arc};

/// The settings take `asia/shanghai` too, which the browser would pass over in silence.
fn in_proper_case(zone: &str) -> Option<String> {
    jiff::tz::TimeZone::get(zone).ok()?.iana_name().map(Into::into)
}

fn chrome(settings: &BrowserSettings) -> Arc<dyn Launcher> {
    let mut options = Options::default();
    options.program = settings.program.clone();
    options.locale = settings.locale.clone();
    options.time_zone = settings.time_zone.as_deref().and_then(in_proper_case);
    options.user_agent = settings.user_agent.clone();
    options.adapters = settings.adapters;
    options.sandbox = settings.sandbox;
    options.args = settings.args.clone();
    options.ca_files = settings.ca_files.clone();
    Arc::new(Chrome::new(options))
}

fn main() -> ExitCode {
    agent_node::command_line(chrome)
}
