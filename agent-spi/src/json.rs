//! Words for JSON values.

use serde_json::Value;

/// A JSON object.
pub type Object = serde_json::Map<String, Value>;

/// What a value is, for an error message.
pub(crate) fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}
