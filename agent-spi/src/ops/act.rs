//! Ops that act on a page.

use super::declare::{exactly_one, invalid};
use crate::Target;

words! { #[derive(Default)] Button { #[default] Left, Right, Middle } }

action_op! {
    /// Clicks an element once it is visible, enabled, still and uncovered.
    "click" Click {
        #[serde(flatten)]
        pub target: Target,
        /// The mouse button.
        #[serde(default)]
        pub button: Button,
        /// 2 for a double click.
        #[schemars(range(min = 1, max = 3))]
        pub count: Option<u8>,
    }
    check |op| op.target.check()
}

action_op! {
    /// Moves the mouse onto an element.
    "hover" Hover {
        #[serde(flatten)]
        pub target: Target,
    }
    check |op| op.target.check()
}

action_op! {
    /// Replaces a field's content, and returns what the field then holds.
    "fill" Fill {
        #[serde(flatten)]
        pub target: Target,
        /// The text, or a slider's number. Any picker takes ISO: 2026-01-31, 2026-01, 13:45, a range as A/B.
        pub value: Option<String>,
        /// In place of value: the name of a secret that the operator has set.
        pub secret: Option<String>,
        /// False stays in the field, for editors that close when left. By default the field is left once, so that
        /// the page's own checks run before the value is read back.
        pub commit: Option<bool>,
    }
    check |op| {
        if op.value.is_none() && op.secret.is_none() && op.target.text.is_some() {
            return Err(invalid("what is to be entered goes in value, or secret; text finds an element by its wording"));
        }
        op.target.check().and(exactly_one(&[op.value.is_some(), op.secret.is_some()], "value or secret"))
    }
}

/// One option, or several.
#[derive(Debug, Clone, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Choice {
    One(String),
    Many(Vec<String>),
}

impl Choice {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

action_op! {
    /// Chooses in a drop-down or list box, native or not, and returns what is then chosen.
    "select" Select {
        #[serde(flatten)]
        pub target: Target,
        /// An option's text or value, or a list of them. In a cascader, a path: A/B.
        pub value: Choice,
    }
    check |op| op.target.check()
}

action_op! {
    /// Sets a check box, radio button or switch, and makes sure that it took.
    "check" Check {
        #[serde(flatten)]
        pub target: Target,
        /// Default true.
        pub checked: Option<bool>,
    }
    check |op| op.target.check()
}

action_op! {
    /// Presses a key, in the target or else wherever the focus is.
    "press" Press {
        /// Such as Enter, a, or Control+A.
        pub key: String,
        /// How many times.
        #[schemars(range(min = 1, max = 1000))]
        pub count: Option<u16>,
        #[serde(flatten)]
        pub target: Target,
    }
    check |op| op.target.check_optional()
}

action_op! {
    /// Sends real keys one by one, to the target or the focus. It clears nothing.
    "type" Type {
        #[serde(flatten)]
        pub target: Target,
        /// At most 2000 characters.
        pub value: Option<String>,
        /// In place of value: a secret's name.
        pub secret: Option<String>,
    }
    check |op| {
        if op.value.as_ref().is_some_and(|value| !(1..=2000).contains(&value.chars().count())) {
            return Err(invalid("value must have 1 to 2000 characters; fill takes a longer text"));
        }
        op.target.check_optional().and(exactly_one(&[op.value.is_some(), op.secret.is_some()], "value or secret"))
    }
}

words! { Direction { Up, Down, Left, Right } }

action_op! {
    /// Scrolls the page or a target's box in a direction; with only a target, scrolls that into view.
    "scroll" Scroll {
        /// Default down.
        pub direction: Option<Direction>,
        /// Pixels; by default, most of what is in view.
        pub amount: Option<u32>,
        #[serde(flatten)]
        pub target: Target,
    }
    check |op| op.target.check_optional()
}

action_op! {
    /// Drags with the mouse from one target to another.
    "drag" Drag {
        /// Where to press.
        pub from: Target,
        /// Where to let go.
        pub to: Target,
    }
    check |op| op.from.check().and(op.to.check())
}

action_op! {
    /// Gives files to a file field, or to the chooser that a button opens.
    "upload" Upload {
        #[serde(flatten)]
        pub target: Target,
        /// The files, from artifact.put or a download.
        pub artifact_ids: Vec<String>,
    }
    check |op| match op.artifact_ids.len() {
        1..=100 => op.target.check(),
        _ => Err(invalid("artifactIds must name 1 to 100 files")),
    }
}

words! { FileKind { Pdf, Xlsx, Xls, Csv, Zip, Ofd, Xml } }

action_op! {
    /// Clicks the target and waits for the file that follows; with no target, for the next file not yet claimed.
    "download" Download {
        #[serde(flatten)]
        pub target: Target,
        /// The file's name, less its ending.
        pub file_name: Option<String>,
        /// The kind that its bytes must be of, or the result is INCOMPLETE.
        pub expect: Option<FileKind>,
    }
    check |op| op.target.check_optional()
}

action_op! {
    /// Runs JavaScript in the page and returns its value. Off unless the policy allows it.
    "evaluate" Evaluate {
        /// An expression, or a function to call. A promise is awaited.
        pub script: String,
    }
}
