//! The pages' words. The templates have them in English, and `assets/zh.toml` has each in Chinese.

use std::{collections::HashMap, sync::LazyLock};

static CHINESE: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("assets/zh.toml")).expect("a test reads the catalogue"));

pub fn in_chinese(english: &str) -> Option<&'static str> {
    CHINESE.get(english).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_text_of_the_pages_is_in_the_catalogue() {
        let used = regex::Regex::new(r#"v\s*\.t\(\s*"([^"]+)""#).unwrap();
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/console");
        let mut paths = vec![folder];
        while let Some(path) = paths.pop() {
            paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
            let source = std::fs::read_to_string(path).unwrap_or_default();
            for text in used.captures_iter(&source) {
                assert!(in_chinese(&text[1]).is_some(), "{}", &text[1]);
            }
        }
    }
}
