//! Ops that read a page and wait for it.

use super::declare::exactly_one;
use crate::Target;
use schemars::JsonSchema;
use serde::Deserialize;

/// How much text to return, and from where.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Budget {
    /// The most characters to return; default 12000.
    #[schemars(range(min = 20, max = 200_000))]
    pub max_chars: Option<usize>,
    /// The next of the result before.
    pub cursor: Option<String>,
}

session_op! {
    /// Reads the page as text, with a numbered line for each thing that can be used.
    "snapshot" Snapshot {
        #[serde(flatten)]
        pub target: Target,
        /// Only the lines that hold this text.
        pub find: Option<String>,
        #[serde(flatten)]
        pub budget: Budget,
    }
    check |op| op.target.check_optional()
}

session_op! {
    /// Reads the visible text of the page or of a target.
    "extract.text" ExtractText {
        #[serde(flatten)]
        pub target: Target,
        #[serde(flatten)]
        pub budget: Budget,
    }
    check |op| op.target.check_optional()
}

session_op! {
    /// Takes a PNG of the viewport, the whole page or a target.
    "screenshot" Screenshot {
        #[serde(flatten)]
        pub target: Target,
        /// The whole page, not only what is in view.
        pub full_page: Option<bool>,
        /// Scales the picture down to this width.
        #[schemars(range(min = 16))]
        pub max_width: Option<u32>,
        /// Takes only so many pixels of its height. The result's next then leads to the rest.
        #[schemars(range(min = 16))]
        pub max_height: Option<u32>,
        /// Leaves out so many pixels at its top: the next of the result before.
        pub top: Option<u32>,
        /// Draws each ref on its element.
        pub labels: Option<bool>,
    }
    check |op| op.target.check_optional()
}

session_op! {
    /// Prints the page to a PDF.
    "pdf" Pdf {}
}

words! { #[derive(Default)] Visibility { #[default] Visible, Hidden } }

session_op! {
    /// Waits for a target, a URL or a time.
    "wait" Wait {
        #[serde(flatten)]
        pub target: Target,
        /// What the target should become.
        #[serde(default)]
        pub state: Visibility,
        /// A part of the page's host, path and fragment. The query never matches.
        pub url: Option<String>,
        /// Milliseconds.
        #[schemars(range(max = 3_600_000))]
        pub ms: Option<u64>,
    }
    check |op| {
        op.target.check_optional()?;
        exactly_one(&[op.target.given().is_some(), op.url.is_some(), op.ms.is_some()], "a target, url or ms")
    }
}
