//! `human.request`: calls a person, unless the page shows already what they would be called for.

use super::context::{PageContext, PageOp};
use super::lessons::{begin_lesson, end_lesson};
use super::wait::until_holds;
use crate::session::GateRequest;
use agent_spi::results::{NobodyNeeded, PersonCalled};
use agent_spi::{Result, ops};
use std::time::Duration;

impl PageOp for ops::HumanRequest {
    type Own = PersonCalled;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<PersonCalled> {
        if let Some(until) = &self.until {
            // A ref would mean nothing on a later visit.
            if until.target.reference.is_some() {
                page.step.remove("until");
            }
            let end = page.progress().within(Duration::from_millis(until.target.wait_ms.unwrap_or(0)));
            if until_holds(page.browser, until, end.into()).await? {
                return Ok(PersonCalled::Nobody(NobodyNeeded::default()));
            }
        }
        let asked = GateRequest {
            message: self.message.clone().unwrap_or("A person is needed in this browser".into()),
            phase: self.phase.clone(),
            timeout_seconds: self.timeout_seconds,
            until: self.until.clone(),
            auto: self.auto == Some(true),
            records: self.record == Some(true),
            ..GateRequest::default()
        };
        let records = asked.records;
        if records {
            page.step.leave_out();
            begin_lesson(page).await?;
        }
        let opened = page.services.gates.open(page.turn, page.request, asked).await;
        if records && opened.is_err() {
            end_lesson(page.turn).await;
        }
        let gate = opened?;
        Ok(PersonCalled::Gate(Box::new(gate)))
    }
}
