//! Builds the inside of a node, from the leaves up, and gives each part what it needs.
//!
//! The structs here only carry handles from one stage of building to the next. No part is ever given one of them.

use super::mender::Mender;
use super::upkeep::Upkeep;
use crate::audit::{Audit, Metrics};
use crate::dispatch::{Dispatcher, Executor, FleetFiles, FleetLists, Forwarder, Intake, Relay, Repeats, Router};
use crate::flow::{Model, Performer, RunServices, Runs};
use crate::inbox::Inbox;
use crate::notice::{Channel, GateNotices, Notices, Outbox, Queue, Webhook};
use crate::ops::{self, Accounts, Files, Human, Lifecycle, Lists, NodeStatus, Opener, Ops, PageServices, Pages};
use crate::session::{Browsers, Endings, Gates, OwnRecord, Profiles, Recovery, Sessions, Watchdog};
use crate::signals::{Changes, Shutdown};
use crate::store::{Artifacts, Holdings, Ledgers, Store, StoredFlows, StoredRoster};
use crate::telemetry::Traces;
use crate::{clock::Clock, fleet::Fleet, gate::GateLinks, policy::AddedHosts, policy::Policy, settings::Settings};
use agent_spi::browser::Launcher;
use agent_spi::{Status, Topics};
use anyhow::Context;
use std::{sync::Arc, time::Duration};
use tokio_util::task::AbortOnDropHandle;

/// The parts that know nothing of sessions.
pub struct Leaves {
    pub store: Store,
    pub policy: Arc<Policy>,
    pub clock: Clock,
    pub artifacts: Artifacts,
    pub holdings: Holdings,
    pub added_hosts: AddedHosts,
    pub ledgers: Ledgers,
    pub notices: Arc<Notices>,
    pub audit: Arc<Audit>,
    pub metrics: Arc<Metrics>,
    pub traces: Traces,
    pub outbox: Arc<Outbox>,
    pub fleet: Arc<Fleet>,
    pub links: GateLinks,
    pub changes: Changes,
    pub shutdown: Shutdown,
}

impl Leaves {
    /// Also returns the queue of what the node wants to publish.
    pub fn build(
        settings: &Settings,
        store: Store,
        roster: StoredRoster,
        policy: Arc<Policy>,
        clock: Clock,
        http_url: &str,
    ) -> anyhow::Result<(Self, Queue)> {
        let grace = Duration::from_secs(settings.mqtt.grace_seconds);
        let fleet = Fleet::load(store.node_id().clone(), roster, grace).context("the roster cannot be loaded")?;
        let audit = Audit::open(&store, policy.clone(), clock).context("the audit log cannot be opened")?;
        let (outbox, queued) =
            Outbox::new(store.clone(), policy.clone(), clock, Topics::new(&settings.mqtt.topic_root));
        let changes = Changes::default();
        let holdings = Holdings::load(store.clone(), changes.clone())?;
        let shutdown = Shutdown::default();
        let mut channels = Channel::all_of(&settings.notify)?;
        channels.extend(Channel::for_pushes(&settings.a2a.push_hosts)?);
        let leaves = Self {
            ledgers: Ledgers::new(store.clone(), holdings.clone()),
            holdings,
            added_hosts: AddedHosts::load(store.clone(), policy.clone())?,
            notices: Arc::new(Notices::new(channels, store.clone(), policy.clone(), clock)?),
            artifacts: Artifacts::open(store.clone(), clock, settings.limits.max_artifacts_mb)?,
            audit: Arc::new(audit),
            metrics: Arc::new(Metrics::new()),
            outbox: Arc::new(outbox),
            fleet: Arc::new(fleet),
            links: GateLinks::new(store.key().clone(), http_url.into()),
            changes,
            traces: Traces::start(&settings.telemetry, store.node_id(), shutdown.clone())?,
            shutdown,
            store,
            policy,
            clock,
        };
        Ok((leaves, queued))
    }

    pub fn mender(&self) -> Mender {
        Mender::new(self.store.clone(), self.fleet.clone(), self.audit.clone(), self.changes.clone())
    }
}

