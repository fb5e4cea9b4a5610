//! One line of a lesson: something that a person has done or pointed at, with what they have said of it since.

use agent_spi::driver::{Act, Intent};
use agent_spi::ops::{self, Params, Proof};
use serde_json::Value;

/// These are steps of a flow, and no ops.
pub const EXPECT: &str = "expect";
pub const EACH: &str = "each";
/// It ends the steps that are done for each row.
pub const END: &str = "end";

/// Where a step takes its value from.
#[derive(Clone, Default, PartialEq)]
pub enum Source {
    /// The person has not said.
    #[default]
    Unsaid,
    AsEntered,
    /// One of the offers for its dates.
    Template(String),
    Input(String),
}

/// What a table held when it was pointed at.
#[derive(Clone, Default)]
pub struct Preview {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub count: u64,
    pub is_whole: bool,
    pub proof: Vec<Proof>,
}

/// The rows that a loop was shown on.
#[derive(Clone)]
pub struct Loop {
    /// The column that tells the rows apart.
    pub key: usize,
    pub table: Preview,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub id: u32,
    pub act: Act,
    pub tab: u32,
    pub url: String,
    pub is_in_login_form: bool,
    /// A request other than a GET has followed it.
    pub has_sent: bool,
    /// The name of the file that it has brought.
    pub download: Option<String>,
    /// It has opened a chooser that was given these artifacts. There are none if the files came from a real window.
    pub upload: Option<Vec<String>>,
    pub preview: Option<Preview>,
    pub each: Option<Loop>,
    /// It was pointed at, and not pressed.
    pub is_unpressed: bool,
    pub is_deleted: bool,
    pub said_to_submit: Option<bool>,
    pub source: Source,
    pub edited_value: Option<String>,
}

impl Entry {
    pub fn op(&self) -> &str {
        match self.act.op.as_str() {
            ops::Click::NAME if self.upload.is_some() => ops::Upload::NAME,
            ops::Click::NAME if self.download.is_some() => ops::Download::NAME,
            op => op,
        }
    }

    pub fn is_press(&self) -> bool {
        [ops::Click::NAME, ops::Press::NAME].contains(&self.act.op.as_str())
    }

    pub fn submits(&self) -> bool {
        let may_commit = matches!(self.act.intent, Some(Intent::Commits | Intent::Plain));
        self.said_to_submit.unwrap_or(self.has_sent && may_commit && self.op() == self.act.op)
    }

    pub fn turns_page(&self) -> bool {
        self.act.intent == Some(Intent::TurnsPage) && self.op() == ops::Click::NAME
    }

    pub fn reads_rows(&self) -> bool {
        self.preview.is_some() || self.each.is_some()
    }

    /// The parameter that holds what the person has entered.
    pub fn value_key(&self) -> &'static str {
        if [ops::Open::NAME, ops::Navigate::NAME].contains(&self.op()) { "url" } else { "value" }
    }

    /// That, if it is one text.
    pub fn value(&self) -> Option<&str> {
        let entered = self.act.parameters.get(self.value_key()).and_then(Value::as_str)?;
        Some(self.edited_value.as_deref().unwrap_or(entered))
    }
}
