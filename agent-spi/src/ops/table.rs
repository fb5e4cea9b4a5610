//! Ops that read a table or a list from a page, and that read and write table files.

use super::declare::{exactly_one, invalid};
use super::look::{Visibility, Wait};
use crate::{Object, Result, Target, schema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::LazyLock;

words! { Auto { Auto } }

/// The control that leads to a table's next page.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Next {
    Auto(Auto),
    Target(Box<Target>),
}

/// How many rows a table should have.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Total {
    Count(u64),
    Target(Box<Target>),
}

words! { #[derive(Default)] Format { #[default] Json, Csv, Xlsx } }

/// Something that holds on a page, or does not: a target's state, or a URL.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Condition {
    #[serde(flatten)]
    pub target: Target,
    /// What the target is when the condition holds.
    #[serde(default)]
    pub state: Visibility,
    /// A part of the page's host, path and fragment. The query never matches.
    pub url: Option<String>,
}

/// CSS selectors for the parts of a grid.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Layout {
    /// Each row. Without it, each cell stands where it is drawn.
    pub rows: Option<String>,
    /// Each cell of a row; by default its children.
    pub cells: Option<String>,
    /// Each heading.
    pub headings: Option<String>,
}

/// A column of a list: a target inside each block.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Field {
    #[serde(flatten)]
    pub target: Target,
    /// Gives this attribute in place of the text.
    pub attribute: Option<String>,
}

/// What shows that a table's rows are all there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Proof {
    Total,
    Source,
    Sum,
    LastPage,
    Alone,
}

words! { SignName { Total, Source, Sum, Pager, Pages, Start, Scroll, Rows, Columns, Collapsed, Repeat, Request } }

session_op! {
    /// Reads a table, over all its pages, into a file, and says whether it is complete.
    "extract.table" ExtractTable {
        #[serde(flatten)]
        pub target: Target,
        /// Headings that the table must have. They pick among several.
        pub headings: Option<Vec<String>>,
        /// The next-page control, or "auto" to find it. Without it, one page is read.
        pub next: Option<Next>,
        /// The number of rows to expect, or the element that states it.
        pub total: Option<Total>,
        /// Stops after this many rows.
        #[schemars(range(min = 1))]
        pub max_rows: Option<u64>,
        /// The file's format.
        #[serde(default)]
        pub format: Format,
        /// The file's name, less its ending; default "table".
        pub file_name: Option<String>,
        /// The headings to keep, in this order. A missing one is an error.
        pub columns: Option<Vec<String>>,
        /// A heading, or a list of them, whose values are unique. A repeat means that rows moved while they were read.
        pub key: Option<Vec<String>>,
        /// Adds a column "HEADING URL" after each column of links.
        pub links: Option<bool>,
        /// A language tag, such as de-DE, for how amounts are written. By default, what each column's cells prove.
        pub numbers: Option<String>,
        /// A condition, such as {"text": "No results"}. If it holds, the result is zero rows.
        pub empty: Option<Condition>,
        /// Proofs that must hold, or the result is INCOMPLETE.
        pub require: Option<Vec<Proof>>,
        /// Signs against completeness, by the names that a message gives, which are known to be harmless.
        pub ignore: Option<Vec<SignName>>,
        /// For a grid that is not recognised: where its parts are. A list has fields instead.
        pub layout: Option<Layout>,
    }
    check |op| {
        if let Some(empty) = &op.empty {
            empty.target.check_optional()?;
            let has_url = empty.url.as_ref().is_some_and(|url| !url.is_empty());
            exactly_one(&[empty.target.given().is_some(), has_url], "a target or url in empty")?;
        }
        if [&op.columns, &op.key].into_iter().flatten().any(Vec::is_empty) {
            return Err(invalid("columns and key need at least one heading"));
        }
        if op.layout.as_ref().is_some_and(|layout| layout.rows.is_none() && layout.cells.is_none()) {
            return Err(invalid("layout needs rows, cells or both"));
        }
        if let Some(Next::Target(next)) = &op.next {
            next.check()?;
        }
        if let Some(Total::Target(total)) = &op.total {
            total.check()?;
        }
        op.target.check_optional()
    }
}

op! {
    /// Reads cards or other repeated blocks as extract.table reads rows. Its target is one block or their container.
    "extract.list" ExtractList {
        #[serde(flatten)]
        pub table: ExtractTable,
        /// For each heading, a target inside a block, with an optional attribute. By default the columns are inferred.
        pub fields: Option<Object>,
    }
    check |op| {
        if op.table.layout.is_some() {
            return Err(invalid("layout is for extract.table; a list has fields"));
        }
        op.named_fields()?;
        super::Params::check(&op.table)
    }
}

impl ExtractList {
    /// The fields by their headings, in the caller's order.
    pub fn named_fields(&self) -> Result<Vec<(String, Field)>> {
        let mut fields = Vec::new();
        for (heading, keys) in self.fields.iter().flatten() {
            fields.push((heading.clone(), field_from(keys, &format!("fields.{heading:.80}"))?));
        }
        Ok(fields)
    }
}

fn field_from(keys: &Value, path: &str) -> Result<Field> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(schema::schema_of::<Field>);
    let conformed = schema::conform(keys.clone(), &SCHEMA, path)?;
    let mut field: Field = serde_json::from_value(conformed).map_err(|cause| invalid(format!("{path}: {cause}")))?;
    let target = &mut field.target;
    if target.reference.is_some() || target.x.is_some() || target.row.is_some() || target.within.is_some() {
        return Err(invalid(format!("{path} is sought in every block, so give its selector, label, text or role")));
    }
    if target.given().is_none() && field.attribute.is_some() {
        target.selector = Some(":scope".into());
    }
    target.check().map_err(|error| invalid(format!("{path}: {}", error.message)))?;
    Ok(field)
}

op! {
    /// Reads a CSV, xlsx, xls or JSON file as a table of exact texts.
    "table.read" ReadTable {
        /// The file.
        pub artifact_id: String,
        /// A workbook's sheet, by its name or its number from 1. It is needed if several have data.
        pub sheet: Option<String>,
        /// The row of the headings, from 1. By default, the first under any title.
        #[schemars(range(min = 1))]
        pub header_row: Option<usize>,
        /// A CSV file's encoding, such as gbk or windows-1252, unless it has a BOM; default utf-8.
        pub encoding: Option<String>,
    }
}

op! {
    /// Writes records to a file.
    "table.write" WriteTable {
        /// Objects from heading to text. The columns are their keys, in the order in which they first come.
        pub records: Vec<Object>,
        /// The file's format.
        #[serde(default)]
        pub format: Format,
        /// The file's name, less its ending; default "table".
        pub file_name: Option<String>,
        /// A language tag, such as de-DE, for how amounts are written. By default, what each column's cells prove.
        pub numbers: Option<String>,
    }
}

impl From<Wait> for Condition {
    fn from(wait: Wait) -> Self {
        Self { target: wait.target, state: wait.state, url: wait.url }
    }
}
