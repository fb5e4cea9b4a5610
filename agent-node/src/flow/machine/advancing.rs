//! How a worker goes from one task to the next, and what a failure does to it.

use super::orders::{Answer, Note};
use super::worker::{Checked, Context, Ending, Failure, Frame, Outer, Stepped, Waits, Worker};
use crate::flow::definition::{Node, Work};
use agent_spi::{Error, ErrorCode};
use serde_json::{Value, json};

/// Whether a worker can go on at once.
#[derive(PartialEq)]
pub enum Pace {
    GoesOn,
    WaitsForItems,
}

/// Whether an error ends the whole run, whatever else is running.
pub fn ends_run(error: &Error) -> bool {
    matches!(error.code, ErrorCode::SessionFrozen | ErrorCode::Cancelled | ErrorCode::Unauthorized)
}

/// Whether no step can follow this error, not even after an optional one.
pub fn is_final(error: &Error) -> bool {
    ends_run(error) || matches!(error.code, ErrorCode::GateTimeout | ErrorCode::OutcomeUnknown)
}

/// What is kept of a failed step: what it had to show, and why it failed.
pub fn failure_as_result(error: &Error) -> Value {
    let mut result = error.result.as_deref().filter(|result| result.is_object()).cloned().unwrap_or(json!({}));
    result["errorCode"] = json!(error.code);
    result["errorMessage"] = json!(error.message);
    result
}

impl Worker {
    /// Goes on until it waits for a task. Returns how it has ended, once it has.
    pub fn advance(&mut self, run: &mut Context<'_>, outer: &Outer) -> Option<Ending> {
        loop {
            let stepped = match self.waits.take() {
                Some(waits) => {
                    let Some(answer) = self.answer.take() else {
                        self.waits = Some(waits);
                        return None;
                    };
                    self.take_answer(run, outer, waits, answer).map(|()| Pace::GoesOn)
                }
                None if self.ending.is_some() && !self.wind_up(run) => return self.ending.take(),
                None if self.ending.is_some() => Ok(Pace::GoesOn),
                None => self.go_on(run, outer),
            };
            match stepped {
                Ok(Pace::GoesOn) => {}
                Ok(Pace::WaitsForItems) => return None,
                Err(failure) => self.fail(run, outer, failure),
            }
        }
    }

    fn go_on(&mut self, run: &mut Context<'_>, outer: &Outer) -> Stepped<Pace> {
        if !self.is_in_login() && !self.errands.is_empty() {
            self.run_errand(run, outer)?;
            return Ok(Pace::GoesOn);
        }
        match self.frames.last() {
            Some(Frame::Block { block, at }) => match run.flow.blocks[*block].get(*at) {
                Some(node) => self.begin_step(run, outer, node)?,
                None => self.leave_block(run, outer),
            },
            Some(Frame::Repeat { .. }) => self.look_at_until(run, outer)?,
            Some(Frame::Login) => self.check_login_is_over(run, outer)?,
            Some(Frame::Call { .. }) => self.end_call(run)?,
            Some(Frame::Loop(_)) => return self.go_on_in_loop(run, outer),
            None => self.end_well(run, outer),
        }
        Ok(Pace::GoesOn)
    }

    fn leave_block(&mut self, run: &mut Context<'_>, outer: &Outer) {
        self.frames.pop();
        match self.frames.last() {
            // It was a branch of an `if`.
            Some(Frame::Block { .. }) => self.pass_step(run),
            None => self.end_well(run, outer),
            _ => {}
        }
    }

    fn begin_step(&mut self, run: &mut Context<'_>, outer: &Outer, node: &Node) -> Stepped {
        run.notes.push(Note::Began { place: node.place.clone(), op: node.op.clone() });
        if self.must_check_login(run) && self.would_mind_login_page(run, node) {
            return self.check_login(run, outer, Checked::BeforeStep);
        }
        match &node.work {
            Work::Op { params, timeout_ms } => self.begin_op(run, outer, node, params, timeout_ms.as_ref()),
            Work::If { when, .. } => self.look_at(run, outer, "when", when),
            Work::Expect { that, .. } => self.look_at(run, outer, "that", that),
            Work::Repeat { steps, .. } => {
                self.frames.extend([Frame::Repeat { rounds: 0 }, Frame::Block { block: *steps, at: 0 }]);
                Ok(())
            }
            Work::Each(each) => self.begin_loop(run, outer, each),
            Work::Call { steps, inputs, defaults } => self.begin_call(outer, *steps, inputs, defaults),
            Work::Faulty => Err(Error::internal("a flow with a fault was run").into()),
        }
    }

