//! A run as it is stored and shown.

use crate::gate::Gate;
use crate::store::{Record, Sealed};
use crate::{node::Node, request::Origin};
use agent_spi::{Error, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MAX_OUTPUT_BYTES: usize = 512 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Running,
    Waiting,
    Completed,
    Failed,
    Cancelled,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub run_id: String,
    pub origin: Origin,
    pub session_id: Option<String>,
    /// It opened its session, and closes it.
    pub owns_session: bool,
    pub status: Status,
    /// The step that it is at, from 0, with its op; and how many a flow has.
    pub step: usize,
    pub op: Option<String>,
    pub steps: Option<usize>,
    pub progress: Option<Value>,
    pub outputs: Object,
    pub artifacts: Vec<Value>,
    pub warnings: Vec<String>,
    pub gate_id: Option<String>,
    pub answer: Option<String>,
    /// The page as the step that ended the run left it.
    pub screenshot: Option<Value>,
    pub error: Option<Error>,
    pub began_at: u64,
    pub changed_at: u64,
    /// While it waits: what it will do next. Encrypted, since steps hold what is typed.
    pub plan: Option<Sealed>,
}

impl Record for Run {
    const KIND: &'static str = "run";
    fn key(&self) -> String {
        self.run_id.clone()
    }
}

impl Run {
    pub fn is_over(&self) -> bool {
        !matches!(self.status, Status::Running | Status::Waiting)
    }

    /// Keeps a step's files and warnings and, under `name`, its result.
    pub fn keep(&mut self, name: Option<&str>, mut result: Value) {
        let downloads = result["downloads"].as_array().into_iter().flatten();
        for artifact in
            [&result["artifact"]].into_iter().chain(downloads).filter(|artifact| artifact["artifactId"].is_string())
        {
            if !self.artifacts.iter().any(|known| known["artifactId"] == artifact["artifactId"]) {
                self.artifacts.push(artifact.clone());
            }
        }
        result["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .for_each(|warning| self.warn(warning));
        let Some((name, fields)) = name.zip(result.as_object_mut()) else { return };
        fields.shift_remove("base64");
        if json!([self.outputs, fields]).to_string().len() > MAX_OUTPUT_BYTES {
            fields.retain(|key, _| !["rows", "text", "value", "requests"].contains(&key.as_str()));
            self.warn("its rows, text or value were left out, since a run's outputs may have 512 KiB");
        }
        self.outputs.insert(name.into(), result);
    }

    pub fn warn(&mut self, warning: &str) {
        if self.warnings.len() < 50 {
            self.warnings.push(format!("steps[{}]: {warning}", self.step));
        }
    }

    pub fn view(&self, node: &Node) -> Value {
        let gate = self.gate_id.as_ref().and_then(|id| node.store.get::<Gate>(id).ok()?);
        let mut view = json!({
            "runId": self.run_id, "sessionId": self.session_id, "status": self.status, "step": self.step,
            "outputs": self.outputs, "gate": gate.map(|gate| node.gate_view(&gate)), "artifacts": self.artifacts,
        });
        let optional = [
            ("op", json!(self.op)),
            ("steps", json!(self.steps)),
            ("progress", json!(self.progress)),
            ("answer", json!(self.answer)),
            ("screenshot", json!(self.screenshot)),
            ("warnings", json!(Some(&self.warnings).filter(|warnings| !warnings.is_empty()))),
            ("errorCode", json!(self.error.as_ref().map(|error| error.code))),
        ];
        optional.into_iter().filter(|(_, value)| !value.is_null()).for_each(|(key, value)| view[key] = value);
        view
    }

    /// The run as a reply: one that has ended badly is a failure, with the run as its result.
    pub fn outcome(&self, node: &Node) -> Result<Value> {
        self.error.clone().map_or_else(|| Ok(self.view(node)), |error| Err(error.with_result(self.view(node))))
    }
}
