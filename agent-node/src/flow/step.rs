//! One step of a run.

use super::inputs;
use crate::ops::{Spec, spec};
use agent_spi::ops::{Download, ExtractList, ExtractTable, Params};
use agent_spi::{Call, Error, ErrorCode, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;

const MAX_TIMEOUT_MS: u64 = 86_400_000;
const MAX_WAIT_MS: u64 = 3_600_000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub call: Call,
    /// Its `as`.
    pub name: Option<String>,
    pub optional: bool,
    timeout_ms: Option<u64>,
}

pub fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidParams.because(message)
}

/// Takes one of a step's own keys out of its body, as text with the inputs put in.
fn take_text(body: &mut Object, key: &str, inputs: &Object) -> Result<Option<String>> {
    let Some(mut value) = body.shift_remove(key).filter(|value| !value.is_null()) else { return Ok(None) };
    inputs::fill(key, &mut value, inputs).map_err(invalid)?;
    Ok(Some(match value {
        Value::String(text) => text,
        other => other.to_string(),
    }))
}

fn parse_timeout(text: &str) -> Result<u64> {
    let ms = text.parse().ok().filter(|ms| (1..=MAX_TIMEOUT_MS).contains(ms));
    ms.ok_or_else(|| invalid(format!("timeoutMs must be from 1 to {MAX_TIMEOUT_MS}")))
}

impl Step {
    pub fn new(op: &str, params: Object) -> Result<Self> {
        let mut call = Call::flatten(Object::from_iter([("op".into(), op.into())]))?;
        call.params = params;
        Ok(Self { call, name: None, optional: false, timeout_ms: None })
    }

    /// Reads a step as a flow writes it, and puts the inputs in.
    pub fn read(mut body: Object, inputs: &Object) -> Result<Self> {
        let name = take_text(&mut body, "as", inputs)?;
        let optional = match take_text(&mut body, "optional", inputs)? {
            Some(word) => word.to_lowercase().parse().map_err(|_| invalid("optional must be true or false"))?,
            None => false,
        };
        let timeout_ms = take_text(&mut body, "timeoutMs", inputs)?.as_deref().map(parse_timeout).transpose()?;
        let mut call = Call::flatten(body)?;
        for (key, value) in &mut call.params {
            inputs::fill(key, value, inputs).map_err(invalid)?;
        }
        Ok(Self { call, name, optional, timeout_ms })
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
