//! Opens, announces and ends gates, and brings them back after a restart.

use super::ending::commit;
use super::record::Resume;
use super::{Fate, Held, Session, SessionRecord};
use crate::gate::{self, Action, Effect, Gate, State};
use crate::node::{Node, gate_url};
use crate::outbox::{Answer, Outgoing};
use crate::store::{Batch, artifacts::Artifact};
use crate::{clock, request::Request};
use agent_spi::ops::{Decision, Until};
use agent_spi::{ErrorCode, Reply, Result};
use base64::prelude::*;
use serde_json::{Value, json};
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::time::Duration;

const PICTURE_LIMIT: Duration = Duration::from_secs(3);

/// Why a person is called.
#[derive(Default)]
pub struct Summons {
    pub message: String,
    pub phase: Option<String>,
    pub timeout_seconds: Option<u64>,
    pub until: Option<Until>,
    pub held: Option<(Held, Action)>,
}

/// Puts the page as it is now into `gate`. A page that gives no picture does not keep the person from being called.
async fn portray(node: &Node, session: &Session, gate: &mut Gate) {
    let Ok(browser) = session.browser() else { return };
    let outlined = session.state.lock().held.as_ref().and_then(|held| held.elements.first().cloned());
    let (page, jpeg) =
        tokio::join!(browser.page(), tokio::time::timeout(PICTURE_LIMIT, browser.frame(outlined.as_ref())));
    let picture = jpeg
        .ok()
        .and_then(Result::ok)
        .and_then(|jpeg| node.artifacts.add(&gate.owner, &session.id, "gate.jpg", &jpeg).ok());
    gate.screenshot_id = picture.map(|picture| picture.artifact_id).or(gate.screenshot_id.take());
    (gate.url, gate.title) = (session.egress().struck(page.url.clone()), session.egress().struck(page.title.clone()));
    gate.ready_state.clone_from(&page.ready_state);
    session.state.lock().page = page;
}

/// Stores a gate and announces it. The caller has the session's turn.
pub async fn open(node: &Arc<Node>, session: &Arc<Session>, request: &Request, summons: Summons) -> Result<Gate> {
    let (held, action) = summons.held.unzip();
    let mut gate = Gate {
        confirm_id: node.id.mint(),
        session_id: session.id.clone(),
        owner: session.owner.id.clone(),
        origin: request.origin.clone(),
        run_id: request.run.as_ref().map(|run| run.run_id.clone()),
        profile: session.setup.profile.as_ref().map(|profile| profile.name.clone()),
        phase: summons.phase,
        message: session.egress().struck(summons.message),
        until: summons.until,
        action,
        state: State::Pending,
        opened_at: 0,
        expires_at: 0,
        url: String::new(),
        title: String::new(),
        ready_state: String::new(),
        screenshot_id: None,
        reopened: false,
        decided_by: None,
        decided_at: None,
        comment: None,
        outcome: None,
    };
    let browser = session.browser()?;
    session.state.lock().held = held;
    // Without it, a restart reopens the page with the login that was known before.
    let _ = session.take_login().await;
    if let Some(tab) =
        async { session.setup.headed.then_some(browser.tabs().await)?.into_iter().find(|tab| tab.active) }.await
    {
        browser.switch_tab(tab.tab).await?;
    }
    portray(node, session, &mut gate).await;
    gate.opened_at = clock::now();
    gate.expires_at = gate.opened_at + summons.timeout_seconds.unwrap_or(600) * 1000;
    {
        let _ledger = node.sessions.ledger.lock();
        session.stopped.borrow().clone().map_or(Ok(()), Err)?;
        request.progress.acting();
        node.store.write(Batch::default().put(&gate)?.put(&session.resumable_record(node)?)?)?;
        begin_waiting(node, session, &gate);
    }
    note(node, &gate);
    announce(node, &gate, true).await;
    Ok(gate)
}

fn begin_waiting(node: &Node, session: &Session, gate: &Gate) {
    let mut state = session.state.lock();
    (state.gate, state.handed_over) = (Some(gate.clone()), gate.action.is_none());
    session.egress().set_gate_pending(true);
    node.changed();
}

/// Ends a pending gate without an answer: its time is up, or its run is cancelled.
pub fn lapse(node: &Arc<Node>, confirm_id: &str, state: State, by: &str) -> Result<()> {
    let _ledger = node.sessions.ledger.lock();
    let Some(gate) = node.store.get::<Gate>(confirm_id)?.filter(|gate| gate.state == State::Pending) else {
        return Ok(());
    };
    commit(node, &gate.session_id.clone(), Some(gate.ended(state, by, None)), None).map(drop)
}

