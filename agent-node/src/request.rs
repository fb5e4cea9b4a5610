//! A request that the policy has admitted, while the node works on it.

use crate::policy::{Admission, Caller};
use crate::{clock, telemetry::TracePlace};
use agent_spi::driver::Progress;
use agent_spi::results::TableProgress;
use agent_spi::{Call, Envelope, Error, Route};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Who asked, and how to answer. Plain data, stored with gates and runs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub caller: Caller,
    pub agent_id: Option<String>,
    pub request_id: Option<String>,
    pub trace_id: Option<String>,
    pub conversation_id: Option<String>,
    pub route: Option<Route>,
    /// The span of the request or step. A schedule has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<TracePlace>,
}

impl Origin {
    pub fn new(caller: Caller, envelope: &Envelope, route: Option<Route>) -> Self {
        Self {
            caller,
            agent_id: envelope.from_agent_id.clone(),
            request_id: envelope.message_id.clone(),
            trace_id: envelope.trace_id.clone(),
            conversation_id: envelope.conversation_id.clone(),
            route,
            span: None,
        }
    }

    /// The span of the run or gate with this id, which has come of this origin.
    pub fn span_of(&self, id: &str) -> TracePlace {
        self.span.as_ref().map_or_else(|| TracePlace::root(id), |span| span.child(id))
    }

    /// The origin of a step that is done under that run or gate.
    pub fn for_step_of(&self, id: &str) -> Self {
        Self { span: Some(self.span_of(id).new_child()), ..self.clone() }
    }
}

/// The run that a request is a step of.
pub struct StepOf {
    pub run_id: String,
    /// A later step works on the rows of the table that this one reads.
    pub wants_rows: bool,
    /// Its files go to a folder, where nobody sees a result's warnings.
    pub will_deliver: bool,
    /// Takes news of a long step.
    pub report: Box<dyn Fn(TableProgress) + Send + Sync>,
}

/// How long a request may take.
#[derive(Clone, Copy)]
pub enum TimeLimit {
    /// Its sender has said so.
    Given(Duration),
    Default(Duration),
}

impl TimeLimit {
    pub fn of(envelope: &Envelope) -> Self {
        if envelope.timeout_ms.is_some() { Self::Given(envelope.timeout()) } else { Self::Default(envelope.timeout()) }
    }

    pub fn duration(self) -> Duration {
        match self {
            Self::Given(duration) | Self::Default(duration) => duration,
        }
    }
}

pub struct Request {
    admission: Admission,
    origin: Origin,
    call: Call,
    limit: TimeLimit,
    progress: Progress,
    run: Option<StepOf>,
    turned_away: AtomicBool,
    failure_picture: Mutex<Option<Vec<u8>>>,
}

/// What a request or a run is told after a panic.
pub fn own_fault() -> Error {
    Error::internal("it met a fault of its own; look at the page before trying again")
}

/// The session that a call names.
pub fn session_of(call: &Call) -> Option<&str> {
    call.params.get("sessionId")?.as_str()
}

impl Request {
    pub fn new(admission: Admission, origin: Origin, call: Call, limit: TimeLimit, run: Option<StepOf>) -> Self {
        let progress = Progress::on_clock(clock::instant() + limit.duration(), clock::instant);
        Self { admission, origin, call, limit, progress, run, turned_away: false.into(), failure_picture: None.into() }
    }

    pub fn admission(&self) -> &Admission {
        &self.admission
    }

    pub fn caller(&self) -> &Caller {
        self.admission.caller()
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The op and its parameters, as they were written.
    pub fn call(&self) -> &Call {
        &self.call
    }

    pub fn limit(&self) -> TimeLimit {
        self.limit
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn run(&self) -> Option<&StepOf> {
        self.run.as_ref()
    }

    pub fn run_id(&self) -> Option<String> {
        self.run.as_ref().map(|run| run.run_id.clone())
    }

    /// Notes that it never got its session's turn, so that nothing of it has run.
    pub fn turn_away(&self) {
        self.turned_away.store(true, Relaxed);
    }

    pub fn was_turned_away(&self) -> bool {
        self.turned_away.load(Relaxed)
    }

    /// Keeps a JPEG of the page as the op failed, for the audit log and the run.
    pub fn keep_failure_picture(&self, jpeg: Vec<u8>) {
        *self.failure_picture.lock() = Some(jpeg);
    }

    pub fn failure_picture(&self) -> Option<Vec<u8>> {
        self.failure_picture.lock().clone()
    }
}
