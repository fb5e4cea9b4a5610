//! One op's turn in a session: what comes before it, and the briefing that follows.

use super::op::{self, Op, Steer, Touch};
use super::{human, look, moves, table, touch};
use crate::session::{Desk, Session};
use crate::{node::Node, request::Request};
use agent_spi::driver::{Browser, Progress};
use agent_spi::{Call, ErrorCode, Result};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

const STALL_AFTER: u32 = 3;
const EVIDENCE_LIMIT: Duration = Duration::from_millis(700);

pub struct Job<'a> {
    pub node: &'a Arc<Node>,
    pub request: &'a Request,
    pub call: &'a Call,
    pub session: &'a Arc<Session>,
    pub browser: Arc<dyn Browser>,
    pub desk: &'a mut Desk,
}

pub async fn in_session(node: &Arc<Node>, request: &Request, call: &Call, op: Op) -> Result<Value> {
    let session = &node.session(&request.permit, op::session_of(call).unwrap_or_default())?;
    let mut turn = session.turn(request, false).await?;
    session.check_no_gate()?;
    let browser = match session.browser() {
        Err(error) if error.code == ErrorCode::BrowserCrashed && matches!(op, Op::Touch(Touch::Navigate(_))) => {
            session.bounded(request, session.start_browser(node, &mut turn.desk)).await?
        }
        browser => browser?,
    };
    if std::mem::take(&mut session.state.lock().handed_over) {
        // The requests that the person caused may carry what they typed.
        browser.news().await;
    }
    let mut job = Job { node, request, call, session, browser, desk: &mut turn.desk };
    let acts = matches!(op, Op::Touch(_));
    let outcome = session.bounded(request, job.run(op)).await;
    let outcome = job.finish(outcome).await;
    if acts {
        job.count_failure(&outcome);
    }
    outcome
}

impl<'a> Job<'a> {
    pub fn progress(&self) -> &'a Progress {
        &self.request.progress
    }

    async fn run(&mut self, op: Op) -> Result<Value> {
        match op {
            Op::Touch(op) => {
                self.check_not_stalled().await?;
                touch::touch(self, &op).await
            }
            Op::Look(op) => look::look(self, op).await,
            Op::Steer(Steer::Tabs(op)) => moves::tabs(self, &op).await,
            Op::Steer(Steer::ExtractTable(op)) => table::extract(self, &op).await,
            Op::Steer(Steer::HumanRequest(op)) => human::request(self, *op).await,
            Op::Query(_) | Op::Control(_) | Op::Runs(_) => Err(agent_spi::Error::internal("that op takes no turn")),
        }
    }

    /// The action, less how long it is waited for.
    fn action(&self) -> String {
        let mut params = self.call.params.clone();
        params.shift_remove("waitMs");
        params.sort_keys();
        json!([self.call.op, params]).to_string()
    }

    async fn check_not_stalled(&self) -> Result<()> {
        let Some((action, version, STALL_AFTER..)) = &self.desk.failing else { return Ok(()) };
        if *action != self.action() || *version != self.browser.page().await.version {
            return Ok(());
        }
        Err(ErrorCode::Stalled.because(
            "this action has failed three times, and the page has not changed; take a snapshot and do something else",
        ))
    }

    fn count_failure(&mut self, outcome: &Result<Value>) {
        use ErrorCode::*;
        let on_the_page = |code| {
            matches!(
                code,
                ElementNotFound | AmbiguousTarget | StaleRef | NotActionable | ValueRejected | ScriptError | Stalled
            )
        };
        let (action, version) = (self.action(), self.session.state.lock().page.version.clone());
        let before = self.desk.failing.take().filter(|(same, unchanged, _)| *same == action && *unchanged == version);
        let failed = outcome.as_ref().is_err_and(|error| on_the_page(error.code));
        self.desk.failing = failed.then(|| (action, version, before.map_or(0, |(.., times)| times) + 1));
    }

    /// Adds the briefing to an outcome, and strikes the session's secrets from it.
    pub async fn finish(&mut self, mut outcome: Result<Value>) -> Result<Value> {
        if self.session.browser().is_ok() {
            if outcome
                .as_ref()
                .is_err_and(|error| !matches!(error.code, ErrorCode::ApprovalRequired | ErrorCode::GateUnmet))
            {
                let jpeg = tokio::time::timeout(EVIDENCE_LIMIT, self.browser.frame(None)).await;
                *self.request.evidence.lock() = jpeg.ok().and_then(Result::ok);
            }
            let brief = self.session.brief(self.node, &*self.browser, self.desk).await;
            let result = match &mut outcome {
                Ok(result) => result,
                Err(error) => error.result.get_or_insert_with(|| Box::new(json!({}))),
            };
            result.as_object_mut().into_iter().for_each(|result| result.extend(brief.clone()));
        }
        self.session.strike(outcome)
    }

    /// Fails on a page that only the pass for third-party logins has let load.
    pub fn check_may_act(&self, url: &str) -> Result<()> {
        if !self.session.egress().is_by_pass(url) {
            return Ok(());
        }
        Err(ErrorCode::PolicyDenied.because("this page is on a host of [policy] gate_domains, where an agent may only look, wait, leave or call a person"))
    }

    /// The address of the active tab. Asking the page costs a round trip, so it is done only where a rule needs it.
    pub async fn url_for_rules(&self) -> String {
        if self.node.policy.rules().depend_on_page() { self.browser.page().await.url } else { String::new() }
    }

    /// Waits until `holds` does, or until `end`.
    pub async fn wait_until<F: Future<Output = Result<bool>>>(
        &self,
        end: std::time::Instant,
        holds: impl Fn() -> F,
    ) -> Result<bool> {
        loop {
            let left = end.saturating_duration_since(std::time::Instant::now());
            match holds().await? {
                false if !left.is_zero() => self.browser.changed(left).await,
                holds => return Ok(holds),
            }
            self.session.browser()?;
        }
    }
}
