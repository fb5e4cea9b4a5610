//! How to reach a broker, and why that fails.

use crate::settings::MqttSettings;
use anyhow::{Context, bail};
use rumqttc::v5::mqttbytes::v5::{ConnAck, ConnectReturnCode, Packet};
use rumqttc::v5::{AsyncClient, ConnectionError, Event, EventLoop, MqttOptions};
use rumqttc::{NetworkOptions, TlsConfiguration, Transport};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use secrecy::{ExposeSecret, SecretString};
use std::{sync::Arc, time::Duration};

/// The start of the client ids that are the nodes' own.
pub const CLIENT_PREFIX: &str = "agent-node-";
/// The MQTT 5 user property that marks a request as passed on by a node.
pub const HOP_PROPERTY: &str = "agent-node-hop";
/// MQTT's own maximum. rumqttc loops for ever on a queued message above its limit, so large ones are refused later.
const MAX_PACKET_BYTES: u32 = 268_435_455;

/// How many messages a node may have taken and not acked: as many as MQTT allows, since a veto cannot overtake what
/// waits at the broker.
pub const MAX_UNACKED: u16 = u16::MAX;

/// How to reach a broker and sign in.
#[derive(Clone)]
pub struct Access {
    pub host: String,
    pub port: u16,
    tls: Option<Arc<rustls::ClientConfig>>,
    pub login: Option<(String, SecretString)>,
}

fn tls(settings: &MqttSettings) -> anyhow::Result<rustls::ClientConfig> {
    let certificates = |file: &std::path::Path| {
        let all = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        all.ok()
            .filter(|all| !all.is_empty())
            .with_context(|| format!("[mqtt]: {} holds no PEM certificate, or cannot be read", file.display()))
    };
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(match &settings.ca_file {
        Some(file) => certificates(file)?,
        None => rustls_native_certs::load_native_certs().certs,
    });
    let provider = rustls::crypto::CryptoProvider::get_default().context("TLS has no provider")?.clone();
    let config = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots);
    let Some((chain, key)) = settings.cert_file.as_ref().zip(settings.key_file.as_ref()) else {
        return Ok(config.with_no_client_auth());
    };
    let key = PrivateKeyDer::from_pem_file(key)
        .with_context(|| format!("[mqtt] key_file: {} holds no PEM key", key.display()))?;
    config
        .with_client_auth_cert(certificates(chain)?, key)
        .context("[mqtt] cert_file and key_file do not belong together")
}

impl Access {
    pub fn new(broker: &url::Url, settings: &MqttSettings) -> anyhow::Result<Self> {
        let secure = broker.scheme() == "mqtts";
        if !secure && (settings.ca_file.is_some() || settings.cert_file.is_some()) {
            bail!("[mqtt] ca_file and cert_file need a broker at mqtts://");
        }
        let decoded = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
        let username = settings.username.clone().or(Some(decoded(broker.username())).filter(|name| !name.is_empty()));
        let password =
            settings.password.clone().unwrap_or_else(|| decoded(broker.password().unwrap_or_default()).into());
        Ok(Self {
            host: broker.host_str().unwrap_or_default().into(),
            port: broker.port().unwrap_or(if secure { 8883 } else { 1883 }),
            tls: secure.then(|| tls(settings)).transpose()?.map(Arc::new),
            login: username.map(|name| (name, password)),
        })
    }

    /// For a connection that is no node's own, and leaves nothing at the broker.
    pub(super) fn options_for_anyone(&self) -> MqttOptions {
        self.options(format!("client-{}", uuid::Uuid::new_v4().simple()))
    }

    pub(super) fn options(&self, client_id: String) -> MqttOptions {
        let mut options = MqttOptions::new(client_id, &self.host, self.port);
        let mut network = NetworkOptions::new();
        // Without it a round trip takes 44 ms in place of 0.3.
        network.set_tcp_nodelay(true);
        options
            .set_network_options(network)
            // rumqttc fills a slot for each at the start: 13 MiB a connection by default.
            .set_outgoing_inflight_upper_limit(1024)
            .set_keep_alive(Duration::from_secs(20))
            .set_max_packet_size(Some(MAX_PACKET_BYTES));
        if let Some((name, password)) = &self.login {
            options.set_credentials(name, password.expose_secret());
        }
        if let Some(config) = &self.tls {
            options.set_transport(Transport::Tls(TlsConfiguration::Rustls(config.clone())));
        }
        options
    }
}

impl std::fmt::Display for Access {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}://{}:{}", if self.tls.is_some() { "mqtts" } else { "mqtt" }, self.host, self.port)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Trying again will not help.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Lost(String),
}

impl From<ConnectionError> for Fault {
    fn from(error: ConnectionError) -> Self {
        use ConnectReturnCode::{BadUserNamePassword, Banned, NotAuthorized};
        match error {
            ConnectionError::ConnectionRefused(BadUserNamePassword | NotAuthorized | Banned) => {
                Self::Refused("the broker refused the user name or password".into())
            }
            error if error.to_string().to_lowercase().contains("certificate") => {
                Self::Refused(format!("{error}; see [mqtt] ca_file, cert_file and key_file"))
            }
            error => Self::Lost(error.to_string()),
        }
    }
}

impl From<rumqttc::v5::ClientError> for Fault {
    fn from(_: rumqttc::v5::ClientError) -> Self {
        Self::Lost("the connection has closed".into())
    }
}

/// A new client for each connection: rumqttc's own reconnection neither subscribes again nor keeps what was unsent.
pub(super) async fn connect(options: MqttOptions) -> Result<(AsyncClient, EventLoop, ConnAck), Fault> {
    let (client, mut events) = AsyncClient::new(options, MAX_UNACKED.into());
    loop {
        if let Event::Incoming(Packet::ConnAck(accepted)) = events.poll().await? {
            return Ok((client, events, accepted));
        }
    }
}
