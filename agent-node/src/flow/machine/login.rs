//! Notices that a page wants a login, has the login's steps done, and starts the item or the flow again.

use super::advancing::ends_run;
use super::items::addresses_to_load;
use super::orders::{Answer, Note, Task};
use super::steering::condition_from;
use super::worker::{Checked, Context, Errand, Failure, Frame, Outer, Stepped, Waits, Worker};
use crate::flow::definition::{Node, Over, Work};
use crate::flow::step::Step;
use crate::ops::{Probe, Sight, spec};
use agent_spi::ops::{self, Params};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;

/// How often one item, or the flow outside its loops, may have to log in.
const MAX_LOGINS: u8 = 3;
/// How long the login page may stay once the login's steps are done.
const LEAVING: Duration = Duration::from_secs(5);
/// These work on the login page as on any other.
const INDIFFERENT: [&str; 3] = [ops::Navigate::NAME, ops::Dialog::NAME, ops::HumanRequest::NAME];

fn holds_in(result: &Value) -> bool {
    Sight::deserialize(result).is_ok_and(|sight| sight.holds)
}

impl Worker {
    pub fn must_check_login(&self, run: &Context<'_>) -> bool {
        let may_want_one = self.page.as_ref().is_some_and(|page| !page.is_logged_in && !page.is_lost);
        run.flow.login.is_some() && may_want_one && !self.is_in_login()
    }

    pub fn would_mind_login_page(&self, run: &Context<'_>, node: &Node) -> bool {
        match &node.work {
            Work::Op { .. } => {
                spec(&node.op).is_some_and(|spec| spec.is_on_page()) && !INDIFFERENT.contains(&node.op.as_str())
            }
            Work::If { when: condition, .. } | Work::Expect { that: condition, .. } => condition.is_object(),
            Work::Each(each) => matches!(each.over, Over::Rows { .. }) || !run.flow.opens_for_each(each),
            Work::Repeat { .. } | Work::Call { .. } | Work::Faulty => false,
        }
    }

    fn login_probe(&self, run: &Context<'_>, outer: &Outer) -> Result<Probe> {
        let login = run.flow.login.as_ref().ok_or_else(|| Error::internal("the flow has no login"))?;
        let mut probe = Probe::of(condition_from(&login.when, &self.scope(outer), false)?);
        probe.wait = Duration::ZERO;
        Ok(probe)
    }

    pub fn check_login(&mut self, run: &mut Context<'_>, outer: &Outer, checked: Checked) -> Stepped {
        let probe = self.login_probe(run, outer)?;
        self.order_probe(run, probe, Waits::LoginCheck(checked))
    }

    /// A page that cannot be looked at, as behind a dialog, is left for the step itself to find fault with.
    pub fn take_login_check(
        &mut self,
        run: &mut Context<'_>,
        outer: &Outer,
        checked: Checked,
        outcome: Result<Value>,
    ) -> Stepped {
        if let Some(page) = &mut self.page {
            page.is_logged_in = true;
        }
        match (outcome, checked) {
            (Err(error), _) if ends_run(&error) => return Err(error.into()),
            (Ok(result), _) if holds_in(&result) => return self.begin_login(run),
            (_, Checked::BeforeStep) => {}
            (_, Checked::AfterStep) => self.pass_step(run),
            (_, Checked::AfterFailure(failure)) => self.repair_or_give_up(run, outer, failure),
        }
        Ok(())
    }

    fn begin_login(&mut self, run: &mut Context<'_>) -> Stepped {
        let conduct = &self.conduct;
        let has_only_looked = conduct.first_action_submits && !conduct.has_done_more_than_look;
        if conduct.submits > 0 && !has_only_looked {
            let message = "the site asked for a login after a step that submits, which it may or may not have taken";
            return Err(ErrorCode::OutcomeUnknown.because(message).into());
        }
        if conduct.submits > 0 {
            self.warn(run, "the site asked for a login. Only pages had been fetched, so the item began again");
            self.take_back_submit(run);
        }
        self.is_stuck = false;
        self.logins += 1;
        self.frames.push(Frame::Login);
        if self.logins > MAX_LOGINS {
            let message = format!("the site asks for a login again, after {MAX_LOGINS} that seemed to succeed");
            return Err(ErrorCode::ExpectationFailed.because(message).into());
        }
        if let Some(page) = &mut self.page {
            page.login_url.clone_from(&page.url);
        }
        self.frames.extend(run.flow.login.as_ref().map(|login| Frame::Block { block: login.steps, at: 0 }));
        Ok(())
    }

    pub fn check_login_is_over(&mut self, run: &mut Context<'_>, outer: &Outer) -> Stepped {
        let mut probe = self.login_probe(run, outer)?.expected();
        probe.is_reversed = true;
        probe.wait = LEAVING;
        self.order_probe(run, probe, Waits::LoginOver)
    }

    pub fn take_login_over(&mut self, run: &mut Context<'_>, answer: Answer) -> Stepped {
        if let Err(mut error) = answer.outcome {
            if error.code == ErrorCode::ExpectationFailed {
                error.message = "the login's steps were done, and login.when still holds".into();
            }
            return Err(Failure { error, picture: answer.picture });
        }
        self.start_again(run);
        Ok(())
    }

    /// Goes back to its first step, and to the page that this needs.
    pub fn start_again(&mut self, run: &mut Context<'_>) {
        self.frames = vec![Frame::Block { block: self.block, at: 0 }];
        self.shortfall = None;
        self.loops_begun.clear();
        self.conduct.has_ended_a_loop = false;
        self.conduct.was_turned_down = false;
        self.errands.clear();
        match &self.item {
            Some(_) if self.owns_session => {}
            Some(item) if item.row.is_some() => self.errands.push_back(Errand::FindRow),
            Some(_) => self.go_to_start(run),
            None => run.notes.push(Note::Reached(0)),
        }
    }

    /// In place of an `open` that has been done: loads its page again, unless that is the login page itself.
    pub fn open_again(&mut self, run: &mut Context<'_>, open: &Step) -> Stepped {
        let canonical = |url: &Value| url::Url::parse(url.as_str()?).ok().map(String::from);
        let login_url = self.page.as_ref().and_then(|page| page.login_url.clone());
        let url = open.call.params.get("url").and_then(canonical).filter(|url| Some(url) != login_url.as_ref());
        let mut addresses = url.iter().flat_map(|url| addresses_to_load(url));
        let Some(url) = addresses.next() else {
            self.pass_step(run);
            return Ok(());
        };
        self.errands.extend(addresses.map(Errand::Load));
        let mut step = Step::new(ops::Navigate::NAME, Object::from_iter([("url".into(), url.into())]))?;
        step.timeout_ms = open.timeout_ms;
        let task = Task::Perform { step, session_id: self.session_id(), wants_rows: false, submits: Vec::new() };
        self.order(run, task, Waits::Step { submits: false, written: None });
        Ok(())
    }
}
