//! Ops that act on a page.

use super::declare::{exactly_one, invalid};
use crate::Target;

words! { #[derive(Default)] Button { #[default] Left, Right, Middle } }

session_op! {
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

session_op! {
    /// Moves the mouse onto an element.
    "hover" Hover {
        #[serde(flatten)]
        pub target: Target,
    }
    check |op| op.target.check()
}

session_op! {
    /// Replaces a field's content, and returns what the field then holds.
    "fill" Fill {
        #[serde(flatten)]
        pub target: Target,
        /// The text. Native date and time fields take ISO forms, such as 2026-01-31.
        pub value: Option<String>,
        /// In place of value: the name of a secret that the operator has set.
        pub secret: Option<String>,
        /// False stays in the field, for editors that close when left. By default the field is left once, so that
        /// the page's own checks run before the value is read back.
        pub commit: Option<bool>,
    }
    check |op| op.target.check().and(exactly_one(&[op.value.is_some(), op.secret.is_some()], "value or secret"))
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

session_op! {
    /// Chooses in a drop-down or list box, native or not, and returns what is then chosen.
    "select" Select {
        #[serde(flatten)]
        pub target: Target,
        /// An option's text or value, or a list of them.
        pub value: Choice,
    }
    check |op| op.target.check()
}

session_op! {
    /// Sets a check box, radio button or switch, and makes sure that it took.
    "check" Check {
        #[serde(flatten)]
        pub target: Target,
        /// Default true.
        pub checked: Option<bool>,
    }
    check |op| op.target.check()
}

session_op! {
    /// Presses a key, in the target or else wherever the focus is.
    "press" Press {
        /// Such as Enter, a, or Control+A.
        pub key: String,
        #[serde(flatten)]
        pub target: Target,
    }
    check |op| op.target.check_optional()
}

words! { Direction { Up, Down, Left, Right } }

session_op! {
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

session_op! {
    /// Drags with the mouse from one target to another.
    "drag" Drag {
        /// Where to press.
        pub from: Target,
        /// Where to let go.
        pub to: Target,
    }
    check |op| op.from.check().and(op.to.check())
}

session_op! {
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

session_op! {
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

session_op! {
    /// Runs JavaScript in the page and returns its value. Off unless the policy allows it.
    "evaluate" Evaluate {
        /// An expression, or a function to call. A promise is awaited.
        pub script: String,
    }
}
