//! Makes a model's arguments into the parameters that it has meant, and keeps their result to a size that it can take.

use crate::ops::spec::Spec;
use agent_spi::Object;
use agent_spi::ops::{ExtractText, Fill, Params, Screenshot, Snapshot, Type};
use serde_json::Value;

/// Clients refuse a picture over 8000 pixels, and one over 2000 once they hold many.
const MAX_PICTURE_SIDE: u64 = 2000;
/// An empty text is meant under these keys, and under any other stands for "not given".
const MAY_BE_EMPTY: [&str; 2] = ["value", "base64"];
const NAMING: [&str; 6] = ["text", "label", "role", "selector", "row", "url"];

fn number_at(params: &Object, key: &str) -> Option<u64> {
    let value = params.get(key)?;
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).map(|number| number as u64)
}

fn limit(params: &mut Object, key: &str, most: u64) {
    let wanted = number_at(params, key).filter(|wanted| *wanted > 0).unwrap_or(most);
    params.insert(key.into(), wanted.min(most).into());
}

/// Some models fill in every key of a schema, with an empty text or a zero.
fn tidy_target(params: &mut Object, text_finds: bool) {
    params.retain(|key, value| !value.is_null() && (value != "" || MAY_BE_EMPTY.contains(&key.as_str())));
    let is_zero = |value: &Value| value.as_f64() == Some(0.0);
    let is_padded = params.contains_key("ref") || NAMING.iter().any(|key| params.contains_key(*key));
    if is_padded && ["x", "y"].iter().all(|key| params.get(*key).is_none_or(is_zero)) {
        params.retain(|key, _| key != "x" && key != "y");
    }
    params.retain(|key, value| !(is_zero(value) && (key == "ref" || (key == "ms" && is_padded))));
    if !params.contains_key("ref") {
        return;
    }
    params.retain(|key, value| key != "nth" || !is_zero(value));
    // The ref decides, and its wording is checked. A second, other wording is left to be refused.
    for key in ["label", "text"].into_iter().filter(|key| text_finds || *key != "text") {
        if let Some(wording) = params.get(key).cloned()
            && *params.entry("name").or_insert(wording.clone()) == wording
        {
            params.shift_remove(key);
        }
    }
}

/// A text is read `most_chars` at a time.
pub fn tidy_arguments(spec: &Spec, params: &mut Object, most_chars: usize) {
    if params.get("secret").is_some_and(|secret| secret != "" && !secret.is_null())
        && params.get("value").is_some_and(|value| value == "")
    {
        params.shift_remove("value");
    }
    // A model that gives only `text` there means what is to be typed, and is told so.
    let lacks_value = [Fill::NAME, Type::NAME].contains(&spec.name)
        && params.get("text").is_some_and(|text| text != "")
        && params.get("value").is_none_or(|value| value.is_null() || value == "")
        && params.get("secret").is_none_or(|secret| secret.is_null() || secret == "");
    if lacks_value && number_at(params, "ref").is_some_and(|reference| reference > 0) {
        params.shift_remove("value");
    }
    tidy_target(params, !lacks_value);
    for key in ["next", "until", "from", "to", "within"] {
        if let Some(Value::Object(inner)) = params.get_mut(key) {
            tidy_target(inner, true);
            if inner.is_empty() {
                params.shift_remove(key);
            }
        }
    }
    match spec.name {
        Snapshot::NAME | ExtractText::NAME => limit(params, "maxChars", most_chars as u64),
        Screenshot::NAME => ["maxWidth", "maxHeight"].into_iter().for_each(|key| limit(params, key, MAX_PICTURE_SIDE)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn what_a_model_pads_its_call_with_is_dropped_and_what_it_means_is_kept() {
        for (op, given, meant) in [
            ("click", json!({"ref": 4, "text": "", "selector": "", "nth": 0, "x": 0, "y": 0.0}), json!({"ref": 4})),
            ("click", json!({"text": "Pay", "x": 0, "y": 0}), json!({"text": "Pay"})),
            ("click", json!({"ref": 0, "text": "", "x": 0, "y": 0}), json!({})),
            ("click", json!({"ref": 4, "name": "A", "text": "B"}), json!({"ref": 4, "name": "A", "text": "B"})),
            ("wait", json!({"text": "Paid", "ms": 0}), json!({"text": "Paid"})),
            ("click", json!({"ref": 0, "text": "Pay"}), json!({"text": "Pay"})),
            ("click", json!({"ref": 4, "text": "Pay"}), json!({"ref": 4, "name": "Pay"})),
            ("fill", json!({"ref": 4, "value": "", "secret": ""}), json!({"ref": 4, "value": ""})),
            ("fill", json!({"ref": 4, "value": "", "secret": "pin"}), json!({"ref": 4, "secret": "pin"})),
            ("fill", json!({"ref": 4, "value": "", "text": "Li"}), json!({"ref": 4, "text": "Li"})),
            ("human.request", json!({"until": {"text": "", "ref": 0}}), json!({})),
            ("snapshot", json!({"maxChars": "90000", "cursor": ""}), json!({"maxChars": 500})),
        ] {
            let mut params = given.as_object().unwrap().clone();
            tidy_arguments(crate::ops::spec(op).unwrap(), &mut params, 500);
            assert_eq!(json!(params), meant, "{given}");
        }
    }
}
