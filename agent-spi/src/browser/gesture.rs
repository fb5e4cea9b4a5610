//! Everything that can be sent to a page: each click, key, file and navigation, with the element that it goes to.

use crate::driver::{Element, Input};
use crate::ops::{Button, Direction, History};
use std::{path::PathBuf, time::Duration};

/// Declares a struct for each gesture, with a `new` that takes its fields in order, and the enum of them all.
macro_rules! gestures {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$meta])*
            #[derive(Clone)]
            #[non_exhaustive]
            pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }

            impl $name {
                #[allow(clippy::new_without_default, reason = "every gesture is made the same way")]
                pub fn new($($field: $type),*) -> Self {
                    Self { $($field),* }
                }
            }

            impl From<$name> for Gesture {
                fn from(gesture: $name) -> Self {
                    Self::$name(gesture)
                }
            }
        )*

        /// Any gesture, as a [`Guard`](super::Guard) sees it.
        #[derive(Clone)]
        #[non_exhaustive]
        pub enum Gesture { $($name($name),)* }
    };
}

/// Why something is clicked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A caller has named the element, or it is a part of a control that a caller has named.
    Act,
    /// As `Act`, to get a file. What the browser would only show is saved.
    GetFile,
    /// To turn a table's page, by a control that is known to be that table's own pager.
    TurnPage,
    /// To turn a table's page, by a control that only looks like a pager. It may be a checkout's "Next", so the driver
    /// lets no form be sent by this click.
    TryPager,
}

gestures! {
    /// Loads a page in the active tab.
    Load {
        url: String,
    }

    /// Goes back or forward, or reloads. The driver asks for the [`Load`] that this comes to.
    Travel {
        step: History,
    }

    Click {
        element: Element,
        button: Button,
        count: u8,
        purpose: Purpose,
    }

    Hover {
        element: Element,
    }

    /// Replaces a field's content.
    Fill {
        element: Element,
        text: String,
        /// From now on the field is treated as a password field.
        secret: bool,
        /// Leave the field once before reading it back.
        commit: bool,
    }

    /// Chooses options, each by its text or value. The driver asks again once it knows what they read.
    Choose {
        element: Element,
        options: Vec<String>,
    }

    Check {
        element: Element,
        checked: bool,
    }

    /// Presses a key `count` times. The driver asks again if the focus moves on in between.
    Press {
        element: Element,
        key: String,
        count: u16,
    }

    /// Types key by key, after what the field holds. The driver asks again if the focus moves on in between.
    Type {
        element: Element,
        text: String,
        /// From now on each field that gets a key is treated as a password field.
        secret: bool,
    }

    /// Scrolls the box around the element, or the page. With no direction, brings the element into view.
    Scroll {
        element: Option<Element>,
        direction: Option<Direction>,
        amount: Option<u32>,
    }

    Drag {
        from: Element,
        to: Element,
    }

    Upload {
        element: Element,
        files: Vec<PathBuf>,
    }

    /// Takes the next file that the page gives, prints or shows. The driver asks for the [`Load`] of one that is shown.
    Collect {}

    AnswerDialog {
        accept: bool,
        value: Option<String>,
    }

    /// Runs a caller's script, for at most `limit`.
    Evaluate {
        script: String,
        limit: Duration,
    }

    /// Passes on what a person does in a gate's live view.
    Relay {
        input: Input,
    }
}

impl Click {
    /// One click of the left button.
    pub fn on(element: Element) -> Self {
        Self::new(element, Button::Left, 1, Purpose::Act)
    }
}

impl Gesture {
    /// The elements that it goes to.
    pub fn elements(&self) -> Vec<&Element> {
        match self {
            Self::Click(Click { element, .. })
            | Self::Hover(Hover { element })
            | Self::Fill(Fill { element, .. })
            | Self::Choose(Choose { element, .. })
            | Self::Check(Check { element, .. })
            | Self::Press(Press { element, .. })
            | Self::Type(Type { element, .. })
            | Self::Upload(Upload { element, .. }) => vec![element],
            Self::Scroll(scroll) => scroll.element.iter().collect(),
            Self::Drag(drag) => vec![&drag.from, &drag.to],
            Self::Load(_)
            | Self::Travel(_)
            | Self::Collect(_)
            | Self::AnswerDialog(_)
            | Self::Evaluate(_)
            | Self::Relay(_) => Vec::new(),
        }
    }
}
