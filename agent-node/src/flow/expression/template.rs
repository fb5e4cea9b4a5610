//! Puts the values of `${…}` into a step. A value stays text wherever it goes, and is never evaluated again.

use super::engine::{uses_of, value_of};
use super::rewriting::Use;
use super::scope::Scope;
use super::values::{Data, from_json, is_list, to_json, to_text};
use minijinja::value::ValueKind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

const URL_PART: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const MAX_BYTES: usize = 1 << 20;
/// An expression is shorter, so its end is sought no further.
const MAX_SOUGHT_BYTES: usize = 4096;

enum Piece<'a> {
    Text(&'a str),
    /// What stands between `${` and `}`.
    Placeholder(&'a str),
}

/// The brace that closes an expression, which may have braces and strings of its own.
fn closing_brace(source: &str) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (at, byte) in source.bytes().enumerate().take(MAX_SOUGHT_BYTES) {
        match (quote, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') if depth == 0 => return Some(at),
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A name that `scope` has may hold any character but `}`, even one that no expression could.
fn pieces_of<'a>(mut text: &'a str, scope: &Scope) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            pieces.extend([Piece::Text(before), Piece::Text("${")]);
            text = after;
            continue;
        }
        let Some(first) = after.find('}') else { break };
        let end = if scope.get(&after[..first]).is_some() { first } else { closing_brace(after).unwrap_or(first) };
        pieces.extend([Piece::Text(before), Piece::Placeholder(&after[..end])]);
        text = &after[end + 1..];
    }
    pieces.push(Piece::Text(text));
    pieces
}

/// The expression that is all of the text, if there is one.
fn whole_placeholder<'a>(text: &'a str, scope: &Scope) -> Option<&'a str> {
    match pieces_of(text, scope)[..] {
        [Piece::Text(""), Piece::Placeholder(source), Piece::Text("")] => Some(source),
        _ => None,
    }
}

pub fn is_whole_placeholder(text: &str, scope: &Scope) -> bool {
    whole_placeholder(text, scope).is_some()
}

fn about(source: &str, why: &str) -> String {
    if why.starts_with("there is no input") { why.into() } else { format!("${{{source:.100}}}: {why}") }
}

fn data_of(source: &str, scope: &Scope) -> Result<Data, String> {
    scope.get(source).cloned().map_or_else(|| value_of(source, scope), Ok).map_err(|why| about(source, &why))
}

/// The names that the strings in `value` use, and the faults of the expressions that cannot be read.
pub fn uses_in(value: &Value, inputs: &Scope) -> (Vec<Use>, Vec<String>) {
    let (mut uses, mut faults) = (Vec::new(), Vec::new());
    let mut unread = vec![value];
    while let Some(value) = unread.pop() {
        unread.extend(value.as_array().into_iter().flatten().rev());
        unread.extend(value.as_object().into_iter().flat_map(|object| object.values().rev()));
        for piece in pieces_of(value.as_str().unwrap_or_default(), inputs) {
            match piece {
                Piece::Text(_) => {}
                Piece::Placeholder(name) if inputs.get(name).is_some() => {
                    uses.push(Use { name: name.into(), field: None, may_be_missing: false });
                }
                Piece::Placeholder(source) => match uses_of(source) {
                    Ok(found) => uses.extend(found),
                    Err(why) => faults.push(about(source, &why)),
                },
            }
        }
    }
    (uses, faults)
}

