//! Holds an op that a confirm rule covers, and runs it again once a person has approved.

use super::attempt::{attempt, finish};
use crate::gate::gist_of;
use crate::ops::accounts::Finished;
use crate::ops::page::context::{AnyPageOp, PageServices};
use crate::policy::{ActionGuard, Approval, Authority, Egress};
use crate::request::{Origin, Request, StepOf, TimeLimit};
use crate::session::{GateRequest, HeldOp, Session, Turn};
use crate::telemetry::TracePlace;
use agent_spi::driver::Element;
use agent_spi::results::HeldAction;
use agent_spi::{Call, ErrorCode, Result};
use async_trait::async_trait;
use serde_json::Value;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, sleep_until};

const LOOK_LIMIT: Duration = Duration::from_secs(2);

struct Held {
    op: Arc<dyn AnyPageOp>,
    approval: Approval,
    services: PageServices,
    origin: Origin,
    call: Call,
    /// How long its request asked for.
    limit: Duration,
    run_id: Option<String>,
}

/// The held op in words, without the session's secrets.
fn describe(op: &str, approval: &Approval, egress: &Egress) -> HeldAction {
    let shown = |text: String| format!("{:.2000}", egress.redacted(text));
    let scene = approval.scene();
    let element = scene.elements.first().map(|element| shown(format!("{} \"{}\"", element.role, element.name)));
    let fields = scene.reaches.first().map(|reach| reach.form.clone()).unwrap_or_default();
    let form: Vec<_> = fields.into_iter().map(|(name, value)| (shown(name), shown(value))).collect();
    HeldAction::default()
        .op(op)
        .element(element)
        .detail(approval.detail().map(shown))
        .form(form)
        .in_row(scene.reaches.first().is_some_and(|reach| reach.in_row).then_some(true))
        .opened_from(scene.reaches.first().and_then(|reach| reach.opened_from.clone()).map(shown))
        .around(scene.text_around().map(shown))
}

/// Opens a gate for the op, and fails with `APPROVAL_REQUIRED`.
pub async fn hold(
    op: Arc<dyn AnyPageOp>,
    approval: Approval,
    services: &PageServices,
    request: &Request,
    turn: &Turn,
) -> Result<Value> {
    let action = describe(op.name(), &approval, turn.session().egress());
    let gist = Some(gist_of(&action)).filter(|gist| !gist.is_empty());
    let action = action.gist(gist);
    let words: Vec<_> =
        [Some(action.op.clone()), action.element.clone(), action.detail.clone()].into_iter().flatten().collect();
    let held = Held {
        op,
        approval,
        services: services.clone(),
        origin: request.origin().clone(),
        call: request.call().clone(),
        limit: request.limit().duration(),
        run_id: request.run_id(),
    };
    let asked = GateRequest {
        message: format!("{} asks to {:.300}", request.caller().id, words.join(" ")),
        phase: Some("approval".into()),
        held: Some((Box::new(held), action)),
        ..GateRequest::default()
    };
    let gate = services.gates.open(turn, request, asked).await?;
    let message = format!(
        "a [policy] confirm rule covers this, so it was not done; a person has been asked at gate {}, and a TASK_STATUS will tell the outcome",
        gate.confirm_id
    );
    Err(ErrorCode::ApprovalRequired.because(message).showing(&gate))
}

async fn modals_of(session: &Session) -> Vec<String> {
    let Ok(browser) = session.browser() else { return Vec::new() };
    tokio::time::timeout(LOOK_LIMIT, browser.modals()).await.unwrap_or_default()
}

impl Held {
    /// Runs the op under its approval. If nothing has been sent by `begin_by`, nothing ever is.
    async fn run_approved(&self, request: &Request, turn: &mut Turn, begin_by: Instant) -> Result<Value> {
        let session = turn.session().clone();
        let authority = Authority::Approved { approval: Box::new(self.approval.clone()), begin_by };
        let guard =
            ActionGuard::new(request.admission(), self.op.name(), session.egress(), session.browser()?, authority);
        let modals_before = modals_of(&session).await;
        let too_late = async {
            sleep_until(begin_by).await;
            if guard.has_begun() {
                std::future::pending::<()>().await;
            }
        };
        let outcome = tokio::select! {
            biased;
            () = too_late => return Err(Approval::too_late()),
            outcome = session.bounded(request, attempt(&*self.op, &self.services, request, turn, &guard)) => outcome,
        };
        let lost_its_element = |error: &agent_spi::Error| {
            use ErrorCode::{AmbiguousTarget, DialogOpen, ElementNotFound, StaleRef};
            matches!(error.code, ElementNotFound | AmbiguousTarget | StaleRef | DialogOpen) && !guard.has_begun()
        };
        let outcome = outcome.map_err(|error| if lost_its_element(&error) { Approval::void() } else { error });
        // Such as "Are you sure?": the approver must not take the action for finished.
        for modal in modals_of(&session).await.into_iter().filter(|modal| !modals_before.contains(modal)) {
            turn.workspace().warnings.push(format!("the page has opened a dialog, which may ask for more: {modal}"));
        }
        finish(outcome, &self.services, request, turn).await
    }
}

#[async_trait]
impl HeldOp for Held {
    fn element(&self) -> Option<Element> {
        self.approval.scene().elements.first().cloned()
    }

    async fn run(self: Box<Self>, turn: &mut Turn, approver: TimeLimit, answer_by: Instant) -> Result<Value> {
        let began = Instant::now();
        let admission = turn.session().egress().policy().admit_again(&self.origin.caller, &self.call.op)?;
        // It must begin while both requests would still wait, and may then take as long as either has asked for.
        let begin_by = answer_by.min(began + self.limit);
        let limit = match approver {
            TimeLimit::Given(given) => given.max(self.limit),
            TimeLimit::Default(_) => self.limit,
        };
        // No table is ever held, so it does not matter here what the run does with rows and files.
        let run = self.run_id.clone().map(|run_id| StepOf {
            run_id,
            wants_rows: false,
            will_deliver: false,
            report: Box::new(drop),
        });
        let origin = Origin { span: self.origin.span.as_ref().map(TracePlace::new_child), ..self.origin.clone() };
        let request = Request::new(admission, origin, self.call.clone(), TimeLimit::Given(limit), run);
        let outcome = self.run_approved(&request, turn, begin_by).await;
        self.services.accounts.write(Finished {
            origin: request.origin(),
            call: Some(&self.call),
            request: Some(&request),
            outcome: &outcome,
            took: began.elapsed(),
            replayed: false,
            is_step: true,
        });
        outcome
    }
}
