//! `session.export`.

use super::context::{PageContext, PageOp};
use super::step::HIDDEN_INPUT;
use agent_spi::results::{Exported, Flow};
use agent_spi::{ErrorCode, Object, Result, ops};
use serde_json::{Value, json};

/// Keys whose values may not hold on a later visit.
const FRAGILE_KEYS: [&str; 3] = ["nth", "x", "artifactIds"];

fn warnings_of(at: usize, step: &Object) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(key) = FRAGILE_KEYS.iter().find(|key| step.contains_key(**key)) {
        warnings.push(format!("steps[{at}] depends on {key}, which may not hold on a later visit"));
    }
    if step.get("value").and_then(Value::as_str).is_some_and(|value| value.starts_with(HIDDEN_INPUT)) {
        warnings.push(format!(
            "steps[{at}] fills a password or code, which is not kept; give the input hidden_{at}, or use a secret"
        ));
    }
    warnings
}

impl PageOp for ops::SessionExport {
    type Own = Exported;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Exported> {
        page.step.leave_out();
        let workspace = page.turn.workspace();
        if let Some(why) = workspace.recording.gap {
            return Err(ErrorCode::Incomplete.because(format!("the session cannot be exported whole: {why}")));
        }
        let steps = workspace.recording.steps.clone();
        for (at, step) in steps.iter().enumerate() {
            workspace.warnings.extend(warnings_of(at, step));
        }
        let holds_secret = |step: &Object| page.session.redact(Ok(json!(step))) != Ok(json!(step));
        let first_with_secret = steps.iter().position(holds_secret);
        let exported = Exported::default().flow(Flow::default().steps(steps));
        let Some(at) = first_with_secret else { return Ok(exported) };
        let message =
            format!("steps[{at}] holds a secret or masked data, which was struck; mend the flow in the result by hand");
        Err(ErrorCode::Incomplete.because(message).showing(&exported))
    }
}
