//! The embedded broker, and who may read and write what on it.

use super::access::CLIENT_PREFIX;
use crate::policy::{Caller, Policy, Role};
use crate::store::OPERATOR;
use agent_spi::Topics;
use anyhow::{anyhow, ensure};
use futures_util::future::{BoxFuture, FutureExt, ready};
use mqtt5::broker::auth::{AuthProvider, AuthResult};
use mqtt5::broker::config::{BrokerConfig, StorageBackend, StorageConfig};
use mqtt5::{broker::MqttBroker, packet::connect::ConnectPacket, protocol::v5::reason_codes::ReasonCode};
use std::{net::SocketAddr, sync::Arc};
use tokio_util::task::AbortOnDropHandle;

/// Above the limit for a request, so that the node, not the broker, refuses a large one, and can say why.
const MAX_PACKET_BYTES: usize = 32 << 20;

struct Authorizer {
    policy: Arc<Policy>,
    topics: Topics,
}

/// The levels of a topic or filter below the root, if it can match anything there.
fn below<'a>(topics: &Topics, filter: &'a str) -> Option<Vec<&'a str>> {
    let root = topics.roster("");
    let mut levels = filter.split('/');
    for own in root.strip_suffix("/roster/")?.split('/') {
        match levels.next()? {
            "#" => return Some(vec!["#"]),
            level if level == own || level == "+" => {}
            _ => return None,
        }
    }
    Some(levels.collect())
}

fn may_publish(topics: &Topics, caller: &Caller, topic: &str) -> bool {
    match below(topics, topic).as_deref() {
        _ if caller.role == Role::Operator => true,
        Some(["roster" | "notify", ..]) => false,
        Some(["reply", owner, ..]) => *owner == caller.id,
        _ => true,
    }
}

fn may_subscribe(topics: &Topics, caller: &Caller, filter: &str) -> bool {
    let shared = filter.strip_prefix("$share/").and_then(|rest| Some(rest.split_once('/')?.1));
    match below(topics, shared.unwrap_or(filter)).as_deref() {
        _ if caller.role == Role::Operator => true,
        // In a shared group an approver would take the nodes' requests away from them.
        _ if caller.role == Role::Approver && shared.is_none() => true,
        Some(["agent" | "reply", owner, ..]) => *owner == caller.id,
        Some(["node" | "notify" | "+" | "#", ..]) => false,
        _ => !filter.starts_with("$SYS"),
    }
}

impl Authorizer {
    /// Asked at every publish and subscription, so that a reload reaches clients that are connected.
    fn allows(&self, user: Option<&str>, may: impl Fn(&Caller) -> bool) -> BoxFuture<'static, bool> {
        let rules = self.policy.rules();
        let role = |id: &str| match rules.callers.get(id) {
            Some(own) if own.approver => Some(Role::Approver),
            Some(_) => Some(Role::Caller),
            None => (id == OPERATOR).then_some(Role::Operator),
        };
        let caller = user.and_then(|id| Some(Caller { id: id.into(), role: role(id)? }));
        ready(rules.callers.is_empty() || caller.is_some_and(|caller| may(&caller))).boxed()
    }
}

