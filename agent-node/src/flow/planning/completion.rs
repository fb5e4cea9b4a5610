//! Reads what an OpenAI-compatible endpoint has answered. Plain JSON is read, since such servers differ in most fields. No I/O.

use agent_spi::Object;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

/// What providers put beside an answer, and want back with it: DeepSeek, OpenRouter and Gemini, in this order.
const ECHOED: [&str; 4] = ["reasoning_content", "reasoning", "reasoning_details", "extra_content"];
/// Parts of the reasons by which providers say that an answer is not whole.
const CUT_OFF: [&str; 9] =
    ["length", "filter", "max_", "sensitive", "safety", "insufficient", "recitation", "abort", "malformed"];
const MAX_ECHO_BYTES: usize = 256 << 10;

/// What the model has said.
#[derive(Default)]
pub struct Completion {
    pub text: Option<String>,
    pub calls: Vec<ToolCall>,
    /// Why it was cut off, if it was.
    pub cut_by: Option<String>,
    pub echo: Object,
    pub tokens: Option<u64>,
}

pub struct ToolCall {
    pub id: Option<String>,
    pub tool: String,
    /// JSON, if the model has got it right.
    pub arguments: String,
    pub echo: Object,
}

pub enum Heard {
    Said(Completion),
    /// The request does not fit the model's context. It holds the endpoint's words.
    ContextFull(String),
}

/// Something in a request that some endpoints refuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    Temperature,
    ParallelSetting,
    Thinking,
    UserAfterTool,
}

#[derive(Debug, PartialEq)]
pub enum Trouble {
    MayPass,
    ContextFull,
    Refuses(Quirk),
    Lasting,
}

pub struct Refusal {
    pub trouble: Trouble,
    pub why: String,
}

fn echo_of(from: &Value) -> Object {
    let is_kept = |value: &&Value| !value.is_null() && value.to_string().len() <= MAX_ECHO_BYTES;
    ECHOED.into_iter().filter_map(|key| Some((key.into(), from.get(key).filter(is_kept)?.clone()))).collect()
}

fn tool_call(call: &Value) -> ToolCall {
    let arguments = match &call["function"]["arguments"] {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    ToolCall {
        id: call["id"].as_str().filter(|id| !id.is_empty()).map(|id| format!("{id:.20000}")),
        tool: format!("{:.64}", call["function"]["name"].as_str().unwrap_or("none")),
        arguments,
        echo: echo_of(call),
    }
}

fn completion(answer: &Value) -> Option<Completion> {
    let choice = &answer["choices"][0];
    let message = choice.get("message").filter(|message| message.is_object());
    let reason = choice["finish_reason"].as_str();
    let cut_by = reason.filter(|reason| CUT_OFF.iter().any(|sign| reason.to_lowercase().contains(sign)));
    if reason == Some("error") || (message.is_none() && cut_by.is_none()) {
        return None;
    }
    let message = message.unwrap_or(&Value::Null);
    let text = match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str().or(message["refusal"].as_str()).unwrap_or_default().to_owned(),
    };
    Some(Completion {
        text: Some(text).filter(|text| !text.trim().is_empty()),
        calls: message["tool_calls"].as_array().into_iter().flatten().map(tool_call).collect(),
        cut_by: cut_by.map(|reason| format!("{reason:.60}")),
        echo: echo_of(message),
        tokens: answer["usage"]["total_tokens"].as_u64().filter(|tokens| *tokens > 0),
    })
}

