//! What a tool call of the model comes to, and when two calls are the same.

use super::completion::ToolCall;
use super::prompt::DONE;
use crate::flow::step::{Step, invalid};
use crate::ops::{Op, Spec, tidy_arguments, tool_name};
use agent_spi::{ErrorCode, Object, Result, did_you_mean};
use regex::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

pub const MAX_ARGUMENT_CHARS: usize = 20_000;

pub enum Move {
    Do(Step),
    Done { answer: String, success: bool },
}

/// Refs are left out: a page that is loaded again gets new ones, and is still the same.
pub fn situation_of(call: &ToolCall, page: &str) -> String {
    static REF: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\d+\]").expect("the pattern is fixed"));
    let arguments = by_place(&call.arguments, page).unwrap_or_else(|| call.arguments.clone());
    let situation = json!([call.tool, arguments, REF.replace_all(page, "")]);
    hex::encode(Sha256::digest(situation.to_string()))
}

/// A call's arguments with its ref replaced by that element's place on the page.
fn by_place(arguments: &str, page: &str) -> Option<String> {
    let mut arguments: Object = serde_json::from_str(arguments).ok()?;
    let mark = format!("{}]", arguments.shift_remove("ref")?);
    let place = page.split('[').position(|piece| piece.starts_with(&mark))?;
    Some(json!([arguments, place]).to_string())
}

fn done(mut params: Object) -> Result<Move> {
    let answer = match params.shift_remove("answer").filter(|answer| !answer.is_null() && answer != "") {
        Some(Value::String(text)) => text,
        Some(other) => other.to_string(),
        None => return Err(invalid("done needs answer")),
    };
    if let Some(unknown) = params.keys().find(|key| *key != "success") {
        return Err(invalid(format!("done takes answer and success, and not {unknown:.60?}")));
    }
    let word = params.get("success").map(|success| success.to_string().trim_matches('"').to_lowercase());
    match word.as_deref() {
        None | Some("true" | "null") => Ok(Move::Done { answer, success: true }),
        Some("false") => Ok(Move::Done { answer, success: false }),
        Some(_) => Err(invalid("success must be true or false")),
    }
}

/// Turns a tool call into a move, or into the error that the model is told. It may read `most_chars` at a time.
pub fn propose(call: &ToolCall, offered: &[&Spec], most_chars: usize) -> Result<Move> {
    if call.arguments.chars().count() > MAX_ARGUMENT_CHARS {
        return Err(invalid(format!("the arguments may have {MAX_ARGUMENT_CHARS} characters; be briefer")));
    }
    let arguments = if call.arguments.trim().is_empty() { "{}" } else { &call.arguments };
    let mut params: Object = serde_json::from_str(arguments)
        .map_err(|cause| invalid(format!("the arguments are no JSON object: {cause}")))?;
    if call.tool == DONE {
        return done(params);
    }
    let Some(spec) = offered.iter().find(|spec| tool_name(spec) == call.tool || spec.name == call.tool) else {
        let names: Vec<_> = offered.iter().map(|spec| tool_name(spec)).collect();
        let hint = did_you_mean(&call.tool, names.iter().map(String::as_str));
        return Err(ErrorCode::UnknownOp.because(format!("you have no tool {:?}{hint}", call.tool)));
    };
    params.shift_remove("sessionId");
    tidy_arguments(spec, &mut params, most_chars);
    let step = Step::new(spec.name, params)?;
    Op::parse(&step.in_session(""))?;
    Ok(Move::Do(step))
}
