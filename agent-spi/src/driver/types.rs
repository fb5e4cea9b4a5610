//! The data that passes between a session and its browser.

use crate::ops::{Button, Viewport};
use serde::{Deserialize, Serialize};
use std::{net::SocketAddr, path::PathBuf, time::Duration};

/// Declares plain data that can gain fields. Build one from `default()`.
macro_rules! data {
    ($($(#[$meta:meta])* $name:ident { $($fields:tt)* })*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase", default)]
        #[non_exhaustive]
        pub struct $name { $($fields)* }
    )*};
}
pub(super) use data;

data! {
    /// How to start one browser.
    Launch {
        /// An empty folder for the browser's own files.
        pub folder: PathBuf,
        /// The SOCKS5 proxy that all traffic must pass. Without one, the browser has no network.
        pub proxy: Option<SocketAddr>,
        pub headed: bool,
        pub viewport: Viewport,
        pub locale: Option<String>,
        pub block_images: bool,
        pub max_tabs: usize,
        pub max_download_bytes: u64,
    }

    /// A handle to one element.
    Element {
        pub reference: u64,
        pub role: String,
        pub name: String,
        /// The origin of the element's own frame.
        pub origin: String,
        pub disabled: bool,
        /// It looks disabled, as a pager's spent control does, whether or not it says so.
        pub dimmed: bool,
        /// It is itself a text field, and not a label or a box around one.
        pub takes_text: bool,
        /// It holds the words that it was found by, but is not just those.
        pub is_partial_match: bool,
        /// Set when the element was named by coordinates: input goes exactly there.
        pub point: Option<(f64, f64)>,
        /// How long an action may wait for it to become usable.
        pub patience: Duration,
    }

    /// What using an element could set off.
    Reach {
        /// The names of the element, and of the controls that a click on it could activate.
        pub clicks: Vec<String>,
        /// The names of the buttons that Enter in it could activate.
        pub submits: Vec<String>,
        /// The names and values of its form's fields. Secret values are masked.
        pub form: Vec<(String, String)>,
        /// Changes whenever the page's address or anything that the form would send does.
        pub digest: String,
        /// The URLs that a click on it would load, and those that Enter in it would.
        pub loads: Vec<String>,
        pub enter_loads: Vec<String>,
        /// It belongs to a form, or lies in one.
        pub in_form: bool,
        /// It is a link to another page, with no script of its own.
        pub plain_link: bool,
        /// It is a field that does not hide what is typed into it.
        pub shows_value: bool,
        /// It lies in one row of many.
        pub in_row: bool,
        /// It lies in a modal dialog, and the last click outside of that went to a row with this text.
        pub opened_from: Option<String>,
        /// The text that belongs to it, such as its row or its form, in reading order.
        pub around: Vec<Wording>,
        /// The amounts that the page shows elsewhere.
        pub amounts: Vec<Wording>,
    }

    /// A piece of a page's text.
    Wording {
        pub text: String,
        pub motion: Motion,
    }

    /// An option that is chosen.
    Chosen {
        pub text: String,
        pub value: String,
    }

    /// Where a box stands after scrolling.
    Scrolled {
        pub x: i64,
        pub y: i64,
        pub moved: bool,
        /// It can go no further that way.
        pub at_end: bool,
    }

    /// A piece of a page's text.
    Chunk {
        pub text: String,
        /// While there is more: what to send as `cursor`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub next: Option<String>,
    }

    /// A PNG. Its pixel (px, py) shows the viewport's point (x + px / scale, y + py / scale).
    Picture {
        #[serde(skip)]
        pub png: Vec<u8>,
        pub x: f64,
        pub y: f64,
        pub scale: f64,
        /// Where the next part begins, if it was cut.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub next: Option<u32>,
    }

    Tab {
        /// A number that is never used again in this session.
        pub tab: u32,
        pub url: String,
        pub title: String,
        pub active: bool,
    }

    Page {
        pub url: String,
        pub title: String,
        pub ready_state: String,
        /// Changes when the document, or anything in it, does.
        #[serde(skip)]
        pub version: String,
        /// Changes only when another document is loaded.
        #[serde(skip)]
        pub document: String,
        /// Why this is an error page: its HTTP status, or what kept it from loading.
        #[serde(skip)]
        pub failure: Option<String>,
    }

    Dialog {
        #[serde(rename = "type")]
        pub kind: String,
        pub message: String,
        pub default_value: String,
    }

    /// A request that the page sent.
    Sent {
        pub method: String,
        pub url: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub status: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub error: Option<String>,
    }

    /// What happened in a browser besides an op's own result.
    News {
        pub alerts: Vec<String>,
        pub new_tabs: Vec<Tab>,
        pub requests: Vec<Sent>,
        pub warnings: Vec<String>,
    }

    /// What a person needs to know of a page, and its picture does not give them.
    Offstage {
        pub popup: Option<Popup>,
        /// The page has opened a file chooser: whether that takes several files.
        pub chooser: Option<bool>,
        /// The middle of the field that a person will most likely want first, in viewport pixels.
        pub form_at: Option<[f64; 2]>,
    }

    /// A native drop-down or picker that is open. It shows in a frame, but takes no mouse input from outside.
    Popup {
        /// `select`, or its field's type, such as `date`.
        pub kind: String,
        pub value: String,
        pub min: String,
        pub max: String,
        /// Its field's left, top, width and height, in viewport pixels.
        pub field: [f64; 4],
    }

    Download {
        pub name: String,
        /// The finished file, or why there is none; `None` while it is coming.
        pub outcome: Option<crate::Result<PathBuf>>,
    }
}

/// How a piece of text has changed by itself since its page loaded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Motion {
    #[default]
    Still,
    /// It has changed again and again.
    Changing,
    /// Each of its last changes has moved one whole number by one.
    Counting,
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}] {}", self.reference, self.role)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, " \"{}\"", self.name) }
    }
}

/// The part of a page to read.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Scope<'a> {
    Page,
    /// The frame with this name, or this part of a URL.
    Frame(&'a str),
    Element(&'a Element),
}

/// What to type into a field.
#[derive(Default)]
#[non_exhaustive]
pub struct Typing<'a> {
    pub text: &'a str,
    /// From now on the field is treated as a password field.
    pub secret: bool,
    /// Leave the field once before reading it back.
    pub commit: bool,
}

/// A person's raw input. Coordinates are viewport pixels; `modifiers` adds Alt 1, Control 2, Meta 4 and Shift 8.
#[derive(Clone, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Input {
    Move {
        x: f64,
        y: f64,
        held: bool,
    },
    Down {
        x: f64,
        y: f64,
        button: Button,
        count: u8,
        modifiers: u8,
    },
    Up {
        x: f64,
        y: f64,
        button: Button,
        count: u8,
        modifiers: u8,
    },
    Wheel {
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
    },
    Key {
        key: String,
        modifiers: u8,
    },
    Text {
        text: String,
    },
    Dialog {
        accept: bool,
        value: Option<String>,
    },
    /// One of the open list's options, from 0.
    Choose {
        option: usize,
    },
    /// A value for the open picker's field.
    Pick {
        value: String,
    },
    Paste {
        text: String,
    },
    /// The answer to the open file chooser; none cancels it. Only the node names paths.
    #[serde(skip_deserializing)]
    Files {
        paths: Vec<PathBuf>,
    },
}
