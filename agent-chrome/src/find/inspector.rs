//! Says more of an element that has been found: what using it could set off, and how to find it again.

use super::frames::Frames;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::state::frame::{Frame, Handle};
use crate::state::tracker::Tracker;
use crate::tracking::person::place_in_frame;
use agent_spi::driver::{Aim, Element, Reach, Usage};
use agent_spi::{Hints, Result, Target};
use serde_json::json;

pub struct Inspector {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
    revealer: Revealer,
    frames: Frames,
}

impl Inspector {
    pub fn new(tracker: &Tracker, engine: &Engine, refs: &Refs, revealer: &Revealer, frames: &Frames) -> Self {
        Self {
            tracker: tracker.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            revealer: revealer.clone(),
            frames: frames.clone(),
        }
    }

    pub async fn reach(&self, element: &Element) -> Result<Reach> {
        let handle = self.refs.handle(element.reference)?;
        let mut reach = self.reach_in_own_frame(&handle).await?;
        // A payment's button is often in a frame, and its amount in the page around that.
        for owner in self.frames.owners(&handle.world.frame).await? {
            let outer = self.reach_in_own_frame(&owner).await?;
            reach.around.extend(outer.around);
            reach.amounts.extend(outer.amounts);
        }
        Ok(reach)
    }

    async fn reach_in_own_frame(&self, handle: &Handle) -> Result<Reach> {
        self.revealer.reveal(&handle.world).await?;
        self.engine.call_on(handle, "reachOf", json!([])).await
    }

    pub async fn lasting_target(&self, element: &Element) -> Result<Target> {
        let handle = self.refs.handle(element.reference)?;
        let mut target: Target = self.engine.call_on(&handle, "lastingTarget", json!([])).await?;
        target.frame = self.tracker.lock().frames.get(&handle.world.frame).and_then(Frame::lasting_name);
        Ok(target)
    }

    pub async fn hints(&self, element: &Element) -> Result<Hints> {
        self.engine.call_on(&self.refs.handle(element.reference)?, "hintsFor", json!([])).await
    }

    pub async fn aim(&self, element: &Element, usage: Usage) -> Result<Aim> {
        let handle = self.refs.handle(element.reference)?;
        let mut aim = self.engine.call_on(&handle, "aimFor", json!([usage])).await?;
        if let Some(frame) = self.tracker.lock().frames.get(&handle.world.frame) {
            place_in_frame(&mut aim, frame);
        }
        Ok(aim)
    }
}
