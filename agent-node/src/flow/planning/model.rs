//! The client of an OpenAI-compatible endpoint.

use crate::{clock, outbound, policy::Windows, settings::LlmSettings};
use agent_spi::{Error, ErrorCode, Result};
use async_openai::{Client, config::OpenAIConfig};
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::time::Duration;

/// For one answer, with the client's own three retries of a 429 or a server error.
const CALL_LIMIT: Duration = Duration::from_secs(300);
/// For a server that does not count them.
const BYTES_A_TOKEN: u64 = 4;

pub struct Model {
    client: Client<OpenAIConfig>,
    settings: LlmSettings,
    calls: Mutex<Windows>,
}

/// What the model has said.
pub struct Completion {
    pub text: Option<String>,
    /// Its first tool call.
    pub call: Option<ToolCall>,
    pub tokens: u64,
}

pub struct ToolCall {
    pub id: Option<String>,
    pub tool: String,
    /// JSON, if the model has got it right.
    pub arguments: String,
}

fn failed(why: &str) -> Error {
    ErrorCode::Undeliverable.because(format!("the model at [llm] base_url failed: {why:.300}"))
}

/// Plain JSON is read, since compatible servers leave out fields that the typed response requires.
fn tool_call_in(message: &Value) -> Option<ToolCall> {
    let call = message.pointer("/tool_calls/0").filter(|call| !call.is_null())?;
    let arguments = match &call["function"]["arguments"] {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    Some(ToolCall {
        id: call["id"].as_str().map(Into::into),
        tool: format!("{:.64}", call["function"]["name"].as_str().unwrap_or("none")),
        arguments: format!("{arguments:.20000}"),
    })
}

impl Model {
    pub fn new(settings: &LlmSettings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.base_url else { return Ok(None) };
        // Set even when empty, or the client would send OPENAI_API_KEY to whatever endpoint this is.
        let key = settings.api_key.as_ref().map_or("", ExposeSecret::expose_secret);
        let config = OpenAIConfig::new().with_api_base(url.as_str().trim_end_matches('/')).with_api_key(key);
        let client = Client::build(outbound::http_client(url).build()?, config);
        Ok(Some(Self { client, settings: settings.clone(), calls: Mutex::default() }))
    }

    pub(super) fn settings(&self) -> &LlmSettings {
        &self.settings
    }

    async fn wait_for_room(&self) {
        let limit = [(String::new(), self.settings.calls_per_minute.max(1))];
        loop {
            let admitted = self.calls.lock().admit(&limit, Duration::from_secs(60), clock::instant());
            let Err(full) = admitted else { return };
            tokio::time::sleep(full.wait).await;
        }
    }

    pub(super) async fn ask(&self, messages: Vec<Value>, tools: Vec<Value>) -> Result<Completion> {
        self.wait_for_room().await;
        let request = json!({
            "model": self.settings.model, "temperature": 0, "messages": messages, "tools": tools, "parallel_tool_calls": false,
        });
        let answer = match tokio::time::timeout(CALL_LIMIT, self.client.chat().create_byot::<_, Value>(&request)).await
        {
            Ok(Ok(answer)) => answer,
            Ok(Err(cause)) => return Err(failed(&cause.to_string())),
            Err(_) => return Err(failed("it did not answer in 5 minutes")),
        };
        let message = answer.pointer("/choices/0/message").ok_or_else(|| failed("its answer has no message"))?;
        let counted = answer["usage"]["total_tokens"].as_u64();
        Ok(Completion {
            text: message["content"].as_str().filter(|text| !text.trim().is_empty()).map(Into::into),
            call: tool_call_in(message),
            tokens: counted.unwrap_or_else(|| request.to_string().len() as u64 / BYTES_A_TOKEN),
        })
    }
}
