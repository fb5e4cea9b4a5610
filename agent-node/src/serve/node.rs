//! A running node, as the program that has started it holds it.

use super::parts::{Leaves, SessionParts, start_inside};
use super::{doors, migrate};
use crate::door::mqtt::{Fault, broker};
use crate::inbox::{Credential, Inbox};
use crate::policy::{Policy, Rules};
use crate::store::{self, Store, StoredRoster};
use crate::{clock::Clock, ops, outbound, presence::Presence, settings::Settings};
use agent_spi::browser::Launcher;
use agent_spi::{NodeId, Reply, Status};
use anyhow::{Context, bail, ensure};
use secrecy::{ExposeSecret, SecretString};
use std::{fs::File, net::SocketAddr, sync::Arc, time::Duration};
use tokio::{task::JoinHandle, time::timeout};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

const TOKEN_FILE: &str = "token";
/// How long the work in hand may take at a shutdown, and how long each later stage may.
const DRAIN_LIMIT: Duration = Duration::from_secs(10);
const STAGE_LIMIT: Duration = Duration::from_secs(3);

/// The token of the settings, or else the one in the data folder, which is made the first time.
pub fn operator_token(settings: &Settings) -> anyhow::Result<SecretString> {
    let token = match &settings.http.token {
        Some(token) => token.clone(),
        None => store::secret_file(&settings.node.data_dir.join(TOKEN_FILE))?.into(),
    };
    ensure!(!token.expose_secret().is_empty(), "[http] token must not be empty");
    Ok(token)
}

/// Checks the rules, and opens the data folder.
pub(super) fn open_store(settings: &Settings, clock: Clock) -> anyhow::Result<(Store, StoredRoster, Arc<Policy>)> {
    settings.check()?;
    let rules = Rules::compile(settings, &ops::names())?;
    let (store, roster) = Store::open(&settings.node.data_dir, settings.node.id.as_ref(), migrate::from_format_1)?;
    store.sweep_scratch()?;
    Ok((store, roster, Arc::new(Policy::new(rules, operator_token(settings)?, clock))))
}

/// The node's place on the bus.
struct Membership {
    /// It ends by itself only if the node is refused.
    link: JoinHandle<Result<(), Fault>>,
    leave: CancellationToken,
    /// Why the node was not on the bus after its first try.
    waiting: Option<String>,
    /// Where the embedded broker was told to listen.
    embedded_at: Option<SocketAddr>,
}

/// A node that is running. No part of the node knows this struct: it is only its owner's way to ask, reload and stop it.
pub struct Node {
    leaves: Leaves,
    parts: SessionParts,
    inbox: Inbox,
    bus: Membership,
    presence: Presence,
    /// Its lock tells other processes that the node is running.
    _presence_lock: File,
    _tasks: Vec<AbortOnDropHandle<()>>,
}

impl Node {
    /// Starts a node that drives the browsers of `launcher`. It returns once the node is on the bus, or has found that
    /// it must wait for its broker.
    pub async fn start(settings: &Settings, launcher: Arc<dyn Launcher>) -> anyhow::Result<Self> {
        outbound::install_tls();
        let (store, roster, policy) = open_store(settings, Clock::System)?;
        launcher.end_leftovers(&store.scratch());
        let (listener, http_url) = doors::listen_for_http(settings, &policy).await?;
        let (access, embedded) = doors::find_broker(settings, &policy).await?;
        let presence = Presence {
            node_id: store.node_id().clone(),
            broker: access.to_string().parse()?,
            embedded: embedded.is_some(),
            topic_root: settings.mqtt.topic_root.clone(),
            http_url: http_url.clone(),
            has_callers: policy.has_callers(),
        };

        let (leaves, queued) = Leaves::build(settings, store, roster, policy, Clock::System, &http_url)?;
        let parts = SessionParts::build(settings, &leaves, launcher)?;
        let (inside, mut tasks) = start_inside(settings, &leaves, &parts).await?;
        tasks.push(doors::serve_http(listener, &http_url, settings, &leaves, &parts, &inside));
        tasks.extend(embedded);
        let presence_lock = presence.declare(leaves.store.dir())?;

        let (link, first_try) = doors::build_link(access, queued, &leaves, &parts);
        let leave = CancellationToken::new();
        let link = tokio::spawn(link.run(!presence.embedded, leave.clone()));
        let Ok(joined) = first_try.await else {
            let refusal = link.await?.err().map(|fault| fault.to_string());
            bail!("{}: {}", presence.broker, refusal.unwrap_or_default())
        };
        parts.browsers.ready_spare();
        let waiting = joined.err().map(|fault| fault.to_string());
        let bus = Membership { link, leave, waiting, embedded_at: presence.embedded.then(|| settings.mqtt.address()) };
        Ok(Self { leaves, parts, inbox: inside.inbox, bus, presence, _presence_lock: presence_lock, _tasks: tasks })
    }

