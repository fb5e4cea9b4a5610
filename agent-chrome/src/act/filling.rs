//! Fills whatever takes a value: the fast way if that holds, and else by keys or by the control's own popup.

use super::controls::{Control, Controls};
use super::fields::{Fields, Filled};
use super::jobs::{Job, Jobs};
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Fill;
use agent_spi::{Error, ErrorCode, Result};
use serde_json::json;

const TEXT_FIELDS: &str = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";

pub struct Filling {
    controls: Controls,
    fields: Fields,
    jobs: Jobs,
}

impl Filling {
    pub fn new(controls: &Controls, fields: &Fields, jobs: &Jobs) -> Self {
        Self { controls: controls.clone(), fields: fields.clone(), jobs: jobs.clone() }
    }

    /// Returns what the field then holds, unless it is a secret.
    pub async fn fill(&self, fill: &Permit<'_, Fill>) -> Result<Option<String>> {
        let field = if fill.element.takes_text {
            self.controls.of(&fill.element)?
        } else {
            self.controls.meant_by(&fill.element, TEXT_FIELDS).await?
        };
        if field.element.reference == fill.element.reference {
            return self.fill_field(&field, fill).await;
        }
        let part = Fill::new(field.element.clone(), fill.text.clone(), fill.secret, fill.commit);
        self.fill_field(&field, &fill.ask_for_part(part).await?).await
    }

    async fn fill_field(&self, field: &Control, fill: &Permit<'_, Fill>) -> Result<Option<String>> {
        match self.fields.fill_if_plain(field, fill).await {
            Ok(Filled::Holding(value)) => Ok(value),
            Ok(Filled::NotPlain) => Ok(self.jobs.run(fill, field, &Job::Fill { text: fill.text.clone() }).await?.value),
            Err(rejection) if rejection.code == ErrorCode::ValueRejected => self.retype(field, fill, rejection).await,
            Err(error) => Err(error),
        }
    }

    async fn retype(&self, field: &Control, fill: &Permit<'_, Fill>, rejection: Error) -> Result<Option<String>> {
        if self.controls.read_back(field, "mayNeedKeys", json!([fill.text])).await? != Some(true) {
            return Err(rejection);
        }
        match self.jobs.run(fill, field, &Job::Retype { text: fill.text.clone(), commit: fill.commit }).await {
            Ok(outcome) => Ok(outcome.value),
            Err(error) if error.code == ErrorCode::NotActionable => Err(rejection),
            Err(error) => Err(error),
        }
    }
}
