//! The node's settings, as `docs/settings.md` lists them.

mod sections;
mod source;

pub use sections::{
    BrowserSettings, CallerSettings, ConfirmSettings, HttpSettings, Limits, LlmSettings, LogFormat, LogSettings,
    MqttSettings, NetworkSettings, NodeSettings, PolicySettings, SecretSettings, Settings, WebhookSettings,
};
pub(crate) use source::Source;
