//! The node's settings, as `docs/settings.md` lists them.

mod sections;
mod source;

pub use sections::{
    BrowserSettings, CallerSettings, ConfirmSettings, DeliverSettings, HttpSettings, Limits, LlmSettings, LogFormat,
    LogSettings, MqttSettings, NetworkSettings, NodeSettings, NoticeEvent, NotifyKind, NotifySettings, PolicySettings,
    SecretSettings, Settings, WebhookSettings,
};
pub(crate) use source::Source;
