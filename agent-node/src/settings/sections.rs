//! Every setting, with its default, and the checks that a type alone cannot make.

use agent_spi::NodeId;
use anyhow::{anyhow, ensure};
use secrecy::SecretString;
use serde::{Deserialize, Deserializer, Serialize};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::{collections::BTreeMap, fmt, path::PathBuf};
use url::Url;

const MQTT_PORT: u16 = 1883;
const HTTP_PORT: u16 = 8081;

/// Declares sections. Each key has a default, and a misspelt one is an error.
macro_rules! sections {
    ($($name:ident { $($(#[$meta:meta])* $key:ident: $type:ty $(= $default:expr)?,)* })*) => {$(
        #[derive(Clone, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name { $($(#[$meta])* pub $key: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: None$(.or(Some($default)))?.unwrap_or_default(),)* }
            }
        }
    )*};
}

sections! {
    Settings {
        node: NodeSettings,
        mqtt: MqttSettings,
        http: HttpSettings,
        browser: BrowserSettings,
        policy: PolicySettings,
        network: NetworkSettings,
        limits: Limits,
        secrets: BTreeMap<String, SecretSettings>,
        callers: BTreeMap<String, CallerSettings>,
        webhook: WebhookSettings,
        notify: Vec<NotifySettings>,
        deliver: BTreeMap<String, DeliverSettings>,
        llm: LlmSettings,
        a2a: A2aSettings,
        telemetry: TelemetrySettings,
        log: LogSettings,
    }
    NodeSettings {
        id: Option<NodeId>,
        data_dir: PathBuf = dirs::data_local_dir().unwrap_or_default().join("agent-node"),
        schedules: bool = true,
    }
    MqttSettings {
        broker: Option<Url>,
        listen: Option<SocketAddr>,
        topic_root: String = "a2a".to_owned(),
        username: Option<String>,
        password: Option<SecretString>,
        ca_file: Option<PathBuf>,
        cert_file: Option<PathBuf>,
        key_file: Option<PathBuf>,
        grace_seconds: u64 = 15,
    }
    HttpSettings {
        listen: Option<SocketAddr>,
        token: Option<SecretString>,
        public_url: Option<Url>,
    }
    BrowserSettings {
        program: Option<PathBuf>,
        locale: Option<String>,
        time_zone: Option<String>,
        user_agent: Option<String>,
        sandbox: bool = true,
        spare: bool = true,
        adapters: bool = true,
        args: Vec<String>,
        ca_files: Vec<PathBuf>,
    }
    PolicySettings {
        #[serde(deserialize_with = "names")]
        allow_domains: Vec<String>,
        #[serde(deserialize_with = "names")]
        deny_domains: Vec<String>,
        #[serde(deserialize_with = "names")]
        gate_domains: Vec<String>,
        #[serde(deserialize_with = "names")]
        allow_ops: Vec<String> = vec!["*".to_owned()],
        #[serde(deserialize_with = "names")]
        deny_ops: Vec<String>,
        allow_evaluate: bool,
        confirm: Vec<ConfirmSettings>,
        mask: Vec<String>,
    }
    ConfirmSettings {
        op: String,
        name: Option<String>,
        host: Option<String>,
    }
    NetworkSettings {
        proxy: Option<Url>,
        #[serde(deserialize_with = "names")]
        no_proxy: Vec<String>,
        hosts: BTreeMap<String, IpAddr>,
        pace_ms: BTreeMap<String, u64>,
    }
    Limits {
        max_sessions: usize = 8,
        max_tabs: usize = 10,
        max_queued_ops: usize = 64,
        session_seconds: u64 = 4 * 3600,
        idle_seconds: u64 = 1800,
        max_memory_mb: u64 = 2048,
        max_download_mb: u64 = 512,
        max_artifacts_mb: u64 = 4096,
        evaluate_ms: u64 = 10_000,
        keep_days: u64 = 30,
        rate_limits: bool = true,
        rate_window_seconds: u64 = 60,
        node_rate: usize = 12_000,
        caller_rate: usize = 6000,
        session_rate: usize = 3000,
        op_rates: BTreeMap<String, usize> = BTreeMap::from([("open".to_owned(), 120)]),
    }
    SecretSettings {
        user: Option<String>,
        env: Option<String>,
        file: Option<PathBuf>,
        totp: bool,
        #[serde(deserialize_with = "names")]
        domains: Vec<String>,
    }
    CallerSettings {
        token: Option<SecretString>,
        #[serde(deserialize_with = "names")]
        ops: Vec<String> = vec!["*".to_owned()],
        #[serde(alias = "allow_domains")]
        domains: Option<Vec<String>>,
        approver: bool,
    }
    WebhookSettings {
        url: Option<Url>,
        body: Option<String>,
        headers: BTreeMap<String, SecretString>,
    }
    NotifySettings {
        kind: Option<NotifyKind>,
        url: Option<Url>,
        secret: Option<SecretString>,
        events: Vec<NoticeEvent> = vec![NoticeEvent::Gate, NoticeEvent::RunFailed, NoticeEvent::ScheduleSkipped],
        language: String = "en".to_owned(),
        user: Option<String>,
        from: Option<String>,
        #[serde(deserialize_with = "names")]
        to: Vec<String>,
    }
    DeliverSettings {
        folder: PathBuf,
    }
    LlmSettings {
        base_url: Option<Url>,
        model: Option<String>,
        api_key: Option<SecretString>,
        vision: bool,
        max_tokens: u64 = 500_000,
        calls_per_minute: usize = 60,
        context_tokens: usize = 32_768,
        retries: u32 = 5,
        extra: agent_spi::Object,
    }
    A2aSettings {
        #[serde(deserialize_with = "names")]
        push_hosts: Vec<String>,
    }
    TelemetrySettings {
        otlp_endpoint: Option<Url>,
        headers: BTreeMap<String, SecretString>,
    }
    LogSettings {
        format: LogFormat,
        level: String = "info".to_owned(),
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NotifyKind {
    Slack,
    Dingtalk,
    Feishu,
    Wecom,
    Email,
    Webhook,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NoticeEvent {
    #[serde(rename = "gate")]
    Gate,
    #[serde(rename = "run.failed")]
    RunFailed,
    #[serde(rename = "run.completed")]
    RunCompleted,
    #[serde(rename = "schedule.skipped")]
    ScheduleSkipped,
    /// The push notification of an A2A task. No `[[notify]]` gets it.
    #[serde(rename = "task")]
    Task,
}

impl fmt::Display for NotifyKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl fmt::Display for NoticeEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A list, or names with commas between them, as a variable holds them.
fn names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a list of names is needed")]
    enum Names {
        Listed(Vec<String>),
        Joined(String),
    }
    Ok(match Names::deserialize(from)? {
        Names::Listed(names) => names,
        Names::Joined(names) => {
            names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
        }
    })
}

impl MqttSettings {
    /// Where the embedded broker listens.
    pub(crate) fn address(&self) -> SocketAddr {
        self.listen.unwrap_or((Ipv4Addr::LOCALHOST, MQTT_PORT).into())
    }
}

impl HttpSettings {
    pub(crate) fn address(&self) -> SocketAddr {
        self.listen.unwrap_or((Ipv4Addr::LOCALHOST, HTTP_PORT).into())
    }
}

impl Settings {
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        let root = &self.mqtt.topic_root;
        let plain = agent_spi::Topics::new("").takes_replies(root) && !root.split('/').any(str::is_empty);
        ensure!(plain, "[mqtt] topic_root must be a topic with no wildcard, such as a2a");
        let has_scheme = |url: &Option<Url>, schemes: &[&str]| {
            url.iter().all(|url| url.has_host() && schemes.contains(&url.scheme()))
        };
        ensure!(
            has_scheme(&self.mqtt.broker, &["mqtt", "mqtts"]),
            "the broker must be mqtt://HOST:PORT or mqtts://HOST:PORT"
        );
        ensure!(has_scheme(&self.network.proxy, &["http"]), "[network] proxy must be http://HOST:PORT");
        for (key, url) in [
            ("[http] public_url", &self.http.public_url),
            ("[webhook] url", &self.webhook.url),
            ("[llm] base_url", &self.llm.base_url),
            ("[telemetry] otlp_endpoint", &self.telemetry.otlp_endpoint),
        ] {
            ensure!(has_scheme(url, &["http", "https"]), "{key} must start with http:// or https://");
        }
        ensure!(
            self.mqtt.cert_file.is_some() == self.mqtt.key_file.is_some(),
            "[mqtt] cert_file and key_file go together"
        );
        ensure!(self.llm.base_url.is_some() == self.llm.model.is_some(), "[llm] base_url and model go together");
        ensure!(
            (8192..=10_000_000).contains(&self.llm.context_tokens),
            "[llm] context_tokens must be from 8192 to 10000000; a smaller one leaves no room beside the tools"
        );
        ensure!(self.llm.retries <= 20, "[llm] retries must be at most 20");
        for key in ["messages", "tools", "stream"] {
            ensure!(!self.llm.extra.contains_key(key), "[llm] extra cannot set {key}");
        }
        if let Some(zone) = &self.browser.time_zone {
            jiff::tz::TimeZone::get(zone)
                .map_err(|_| anyhow!("[browser] time_zone {zone:?} is no zone; one is Asia/Shanghai"))?;
        }
        for (name, deliver) in &self.deliver {
            ensure!(deliver.folder.is_absolute(), "[deliver.{name}] folder must be a whole path");
        }
        let limits = &self.limits;
        let sizes = [
            ("max_tabs", limits.max_tabs as u64),
            ("max_queued_ops", limits.max_queued_ops as u64),
            ("session_seconds", limits.session_seconds),
            ("idle_seconds", limits.idle_seconds),
            ("max_memory_mb", limits.max_memory_mb),
            ("max_download_mb", limits.max_download_mb),
            ("max_artifacts_mb", limits.max_artifacts_mb),
            ("evaluate_ms", limits.evaluate_ms),
            ("keep_days", limits.keep_days),
            ("rate_window_seconds", limits.rate_window_seconds),
        ];
        for (key, size) in sizes {
            ensure!((1..=1_000_000_000).contains(&size), "[limits] {key} must be from 1 to 1000000000");
        }
        Ok(())
    }
}