    pub fn id(&self) -> &NodeId {
        &self.presence.node_id
    }

    pub fn broker_url(&self) -> &url::Url {
        &self.presence.broker
    }

    /// The link that signs the operator in to the console.
    pub fn console_url(&self) -> String {
        self.presence.console_link(self.leaves.policy.operator_token())
    }

    /// Runs a request as the operator, as if it had come over HTTP, and returns its reply.
    pub async fn request(&self, message: serde_json::Value) -> Reply {
        self.inbox.ask(Credential::Token(self.leaves.policy.operator_token().into()), message).await
    }

    pub(crate) fn presence(&self) -> &Presence {
        &self.presence
    }

    /// Why the node was not on the bus when it had started.
    pub(crate) fn waiting_for_broker(&self) -> Option<&str> {
        self.bus.waiting.as_deref()
    }

    /// Returns only if the broker refuses a node that was waiting for it, with the reason.
    pub async fn refused(&mut self) -> anyhow::Error {
        let why = match (&mut self.bus.link).await {
            Ok(ended) => ended.err().map(|fault| fault.to_string()).unwrap_or_default(),
            Err(panic) => panic.to_string(),
        };
        anyhow::anyhow!("{}: {why}", self.presence.broker)
    }

    /// Puts new policy, callers, secrets, network, deliver and limits in force. If they are bad, the old ones stay.
    pub fn reload(&mut self, settings: &Settings) -> anyhow::Result<()> {
        settings.check()?;
        let rules = Rules::compile(settings, &ops::names())?;
        let has_callers = !rules.callers.is_empty();
        if let Some(address) = self.bus.embedded_at {
            broker::check_exposure(address, has_callers)?;
        }
        if has_callers != self.presence.has_callers {
            let presence = Presence { has_callers, ..self.presence.clone() };
            presence.write(self.leaves.store.dir())?;
            self.presence = presence;
        }
        self.leaves.policy.reload(rules);
        self.leaves.changes.announce();
        Ok(())
    }

    /// Takes no more work, finishes what it has, closes the browsers, and says that it is offline.
    pub async fn shut_down(self) {
        if let Err(error) = self.try_shut_down().await {
            tracing::error!("{error:#}");
        }
    }

    /// As [`Self::shut_down`]. The node has stopped even if this fails, but not all that it knew is on the disk.
    pub(crate) async fn try_shut_down(self) -> anyhow::Result<()> {
        let Leaves { shutdown, changes, fleet, .. } = &self.leaves;
        shutdown.begin();
        changes.announce();
        let _ = timeout(DRAIN_LIMIT, shutdown.work_done()).await;
        self.parts.endings.end_all().await;
        let _ = timeout(STAGE_LIMIT, shutdown.work_done()).await;
        self.bus.leave.cancel();
        if !self.bus.link.is_finished() {
            let _ = timeout(STAGE_LIMIT, self.bus.link).await;
        }
        fleet.heard(self.parts.own.read(Status::Offline));
        self.leaves.mender().mend().context("the node has stopped, but its store could not be written")
    }
}
