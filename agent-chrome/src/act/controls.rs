//! What all work on a form's controls needs: finding the control that is meant, and reading it back.

use crate::engine::answers::{Described, unless_replaced};
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::state::frame::{Handle, World};
use crate::state::tracker::Tracker;
use agent_spi::driver::Element;
use agent_spi::{ErrorCode, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;

/// An element, both as the node and as the engine know it.
#[derive(Clone)]
pub struct Control {
    pub element: Element,
    pub handle: Handle,
}

#[derive(Clone)]
pub struct Controls {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
}

impl Controls {
    pub fn new(tracker: &Tracker, engine: &Engine, refs: &Refs) -> Self {
        Self { tracker: tracker.clone(), engine: engine.clone(), refs: refs.clone() }
    }

    /// `element` itself.
    pub fn of(&self, element: &Element) -> Result<Control> {
        Ok(Control { element: element.clone(), handle: self.refs.handle(element.reference)? })
    }

    /// An element that the engine has named in an answer.
    pub fn described(&self, world: &Arc<World>, described: Described) -> Control {
        let handle = Handle { world: world.clone(), id: described.id };
        Control { element: self.refs.element(world, described), handle }
    }

    /// The control that `element` stands for, such as a label's field. `kinds` is a selector for the controls wanted.
    pub async fn meant_by(&self, element: &Element, kinds: &str) -> Result<Control> {
        let handle = self.refs.handle(element.reference)?;
        let described = self.engine.call_on(&handle, "controlOf", json!([kinds])).await?;
        let mut control = self.described(&handle.world, described);
        control.element.patience = element.patience;
        Ok(control)
    }

    /// Asks the engine about a control after input. `None` if the page has moved on or raised a dialog.
    pub async fn read_back<T: DeserializeOwned>(
        &self,
        control: &Control,
        name: &str,
        other_args: Value,
    ) -> Result<Option<T>> {
        let handle = &control.handle;
        self.unless_left(&handle.world, self.engine.call_on(handle, name, other_args)).await
    }

    /// As [`Self::read_back`], for a question about no one element.
    pub async fn read_in<T: DeserializeOwned>(&self, world: &Arc<World>, name: &str, args: Value) -> Result<Option<T>> {
        self.unless_left(world, self.engine.call(world, name, args)).await
    }

    async fn unless_left<T>(&self, world: &World, asking: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        let answer = tokio::select! {
            biased;
            () = self.tracker.wait_until(|state| state.is_leaving(&world.frame)) => return Ok(None),
            answer = asking => answer,
        };
        match answer {
            Err(error) if error.code == ErrorCode::DialogOpen => Ok(None),
            answer => unless_replaced(answer),
        }
    }

    /// Tells the caller that [`Self::read_back`] got no answer.
    pub fn warn_unread(&self) {
        let warning = "the page moved on or opened a dialog, so the result was read back before the page had finished \
                       with it, or not at all";
        self.tracker.lock().warn(warning.into());
    }

    /// The error for a control that has not taken its value, for a reason that the engine gives.
    pub fn rejected(&self, control: &Control, why: &str) -> agent_spi::Error {
        ErrorCode::ValueRejected.because(self.refs.put_into(&control.handle.world, why))
    }
}
