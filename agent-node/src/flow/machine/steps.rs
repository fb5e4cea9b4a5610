//! A step that is an op: ordering it, and taking in what it has done to the page.

use super::orders::{Answer, Note, Task};
use super::repair::{aim_anew, depends_on_values};
use super::worker::{Checked, Context, Failure, Outer, Page, Stepped, Waits, Worker};
use crate::flow::condition::number_from;
use crate::flow::definition::Node;
use crate::flow::expression::{Data, from_json};
use crate::flow::step::{Step, filled, make_exact};
use crate::flow::table_rows::{GIVES_RECORDS, records_of};
use crate::ops::spec;
use agent_spi::ops::{self, Params};
use agent_spi::results::PageReport;
use agent_spi::{Error, ErrorCode, Object};
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;

/// How long an item waits before it asks again for a session or a profile that another has. Each try counts
/// toward the rate of `open`, which its caller's other requests share.
const BUSY_PAUSE: Duration = Duration::from_secs(2);
/// So an item gives up after 30 s, unless another item will make room.
const MAX_BUSY_PAUSES: u32 = 15;
const MAX_ALERTS: usize = 10;
/// These change nothing at a site, unless they send something other than a GET.
const ONLY_LOOK: [&str; 5] =
    [ops::Navigate::NAME, ops::Click::NAME, ops::Download::NAME, ops::Hover::NAME, ops::Scroll::NAME];

impl Worker {
    pub fn begin_op(
        &mut self,
        run: &mut Context<'_>,
        outer: &Outer,
        node: &Node,
        params: &Object,
        timeout_ms: Option<&Value>,
    ) -> Stepped {
        let scope = self.scope(outer);
        let mut params = params.clone();
        if let Some(target) = run.repairs.get(&node.place) {
            aim_anew(&mut params, target);
        }
        if self.would_submit(node) || depends_on_values(&params) {
            params.shift_remove("hints");
        }
        let mut step = Step::new(&node.op, filled(&params, &scope)?)?;
        step.timeout_ms =
            timeout_ms.map(|ms| number_from("timeoutMs", ms, Step::MAX_TIMEOUT_MS, &scope)).transpose()?;
        if self.is_exact(run) && spec(&node.op).is_some_and(|spec| spec.is_on_page()) {
            make_exact(&mut step.call.params);
        }
        if node.is_open() && self.page.is_some() {
            return self.open_again(run, &step);
        }
        let submits = self.would_submit(node);
        if submits && run.is_dry {
            self.end_dry(run, &node.place);
            return Ok(());
        }
        self.note_conduct(run, node, submits);
        let is_used = self.is_result_used(run, node);
        let written = step.call.params.get("records").filter(|_| is_used).cloned();
        let in_ledgers = self.item.iter().map(|item| &item.reference).chain(&outer.in_ledger).filter(|_| submits);
        let task = Task::Perform {
            step,
            session_id: self.session_id(),
            wants_rows: is_used,
            submits: in_ledgers.cloned().collect(),
        };
        self.order(run, task, Waits::Step { submits, written });
        Ok(())
    }

    /// The caller of a stored flow may use any of its results.
    fn is_result_used(&self, run: &Context<'_>, node: &Node) -> bool {
        node.name.as_ref().is_some_and(|name| run.used_names.contains(name) || self.calls().next().is_some())
    }

    pub fn would_submit(&self, node: &Node) -> bool {
        let is_first_action = self.conduct.first_action_submits && self.conduct.submits == 0 && node.is_action();
        node.submits.unwrap_or(is_first_action && !self.is_in_login())
    }

    /// It is noted before the step is done, since the node may stop in the middle of it.
    fn note_conduct(&mut self, run: &mut Context<'_>, node: &Node, submits: bool) {
        self.conduct.submits += u32::from(submits);
        let is_part_of_submit = self.conduct.first_action_submits || node.op == ops::Dialog::NAME;
        let moves_on = node.op == ops::Navigate::NAME || (node.is_action() && !is_part_of_submit);
        self.conduct.awaits_verdict = submits || (self.conduct.awaits_verdict && !moves_on);
        if let Some(page) = self.page.as_mut().filter(|_| node.is_action()) {
            page.alerts.clear();
            page.url_says_all = false;
        }
        if self.item.is_none() && submits {
            run.notes.push(Note::Submitted(true));
        }
        if self.item.is_none() && (submits || (node.is_action() && self.conduct.has_ended_a_loop)) {
            run.notes.push(Note::MayRestart(false));
        }
    }

    /// The last submit has not reached the site, or the site has refused it.
    pub fn take_back_submit(&mut self, run: &mut Context<'_>) {
        self.conduct.submits = self.conduct.submits.saturating_sub(1);
        self.conduct.awaits_verdict = false;
        if self.item.is_none() {
            run.notes.push(Note::Submitted(self.conduct.submits > 0));
        }
    }

