//! The keyboard, and a person's raw input.

use super::Running;
use super::locate::Point;
use super::mouse::{moved, pressed};
use agent_spi::driver::{Element, Input, Progress};
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::input::{
    DispatchKeyEventParams as Key, DispatchKeyEventType as Kind, DispatchMouseEventParams as Mouse,
    DispatchMouseEventType, InsertTextParams,
};
use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT, get_key_definition};
use serde_json::{Value, json};

const MODIFIERS: [(&str, u8); 4] = [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", 8)];
const SHIFT: u8 = 8;

fn definition(name: &str) -> Option<&'static KeyDefinition> {
    let name = match name.to_lowercase().as_str() {
        "ctrl" => "Control",
        "cmd" | "command" => "Meta",
        "esc" => "Escape",
        "return" | "\n" | "\r" => "Enter",
        "del" => "Delete",
        "space" => " ",
        "up" => "ArrowUp",
        "down" => "ArrowDown",
        "left" => "ArrowLeft",
        "right" => "ArrowRight",
        _ => name,
    };
    // The layout lists the number pad's twins of some keys first.
    let main = |key: &&KeyDefinition| !key.code.starts_with("Numpad");
    let all = || USKEYBOARD_LAYOUT.iter().filter(main);
    let named = || {
        all().find(|key| name.len() > 1 && (key.key.eq_ignore_ascii_case(name) || key.code.eq_ignore_ascii_case(name)))
    };
    all().find(|key| key.key == name).or_else(named).or_else(|| get_key_definition(name))
}

