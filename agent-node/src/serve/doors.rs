//! Opens a node's doors: HTTP, and the bus.

use super::parts::{Inside, Leaves, SessionParts};
use crate::console::{ConsolePages, GatePages, LessonPages, RunPages, SignIns, Sources, Teaching};
use crate::door::mqtt::{Access, Announcer, Fault, Link, Receiver, Sender, broker};
use crate::door::{a2a, http, mcp};
use crate::{notice::Queue, policy::Policy, settings::Settings, store::OPERATOR};
use agent_spi::Topics;
use anyhow::Context;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use tokio::net::{TcpListener, lookup_host};
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

/// Where this machine reaches something that listens at `address`.
fn reachable(address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, address.port()).into() } else { address }
}

/// Returns the listener, and where a person reaches it, with no slash at the end.
pub async fn listen_for_http(settings: &Settings, policy: &Policy) -> anyhow::Result<(TcpListener, String)> {
    let wanted = settings.http.address();
    let listener = TcpListener::bind(wanted).await;
    let listener = listener.with_context(|| format!("HTTP cannot listen on {wanted}; pass another --http-listen"))?;
    let address = listener.local_addr()?;
    policy.own_addresses().add(address);
    let url = match &settings.http.public_url {
        Some(public) => public.as_str().trim_end_matches('/').into(),
        None => format!("http://{}", reachable(address)),
    };
    Ok((listener, url))
}

pub fn serve_http(
    listener: TcpListener,
    http_url: &str,
    settings: &Settings,
    leaves: &Leaves,
    parts: &SessionParts,
    inside: &Inside,
) -> AbortOnDropHandle<()> {
    let inbox = &inside.inbox;
    let Leaves { store, policy, audit, metrics, outbox, fleet, links, changes, shutdown, .. } = leaves;
    let SessionParts { sessions, gates, .. } = parts;
    let tasks = a2a::Tasks::new(a2a::TaskServices {
        store: store.clone(),
        inbox: inbox.clone(),
        policy: policy.clone(),
        notices: leaves.notices.clone(),
        changes: changes.clone(),
        shutdown: shutdown.clone(),
        clock: leaves.clock,
        http_url: http_url.into(),
    });
    let gate_pages = GatePages::new(
        gates.clone(),
        sessions.clone(),
        links.clone(),
        inbox.clone(),
        leaves.clock,
        shutdown.clone(),
        leaves.artifacts.clone(),
    );
    let sources = Sources::new(
        store.clone(),
        sessions.clone(),
        fleet.clone(),
        audit.clone(),
        outbox.clone(),
        leaves.notices.clone(),
        policy.clone(),
    );
    let lessons = LessonPages::new(gate_pages.clone(), inside.teacher.clone(), store.clone());
    let teaching = Teaching::new(inside.teacher.clone(), sessions.clone(), gates.clone(), leaves.added_hosts.clone());
    let sign_ins = SignIns::new(policy.clone(), store.clone(), http_url);
    let routes = http::api::routes(inbox.clone())
        .merge(http::health::routes(store.disk().clone()))
        .merge(http::metrics::routes(metrics.clone(), sessions.clone(), outbox.clone(), policy.clone()))
        .merge(http::ops::routes(inbox.clone(), http_url.into()))
        .merge(mcp::routes(inbox.clone(), shutdown.clone()))
        .merge(a2a::routes(tasks, settings.llm.model.is_some()))
        .merge(gate_pages.routes(sign_ins.clone()))
        .merge(lessons.routes())
        .merge(RunPages::new(store.clone(), leaves.artifacts.clone(), links.clone()).routes())
        .merge(ConsolePages::new(sources, teaching, sign_ins.clone(), inbox.clone()).routes());
    let tokens = http::TokenCheck::new(policy.clone(), audit.clone());
    AbortOnDropHandle::new(tokio::spawn(http::serve(listener, routes, tokens, settings.http.public_url.clone())))
}

/// Says how to reach the broker. It starts the embedded one, unless there is an outside one.
pub async fn find_broker(
    settings: &Settings,
    policy: &Arc<Policy>,
) -> anyhow::Result<(Access, Option<AbortOnDropHandle<()>>)> {
    if let Some(url) = &settings.mqtt.broker {
        let access = Access::new(url, &settings.mqtt)?;
        // A name that does not resolve yet is no fault: the node waits for its broker.
        for address in lookup_host(format!("{}:{}", access.host, access.port)).await.into_iter().flatten() {
            policy.own_addresses().add(address);
        }
        return Ok((access, None));
    }
    let topics = Topics::new(&settings.mqtt.topic_root);
    let (address, running) = broker::start(settings.mqtt.address(), policy.clone(), topics).await?;
    policy.own_addresses().add(address);
    let mut access = Access::new(&format!("mqtt://{}", reachable(address)).parse()?, &settings.mqtt)?;
    access.login = Some((OPERATOR.into(), policy.operator_token().into()));
    Ok((access, Some(running)))
}

/// The link to the bus, and how its first try to join will have ended.
pub fn build_link(
    access: Access,
    queued: Queue,
    leaves: &Leaves,
    parts: &SessionParts,
) -> (Link, oneshot::Receiver<Result<(), Fault>>) {
    let Leaves { outbox, fleet, shutdown, .. } = leaves;
    let announcer = Arc::new(Announcer::new(parts.own.clone(), fleet.clone(), parts.gates.clone(), outbox.clone()));
    let sender = Sender::new(outbox.clone(), queued);
    let receiver = Receiver::new(fleet.clone(), announcer.clone(), outbox.topics().clone());
    Link::new(access, outbox.clone(), sender, receiver, announcer, shutdown.clone())
}
