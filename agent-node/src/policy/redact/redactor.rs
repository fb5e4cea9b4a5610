//! Redacts a text, a table's cell, or a whole reply.

use super::echoes::{Echoes, is_guessable};
use super::patterns::{compile, pattern_of_any};
use regex::{NoExpand, Regex};
use serde_json::Value;
use std::borrow::Cow;

const SECRET: &str = "[secret]";
const MASKED: &str = "[masked]";

/// Keys whose values the node itself makes. A short secret must not break an id or a picture.
const OWN_KEYS: &[&str] = &[
    "artifactId",
    "base64",
    "confirmId",
    "errorCode",
    "gateUrl",
    "kind",
    "mediaType",
    "next",
    "nodeId",
    "op",
    "path",
    "readyState",
    "requestId",
    "runId",
    "screenshotPath",
    "sessionId",
    "sha256",
    "state",
    "status",
    "token",
];

/// Keys under which a result holds a table's cells.
const CELL_KEYS: &[&str] = &["headers", "notes", "rows", "totals"];

/// What has changed a text. A secret counts for more than a mask, which the operator has asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Redaction {
    Nothing,
    Mask,
    Secret,
}

/// What a part of a reply is.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Text,
    Cells,
    /// What a field holds, or a script has returned. The page has made all of it, keys too.
    PageValue,
}

impl Part {
    fn under(self, key: &str, value: &Value) -> Self {
        match key {
            "value" => Self::PageValue,
            _ if value.is_array() && CELL_KEYS.contains(&key) => Self::Cells,
            _ => self,
        }
    }
}

#[derive(Clone, Default)]
pub struct Redactor {
    /// The secrets that no page holds by chance.
    secrets: Option<Regex>,
    /// The others.
    echoes: Option<Echoes>,
    masks: Vec<Regex>,
}

/// Returns whether `pattern` was found.
fn replace(text: &mut String, pattern: &Regex, mark: &str) -> bool {
    let Cow::Owned(replaced) = pattern.replace_all(text, NoExpand(mark)) else { return false };
    *text = replaced;
    true
}

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>, masks: Vec<Regex>) -> Result<Self, regex::Error> {
        let secrets = secrets.into_iter().map(str::trim).filter(|secret| !secret.is_empty());
        let (guessable, unguessable) = secrets.partition(|secret| is_guessable(secret));
        Ok(Self {
            secrets: pattern_of_any(unguessable).as_deref().map(compile).transpose()?,
            echoes: pattern_of_any(guessable).as_deref().map(Echoes::new).transpose()?,
            masks,
        })
    }

    /// A cell is data, so a secret that it could hold by chance stays in it.
    pub fn cell(&self, cell: &mut String) -> Redaction {
        let mut redaction = Redaction::Nothing;
        if self.secrets.as_ref().is_some_and(|secrets| replace(cell, secrets, SECRET)) {
            redaction = Redaction::Secret;
        }
        for mask in &self.masks {
            if replace(cell, mask, MASKED) {
                redaction = redaction.max(Redaction::Mask);
            }
        }
        redaction
    }

    pub fn text(&self, text: &mut String) {
        self.cell(text);
        if let Some(echoes) = &self.echoes {
            *text = echoes.redact(text);
        }
    }

    fn page_value(&self, text: &mut String) {
        if self.echoes.as_ref().is_some_and(|echoes| echoes.is_whole(text)) {
            *text = SECRET.into();
        } else {
            self.text(text);
        }
    }

    pub fn value(&self, value: &mut Value) {
        if self.secrets.is_some() || self.echoes.is_some() || !self.masks.is_empty() {
            self.walk(value, Part::Text);
        }
    }

    fn walk(&self, value: &mut Value, part: Part) {
        match (&mut *value, part) {
            (Value::String(text), Part::Text) => self.text(text),
            (Value::String(text), Part::PageValue) => self.page_value(text),
            (Value::String(text), Part::Cells) => {
                self.cell(text);
            }
            (Value::Number(number), Part::PageValue) => {
                let mut text = number.to_string();
                self.page_value(&mut text);
                if text != number.to_string() {
                    *value = text.into();
                }
            }
            (Value::Array(items), _) => items.iter_mut().for_each(|item| self.walk(item, part)),
            (Value::Object(object), Part::PageValue) => {
                for (mut key, mut inner) in std::mem::take(object) {
                    self.page_value(&mut key);
                    self.walk(&mut inner, part);
                    object.insert(key, inner);
                }
            }
            (Value::Object(object), _) => {
                for (key, inner) in object {
                    let is_own = inner.is_string() && OWN_KEYS.contains(&key.as_str());
                    if !is_own {
                        self.walk(inner, part.under(key, inner));
                    }
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;
    use serde_json::json;

    fn redacted(secret: &str, mut reply: Value) -> Value {
        Redactor::new([secret], vec![]).unwrap().value(&mut reply);
        reply
    }

    #[test]
    fn ids_stay_whole_but_a_page_cannot_hide_behind_their_keys() {
        let reply = json!({"sessionId": "a.12x4y6z8", "text": "pin 12x4y6z8", "value": {"sessionId": "12x4y6z8"}});
        assert_eq!(
            redacted("12x4y6z8", reply),
            json!({"sessionId": "a.12x4y6z8", "text": "pin [secret]", "value": {"sessionId": "[secret]"}})
        );
    }

    #[test]
    fn a_guessable_secret_is_redacted_as_a_whole_value_and_never_from_a_cell() {
        let rows = json!([["2026", "http://a.test/?year=2026"]]);
        let reply = json!({"rows": rows, "value": {"2026": [2026, "2026", 12026]}});
        assert_eq!(
            redacted("2026", reply),
            json!({"rows": rows, "value": {"[secret]": ["[secret]", "[secret]", 12026]}})
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_spelling_is_redacted(secret in "Z7[ -~密码😀]{5,12}[A-Z]") {
            let encoded = utf8_percent_encode(&secret, NON_ALPHANUMERIC).to_string();
            let form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            let twice = url::form_urlencoded::byte_serialize(form.as_bytes()).collect();
            let quoted = json!(secret).to_string().trim_matches('"').to_owned();
            let redactor = Redactor::new([secret.as_str()], vec![]).unwrap();
            for mut spelling in [secret.clone(), encoded, form, twice, quoted] {
                redactor.text(&mut spelling);
                prop_assert_eq!(spelling, "[secret]");
            }
        }

        #[test]
        fn any_secret_is_redacted_from_the_query_that_a_form_sends(secret in "[!-~密][ -~密码]{2,8}[!-~]") {
            let value: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            let reply = redacted(&secret, json!({"url": format!("http://a.test/in?p={value}&u=1")}));
            prop_assert_eq!(&reply["url"], "http://a.test/in?p=[secret]&u=1");
        }
    }
}