/// Gives a gate an answer. After a veto it returns once the browser is dead.
pub async fn answer(
    node: &Arc<Node>,
    confirm_id: &str,
    decision: Decision,
    by: &str,
    comment: Option<String>,
) -> Result<(Gate, Effect)> {
    let (gate, effect, aftermath) = {
        let _ledger = node.sessions.ledger.lock();
        let mut gate = node.store.get::<Gate>(confirm_id)?.ok_or_else(|| gate::not_found(confirm_id))?;
        let effect = gate::answer(gate.state, gate.expires_at, decision, clock::now());
        gate = match effect.ends {
            Some(State::Timeout) => gate.ended(State::Timeout, "nobody", None),
            Some(state) => gate.ended(state, by, comment.clone()),
            None if effect.freezes => gate,
            None => return Ok((gate, effect)),
        };
        let fate = effect.freezes.then(|| (Fate::Frozen { by: by.into(), comment }, by));
        let aftermath = commit(node, &gate.session_id, effect.ends.map(|_| gate.clone()), fate)?;
        (gate, effect, aftermath)
    };
    let _ = aftermath.await;
    Ok((gate, effect))
}

/// Stores the reply of an approved action, and tells the one who asked.
pub async fn conclude(node: &Node, gate: &mut Gate, outcome: Reply) -> Result<()> {
    gate.outcome = Some(outcome);
    node.store.put(gate)?;
    node.changed();
    report(node, gate).await;
    Ok(())
}

/// Takes a fresh picture of a pending gate, and announces it again.
pub async fn remind(node: &Node, session: &Session) -> Result<Option<Gate>> {
    let Some(mut gate) = session.state.lock().gate.clone() else { return Ok(None) };
    portray(node, session, &mut gate).await;
    {
        let _ledger = node.sessions.ledger.lock();
        if session.pending_gate().as_ref() != Some(&gate.confirm_id) {
            return Ok(None);
        }
        node.store.put(&gate)?;
        session.state.lock().gate = Some(gate.clone());
    }
    announce(node, &gate, true).await;
    Ok(Some(gate))
}

impl Node {
    pub fn gate_picture(&self, gate: &Gate) -> Option<Artifact> {
        self.store.get(gate.screenshot_id.as_ref()?).ok()?
    }

    /// The gate as replies show it.
    pub fn gate_view(&self, gate: &Gate) -> Value {
        let mut view = gate.view();
        if let Some(picture) = self.gate_picture(gate) {
            view["screenshotPath"] = json!(self.artifacts.path(&picture).to_string_lossy());
            view["screenshotId"] = json!(picture.artifact_id);
        }
        view
    }
}

/// Sends a gate's NOTIFICATION: whole to the notify topic, and without link and token to the one who asked.
pub async fn announce(node: &Node, gate: &Gate, with_webhook: bool) {
    let pending = gate.state == State::Pending;
    let mut message =
        node.outbox.wrap("NOTIFICATION", &gate.origin, json!({"x-human-gate": "true"}), node.gate_view(gate));
    let token = node.gate_token(&gate.confirm_id);
    let with_link = |mut message: Value| {
        if pending {
            message["payload"]["gateUrl"] = json!(gate_url(&node.http_url, &gate.confirm_id, &token));
            message["payload"]["token"] = json!(token);
        }
        message
    };
    if let Some(webhook) = node.webhook.as_ref().filter(|_| pending && with_webhook) {
        webhook.post(&with_link(message.clone())["payload"]);
    }
    let jpeg =
        node.gate_picture(gate).filter(|_| pending).and_then(|picture| node.artifacts.read(&picture, 0, u64::MAX).ok());
    if let Some(base64) =
        jpeg.map(|jpeg| BASE64_STANDARD.encode(jpeg)).filter(|base64| node.outbox.fits(&format!("{message}{base64}")))
    {
        message["payload"]["screenshot"] = json!({"mediaType": "image/jpeg", "base64": base64});
    }
    let requester =
        gate.origin.agent_id.as_ref().or(Some(&gate.origin.caller.id).filter(|_| !gate.origin.caller.is_operator()));
    let inbox = requester.map(|agent| node.topics.agent_inbox(agent)).filter(|inbox| node.topics.takes_replies(inbox));
    let copies =
        [(node.topics.notify(), with_link(message.clone()))].into_iter().chain(inbox.map(|inbox| (inbox, message)));
    for (topic, message) in copies.collect::<Vec<_>>() {
        node.outbox.send(Outgoing { topic, payload: message.to_string().into(), ..Outgoing::default() }).await;
    }
}

