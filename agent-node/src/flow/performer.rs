//! Does one step of a run, as the run's caller and through the same checks as any request.

use super::machine::Answer;
use super::record::RunRecord;
use super::step::Step;
use crate::ops::{Accounts, Finished, ForFlow, Op, Ops};
use crate::policy::{Admission, Caller, Policy};
use crate::request::{Origin, Request, StepOf, TimeLimit};
use agent_spi::{Call, Error, Result};
use serde_json::Value;
use std::{sync::Arc, time::Duration};
use tokio::{sync::watch, time::Instant};
use tracing::Instrument;

/// A step waits for room under the rates for up to this many times its own time.
const RATE_PATIENCE: u32 = 4;

pub struct Performer {
    ops: Arc<Ops>,
    policy: Arc<Policy>,
    accounts: Arc<Accounts>,
}

/// A step in its session.
pub struct Placed<'a> {
    pub run: &'a watch::Sender<RunRecord>,
    pub step: &'a Step,
    pub session_id: Option<&'a str>,
    pub wants_rows: bool,
}

impl Placed<'_> {
    fn origin(&self) -> Origin {
        let run = self.run.borrow();
        run.origin.for_step_of(&run.run_id)
    }

    fn call(&self) -> Call {
        self.step.in_session(self.session_id.unwrap_or_default())
    }

    fn request(&self, admission: Admission, origin: Origin) -> Request {
        let run_id = self.run.borrow().run_id.clone();
        let will_deliver = self.run.borrow().course.will_deliver;
        let run = self.run.clone();
        let report = Box::new(move |progress| run.send_modify(|run| run.progress = Some(progress)));
        let step_of = StepOf { run_id, wants_rows: self.wants_rows, will_deliver, report };
        Request::new(admission, origin, self.call(), TimeLimit::Given(self.step.timeout()), Some(step_of))
    }
}

fn answer_to(request: Option<&Request>, outcome: Result<Value>) -> Answer {
    let has_acted = request.is_some_and(|request| request.progress().has_sent());
    Answer { has_acted, picture: request.and_then(Request::failure_picture), ..outcome.into() }
}

impl Performer {
    pub fn new(ops: Arc<Ops>, policy: Arc<Policy>, accounts: Arc<Accounts>) -> Self {
        Self { ops, policy, accounts }
    }

    pub(super) fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Does an op for a request that is no step, such as reading a run's input.
    pub(super) async fn execute_for(&self, request: &Request, step: &Step) -> Result<Value> {
        self.policy.allows(request.caller(), &step.call.op)?;
        self.ops.execute(request, Op::parse(&step.call)?).await
    }

    pub(super) async fn perform(&self, placed: Placed<'_>, help: Option<ForFlow>) -> Answer {
        let began = Instant::now();
        let (origin, call) = (placed.origin(), placed.call());
        // A look at a condition changes nothing, and a flow with a login takes one at every step.
        let is_counted = !matches!(help, Some(ForFlow::Probe(_)));
        let admitted = match is_counted {
            true => self.admit(&origin.caller, &call, began + placed.step.timeout() * RATE_PATIENCE).await,
            false => self.policy.admit_again(&origin.caller, &call.op),
        };
        let mut request = None;
        let outcome = match admitted {
            Ok(admission) => {
                let span = tracing::debug_span!("step", at = placed.run.borrow().step, op = call.op);
                self.execute(request.insert(placed.request(admission, origin.clone())), help).instrument(span).await
            }
            Err(error) => Err(error),
        };
        if is_counted || outcome.is_err() {
            let (call, request, took) = (Some(&call), request.as_ref(), began.elapsed());
            self.accounts.write(Finished {
                origin: &origin,
                call,
                request,
                outcome: &outcome,
                took,
                replayed: false,
                is_step: true,
            });
        }
        answer_to(request.as_ref(), outcome)
    }

    async fn execute(&self, request: &Request, help: Option<ForFlow>) -> Result<Value> {
        match help {
            Some(help) => self.ops.pages.serve_flow(request, help).await,
            None => self.ops.execute(request, Op::parse(request.call())?).await,
        }
    }

    /// A run has no caller who could try again, so it waits for room itself, until `end`.
    async fn admit(&self, caller: &Caller, call: &Call, end: Instant) -> Result<Admission> {
        let op = Op::parse(call)?;
        loop {
            match self.policy.admit(caller, &op.intent(call)) {
                Err(Error { retry_after_ms: Some(ms), .. }) if Instant::now() < end => {
                    tokio::time::sleep(Duration::from_millis(ms)).await;
                }
                admission => return admission,
            }
        }
    }
}