/// The parts of `session/`.
pub struct SessionParts {
    pub sessions: Arc<Sessions>,
    pub profiles: Arc<Profiles>,
    pub browsers: Arc<Browsers>,
    pub endings: Arc<Endings>,
    pub gates: Arc<Gates>,
    pub own: Arc<OwnRecord>,
}

impl SessionParts {
    pub fn build(settings: &Settings, leaves: &Leaves, launcher: Arc<dyn Launcher>) -> anyhow::Result<Self> {
        let Leaves { store, policy, artifacts, audit, metrics, outbox, links, changes, shutdown, .. } = leaves;
        let webhook = Webhook::new(&settings.webhook)?;
        let notices = GateNotices::new(
            outbox.clone(),
            webhook,
            leaves.notices.clone(),
            links.clone(),
            artifacts.clone(),
            audit.clone(),
            (metrics.clone(), leaves.traces.clone()),
        );
        let notices = Arc::new(notices);
        let sessions = Arc::new(Sessions::new(store.clone(), policy.clone(), leaves.clock, changes.clone())?);
        let profiles = Arc::new(Profiles::load(sessions.clone())?);
        let keeps_spare = settings.browser.spare;
        let browsers = Arc::new(Browsers::new(
            launcher.clone(),
            sessions.clone(),
            profiles.clone(),
            shutdown.clone(),
            keeps_spare,
        ));
        let endings = Arc::new(Endings::new(
            sessions.clone(),
            browsers.clone(),
            profiles.clone(),
            notices.clone(),
            shutdown.clone(),
        ));
        let gates = Arc::new(Gates::new(sessions.clone(), endings.clone(), notices, artifacts.clone()));
        let own = Arc::new(OwnRecord::new(
            sessions.clone(),
            profiles.clone(),
            leaves.holdings.clone(),
            launcher,
            shutdown.clone(),
            links.http_url().into(),
        ));
        Ok(Self { sessions, profiles, browsers, endings, gates, own })
    }
}

fn build_ops(leaves: &Leaves, parts: &SessionParts, accounts: &Arc<Accounts>) -> Ops {
    let Leaves { store, policy, artifacts, outbox, fleet, links, shutdown, .. } = leaves;
    let SessionParts { sessions, profiles, browsers, endings, gates, own } = parts;
    let services = PageServices {
        artifacts: artifacts.clone(),
        gates: gates.clone(),
        outbox: outbox.clone(),
        accounts: accounts.clone(),
    };
    let pages = Pages::new(sessions.clone(), browsers.clone(), services);
    Ops {
        status: NodeStatus::new(
            own.clone(),
            policy.clone(),
            sessions.clone(),
            gates.clone(),
            outbox.clone(),
            leaves.notices.clone(),
            ops::SPECS,
        ),
        roster: ops::RosterOps::new(fleet.clone(), own.clone(), outbox.clone()),
        lists: Lists::new(sessions.clone(), gates.clone(), store.clone(), policy.clone()),
        profiles: ops::ProfileOps::new(profiles.clone()),
        ledgers: ops::LedgerOps::new(leaves.ledgers.clone(), leaves.clock),
        tables: ops::TableFiles::new(artifacts.clone()),
        files: Files::new(artifacts.clone(), outbox.clone()),
        opener: Opener::new(sessions.clone(), browsers.clone(), endings.clone(), pages.clone(), shutdown.clone()),
        lifecycle: Lifecycle::new(sessions.clone(), endings.clone()),
        human: Human::new(
            sessions.clone(),
            gates.clone(),
            profiles.clone(),
            policy.clone(),
            links.clone(),
            shutdown.clone(),
        ),
        pages,
    }
}

fn build_runs(
    settings: &Settings,
    leaves: &Leaves,
    parts: &SessionParts,
    performer: Performer,
) -> anyhow::Result<Runs> {
    let services = RunServices {
        performer,
        model: Model::new(&settings.llm)?,
        sessions: parts.sessions.clone(),
        gates: parts.gates.clone(),
        endings: parts.endings.clone(),
        store: leaves.store.clone(),
        artifacts: leaves.artifacts.clone(),
        ledgers: leaves.ledgers.clone(),
        holdings: leaves.holdings.clone(),
        flows: StoredFlows::new(leaves.store.clone(), leaves.holdings.clone()),
        notices: leaves.notices.clone(),
        links: leaves.links.clone(),
        traces: leaves.traces.clone(),
        fleet: leaves.fleet.clone(),
        changes: leaves.changes.clone(),
        shutdown: leaves.shutdown.clone(),
        clock: leaves.clock,
    };
    Ok(Runs::new(services, leaves.outbox.clone(), settings.node.schedules))
}