/// The events of one key going down and up, while `modifiers` are held.
fn stroke(name: &str, modifiers: u8) -> Result<[Key; 2]> {
    let known = definition(name);
    let key = known.map_or(name, |known| known.key);
    if known.is_none() && name.chars().count() != 1 {
        return Err(ErrorCode::InvalidParams.because(format!(
            "{name:.40?} is no key; use names such as Enter, Tab, ArrowDown, a or Control+A, and fill for text"
        )));
    }
    let key = if modifiers == SHIFT && key.len() == 1 { key.to_uppercase() } else { key.to_owned() };
    let text =
        if key == "Enter" { Some("\r".to_owned()) } else { Some(key.clone()).filter(|key| key.chars().count() == 1) };
    let text = text.filter(|_| modifiers & !SHIFT == 0);
    let up = Key {
        key: Some(key),
        code: known.map(|known| known.code.into()),
        windows_virtual_key_code: known.map(|known| known.key_code),
        modifiers: Some(modifiers.into()),
        ..Key::new(Kind::KeyUp)
    };
    Ok([Key { r#type: if text.is_some() { Kind::KeyDown } else { Kind::RawKeyDown }, text, ..up.clone() }, up])
}

/// The events of a chord such as `Control+A`.
fn chord(keys: &str) -> Result<Vec<Key>> {
    let last_plus = keys.strip_suffix('+').unwrap_or(keys).rfind('+');
    let (held, key) = last_plus.map_or(("", keys), |at| (&keys[..at], &keys[at + 1..]));
    let (mut modifiers, mut downs, mut ups) = (0, Vec::new(), Vec::new());
    for name in held.split('+').filter(|name| !name.is_empty()) {
        let bit = MODIFIERS.iter().find(|(known, _)| definition(name.trim()).is_some_and(|key| key.key == *known));
        let (name, bit) = bit.ok_or_else(|| {
            ErrorCode::InvalidParams.because(format!("{name:.40?} is not Control, Shift, Alt or Meta"))
        })?;
        let [_, up] = stroke(name, modifiers)?;
        modifiers |= bit;
        let [down, _] = stroke(name, modifiers)?;
        downs.push(down);
        ups.insert(0, up);
    }
    let key =
        if modifiers & SHIFT == 0 && modifiers != 0 && key.len() == 1 { key.to_lowercase() } else { key.to_owned() };
    Ok(downs.into_iter().chain(stroke(&key, modifiers)?).chain(ups).collect())
}

impl Running {
    async fn send_keys(&self, events: Vec<Key>) -> Result<()> {
        let session = self.input_session()?;
        self.deliver(events.into_iter().map(|event| self.pipe.send(&session, event)).collect()).await
    }

    /// Replaces the selection by `text`, as an input method would.
    pub(super) async fn type_text(&self, text: &str) -> Result<()> {
        if text.is_empty() {
            return self.send_keys(chord("Delete")?).await;
        }
        self.deliver(vec![self.pipe.send(&self.input_session()?, InsertTextParams::new(text))]).await
    }

    pub(super) async fn press_key(&self, element: Option<&Element>, key: &str, progress: &Progress) -> Result<()> {
        let events = chord(key)?;
        let handle = element.map(|element| self.handle(element.reference)).transpose()?;
        if let Some(handle) = &handle {
            self.call_on::<Value>(handle, "takeFocus", json!([])).await?;
        }
        self.begin_action(progress);
        self.send_keys(events).await?;
        self.settle_in(handle.as_ref().map(|handle| &handle.world), progress).await;
        self.survived()
    }

    /// Lists the options of the native drop-down that is open, in whichever frame, or chooses one.
    pub(super) async fn in_open_list(&self, choose: Option<usize>) -> Result<Vec<String>> {
        let ask = |world| async move { self.call::<Vec<String>>(&world, "openList", json!([choose])).await };
        Ok(self.in_frames(&self.frames(None)?, ask).await?.into_iter().flat_map(|(_, options)| options).collect())
    }

    pub(super) async fn pass_on(&self, input: Input) -> Result<()> {
        let with = |modifiers: u8, event: Mouse| Mouse { modifiers: Some(modifiers.into()), ..event };
        match input {
            // The browser merges moves by itself; waiting for each would cost a frame.
            Input::Move { x, y, held } => {
                self.pipe.post(&self.input_session()?, moved(Point { x, y }, held));
                Ok(())
            }
            Input::Down { x, y, button, count, modifiers } => {
                self.send_mouse([with(modifiers, pressed(Point { x, y }, button, count, true))]).await
            }
            Input::Up { x, y, button, count, modifiers } => {
                self.send_mouse([with(modifiers, pressed(Point { x, y }, button, count, false))]).await
            }
            Input::Wheel { x, y, dx, dy } => {
                let wheel = Mouse {
                    delta_x: Some(dx),
                    delta_y: Some(dy),
                    ..Mouse::new(DispatchMouseEventType::MouseWheel, x, y)
                };
                self.pipe.post(&self.input_session()?, wheel);
                Ok(())
            }
            Input::Key { key, modifiers } => self.send_keys(stroke(&key, modifiers)?.into()).await,
            Input::Text { text } if !text.is_empty() => self.type_text(&text).await,
            Input::Choose { option } => self.in_open_list(Some(option)).await.map(drop),
            Input::Dialog { accept, value } => self.close_dialog(accept, value.as_deref()).await,
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_hold_their_modifiers_and_only_plain_keys_type() {
        let shown = |keys| -> Vec<_> {
            let events = chord(keys).unwrap().into_iter();
            events
                .map(|event| {
                    format!("{} {} {}", event.key.unwrap(), event.modifiers.unwrap(), event.text.unwrap_or_default())
                })
                .collect()
        };
        assert_eq!(shown("ctrl+A"), ["Control 2 ", "a 2 ", "a 2 ", "Control 0 "]);
        assert_eq!(shown("Shift+a")[1], "A 8 A");
        assert_eq!(shown("+"), ["+ 0 +", "+ 0 "]);
        assert_eq!(shown("Control++")[1], "+ 2 ");
        assert_eq!(shown("enter")[0], "Enter 0 \r");
        assert_eq!(shown("发")[0], "发 0 发");
        assert!(chord("hello").is_err() && chord("a+b").is_err() && chord("").is_err());
    }
}