    /// Takes in the report on the page that comes with every answer from one.
    pub fn read_report(&mut self, run: &mut Context<'_>, waits: &Waits, answer: &Answer) {
        let result = answer.outcome.as_ref().map_or_else(|error| error.result.as_deref(), Some);
        let report = result.and_then(|result| PageReport::deserialize(result).ok()).unwrap_or_default();
        let is_step = matches!(waits, Waits::Step { .. });
        let opens = is_step && self.page.is_none() && self.node(run.flow).is_some_and(Node::is_open);
        if let Some(session_id) =
            answer.outcome.as_ref().ok().and_then(|opened| opened["sessionId"].as_str()).filter(|_| opens)
        {
            self.page = Some(Page { session_id: session_id.into(), ..Page::default() });
            self.owns_session = true;
            run.notes.push(Note::Opened { session_id: session_id.into(), is_of_item: self.item.is_some() });
        }
        if !matches!(waits, Waits::RowsAgain) {
            report.warnings.iter().for_each(|warning| self.warn(run, warning));
        }
        if !is_step && !report.downloads.is_empty() {
            self.give(run, None, serde_json::json!(report));
        }
        let has_only_fetched = report.requests.iter().all(|request| request.method == "GET");
        self.conduct.has_done_more_than_look |= !has_only_fetched && !self.is_in_login();
        let loads = is_step && self.node(run.flow).is_some_and(|node| node.is_open() || node.op == ops::Navigate::NAME);
        let Some(page) = &mut self.page else { return };
        page.is_lost |= answer.is_session_lost;
        let Some(shown) = report.page else { return };
        if page.url.as_ref() != Some(&shown.url) {
            let document = document_of(&shown.url);
            let is_new_document = page.url.as_deref().map(document_of) != Some(document);
            page.url_says_all = has_only_fetched && is_new_document && (loads || document.contains('?'));
        }
        page.url = Some(shown.url);
        page.has_dialog = report.dialog.is_some();
        page.is_logged_in = false;
        page.alerts.extend(report.alerts);
        page.alerts.truncate(MAX_ALERTS);
    }

    pub fn end_op(
        &mut self,
        run: &mut Context<'_>,
        outer: &Outer,
        submits: bool,
        written: Option<Value>,
        answer: Answer,
    ) -> Stepped {
        let Some(node) = self.node(run.flow) else { return Ok(()) };
        let has_entered = node.is_action() && !ONLY_LOOK.contains(&node.op.as_str());
        self.conduct.has_done_more_than_look |= has_entered && !self.is_in_login();
        self.conduct.has_entered |= has_entered && !self.is_in_login();
        let is_declined = answer.was_skipped && !answer.has_acted;
        self.conduct.was_turned_down |= is_declined && submits;
        let waited = std::mem::take(&mut self.waits_for_room);
        let may_wait = node.is_open() && self.item.is_some() && waited < MAX_BUSY_PAUSES;
        if submits && (is_declined || (answer.outcome.is_err() && !answer.has_acted)) {
            self.take_back_submit(run);
        }
        let result = match answer.outcome {
            Err(error) if may_wait && is_busy(&error) => {
                self.waits_for_room = if outer.has_busy_sibling { 1 } else { waited + 1 };
                self.order(run, Task::Pause(BUSY_PAUSE), Waits::Pause);
                return Ok(());
            }
            Err(error) => {
                let has_no_element = matches!(error.code, ErrorCode::ElementNotFound | ErrorCode::AmbiguousTarget);
                self.is_stuck =
                    has_no_element && !answer.has_acted && (node.is_action() || node.op == ops::ExtractText::NAME);
                return Err(Failure { error, picture: answer.picture });
            }
            // An item that went on without it would count as done.
            Ok(_) if is_declined && (submits || self.item.is_some()) => {
                return Err(ErrorCode::PolicyDenied
                    .because("the person did not approve it, so it was not done")
                    .into());
            }
            Ok(result) => result,
        };
        self.note_repaired(run, node);
        if answer.was_skipped {
            self.warn(run, "the person skipped this step");
        }
        if submits || answer.was_approved {
            self.warn_of_refusal(run, &result, answer.was_approved);
        }
        let is_used = self.is_result_used(run, node);
        let read = || records_of(&result).map(Data::from);
        let records = (is_used && GIVES_RECORDS.contains(&node.op.as_str()))
            .then(|| written.as_ref().map(from_json).or_else(read));
        self.keep(run, node.name.as_ref(), result, records.flatten());
        // What was read or submitted may have met the login page instead.
        let has_read = !node.is_action() && self.would_mind_login_page(run, node);
        if self.must_check_login(run) && (submits || has_read) {
            return self.check_login(run, outer, Checked::AfterStep);
        }
        self.pass_step(run);
        Ok(())
    }

    /// A click succeeds whatever the site answers. Its words are told only to a person who has vouched for the step.
    fn warn_of_refusal(&self, run: &mut Context<'_>, result: &Value, was_approved: bool) {
        let report = PageReport::deserialize(result).unwrap_or_default();
        for refused in report.refused_requests() {
            self.warn(run, format!("the site has answered with an error: {refused}"));
        }
        if was_approved && !report.alerts.is_empty() {
            self.warn(run, format!("it was approved, and the site says: {:.1000}", report.alerts.join(" | ")));
        }
    }

    /// A record that a site refuses is told in the site's own words.
    pub fn add_sites_words(&mut self, error: &mut Error) {
        let Some(page) = &self.page else { return };
        let is_wanted = self.item.is_some() || self.conduct.submits > 0 || error.code == ErrorCode::ExpectationFailed;
        let untold: Vec<_> =
            page.alerts.iter().filter(|alert| !error.message.contains(*alert)).map(String::as_str).collect();
        if is_wanted && !untold.is_empty() {
            error.message += &format!("; the site says: {:.1000}", untold.join(" | "));
        }
    }
}

fn document_of(url: &str) -> &str {
    url.split_once('#').map_or(url, |(document, _)| document)
}

fn is_busy(error: &Error) -> bool {
    matches!(error.code, ErrorCode::ProfileBusy | ErrorCode::QuotaExceeded)
}
