//! What a driver tells of a person who is being watched at their work.

use super::types::data;
use crate::{Object, Target};
use serde::{Deserialize, Serialize};

/// What a step will do with an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Usage {
    Click,
    /// Fill, select or check.
    Field,
    /// Its text is read, and so is another next time.
    Read,
}

/// What a control says that it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Intent {
    Fetches,
    Commits,
    LogsIn,
    TurnsPage,
    /// A button whose words are not known.
    Plain,
}

data! {
    /// How a step can name an element on a later visit.
    Aim {
        /// `None` if nothing tells it from others.
        pub target: Option<Target>,
        /// If it lies in one row of many: a target by that row, and the row's texts.
        pub in_row: Option<Target>,
        pub cells: Vec<String>,
        /// What a person would call it, or the text that is read.
        pub wording: String,
    }

    /// One thing that a person has done, as the op that does the same.
    Act {
        pub op: String,
        pub aim: Aim,
        pub parameters: Object,
        pub intent: Option<Intent>,
        /// What was typed is not told.
        pub is_secret: bool,
        /// Where a drag has ended.
        pub to: Option<Aim>,
    }

    /// Acts that belong together. While the person is at them, they are told again and again under one `group`.
    Acts {
        pub group: String,
        pub acts: Vec<Act>,
        /// They are done in a login's form, and have no values.
        pub is_login: bool,
        /// The tab, and its address.
        pub tab: u32,
        pub url: String,
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Seen {
    Acts(Acts),
    /// A request other than a GET has followed the last act.
    Sent,
    Download {
        name: String,
    },
    /// A file chooser has been given files.
    Files,
    /// More has happened than the driver keeps.
    Overflow,
}
