//! Presses keys.

use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::input::keys::chord;
use crate::input::send::Input;
use crate::state::tracker::Tracker;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Press;
use serde::de::IgnoredAny;
use serde_json::json;

pub struct Keyboard {
    tracker: Tracker,
    input: Input,
    engine: Engine,
    refs: Refs,
    settling: Settling,
}

impl Keyboard {
    pub fn new(tracker: &Tracker, input: &Input, engine: &Engine, refs: &Refs, settling: &Settling) -> Self {
        Self {
            tracker: tracker.clone(),
            input: input.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            settling: settling.clone(),
        }
    }

    pub async fn press(&self, press: &Permit<'_, Press>) -> Result<()> {
        let events = chord(&press.key)?;
        let handle = self.refs.handle(press.element.reference)?;
        // The focus alone can change the page, as when a field drops its thousands separators.
        press.clear().await?;
        self.engine.call_on::<IgnoredAny>(&handle, "takeFocus", json!([])).await?;
        let clearance = press.clear().await?;
        self.tracker.begin_input(press.progress());
        self.input.keys(&clearance, &events).await?;
        self.settling.settle_in(&handle.world, press.progress()).await;
        self.tracker.check_survived()
    }
}
