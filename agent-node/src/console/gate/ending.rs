//! What has come of a gate, as everyone who holds its link reads it.

use crate::console::visit::Visit;
use crate::gate::GateRecord;
use crate::policy::Approval;
use agent_spi::results::{GateState, PageReport};
use agent_spi::{ErrorCode, Reply};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Ending {
    pub state: GateState,
    /// False while an approved action is being done.
    pub over: bool,
    pub text: &'static str,
    /// The site's own words, and errors.
    pub details: Vec<String>,
}

fn of_approved(outcome: &Reply, v: &Visit) -> (&'static str, Vec<String>) {
    let report = PageReport::deserialize(&outcome.result).unwrap_or_default();
    let mut details = Vec::new();
    let text = match (outcome.clone().into_outcome(), &report.dialog) {
        (Err(error), _) => {
            let text = if Approval::was_not_done(&error) {
                v.t("Approved, but not done: the page had changed, or was not ready.")
            } else if matches!(
                error.code,
                ErrorCode::OutcomeUnknown | ErrorCode::Timeout | ErrorCode::SessionFrozen | ErrorCode::BrowserCrashed
            ) {
                v.t("Approved. Nobody knows whether the site has taken it: look there.")
            } else {
                v.t("Approved, but the action has failed.")
            };
            details.push(error.message);
            text
        }
        (Ok(_), Some(dialog)) => {
            details.push(dialog.message.clone());
            v.t("Approved, but not finished: the site has asked this, and was not answered yet.")
        }
        (Ok(_), None) if report.refused_requests().next().is_some() => {
            details.extend(report.refused_requests());
            v.t("Approved and sent, but the site has answered with an error.")
        }
        (Ok(_), None) if !report.warnings.is_empty() => {
            details.extend(report.warnings);
            v.t("Approved and tried, but it may not have gone through:")
        }
        (Ok(_), None) if report.alerts.is_empty() => {
            v.t("Approved and carried out on the page. No message from the site was seen; look there to be sure.")
        }
        (Ok(_), None) => v.t("Approved and tried. Read what the site says:"),
    };
    details.extend(report.alerts);
    (text, details)
}

impl Ending {
    pub fn of(gate: &GateRecord, is_frozen: bool, v: &Visit) -> Self {
        let is_approval = gate.action.is_some();
        let (text, mut details) = match (gate.state, &gate.outcome) {
            (GateState::Confirmed, Some(outcome)) => of_approved(outcome, v),
            (state, _) => (Self::in_words(state, is_approval, is_frozen, v), Vec::new()),
        };
        if is_frozen && gate.state != GateState::Cancelled {
            details.push(v.t("The session was stopped after that, which undoes nothing.").into());
        }
        Self { state: gate.state, over: gate.is_over(), text, details }
    }

    fn in_words(state: GateState, is_approval: bool, is_frozen: bool, v: &Visit) -> &'static str {
        match state {
            GateState::Confirmed if is_approval => v.t("Approved. It is being done…"),
            GateState::Confirmed if is_frozen => v.t("Confirmed."),
            GateState::Confirmed => v.t("Confirmed. The job goes on; you can close this page."),
            GateState::Skipped if is_approval => v.t("Declined. It was not done."),
            GateState::Skipped => v.t("Skipped. The job goes on without this step."),
            GateState::Timeout => v.t("The time ran out before anyone answered."),
            _ => v.t("Stopped. The job does not go on."),
        }
    }
}
