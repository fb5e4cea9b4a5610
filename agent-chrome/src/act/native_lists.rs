//! Chooses in a native `<select>`, whose list takes no mouse input from outside.

use super::controls::{Control, Controls};
use crate::engine::answers::{Ready, is_stale};
use crate::engine::calls::Engine;
use crate::state::tracker::Tracker;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Choose;
use agent_spi::driver::Chosen;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use std::time::Instant;

#[derive(Deserialize)]
#[serde(untagged)]
enum Options {
    Found { chosen: Vec<Chosen> },
    Missing { missing: String },
}

#[derive(Clone)]
pub struct NativeLists {
    tracker: Tracker,
    engine: Engine,
    controls: Controls,
    changes: Changes,
    settling: Settling,
}

impl NativeLists {
    pub fn new(
        tracker: &Tracker,
        engine: &Engine,
        controls: &Controls,
        changes: &Changes,
        settling: &Settling,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            engine: engine.clone(),
            controls: controls.clone(),
            changes: changes.clone(),
            settling: settling.clone(),
        }
    }

    pub async fn choose(&self, field: &Control, choose: &Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        let progress = choose.progress();
        self.tracker.lock().begin_action();
        let chosen = self.set_when_offered(field, choose).await?;
        progress.acting();
        self.controls.read_back::<IgnoredAny>(field, "announce", json!([])).await?;
        self.settling.settle_in(&field.handle.world, progress).await;
        self.settling.wait_for_timers(progress).await;
        let confirmed = self.controls.read_back::<IgnoredAny>(field, "readNative", json!([chosen])).await?;
        if confirmed.is_none() {
            self.controls.warn_unread();
        }
        self.tracker.check_survived()?;
        Ok(chosen)
    }

    /// Missing options are waited for, since those of one select often follow the choice in another.
    async fn set_when_offered(&self, field: &Control, choose: &Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        let progress = choose.progress();
        let end = progress.within(field.element.patience);
        loop {
            match self.changes.until_ready(&field.element, progress, |_| self.try_to_set(field, choose)).await? {
                Options::Found { chosen } => return Ok(chosen),
                Options::Missing { missing } if Instant::now() >= end => {
                    return Err(self.controls.rejected(field, &missing));
                }
                Options::Missing { .. } => self.changes.next().await,
            }
        }
    }

    /// A caller may name an option by its value, and a rule names what it reads. So the options are looked up first,
    /// and then set only if they are still the ones that the guard has seen.
    async fn try_to_set(&self, field: &Control, choose: &Permit<'_, Choose>) -> Result<Ready<Options>> {
        let found = match self.engine.get_ready(&field.handle, "nativeOptions", json!([choose.options])).await? {
            Ready::Yes(Options::Found { chosen }) => chosen,
            not_found => return Ok(not_found),
        };
        let texts = found.iter().map(|option| option.text.clone()).collect();
        let part = choose.ask_for_part(Choose::new(field.element.clone(), texts)).await?;
        part.clear().await?;
        let set = self.engine.get_ready(&field.handle, "chooseNative", json!([choose.options, found])).await;
        if is_stale(&set) || matches!(set, Ok(Ready::No { .. } | Ready::Yes(Options::Missing { .. }))) {
            part.came_to_nothing();
        }
        set
    }
}
