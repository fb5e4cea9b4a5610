//! What a gesture could set off, in the terms that rules are written in.

use super::confirm::Effect;
use agent_spi::browser::gesture::Gesture;
use agent_spi::driver::{Element, Reach};
use agent_spi::ops::{self, Params};
use std::collections::BTreeSet;

const TICKED_ROLES: [&str; 5] = ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"];
const CHOICE_ROLES: [&str; 3] = ["combobox", "listbox", "option"];
const TYPED_ROLES: [&str; 4] = ["textbox", "searchbox", "spinbutton", "slider"];
const RADIO_ROLES: [&str; 2] = ["radio", "menuitemradio"];
const LEAVING_KEYS: [&str; 3] = ["tab", "escape", "esc"];
const CARET_KEYS: [&str; 6] = ["home", "end", "left", "right", "arrowleft", "arrowright"];

/// What a key does to the control that has the focus.
#[derive(Debug, PartialEq)]
enum KeyKind {
    /// Alt works a control's access key from anywhere.
    Shortcut,
    Enter,
    Space,
    /// It only moves the focus.
    Leave,
    /// It moves the caret in text, but changes a slider, a list or a group of radio buttons.
    Caret,
    Edit,
}

fn kind_of_key(chord: &str) -> KeyKind {
    let chord = chord.to_lowercase();
    let last = chord.rsplit('+').next().unwrap_or_default();
    if chord.contains("alt") {
        KeyKind::Shortcut
    } else if ["enter", "return", "\n", "\r"].iter().any(|name| chord.contains(name)) {
        KeyKind::Enter
    } else if last == "space" || chord.ends_with(' ') {
        KeyKind::Space
    } else if LEAVING_KEYS.contains(&last) {
        KeyKind::Leave
    } else if CARET_KEYS.contains(&last) {
        KeyKind::Caret
    } else {
        KeyKind::Edit
    }
}

/// A key that does what typing the character does.
fn key_of_its_kind(character: char) -> &'static str {
    match character {
        '\n' | '\r' => "Enter",
        '\t' => "Tab",
        ' ' => "Space",
        _ => "a",
    }
}

/// A gesture, with what the page says of it.
pub(super) struct GestureOnPage<'a> {
    /// The op that it is made for.
    pub op: &'static str,
    pub gesture: &'a Gesture,
    /// The address of the page.
    pub url: &'a str,
    /// One for each of the gesture's elements.
    pub reaches: &'a [Reach],
    /// What goes with the gesture besides its elements: the key, options, URL, script or dialog's message.
    pub detail: Option<&'a str>,
}

