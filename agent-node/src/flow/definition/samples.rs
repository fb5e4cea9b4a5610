//! Fills a step's parameters for a check. What is not known yet becomes a sample of what its schema wants.

use super::names::Names;
use crate::flow::expression::fill;
use agent_spi::Object;
use serde_json::{Value, json};

pub struct Sampled {
    pub params: Object,
    /// The keys that hold samples. A complaint of their values means nothing.
    pub guessed: Vec<String>,
    pub faults: Vec<String>,
}

fn sample_of(schema: &Value) -> Value {
    if let Some(word) = schema["enum"].get(0) {
        return word.clone();
    }
    if let Some(choice) = schema["anyOf"].get(0) {
        return sample_of(choice);
    }
    match schema["type"].as_str() {
        Some("integer" | "number") => json!(schema["minimum"].as_u64().unwrap_or(1).max(1)),
        Some("boolean") => json!(true),
        Some("array") => json!([sample_of(&schema["items"])]),
        Some("object") if schema["properties"].get("text").is_some() => json!({"text": "en"}),
        Some("object") => {
            let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            required.map(|key| (key, sample_of(&schema["properties"][key]))).collect()
        }
        // It is a language tag too.
        _ => json!("en"),
    }
}

/// The choice of a schema that is an object, if it has several.
fn as_object(schema: &Value) -> &Value {
    schema["anyOf"].as_array().into_iter().flatten().find(|choice| choice["type"] == "object").unwrap_or(schema)
}

impl Sampled {
    pub fn new(params: &Object, schema: &Value, names: &Names) -> Self {
        let mut sampled = Self { params: Object::new(), guessed: Vec::new(), faults: Vec::new() };
        for (key, value) in params {
            let filled = sampled.filled(key, value, &schema["properties"][key], names);
            sampled.params.insert(key.clone(), filled);
        }
        sampled
    }

    fn filled(&mut self, key: &str, value: &Value, schema: &Value, names: &Names) -> Value {
        if names.can_fill(value) {
            let mut filled = value.clone();
            match fill(key, &mut filled, names.fixed()) {
                Ok(()) => return filled,
                // A missing name or field has been told already, in better words.
                Err(_) if !names.faults_in(value).is_empty() => {}
                Err(why) => self.faults.push(why),
            }
        } else if let Value::Object(object) = value {
            let properties = &as_object(schema)["properties"];
            return object.iter().map(|(key, inner)| (key, self.filled(key, inner, &properties[key], names))).collect();
        }
        self.guessed.push(key.into());
        sample_of(schema)
    }

    /// Whether an op's complaint of these parameters would stand whatever their real values are.
    pub fn is_sure(&self, complaint: &str) -> bool {
        let is_about_keys =
            ["unknown parameter", "is missing", "give exactly one"].iter().any(|words| complaint.contains(words));
        is_about_keys || !self.guessed.iter().any(|key| complaint.contains(key))
    }
}