fn note(node: &Node, gate: &Gate) {
    node.metrics.gates.get_or_create(&[("kind", gate.kind().into()), ("state", gate.state.to_string())]).inc();
    tracing::info!(gate = gate.confirm_id, kind = gate.kind(), state = %gate.state, "gate");
    node.audit(json!({
        "kind": "gate", "caller": gate.decided_by.as_ref().unwrap_or(&gate.origin.caller.id), "op": gate.kind(),
        "confirmId": gate.confirm_id, "sessionId": gate.session_id, "runId": gate.run_id, "requestId": gate.origin.request_id,
        "traceId": gate.origin.trace_id, "url": gate.url, "outcome": gate.state, "message": gate.comment,
        "durationMs": gate.decided_at.map(|at| at.saturating_sub(gate.opened_at)),
    }));
}

pub(super) async fn announce_end(node: &Node, gate: &Gate) {
    note(node, gate);
    announce(node, gate, false).await;
    if gate.state != State::Confirmed {
        report(node, gate).await;
    }
}

/// Tells the caller whose action was held what became of it. A run tells of its own.
async fn report(node: &Node, gate: &Gate) {
    if gate.action.is_none() || gate.run_id.is_some() {
        return;
    }
    let verdict = match gate.state {
        State::Skipped => Err(ErrorCode::Cancelled
            .because("the action was declined, and not done; the session goes on")
            .with_result(gate.view())),
        _ => gate.verdict(),
    };
    node.outbox.answer(&gate.origin, Answer::Status { last: true }, &Reply::new(verdict, Duration::ZERO)).await;
}

/// Brings back the sessions that were at a gate, and ends the others.
pub async fn restore(node: &Arc<Node>) -> Result<()> {
    for mut gate in node.store.matching(|gate: &Gate| !gate.is_over())? {
        let record = node.store.get::<SessionRecord>(&gate.session_id)?.filter(|record| record.fate == Fate::Open);
        if gate.state != State::Pending {
            let unknown = ErrorCode::OutcomeUnknown
                .because("the node stopped while it did the approved action; look at the site before trying again");
            conclude(node, &mut gate, Reply::new(Err(unknown), Duration::ZERO)).await?;
        } else if let Some((resume, record)) = record.and_then(|record| Some((record.resume.clone()?, record))) {
            let resume: Resume = node.store.key.unseal(&resume)?;
            let session = Session::new(node, record.session_id, record.owner, record.setup)?;
            let session = Arc::new(Session { opened_at: record.opened_at, ..session });
            session.link.refs.store(record.refs, Relaxed);
            for (at, value) in resume.typed.iter().enumerate() {
                session.egress().typed.lock().learn(&at.to_string(), value);
            }
            {
                let mut state = session.state.lock();
                (state.page.url, state.page.title, state.login) = (resume.url, record.title, resume.login);
            }
            gate.reopened = true;
            node.sessions.live.lock().insert(session.id.clone(), session.clone());
            begin_waiting(node, &session, &gate);
            reopen(node, &session);
        } else {
            lapse(node, &gate.confirm_id, State::Cancelled, "the node")?;
        }
    }
    for record in node.store.matching(|record: &SessionRecord| {
        record.fate == Fate::Open && node.sessions.get(&record.session_id).is_none()
    })? {
        let fate = Fate::Ended { code: ErrorCode::NotFound, why: "the node has restarted".into() };
        node.store.put(&SessionRecord { fate, changed_at: clock::now(), ..record })?;
    }
    Ok(())
}

/// Gives a session at a gate a new browser, unless an op is using it, and announces the gate again.
pub(super) fn reopen(node: &Arc<Node>, session: &Arc<Session>) {
    let Ok(mut desk) = session.desk.clone().try_lock_owned() else { return };
    desk.trail_gap = Some("the session was reopened, and its earlier steps are not known");
    session.state.lock().gate.iter_mut().for_each(|gate| gate.reopened = true);
    let (node, session) = (node.clone(), session.clone());
    tokio::spawn(async move {
        // A veto that waited at the broker gets its chance before the site is visited.
        let mut connected = node.outbox.connected.subscribe();
        let _ = tokio::time::timeout(Duration::from_secs(2), connected.wait_for(|connected| *connected)).await;
        session.reopen(&node, &mut desk).await;
        if let Err(error) = remind(&node, &session).await {
            tracing::error!(%error, "a gate could not be announced again");
        }
    });
}
