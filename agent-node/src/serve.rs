//! Puts a node together, starts it in order, and shuts it down.

use crate::door::mqtt::{Access, Fault, broker, link::Link};
use crate::policy::{OPERATOR, Policy, audit::Audit, metrics::Metrics, rules::Rules};
use crate::settings::Settings;
use crate::store::{self, Store, artifacts::Artifacts, profiles::Profile};
use crate::{chrome, dispatch::Dispatch, door, execute::op, fleet::Fleet, node::Node, outbox::Outbox};
use crate::{presence::Presence, run::Runs, session, upkeep, webhook::Webhook};
use agent_roster::Status;
use agent_spi::Topics;
use anyhow::{Context, bail, ensure};
use secrecy::{ExposeSecret, SecretString};
use std::net::{Ipv4Addr, SocketAddr};
use std::{fs, sync::Arc, time::Duration};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::{net::TcpListener, task::JoinHandle, time::timeout};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

pub const MQTT_PORT: u16 = 1883;
pub const HTTP_PORT: u16 = 8081;
pub const TOKEN_FILE: &str = "token";
/// How long the work in hand may take at a shutdown, and how long each later stage may.
const DRAIN_LIMIT: Duration = Duration::from_secs(10);
const STAGE_LIMIT: Duration = Duration::from_secs(3);

pub struct Running {
    pub node: Arc<Node>,
    pub presence: Presence,
    /// Why the node is not on the bus yet.
    pub waiting: Option<String>,
    /// Ends by itself only if the node is refused.
    pub link: JoinHandle<Result<(), Fault>>,
    leave: CancellationToken,
    declared: fs::File,
    _tasks: Vec<AbortOnDropHandle<()>>,
}

/// Where this machine reaches something that listens at `address`.
fn reachable(address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, address.port()).into() } else { address }
}

pub fn operator_token(settings: &Settings) -> anyhow::Result<SecretString> {
    let token = settings
        .http
        .token
        .clone()
        .map_or_else(|| store::secret_file(&settings.node.data_dir.join(TOKEN_FILE)).map(Into::into), Ok)?;
    ensure!(!token.expose_secret().is_empty(), "[http] token must not be empty");
    Ok(token)
}

/// Starts the embedded broker, unless there is an outside one.
async fn find_broker(
    settings: &Settings,
    policy: &Arc<Policy>,
    topics: &Topics,
) -> anyhow::Result<(Access, Option<AbortOnDropHandle<()>>)> {
    if let Some(url) = &settings.mqtt.broker {
        let access = Access::new(url, &settings.mqtt)?;
        // A name that does not resolve yet is no fault: the node waits for its broker.
        tokio::net::lookup_host(format!("{}:{}", access.host, access.port))
            .await
            .into_iter()
            .flatten()
            .for_each(|address| policy.own.add(address));
        return Ok((access, None));
    }
    let (address, running) = broker::start(
        settings.mqtt.listen.unwrap_or((Ipv4Addr::LOCALHOST, MQTT_PORT).into()),
        policy.clone(),
        topics.clone(),
    )
    .await?;
    policy.own.add(address);
    let mut access = Access::new(&format!("mqtt://{}", reachable(address)).parse()?, &settings.mqtt)?;
    access.login = Some((OPERATOR.into(), policy.operator_token().into()));
    Ok((access, Some(running)))
}

