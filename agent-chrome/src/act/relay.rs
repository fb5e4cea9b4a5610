//! Passes on what a person does in the live view, as it is: nothing is aimed, checked or waited for.

use super::dialogs::Dialogs;
use crate::engine::calls::Engine;
use crate::find::frames::Frames;
use crate::geometry::Point;
use crate::input::keys::stroke;
use crate::input::pointer::{ButtonUse, MouseEvent};
use crate::input::send::Input;
use crate::state::frame::World;
use agent_spi::Result;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Relay;
use agent_spi::driver::Input as PersonInput;
use serde_json::json;
use std::sync::Arc;

pub struct Relaying {
    input: Input,
    engine: Engine,
    frames: Frames,
    dialogs: Dialogs,
}

impl Relaying {
    pub fn new(input: &Input, engine: &Engine, frames: &Frames, dialogs: &Dialogs) -> Self {
        Self { input: input.clone(), engine: engine.clone(), frames: frames.clone(), dialogs: dialogs.clone() }
    }

    pub async fn relay(&self, relay: &Permit<'_, Relay>) -> Result<()> {
        let clearance = relay.clear().await?;
        match relay.input.clone() {
            // The browser merges moves by itself; waiting for each would cost a frame.
            PersonInput::Move { x, y, held } => {
                self.input.post_mouse(&clearance, MouseEvent::Move { at: Point { x, y }, held })
            }
            PersonInput::Wheel { x, y, dx, dy } => {
                self.input.post_mouse(&clearance, MouseEvent::Wheel { at: Point { x, y }, dx, dy })
            }
            PersonInput::Down { x, y, button, count, modifiers } => {
                let used = ButtonUse { at: Point { x, y }, button, count, modifiers };
                self.input.mouse(&clearance, &[MouseEvent::Press(used)]).await
            }
            PersonInput::Up { x, y, button, count, modifiers } => {
                let used = ButtonUse { at: Point { x, y }, button, count, modifiers };
                self.input.mouse(&clearance, &[MouseEvent::Release(used)]).await
            }
            PersonInput::Key { key, modifiers } => self.input.keys(&clearance, &stroke(&key, modifiers)?).await,
            PersonInput::Text { text } if !text.is_empty() => self.input.text(&clearance, &text).await,
            PersonInput::Choose { option } => self.ask_open_list(Some(option)).await.map(drop),
            PersonInput::Dialog { accept, value } => self.dialogs.close(&clearance, accept, value).await,
            _ => Ok(()),
        }
    }

    /// The options of the native drop-down that is open, in whichever frame.
    pub async fn open_list(&self) -> Vec<String> {
        self.ask_open_list(None).await.unwrap_or_default()
    }

    /// Lists the options, or chooses one.
    async fn ask_open_list(&self, choose: Option<usize>) -> Result<Vec<String>> {
        let frames = self.frames.all()?;
        let answers = self.frames.ask_each(&frames, |world| self.ask_frame(world, choose)).await?;
        Ok(answers.into_iter().flat_map(|(_, options)| options).collect())
    }

    async fn ask_frame(&self, world: Arc<World>, choose: Option<usize>) -> Result<Vec<String>> {
        self.engine.call(&world, "openList", json!([choose])).await
    }
}
