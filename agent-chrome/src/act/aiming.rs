//! Finds the point at which an element can be hit, and arms the engine to cancel a click that lands anywhere else.

use crate::engine::answers::{Ready, Verdict};
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::find::frames::{FRAME_LIMIT, Frames};
use crate::geometry::Point;
use crate::state::frame::World;
use crate::wait::changes::not_actionable;
use agent_spi::Result;
use agent_spi::driver::{Element, Progress};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

#[derive(Clone, Copy, PartialEq)]
enum Intent {
    Move,
    /// The element must be enabled, and its world is armed in the same call.
    Click,
}

#[derive(Deserialize)]
struct Aimed {
    point: Point,
}

/// A click that is ready to be sent. Its worlds are disarmed however it ends.
pub struct Armed<'a> {
    engine: &'a Engine,
    /// The element's own world, and those of the frames around it.
    own: Arc<World>,
    outer: Vec<Arc<World>>,
    is_disarmed: bool,
}

impl Armed<'_> {
    pub fn world(&self) -> &Arc<World> {
        &self.own
    }

    /// Disarms the frames around the element. Returns whether one of them has cancelled the click.
    pub async fn disarm_outer(&self) -> bool {
        let mut cancelled = false;
        for world in &self.outer {
            let verdict = tokio::time::timeout(FRAME_LIMIT, self.engine.call(world, "disarm", json!([]))).await;
            cancelled |= matches!(verdict, Ok(Ok(Verdict::Missed)));
        }
        cancelled
    }

    /// Notes that the element's own world has given its verdict, which disarms it.
    pub fn note_disarmed(&mut self) {
        self.is_disarmed = true;
    }
}

impl Drop for Armed<'_> {
    fn drop(&mut self) {
        if self.is_disarmed {
            return;
        }
        self.engine.post(&self.own, "disarm", json!([]));
        for world in &self.outer {
            self.engine.post(world, "disarm", json!([]));
        }
    }
}

#[derive(Clone)]
pub struct Aiming {
    engine: Engine,
    refs: Refs,
    frames: Frames,
}

impl Aiming {
    pub fn new(engine: &Engine, refs: &Refs, frames: &Frames) -> Self {
        Self { engine: engine.clone(), refs: refs.clone(), frames: frames.clone() }
    }

    pub async fn for_move(&self, element: &Element, is_retry: bool, progress: &Progress) -> Result<Ready<Point>> {
        self.aim(element, Intent::Move, is_retry, progress).await
    }

    pub async fn for_click(
        &self,
        element: &Element,
        is_retry: bool,
        progress: &Progress,
    ) -> Result<Ready<(Point, Armed<'_>)>> {
        let own = self.refs.handle(element.reference)?.world;
        let mut armed = Armed { engine: &self.engine, own, outer: Vec::new(), is_disarmed: false };
        let at = match self.aim(element, Intent::Click, is_retry, progress).await? {
            Ready::Yes(at) => at,
            Ready::No { obstacle } => return Ok(Ready::No { obstacle }),
        };
        // A click that arrives in a frame around the element has missed it.
        for owner in self.frames.owners(&armed.own.frame).await? {
            armed.outer.push(owner.world.clone());
            self.engine.call::<IgnoredAny>(&owner.world, "arm", json!([null, not_after(progress)])).await?;
        }
        Ok(Ready::Yes((at, armed)))
    }

    /// The point of the viewport at which the element can be hit, through all the frames around it.
    async fn aim(
        &self,
        element: &Element,
        intent: Intent,
        is_retry: bool,
        progress: &Progress,
    ) -> Result<Ready<Point>> {
        let handle = self.refs.handle(element.reference)?;
        let to_click = intent == Intent::Click;
        if let Some((x, y)) = element.point {
            if to_click && element.disabled {
                return Err(not_actionable(element, "it is disabled"));
            }
            if to_click {
                self.engine.call_on::<IgnoredAny>(&handle, "arm", json!([not_after(progress)])).await?;
            }
            return Ok(Ready::Yes(Point { x, y }));
        }
        let owners = self.frames.owners(&handle.world.frame).await?;
        // An element that is in view in its own frame may still be out of view in the tab.
        let scroll_to_center = is_retry && !owners.is_empty();
        let must_be_enabled = to_click;
        let args = json!([must_be_enabled, scroll_to_center, to_click, not_after(progress)]);
        let mut aimed = self.engine.get_ready(&handle, "aim", args).await?;
        for owner in &owners {
            let Ready::Yes(Aimed { point }) = aimed else { break };
            aimed = self.engine.get_ready(owner, "aimThrough", json!([point])).await?;
        }
        match aimed {
            Ready::Yes(Aimed { point }) => Ok(Ready::Yes(point)),
            Ready::No { obstacle } => Ok(Ready::No { obstacle }),
        }
    }
}

/// The op's deadline on the page's clock, in milliseconds. A browser that was frozen delivers its events when it thaws,
/// and the engine cancels a click that comes after this.
fn not_after(progress: &Progress) -> u64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    now.saturating_add(progress.left()).as_millis() as u64
}
