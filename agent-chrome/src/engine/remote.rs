//! Calling a JavaScript function over DevTools, and what comes back.

use crate::state::frame::World;
use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams, RemoteObjectId};
use serde::Deserialize;
use serde_json::Value;
use std::fmt;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evaluated {
    pub result: Remote,
    pub exception_details: Option<Thrown>,
}

/// A value in a page.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Remote {
    pub r#type: String,
    pub value: Value,
    pub object_id: Option<RemoteObjectId>,
    pub description: Option<String>,
    pub deep_serialized_value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Thrown {
    text: String,
    exception: Remote,
}

impl fmt::Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let thrown_string = self.exception.value.as_str();
        let text = self.exception.description.as_deref().or(thrown_string).unwrap_or(&self.text);
        write!(f, "{text:.1000}")
    }
}

/// A call of `function` in `world`. The objects that it returns belong to a group that is named after the world.
pub fn function_call(world: &World, function: &str, args: Vec<Value>) -> CallFunctionOnParams {
    let arguments = args.into_iter().map(|value| CallArgument { value: Some(value), ..Default::default() });
    CallFunctionOnParams {
        arguments: Some(arguments.collect()),
        unique_context_id: Some(world.unique_id.clone()),
        object_group: Some(world.unique_id.clone()),
        ..CallFunctionOnParams::new(function)
    }
}
