//! Moves the mouse: hovering and dragging.

use super::aiming::Aiming;
use crate::engine::answers::{Ready, unless_replaced};
use crate::find::frames::Frames;
use crate::geometry::Point;
use crate::input::pointer::{ButtonUse, MouseEvent};
use crate::input::send::Input;
use crate::state::tracker::Tracker;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use agent_spi::Result;
use agent_spi::browser::gesture::{Drag, Hover};
use agent_spi::browser::{Clearance, Permit};
use agent_spi::driver::{Element, Progress};
use agent_spi::ops::Viewport;

/// How often the mouse follows an element that shifts as it arrives.
const MAX_MOVES: usize = 4;
/// After a shift of so few pixels, the mouse is still on its element.
const HARMLESS_SHIFT: f64 = 4.0;
/// Pages follow a drag by its moves, and miss one that is a single jump.
const DRAG_STEPS: u32 = 8;
/// A move of this many pixels is enough for the browser to begin a drag.
const DRAG_THRESHOLD: f64 = 6.0;

/// Warns of a drag that is cut short. Letting go would be a drop that nobody has asked for.
struct HeldButton<'a> {
    tracker: &'a Tracker,
    at: Point,
    is_released: bool,
}

impl Drop for HeldButton<'_> {
    fn drop(&mut self) {
        if !self.is_released {
            let warning = "a drag was cut short, so the next click may drop what it held; load the page again first";
            self.tracker.lock().warn(warning.into());
        }
    }
}

#[derive(Clone)]
pub struct Mouse {
    tracker: Tracker,
    input: Input,
    aiming: Aiming,
    frames: Frames,
    changes: Changes,
    settling: Settling,
    viewport: Viewport,
}

impl Mouse {
    pub fn new(
        tracker: &Tracker,
        input: &Input,
        aiming: &Aiming,
        frames: &Frames,
        changes: &Changes,
        settling: &Settling,
        viewport: Viewport,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            input: input.clone(),
            aiming: aiming.clone(),
            frames: frames.clone(),
            changes: changes.clone(),
            settling: settling.clone(),
            viewport,
        }
    }

    pub async fn hover(&self, hover: &Permit<'_, Hover>) -> Result<()> {
        let at = self.wait_for_point(&hover.element, hover.progress()).await?;
        let clearance = hover.clear().await?;
        self.move_onto(&clearance, &hover.element, at, hover.progress()).await?;
        self.tracker.check_survived()
    }

    pub async fn drag(&self, drag: &Permit<'_, Drag>) -> Result<()> {
        let progress = drag.progress();
        self.wait_for_point(&drag.to, progress).await?;
        let first_aim = self.wait_for_point(&drag.from, progress).await?;

        let clearance = drag.clear().await?;
        let start = self.move_onto(&clearance, &drag.from, first_aim, progress).await?;
        let mut end = self.drop_point(&drag.to, false).await?;
        let clearance = drag.clear().await?;
        let held = self.press(&clearance, start, progress).await?;
        if !self.is_in_view(end) {
            // The drag must have begun before the page scrolls away under the mouse.
            self.pull_to(&clearance, Point { x: start.x + DRAG_THRESHOLD, y: start.y + DRAG_THRESHOLD }).await?;
            end = unless_replaced(self.drop_point(&drag.to, true).await)?.unwrap_or(end);
        }
        self.pull_and_drop(&clearance, held, end, progress).await
    }

    /// Drags a handle by so many pixels.
    pub async fn drag_by(&self, drag: &Permit<'_, Drag>, by: Point) -> Result<()> {
        let progress = drag.progress();
        let first_aim = self.wait_for_point(&drag.from, progress).await?;
        let clearance = drag.clear().await?;
        let start = self.move_onto(&clearance, &drag.from, first_aim, progress).await?;
        let clearance = drag.clear().await?;
        let held = self.press(&clearance, start, progress).await?;
        self.pull_and_drop(&clearance, held, Point { x: start.x + by.x, y: start.y + by.y }, progress).await
    }

    async fn press(&self, clearance: &Clearance<'_>, at: Point, progress: &Progress) -> Result<HeldButton<'_>> {
        self.tracker.begin_input(progress);
        let held = HeldButton { tracker: &self.tracker, at, is_released: false };
        self.input.mouse(clearance, &[MouseEvent::Press(ButtonUse::left(at))]).await?;
        Ok(held)
    }

    async fn pull_and_drop(
        &self,
        clearance: &Clearance<'_>,
        mut held: HeldButton<'_>,
        end: Point,
        progress: &Progress,
    ) -> Result<()> {
        for step in 1..=DRAG_STEPS {
            self.pull_to(clearance, held.at.toward(end, f64::from(step) / f64::from(DRAG_STEPS))).await?;
        }
        // The last step comes twice: a drop zone is entered by one move, and accepts on the next.
        self.pull_to(clearance, end).await?;
        self.input.mouse(clearance, &[MouseEvent::Release(ButtonUse::left(end))]).await?;
        held.is_released = true;
        self.settling.settle(progress).await;
        self.tracker.check_survived()
    }

    async fn wait_for_point(&self, element: &Element, progress: &Progress) -> Result<Point> {
        self.changes.until_ready(element, progress, |is_retry| self.aiming.for_move(element, is_retry, progress)).await
    }

    /// Puts the mouse on an element. Leaving another, such as a menu, can shift the page, so it aims again.
    async fn move_onto(
        &self,
        clearance: &Clearance<'_>,
        element: &Element,
        mut at: Point,
        progress: &Progress,
    ) -> Result<Point> {
        for _ in 0..MAX_MOVES {
            self.tracker.begin_input(progress);
            self.input.mouse(clearance, &[MouseEvent::Move { at, held: false }]).await?;
            self.settling.settle(progress).await;
            // What the mouse brings up may cover or replace the element, and that is no miss.
            match self.aiming.for_move(element, false, progress).await {
                Ok(Ready::Yes(now)) if now.distance_to(at) > HARMLESS_SHIFT => at = now,
                _ => break,
            }
        }
        Ok(at)
    }

    async fn pull_to(&self, clearance: &Clearance<'_>, at: Point) -> Result<()> {
        self.input.mouse(clearance, &[MouseEvent::Move { at, held: true }]).await
    }

    async fn drop_point(&self, element: &Element, scroll_to_it: bool) -> Result<Point> {
        if let Some((x, y)) = element.point {
            return Ok(Point { x, y });
        }
        Ok(self.frames.box_of(element, scroll_to_it).await?.center())
    }

    fn is_in_view(&self, point: Point) -> bool {
        let across = 0.0..f64::from(self.viewport.width);
        let down = 0.0..f64::from(self.viewport.height);
        across.contains(&point.x) && down.contains(&point.y)
    }
}
