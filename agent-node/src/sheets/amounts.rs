//! Amounts as pages write them. `7,043` is seven thousand in London and seven in Berlin, so a cell alone may prove nothing.

use agent_spi::{ErrorCode, Result};
use regex::Regex;
use rust_decimal::Decimal;
use std::{net::Ipv4Addr, str::FromStr, sync::LazyLock};

const CURRENCY: &str = r"(?:[A-Z]{1,2})?\p{Sc}|USD|EUR|GBP|CNY|RMB|JPY|HKD|TWD|SGD|CHF|CAD|AUD|NZD|INR|KRW|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|AED|RUB|元|円|kr\.?|zł";
/// These part thousands, whichever the decimal mark is.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The languages that write a decimal comma, and the regions where they do not.
const COMMA_LANGUAGES: &str = "af az be bg bs ca cs da de el es et eu fi fr gl hr hu hy id is it ka kk lt lv mk nb nl nn no pl pt ro ru sk sl sq sr sv tr uk uz vi";
const POINT_REGIONS: &str = "de-ch de-li it-ch es-mx es-us es-pe es-pr es-do es-gt es-hn es-ni es-pa es-sv es-419";
const POINT_LANGUAGES: &str = "ar bn cy en fil ga gu he hi ja km kn ko ml mn mr ms mt my ne pa si sw ta te th ur zh";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// The mark that goes with the parameter `numbers`, if that is given.
    pub fn of_language(tag: Option<&str>) -> Result<Option<Self>> {
        let Some(given) = tag else { return Ok(None) };
        let tag = given.trim().to_lowercase().replace('_', "-");
        let language = tag.split('-').next().unwrap_or_default();
        let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        if tag != "en-za" && (lists(POINT_REGIONS, &tag) || lists(POINT_LANGUAGES, language)) {
            return Ok(Some(Self::Point));
        }
        if tag == "en-za" || lists(COMMA_LANGUAGES, language) {
            return Ok(Some(Self::Comma));
        }
        let message = format!(
            "numbers: {given:.40?} is no known language tag; give one such as en-US for 1,234.56 or de-DE for 1.234,56"
        );
        Err(ErrorCode::InvalidParams.because(message))
    }

    /// The decimal mark, and the other one, which parts thousands.
    fn characters(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }
}

/// A cell that looks like an amount, before its separators are understood.
#[derive(Debug)]
pub struct Amount<'a> {
    is_negative: bool,
    digits: &'a str,
    /// The currency or percent sign before and after the digits, with its space.
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Amount<'a> {
    pub fn in_cell(cell: &'a str) -> Option<Self> {
        static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
            let digits = r"[0-9](?:[0-9.,'’ \u{a0}\u{202f}]*[0-9])?";
            let pattern = format!(r"^([-+−]?)((?:{CURRENCY})\s?)?([-−]?)({digits})(\s?(?:{CURRENCY}|%))?(-?)$");
            Regex::new(&pattern).expect("the pattern is fixed")
        });
        let in_brackets = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let parts = SHAPE.captures(in_brackets.unwrap_or(cell))?;
        let part = |at: usize| parts.get(at).map_or("", |found| found.as_str());
        let minuses = [1, 3, 6].into_iter().filter(|at| !matches!(part(*at), "" | "+")).count();
        let minuses = minuses + usize::from(in_brackets.is_some());
        let is_address = Ipv4Addr::from_str(cell).is_ok();
        (minuses < 2 && !is_address).then(|| Self {
            is_negative: minuses == 1,
            digits: part(4),
            before: part(2),
            after: part(5),
        })
    }

    /// Its value if it is written with `mark`; `None` if it cannot be.
    pub fn value(&self, mark: DecimalMark) -> Option<Decimal> {
        let (decimal_mark, group_mark) = mark.characters();
        let (whole, decimals) = self.digits.split_once(decimal_mark).unwrap_or((self.digits, ""));
        let groups: Vec<_> = whole.split(|c| c == group_mark || SPACERS.contains(&c)).collect();
        if !are_thousands(&groups) || (self.has_leading_zero() && groups.len() == 1) {
            return None;
        }
        let sign = if self.is_negative { "-" } else { "" };
        Decimal::from_str_exact(&format!("{sign}{}.{decimals}", groups.concat())).ok()
    }

    pub fn is_grouped(&self, mark: DecimalMark) -> bool {
        self.digits.contains(mark.characters().1) || self.digits.contains(SPACERS)
    }

    pub fn is_percent(&self) -> bool {
        self.after.ends_with('%')
    }

    pub fn has_leading_zero(&self) -> bool {
        matches!(self.digits.as_bytes(), [b'0', b'0'..=b'9', ..])
    }

    pub fn digit_count(&self) -> usize {
        self.digits.bytes().filter(u8::is_ascii_digit).count()
    }

    /// It has only digits, as the number of an invoice or an account does.
    pub fn is_bare(&self) -> bool {
        !self.is_negative && self.digit_count() == self.digits.len() && self.before.is_empty() && self.after.is_empty()
    }
}

/// Groups of three digits, or of two before the last as in India.
fn are_thousands(groups: &[&str]) -> bool {
    if groups.iter().any(|group| group.is_empty() || !group.bytes().all(|byte| byte.is_ascii_digit())) {
        return false;
    }
    let [first, middle @ .., last] = groups else { return true };
    let middle_has = |length: usize| middle.iter().all(|group| group.len() == length);
    first.len() <= 3
        && !first.starts_with('0')
        && last.len() == 3
        && (middle_has(3) || (middle_has(2) && first.len() <= 2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn readings(cell: &str) -> [Option<String>; 2] {
        DecimalMark::BOTH.map(|mark| Amount::in_cell(cell)?.value(mark).map(|value| value.to_string()))
    }

    #[test]
    fn a_cell_is_read_in_each_way_that_it_allows() {
        for (cell, with_point, with_comma) in [
            ("7,043", Some("7043"), Some("7.043")),
            ("1.250", Some("1.250"), Some("1250")),
            ("-1.234,56", None, Some("-1234.56")),
            ("0.125", Some("0.125"), None),
            ("-12.50 USD", Some("-12.50"), None),
            ("(¥1,200.00)", Some("-1200.00"), None),
            ("1 234,5 €", None, Some("1234.5")),
            ("12,34,567.8", Some("1234567.8"), None),
            ("12.50-", Some("-12.50"), None),
        ] {
            assert_eq!(readings(cell), [with_point, with_comma].map(|value| value.map(String::from)), "{cell}");
        }
    }

    #[test]
    fn what_only_has_digits_in_it_is_no_amount() {
        for cell in
            ["007", "1e5", "1.2.3", "192.168.100.200", "31.01.2026", "138 0013 8000", "INV123", "--1", "１２", ""]
        {
            assert_eq!(readings(cell), [None, None], "{cell}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(14), ..ProptestConfig::default() })]

        #[test]
        fn no_text_makes_it_panic(cell in "[-+(−€ 0-9.,’%)USD元]{0,40}") {
            let [with_point, with_comma] = readings(&cell);
            prop_assert!(with_point.or(with_comma).is_none() || cell.contains(|c: char| c.is_ascii_digit()));
        }
    }
}
