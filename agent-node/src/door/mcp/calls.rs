//! Does one tool call, and stops its work if the client cancels it.

use super::progress::Reporter;
use super::sessions::OwnSessions;
use crate::door::access::NodeAccess;
use crate::door::catalogue::{OfferedFlow, stored_flow};
use crate::flow::{flow_of, opens_nothing};
use crate::ops::{Spec, tidy_arguments};
use agent_spi::ops::{self, FlowRef, Params};
use agent_spi::results::{GateList, Summary};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

/// MCP clients commonly give up on a call after a minute.
const CALL_LIMIT: Duration = Duration::from_secs(50);
const REPORT_EVERY: Duration = Duration::from_secs(1);
const GATE_POLL: Duration = Duration::from_millis(500);
/// Even of Chinese, so many characters stay within a client's limit on a result.
const MAX_CHARS: usize = 12_000;

/// One call's way to the node, and back to its client.
pub struct Caller {
    pub access: NodeAccess,
    pub sessions: Option<Arc<OwnSessions>>,
    pub cancelled: CancellationToken,
    pub reporter: Reporter,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WaitForPerson {
    confirm_id: String,
    /// Anything but a number means the default.
    #[serde(default)]
    wait_ms: Value,
}

fn called_off() -> Error {
    ErrorCode::Cancelled.because("the client has cancelled the call")
}

fn summary_of(outcome: &Result<Value>) -> Summary {
    let result = outcome.as_ref().map_or_else(|error| error.result.as_deref(), Some);
    result.map(Summary::of).unwrap_or_default()
}

impl Caller {
    fn put_in_session(&self, params: &mut Object) -> Result<()> {
        if params.get("sessionId").is_none_or(|id| id.is_null() || id == "") {
            let missing = || ErrorCode::InvalidParams.because("give sessionId, as open returned it");
            params.insert("sessionId".into(), self.sessions.as_ref().ok_or_else(missing)?.last()?.into());
        }
        Ok(())
    }

    /// Its result is of no use, since nobody waits for the call any more.
    async fn stop(&self, body: Value) {
        if let Err(error) = self.access.call::<Value>(body).await {
            tracing::debug!(%error, "the work of a cancelled call could not be stopped");
        }
    }

    pub async fn op(&self, spec: &Spec, mut params: Object) -> Result<Value> {
        tidy_arguments(spec, &mut params, MAX_CHARS);
        if spec.name == ops::Run::NAME {
            let needs_session = self.runs_in_open_session(&params).await;
            return self.run(params, needs_session).await;
        }
        if spec.needs_session() {
            self.put_in_session(&mut params)?;
        }
        let outcome = self.ask(spec.name, params).await;
        let summary = summary_of(&outcome);
        match (spec.name, summary.session_id.clone().filter(|_| outcome.is_ok()), &self.sessions) {
            (ops::Open::NAME, Some(opened), _) if self.cancelled.is_cancelled() => {
                self.stop(json!({"op": "close", "sessionId": opened})).await;
            }
            (ops::Open::NAME, Some(opened), Some(sessions)) => sessions.add(opened, &self.access),
            (ops::Close::NAME, Some(closed), Some(sessions)) => sessions.remove(&closed),
            _ => {}
        }
        // Nobody must be asked about a call that has been taken back.
        if let Some(gate) = summary.pending_gate().filter(|_| spec.is_on_page() && self.cancelled.is_cancelled()) {
            self.stop(json!({"op": "human.resume", "confirmId": gate.confirm_id, "action": "skipped"})).await;
        }
        outcome
    }

    /// Sends a request, and waits for its reply even after a cancel, since that says what is left to clear up.
    async fn ask(&self, op: &str, mut params: Object) -> Result<Value> {
        if self.cancelled.is_cancelled() {
            return Err(called_off());
        }
        let (id, began) = (uuid::Uuid::new_v4().to_string(), Instant::now());
        let session_id = params.get("sessionId").cloned();
        params.insert("op".into(), op.into());
        let mut asking = std::pin::pin!(self.access.request(Some(&id), json!({"parameters": params}), CALL_LIMIT));
        let reporting = async {
            loop {
                sleep(REPORT_EVERY).await;
                self.reporter.say(format!("{op} has been working for {} s", began.elapsed().as_secs())).await;
            }
        };
        tokio::select! {
            reply = &mut asking => return reply?.into_outcome(),
            () = self.cancelled.cancelled() => {}
            () = reporting => {}
        }
        let stopping = async {
            if let Some(session_id) = session_id {
                self.stop(json!({"op": "request.cancel", "sessionId": session_id, "requestId": id})).await;
            }
        };
        tokio::join!(asking, stopping).0?.into_outcome()
    }

