//! Does one step of a run, as the run's caller and through the same checks as any request.

use super::record::RunRecord;
use super::step::Step;
use crate::ops::{Accounts, Finished, Op, Ops};
use crate::policy::{Admission, Caller, Policy};
use crate::request::{Request, StepOf, TimeLimit};
use agent_spi::{Call, Error, Result};
use serde_json::Value;
use std::{sync::Arc, time::Duration};
use tokio::{sync::watch, time::Instant};
use tracing::Instrument;

/// A step waits for room under the rates for up to this many times its own time.
const RATE_PATIENCE: u32 = 4;

pub struct Performed {
    pub outcome: Result<Value>,
    /// A JPEG of the page, if the step has failed there.
    pub picture: Option<Vec<u8>>,
}

pub struct Performer {
    ops: Arc<Ops>,
    policy: Arc<Policy>,
    accounts: Arc<Accounts>,
}

impl Performer {
    pub fn new(ops: Arc<Ops>, policy: Arc<Policy>, accounts: Arc<Accounts>) -> Self {
        Self { ops, policy, accounts }
    }

    pub(super) fn policy(&self) -> &Policy {
        &self.policy
    }

    pub(super) async fn perform(&self, run: &watch::Sender<RunRecord>, step: &Step) -> Performed {
        let began = Instant::now();
        let (origin, call, at) = {
            let run = run.borrow();
            (run.origin.clone(), step.in_session(run.session_id.as_deref().unwrap_or_default()), run.step)
        };
        let mut request = None;
        let outcome = match self.admit(&origin.caller, &call, began + step.timeout() * RATE_PATIENCE).await {
            Ok((op, admission)) => {
                let limit = TimeLimit::Given(step.timeout());
                let admitted = Request::new(admission, origin.clone(), call.clone(), limit, Some(step_of(run)));
                let span = tracing::debug_span!("step", at, op = call.op);
                self.ops.execute(request.insert(admitted), op).instrument(span).await
            }
            Err(error) => Err(error),
        };
        self.accounts.write(Finished {
            origin: &origin,
            call: Some(&call),
            request: request.as_ref(),
            outcome: &outcome,
            took: began.elapsed(),
            replayed: false,
        });
        Performed { outcome, picture: request.and_then(|request| request.failure_picture()) }
    }

    /// A run has no caller who could try again, so it waits for room itself, until `end`.
    async fn admit(&self, caller: &Caller, call: &Call, end: Instant) -> Result<(Op, Admission)> {
        let op = Op::parse(call)?;
        loop {
            match self.policy.admit(caller, &op.intent(call)) {
                Err(Error { retry_after_ms: Some(ms), .. }) if Instant::now() < end => {
                    tokio::time::sleep(Duration::from_millis(ms)).await;
                }
                admission => return Ok((op, admission?)),
            }
        }
    }
}

fn step_of(run: &watch::Sender<RunRecord>) -> StepOf {
    let run_id = run.borrow().run_id.clone();
    let run = run.clone();
    StepOf { run_id, report: Box::new(move |progress| run.send_modify(|run| run.progress = Some(progress))) }
}
