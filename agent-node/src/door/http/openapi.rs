//! The OpenAPI document, which is made of the ops' own types.

use crate::ops::{SPECS, Spec, tool_name};
use agent_spi::Object;
use serde_json::{Value, json};

const SCHEMAS: &str = "#/components/schemas/";
const FAILURES: [(&str, &str); 8] = [
    ("400", "The request or its parameters are malformed."),
    ("403", "The policy does not allow it."),
    ("404", "What it names is not there."),
    ("409", "Something is in its way. With APPROVAL_REQUIRED, a person has been asked, and result is the gate."),
    ("413", "It is too large."),
    ("422", "The op or the run was tried, and has failed."),
    ("429", "A rate is spent. Wait for retryAfterMs."),
    ("500", "The node has met a fault of its own."),
];

fn reference(name: &str) -> Value {
    json!({"$ref": format!("{SCHEMAS}{name}")})
}

fn json_of(description: &str, schema: Value) -> Value {
    json!({"description": description, "content": {"application/json": {"schema": schema}}})
}

/// `extract.table` gives `ExtractTable`.
fn type_name(spec: &Spec) -> String {
    spec.name.split('.').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// Makes the references of a schema lead to the document's components.
fn relink(schema: &mut Value) {
    match schema {
        Value::String(text) if text.starts_with("#/$defs/") => *text = text.replace("#/$defs/", SCHEMAS),
        Value::Array(items) => items.iter_mut().for_each(relink),
        Value::Object(keys) => keys.values_mut().for_each(relink),
        _ => {}
    }
}

/// Some generators do not read `true` as the schema of any value.
fn spell_out_any(schema: &mut Value) {
    let Some(keys) = schema.as_object_mut() else { return };
    if let Some(Value::Object(properties)) = keys.get_mut("properties") {
        properties.values_mut().filter(|property| **property == true).for_each(|property| *property = json!({}));
    }
    keys.values_mut().for_each(spell_out_any);
}

/// Adds a schema to the components, with the parts under its `$defs`, and returns the reference to it.
fn add(schemas: &mut Object, name: &str, mut schema: Value) -> Value {
    relink(&mut schema);
    spell_out_any(&mut schema);
    if let Some(Value::Object(parts)) = schema.as_object_mut().and_then(|keys| keys.shift_remove("$defs")) {
        schemas.extend(parts);
    }
    schemas.insert(name.into(), schema);
    reference(name)
}

fn operation(spec: &Spec, schemas: &mut Object) -> Value {
    let name = type_name(spec);
    let parameters = add(schemas, &format!("{name}Parameters"), (spec.schema)().clone());
    let result = add(schemas, &format!("{name}Result"), (spec.result_schema)().clone());
    let fields = json!({"success": {"type": "boolean"}, "result": result, "elapsedMs": {"type": "integer"}});
    let reply = json!({"type": "object", "required": ["success", "result", "elapsedMs"], "properties": fields});
    let reply = add(schemas, &format!("{name}Reply"), reply);

    let mut responses = Object::from_iter([("200".into(), json_of("The op has succeeded.", reply))]);
    responses.insert("401".into(), json!({"description": "The bearer token is missing or wrong."}));
    responses.extend(FAILURES.map(|(status, meaning)| (status.into(), json_of(meaning, reference("Failure")))));
    let options = ["timeoutMs", "toNodeId", "Idempotency-Key", "traceparent"];
    json!({
        "operationId": tool_name(spec),
        "summary": spec.description(),
        "tags": ["ops"],
        "parameters": options.map(|option| json!({"$ref": format!("#/components/parameters/{option}")})),
        "requestBody": {"required": true, "content": {"application/json": {"schema": parameters}}},
        "responses": responses,
    })
}

fn options() -> Object {
    let text = json!({"type": "string", "maxLength": 1024});
    let millis = json!({"type": "integer", "minimum": 1, "maximum": 86_400_000});
    let all = [
        ("timeoutMs", "query", &millis, "How long the op may take; default 30000."),
        ("toNodeId", "query", &text, "The node that must do it."),
        ("Idempotency-Key", "header", &text, "Its messageId. A repeat within 24 hours gets the first reply."),
        ("traceparent", "header", &text, "The span that it belongs under, as W3C Trace Context writes it."),
    ];
    let describe = |(name, place, schema, meaning): (&str, &str, &Value, &str)| {
        (name.to_owned(), json!({"name": name, "in": place, "schema": schema, "description": meaning}))
    };
    all.into_iter().map(describe).collect()
}

fn failure() -> Value {
    json!({
        "type": "object",
        "required": ["success", "errorCode", "errorMessage", "retryable"],
        "properties": {
            "success": {"type": "boolean"},
            "errorCode": {"type": "string", "description": "Such as ELEMENT_NOT_FOUND. Later versions may add codes."},
            "errorMessage": {"type": "string"},
            "retryable": {"type": "boolean"},
            "retryAfterMs": {"type": "integer"},
            "elapsedMs": {"type": "integer"},
            "result": {"description": "What is known all the same, such as the page, the run or the gate; or null."},
        },
    })
}

pub fn document(http_url: &str) -> Value {
    let mut schemas = Object::from_iter([("Failure".into(), failure())]);
    let mut paths = Object::new();
    for spec in SPECS {
        paths.insert(format!("/api/ops/{}", spec.name), json!({"post": operation(spec, &mut schemas)}));
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": env!("CARGO_PKG_NAME"), "description": env!("CARGO_PKG_DESCRIPTION"), "version": env!("CARGO_PKG_VERSION")},
        "servers": [{"url": http_url}],
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {"securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}, "parameters": options(), "schemas": schemas},
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_that_two_results_call_by_one_name_is_the_same_in_both() {
        let mut known = Object::new();
        for spec in SPECS {
            let parts = (spec.result_schema)().get("$defs").and_then(Value::as_object);
            for (name, part) in parts.into_iter().flatten() {
                assert_eq!(known.entry(name).or_insert(part.clone()), part, "{name} in {}", spec.name);
                let is_an_ops =
                    |own: &Spec| ["Parameters", "Result", "Reply"].iter().any(|end| type_name(own) + end == *name);
                assert!(name != "Failure" && !SPECS.iter().any(is_an_ops), "{name}");
            }
        }
    }
}