    /// Steps that open no session are meant for the default one. What is no run at all is left for the node to refuse.
    async fn runs_in_open_session(&self, params: &Object) -> bool {
        match ops::Run::parse(params.clone()).map(|run| flow_of(&run)) {
            Ok(FlowRef::Whole(flow)) => opens_nothing(&flow),
            Ok(FlowRef::Name(name)) => stored_flow(&self.access, &name).await.is_some_and(|flow| flow.needs_session),
            _ => false,
        }
    }

    pub async fn stored_flow(&self, flow: OfferedFlow, mut inputs: Object) -> Result<Value> {
        let is_input = |key: &str| flow.inputs.iter().any(|input| input.name == key);
        let mut params = Object::from_iter([("flow".into(), flow.name.clone().into())]);
        if !is_input("sessionId") {
            params.extend(inputs.shift_remove_entry("sessionId"));
        }
        inputs.retain(|_, value| !value.is_null());
        // A misspelt input would silently leave the default in force.
        if let Some(unknown) = inputs.keys().find(|key| !is_input(key)) {
            let names: Vec<_> = flow.inputs.iter().map(|input| &input.name).collect();
            return Err(
                ErrorCode::InvalidParams.because(format!("the flow has no input {unknown:.80?}; it has {names:?}"))
            );
        }
        params.insert("inputs".into(), inputs.into());
        self.run(params, flow.needs_session).await
    }

    /// The run once it has ended or reached a gate, or as it is when the call's time is up.
    async fn run(&self, mut params: Object, needs_session: bool) -> Result<Value> {
        if needs_session {
            self.put_in_session(&mut params)?;
        }
        if self.cancelled.is_cancelled() {
            return Err(called_off());
        }
        params.insert("op".into(), ops::Run::NAME.into());
        let end = Instant::now() + CALL_LIMIT;
        let mut outcome = self.access.begin_run(json!({"parameters": params})).await?.into_outcome();
        while let Some(run) = summary_of(&outcome).run.filter(|run| !run.status.is_over()) {
            if self.cancelled.is_cancelled() {
                self.stop(json!({"op": "run.cancel", "runId": run.run_id})).await;
                return Err(called_off());
            }
            if run.gate.as_ref().is_some_and(|gate| gate.waiting_for_user) || Instant::now() >= end {
                break;
            }
            let following = async {
                self.reporter.tell_of(&run).await;
                self.access
                    .call(json!({"op": "run.status", "runId": run.run_id, "waitMs": REPORT_EVERY.as_millis() as u64}))
                    .await
            };
            match self.cancelled.run_until_cancelled(following).await {
                // The run goes on, and a model that took this for its failure would start it again.
                Some(Err(error)) if error.result.is_none() => break,
                Some(news) => outcome = news,
                None => {}
            }
        }
        outcome
    }

    /// The gate once it is over, or as it is when the call's time is up.
    pub async fn wait_for_person(&self, params: Object) -> Result<Value> {
        let asked = WaitForPerson::deserialize(Value::Object(params));
        let asked = asked.map_err(|_| ErrorCode::InvalidParams.because("confirmId is needed"))?;
        let end = Instant::now() + asked.wait_ms.as_u64().map_or(CALL_LIMIT, Duration::from_millis).min(CALL_LIMIT);
        loop {
            let listed: GateList = self.access.call(json!({"op": "gates", "confirmId": asked.confirm_id})).await?;
            let gate = listed.gates.first().ok_or_else(|| ErrorCode::NotFound.because("there is no such gate"))?;
            if gate.is_over() || Instant::now() >= end {
                return Ok(json!(gate));
            }
            self.reporter.say("waiting for a person".into()).await;
            if timeout(GATE_POLL, self.cancelled.cancelled()).await.is_ok() {
                return Err(called_off());
            }
        }
    }
}
