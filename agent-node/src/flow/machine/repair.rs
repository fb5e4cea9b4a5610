//! A step that cannot find its element calls a person, and is done again on what they have pointed at.

use super::advancing::ends_run;
use super::orders::{Answer, Note, Task};
use super::worker::{Context, Failure, Outer, Stepped, Waits, Worker};
use crate::flow::definition::{Node, Work};
use crate::flow::step::{Step, filled};
use crate::{ops::ForFlow, teaching::make_literal};
use agent_spi::ops::{self, Params};
use agent_spi::results::{Gate, Repair};
use agent_spi::{Object, Target};
use serde::Deserialize;
use serde_json::{Value, json};

/// How often a person is called to one step.
const MAX_CALLS: u8 = 3;

pub fn naming_keys(params: &Object) -> Object {
    params.clone().into_iter().filter(|(key, _)| Target::NAMING_KEYS.contains(&key.as_str())).collect()
}

/// Gives a step's parameters another target.
pub fn aim_anew(params: &mut Object, target: &Object) {
    params.retain(|key, _| !Target::NAMING_KEYS.contains(&key.as_str()));
    params.extend(target.clone());
}

/// Whether the element is another for each value, so that no one element can stand in for it. A row's is kept.
pub fn depends_on_values(params: &Object) -> bool {
    let own = naming_keys(params).into_iter().filter(|(key, _)| key != "row" && key != "hints");
    own.map(|(_, value)| value.to_string().replace("$${", "")).any(|written| written.contains("${"))
}

fn params_of(node: &Node) -> Option<&Object> {
    if let Work::Op { params, .. } = &node.work { Some(params) } else { None }
}

impl Worker {
    /// Calls a person if the step is stuck and its flow says so. Otherwise the step has failed.
    pub fn repair_or_give_up(&mut self, run: &mut Context<'_>, outer: &Outer, failure: Failure) {
        let is_stuck =
            std::mem::take(&mut self.is_stuck) && run.flow.calls_for_repair && self.calls_for_repair < MAX_CALLS;
        let task = is_stuck.then(|| self.repair_task(run, outer, &failure)).flatten();
        match task {
            Some(task) => {
                self.calls_for_repair += 1;
                self.order(run, task, Waits::Repair(failure));
            }
            None => {
                if std::mem::take(&mut self.calls_for_repair) > 0 {
                    run.repairs.remove(&self.place(run.flow));
                }
                self.give_up_step(run, failure);
            }
        }
    }

    fn repair_task(&self, run: &Context<'_>, outer: &Outer, failure: &Failure) -> Option<Task> {
        let node = self.node(run.flow).filter(|_| self.nearest_optional(run).is_none())?;
        let params = params_of(node).filter(|params| !depends_on_values(params))?;
        let target = Target::deserialize(json!(filled(&naming_keys(params), &self.scope(outer)).ok()?)).ok()?;
        target.given()?;
        let flow = run.flow.name.as_deref().unwrap_or("A flow");
        let message = format!("{flow} is stuck at {} ({}): {:.300}", node.place, node.op, failure.error.message);
        let repair = Repair::default().place(&node.place).op(&node.op).target(target).submits(self.would_submit(node));
        let step = Step::new(ops::HumanRequest::NAME, Object::new()).ok()?;
        Some(Task::Help { step, session_id: self.session_id(), help: ForFlow::Repair(Box::new(repair), message) })
    }

    /// A person who has pointed at nothing may have put the page right, so the step is tried again all the same.
    pub fn take_repair(&mut self, run: &mut Context<'_>, mut failure: Failure, answer: Answer) -> Stepped {
        let gate = match answer.outcome {
            Err(error) if ends_run(&error) => return Err(error.into()),
            Ok(gate) if !answer.was_skipped => Gate::deserialize(gate).unwrap_or_default(),
            declined => {
                let why = declined.map_or_else(|error| error.message, |_| "the person has let it fail".into());
                failure.error.message += &format!("; it was not repaired: {why}");
                self.is_failure_told = true;
                return Err(failure);
            }
        };
        let (Some(node), Some(pointed)) = (self.node(run.flow), gate.repair.and_then(|repair| repair.pointed)) else {
            return Ok(());
        };
        let mut target = pointed.to_keys();
        target.values_mut().for_each(make_literal);
        let row: Option<&Value> = params_of(node).and_then(|params| params.get("row"));
        target.extend(row.map(|row| ("row".into(), row.clone())));
        run.repairs.insert(node.place.clone(), target);
        Ok(())
    }

    /// The step has worked. If that was on what this worker's person has pointed at, the repair is worth keeping.
    pub fn note_repaired(&mut self, run: &mut Context<'_>, node: &Node) {
        let target = run.repairs.get(&node.place).filter(|_| self.calls_for_repair > 0).cloned();
        self.calls_for_repair = 0;
        if let (Some(target), Some(params)) = (target, params_of(node)) {
            run.notes.push(Note::Repaired { place: node.place.clone(), was: naming_keys(params), target });
        }
    }
}
