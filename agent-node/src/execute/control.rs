//! Opens, closes and freezes sessions, and forgets profiles and nodes.

use super::{job::Job, moves};
use crate::policy::Caller;
use crate::session::{Fate, Session, Setup, ending};
use crate::store::profiles::{Profile, ProfileName};
use crate::{node::Node, outbox::Outgoing, request::Request};
use agent_roster::Status;
use agent_spi::ops::{Close, Open, ProfileForget, RosterForget, SessionFreeze};
use agent_spi::{Call, Error, ErrorCode, NodeId, Result};
use serde_json::{Value, json};
use std::sync::Arc;

/// Ends a session whose id the caller will never learn, however its `open` ends.
struct Unclaimed<'a>(&'a Arc<Node>, Option<String>);

impl Drop for Unclaimed<'_> {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.1.as_ref().map(|id| ending::end_now(self.0, id, Fate::Closed, "the node")) {
            tracing::error!(%error, "a session that did not open could not be ended");
        }
    }
}

pub async fn open(node: &Arc<Node>, request: &Request, call: &Call, op: Open) -> Result<Value> {
    let caller = request.caller();
    let setup = Setup {
        profile: op.profile.map(|name| ProfileName { owner: caller.profile_owner().into(), name }),
        headed: op.headed == Some(true),
        viewport: op.viewport.unwrap_or_default(),
        locale: op.locale,
        block_images: op.block_images == Some(true),
        allow_domains: op.allow_domains,
        single_page: op.single_page == Some(true),
    };
    let session = Session::new(node, node.id.mint(), caller.clone(), setup)?;
    if !session.setup.headed {
        node.driver.program()?;
    }
    if let Some(url) = &op.url {
        moves::check_unheld(node, &session, url)?;
    }
    if node.draining.is_cancelled() {
        return Err(ErrorCode::Undeliverable.because("the node is shutting down, and no other has room; try again"));
    }
    let session = &session.enlist(node)?;
    let mut unclaimed = Unclaimed(node, Some(session.id.clone()));
    let mut turn = session.turn(request, false).await?;
    request.progress.waiting_for("the browser to start");
    let browser = session.bounded(request, session.start_browser(node, &mut turn.desk)).await?;
    let mut job = Job { node, request, call, session, browser, desk: &mut turn.desk };
    let loading = async {
        let Some(url) = &op.url else { return Ok(json!({"sessionId": session.id})) };
        Ok(json!({"sessionId": session.id, "status": moves::load(&job, url).await?}))
    };
    let outcome = session.bounded(request, loading).await;
    job.note_step(call.params.clone());
    let opened = job.finish(outcome).await?;
    unclaimed.1 = None;
    node.ready_spare();
    Ok(opened)
}

pub async fn close(node: &Arc<Node>, request: &Request, op: &Close) -> Result<Value> {
    let record = node.overseen_session(&request.permit, &op.session_id)?;
    if record.fate == Fate::Closed {
        return Err(record.fate.error());
    }
    // A run closes the session that it opened, but must not undo a freeze or shut out a late veto.
    let fate = match &request.run {
        Some(_) => Fate::Ended { code: ErrorCode::NotFound, why: "its run has closed it".into() },
        None => Fate::Closed,
    };
    let mut closed = json!({"sessionId": op.session_id, "closed": true});
    if let Some(warning) = ending::close(node, &op.session_id, fate, &request.caller().id).await? {
        closed["warnings"] = json!([warning]);
    }
    Ok(closed)
}

pub async fn freeze(node: &Arc<Node>, request: &Request, op: SessionFreeze) -> Result<Value> {
    let record = node.overseen_session(&request.permit, &op.session_id)?;
    if record.fate == Fate::Closed {
        return Err(record.fate.error());
    }
    let by = &request.caller().id;
    let fate = Fate::Frozen {
        by: by.clone(),
        comment: op.comment.map(|comment| node.struck_comment(&op.session_id, &comment)),
    };
    let _ = ending::end_now(node, &op.session_id, fate, by)?.await;
    Ok(json!({"sessionId": op.session_id, "frozen": true}))
}

impl Node {
    /// A person's comment, fit to be stored.
    pub(super) fn struck_comment(&self, session_id: &str, comment: &str) -> String {
        let mut comment =
            self.sessions.get(session_id).map_or(comment.into(), |session| session.egress().struck(comment.into()));
        self.policy.rules().striker.text(&mut comment);
        format!("{comment:.1000}")
    }
}

pub fn forget_profile(node: &Node, caller: &Caller, op: ProfileForget) -> Result<Value> {
    let id = ProfileName { owner: op.owner.unwrap_or(caller.profile_owner().into()), name: op.profile };
    if !caller.uses(&id.owner) || !node.sessions.profiles.lock().contains(&id) {
        return Err(
            ErrorCode::NotFound.because(format!("there is no profile {:.130?}; the profiles op lists them", id.name))
        );
    }
    if let Some(user) = node.sessions.user_of(&id) {
        return Err(ErrorCode::ProfileBusy
            .because(format!("session {user} is using that profile, and would save it again; close it first")));
    }
    node.store.remove::<Profile>(&id.key())?;
    node.sessions.profiles.lock().remove(&id);
    node.changed();
    Ok(json!({"profile": id.name, "forgotten": true}))
}

pub async fn forget_node(node: &Node, caller: &Caller, op: &RosterForget) -> Result<Value> {
    if !caller.is_operator() {
        return Err(ErrorCode::PolicyDenied.because("only the operator may forget a node"));
    }
    let id: NodeId = op.node_id.parse()?;
    let record =
        node.fleet.node(&id).ok_or_else(|| ErrorCode::NotFound.because(format!("the roster has no node {id}")))?;
    if record.status == Status::Online {
        return Err(ErrorCode::Conflict.because(format!("node {id} is online; stop it first")));
    }
    node.fleet.forget(&id).map_err(Error::internal)?;
    // An empty retained message clears the record at the broker, and tells the other nodes.
    node.outbox.send(Outgoing { topic: node.topics.roster(id.as_str()), retain: true, ..Outgoing::default() }).await;
    Ok(json!({"nodeId": id, "forgotten": true}))
}
