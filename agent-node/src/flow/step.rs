//! One op of a run, with its values filled in.

use super::expression::{Scope, fill};
use crate::ops::{Spec, spec};
use agent_spi::ops::{Download, ExtractList, ExtractTable, Params};
use agent_spi::{Call, Error, ErrorCode, Object, Result};
use serde_json::Value;
use std::time::Duration;

const MAX_WAIT_MS: u64 = 3_600_000;
/// The parameters that hold a target of their own.
const INNER_TARGETS: [&str; 6] = ["within", "next", "total", "until", "empty", "to"];

#[derive(Clone)]
pub struct Step {
    pub call: Call,
    pub timeout_ms: Option<u64>,
}

pub fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidParams.because(message)
}

/// Parameters with the values of their `${…}`.
pub fn filled(written: &Object, scope: &Scope) -> Result<Object> {
    let mut params = written.clone();
    for (key, value) in &mut params {
        fill(key, value, scope).map_err(invalid)?;
    }
    Ok(params)
}

/// Makes each target among `keys` take whole matches only, unless it says otherwise.
pub fn make_exact(keys: &mut Object) {
    if ["label", "text", "name"].iter().any(|key| keys.contains_key(*key)) {
        keys.entry("exact").or_insert(true.into());
    }
    for key in INNER_TARGETS {
        if let Some(Value::Object(inner)) = keys.get_mut(key) {
            make_exact(inner);
        }
    }
}

impl Step {
    pub const MAX_TIMEOUT_MS: u64 = 86_400_000;

    pub fn new(op: &str, params: Object) -> Result<Self> {
        let mut call = Call::flatten(Object::from_iter([("op".into(), op.into())]))?;
        call.params = params;
        Ok(Self { call, timeout_ms: None })
    }

    /// Its own `timeoutMs`, or else what its op usually needs, plus its own waits.
    pub fn timeout(&self) -> Duration {
        let usual = match self.call.op.as_str() {
            ExtractTable::NAME | ExtractList::NAME => 1_800_000,
            Download::NAME => 300_000,
            _ => 30_000,
        };
        Duration::from_millis(self.timeout_ms.unwrap_or(usual + self.millis("waitMs") + self.millis("ms")))
    }

    /// A parameter that is a wait, which an input may have made text.
    fn millis(&self, key: &str) -> u64 {
        let given = self.call.params.get(key).and_then(|ms| ms.as_u64().or_else(|| ms.as_str()?.parse().ok()));
        given.unwrap_or(0).min(MAX_WAIT_MS)
    }

    /// The step's request in a run's session.
    pub fn in_session(&self, session_id: &str) -> Call {
        let mut call = self.call.clone();
        if spec(&call.op).is_some_and(Spec::needs_session) {
            call.params.insert("sessionId".into(), session_id.into());
        }
        call
    }
}
