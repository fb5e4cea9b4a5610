//! `session.export`.

use super::context::{PageContext, PageOp};
use crate::clock;
use crate::teaching::{is_dated, is_hidden_input, likeliest, offers_for};
use agent_spi::ops::Params;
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
    let value = step.get("value").and_then(Value::as_str).unwrap_or_default();
    if is_hidden_input(value) {
        let input = value.trim_matches(['$', '{', '}']);
        warnings.push(format!(
            "steps[{at}] fills a password or code, which is not kept; give the input {input}, or use a secret"
        ));
    }
    if let Some(offer) = likeliest(&offers_for(value, clock::today())) {
        warnings
            .push(format!("steps[{at}] enters a date of last month; to follow the calendar, write {}", offer.template));
    }
    let wordings = ["name", "text"].iter().filter_map(|key| step.get(*key)?.as_str());
    if wordings.into_iter().any(|words| is_dated(words, clock::today())) {
        warnings.push(format!("steps[{at}] finds its element by words with a date, which are the same in every run"));
    }
    warnings
}

/// With a profile, a person is called only when the login has run out.
fn keep_login(open: &mut Object) {
    let url = open.get("url").and_then(Value::as_str).and_then(|url| url::Url::parse(url).ok());
    if let Some(url) = url.filter(|_| open.get("op").is_some_and(|op| op == ops::Open::NAME)) {
        open.entry("profile").or_insert(url.authority().into());
    }
}

impl PageOp for ops::SessionExport {
    type Own = Exported;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Exported> {
        page.step.leave_out();
        let workspace = page.turn.workspace();
        if let Some(why) = workspace.recording.gap {
            return Err(ErrorCode::Incomplete.because(format!("the session cannot be exported whole: {why}")));
        }
        let mut steps = workspace.recording.steps.clone();
        let (inputs, login) = (workspace.recording.inputs.clone(), workspace.recording.login.clone());
        if let Some(open) = steps.first_mut().filter(|_| login.is_some()) {
            keep_login(open);
        }
        for (at, step) in steps.iter().enumerate() {
            workspace.warnings.extend(warnings_of(at, step));
        }
        let holds_secret = |step: &Object| page.session.redact(Ok(json!(step))) != Ok(json!(step));
        let first_with_secret = steps.iter().position(holds_secret);
        let exported = Exported::default().flow(Flow::default().inputs(inputs).steps(steps).login(login));
        let Some(at) = first_with_secret else { return Ok(exported) };
        let message =
            format!("steps[{at}] holds a secret or masked data, which was struck; mend the flow in the result by hand");
        Err(ErrorCode::Incomplete.because(message).showing(&exported))
    }
}
