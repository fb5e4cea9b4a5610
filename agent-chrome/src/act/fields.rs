//! Fills plain text fields, and reads each back.

use super::controls::{Control, Controls};
use crate::engine::answers::{Aftermath, Described, Ready, is_stale};
use crate::engine::calls::Engine;
use crate::input::send::Input;
use crate::state::tracker::Tracker;
use crate::wait::active_page::note_aftermath;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Fill;
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;

#[derive(Deserialize)]
struct Begun {
    how: How,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum How {
    /// The field has the focus, with its content selected.
    Type,
    /// The same for an editor, which gets no key.
    Insert,
    /// The engine has set the value itself, as it does for a date field.
    Set,
    /// Nothing has been done: it is a picker, a slider or the like.
    Job,
}

pub enum Filled {
    /// What the field holds, unless it is a secret.
    Holding(Option<String>),
    NotPlain,
}

/// A field as it was left.
#[derive(Deserialize)]
struct Ended {
    /// What it held just before, if that is what was typed.
    early: Option<String>,
    /// What it held just after, if that is what was typed.
    held: Option<Held>,
    #[serde(flatten)]
    aftermath: Aftermath,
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

/// Ends a fill that is cut short. Until it has ended, the engine cancels all typing elsewhere, even a person's.
struct Typing<'a> {
    engine: &'a Engine,
    field: &'a Control,
    is_sent: bool,
}

impl Drop for Typing<'_> {
    fn drop(&mut self) {
        if !self.is_sent {
            let handle = &self.field.handle;
            self.engine.post(&handle.world, "endFill", json!([handle.id, false, ""]));
        }
    }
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

    pub async fn fill_if_plain(&self, field: &Control, fill: &Permit<'_, Fill>) -> Result<Filled> {
        let (how, activity) = self.wait_until_begun(field, fill, true).await?;
        if how == How::Job {
            return Ok(Filled::NotPlain);
        }
        let held = self.type_into(field, fill, how, activity).await?;
        self.keep_range_whole(field, held, fill).await.map(Filled::Holding)
    }

    /// Returns what the field then holds, unless it is a secret.
    pub async fn fill_as_plain(&self, field: &Control, fill: &Permit<'_, Fill>) -> Result<Option<String>> {
        let (how, activity) = self.wait_until_begun(field, fill, false).await?;
        let held = self.type_into(field, fill, how, activity).await?;
        self.keep_range_whole(field, held, fill).await
    }

    /// Also returns the state's count of activity before it.
    async fn wait_until_begun(&self, field: &Control, fill: &Permit<'_, Fill>, may_be_job: bool) -> Result<(How, u64)> {
        self.tracker.lock().begin_action();
        let activity = self.tracker.lock().activity;
        let beginning = |_| self.begin(field, fill, may_be_job);
        Ok((self.changes.until_ready(&field.element, fill.progress(), beginning).await?.how, activity))
    }

    async fn keep_range_whole(&self, field: &Control, held: Held, fill: &Permit<'_, Fill>) -> Result<Option<String>> {
        match held.dropped {
            Some(dropped) => self.retype_range_start(field, dropped, fill).await,
            None => Ok(held.value),
        }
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
        let (how, activity) = self.wait_until_begun(&start, &retype, false).await?;
        let retyped = self.type_into(&start, &retype, how, activity).await;
        let held = self.controls.read_back::<Held>(end, "readBack", json!([fill.text])).await;
        retyped?;
        Ok(held?.and_then(|held| held.value))
    }

    async fn type_into(&self, field: &Control, fill: &Permit<'_, Fill>, how: How, activity: u64) -> Result<Held> {
        let progress = fill.progress();
        if how == How::Set {
            progress.acting();
        } else {
            let mut typing = Typing { engine: &self.engine, field, is_sent: false };
            let clearance = fill.clear().await?;
            progress.acting();
            match how {
                How::Type => self.input.text_with_keys(&clearance, &fill.text).await?,
                _ => self.input.text(&clearance, &fill.text).await?,
            }
            typing.is_sent = true;
        }
        let ended = self.controls.read_back::<Ended>(field, "endFill", json!([fill.commit, fill.text])).await?;

        let waited = self.settling.wait_for_loads(progress.within(Duration::MAX)).await;
        let is_still = !waited && self.tracker.lock().activity == activity;
        let early = match ended {
            Some(Ended { early, held, aftermath }) => {
                let is_final = is_still && aftermath.timers == 0.0;
                note_aftermath(&mut self.tracker.lock(), &field.handle.world, aftermath);
                match held {
                    // Nothing is under way, so what the field held as the typing ended is final.
                    Some(held) if is_final => return Ok(held),
                    held => Held { value: early, dropped: held.and_then(|held| held.dropped) },
                }
            }
            None => Held::default(),
        };
        self.read_when_settled(field, fill, early).await
    }

    /// `early` stands in if the page moves on first.
    async fn read_when_settled(&self, field: &Control, fill: &Permit<'_, Fill>, early: Held) -> Result<Held> {
        self.settling.settle_in(&field.handle.world, fill.progress()).await;
        self.settling.wait_for_timers(fill.progress()).await;
        self.tracker.check_survived()?;
        let Some(held) = self.controls.read_back::<Held>(field, "readBack", json!([fill.text])).await? else {
            self.controls.warn_unread();
            return Ok(early);
        };
        Ok(Held { value: held.value, dropped: held.dropped.or(early.dropped) })
    }

    /// Gives the field the focus. That may already set its value, so the permit is cleared first.
    async fn begin(&self, field: &Control, fill: &Permit<'_, Fill>, may_be_job: bool) -> Result<Ready<Begun>> {
        fill.clear().await?;
        let args = json!([fill.text, fill.secret, fill.commit, may_be_job]);
        let begun = self.engine.get_ready(&field.handle, "beginFill", args).await;
        if is_stale(&begun) || matches!(begun, Ok(Ready::No { .. } | Ready::Yes(Begun { how: How::Job }))) {
            fill.came_to_nothing();
        }
        begun
    }
}
