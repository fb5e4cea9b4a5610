//! Scrolls a box or the page.

use crate::engine::calls::Engine;
use crate::find::frames::Frames;
use crate::state::tracker::Tracker;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Scroll;
use agent_spi::driver::{Scope, Scrolled};
use serde_json::json;

pub struct Scrolling {
    tracker: Tracker,
    engine: Engine,
    frames: Frames,
    settling: Settling,
}

impl Scrolling {
    pub fn new(tracker: &Tracker, engine: &Engine, frames: &Frames, settling: &Settling) -> Self {
        Self { tracker: tracker.clone(), engine: engine.clone(), frames: frames.clone(), settling: settling.clone() }
    }

    pub async fn scroll(&self, scroll: &Permit<'_, Scroll>) -> Result<Scrolled> {
        let scope = scroll.element.as_ref().map_or(Scope::Page, Scope::Element);
        let root = self.frames.root_of(scope).await?;
        scroll.clear().await?;
        self.tracker.begin_input(scroll.progress());
        let args = json!([root.element, scroll.direction, scroll.amount]);
        let scrolled = self.engine.call(&root.world, "scrollAround", args).await?;
        self.settling.settle_in(&root.world, scroll.progress()).await;
        Ok(scrolled)
    }
}
