//! The list of tools: each with its parameters, the outline of its result, and what it may change.

use crate::door::catalogue::OfferedFlow;
use crate::flow::FlowInput;
use crate::ops::{self, Kind, Spec};
use agent_spi::Object;
use agent_spi::ops::{ArtifactPut, Close, Hover, HumanRequest, Open, Params, Run, RunStatus, Scroll};
use agent_spi::ops::{ExtractList, ExtractTable};
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Value, json};
use std::sync::Arc;

pub const WAIT_TOOL: &str = "wait_for_person";
pub const MORE_TOOL: &str = "read_more";

/// No tool answers a gate, so the model cannot.
pub fn specs() -> impl Iterator<Item = &'static Spec> {
    let off_the_page =
        ["open", "close", "run", "run.status", "run.cancel", "artifact.put"].into_iter().filter_map(ops::spec);
    off_the_page.chain(ops::page_tools(ops::SPECS))
}

fn object_of(properties: Object) -> Object {
    Object::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())])
}

fn object(schema: Value) -> Arc<Object> {
    Arc::new(schema.as_object().cloned().unwrap_or_default())
}

/// A client takes a tool for one that changes and destroys, unless it says otherwise.
fn annotations_of(spec: &Spec) -> ToolAnnotations {
    let annotations = ToolAnnotations::new();
    match spec.name {
        name if spec.kind == Kind::Look || name == RunStatus::NAME => annotations.read_only(true),
        Open::NAME | Hover::NAME | Scroll::NAME | HumanRequest::NAME | ArtifactPut::NAME => {
            annotations.destructive(false)
        }
        // They press a pager, and nothing else.
        ExtractTable::NAME | ExtractList::NAME => annotations.destructive(false),
        _ => annotations.destructive(true),
    }
}

pub fn for_op(spec: &Spec, has_default_session: bool) -> Tool {
    // Where there is a default, the instructions say once that any tool takes it.
    let left_out: &[&str] = if has_default_session && spec.name != Close::NAME { &["sessionId"] } else { &[] };
    let mut schema = ops::tool_schema(spec, left_out);
    if spec.needs_session()
        && !has_default_session
        && let Value::Array(required) = schema.entry("required").or_insert(json!([]))
    {
        required.push("sessionId".into());
    }
    Tool::new(ops::tool_name(spec), spec.description(), schema)
        .with_raw_output_schema(Arc::new(ops::result_outline(spec)))
        .with_annotations(annotations_of(spec))
}

/// A default's type is shown, and not its value, which may be a password.
fn parameter_for(input: &FlowInput) -> Value {
    match &input.default {
        _ if input.is_file => json!({"type": "string", "description": "An artifactId, as artifact_put gives one."}),
        None => json!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]}),
        Some(Value::Bool(_)) => json!({"type": "boolean"}),
        Some(Value::Number(_)) => json!({"type": "number"}),
        Some(Value::Array(_)) => json!({"type": "array", "items": {}}),
        Some(Value::Object(_)) => json!({"type": "object"}),
        Some(_) => json!({"type": "string"}),
    }
}

pub fn for_flow(flow: &OfferedFlow) -> Tool {
    let mut parameters: Object = flow.inputs.iter().map(|input| (input.name.clone(), parameter_for(input))).collect();
    parameters.extend(flow.needs_session.then(|| ("sessionId".into(), json!({"type": "string"}))));
    let mut schema = object_of(parameters);
    let required = flow.inputs.iter().filter(|input| input.default.is_none());
    schema.insert("required".into(), required.map(|input| input.name.clone()).collect());
    Tool::new(flow.id.clone(), flow.description.clone(), schema)
        .with_title(&flow.name)
        .with_raw_output_schema(Arc::new(ops::spec(Run::NAME).map(ops::result_outline).unwrap_or_default()))
        .with_annotations(ToolAnnotations::new().destructive(true))
}

/// The tools that are no op.
pub fn own() -> [Tool; 2] {
    let text = json!({"type": "string"});
    let wait = (
        WAIT_TOOL,
        "Waits up to 50 seconds for a person to answer a gate, and returns it. Call it again while the state is PENDING.",
        json!({"type": "object", "required": ["confirmId"], "properties": {"confirmId": text, "waitMs": {"type": "integer"}}}),
        json!({"state": text}),
    );
    let more = (
        MORE_TOOL,
        "Reads on in a result that was too large, by a cursor from its more.",
        json!({"type": "object", "required": ["cursor"], "properties": {"cursor": text}}),
        json!({"text": text, "next": text}),
    );
    [wait, more].map(|(name, description, input, output)| {
        Tool::new(name, description, object(input))
            .with_raw_output_schema(object(json!({"type": "object", "properties": output})))
            .with_annotations(ToolAnnotations::new().read_only(true))
    })
}
