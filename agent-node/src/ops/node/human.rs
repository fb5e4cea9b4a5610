//! `human.resume` and `human.remind`: a person's answer at a gate, and calling them again.

use super::own_tab::{go_to_done_tab, return_to_own_tab};
use crate::gate::{self, GateLinks, GateRecord, TokenCheck};
use crate::ops::handles::Handles;
use crate::session::{Gates, Lane, Profiles, Sessions, Turn};
use crate::{policy::Approval, policy::Policy, request::Request, request::TimeLimit, signals::Shutdown};
use agent_spi::ops::{self, Decision};
use agent_spi::results::{Gate, GateState, Resumed};
use agent_spi::{Error, ErrorCode, Reply, Result};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout_at};
use tracing::Instrument;

/// A person often presses "Done" while the page that they asked for is still coming.
const UNTIL_GRACE: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub struct Human {
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    profiles: Arc<Profiles>,
    policy: Arc<Policy>,
    links: GateLinks,
    shutdown: Shutdown,
}

fn closed(gate: &GateRecord) -> Error {
    let by = gate.decided_by.as_deref().unwrap_or_default();
    let message = format!("the gate has already ended as {}, by {by}; only cancelled can still be sent", gate.state);
    ErrorCode::GateClosed.because(message).showing(&gate.view())
}

fn not_done(why: &str) -> Error {
    Approval::not_done(ErrorCode::StaleRef, why)
}

impl Human {
    pub fn new(
        sessions: Arc<Sessions>,
        gates: Arc<Gates>,
        profiles: Arc<Profiles>,
        policy: Arc<Policy>,
        links: GateLinks,
        shutdown: Shutdown,
    ) -> Self {
        Self { sessions, gates, profiles, policy, links, shutdown }
    }

    pub fn is_pending(&self, confirm_id: &str) -> bool {
        self.sessions.at_gate(confirm_id).is_some_and(|session| !session.is_halted())
    }

    fn check_answerer(&self, request: &Request, gate: &GateRecord, op: &ops::HumanResume) -> Result<()> {
        let token = match &op.token {
            None => TokenCheck::Missing,
            Some(token) if self.links.is_token_of(&gate.confirm_id, token) => TokenCheck::Right,
            Some(_) => TokenCheck::Wrong,
        };
        gate::check_answerer(gate, request.caller(), op.action, token, self.policy.has_callers())
    }

    /// A veto waits for nothing. Other answers take the session's turn, so that an approved action runs once and first.
    async fn turn_for(&self, request: &Request, gate: &GateRecord, decision: Decision) -> Result<Option<Turn>> {
        if decision == Decision::Cancelled || gate.is_over() {
            return Ok(None);
        }
        let Some(session) = self.sessions.get(&gate.session_id) else { return Ok(None) };
        match session.turn(request, Lane::Answers).await {
            Ok(turn) => Ok(Some(turn)),
            Err(error)
                if matches!(error.code, ErrorCode::Timeout | ErrorCode::Undeliverable | ErrorCode::RateLimited) =>
            {
                Err(error)
            }
            // The session has ended meanwhile, and its gate with it.
            Err(_) => Ok(None),
        }
    }

    /// Fails if the gate says what done looks like, and the page does not show that.
    async fn check_until(&self, request: &Request, turn: &Turn, confirm_id: &str) -> Result<()> {
        let gate = self.gates.get(confirm_id)?;
        let Some(until) = gate.until.as_ref().filter(|_| self.gates.is_answerable(&gate)) else { return Ok(()) };
        let end = request.progress().within(until.target.wait_ms.map_or(UNTIL_GRACE, Duration::from_millis));
        let session = turn.session();
        let looking = async { go_to_done_tab(&*session.browser()?, &gate, until, end.into()).await };
        let holds = session.bounded(request, looking).await.unwrap_or(false);
        if holds || !self.gates.get(confirm_id)?.is_pending() {
            return Ok(());
        }
        let message = format!(
            "the page does not show {} yet, so the gate stays pending; finish there, and confirm again under a new messageId",
            serde_json::json!(until)
        );
        Err(ErrorCode::GateUnmet.because(message).showing(&gate.view()))
    }

