//! `if`, `repeat`, `expect` and `flow`.

use super::orders::{Answer, Task};
use super::worker::{Checked, Context, Failure, Frame, Outer, Stepped, Waits, Worker};
use crate::flow::condition::{number_from, on_page};
use crate::flow::definition::{BlockId, MAX_ROUNDS, Work};
use crate::flow::expression::{Scope, evaluate, holds, text_from, to_json};
use crate::flow::step::{Step, filled, invalid, make_exact};
use crate::ops::{ForFlow, Probe, Sight};
use agent_spi::ops::{self, Condition, Params};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

/// A probe waits for its session's turn and for the page, besides its own wait.
const PROBE_MARGIN_MS: u64 = 30_000;

pub fn condition_from(written: &Value, scope: &Scope, is_exact: bool) -> Result<Condition> {
    let mut keys = filled(written.as_object().unwrap_or(&Object::new()), scope)?;
    if is_exact {
        make_exact(&mut keys);
    }
    on_page(keys)
}

impl Worker {
    pub fn order_probe(&mut self, run: &mut Context<'_>, probe: Probe, waits: Waits) -> Stepped {
        let mut step = Step::new(ops::Wait::NAME, Object::new())?;
        step.timeout_ms = Some(probe.wait.as_millis() as u64 + PROBE_MARGIN_MS);
        let task = Task::Help { step, session_id: self.session_id(), help: ForFlow::Probe(Box::new(probe)) };
        self.order(run, task, waits);
        Ok(())
    }

    /// Begins to find out whether the condition of the step that it is in holds.
    pub fn look_at(&mut self, run: &mut Context<'_>, outer: &Outer, key: &str, written: &Value) -> Stepped {
        let scope = self.scope(outer);
        if !written.is_object() {
            let is_met = holds(written, &scope).map_err(|why| invalid(format!("{key}: {why}")))?;
            if is_met || key != "that" {
                self.note_on_timeline(run, None);
            }
            return self.decide(run, outer, is_met, None);
        }
        let condition = condition_from(written, &scope, self.is_exact(run))?;
        let mut probe = Probe::of(condition);
        if let Some(Work::Expect { refused, .. }) = self.node(run.flow).map(|node| &node.work) {
            probe = probe.expected();
            probe.instead = refused.as_ref().map(|refused| condition_from(refused, &scope, false)).transpose()?;
        }
        self.order_probe(run, probe, Waits::Condition)
    }

    pub fn begin_call(&mut self, outer: &Outer, steps: BlockId, given: &Object, defaults: &Object) -> Stepped {
        let scope = self.scope(outer);
        let mut inputs = Scope::of(defaults);
        for (name, written) in given {
            inputs.set_data(name, evaluate(written, &scope).map_err(|why| invalid(format!("inputs: {name}: {why}")))?);
        }
        self.frames.extend([Frame::Call { inputs, names: Scope::default() }, Frame::Block { block: steps, at: 0 }]);
        Ok(())
    }

    /// The result of a `flow` step is all that its steps have kept.
    pub fn end_call(&mut self, run: &mut Context<'_>) -> Stepped {
        let Some(Frame::Call { names, .. }) = self.frames.pop() else { return Ok(()) };
        if let Some(name) = self.node(run.flow).and_then(|node| node.name.as_ref()) {
            self.keep(run, Some(name), to_json(&names.into_data()).map_err(invalid)?, None);
        }
        self.pass_step(run);
        Ok(())
    }

    pub fn look_at_until(&mut self, run: &mut Context<'_>, outer: &Outer) -> Stepped {
        let Some(Work::Repeat { until, .. }) = self.node(run.flow).map(|node| &node.work) else {
            return Err(Error::internal("a repeat has lost its step").into());
        };
        if until.is_object() && self.must_check_login(run) {
            return self.check_login(run, outer, Checked::BeforeStep);
        }
        self.look_at(run, outer, "until", until)
    }

    pub fn take_sight(&mut self, run: &mut Context<'_>, outer: &Outer, answer: Answer) -> Stepped {
        let sight_in = |result: &Value| Sight::deserialize(result).unwrap_or_default();
        match answer.outcome {
            Ok(result) => self.decide(run, outer, sight_in(&result).holds, None),
            Err(error) if error.code == ErrorCode::ExpectationFailed => {
                let is_refused = error.result.as_deref().is_some_and(|result| sight_in(result).holds_instead);
                if is_refused && self.conduct.awaits_verdict {
                    self.conduct.was_turned_down = true;
                    self.take_back_submit(run);
                }
                self.decide(run, outer, false, Some(Failure { error, picture: answer.picture }))
            }
            Err(error) => Err(Failure { error, picture: answer.picture }),
        }
    }

    /// `unmet` says what the page has shown in place of what was expected.
    fn decide(&mut self, run: &mut Context<'_>, outer: &Outer, is_met: bool, unmet: Option<Failure>) -> Stepped {
        let Some(node) = self.node(run.flow) else { return Ok(()) };
        if node.name.is_some() {
            self.keep(run, node.name.as_ref(), json!({"holds": is_met}), None);
        }
        match &node.work {
            Work::If { steps, otherwise, .. } => {
                self.frames.push(Frame::Block { block: if is_met { *steps } else { *otherwise }, at: 0 });
            }
            Work::Repeat { steps, max, .. } if !is_met => {
                let max = number_from("max", max, MAX_ROUNDS, &self.scope(outer))?;
                if let Some(Frame::Repeat { rounds }) = self.frames.last_mut() {
                    *rounds += 1;
                    if *rounds >= max {
                        return Err(ErrorCode::Incomplete
                            .because(format!("until did not hold after max, {max} rounds"))
                            .into());
                    }
                }
                self.frames.push(Frame::Block { block: *steps, at: 0 });
                // Rounds that order nothing would give nobody a chance to cancel the run.
                self.order(run, Task::Pause(Duration::ZERO), Waits::Pause);
            }
            Work::Repeat { .. } => {
                self.frames.pop();
                self.pass_step(run);
            }
            Work::Expect { that, message, .. } if !is_met => {
                let unheld = format!("{} does not hold", that.as_str().unwrap_or("it"));
                let mut failure = unmet.unwrap_or(ErrorCode::ExpectationFailed.because(unheld).into());
                if let Some(message) = message {
                    let said = text_from(message, &self.scope(outer)).unwrap_or_else(|why| format!("message: {why}"));
                    failure.error.message = format!("{said:.1000} ({})", failure.error.message);
                }
                return Err(failure);
            }
            Work::Expect { that, .. } => {
                self.conduct.awaits_verdict &= !that.is_object();
                self.pass_step(run);
            }
            _ => self.pass_step(run),
        }
        Ok(())
    }
}
