//! Fills text fields, and reads each back.

use super::controls::{Control, Controls};
use crate::engine::answers::{Described, PageState, Ready};
use crate::engine::calls::Engine;
use crate::input::send::Input;
use crate::state::tracker::Tracker;
use crate::wait::active_page::note_settled;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::browser::gesture::Fill;
use agent_spi::browser::{Clearance, Permit};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use std::time::Duration;

const TEXT_FIELDS: &str = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";

/// A field that has the focus, with its content selected.
#[derive(Deserialize)]
struct Begun {
    /// False if the engine has set the value itself, as it does for a date field.
    #[serde(rename = "type")]
    needs_typing: bool,
}

/// A field as it was left.
#[derive(Deserialize)]
struct Ended {
    /// What it held just before, if that is what was typed.
    early: Option<String>,
    /// What it held just after, if that is what was typed.
    held: Option<Held>,
    page: PageState,
}

/// What a field holds after typing.
#[derive(Default, Deserialize)]
struct Held {
    /// Missing for a secret.
    value: Option<String>,
    dropped: Option<Dropped>,
}

/// The start of a range, which the page dropped when this field, its end, was filled.
#[derive(Deserialize)]
struct Dropped {
    field: Described,
    typed: String,
}

#[derive(Clone)]
pub struct Fields {
    tracker: Tracker,
    input: Input,
    engine: Engine,
    controls: Controls,
    changes: Changes,
    settling: Settling,
}

impl Fields {
    pub fn new(
        tracker: &Tracker,
        input: &Input,
        engine: &Engine,
        controls: &Controls,
        changes: &Changes,
        settling: &Settling,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            input: input.clone(),
            engine: engine.clone(),
            controls: controls.clone(),
            changes: changes.clone(),
            settling: settling.clone(),
        }
    }

    /// Returns what the field then holds, unless it is a secret.
    pub async fn fill(&self, fill: &Permit<'_, Fill>) -> Result<Option<String>> {
        let field = if fill.element.takes_text {
            self.controls.of(&fill.element)?
        } else {
            self.controls.meant_by(&fill.element, TEXT_FIELDS).await?
        };
        let held = if field.element.reference == fill.element.reference {
            self.type_into(&field, fill).await?
        } else {
            let part = Fill::new(field.element.clone(), fill.text.clone(), fill.secret, fill.commit);
            self.type_into(&field, &fill.ask_for_part(part).await?).await?
        };
        match held.dropped {
            Some(dropped) => self.retype_range_start(&field, dropped, fill).await,
            None => Ok(held.value),
        }
    }

    /// Types into a drop-down's search field, and stays in it. Returns false if it takes no typing.
    pub async fn type_search(&self, field: &Control, search: &Permit<'_, Fill>) -> Result<bool> {
        let Ready::Yes(Begun { needs_typing: true }) = self.begin(field, search).await? else { return Ok(false) };
        let clearance = self.clear_for_typing(field, search).await?;
        self.tracker.begin_input(search.progress());
        self.input.text(&clearance, &search.text).await?;
        self.engine.call_on::<IgnoredAny>(&field.handle, "endFill", json!([false, search.text])).await?;
        Ok(true)
    }

    /// Returns what the range's `end` then holds.
    async fn retype_range_start(
        &self,
        end: &Control,
        dropped: Dropped,
        fill: &Permit<'_, Fill>,
    ) -> Result<Option<String>> {
        let start = self.controls.described(&end.handle.world, dropped.field);
        let retype = fill.ask_for_part(Fill::new(start.element.clone(), dropped.typed, false, true)).await?;
        let retyped = self.type_into(&start, &retype).await;
        let held = self.controls.read_back::<Held>(end, "readBack", json!([fill.text])).await;
        retyped?;
        Ok(held?.and_then(|held| held.value))
    }

    async fn type_into(&self, field: &Control, fill: &Permit<'_, Fill>) -> Result<Held> {
        let progress = fill.progress();
        self.tracker.lock().begin_action();
        let activity = self.tracker.lock().activity;
        let begun = self.changes.until_ready(&field.element, progress, |_| self.begin(field, fill)).await?;
        if begun.needs_typing {
            let clearance = self.clear_for_typing(field, fill).await?;
            progress.acting();
            self.input.text(&clearance, &fill.text).await?;
        } else {
            progress.acting();
        }
        let ended = self.controls.read_back::<Ended>(field, "endFill", json!([fill.commit, fill.text])).await?;

        let waited = self.settling.wait_for_loads(progress.within(Duration::MAX)).await;
        let is_still = !waited && self.tracker.lock().activity == activity;
        let early = match ended {
            // Nothing is under way, so what the field held as the typing ended is final.
            Some(Ended { held: Some(held), page, .. }) if is_still => {
                note_settled(&mut self.tracker.lock(), &field.handle.world, page);
                return Ok(held);
            }
            Some(Ended { early, held, .. }) => Held { value: early, dropped: held.and_then(|held| held.dropped) },
            None => Held::default(),
        };
        self.read_when_settled(field, fill, early).await
    }

    /// `early` stands in if the page moves on first.
    async fn read_when_settled(&self, field: &Control, fill: &Permit<'_, Fill>, early: Held) -> Result<Held> {
        self.settling.settle_in(&field.handle.world, fill.progress()).await;
        self.tracker.check_survived()?;
        let Some(held) = self.controls.read_back::<Held>(field, "readBack", json!([fill.text])).await? else {
            self.controls.warn_unread();
            return Ok(early);
        };
        Ok(Held { value: held.value, dropped: held.dropped.or(early.dropped) })
    }

    /// Gives the field the focus. That may already set its value, so the permit is cleared first.
    async fn begin(&self, field: &Control, fill: &Permit<'_, Fill>) -> Result<Ready<Begun>> {
        fill.clear().await?;
        let begun = self.engine.get_ready(&field.handle, "beginFill", json!([fill.text, fill.secret])).await?;
        if matches!(begun, Ready::No { .. }) {
            fill.came_to_nothing();
        }
        Ok(begun)
    }

    async fn clear_for_typing<'a>(&self, field: &Control, fill: &'a Permit<'_, Fill>) -> Result<Clearance<'a>> {
        let clearance = fill.clear().await;
        if clearance.is_err() {
            // Until the fill has ended, the engine cancels all typing elsewhere, even a person's.
            self.engine.post(&field.handle.world, "endFill", json!([field.handle.id, false, ""]));
        }
        clearance
    }
}
