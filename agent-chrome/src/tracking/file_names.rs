//! Reads a download's name where the site has sent it in its page's encoding, which the browser does not try.

use encoding_rs::{Encoding, UTF_8};
use percent_encoding::percent_decode;
use regex::Regex;
use std::sync::LazyLock;

static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)filename\s*=\s*(?:"([^"]+)"|([^;]+))"#).expect("the pattern is fixed"));

/// `disposition` has a character for each byte of the header. `None` if the browser's own reading stands.
pub fn name_in(disposition: &str, charset: &str) -> Option<String> {
    let encoding = Encoding::for_label(charset.as_bytes()).filter(|encoding| *encoding != UTF_8)?;
    let found = FILE_NAME.captures(disposition).filter(|_| !disposition.contains("filename*"))?;
    let raw = found.get(1).or(found.get(2))?.as_str().trim();
    let bytes: Vec<u8> = raw.chars().map(u8::try_from).collect::<Result<_, _>>().ok()?;
    let bytes: Vec<u8> = percent_decode(&bytes).collect();
    if std::str::from_utf8(&bytes).is_ok() {
        return None;
    }
    encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::name_in;

    #[test]
    fn only_a_name_that_is_not_in_utf_8_is_read_in_the_pages_encoding() {
        assert_eq!(name_in("attachment; filename=\"·¢Æ±.csv\"", "GBK").as_deref(), Some("发票.csv"));
        assert_eq!(name_in("attachment;filename=%B7%A2%C6%B1.csv", "gb2312").as_deref(), Some("发票.csv"));
        assert_eq!(name_in("attachment; filename=%E5%8F%91.csv", "GBK"), None);
        assert_eq!(name_in("attachment; filename=发票.csv", "GBK"), None);
        assert_eq!(name_in("attachment; filename=·¢Æ±.csv", "UTF-8"), None);
    }
}