    /// Does what a confirmed gate has held, and keeps the login. Returns a warning if that was not kept.
    async fn go_on(
        self,
        gate: GateRecord,
        mut turn: Option<Turn>,
        approver: TimeLimit,
        answer_by: Instant,
    ) -> Result<Option<String>> {
        if gate.action.is_some() {
            let began = Instant::now();
            let held = turn.as_ref().and_then(|turn| turn.session().take_held()).filter(|_| !gate.reopened);
            let outcome = match (held, &mut turn) {
                (Some(held), Some(turn)) => held.run(turn, approver, answer_by).await,
                (None, Some(_)) => Err(not_done("the page has been loaded again since it was shown; ask again")),
                (_, None) => Err(not_done("its session has ended")),
            };
            self.gates.conclude(gate, Reply::new(outcome, began.elapsed())).await?;
        }
        let Some(turn) = turn else { return Ok(None) };
        Ok(self.profiles.save(turn.session()).await)
    }

    /// An approved action has the time that its own request asked for, and so may go on after this reply.
    async fn confirm(&self, request: &Request, gate: GateRecord, turn: Option<Turn>) -> Result<Option<String>> {
        let answer_by = request.progress().within(Duration::MAX).into();
        let going_on = self.clone().go_on(gate, turn, request.limit(), answer_by);
        let going_on = self.shutdown.spawn(going_on.in_current_span());
        match timeout_at(request.progress().deadline().into(), going_on).await {
            Ok(joined) => joined.map_err(Error::internal)?,
            Err(_) => Ok(None),
        }
    }
}

impl Handles<ops::HumanResume> for Human {
    async fn handle(&self, request: &Request, op: ops::HumanResume) -> Result<Resumed> {
        let gate = self.gates.get(&op.confirm_id)?;
        self.check_answerer(request, &gate, &op)?;
        let turn = self.turn_for(request, &gate, op.action).await?;
        let confirms = op.action == Decision::Confirmed;
        if let Some(turn) = turn.as_ref().filter(|_| confirms) {
            self.check_until(request, turn, &op.confirm_id).await?;
        }

        let comment = op.comment.map(|comment| self.sessions.redacted_comment(&gate.session_id, comment));
        let (mut gate, effect) = self.gates.answer(&op.confirm_id, op.action, &request.caller().id, comment).await?;
        if effect.refused {
            return Err(closed(&gate));
        }
        // `until` has chosen the tab of a gate that it has confirmed.
        let has_tab = gate.action.is_some() || (confirms && gate.until.is_some());
        if let Some(session) = turn.as_ref().map(Turn::session).filter(|_| effect.ends.is_some() && !has_tab) {
            let _ = session.bounded(request, async { return_to_own_tab(&*session.browser()?, &gate).await }).await;
        }
        let mut warning = effect.freezes.then(|| self.gates.veto_warning(&gate)).flatten();
        if effect.ends == Some(GateState::Confirmed) {
            warning = self.confirm(request, gate, turn).await?;
            gate = self.gates.get(&op.confirm_id)?;
        }

        let is_frozen =
            effect.freezes || self.sessions.record(&gate.session_id)?.is_some_and(|own| own.status.is_frozen());
        Ok(Resumed::default()
            .confirm_id(gate.confirm_id)
            .session_id(gate.session_id)
            .state(gate.state)
            .frozen(is_frozen)
            .outcome(gate.outcome.filter(|_| confirms))
            .reopened(gate.reopened.then_some(true))
            .warnings(Vec::from_iter(warning)))
    }
}

impl Handles<ops::HumanRemind> for Human {
    async fn handle(&self, request: &Request, op: ops::HumanRemind) -> Result<Gate> {
        let gate = self.gates.get(&op.confirm_id)?;
        if !request.caller().oversees(&gate.owner) {
            return Err(gate::not_found(&op.confirm_id));
        }
        let Some(session) = self.sessions.get(&gate.session_id).filter(|_| gate.is_pending()) else {
            return Err(closed(&gate));
        };
        match self.gates.remind(&session).await? {
            Some(gate) => Ok(self.gates.view(&gate)),
            None => Err(closed(&self.gates.get(&op.confirm_id)?)),
        }
    }
}
