//! Checks and unchecks boxes, radio buttons and switches, by clicking them.

use super::clicks::Clicks;
use super::controls::{Control, Controls};
use crate::engine::calls::Engine;
use crate::wait::changes::Changes;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Check, Click};
use agent_spi::driver::Progress;
use agent_spi::{ErrorCode, Result};
use serde::Deserialize;
use serde_json::json;
use std::time::{Duration, Instant};

const CHECK_FIELDS: &str = "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed]";
/// How long a control may take to show its new state after a click has settled.
const CHANGE_LIMIT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(untagged)]
enum Checked {
    Is(bool),
    Unsure(Unsure),
    Unstated,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unsure {
    Mixed,
    /// A drawn box with no sign of either state. Only the sign that a click brings proves anything.
    Unmarked,
}

pub struct Checks {
    engine: Engine,
    controls: Controls,
    clicks: Clicks,
    changes: Changes,
}

impl Checks {
    pub fn new(engine: &Engine, controls: &Controls, clicks: &Clicks, changes: &Changes) -> Self {
        Self { engine: engine.clone(), controls: controls.clone(), clicks: clicks.clone(), changes: changes.clone() }
    }

    pub async fn check(&self, check: &Permit<'_, Check>) -> Result<()> {
        let control = self.controls.meant_by(&check.element, CHECK_FIELDS).await?;
        let element = &control.element;
        let wanted = Checked::Is(check.checked);
        let mut state = self.engine.call_on(&control.handle, "checked", json!([])).await?;
        let max_clicks = match state {
            Checked::Unsure(Unsure::Unmarked) if check.checked => 1,
            Checked::Unstated | Checked::Unsure(Unsure::Unmarked) => {
                let message = format!("{element} does not say whether it is checked; use click");
                return Err(ErrorCode::NotActionable.because(message).not_retryable());
            }
            Checked::Is(true) if !check.checked && element.role == "radio" => {
                return Err(ErrorCode::ValueRejected.because(format!("{element} is unchecked by checking another one")));
            }
            Checked::Is(_) => 1,
            // The first click may go either way.
            Checked::Unsure(Unsure::Mixed) => 2,
        };
        for _ in 0..max_clicks {
            if state == wanted {
                break;
            }
            let click = check.ask_for_part(Click::on(element.clone())).await?;
            self.clicks.click(&click).await?;
            let Some(now) = self.wait_for_change(&control, state, check.progress()).await? else {
                self.controls.warn_unread();
                return Ok(());
            };
            let has_lost_its_mark = state == Checked::Is(true) && now == Checked::Unsure(Unsure::Unmarked);
            state = if has_lost_its_mark { Checked::Is(false) } else { now };
        }
        if state == wanted {
            return Ok(());
        }
        let still = if check.checked { "not checked" } else { "checked" };
        Err(ErrorCode::ValueRejected.because(format!("{element} was clicked, and is still {still}")))
    }

    /// Returns the state that the control ends in; `None` if it can no longer be read.
    async fn wait_for_change(
        &self,
        control: &Control,
        before: Checked,
        progress: &Progress,
    ) -> Result<Option<Checked>> {
        let end = progress.within(CHANGE_LIMIT);
        while Instant::now() < end {
            let now = self.controls.read_back(control, "checked", json!([])).await?;
            if now.as_ref() != Some(&before) {
                return Ok(now);
            }
            self.changes.next().await;
        }
        Ok(Some(before))
    }
}