fn build_intake(
    settings: &Settings,
    leaves: &Leaves,
    own: Arc<OwnRecord>,
    ops: Arc<Ops>,
    runs: Arc<Runs>,
    accounts: Arc<Accounts>,
) -> Intake {
    let Leaves { store, policy, artifacts, outbox, fleet, .. } = leaves;
    let relay = Arc::new(Relay::new(store.clone(), outbox.clone()));
    let fleet_lists = FleetLists::new(ops.lists.clone(), fleet.clone(), relay.clone());
    let fleet_files = FleetFiles::new(artifacts.clone(), fleet.clone(), relay.clone());
    let dispatcher = Dispatcher::new(
        policy.clone(),
        Router::new(fleet.clone(), own),
        Forwarder::new(outbox.clone(), relay.clone(), policy.clone()),
        Repeats::new(store.clone(), leaves.clock),
        Executor::new(ops, runs.clone(), fleet_lists, fleet_files, policy.clone()),
        leaves.clock,
        settings.mqtt.broker.is_none().then(|| outbox.topics().clone()),
    );
    Intake::new(dispatcher, relay, runs, outbox.clone(), accounts)
}

pub struct Inside {
    pub inbox: Inbox,
    pub teacher: ops::Teacher,
}

/// Starts all that lies behind the doors: registers the node, restores its gates and runs, and takes requests.
/// Returns what the doors use of it, and the tasks that serve it for as long as they are held.
pub async fn start_inside(
    settings: &Settings,
    leaves: &Leaves,
    parts: &SessionParts,
) -> anyhow::Result<(Inside, Vec<AbortOnDropHandle<()>>)> {
    let Leaves { store, policy, artifacts, audit, metrics, outbox, fleet, shutdown, .. } = leaves;
    let SessionParts { sessions, browsers, endings, gates, own, .. } = parts;
    let accounts =
        Arc::new(Accounts::new(audit.clone(), metrics.clone(), leaves.traces.clone(), sessions.clone(), ops::SPECS));
    let ops = Arc::new(build_ops(leaves, parts, &accounts));
    let teacher = ops::Teacher::new(ops.pages.clone(), gates.clone());
    let performer = Performer::new(ops.clone(), policy.clone(), accounts.clone());
    let runs = Arc::new(build_runs(settings, leaves, parts, performer)?);
    let intake = build_intake(settings, leaves, own.clone(), ops, runs.clone(), accounts);

    let (inbox, lanes) = Inbox::new();
    fleet.register(own.read(Status::Online), inbox.clone());
    let recovery = Recovery::new(sessions.clone(), gates.clone(), endings.clone(), browsers.clone(), outbox.clone());
    recovery.restore().await?;
    runs.restore()?;

    let watchdog =
        Watchdog::new(sessions.clone(), gates.clone(), endings.clone(), recovery, audit.clone(), shutdown.clone());
    let upkeep = Upkeep::new(store.clone(), artifacts.clone(), policy.clone(), leaves.notices.clone(), leaves.clock);
    let auto_confirm = ops::AutoConfirm::new(sessions.clone(), gates.clone(), parts.profiles.clone());
    let tasks = [
        tokio::spawn(watchdog.run()),
        tokio::spawn(auto_confirm.run()),
        tokio::spawn(upkeep.run()),
        tokio::spawn(runs.scheduler().clone().run()),
        tokio::spawn(leaves.notices.clone().deliver(shutdown.clone())),
        tokio::spawn(leaves.mender().run()),
    ];
    Ok((
        Inside { inbox, teacher },
        intake.serve(lanes, shutdown).into_iter().chain(tasks).map(AbortOnDropHandle::new).collect(),
    ))
}
