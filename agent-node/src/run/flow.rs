//! Checks a whole flow before its first step.

use super::inputs;
use crate::execute::op::{self, Control, Op};
use crate::policy::{Caller, Policy};
use agent_spi::ops::{self, Download, ExtractTable, Open, Params};
use agent_spi::{Call, Error, ErrorCode, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{collections::HashSet, time::Duration};

const MAX_BYTES: usize = 4 << 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub call: Call,
    pub name: Option<String>,
    pub optional: bool,
    timeout_ms: Option<u64>,
}

fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidParams.because(message)
}

impl Step {
    pub fn new(op: &str, params: Object) -> Result<Self> {
        let mut call = Call::flatten(Object::from_iter([("op".into(), op.into())]))?;
        call.params = params;
        Ok(Self { call, name: None, optional: false, timeout_ms: None })
    }

    pub fn timeout(&self) -> Duration {
        let given = |key: &str| {
            self.call
                .params
                .get(key)
                .and_then(|ms| ms.as_u64().or(ms.as_str()?.parse().ok()))
                .unwrap_or(0)
                .min(3_600_000)
        };
        let usual = match self.call.op.as_str() {
            ExtractTable::NAME => 1_800_000,
            Download::NAME => 300_000,
            _ => 30_000,
        };
        Duration::from_millis(self.timeout_ms.unwrap_or(usual + given("waitMs") + given("ms")))
    }

    /// The step's request in a run's session.
    pub fn in_session(&self, session_id: &str) -> Call {
        let mut call = self.call.clone();
        if op::spec(&call.op).is_some_and(op::Spec::needs_session) {
            call.params.insert("sessionId".into(), session_id.into());
        }
        call
    }

    fn read(mut body: Object, inputs: &Object) -> Result<Self> {
        let mut take = |key: &str| {
            let mut value = body.shift_remove(key).filter(|value| !value.is_null());
            value.iter_mut().try_for_each(|value| inputs::fill(key, value, inputs)).map_err(invalid)?;
            Result::<_>::Ok(value.map(|value| value.as_str().map_or(value.to_string(), Into::into)))
        };
        let name = take("as")?;
        let optional = take("optional")?
            .map(|word| word.to_lowercase().parse().map_err(|_| invalid("optional must be true or false")))
            .transpose()?;
        let millis = |ms: String| {
            ms.parse()
                .ok()
                .filter(|ms| (1..=86_400_000).contains(ms))
                .ok_or_else(|| invalid("timeoutMs must be from 1 to 86400000"))
        };
        let timeout_ms = take("timeoutMs")?.map(millis).transpose()?;
        let mut call = Call::flatten(body)?;
        call.params.iter_mut().try_for_each(|(key, value)| inputs::fill(key, value, inputs)).map_err(invalid)?;
        Ok(Self { call, name, optional: optional == Some(true), timeout_ms })
    }

    fn check(&self, opens: bool, session_id: Option<&str>) -> Result<()> {
        let name = &self.call.op;
        if [ops::HumanResume::NAME, ops::Run::NAME, ops::Task::NAME].contains(&name.as_str()) {
            return Err(invalid(format!("{name} is never a step")));
        }
        if self.call.params.get("sessionId").is_some_and(|own| Some(own) != session_id.map(Value::from).as_ref()) {
            return Err(invalid("a step works in its run's session, and takes no other sessionId"));
        }
        match Op::parse(&self.in_session(""))? {
            Op::Runs(_) => Err(invalid(format!("{name} is never a step"))),
            _ if self.call.params.contains_key("fleet") => Err(invalid("a step cannot list the fleet")),
            Op::Control(Control::Open(_)) if opens && !self.optional => Ok(()),
            Op::Control(Control::Open(_)) => {
                Err(invalid("open is only the first step of a run with no sessionId, and is not optional"))
            }
            _ if opens => Err(invalid("a run with no sessionId must begin with open")),
            _ => Ok(()),
        }
    }
}

/// The steps of a flow, with its inputs put in. A fault names the step and the key.
pub fn compile(run: &ops::Run, policy: &Policy, caller: &Caller) -> Result<Vec<Step>> {
    let (inputs, mut names, mut bytes) = (run.inputs.clone().unwrap_or_default(), HashSet::new(), 0);
    let mut one = |at: usize, body: &Object| {
        let step = Step::read(body.clone(), &inputs)?;
        step.check(at == 0 && run.session_id.is_none(), run.session_id.as_deref())?;
        if step.call.op != ops::Close::NAME {
            policy.allows(caller, &step.call.op)?;
        }
        if let Some(name) = step.name.as_ref().filter(|name| !names.insert(name.to_string())) {
            return Err(invalid(format!("as: an earlier step is named {name:.80?} too")));
        }
        bytes += serde_json::json!(step).to_string().len();
        if bytes > MAX_BYTES {
            Err(ErrorCode::TooLarge.because("with its inputs the flow has more than 4 MiB"))
        } else {
            Ok(step)
        }
    };
    let placed = |at: usize, error: Error| error.code.because(format!("steps[{at}]: {}", error.message));
    run.steps.iter().enumerate().map(|(at, body)| one(at, body).map_err(|error| placed(at, error))).collect()
}

/// The profile that a run's first step opens.
pub fn profile_of(run: &ops::Run) -> Option<String> {
    let step = Step::read(run.steps.first()?.clone(), &run.inputs.clone().unwrap_or_default()).ok()?;
    Open::parse(step.call.params).ok()?.profile
}