fn trouble_of(status: u16, words: &str) -> Trouble {
    static FULL: LazyLock<Regex> = LazyLock::new(|| {
        let ways = r"(?i)context[ _](length|window|size)|maximum context|(prompt|input|request) (is )?too (long|large)|input (length|token count)";
        Regex::new(ways).expect("the pattern is fixed")
    });
    let quirks = [
        ("temperature", Quirk::Temperature),
        ("parallel_tool_calls", Quirk::ParallelSetting),
        ("enable_thinking must be set to false", Quirk::Thinking),
        ("role 'user' after role 'tool'", Quirk::UserAfterTool),
    ];
    if status == 413 || (status != 429 && FULL.is_match(words)) {
        return Trouble::ContextFull;
    }
    match (status, quirks.into_iter().find(|(sign, _)| words.contains(sign))) {
        (400 | 422, Some((_, quirk))) => Trouble::Refuses(quirk),
        // The provider could not read its own model's tool call.
        (400, _) if words.contains("tool_use_failed") => Trouble::MayPass,
        (200..300 | 408 | 409 | 429 | 500.., _) => Trouble::MayPass,
        _ => Trouble::Lasting,
    }
}

pub fn read(status: u16, body: &[u8]) -> Result<Completion, Refusal> {
    let whole: Value = serde_json::from_slice(body).unwrap_or_default();
    // Gemini puts an error into a list.
    let answer = whole.get(0).unwrap_or(&whole);
    let error = [&answer["error"], &answer["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
    if let Some(said) = completion(answer).filter(|_| (200..300).contains(&status) && error.is_none()) {
        return Ok(said);
    }
    let error = error.unwrap_or(answer);
    let all = String::from_utf8_lossy(body);
    let words = error["message"].as_str().or(error.as_str()).unwrap_or(&all);
    let words = words.split_whitespace().take(200).collect::<Vec<_>>().join(" ");
    // A gateway answers 200, and names the provider's status inside.
    let inner = error["code"].as_u64().filter(|code| status == 200 && (400..600).contains(code));
    let meaning = match status {
        200..300 => " with no completion",
        401 | 403 => " (check [llm] api_key)",
        404 => " (check [llm] base_url and model)",
        429 => " (too many requests, or no quota left)",
        _ => "",
    };
    Err(Refusal {
        trouble: trouble_of(
            inner.map_or(status, |code| code as u16),
            &format!("{words} {} {}", error["code"], error["param"]),
        ),
        why: format!("HTTP {status}{meaning}: {words:.300}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use {Quirk::*, Trouble::*};

    #[test]
    fn a_refusal_is_known_whatever_its_body() {
        for (status, body, trouble, named) in [
            (429, "{}", MayPass, "too many requests"),
            (429, "<html>\n<h1>Slow down</h1>", MayPass, "Slow down"),
            (429, r#"{"error": {"code": 1302, "message": "并发过高"}}"#, MayPass, "并发过高"),
            (429, r#"[{"error": {"code": 429, "message": "Quota"}}]"#, MayPass, "Quota"),
            (200, r#"{"error": {"code": 502, "message": "Upstream"}}"#, MayPass, "Upstream"),
            (200, r#"{"error": {"code": 402, "message": "No credit"}}"#, Lasting, "No credit"),
            (200, r#"{"choices": [{"finish_reason": "error", "message": {}}]}"#, MayPass, "no completion"),
            (400, r#"{"error": {"code": "tool_use_failed", "message": "Adjust"}}"#, MayPass, "Adjust"),
            (200, "", MayPass, "no completion"),
            (401, r#"{"error": "bad key"}"#, Lasting, "api_key"),
            (400, r#"{"error": {"code": "context_length_exceeded", "message": "Reduce it"}}"#, ContextFull, "Reduce"),
            (500, r#"{"error": {"message": "the request exceeds the available context size"}}"#, ContextFull, "500"),
            (
                400,
                r#"{"error": {"message": "Unsupported value", "param": "temperature"}}"#,
                Refuses(Temperature),
                "400",
            ),
            (400, r#"{"message": "Unexpected role 'user' after role 'tool'"}"#, Refuses(UserAfterTool), "role"),
        ] {
            let refusal = read(status, body.as_bytes()).err().unwrap();
            assert_eq!(refusal.trouble, trouble, "{body}");
            assert!(refusal.why.contains(named), "{}", refusal.why);
        }
    }
}
