//! Remembers the steps that worked, with targets that last, for `session.export`.

use super::job::Job;
use super::op::Touch;
use agent_spi::driver::Element;
use agent_spi::{ErrorCode, Object, Result, Target};
use serde_json::{Value, json};

const MAX_STEPS: usize = 500;
const MAX_STEP_BYTES: usize = 16 << 10;
const MISSING: &str = "a step's element had no name to find it by again";

/// Keeps a `${` that a caller typed from being read as an input.
fn literal(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.replace("${", "$${"),
        Value::Array(items) => items.iter_mut().for_each(literal),
        Value::Object(object) => object.values_mut().for_each(literal),
        _ => {}
    }
}

impl Job<'_> {
    /// Replaces a ref among `keys` by a target that lasts. Coordinates are kept only where nothing else names the spot.
    pub async fn make_lasting(&mut self, keys: &mut Object, target: &Target, element: &Element) {
        let spot_matters = matches!(element.role.as_str(), "canvas" | "slider" | "generic") || element.name.is_empty();
        if target.reference.is_none() && (target.x.is_none() || spot_matters) {
            return;
        }
        match self.browser.lasting(element).await.map(|lasting| json!(lasting)) {
            Ok(Value::Object(lasting)) => {
                keys.retain(|key, _| !["ref", "x", "y"].contains(&key.as_str()));
                keys.extend(lasting);
            }
            _ => self.desk.trail_gap = Some(MISSING),
        }
    }

    /// An action's parameters as a later visit can use them. It is asked before the action, which may remove the element.
    pub async fn lasting_params(&mut self, op: &Touch, elements: &[Element]) -> Object {
        let mut params = self.call.params.clone();
        for (at, (target, element)) in op.targets().into_iter().zip(elements).enumerate() {
            if matches!(op, Touch::Drag(_)) {
                let mut keys = json!(target).as_object().cloned().unwrap_or_default();
                self.make_lasting(&mut keys, target, element).await;
                params.insert(["from", "to"][at].into(), keys.into());
            } else {
                self.make_lasting(&mut params, target, element).await;
            }
        }
        params
    }

    pub fn note_action(&mut self, params: Object, op: &Touch, result: &Value) {
        self.note_step(params);
        // What went into a password field is not kept: the flow asks for it as an input.
        if matches!(op, Touch::Fill(op) if op.secret.is_none() && result.get("value").is_none()) {
            let name = format!("${{hidden_{}}}", self.desk.trail.len() - 1);
            self.desk.trail.last_mut().and_then(|step| step.insert("value".into(), name.into()));
        }
    }

    pub fn note_step(&mut self, mut params: Object) {
        params.shift_remove("sessionId");
        params.values_mut().for_each(literal);
        params.shift_insert(0, "op".into(), self.call.op.clone().into());
        if self.desk.trail.len() >= MAX_STEPS || json!(params).to_string().len() > MAX_STEP_BYTES {
            self.desk.trail_gap = Some("a flow has at most 500 steps, each of at most 16 KiB here");
            self.desk.trail.truncate(1);
        }
        self.desk.trail.push(params);
    }

    pub fn export(&mut self) -> Result<Value> {
        if let Some(why) = self.desk.trail_gap {
            return Err(ErrorCode::Incomplete.because(format!("the session cannot be exported whole: {why}")));
        }
        for (at, step) in self.desk.trail.iter().enumerate() {
            let fragile = ["nth", "x", "artifactIds"].into_iter().find(|key| step.contains_key(*key));
            self.desk.warnings.extend(
                fragile.map(|key| format!("steps[{at}] depends on {key}, which may not hold on a later visit")),
            );
            if step.get("value").and_then(Value::as_str).is_some_and(|value| value.starts_with("${hidden_")) {
                self.desk.warnings.push(format!("steps[{at}] fills a password or code, which is not kept; give the input hidden_{at}, or use a secret"));
            }
        }
        let exported = json!({"flow": {"inputs": {}, "steps": self.desk.trail}});
        let is_struck = |step: &Object| self.session.strike(Ok(json!(step))) != Ok(json!(step));
        match self.desk.trail.iter().position(is_struck) {
            Some(at) => Err(ErrorCode::Incomplete
                .because(format!(
                    "steps[{at}] holds a secret or masked data, which was struck; mend the flow in the result by hand"
                ))
                .with_result(exported)),
            None => Ok(exported),
        }
    }
}
