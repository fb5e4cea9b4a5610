//! A gate, as replies and notifications show it.

use crate::ops::Until;
use crate::{Reply, Target};

states! { GateState in "SCREAMING_SNAKE_CASE" { Pending, Confirmed, Skipped, Cancelled, Timeout } }

states! {
    /// A `handover` gives a person the browser; an `approval` holds one action; at a `repair` they point at what a step has not found.
    GateKind in "lowercase" { Handover, Approval, Repair }
}

results! {
    /// A call for a person.
    pub struct Gate {
        confirm_id: String,
        session_id: String,
        kind: GateKind,
        message: String,
        state: GateState,
        waiting_for_user: bool,
        timeout_seconds: u64,
        opened_at: u64,
        expires_at: u64,
        options: Vec<GateOption>,
        url: String,
        title: String,
        ready_state: String,
        requested_by: String,
    }
    optional {
        phase: String,
        request_id: String,
        run_id: String,
        profile: String,
        trace_id: String,
        conversation_id: String,
        until: Until,
        /// The gate confirms itself once `until` holds.
        auto: bool,
        /// What the person does is noted.
        record: bool,
        /// The step that is stuck.
        repair: Repair,
        /// The action to approve.
        held: HeldAction,
        /// The page was loaded anew, after a restart.
        reopened: bool,
        decided_by: String,
        decided_at: u64,
        comment: String,
        /// The reply of the approved action, once it is known.
        outcome: Reply,
        screenshot_path: String,
        screenshot_id: String,
    }

    /// A step that has not found its element.
    pub struct Repair {
        place: String,
        op: String,
        #[schemars(with = "crate::Object")]
        target: Target,
        submits: bool,
    }
    optional {
        /// A target for what the person has pointed at.
        #[schemars(with = "Option<crate::Object>")]
        pointed: Target,
    }

    /// An answer that a gate takes.
    pub struct GateOption {
        action: String,
        label: String,
    }

    /// An action that waits for approval, as the person is shown it.
    pub struct HeldAction {
        op: String,
        element: Option<String>,
        /// The key, option, URL or script that goes with the op.
        detail: Option<String>,
        /// The name and value of each field in the element's form.
        form: Vec<(String, String)>,
    }
    optional {
        /// The page's text around the element.
        around: String,
        /// The element lies in one row of many, whose text `around` is.
        in_row: bool,
        /// The element lies in a modal dialog, which a click in the row with this text has opened.
        opened_from: String,
        /// A line that tells it from others, such as its amount and payee.
        gist: String,
    }

    /// The payload of a `NOTIFICATION`.
    pub struct GateNotice {
        #[serde(flatten)]
        gate: Gate,
    }
    optional {
        /// The link and its token, on the notify topic only.
        gate_url: String,
        token: String,
        screenshot: InlinePicture,
    }

    pub struct InlinePicture {
        media_type: String,
        base64: String,
    }
}

impl Gate {
    /// Its message, and after that of an approval the gist, for a list or a chat.
    pub fn in_a_line(&self) -> String {
        let gist = self.held.as_ref().and_then(|held| held.gist.as_ref());
        gist.map_or_else(|| self.message.clone(), |gist| format!("{}: {gist}", self.message))
    }

    /// Whether nothing more will happen: it has ended, and an approved action has its outcome.
    pub fn is_over(&self) -> bool {
        match (self.state, self.kind) {
            (GateState::Pending, _) => false,
            (GateState::Confirmed, GateKind::Approval) => self.outcome.is_some(),
            _ => true,
        }
    }
}
