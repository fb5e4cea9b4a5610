//! What comes before and after every page op: its session's turn, its guard, a hold for approval, and the report.

use super::approval::hold;
use super::attempt::{attempt, finish};
use super::stall::{check_not_stalled, count_failure};
use crate::ops::page::context::{AnyPageOp, PageOp, PageServices};
use crate::ops::page::for_flow::ForFlow;
use crate::ops::page::lessons::end_lesson;
use crate::ops::spec::Kind;
use crate::policy::{ActionGuard, Authority};
use crate::request::{Request, session_of};
use crate::session::{Browsers, Lane, Sessions, Turn};
use agent_spi::ops::{Navigate, Params};
use agent_spi::{ErrorCode, Result};
use serde_json::Value;
use std::sync::Arc;
use tracing::Instrument;

#[derive(Clone)]
pub struct Pages {
    sessions: Arc<Sessions>,
    browsers: Arc<Browsers>,
    services: PageServices,
}

impl Pages {
    pub fn new(sessions: Arc<Sessions>, browsers: Arc<Browsers>, services: PageServices) -> Self {
        Self { sessions, browsers, services }
    }

    /// This is what the catalogue calls.
    pub fn serve<'a, O: PageOp>(
        &'a self,
        request: &'a Request,
        op: O,
        kind: Kind,
    ) -> impl Future<Output = Result<Value>> + use<'a, O> {
        self.run(request, Arc::new(op), kind)
    }

    pub async fn serve_flow(&self, request: &Request, help: ForFlow) -> Result<Value> {
        self.run(request, Arc::new(help), Kind::Steer).await
    }

    async fn run(&self, request: &Request, op: Arc<dyn AnyPageOp>, kind: Kind) -> Result<Value> {
        let session_id = session_of(request.call()).unwrap_or_default();
        let session = self.sessions.usable(request.admission(), session_id)?;
        let mut turn = session.turn(request, Lane::Ops).await?;
        session.check_no_gate()?;
        let browser = match session.browser() {
            Err(error) if error.code == ErrorCode::BrowserCrashed && op.name() == Navigate::NAME => {
                session.bounded(request, self.browsers.start(&mut turn)).await?
            }
            browser => browser?,
        };
        if session.take_handed_over() {
            // The requests that the person caused may carry what they typed.
            browser.news().await;
            end_lesson(&mut turn).await;
        }
        self.run_in_turn(request, &mut turn, op, kind).await
    }

    pub(in crate::ops) async fn run_in_turn(
        &self,
        request: &Request,
        turn: &mut Turn,
        op: Arc<dyn AnyPageOp>,
        kind: Kind,
    ) -> Result<Value> {
        let session = turn.session().clone();
        let span = tracing::debug_span!("page", session = session.id());
        let outcome =
            session.bounded(request, self.run_or_hold(request, turn, op, kind)).instrument(span.clone()).await;
        let outcome = finish(outcome, &self.services, request, turn).instrument(span).await;
        if kind == Kind::Action {
            count_failure(turn, request.call(), &outcome);
        }
        outcome
    }

    async fn run_or_hold(
        &self,
        request: &Request,
        turn: &mut Turn,
        op: Arc<dyn AnyPageOp>,
        kind: Kind,
    ) -> Result<Value> {
        let session = turn.session().clone();
        let mut authority = Authority::CannotAsk;
        if kind == Kind::Action {
            check_not_stalled(turn, request.call()).await?;
            authority = Authority::MayAsk;
        }
        let guard = ActionGuard::new(request.admission(), op.name(), session.egress(), session.browser()?, authority);
        let outcome = attempt(&*op, &self.services, request, turn, &guard).await;
        match guard.take_held().await? {
            Some(approval) => hold(op, approval, &self.services, request, turn).await,
            None => outcome,
        }
    }
}
