//! Puts a flow's inputs into its steps. An input stays text wherever it goes.

use agent_spi::{Object, did_you_mean};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

const URL_PART: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const MAX_BYTES: usize = 1 << 20;
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\$\{|\$\{([^}]*)\}").expect("the pattern is fixed"));

/// The names of the inputs that a text takes.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// `value` as it must be written after `before`, in the parameter `key`.
fn escaped(key: &str, before: &str, value: &str, is_whole: bool) -> Result<String, String> {
    let plain = |c: char| c.is_alphanumeric() || c == '_';
    let each =
        |escape: fn(char) -> String| value.chars().map(|c| if plain(c) { c.into() } else { escape(c) }).collect();
    Ok(match (key, before.split_once("://")) {
        _ if is_whole => value.into(),
        ("url", Some((_, rest))) if rest.contains(['/', '?', '#']) && !matches!(value, "." | "..") => {
            utf8_percent_encode(value, URL_PART).to_string()
        }
        ("url", Some(_)) if value.contains(['/', '?', '#', '@', '\\']) || matches!(value, "." | "..") => {
            return Err(format!("{value:.80?} would change where the URL leads"));
        }
        ("selector", _) => each(|c| format!("\\{:x} ", u32::from(c))),
        ("script", _) => each(|c| format!("\\u{{{:x}}}", u32::from(c))),
        _ => value.into(),
    })
}

fn fill_text(key: &str, text: &str, inputs: &Object) -> Result<String, String> {
    let (mut filled, mut done) = (String::new(), 0);
    for found in PLACEHOLDER.captures_iter(text) {
        let whole = found.get_match();
        filled += &text[done..whole.start()];
        done = whole.end();
        let Some(name) = found.get(1).map(|name| name.as_str()) else {
            filled += "${";
            continue;
        };
        let value = match inputs.get(name) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Number(number)) if number.is_f64() && number.to_string().len() > 16 => {
                return Err(format!(
                    "the input {name:?} has more digits than a JSON number keeps; give it as a string"
                ));
            }
            Some(other @ (Value::Number(_) | Value::Bool(_))) => other.to_string(),
            Some(Value::Array(_) | Value::Object(_)) => {
                return Err(format!("the input {name:?} must be text, a number or a boolean"));
            }
            _ => {
                return Err(format!(
                    "there is no input {name:.80?} (write $${{ for a plain ${{){}",
                    did_you_mean(name, inputs.keys().map(String::as_str))
                ));
            }
        };
        filled += &escaped(key, &filled, &value, whole.len() == text.len())?;
        if filled.len() > MAX_BYTES {
            return Err("with its inputs it has more than 1 MiB".into());
        }
    }
    Ok(filled + &text[done..])
}

/// Fills the strings in `value`, which stands under `key`. A fault names the key.
pub fn fill(key: &str, value: &mut Value, inputs: &Object) -> Result<(), String> {
    match value {
        Value::String(text) => {
            fill_text(key, text, inputs).map(|filled| *text = filled).map_err(|why| format!("{key}: {why}"))
        }
        Value::Object(parts) if key == "layout" => {
            parts.values_mut().try_for_each(|part| fill("selector", part, inputs))
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(key, item, inputs)),
        Value::Object(object) => object.iter_mut().try_for_each(|(key, inner)| fill(key, inner, inputs)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    fn filled(key: &str, text: &str, value: &str) -> Result<String, String> {
        fill_text(key, text, json!({"v": value, "base": "http://a.test"}).as_object().unwrap())
    }

    #[test]
    fn an_input_cannot_leave_its_place() {
        assert_eq!(filled("value", "a${v}$${v}", "${base}").unwrap(), "a${base}${v}");
        assert_eq!(filled("selector", "[id='${v}']", "'],a").unwrap(), r"[id='\27 \5d \2c a']");
        assert_eq!(filled("script", "f('${v}')", "')").unwrap(), r"f('\u{27}\u{29}')");
        assert!(
            filled("url", "http://${v}.a.test/", "b.test/").is_err()
                && filled("url", "${base}/a/${v}/b", "..").is_err()
        );
        assert!(filled("value", "${w}", "").unwrap_err().contains(r#"no input "w""#));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_query_gets_exactly_the_input(value in "[ -~发票\n]{3,20}") {
            let url = url::Url::parse(&filled("url", "${base}/q?a=${v}&b=1", &value).unwrap()).unwrap();
            prop_assert_eq!(url.query_pairs().into_owned().collect::<Vec<_>>(), [("a".to_owned(), value), ("b".into(), "1".into())]);
        }
    }
}
