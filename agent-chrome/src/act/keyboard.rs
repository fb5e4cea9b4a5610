//! Presses keys, and types with them.

use super::controls::{Control, Controls};
use crate::engine::answers::{Described, is_stale};
use crate::engine::calls::Engine;
use crate::input::keys::{KeyEvent, chord, keys_of};
use crate::input::send::Input;
use crate::state::tracker::Tracker;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Fill, Gesture, Press, Type};
use agent_spi::driver::Element;
use agent_spi::{Error, ErrorCode, Result};
use serde::de::IgnoredAny;
use serde_json::json;

/// Keys that go to the page one after another.
struct Strokes<'a, G> {
    keys: Vec<Vec<KeyEvent>>,
    is_secret: bool,
    /// The same gesture for the element that the focus has moved on to. Without it, the focus must stay.
    moved_to: Option<&'a (dyn Fn(Element) -> G + Sync)>,
}

#[derive(Clone)]
pub struct Keyboard {
    tracker: Tracker,
    input: Input,
    engine: Engine,
    controls: Controls,
    settling: Settling,
}

impl Keyboard {
    pub fn new(tracker: &Tracker, input: &Input, engine: &Engine, controls: &Controls, settling: &Settling) -> Self {
        Self {
            tracker: tracker.clone(),
            input: input.clone(),
            engine: engine.clone(),
            controls: controls.clone(),
            settling: settling.clone(),
        }
    }

    pub async fn press(&self, press: &Permit<'_, Press>) -> Result<()> {
        let moved_to = |element| Press::new(element, press.key.clone(), 1);
        let keys = vec![chord(&press.key)?; press.count.into()];
        self.send_keys(press, &press.element, Strokes { keys, is_secret: false, moved_to: Some(&moved_to) }).await?;
        Ok(())
    }

    /// Follows the focus, as through the boxes of a code. Returns what the last field holds, unless it is a secret.
    pub async fn type_text(&self, typing: &Permit<'_, Type>) -> Result<Option<String>> {
        let moved_to = |element| Type::new(element, typing.text.clone(), typing.secret);
        let strokes = Strokes { keys: keys_of(&typing.text)?, is_secret: typing.secret, moved_to: Some(&moved_to) };
        let last = self.send_keys(typing, &typing.element, strokes).await?;
        self.settling.wait_for_timers(typing.progress()).await;
        Ok(self.controls.read_back(&last, "typedValue", json!([])).await?.flatten())
    }

    /// Fails if the focus moves on.
    pub async fn type_in_place(&self, typing: &Permit<'_, Type>) -> Result<()> {
        let strokes = Strokes { keys: keys_of(&typing.text)?, is_secret: false, moved_to: None };
        self.send_keys(typing, &typing.element, strokes).await?;
        Ok(())
    }

    /// Puts text in at once, over what is selected, and stays in the field.
    pub async fn insert(&self, fill: &Permit<'_, Fill>) -> Result<()> {
        let field = self.focus(fill, &fill.element).await?;
        let clearance = fill.clear().await?;
        self.tracker.begin_input(fill.progress());
        self.input.text_and_last_key(&clearance, &fill.text).await?;
        self.settling.settle_in(&field.handle.world, fill.progress()).await;
        self.tracker.check_survived()
    }

    async fn focus<G: Clone + Into<Gesture> + Sync>(
        &self,
        permit: &Permit<'_, G>,
        element: &Element,
    ) -> Result<Control> {
        let control = self.controls.of(element)?;
        // The focus alone can change the page, as when a field drops its thousands separators.
        permit.clear().await?;
        let focused = self.engine.call_on::<IgnoredAny>(&control.handle, "takeFocus", json!([])).await;
        if is_stale(&focused) {
            permit.came_to_nothing();
        }
        focused?;
        Ok(control)
    }

    /// Returns the element that got the last key.
    async fn send_keys<G>(&self, permit: &Permit<'_, G>, element: &Element, strokes: Strokes<'_, G>) -> Result<Control>
    where
        G: Clone + Into<Gesture> + Send + Sync,
    {
        let mut focus = self.focus(permit, element).await?;
        let world = focus.handle.world.clone();
        let mut moved: Option<Permit<'_, G>> = None;
        self.tracker.begin_input(permit.progress());
        for (sent, events) in strokes.keys.iter().enumerate() {
            if sent > 0 || strokes.is_secret {
                let asking =
                    self.controls.read_in::<Option<Described>>(&world, "nextKeyTarget", json!([strokes.is_secret]));
                let now = asking.await?.flatten().ok_or_else(|| lost_focus(sent, strokes.keys.len()))?;
                let now = self.controls.described(&world, now);
                if now.handle != focus.handle {
                    let moved_to = strokes.moved_to.ok_or_else(|| lost_focus(sent, strokes.keys.len()))?;
                    moved = Some(permit.ask_for_part(moved_to(now.element.clone())).await?);
                    focus = now;
                }
            }
            let clearance = moved.as_ref().unwrap_or(permit).clear().await?;
            self.input.keys(&clearance, events).await?;
        }
        self.settling.settle_in(&world, permit.progress()).await;
        self.tracker.check_survived()?;
        Ok(focus)
    }
}

fn lost_focus(sent: usize, of: usize) -> Error {
    let message = format!("after {sent} of {of} keys the page moved on, opened a dialog or took the focus elsewhere");
    ErrorCode::NotActionable.because(message).not_retryable()
}
