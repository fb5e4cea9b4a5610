//! Secrets that a page may hold by chance, such as `2026`.
//!
//! To redact one from `INV-2026-002` would damage the data, and tell the reader what the secret is. So it is redacted
//! only where it may be an echo of what was typed: as a field's whole value, or as a whole part of a URL.

use super::patterns::compile;
use regex::{Captures, Regex};
use std::sync::LazyLock;

const MIN_UNGUESSABLE_CHARS: usize = 8;
/// From this length on, letters alone are no longer a word or a name.
const MIN_UNGUESSABLE_LETTERS: usize = 16;
/// With digits around them, these are the passwords that people choose most.
const COMMON_STEMS: [&str; 14] = [
    "abc", "abcd", "admin", "china", "guest", "iloveyou", "letmein", "pass", "password", "qwerty", "root", "test",
    "user", "welcome",
];

/// Whether a page could hold `secret` without having been told it: it is short, a number, a date, a word, or common.
pub fn is_guessable(secret: &str) -> bool {
    let length = secret.chars().count();
    let letters: String = secret.chars().filter(|c| c.is_alphabetic()).collect();
    let is_number = secret.chars().all(|c| c.is_numeric() || " .,:/-".contains(c));
    let is_word = letters == secret && length < MIN_UNGUESSABLE_LETTERS;
    let is_common = COMMON_STEMS.contains(&letters.to_lowercase().as_str());
    length < MIN_UNGUESSABLE_CHARS || is_number || is_word || is_common
}

#[derive(Clone)]
pub struct Echoes {
    whole: Regex,
    /// A snapshot's `value="…"`.
    in_field: Regex,
    in_url: Regex,
}

/// A URL, or a link's query.
static URL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:://|\?[^\s"<>=]+=)[^\s"<>]*"#).expect("the pattern is fixed"));

impl Echoes {
    /// `any_secret` is a pattern.
    pub fn new(any_secret: &str) -> Result<Self, regex::Error> {
        // The password before an `@`; or else a value, a segment of the path or the fragment, in a nested URL too.
        let as_login = format!("(?<user>:){any_secret}(?<at>@)");
        let as_part = format!("(?<before>[=?#]|[^/]/|%3[dD]){any_secret}(?<after>[/?&#;]|%26|$)");
        Ok(Self {
            whole: compile(&format!("^{any_secret}$"))?,
            in_field: compile(&format!("value=\"{any_secret}\""))?,
            in_url: compile(&format!("{as_login}|{as_part}"))?,
        })
    }

    /// Whether `text` is a secret, and nothing else.
    pub fn is_whole(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }

    /// Redacts the secrets from the fields and URLs in `text`.
    pub fn redact(&self, text: &str) -> String {
        let text = self.in_field.replace_all(text, "value=\"[secret]\"");
        URL.replace_all(&text, |url: &Captures<'_>| self.redact_url(&url[0])).into_owned()
    }

    fn redact_url(&self, url: &str) -> String {
        let marked = "${user}${before}[secret]${at}${after}";
        let once = self.in_url.replace_all(url, marked);
        // Two neighbours share the sign between them, so one pass finds only the first.
        self.in_url.replace_all(&once, marked).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numeric_wordy_and_common_secrets_are_guessable() {
        for secret in ["2026", "a1!x", "13800138000", "2026-01-31", "Invoices", "北京示例科技有限公司", "Admin@123"]
        {
            assert!(is_guessable(secret), "{secret}");
        }
        for secret in ["hunter22", "Tr0ub4dor&3", "correcthorsebatterystaple", "hunter 2密"] {
            assert!(!is_guessable(secret), "{secret}");
        }
    }

    #[test]
    fn an_echo_is_redacted() {
        let echoes = Echoes::new("(?:2026)").unwrap();
        for text in [
            "http://a.test/in?p=2026",
            "http://a.test/in?p=2026&again=2026#2026",
            "http://clerk:2026@a.test/",
            "http://a.test/2026/2026/2026",
            "http://a.test/?next=%2Fin%3Fp%3D2026%26u%3D1",
            "see /in?p=2026 now",
            "[3] textbox \"Word\" value=\"2026\"",
        ] {
            assert_eq!(echoes.redact(text), text.replace("2026", "[secret]"));
        }
    }

    #[test]
    fn what_holds_it_by_chance_is_left() {
        let echoes = Echoes::new("(?:2026)").unwrap();
        for text in [
            "2026",
            "INV-2026-002",
            "31/01/2026 year=2026",
            "http://a.test:2026/INV-2026-002?from=2026-01-01",
            "value=\"2026-01-01\"",
        ] {
            assert_eq!(echoes.redact(text), text);
        }
    }
}
