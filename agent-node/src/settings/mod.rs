//! The node's settings, as `docs/settings.md` lists them.

mod sections;
mod source;

pub use sections::{
    A2aSettings, BrowserSettings, CallerSettings, ConfirmSettings, DeliverSettings, HttpSettings, Limits, LlmSettings,
    LogFormat, LogSettings, MqttSettings, NetworkSettings, NodeSettings, NoticeEvent, NotifyKind, NotifySettings,
    PolicySettings, SecretSettings, Settings, TelemetrySettings, WebhookSettings,
};
pub(crate) use source::{Source, variables_that_set};