impl AuthProvider for Authorizer {
    fn authenticate<'a>(
        &'a self,
        connect: &'a ConnectPacket,
        _: SocketAddr,
    ) -> BoxFuture<'a, mqtt5::Result<AuthResult>> {
        let holder =
            connect.password.as_deref().and_then(|password| self.policy.holder(std::str::from_utf8(password).ok()?));
        let is_fair = |caller: &Caller| {
            let own_id = caller.role == Role::Operator || !connect.client_id.starts_with(CLIENT_PREFIX);
            own_id && connect.will.as_ref().is_none_or(|will| may_publish(&self.topics, caller, &will.topic))
        };
        let result = match holder.filter(|caller| Some(&caller.id) == connect.username.as_ref()) {
            Some(caller) if is_fair(&caller) => AuthResult::success_with_user(caller.id),
            Some(_) => AuthResult::fail(ReasonCode::NotAuthorized),
            None if self.policy.has_callers() => AuthResult::fail(ReasonCode::BadUsernameOrPassword),
            None => AuthResult::success(),
        };
        ready(Ok(result)).boxed()
    }

    fn authorize_publish<'a>(&'a self, _: &str, user: Option<&'a str>, topic: &'a str) -> BoxFuture<'a, bool> {
        self.allows(user, |caller| may_publish(&self.topics, caller, topic))
    }

    fn authorize_subscribe<'a>(&'a self, _: &str, user: Option<&'a str>, filter: &'a str) -> BoxFuture<'a, bool> {
        self.allows(user, |caller| may_subscribe(&self.topics, caller, filter))
    }
}

/// With no `[callers]`, whoever reaches the broker has every session.
pub fn check_exposure(listen: SocketAddr, has_callers: bool) -> anyhow::Result<()> {
    ensure!(
        listen.ip().is_loopback() || has_callers,
        "the embedded broker will not listen on {listen}, beyond loopback, until [callers] is set"
    );
    Ok(())
}

/// Returns where it listens. It runs until the handle is dropped.
pub async fn start(
    listen: SocketAddr,
    policy: Arc<Policy>,
    topics: Topics,
) -> anyhow::Result<(SocketAddr, AbortOnDropHandle<()>)> {
    check_exposure(listen, policy.has_callers())?;
    let unbound = |cause: &dyn std::fmt::Display| {
        anyhow!(
            "the embedded broker cannot listen on {listen}: {cause}; pass another --mqtt-listen, or --broker to join the one that is there"
        )
    };
    // The broker's own error does not say why.
    drop(std::net::TcpListener::bind(listen).map_err(|cause| unbound(&cause))?);
    let config = BrokerConfig {
        bind_addresses: vec![listen],
        max_packet_size: MAX_PACKET_BYTES,
        max_subscriptions_per_client: 1000,
        max_retained_messages: 2000,
        max_retained_message_size: 1 << 20,
        sys_topics_enabled: false,
        // A veto cannot overtake what waits here, so each client may read as far ahead as it asks to.
        max_outbound_inflight: u16::MAX,
        storage_config: StorageConfig { backend: StorageBackend::Memory, ..StorageConfig::default() },
        ..BrokerConfig::default()
    };
    let mut broker = MqttBroker::with_config(config)
        .await
        .map_err(|cause| unbound(&cause))?
        .with_auth_provider(Arc::new(Authorizer { policy, topics }));
    let address = broker.local_addr().ok_or_else(|| unbound(&"it has no address"))?;
    let running = tokio::spawn(async move {
        if let Err(error) = broker.run().await {
            tracing::error!(%error, "the embedded broker has stopped");
        }
    });
    Ok((address, AbortOnDropHandle::new(running)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_reads_only_its_own_and_the_roster() {
        let (topics, caller) = (Topics::new("corp/a2a"), Caller { id: "bot".into(), role: Role::Caller });
        for filter in
            ["corp/a2a/agent/bot/inbox", "corp/a2a/reply/bot/#", "corp/a2a/roster/+", "my/replies", "corp/other/#"]
        {
            assert!(may_subscribe(&topics, &caller, filter), "{filter}");
        }
        let others = [
            "#",
            "+/#",
            "corp/#",
            "+/+/notify/+",
            "corp/a2a/+/+",
            "corp/a2a/agent/+/inbox",
            "corp/a2a/node/n/inbox",
            "$share/g/corp/a2a/agent/browser.web-automate/inbox",
        ];
        for filter in others {
            assert!(!may_subscribe(&topics, &caller, filter), "{filter}");
        }
        assert!(
            may_publish(&topics, &caller, "corp/a2a/node/n/inbox")
                && !may_publish(&topics, &caller, "corp/a2a/roster/n")
        );
    }
}
