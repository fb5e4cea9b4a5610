//! A gate as it is stored, and as the protocol shows it.

use crate::request::Origin;
use crate::store::{ArtifactRecord, Artifacts, Index, Record};
use agent_spi::ops::Until;
use agent_spi::results::{Gate, GateKind, GateOption, GateState, HeldAction, Repair};
use agent_spi::{Error, ErrorCode, Reply, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GateRecord {
    pub confirm_id: String,
    pub session_id: String,
    /// The session's owner.
    pub owner: String,
    pub origin: Origin,
    pub run_id: Option<String>,
    pub profile: Option<String>,
    pub phase: Option<String>,
    pub message: String,
    pub until: Option<Until>,
    /// It confirms itself once `until` holds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub auto: bool,
    /// What the person does is noted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub records: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<Repair>,
    /// Set in an approval; a handover has none.
    pub action: Option<HeldAction>,
    pub state: GateState,
    pub opened_at: u64,
    pub expires_at: u64,
    pub url: String,
    pub title: String,
    pub ready_state: String,
    /// The tab that was the active one when it opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tab: Option<u32>,
    /// The artifact that holds its screenshot.
    pub screenshot_id: Option<String>,
    /// The node has restarted since, and has loaded the page again.
    pub reopened: bool,
    pub decided_by: Option<String>,
    pub decided_at: Option<u64>,
    pub comment: Option<String>,
    /// The reply of the approved action, once it is known.
    pub outcome: Option<Reply>,
}

impl Record for GateRecord {
    const KIND: &'static str = "gate";
    fn key(&self) -> String {
        self.confirm_id.clone()
    }
    fn index(&self) -> Index {
        Index {
            at: self.opened_at,
            ended_at: self.decided_at.filter(|_| self.is_over()),
            owner: self.owner.clone(),
            state: Some(self.state.to_string()),
            parent: Some(self.session_id.clone()),
            reference: self.origin.request_id.clone(),
        }
    }
}

pub fn not_found(confirm_id: &str) -> Error {
    ErrorCode::NotFound.because(format!("there is no gate {confirm_id:.120}; the gates op lists them"))
}

impl GateRecord {
    pub fn kind(&self) -> GateKind {
        match (&self.action, &self.repair) {
            (Some(_), _) => GateKind::Approval,
            (_, Some(_)) => GateKind::Repair,
            _ => GateKind::Handover,
        }
    }

    pub fn is_pending(&self) -> bool {
        self.state == GateState::Pending
    }

    /// Whether nothing more will happen: it has ended, and an approved action has its outcome.
    pub fn is_over(&self) -> bool {
        self.view().is_over()
    }

    /// The gate as it is once `by` has ended it.
    pub fn ended(self, state: GateState, by: &str, comment: Option<String>, now: u64) -> Self {
        let comment = comment.map(|comment| format!("{comment:.1000}"));
        Self { state, decided_by: Some(by.into()), decided_at: Some(now), comment, ..self }
    }

    /// What the requester of a held action, or a run that waited here, is told once the gate is over.
    pub fn verdict(&self) -> Result<Value> {
        let by = self.decided_by.as_deref().unwrap_or_default();
        let error = match (self.state, &self.outcome) {
            (GateState::Confirmed, Some(outcome)) => return outcome.clone().into_outcome(),
            (GateState::Timeout, _) => ErrorCode::GateTimeout.because("nobody answered the gate in time"),
            (GateState::Cancelled, _) => ErrorCode::Cancelled.because(format!("{by} cancelled the gate")),
            _ => return Ok(json!(self.view())),
        };
        Err(error.showing(&self.view()))
    }

    fn options(&self) -> Vec<GateOption> {
        let (confirm, skip) = match self.kind() {
            GateKind::Approval => ("Approve and do it", "Do not do it"),
            GateKind::Repair => ("Try the step again", "Let the step fail"),
            _ => ("Done, continue", "Skip this step"),
        };
        let option = |action: &str, label: &str| GateOption::default().action(action).label(label);
        vec![option("confirmed", confirm), option("skipped", skip), option("cancelled", "Stop this session")]
    }

    /// The gate as the protocol shows it, less screenshot, link and token.
    pub fn view(&self) -> Gate {
        Gate::default()
            .confirm_id(&self.confirm_id)
            .session_id(&self.session_id)
            .kind(self.kind())
            .phase(self.phase.clone())
            .message(&self.message)
            .state(self.state)
            .waiting_for_user(self.is_pending())
            .timeout_seconds((self.expires_at - self.opened_at) / 1000)
            .opened_at(self.opened_at)
            .expires_at(self.expires_at)
            .options(self.options())
            .url(&self.url)
            .title(&self.title)
            .ready_state(&self.ready_state)
            .requested_by(&self.origin.caller.id)
            .request_id(self.origin.request_id.clone())
            .run_id(self.run_id.clone())
            .profile(self.profile.clone())
            .trace_id(self.origin.trace_id.clone())
            .conversation_id(self.origin.conversation_id.clone())
            .until(self.until.clone())
            .auto(self.auto.then_some(true))
            .record(self.records.then_some(true))
            .repair(self.repair.clone())
            .held(self.action.clone())
            .reopened(self.reopened.then_some(true))
            .decided_by(self.decided_by.clone())
            .decided_at(self.decided_at)
            .comment(self.comment.clone())
            .outcome(self.outcome.clone())
    }

    fn picture(&self, artifacts: &Artifacts) -> Option<ArtifactRecord> {
        artifacts.get(self.screenshot_id.as_ref()?).ok()?
    }

    /// Its screenshot, while that is kept.
    pub fn jpeg(&self, artifacts: &Artifacts) -> Option<Vec<u8>> {
        artifacts.read(&self.picture(artifacts)?, 0, u64::MAX).ok()
    }

    /// As [`Self::view`], with where its screenshot is.
    pub fn view_with_picture(&self, artifacts: &Artifacts) -> Gate {
        let Some(picture) = self.picture(artifacts) else { return self.view() };
        let picture = artifacts.view(&picture);
        self.view().screenshot_path(picture.path).screenshot_id(picture.artifact_id)
    }
}
