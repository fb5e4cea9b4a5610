//! What a broker can do, against what a node needs.

use super::access::{Access, Fault, connect};
use agent_spi::Topics;
use rumqttc::v5::Event;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{ConnAck, ConnAckProperties, Packet};
use std::time::Duration;

/// How near a search comes to the true limit.
const PRECISION_BYTES: usize = 1 << 10;
const PROBE_LIMIT: Duration = Duration::from_secs(20);

pub const NO_ORDER: &str = "the broker has no subscription identifiers, so in a fleet a session's requests keep their order only by its node's inbox";

pub struct Abilities {
    /// As far as the broker says.
    pub max_packet_bytes: Option<usize>,
    pub has_subscription_ids: bool,
}

impl Abilities {
    /// Fails with what the broker lacks, if a node cannot work without that.
    pub fn of(accepted: &ConnAck) -> Result<Self, Fault> {
        let denies =
            |ability: fn(&ConnAckProperties) -> Option<u8>| accepted.properties.as_ref().and_then(ability) == Some(0);
        let needs = [
            ("shared subscriptions", denies(|said| said.shared_subscription_available)),
            ("wildcard subscriptions", denies(|said| said.wildcard_subscription_available)),
            ("retained messages", denies(|said| said.retain_available)),
            ("QoS 1", denies(|said| said.max_qos)),
        ];
        let lacking: Vec<&str> = needs.into_iter().filter(|(_, is_denied)| *is_denied).map(|(name, _)| name).collect();
        if !lacking.is_empty() {
            return Err(Fault::Refused(format!(
                "the broker lacks {}, which a node needs; turn that on, or use Mosquitto or the embedded broker",
                lacking.join(" and ")
            )));
        }
        let max_packet = accepted.properties.as_ref().and_then(|said| said.max_packet_size);
        Ok(Self {
            max_packet_bytes: max_packet.map(|most| most as usize),
            has_subscription_ids: !denies(|said| said.subscription_identifiers_available),
        })
    }

    /// Asks a broker.
    pub async fn of_broker(access: &Access) -> Result<Self, Fault> {
        let (_, _, accepted) = connect(access.options_for_anyone()).await?;
        Self::of(&accepted)
    }
}

/// Whether the broker acks a payload of this size at all, even as not allowed.
async fn takes(access: &Access, topics: &Topics, bytes: usize) -> Result<bool, Fault> {
    let (client, mut events, _) = connect(access.options_for_anyone()).await?;
    client.publish(topics.reply("size-probe", "0"), QoS::AtLeastOnce, false, vec![b' '; bytes]).await?;
    let hearing = async {
        while let Ok(event) = events.poll().await {
            if matches!(event, Event::Incoming(Packet::PubAck(_))) {
                return true;
            }
        }
        false
    };
    tokio::time::timeout(PROBE_LIMIT, hearing).await.map_err(|_| Fault::Lost("the broker does not answer".into()))
}

/// Finds by trial a limit that the broker does not state, such as Mosquitto's `message_size_limit`. `None` if it takes
/// `up_to` bytes.
pub async fn largest_payload(access: &Access, topics: &Topics, up_to: usize) -> Result<Option<usize>, Fault> {
    if takes(access, topics, up_to).await? {
        return Ok(None);
    }
    let (mut taken, mut refused) = (0, up_to);
    while refused - taken > PRECISION_BYTES {
        let between = taken.midpoint(refused);
        if takes(access, topics, between).await? {
            taken = between;
        } else {
            refused = between;
        }
    }
    // A line that fails at every size says nothing of a limit.
    Ok(Some(taken).filter(|taken| *taken > 0))
}
