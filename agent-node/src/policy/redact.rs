//! Redacts secrets and personal data from text.

use regex::{NoExpand, Regex, RegexBuilder};
use serde_json::Value;
use std::borrow::Cow;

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

#[derive(Clone, Default)]
pub struct Redactor {
    patterns: Vec<(Regex, &'static str)>,
}

/// Matches a character as it is, quoted as in JSON or HTML, and URL-encoded once or twice.
fn spellings(c: char) -> String {
    let encoded: String = c.to_string().bytes().map(|byte| format!("%(?:25)?(?i-u:{byte:02x})")).collect();
    let other = match c {
        ' ' => r"|\+|%2[bB]",
        '"' => r#"|\\"|&quot;"#,
        '\\' => r"|\\\\",
        '&' => "|&amp;",
        '<' => "|&lt;",
        '>' => "|&gt;",
        _ => "",
    };
    format!("(?:{encoded}{other}|{})", regex::escape(&c.to_string()))
}

/// Matches a secret in any spelling, and with any white space between its words.
fn pattern_of(secret: &str) -> String {
    let gap = format!(r"(?:\s|{})+", spellings(' '));
    let words: Vec<String> = secret.split_whitespace().map(|word| word.chars().map(spellings).collect()).collect();
    words.join(&gap)
}

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>, masks: Vec<Regex>) -> Result<Self, regex::Error> {
        let mut secrets: Vec<_> = secrets.into_iter().map(str::trim).filter(|secret| !secret.is_empty()).collect();
        // One secret may be the start of another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let mut patterns = Vec::new();
        if !secrets.is_empty() {
            let any_secret = secrets.into_iter().map(pattern_of).collect::<Vec<_>>().join("|");
            patterns.push((RegexBuilder::new(&any_secret).size_limit(1 << 28).build()?, "[secret]"));
        }
        patterns.extend(masks.into_iter().map(|mask| (mask, "[masked]")));
        Ok(Self { patterns })
    }

    /// Returns whether anything was redacted.
    pub fn text(&self, text: &mut String) -> bool {
        let mut redacted = false;
        for (pattern, mark) in &self.patterns {
            if let Cow::Owned(clean) = pattern.replace_all(text, NoExpand(mark)) {
                (*text, redacted) = (clean, true);
            }
        }
        redacted
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn value(&self, value: &mut Value) {
        if !self.is_empty() {
            self.walk(value, false);
        }
    }

    /// Below a `value` key the page has made everything, keys too.
    fn walk(&self, value: &mut Value, of_page: bool) {
        match value {
            Value::String(text) => {
                self.text(text);
            }
            Value::Number(number) if of_page => {
                let mut text = number.to_string();
                if self.text(&mut text) {
                    *value = text.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, of_page)),
            Value::Object(object) if of_page => {
                for (mut key, mut inner) in std::mem::take(object) {
                    self.text(&mut key);
                    self.walk(&mut inner, true);
                    object.insert(key, inner);
                }
            }
            Value::Object(object) => {
                let open =
                    object.iter_mut().filter(|(key, inner)| !(inner.is_string() && OWN_KEYS.contains(&key.as_str())));
                open.for_each(|(key, inner)| self.walk(inner, key == "value"));
            }
            _ => {}
        }
    }
}

/// What has been typed into one session's password fields.
#[derive(Default)]
pub struct TypedPasswords {
    fields: Vec<(String, String)>,
    redactor: Option<Redactor>,
}

impl TypedPasswords {
    const MAX_KEPT: usize = 64;
    /// Anything shorter would redact ordinary text.
    const MIN_CHARS: usize = 4;

    pub fn learn(&mut self, field: &str, value: &str) {
        if !(Self::MIN_CHARS..=1024).contains(&value.chars().count()) {
            return;
        }
        // Typing on, or taking back, is still the same password.
        self.fields.retain(|(own, old)| own != field || !(value.starts_with(old) || old.starts_with(value)));
        if self.fields.len() == Self::MAX_KEPT {
            // The first stay: flooding a field must not make the node forget what the person typed.
            self.fields.remove(Self::MAX_KEPT / 2);
        }
        self.fields.push((field.into(), value.into()));
        self.redactor = None;
    }

    /// Makes what is known so far final, so that later typing in the same fields cannot replace it.
    pub fn finish(&mut self) {
        self.fields.iter_mut().for_each(|(field, _)| field.clear());
    }

    pub fn values(&self) -> Vec<String> {
        self.fields.iter().map(|(_, value)| value.clone()).collect()
    }

    pub fn redactor(&mut self) -> &Redactor {
        let values = self.fields.iter().map(|(_, value)| value.as_str());
        self.redactor.get_or_insert_with(|| {
            Redactor::new(values, Vec::new()).expect("the pattern is escaped and its size bounded")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;
    use serde_json::json;

    #[test]
    fn ids_stay_whole_but_a_page_cannot_hide_behind_their_keys() {
        let mut reply =
            json!({"sessionId": "a.1234", "text": "pin 1234", "value": {"sessionId": "1234", "1234": 1234}});
        Redactor::new(["1234"], vec![]).unwrap().value(&mut reply);
        assert_eq!(
            reply,
            json!({"sessionId": "a.1234", "text": "pin [secret]", "value": {"sessionId": "[secret]", "[secret]": "[secret]"}})
        );
    }

    #[test]
    fn only_the_finished_password_is_redacted_and_a_final_one_stays() {
        let mut typed = TypedPasswords::default();
        ["hunt", "hunter", "hunter22", "hunter2"].iter().for_each(|value| typed.learn("f", value));
        typed.finish();
        typed.learn("f", "hunter2x");
        let mut text = "hunt hunter2".to_owned();
        typed.redactor().text(&mut text);
        assert_eq!(text, "hunt [secret]");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_spelling_is_redacted(secret in "[A-Z][ -~密码😀]{2,12}[A-Z]") {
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
    }
}
