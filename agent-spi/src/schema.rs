//! An op's JSON Schema, and the check of parameters against it.

use crate::json::kind_of;
use crate::{Error, ErrorCode, Result, did_you_mean};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

/// The schema of `T`, with no references and no mention of `null`, which always counts as absent.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(simplify)).with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.ensure_object().entry("properties").or_insert(json!({}));
    schema.insert("additionalProperties".into(), false.into());
    schema.to_value()
}

/// The schema of a result as it is written. Its parts are under `$defs`, and a key that can be `null` says so.
pub(crate) fn result_schema_of<T: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(trim_result));
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.remove("description");
    schema.to_value()
}

/// Drops what a reader of a result has no use for.
fn trim_result(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| !["format", "default", "minimum", "maximum"].contains(&key.as_str()));
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    for (key, property) in properties {
        // A key that may be left out is left out in place of being null, unless its description says otherwise.
        let may_be_null = property["description"].as_str().is_some_and(|text| text.contains("null"));
        if !required.contains(&key.as_str().into()) && !may_be_null {
            remove_null(property);
        }
    }
}

fn remove_null(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types.iter().find(|kind| *kind != "null").cloned().unwrap_or_default();
    }
    if let Some(Value::Array(choices)) = schema.get("anyOf")
        && let [Value::Object(only), null] = choices.as_slice()
        && null["type"] == "null"
    {
        let only = only.clone();
        schema.shift_remove("anyOf");
        schema.extend(only);
    }
}

fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.shift_remove("format");
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types.iter().find(|kind| *kind != "null").cloned().unwrap_or_default();
    }
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}

fn invalid(message: String) -> Error {
    ErrorCode::InvalidParams.because(message)
}

/// Checks `value` against `schema`, and converts what models and shell scripts write loosely.
pub(crate) fn conform(value: Value, schema: &Value, path: &str) -> Result<Value> {
    if let Some(choices) = schema["anyOf"].as_array() {
        let mut tried: Vec<_> = choices.iter().map(|choice| (choice, conform(value.clone(), choice, path))).collect();
        // A fit wins; failing that, the complaint of the choice with the value's own shape is the useful one.
        tried.sort_by_key(|(choice, fit)| (fit.is_err(), (choice["type"] == "object") != value.is_object()));
        return tried.into_iter().next().map_or(Ok(value), |(_, fit)| fit);
    }
    let Some(wanted) = schema["type"].as_str() else { return Ok(value) };
    match coerce(value, wanted, path)? {
        Value::Object(object) if schema["properties"].is_object() => conform_object(object, schema, path),
        Value::Array(items) => {
            let each = |(at, item)| conform(item, &schema["items"], &format!("{path}[{at}]"));
            items.into_iter().enumerate().map(each).collect()
        }
        Value::String(word) if schema["enum"].is_array() => {
            let words = &schema["enum"];
            let same = |known: &&Value| known.as_str().is_some_and(|known| known.eq_ignore_ascii_case(&word));
            let known = words.as_array().into_iter().flatten().find(same);
            known.cloned().ok_or_else(|| invalid(format!("{path} must be one of {words}, not {word:.40?}")))
        }
        Value::Number(number) => {
            let n = number.as_f64().unwrap_or_default();
            match (schema["minimum"].as_f64(), schema["maximum"].as_f64()) {
                (Some(least), _) if n < least => Err(invalid(format!("{path} must be at least {least}"))),
                (_, Some(most)) if n > most => Err(invalid(format!("{path} must be at most {most}"))),
                _ => Ok(number.into()),
            }
        }
        other => Ok(other),
    }
}

fn coerce(value: Value, wanted: &str, path: &str) -> Result<Value> {
    let fits = |value: &Value| match wanted {
        "string" => value.is_string(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    if fits(&value) {
        return Ok(value);
    }
    let whole = |n: &serde_json::Number| n.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 9e15);
    let converted = match (&value, wanted) {
        // A float holds 15 digits: a longer number was rounded when the JSON was read, and must not be typed.
        (Value::Number(n), "string") if n.is_f64() && n.to_string().bytes().filter(u8::is_ascii_digit).count() > 15 => {
            return Err(invalid(format!("{path} has more digits than a JSON number keeps; send it as a string")));
        }
        (Value::Number(n), "string") if n.is_f64() && n.to_string().contains('e') => None,
        (Value::Number(n), "string") => Some(n.to_string().into()),
        (Value::Number(n), "integer") => whole(n).map(|n| json!(n as i64)),
        (Value::String(text), "boolean") => text.trim().to_lowercase().parse::<bool>().ok().map(Value::from),
        (Value::String(text), "array") if !text.starts_with('[') => Some(json!([text])),
        (Value::String(text), _) => serde_json::from_str(text).ok(),
        _ => None,
    };
    converted.filter(fits).ok_or_else(|| {
        let article = if wanted.starts_with(['a', 'i', 'o']) { "an" } else { "a" };
        invalid(format!("{path} must be {article} {wanted}, not {}", kind_of(&value)))
    })
}

fn conform_object(object: crate::Object, schema: &Value, path: &str) -> Result<Value> {
    let within = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let known = &schema["properties"];
    let mut conformed = crate::Object::new();
    for (key, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
        let Some(property) = known.get(&key) else {
            let names = known.as_object().into_iter().flat_map(|known| known.keys().map(String::as_str));
            return Err(invalid(format!("unknown parameter \"{:.80}\"{}", within(&key), did_you_mean(&key, names))));
        };
        let value = conform(value, property, &within(&key))?;
        conformed.insert(key, value);
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|key| !conformed.contains_key(*key)) {
        Some(key) => {
            let about = known[key]["description"].as_str().unwrap_or_default();
            Err(invalid(format!("the parameter {:?} is missing. {about}", within(key))))
        }
        None => Ok(conformed.into()),
    }
}
