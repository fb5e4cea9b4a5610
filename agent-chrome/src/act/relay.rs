//! Passes on what a person does in the live view, as it is: nothing is aimed, checked or waited for.

use super::dialogs::Dialogs;
use crate::engine::calls::Engine;
use crate::find::frames::Frames;
use crate::geometry::{Point, Rect};
use crate::input::keys::{keys_of, stroke};
use crate::input::pointer::{ButtonUse, MouseEvent};
use crate::input::send::{FileField, Input};
use crate::state::frame::World;
use crate::state::tracker::Tracker;
use agent_spi::Result;
use agent_spi::browser::gesture::Relay;
use agent_spi::browser::{Clearance, Permit};
use agent_spi::driver::{Input as PersonInput, Offstage, Popup};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A longer text comes as an input method's does.
const MAX_KEYED_BYTES: usize = 64;

#[derive(Deserialize)]
struct OffstageInFrame {
    popup: Option<Popup>,
    r#box: Option<Rect>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Pasted {
    Taken,
    Whole,
    ByKeys,
}

pub struct Relaying {
    input: Input,
    engine: Engine,
    frames: Frames,
    dialogs: Dialogs,
    tracker: Tracker,
    /// The last press of a button has only closed a popup, so the page gets no release either.
    is_press_kept: AtomicBool,
}

impl Relaying {
    pub fn new(tracker: &Tracker, input: &Input, engine: &Engine, frames: &Frames, dialogs: &Dialogs) -> Self {
        Self {
            input: input.clone(),
            engine: engine.clone(),
            frames: frames.clone(),
            dialogs: dialogs.clone(),
            tracker: tracker.clone(),
            is_press_kept: AtomicBool::new(false),
        }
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
                self.tracker.lock().chooser = None;
                // It would go through the popup, to whatever lies beneath.
                let is_kept = self.close_popup(None).await;
                self.is_press_kept.store(is_kept, Ordering::Relaxed);
                if is_kept {
                    return Ok(());
                }
                let used = ButtonUse { at: Point { x, y }, button, count, modifiers };
                self.input.mouse(&clearance, &[MouseEvent::Press(used)]).await
            }
            PersonInput::Up { .. } if self.is_press_kept.swap(false, Ordering::Relaxed) => Ok(()),
            PersonInput::Up { x, y, button, count, modifiers } => {
                let used = ButtonUse { at: Point { x, y }, button, count, modifiers };
                self.input.mouse(&clearance, &[MouseEvent::Release(used)]).await
            }
            PersonInput::Key { key, modifiers } => self.input.keys(&clearance, &stroke(&key, modifiers)?).await,
            PersonInput::Text { text } if !text.is_empty() => self.type_text(&clearance, &text).await,
            PersonInput::Paste { text } if !text.is_empty() => self.paste(&clearance, &text).await,
            PersonInput::Choose { option } => self.ask_all::<Value>("openList", json!([option])).await.map(drop),
            PersonInput::Pick { value } => {
                self.close_popup(Some(value)).await;
                Ok(())
            }
            PersonInput::Files { paths } => self.answer_chooser(&clearance, paths).await,
            PersonInput::Dialog { accept, value } => self.dialogs.close(&clearance, accept, value).await,
            _ => Ok(()),
        }
    }

    /// A phone's keyboard gives text, where pages listen for keys.
    async fn type_text(&self, clearance: &Clearance<'_>, text: &str) -> Result<()> {
        let has_keys = text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        if !has_keys || text.len() > MAX_KEYED_BYTES {
            return self.input.text(clearance, text).await;
        }
        for key in keys_of(text)? {
            self.input.keys(clearance, &key).await?;
        }
        Ok(())
    }

    async fn paste(&self, clearance: &Clearance<'_>, text: &str) -> Result<()> {
        let answers = self.ask_all::<Option<Pasted>>("offerPaste", json!([text])).await?;
        match answers.into_iter().find_map(|(_, pasted)| pasted).unwrap_or(Pasted::Whole) {
            Pasted::Taken => Ok(()),
            Pasted::Whole => self.input.text(clearance, text).await,
            Pasted::ByKeys => self.type_text(clearance, text.trim()).await,
        }
    }

    async fn answer_chooser(&self, clearance: &Clearance<'_>, mut paths: Vec<PathBuf>) -> Result<()> {
        let Some(chooser) = self.tracker.lock().chooser.take().filter(|_| !paths.is_empty()) else { return Ok(()) };
        if !chooser.takes_many {
            paths.truncate(1);
        }
        self.input.files(clearance, &chooser.session, FileField::Node(chooser.node), &paths).await
    }

    async fn close_popup(&self, value: Option<String>) -> bool {
        let answers = self.ask_all::<bool>("closePopup", json!([value])).await.unwrap_or_default();
        answers.into_iter().any(|(_, was_open)| was_open)
    }

    /// The options of the native drop-down that is open, in whichever frame.
    pub async fn open_list(&self) -> Vec<String> {
        let answers = self.ask_all::<Vec<String>>("openList", json!([null])).await.unwrap_or_default();
        answers.into_iter().flat_map(|(_, options)| options).collect()
    }

    pub async fn modals(&self) -> Vec<String> {
        let answers = self.ask_all::<Option<String>>("modalText", json!([])).await.unwrap_or_default();
        answers.into_iter().filter_map(|(_, text)| text).collect()
    }

    pub async fn offstage(&self) -> Offstage {
        let mut offstage = Offstage::default();
        offstage.chooser = self.tracker.lock().chooser.as_ref().map(|chooser| chooser.takes_many);
        for (world, told) in self.ask_all::<OffstageInFrame>("offstage", json!([])).await.unwrap_or_default() {
            let (Some(inner), Ok(place)) = (told.r#box, self.frames.place(&world.frame).await) else { continue };
            let field = place.outward(inner);
            offstage.form_at.get_or_insert([field.center().x.round(), field.center().y.round()]);
            if let Some(mut popup) = told.popup {
                popup.field = [field.x, field.y, field.width, field.height];
                offstage.popup = Some(popup);
            }
        }
        offstage
    }

    async fn ask_all<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<Vec<(Arc<World>, T)>> {
        let frames = self.frames.all()?;
        self.frames.ask_each(&frames, |world| self.ask_frame(world, function, arguments.clone())).await
    }

    async fn ask_frame<T: DeserializeOwned>(&self, world: Arc<World>, function: &str, arguments: Value) -> Result<T> {
        self.engine.call(&world, function, arguments).await
    }
}
