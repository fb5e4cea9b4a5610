//! The results of the ops that act on a page.

use super::artifact::OneFile;
use super::page::{Done, OnPage};
use crate::driver::Scrolled;
use crate::ops;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

gives!(ops::Click => OnPage<Done>, r#"{"role": "button", "name": "查询"}"#, "{}");
gives!(ops::Hover => OnPage<Done>, r#"{"text": "Reports"}"#, "{}");
gives!(ops::Press => OnPage<Done>, r#"{"label": "Search", "key": "Enter"}"#, "{}");
gives!(ops::Drag => OnPage<Done>, r#"{"from": {"text": "Card"}, "to": {"text": "Done"}}"#, "{}");
gives!(ops::Upload => OnPage<Done>, r#"{"label": "Receipt", "artifactIds": ["n1.5d…"]}"#, "{}");
gives!(ops::Scroll => OnPage<Scrolled>, r#"{"amount": 300}"#, r#"{"x": 0, "y": 300, "moved": true, "atEnd": false}"#);

gives!(ops::Download => OnPage<OneFile>,
    r#"{"text": "导出"}"#,
    r#"{"artifact": {"artifactId": "n1.5d…", "name": "报表.csv", "mediaType": "text/csv", "bytes": 912, "sha256": "8f43…", "path": "…/报表.csv"}}"#);

results! {
    pub struct Filled {}
    optional {
        /// What the field now holds, unless that is a secret.
        value: String,
    }
}
gives!(ops::Fill => OnPage<Filled>, r#"{"label": "Amount", "value": "1234.5"}"#, r#"{"value": "1,234.50"}"#);
gives!(ops::Type => OnPage<Filled>, r#"{"label": "Code", "value": "A7"}"#, r#"{"value": "A7"}"#);

/// One option, or a list where a list was asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

results! {
    pub struct Selected {
        /// The value of what is now chosen.
        value: Option<OneOrMany>,
        /// How it reads.
        text: Option<OneOrMany>,
    }
}
gives!(ops::Select => OnPage<Selected>, r#"{"label": "地区", "value": "上海"}"#, r#"{"value": "sh", "text": "上海"}"#);

results! {
    pub struct Checked {
        checked: bool,
    }
}
gives!(ops::Check => OnPage<Checked>, r#"{"label": "I agree"}"#, r#"{"checked": true}"#);

results! {
    pub struct Evaluated {
        /// What the script gave.
        value: Value,
    }
}
gives!(ops::Evaluate => OnPage<Evaluated>, r#"{"script": "document.forms.length"}"#, r#"{"value": 2}"#);
