//! Makes the Chrome driver from the node's settings.

use crate::settings::BrowserSettings;

pub fn driver(settings: &BrowserSettings) -> agent_chrome::Chrome {
    let mut options = agent_chrome::Options::default();
    options.program = settings.program.clone();
    options.locale = settings.locale.clone();
    options.time_zone = settings.time_zone.clone();
    options.user_agent = settings.user_agent.clone();
    options.sandbox = settings.sandbox;
    options.args = settings.args.clone();
    options.ca_files = settings.ca_files.clone();
    agent_chrome::Chrome::new(options)
}