pub async fn start(settings: Settings) -> anyhow::Result<Running> {
    let (rules, webhook) = (Rules::compile(&settings, &op::names())?, Webhook::new(&settings.webhook)?);
    let dir = &settings.node.data_dir.clone();
    let store = Store::open(dir, settings.node.id.as_ref())?;
    // Whatever is here was left by a node that was killed.
    let _ = fs::remove_dir_all(dir.join("scratch"));
    fs::create_dir_all(dir.join("scratch"))?;
    let (policy, topics) =
        (Arc::new(Policy::new(rules, operator_token(&settings)?)), Topics::new(&settings.mqtt.topic_root));

    let http = settings.http.listen.unwrap_or((Ipv4Addr::LOCALHOST, HTTP_PORT).into());
    let http = TcpListener::bind(http)
        .await
        .with_context(|| format!("HTTP cannot listen on {http}; pass another --http-listen"))?;
    policy.own.add(http.local_addr()?);
    let http_url =
        settings.http.public_url.as_ref().map_or(format!("http://{}", reachable(http.local_addr()?)), |url| {
            url.as_str().trim_end_matches('/').into()
        });
    let (access, broker) = find_broker(&settings, &policy, &topics).await?;

    let fleet = Fleet::load(&store.db, store.node_id.clone(), Duration::from_secs(settings.mqtt.grace_seconds))
        .context("the roster cannot be loaded")?;
    let (outbox, outgoing) = Outbox::new(store.clone(), policy.clone());
    let node = Arc::new(Node {
        id: store.node_id.clone(),
        artifacts: Artifacts::open(store.clone(), settings.limits.max_artifacts_mb)?,
        audit: Audit::open(dir).context("the audit log cannot be opened")?,
        driver: Box::new(chrome::driver(&settings.browser)),
        metrics: Metrics::new(),
        sessions: Default::default(),
        changes: watch::Sender::new(()),
        draining: Default::default(),
        work: Default::default(),
        settings,
        topics,
        http_url,
        store,
        policy,
        outbox,
        webhook,
        fleet,
    });
    *node.sessions.profiles.lock() =
        node.store.all::<Profile>().map(|profile| Ok(profile?.id)).collect::<agent_spi::Result<_>>()?;
    let (inbox, deliveries) = mpsc::channel(64);
    node.fleet.register(node.record(Status::Online), inbox).context("the node cannot be registered")?;
    let runs = Runs::new(node.clone())?;
    session::gates::restore(&node).await?;
    runs.restore()?;

    let tasks = [
        tokio::spawn(Dispatch::new(node.clone(), runs).serve(deliveries)),
        tokio::spawn(session::limits::watch(node.clone())),
        tokio::spawn(upkeep::run(node.clone())),
        tokio::spawn(door::http::serve(node.clone(), http)),
    ];
    let presence = Presence {
        node_id: node.id.clone(),
        broker: access.to_string().parse()?,
        embedded: broker.is_some(),
        topic_root: node.settings.mqtt.topic_root.clone(),
        http_url: node.http_url.clone(),
        has_callers: node.policy.has_callers(),
    };
    let (declared, leave, (first, joined)) = (presence.declare(dir)?, CancellationToken::new(), oneshot::channel());
    let mut link = tokio::spawn(Link::new(node.clone(), access, outgoing, first, leave.clone()).run());
    let Ok(joined) = joined.await else {
        bail!("{}: {}", presence.broker, (&mut link).await?.err().map(|fault| fault.to_string()).unwrap_or_default())
    };
    node.ready_spare();
    let tasks = tasks.into_iter().map(AbortOnDropHandle::new).chain(broker).collect();
    Ok(Running {
        node,
        presence,
        waiting: joined.err().map(|fault| fault.to_string()),
        link,
        leave,
        declared,
        _tasks: tasks,
    })
}

impl Running {
    /// Puts new policy, callers, secrets and limits in force. If they are bad, the old ones stay.
    pub fn reload(&mut self, settings: &Settings) -> anyhow::Result<()> {
        let rules = Rules::compile(settings, &op::names())?;
        if let Some(listen) = self.node.settings.mqtt.listen.filter(|_| self.presence.embedded) {
            broker::check_exposure(listen, !rules.callers.is_empty())?;
        }
        self.presence.has_callers = !rules.callers.is_empty();
        self.node.policy.reload(rules);
        self.node.changed();
        self.declared.unlock()?;
        self.declared = self.presence.declare(&self.node.store.dir)?;
        Ok(())
    }

    /// Takes no more work, finishes what it has, closes the browsers, and says that it is offline.
    pub async fn shut_down(self) {
        let node = &self.node;
        node.draining.cancel();
        node.changed();
        node.work.close();
        let _ = timeout(DRAIN_LIMIT, node.work.wait()).await;
        let sessions = node.sessions.all();
        let (closed, ()) = tokio::join!(
            futures_util::future::join_all(sessions.iter().map(|session| session.shut_down(node))),
            node.drop_spare()
        );
        closed
            .into_iter()
            .filter_map(Result::err)
            .for_each(|error| tracing::error!(%error, "a session could not be closed"));
        let _ = timeout(STAGE_LIMIT, node.work.wait()).await;
        self.leave.cancel();
        if !self.link.is_finished() {
            let _ = timeout(STAGE_LIMIT, self.link).await;
        }
        let stored = node
            .fleet
            .heard(node.record(Status::Offline))
            .map_err(anyhow::Error::from)
            .and_then(|()| node.store.mark());
        if let Err(error) = stored {
            tracing::error!(%error, "the store could not be written");
        }
    }
}
