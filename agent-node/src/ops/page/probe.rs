//! Whether a flow's condition holds on the page.

use super::context::PageContext;
use super::wait::holds_now;
use agent_spi::driver::Scope;
use agent_spi::ops::{Budget, Condition, Visibility};
use agent_spi::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tokio::time::Instant;

pub struct Probe {
    pub condition: Condition,
    /// It holds when the condition does not.
    pub is_reversed: bool,
    /// It is an error if it does not hold.
    pub is_expected: bool,
    /// If this holds, the other is waited for no longer.
    pub instead: Option<Condition>,
    pub wait: Duration,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Sight {
    pub holds: bool,
    pub holds_instead: bool,
}

fn in_words(condition: &Condition) -> String {
    match (&condition.url, condition.state) {
        (Some(part), _) => format!("a URL with {part:.200?}"),
        (None, Visibility::Hidden) => format!("{} to be hidden", condition.target),
        (None, _) => format!("{} to be visible", condition.target),
    }
}

/// The text of what a condition names, if it names something that has any.
async fn text_of(page: &PageContext<'_>, condition: &Condition) -> Option<String> {
    let mut target = condition.target.given()?.clone();
    target.nth.get_or_insert(0);
    target.wait_ms = Some(0);
    let element = page.browser.resolve(&target, page.progress()).await.ok()?;
    let text = page.browser.text(Scope::Element(&element), &Budget::default()).await.ok()?.text;
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

impl Probe {
    /// It looks once, unless the condition has a `waitMs`.
    pub fn of(condition: Condition) -> Self {
        let wait = Duration::from_millis(condition.target.wait_ms.unwrap_or(0));
        Self { condition, is_reversed: false, is_expected: false, instead: None, wait }
    }

    #[must_use]
    pub fn expected(self) -> Self {
        Self { is_expected: true, wait: self.condition.target.wait(), ..self }
    }

    pub(super) async fn look(&self, page: &PageContext<'_>) -> Result<Sight> {
        let end = Instant::from(page.progress().within(self.wait));
        loop {
            let sight = self.look_once(page).await?;
            let is_settled = sight.holds || sight.holds_instead || Instant::now() >= end;
            if is_settled && self.is_expected && !sight.holds {
                return Err(self.unmet(page, &sight).await.showing(&sight));
            }
            if is_settled {
                return Ok(sight);
            }
            page.browser.changed(end - Instant::now()).await;
            // It fails once the browser has died.
            page.session.browser()?;
        }
    }

    /// Where both hold, one is left over from before, so neither says what the site has done.
    async fn look_once(&self, page: &PageContext<'_>) -> Result<Sight> {
        let holds = holds_now(page.browser, &self.condition).await? != self.is_reversed;
        let Some(instead) = &self.instead else { return Ok(Sight { holds, holds_instead: false }) };
        let holds_instead = holds_now(page.browser, instead).await?;
        // "Saved, no. 17" is no refusal, though it is in an alert and is not just "Saved".
        let may_hold = holds || (holds_instead && holds_now(page.browser, &self.loosened()).await?);
        Ok(Sight { holds: holds && !holds_instead, holds_instead: holds_instead && !may_hold })
    }

    fn loosened(&self) -> Condition {
        let mut loose = self.condition.clone();
        loose.target.exact = None;
        loose
    }

    async fn unmet(&self, page: &PageContext<'_>, sight: &Sight) -> Error {
        let wanted = in_words(&self.condition);
        let message = match &self.instead {
            Some(instead) if sight.holds_instead => {
                format!(
                    "the site has refused it: {:.1000}",
                    text_of(page, instead).await.unwrap_or_else(|| in_words(instead))
                )
            }
            Some(_) if holds_now(page.browser, &self.condition).await == Ok(true) => {
                "both that and refused hold".into()
            }
            _ => format!("waited {} ms for {wanted}{}", self.wait.as_millis(), self.near_miss(page).await),
        };
        ErrorCode::ExpectationFailed.because(message)
    }

    /// A loop takes whole matches only, which its author may not have had in mind.
    async fn near_miss(&self, page: &PageContext<'_>) -> String {
        let is_exact = self.condition.target.exact == Some(true) && self.condition.state == Visibility::Visible;
        match text_of(page, &self.loosened()).await.filter(|_| is_exact) {
            Some(text) => format!("; only {text:.200?} is there, which exact: false would take"),
            None => String::new(),
        }
    }
}
