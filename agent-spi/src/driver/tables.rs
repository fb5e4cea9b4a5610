//! What a driver says of a table: its rows, its pager, and the evidence for and against its being whole.

use super::types::{Element, data};
use crate::ops::{Field, Layout, SignName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

data! {
    /// A table as it is shown now, and what its pager says.
    Table {
        pub element: Element,
        pub headers: Vec<String>,
        /// How many rows of data are drawn.
        pub drawn: usize,
        /// Changes when the text of the rows does.
        pub digest: String,
        /// A digest of each of the first rows.
        pub samples: Vec<String>,
        /// With no rows: whether it says that there are none, and what stands in their place.
        pub says_empty: bool,
        pub notice: String,
        /// The last action or load has sent a request that has no answer yet.
        pub awaits_server: bool,
        pub has_pager: bool,
        /// Something shows that its controls turn this table's pages, and are not, say, a checkout's "Next".
        pub pager_proven: bool,
        /// How many of the other tables that it was chosen from have all of its headings.
        pub twins: usize,
        /// Changes when the rows are drawn anew, even with the same text.
        pub drawing: String,
        /// The table or its page says that it is loading.
        pub busy: bool,
        pub stated_total: Option<u64>,
        pub page: Option<u64>,
        pub page_count: Option<u64>,
        /// The enabled controls that lead to the next page, and toward the first.
        pub next: Option<Element>,
        pub back: Option<Element>,
        pub jump: Option<Jump>,
        /// The last of the pager's numbers that count on from this page's. It need not be the last page's.
        pub last_number: Option<u64>,
        /// The first and the last of the rows that the pager says are shown, from 1.
        pub range: Option<(u64, u64)>,
        /// How many rows ARIA says that there are, on this page or on all.
        pub announced_rows: Option<u64>,
        /// Some row may be a folded branch of a tree.
        pub may_be_folded: bool,
        /// How the driver has found it, for [`TableQuery::shape`].
        pub shape: String,
        pub signs: Vec<Sign>,
    }

    /// Some rows of a table.
    Rows {
        pub rows: Vec<Vec<String>>,
        /// Rows that sum up others.
        pub totals: Vec<Vec<String>>,
        /// Rows that are one cell across the whole table, such as group headings.
        pub notes: Vec<String>,
        /// The names of these rows' columns, if the driver gives them. Those of a list may differ from batch to batch.
        pub headers: Vec<String>,
        /// For each row, where each cell links to; nothing for a row with no link.
        pub links: Vec<Vec<String>>,
        /// For each total and each note, how many of the rows come before it.
        pub total_places: Vec<(usize, TotalKind)>,
        pub note_places: Vec<usize>,
        /// How many of the rows are children in a tree.
        pub nested: u64,
        /// Scrolling has brought them, so the data may have changed since the rows before.
        pub is_scrolled: bool,
        pub source: Option<Source>,
        pub signs: Vec<Sign>,
    }

    /// Which table or list to find.
    TableQuery {
        /// Repeated blocks, and not a table.
        pub is_list: bool,
        /// Headings that it must have.
        pub needed: Vec<String>,
        pub layout: Option<Layout>,
        /// A list's columns, by their headings.
        pub fields: Vec<(String, Field)>,
        /// The caller's selector, which may match every block of a list.
        pub selector: Option<String>,
        /// On a later page: the first one's headings and [`Table::shape`].
        pub like: Vec<String>,
        pub shape: Option<String>,
    }

    /// A drop-down of pages, or a box to type a page's number in.
    Jump {
        pub field: Element,
        /// A drop-down's options, from the first page. A box has none.
        pub options: Vec<String>,
        /// The button that goes to the page.
        pub go: Option<Element>,
        /// Enter in the box can send nothing but the pager's own form.
        pub takes_enter: bool,
    }

    /// What the response that has filled a table says of how many rows there are.
    Source {
        /// How many records it holds itself.
        pub records: u64,
        pub total: Option<u64>,
        /// The total's name is also one for the size of a page.
        pub is_doubtful: bool,
        /// It says that more records follow.
        pub has_more: bool,
    }
}

/// Something that speaks against a table's rows being all there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sign {
    /// What `ignore` knows it by.
    pub name: SignName,
    pub detail: String,
}

impl Sign {
    pub fn new(name: SignName, detail: impl Into<String>) -> Self {
        Self { name, detail: detail.into() }
    }
}

/// What a total's label says that it sums up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TotalKind {
    Grand,
    /// A page or a group.
    Part,
    /// It does not say, or it is a row such as an average or a tax.
    #[default]
    Other,
}

/// What may be about to change the rows that a page shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pending {
    Nothing,
    /// A timer that input has set.
    Timer,
    /// A request that input has sent, in this action or an earlier one.
    Query,
}
