//! The catalogue of ops, in groups by what they need and what they change.

use crate::policy::{Intent, rules::OpNames};
use agent_spi::ops::{self, Decision, Params};
use agent_spi::{Call, ErrorCode, Result, did_you_mean};
use serde_json::Value;

/// How a model names an element.
pub const TARGETS: &str = "A target is one of: ref (a number from the snapshot; the best), label (a field's), text, role with name, \
selector (CSS), or x with y. nth (from 0) picks among several, frame narrows, and waitMs is how long it is waited for.";

#[derive(Clone, Copy)]
pub struct Spec {
    pub name: &'static str,
    pub schema: fn() -> &'static Value,
}

impl Spec {
    pub fn description(&self) -> &'static str {
        (self.schema)()["description"].as_str().unwrap_or_default()
    }

    pub fn needs_session(&self) -> bool {
        (self.schema)()["required"].as_array().is_some_and(|keys| keys.contains(&"sessionId".into()))
    }

    /// Its name as a model's tool, which can have no dot.
    pub fn tool_name(&self) -> String {
        self.name.replace('.', "_")
    }

    /// Its schema for a model, without `left_out`. The keys of a target are explained once, in [`TARGETS`].
    pub fn tool_schema(&self, left_out: &[&str]) -> Value {
        fn slim(schema: &mut Value) {
            const PLAIN: [&str; 12] =
                ["sessionId", "ref", "selector", "label", "text", "role", "name", "x", "y", "nth", "frame", "waitMs"];
            let Some(keys) = schema.as_object_mut() else { return };
            keys.retain(|key, _| !["minimum", "maximum", "additionalProperties"].contains(&key.as_str()));
            keys.get_mut("anyOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(slim);
            for (name, property) in keys.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
                if PLAIN.contains(&name.as_str()) {
                    *property = serde_json::json!({"type": property["type"]});
                }
                slim(property);
            }
        }
        let mut schema = (self.schema)().clone();
        slim(&mut schema);
        schema["properties"]
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|key, _| !left_out.contains(&key.as_str())));
        schema
            .get_mut("required")
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|keys| keys.retain(|key| !left_out.iter().any(|out| key == out)));
        schema.as_object_mut().and_then(|keys| keys.shift_remove("description"));
        schema
    }
}

macro_rules! groups {
    ($($(#[$meta:meta])* $group:ident { $($op:ident)* })*) => {
        $(
            $(#[$meta])*
            pub enum $group { $($op(Box<ops::$op>),)* }

            impl $group {
                pub const SPECS: &[Spec] = &[$(Spec { name: ops::$op::NAME, schema: ops::$op::schema },)*];
            }
        )*

        pub enum Op { $($group($group),)* }

        pub fn catalogue() -> impl Iterator<Item = &'static Spec> {
            [$($group::SPECS,)*].into_iter().flatten()
        }

        impl Op {
            pub fn parse(call: &Call) -> Result<Self> {
                match call.op.as_str() {
                    $($(ops::$op::NAME => Ok(Self::$group($group::$op(Box::new(ops::$op::parse(call.params.clone())?)))),)*)*
                    unknown => Err(unknown_op(unknown)),
                }
            }
        }
    };
}

groups! {
    /// Reads the node.
    Query { Ping Health Capabilities Roster Sessions Gates Messages Blocked Profiles ArtifactGet }
    /// Changes the node, or steers a session from outside its turn.
    Control { Open Close SessionFreeze HumanResume HumanRemind ArtifactPut ProfileForget RosterForget }
    /// Reads a page.
    Look { Snapshot ExtractText Screenshot Pdf Wait SessionExport }
    /// Acts on a page. A confirm rule can hold it.
    Touch { Navigate Click Hover Fill Select Check Press Scroll Drag Upload Download Dialog Evaluate }
    /// Changes a session in some other way.
    Steer { Tabs ExtractTable HumanRequest }
    /// Is done by the layer above.
    Runs { Run Task RunStatus RunCancel }
}

pub fn unknown_op(name: &str) -> agent_spi::Error {
    ErrorCode::UnknownOp
        .because(format!("there is no op \"{name:.80}\"{}", did_you_mean(name, catalogue().map(|spec| spec.name))))
}

pub fn spec(name: &str) -> Option<&'static Spec> {
    catalogue().find(|spec| spec.name == name)
}

pub fn names() -> OpNames {
    OpNames {
        all: catalogue().map(|spec| spec.name).collect(),
        actions: Touch::SPECS.iter().map(|spec| spec.name).collect(),
    }
}

pub fn session_of(call: &Call) -> Option<&str> {
    call.params.get("sessionId")?.as_str()
}

impl Op {
    /// Whether a repeat of it must not run again.
    pub fn changes_something(&self) -> bool {
        !matches!(self, Self::Query(_) | Self::Look(_) | Self::Runs(Runs::RunStatus(_)))
    }

    /// Whether all that it does is stop something.
    pub fn stops(&self) -> bool {
        match self {
            Self::Control(Control::HumanResume(answer)) => answer.action == Decision::Cancelled,
            other => matches!(
                other,
                Self::Control(Control::Close(_) | Control::SessionFreeze(_)) | Self::Runs(Runs::RunCancel(_))
            ),
        }
    }

    /// Whether it is taken however busy the node is.
    pub fn is_urgent(&self) -> bool {
        self.stops() || matches!(self, Self::Control(Control::HumanResume(_)) | Self::Query(Query::Health(_)))
    }

    pub fn intent<'a>(&self, call: &'a Call) -> Intent<'a> {
        Intent { op: &call.op, session: session_of(call), stops: self.stops() }
    }
}
