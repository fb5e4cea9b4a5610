//! Turns the names of keys into the events of a US keyboard.

use agent_spi::{ErrorCode, Result};
use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT, get_key_definition};

const SHIFT: u8 = 8;
/// Each modifier's key, and its bit in `modifiers`.
const MODIFIERS: [(&str, u8); 4] = [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", SHIFT)];

#[derive(Clone)]
pub struct KeyEvent {
    pub down: bool,
    pub key: String,
    /// The physical key; `None` for a character that the keyboard does not have.
    pub definition: Option<&'static KeyDefinition>,
    pub modifiers: u8,
    /// What it types.
    pub text: Option<String>,
}

/// The events of a chord such as `Control+A`.
pub fn chord(keys: &str) -> Result<Vec<KeyEvent>> {
    let (held, last) = split_chord(keys);
    let mut modifiers = 0;
    let mut events = Vec::new();
    let mut releases = Vec::new();
    for name in held.split('+').filter(|name| !name.is_empty()) {
        let (key, bit) = modifier(name)?;
        // A modifier's own bit is set as it goes down, and no longer as it comes up.
        let [_, up] = stroke(key, modifiers)?;
        modifiers |= bit;
        let [down, _] = stroke(key, modifiers)?;
        events.push(down);
        releases.push(up);
    }
    // Control+A means the key that is marked A, without Shift.
    let is_unshifted_shortcut = modifiers != 0 && modifiers & SHIFT == 0 && last.len() == 1;
    let last = if is_unshifted_shortcut { last.to_lowercase() } else { last.to_owned() };
    events.extend(stroke(&last, modifiers)?);
    events.extend(releases.into_iter().rev());
    Ok(events)
}

/// The events of each key that types `text`.
pub fn keys_of(text: &str) -> Result<Vec<Vec<KeyEvent>>> {
    let text = text.replace("\r\n", "\n");
    text.chars().map(|character| Ok(stroke(&character.to_string(), 0)?.to_vec())).collect()
}

/// The events of one key going down and up, while `modifiers` are held.
pub fn stroke(name: &str, modifiers: u8) -> Result<[KeyEvent; 2]> {
    let definition = definition_of(name);
    if definition.is_none() && name.chars().count() != 1 {
        return Err(ErrorCode::InvalidParams.because(format!(
            "{name:.40?} is no key; use names such as Enter, Tab, ArrowDown, a or Control+A, and fill for text"
        )));
    }
    let key = definition.map_or(name, |definition| definition.key);
    let key = if modifiers == SHIFT && key.len() == 1 { key.to_uppercase() } else { key.to_owned() };
    let text = typed_by(&key, modifiers);
    let up = KeyEvent { down: false, key, definition, modifiers, text: None };
    let down = KeyEvent { down: true, text, ..up.clone() };
    Ok([down, up])
}

/// Parts the modifiers from the last key, which may itself be a plus.
fn split_chord(keys: &str) -> (&str, &str) {
    let without_last_plus = keys.strip_suffix('+').unwrap_or(keys);
    match without_last_plus.rfind('+') {
        Some(plus) => (&keys[..plus], &keys[plus + 1..]),
        None => ("", keys),
    }
}

fn modifier(name: &str) -> Result<(&'static str, u8)> {
    let key = definition_of(name.trim()).map(|definition| definition.key);
    let known = MODIFIERS.into_iter().find(|(modifier, _)| Some(*modifier) == key);
    known.ok_or_else(|| ErrorCode::InvalidParams.because(format!("{name:.40?} is not Control, Shift, Alt or Meta")))
}

fn typed_by(key: &str, modifiers: u8) -> Option<String> {
    if modifiers & !SHIFT != 0 {
        return None;
    }
    if key == "Enter" {
        return Some("\r".into());
    }
    (key.chars().count() == 1).then(|| key.to_owned())
}

fn definition_of(name: &str) -> Option<&'static KeyDefinition> {
    let name = standard_name(name);
    // The layout lists the number pad's twins of some keys first.
    let mut main_keys = USKEYBOARD_LAYOUT.iter().filter(|key| !key.code.starts_with("Numpad"));
    if let Some(exact) = main_keys.clone().find(|key| key.key == name) {
        return Some(exact);
    }
    if name.len() > 1
        && let Some(alike) =
            main_keys.find(|key| key.key.eq_ignore_ascii_case(name) || key.code.eq_ignore_ascii_case(name))
    {
        return Some(alike);
    }
    get_key_definition(name)
}

fn standard_name(name: &str) -> &str {
    match name.to_lowercase().as_str() {
        "ctrl" => "Control",
        "cmd" | "command" => "Meta",
        "esc" => "Escape",
        "return" | "\n" | "\r" => "Enter",
        "\t" => "Tab",
        "del" => "Delete",
        "space" => " ",
        "up" => "ArrowUp",
        "down" => "ArrowDown",
        "left" => "ArrowLeft",
        "right" => "ArrowRight",
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event's key, modifiers and text.
    fn shown(keys: &str) -> Vec<String> {
        let events = chord(keys).unwrap().into_iter();
        events.map(|event| format!("{} {} {}", event.key, event.modifiers, event.text.unwrap_or_default())).collect()
    }

    #[test]
    fn chords_hold_their_modifiers_and_only_plain_keys_type() {
        assert_eq!(shown("ctrl+A"), ["Control 2 ", "a 2 ", "a 2 ", "Control 0 "]);
        assert_eq!(shown("Shift+a")[1], "A 8 A");
        assert_eq!(shown("+"), ["+ 0 +", "+ 0 "]);
        assert_eq!(shown("Control++")[1], "+ 2 ");
        assert_eq!(shown("enter")[0], "Enter 0 \r");
        assert_eq!(shown("发")[0], "发 0 发");
        assert!(chord("hello").is_err() && chord("a+b").is_err() && chord("").is_err());
    }
}
