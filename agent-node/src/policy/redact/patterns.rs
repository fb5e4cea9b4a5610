//! The ways in which a page or a URL may spell a secret.

use regex::{Regex, RegexBuilder};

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

/// Matches any of `secrets`. `None` if there are none.
pub fn pattern_of_any(mut secrets: Vec<&str>) -> Option<String> {
    // One secret may be the start of another.
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let patterns: Vec<String> = secrets.into_iter().map(pattern_of).collect();
    (!patterns.is_empty()).then(|| format!("(?:{})", patterns.join("|")))
}

pub fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).size_limit(1 << 28).build()
}