    fn take_answer(&mut self, run: &mut Context<'_>, outer: &Outer, waits: Waits, answer: Answer) -> Stepped {
        self.read_report(run, &waits, &answer);
        if !matches!(waits, Waits::LoginCheck(_)) {
            self.is_failure_told = waits.is_on_timeline() && answer.outcome.is_err();
        }
        let failure = |error: Error| Failure { error, picture: answer.picture.clone() };
        match waits {
            Waits::Step { submits, written } => self.end_op(run, outer, submits, written, answer),
            Waits::Pause => Ok(()),
            Waits::Errand => {
                answer.outcome.map(drop).or_else(|error| if ends_run(&error) { Err(error.into()) } else { Ok(()) })
            }
            Waits::Loaded => {
                answer.outcome.clone().map_err(failure)?;
                self.errands.pop_front();
                Ok(())
            }
            Waits::Condition => self.take_sight(run, outer, answer),
            Waits::LoginCheck(checked) => self.take_login_check(run, outer, checked, answer.outcome),
            Waits::LoginOver => self.take_login_over(run, answer),
            Waits::Repair(failure) => self.take_repair(run, failure, answer),
            Waits::ItemBegun => self.take_item_begun(answer.outcome),
            Waits::RowFound => self.take_row_found(answer.outcome.clone().map_err(failure)),
            Waits::Rows { op, start_url, url_says_all } => {
                self.take_rows(run, outer, op, start_url, url_says_all, answer.outcome.clone().map_err(failure))
            }
            Waits::RowsAgain => self.take_rows_again(run, outer, answer.outcome),
            Waits::Gathered => self.end_loop(run, answer.outcome),
            Waits::ItemStored | Waits::Closed => {
                self.take_wound_up(run, matches!(waits, Waits::Closed), answer.outcome);
                Ok(())
            }
        }
    }

    /// The page may have failed a step only because it wants a login.
    fn fail(&mut self, run: &mut Context<'_>, outer: &Outer, failure: Failure) {
        if !self.must_check_login(run) || self.cannot_go_on_after(&failure.error) {
            return self.repair_or_give_up(run, outer, failure);
        }
        if let Err(failure) = self.check_login(run, outer, Checked::AfterFailure(failure)) {
            self.give_up_step(run, failure);
        }
    }

    fn cannot_go_on_after(&self, error: &Error) -> bool {
        is_final(error) || self.page.as_ref().is_some_and(|page| page.is_lost)
    }

    /// Goes on after the nearest optional step, or else ends the worker.
    pub fn give_up_step(&mut self, run: &mut Context<'_>, Failure { mut error, picture }: Failure) {
        self.add_sites_words(&mut error);
        let is_in_errand = !self.errands.is_empty() && !self.is_in_login();
        let node = self.node(run.flow).filter(|_| !is_in_errand);
        let name = node.and_then(|node| node.name.as_ref());
        if !std::mem::take(&mut self.is_failure_told) {
            self.note_on_timeline(run, Some(&error));
        }
        // A loop has kept its result itself.
        if node.is_some_and(|node| node.each().is_none()) {
            self.keep(run, name, failure_as_result(&error), None);
        }
        let may_go_on = !self.cannot_go_on_after(&error) && !is_in_errand && !self.is_submit_at_stake(node);
        if let Some(depth) = self.nearest_optional(run).filter(|_| may_go_on) {
            self.warn(run, format!("it failed, and the run went on: {error}"));
            self.frames.truncate(depth + 1);
            return self.pass_step(run);
        }
        run.notes.extend(picture.map(|jpeg| Note::Pictured { jpeg, is_of_item: self.item.is_some() }));
        if let Some(node) = node {
            error.message = format!("{} ({}): {}", node.place, node.op, error.message);
        }
        error.result = None;
        self.end_badly(error);
    }

    /// An item that went on after this step's failure would count as done, though its submit may have come to nothing.
    fn is_submit_at_stake(&self, failed: Option<&Node>) -> bool {
        let tells_of_it =
            failed.is_some_and(|node| node.submits == Some(true) || matches!(node.work, Work::Expect { .. }));
        self.item.is_some() && (self.conduct.was_turned_down || (self.conduct.awaits_verdict && tells_of_it))
    }

    /// The frame of the innermost optional step that it is in. A login that fails is never passed over.
    pub fn nearest_optional(&self, run: &Context<'_>) -> Option<usize> {
        let outside_login =
            self.frames.iter().enumerate().rev().take_while(|(_, frame)| !matches!(frame, Frame::Login));
        for (depth, frame) in outside_login {
            if let Frame::Block { block, at } = frame
                && run.flow.blocks[*block].get(*at).is_some_and(|node| node.optional)
            {
                return Some(depth);
            }
        }
        None
    }
}
