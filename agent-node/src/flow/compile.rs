//! Checks a whole flow before its first step.

use super::step::{Step, invalid};
use crate::ops::Op;
use crate::policy::{Caller, Policy};
use agent_spi::ops::{self, Params};
use agent_spi::{ErrorCode, Object, Result};
use std::collections::HashSet;

const MAX_BYTES: usize = 4 << 20;

struct Compiler<'a> {
    run: &'a ops::Run,
    inputs: Object,
    policy: &'a Policy,
    caller: &'a Caller,
    names: HashSet<String>,
    bytes: usize,
}

impl Compiler<'_> {
    fn step(&mut self, at: usize, body: &Object) -> Result<Step> {
        let step = Step::read(body.clone(), &self.inputs)?;
        self.check_place(&step, at)?;
        if step.call.op != ops::Close::NAME {
            self.policy.allows(self.caller, &step.call.op)?;
        }
        if let Some(name) = &step.name
            && !self.names.insert(name.clone())
        {
            return Err(invalid(format!("as: an earlier step is named {name:.80?} too")));
        }
        self.bytes += serde_json::json!(step).to_string().len();
        if self.bytes > MAX_BYTES {
            return Err(ErrorCode::TooLarge.because("with its inputs the flow has more than 4 MiB"));
        }
        Ok(step)
    }

    /// Checks that the op can be a step, and can stand where it does.
    fn check_place(&self, step: &Step, at: usize) -> Result<()> {
        let name = step.call.op.as_str();
        let never = || Err(invalid(format!("{name} is never a step")));
        if [ops::HumanResume::NAME, ops::Run::NAME, ops::Task::NAME].contains(&name) {
            return never();
        }
        let session_id = self.run.session_id.as_deref();
        if step.call.params.get("sessionId").is_some_and(|own| session_id.is_none_or(|id| own != id)) {
            return Err(invalid("a step works in its run's session, and takes no other sessionId"));
        }
        let must_open = at == 0 && session_id.is_none();
        match Op::parse(&step.in_session(""))? {
            Op::Flow(_) => never(),
            _ if step.call.params.contains_key("fleet") => Err(invalid("a step cannot list the fleet")),
            Op::Open(_) if must_open && !step.optional => Ok(()),
            Op::Open(_) => Err(invalid("open is only the first step of a run with no sessionId, and is not optional")),
            _ if must_open => Err(invalid("a run with no sessionId must begin with open")),
            _ => Ok(()),
        }
    }
}

/// The steps of a flow, with its inputs put in. A fault names the step and the key.
pub fn compile(run: &ops::Run, policy: &Policy, caller: &Caller) -> Result<Vec<Step>> {
    let inputs = run.inputs.clone().unwrap_or_default();
    let mut compiler = Compiler { run, inputs, policy, caller, names: HashSet::new(), bytes: 0 };
    let mut steps = Vec::new();
    for (at, body) in run.steps.iter().enumerate() {
        let step = compiler.step(at, body);
        steps.push(step.map_err(|error| error.code.because(format!("steps[{at}]: {}", error.message)))?);
    }
    Ok(steps)
}

/// The profile that a run's first step opens.
pub fn profile_of(run: &ops::Run) -> Option<String> {
    let inputs = run.inputs.clone().unwrap_or_default();
    let first = Step::read(run.steps.first()?.clone(), &inputs).ok()?;
    ops::Open::parse(first.call.params).ok()?.profile
}
