//! The client of an OpenAI-compatible endpoint.

use crate::policy::rates::Windows;
use crate::settings::LlmSettings;
use agent_spi::{ErrorCode, Result};
use async_openai::{Client, config::OpenAIConfig};
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// For one answer, with the client's own three retries of a 429 or a server error.
const CALL_LIMIT: Duration = Duration::from_secs(300);

pub struct Model {
    client: Client<OpenAIConfig>,
    pub settings: LlmSettings,
    calls: Mutex<Windows>,
}

pub struct Answer {
    pub message: Value,
    pub tokens: u64,
}

impl Model {
    pub fn new(settings: &LlmSettings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.base_url else { return Ok(None) };
        // Set even when empty, or the client would send OPENAI_API_KEY to whatever endpoint this is.
        let key = settings.api_key.as_ref().map_or("", ExposeSecret::expose_secret);
        let config = OpenAIConfig::new().with_api_base(url.as_str().trim_end_matches('/')).with_api_key(key);
        let client = Client::build(crate::http_client(url).build()?, config);
        Ok(Some(Self { client, settings: settings.clone(), calls: Mutex::default() }))
    }

    pub async fn ask(&self, messages: Vec<Value>, tools: Vec<Value>) -> Result<Answer> {
        let limit = [(String::new(), self.settings.calls_per_minute.max(1))];
        while let Err(full) = { self.calls.lock().admit(&limit, Duration::from_secs(60), Instant::now()) } {
            tokio::time::sleep(full.wait).await;
        }
        let request = json!({"model": self.settings.model, "temperature": 0, "messages": messages, "tools": tools, "parallel_tool_calls": false});
        let failed =
            |why: String| ErrorCode::Undeliverable.because(format!("the model at [llm] base_url failed: {why:.300}"));
        // Plain JSON: compatible servers leave out fields that the typed response requires.
        let answer = tokio::time::timeout(CALL_LIMIT, self.client.chat().create_byot::<_, Value>(&request)).await;
        let answer = answer
            .map_err(|_| failed("it did not answer in 5 minutes".into()))?
            .map_err(|cause| failed(cause.to_string()))?;
        let message =
            answer.pointer("/choices/0/message").cloned().ok_or_else(|| failed("its answer has no message".into()))?;
        let tokens = answer["usage"]["total_tokens"].as_u64().unwrap_or_else(|| request.to_string().len() as u64 / 4);
        Ok(Answer { message, tokens })
    }
}
