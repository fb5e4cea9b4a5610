//! Reads what an A2A message holds.

use a2a::{A2AError, Message, PartContent};
use agent_spi::{Object, ops::Decision};
use serde_json::Value;

pub enum Content {
    /// The body of a request.
    Data(Object),
    Text(String),
}

/// Protobuf has only floats, and 2026.0 must not be typed where 2026 was meant.
fn whole_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|n| number.is_f64() && n.fract() == 0.0 && n.abs() < 1e15) {
                *value = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(whole_numbers),
        Value::Object(object) => object.values_mut().for_each(whole_numbers),
        _ => {}
    }
}

pub fn content_of(message: &Message) -> Result<Content, A2AError> {
    let text = message.parts.iter().filter_map(|part| part.as_text()).collect::<Vec<_>>().join("\n");
    let mut all_data = message.parts.iter().filter_map(|part| match &part.content {
        PartContent::Data(data) => Some(data.clone()),
        _ => None,
    });
    let data = all_data.next();
    let is_contradicted =
        |data: &Value| text.parse::<Decision>().is_ok_and(|word| !data.to_string().contains(&word.to_string()));
    if all_data.next().is_some() || data.as_ref().is_some_and(is_contradicted) {
        return Err(A2AError::invalid_params(
            "a message is one request: it has one data part, and no other decision beside that",
        ));
    }
    let mut body = match data {
        Some(data) => data,
        // Broken JSON is a mistake to report, not a goal to hand to a model.
        None if text.trim_start().starts_with('{') => serde_json::from_str(&text)
            .map_err(|cause| A2AError::invalid_params(format!("the text part is not JSON: {cause}")))?,
        None if text.trim().is_empty() => return Err(A2AError::content_type_not_supported()),
        None => return Ok(Content::Text(text)),
    };
    whole_numbers(&mut body);
    match body {
        Value::Object(body) => Ok(Content::Data(body)),
        _ => Err(A2AError::invalid_params("a data part must be a JSON object")),
    }
}
