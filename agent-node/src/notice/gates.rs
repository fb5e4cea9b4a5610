//! Tells of a gate: the notify topic, the one who asked, the webhook and the audit log.

use super::channels::{News, Notices};
use super::outbox::{Outbox, ReplyKind, text_of};
use super::queue::{IfRefused, Outgoing, Urgency};
use super::webhook::Webhook;
use crate::audit::{Audit, AuditKind, AuditRecord, Metrics};
use crate::gate::{GateLinks, GateRecord};
use crate::store::{Artifacts, Batch};
use crate::{clock, telemetry::Span, telemetry::Traces};
use agent_spi::results::{GateNotice, GateState, InlinePicture, MessageHeaders, MessageType, NodeMessage};
use agent_spi::{ErrorCode, Reply};
use base64::prelude::*;
use serde_json::json;
use std::{sync::Arc, time::Duration};

pub struct GateNotices {
    outbox: Arc<Outbox>,
    webhook: Option<Webhook>,
    notices: Arc<Notices>,
    links: GateLinks,
    artifacts: Artifacts,
    audit: Arc<Audit>,
    metrics: Arc<Metrics>,
    traces: Traces,
}

impl GateNotices {
    pub fn new(
        outbox: Arc<Outbox>,
        webhook: Option<Webhook>,
        notices: Arc<Notices>,
        links: GateLinks,
        artifacts: Artifacts,
        audit: Arc<Audit>,
        (metrics, traces): (Arc<Metrics>, Traces),
    ) -> Self {
        Self { outbox, webhook, notices, links, artifacts, audit, metrics, traces }
    }

    pub async fn opened(&self, gate: &GateRecord) {
        self.audit(gate);
        self.call_person(gate).await;
    }

    pub async fn ended(&self, gate: &GateRecord) {
        self.audit(gate);
        self.trace(gate);
        self.publish(gate).await;
        if let Err(error) = self.notices.withdraw(&gate.owner, &gate.confirm_id) {
            tracing::warn!(%error, "the notice of a gate that has ended could not be withdrawn");
        }
    }

    /// Announces a pending gate on the bus, by the webhook and by `[[notify]]`.
    pub async fn call_person(&self, gate: &GateRecord) {
        if let Some(webhook) = &self.webhook {
            let notice = self.with_link(self.notice(gate));
            webhook.post(&notice);
        }
        if self.notices.is_anyone_told() {
            let news = News::Gate(Box::new(self.with_link(self.notice(gate))));
            if let Err(error) = self.notices.write_with(Batch::default(), &news, &gate.owner) {
                tracing::error!(%error, "the notice of a gate could not be stored");
            }
        }
        self.publish(gate).await;
    }

    /// Sends a gate's NOTIFICATION: whole to the notify topic, and without link and token to the one who asked.
    pub async fn publish(&self, gate: &GateRecord) {
        let mut notice = self.notice(gate);
        if gate.is_pending() {
            notice.screenshot = self.picture(gate);
        }
        let for_requester = self.wrap(gate, &notice);
        let for_all = for_requester.clone().payload(json!(self.with_link(notice)));
        self.send(self.outbox.topics().notify(), &for_all).await;
        if let Some(inbox) = self.requester_inbox(gate) {
            self.send(inbox, &for_requester).await;
        }
    }

    async fn send(&self, topic: String, message: &NodeMessage) {
        let plain = Outgoing::new(topic, text_of(message));
        self.outbox.send(Outgoing { urgency: Urgency::Urgent, if_refused: IfRefused::LeaveOutPicture, ..plain }).await;
    }

    /// Tells the caller whose action was held what became of it. A run tells of its own.
    pub async fn tell_requester(&self, gate: &GateRecord) {
        if gate.action.is_none() || gate.run_id.is_some() {
            return;
        }
        let verdict = if gate.state == GateState::Skipped {
            let declined = ErrorCode::Cancelled.because("the action was declined, and not done; the session goes on");
            Err(declined.showing(&gate.view()))
        } else {
            gate.verdict()
        };
        let reply = Reply::new(verdict, Duration::ZERO);
        self.outbox.reply(&gate.origin, ReplyKind::Status { last: true }, &reply, Urgency::Ordinary).await;
    }

    fn wrap(&self, gate: &GateRecord, notice: &GateNotice) -> NodeMessage {
        let headers = MessageHeaders::default().human_gate("true".to_owned());
        self.outbox.wrap(MessageType::Notification, &gate.origin, headers, json!(notice))
    }

    /// The gate with the node's secrets redacted, and so fit for a webhook too.
    fn notice(&self, gate: &GateRecord) -> GateNotice {
        let notice = GateNotice::default().gate(gate.view_with_picture(&self.artifacts));
        serde_json::from_value(self.wrap(gate, &notice).payload).unwrap_or_default()
    }

    fn with_link(&self, notice: GateNotice) -> GateNotice {
        if !notice.gate.waiting_for_user {
            return notice;
        }
        let id = notice.gate.confirm_id.clone();
        notice.gate_url(self.links.url(&id)).token(self.links.token(&id))
    }

    fn picture(&self, gate: &GateRecord) -> Option<InlinePicture> {
        let base64 = BASE64_STANDARD.encode(gate.jpeg(&self.artifacts)?);
        Some(InlinePicture::default().media_type("image/jpeg").base64(base64))
    }

    fn requester_inbox(&self, gate: &GateRecord) -> Option<String> {
        let caller = &gate.origin.caller;
        let named_caller = (!caller.is_operator()).then_some(&caller.id);
        let requester = gate.origin.agent_id.as_ref().or(named_caller)?;
        let topics = self.outbox.topics();
        Some(topics.agent_inbox(requester)).filter(|inbox| topics.takes_replies(inbox))
    }

    fn trace(&self, gate: &GateRecord) {
        self.traces.add(Span {
            place: gate.origin.span_of(&gate.confirm_id),
            name: format!("gate {}", gate.kind()),
            is_served: false,
            began: clock::system_time(gate.opened_at),
            ended: clock::system_time(gate.decided_at.unwrap_or(gate.opened_at)),
            error: (gate.state == GateState::Timeout).then_some(ErrorCode::GateTimeout),
            attributes: &[
                ("confirm_id", Some(&gate.confirm_id)),
                ("session_id", Some(&gate.session_id)),
                ("outcome", Some(&gate.state.to_string())),
                ("decided_by", gate.decided_by.as_deref()),
            ],
        });
    }

    fn audit(&self, gate: &GateRecord) {
        self.metrics.count_gate(gate.kind(), gate.state);
        tracing::info!(gate = gate.confirm_id, kind = %gate.kind(), state = %gate.state, "gate");
        self.audit.write(AuditRecord {
            kind: AuditKind::Gate,
            caller: Some(gate.decided_by.as_ref().unwrap_or(&gate.origin.caller.id).clone()),
            op: Some(gate.kind().to_string()),
            confirm_id: Some(gate.confirm_id.clone()),
            session_id: Some(gate.session_id.clone()),
            run_id: gate.run_id.clone(),
            request_id: gate.origin.request_id.clone(),
            trace_id: gate.origin.trace_id.clone(),
            url: Some(gate.url.clone()),
            outcome: gate.state.to_string(),
            message: gate.comment.clone(),
            duration_ms: gate.decided_at.map(|at| at.saturating_sub(gate.opened_at)),
            ..AuditRecord::default()
        });
    }
}