/// `value` as it must be written after `before`, in the parameter `key`.
fn escaped(key: &str, before: &str, value: &str) -> Result<String, String> {
    let plain = |c: char| c.is_alphanumeric() || c == '_';
    let each =
        |escape: fn(char) -> String| value.chars().map(|c| if plain(c) { c.into() } else { escape(c) }).collect();
    Ok(match (key, before.split_once("://")) {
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

fn fill_text(key: &str, text: &str, scope: &Scope) -> Result<String, String> {
    let mut filled = String::new();
    for piece in pieces_of(text, scope) {
        filled += &match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Placeholder(source) => {
                let value = to_text(&data_of(source, scope)?).map_err(|why| about(source, &why))?;
                escaped(key, &filled, &value)?
            }
        };
        if filled.len() > MAX_BYTES {
            return Err("with its inputs it has more than 1 MiB".into());
        }
    }
    Ok(filled)
}

/// A list or an object keeps its type. Anything else becomes text, which an op's schema converts as it needs.
fn fill_string(key: &str, text: &str, scope: &Scope) -> Result<Value, String> {
    let Some(source) = whole_placeholder(text, scope) else { return fill_text(key, text, scope).map(Value::from) };
    let data = data_of(source, scope)?;
    let keeps_type = is_list(&data) || data.kind() == ValueKind::Map;
    let value = if keeps_type { to_json(&data) } else { to_text(&data).map(Value::from) };
    value.map_err(|why| about(source, &why))
}

/// Fills the strings in `value`, which is the parameter `key` of an op. A fault names the key.
pub fn fill(key: &str, value: &mut Value, scope: &Scope) -> Result<(), String> {
    let named = |why: String| format!("{key}: {why}");
    match value {
        // Its keys are headings, so none of them is a URL or a script.
        _ if key == "records" => *value = evaluate(value, scope).and_then(|data| to_json(&data)).map_err(named)?,
        Value::String(text) => *value = fill_string(key, text, scope).map_err(named)?,
        Value::Object(parts) if key == "layout" => {
            parts.values_mut().try_for_each(|part| fill("selector", part, scope))?;
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(key, item, scope))?,
        Value::Object(object) => object.iter_mut().try_for_each(|(key, inner)| fill(key, inner, scope))?,
        _ => {}
    }
    Ok(())
}

/// The value of something that is no parameter of an op. A string that is one `${…}` keeps its value's type.
pub fn evaluate(value: &Value, scope: &Scope) -> Result<Data, String> {
    match value {
        Value::String(text) => match whole_placeholder(text, scope) {
            Some(source) => data_of(source, scope),
            None => fill_text("", text, scope).map(Data::from),
        },
        Value::Array(items) => {
            items.iter().map(|item| evaluate(item, scope)).collect::<Result<Vec<_>, _>>().map(Data::from)
        }
        Value::Object(object) => {
            let pairs = object.iter().map(|(key, inner)| Ok((key.as_str(), evaluate(inner, scope)?)));
            pairs.collect::<Result<Vec<_>, String>>().map(Data::from_pairs)
        }
        other => Ok(from_json(other)),
    }
}

pub fn text_from(value: &Value, scope: &Scope) -> Result<String, String> {
    to_text(&evaluate(value, scope)?)
}

/// The command line and a spreadsheet can say "false" only as a word.
pub fn holds(condition: &Value, scope: &Scope) -> Result<bool, String> {
    let data = evaluate(condition, scope)?;
    if data.is_undefined() {
        return Err("it uses something that is missing".into());
    }
    Ok(data.is_true() && !data.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case("false")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    fn filled(key: &str, text: &str, value: &str) -> Result<String, String> {
        let inputs = json!({"v": value, "base": "http://a.test", "it's-1": "odd"});
        fill_text(key, text, &Scope::of(inputs.as_object().unwrap()))
    }

    #[test]
    fn an_inputs_name_may_be_no_expression_and_an_expression_may_hold_braces() {
        assert_eq!(filled("value", "${it's-1} ${ {'a': '}'}.a } ${v", "").unwrap(), "odd } ${v");
    }

    #[test]
    fn the_word_false_does_not_hold() {
        let scope = Scope::of(json!({"no": "FALSE", "yes": "no remark"}).as_object().unwrap());
        assert_eq!(["${no}", "${yes}"].map(|text| holds(&json!(text), &scope)), [Ok(false), Ok(true)]);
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