impl GestureOnPage<'_> {
    pub fn effects(&self) -> Vec<Effect> {
        let mut own_names = self.names();
        own_names.extend(self.detail.map(str::to_owned));
        let mut effects = vec![Effect::Named { op: self.op, names: own_names }];
        match self.gesture {
            Gesture::Load(load) => effects.push(Effect::Loads { url: load.url.clone() }),
            Gesture::Click(_) | Gesture::Check(_) | Gesture::Drag(_) | Gesture::Upload(_) => {
                effects.extend(self.of_a_click());
            }
            Gesture::Choose(choose) => {
                effects.extend(self.of_a_click());
                effects.push(Effect::Named { op: ops::Click::NAME, names: choose.options.clone() });
                effects.push(Effect::Named { op: self.op, names: choose.options.clone() });
            }
            Gesture::Fill(fill) if fill.text.contains(['\n', '\r']) => effects.extend(self.of_a_submit()),
            Gesture::Press(press) => effects.extend(self.of_a_key(&press.element, &press.key)),
            Gesture::Type(typing) => {
                let keys: BTreeSet<_> = typing.text.chars().map(key_of_its_kind).collect();
                effects.extend(keys.into_iter().flat_map(|key| self.of_a_key(&typing.element, key)));
            }
            // Saying no to a dialog is always harmless.
            Gesture::AnswerDialog(answer) if !answer.accept => effects.clear(),
            Gesture::Fill(_)
            | Gesture::Hover(_)
            | Gesture::Scroll(_)
            | Gesture::Travel(_)
            | Gesture::Collect(_)
            | Gesture::AnswerDialog(_) => {}
            // A script, or a gesture that this code does not know, could set off anything.
            _ => effects.push(Effect::Anything { op: ops::Click::NAME }),
        }
        effects
    }

    fn names(&self) -> Vec<String> {
        self.reaches.iter().flat_map(|reach| reach.clicks.clone()).collect()
    }

    fn leads_to(&self, url: &str) -> Effect {
        Effect::LeadsTo { url: url.to_owned(), from: self.url.to_owned() }
    }

    fn of_a_click(&self) -> Vec<Effect> {
        let mut effects = vec![Effect::Named { op: ops::Click::NAME, names: self.names() }];
        for element in self.gesture.elements() {
            if TICKED_ROLES.contains(&element.role.as_str()) {
                effects.push(Effect::Named { op: ops::Check::NAME, names: self.names() });
            }
            if CHOICE_ROLES.contains(&element.role.as_str()) {
                effects.push(Effect::Named { op: ops::Select::NAME, names: self.names() });
            }
        }
        effects.extend(self.reaches.iter().flat_map(|reach| &reach.loads).map(|url| self.leads_to(url)));
        effects
    }

    /// What Enter in a field does to its form.
    fn of_a_submit(&self) -> Vec<Effect> {
        let mut effects = Vec::new();
        for reach in self.reaches.iter().filter(|reach| reach.in_form || !reach.submits.is_empty()) {
            effects.push(Effect::Named { op: ops::Click::NAME, names: reach.submits.clone() });
            effects.extend(reach.enter_loads.iter().map(|url| self.leads_to(url)));
        }
        effects
    }

    fn of_a_key(&self, element: &Element, key: &str) -> Vec<Effect> {
        let kind = kind_of_key(key);
        let mut effects = match kind {
            KeyKind::Shortcut => vec![Effect::Anything { op: ops::Click::NAME }],
            KeyKind::Enter => [self.of_a_click(), self.of_a_submit()].concat(),
            KeyKind::Space => self.of_a_click(),
            KeyKind::Leave | KeyKind::Caret | KeyKind::Edit => Vec::new(),
        };
        let role = element.role.as_str();
        let has_caret = element.takes_text && role != "slider";
        let edits = matches!(kind, KeyKind::Edit | KeyKind::Space) || (kind == KeyKind::Caret && !has_caret);
        if edits && kind != KeyKind::Space && RADIO_ROLES.contains(&role) {
            // An arrow clicks a neighbour, whose name is not known here.
            effects.push(Effect::Anything { op: ops::Check::NAME });
            effects.push(Effect::Anything { op: ops::Click::NAME });
        }
        if edits && (element.takes_text || TYPED_ROLES.contains(&role)) {
            effects.push(Effect::Named { op: ops::Fill::NAME, names: self.names() });
        }
        if edits && CHOICE_ROLES.contains(&role) {
            effects.push(Effect::Named { op: ops::Select::NAME, names: self.names() });
        }
        effects
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_told_apart_in_any_spelling() {
        let kinds = [
            (KeyKind::Shortcut, &["Alt+p", "Control+ALT+x"][..]),
            (KeyKind::Enter, &["Enter", "return", "\n", "Control+Enter", "NumpadEnter"]),
            (KeyKind::Space, &["Space", " ", "Shift+space"]),
            (KeyKind::Leave, &["Tab", "Shift+Tab", "Escape"]),
            (KeyKind::Caret, &["End", "ArrowLeft"]),
            (KeyKind::Edit, &["9", "Backspace", "Delete", "Control+V", "ArrowDown", "+"]),
        ];
        for (kind, keys) in kinds {
            for key in keys {
                assert_eq!(kind_of_key(key), kind, "{key:?}");
            }
        }
    }
}
