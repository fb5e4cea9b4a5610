//! The client of an OpenAI-compatible endpoint. It tries again what may pass, and learns what the endpoint refuses.

use super::completion::{self, Completion, Heard, Quirk, Refusal, Trouble};
use crate::{clock, ops::tokens_in, outbound, policy::Windows, settings::LlmSettings};
use agent_spi::{ErrorCode, Object, Result};
use parking_lot::Mutex;
use reqwest::header::CONTENT_TYPE;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::time::Duration;
use url::Url;

const TRY_LIMIT: Duration = Duration::from_secs(300);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: usize = 4 << 20;

pub struct Model {
    client: reqwest::Client,
    url: Url,
    settings: LlmSettings,
    calls: Mutex<Windows>,
    quirks: Mutex<Vec<Quirk>>,
}

fn with_word_after_tools(messages: &[Value]) -> Vec<Value> {
    let mut all: Vec<Value> = Vec::new();
    for message in messages {
        if message["role"] == "user" && all.last().is_some_and(|last| last["role"] == "tool") {
            all.push(json!({"role": "assistant", "content": "Show me the page."}));
        }
        all.push(message.clone());
    }
    all
}

impl Model {
    pub fn new(settings: &LlmSettings) -> anyhow::Result<Option<Self>> {
        let Some(mut url) = settings.base_url.clone() else { return Ok(None) };
        url.set_path(&format!("{}/chat/completions", url.path().trim_end_matches('/')));
        let client = outbound::http_client(&url).timeout(TRY_LIMIT).build()?;
        Ok(Some(Self { client, url, settings: settings.clone(), calls: Mutex::default(), quirks: Mutex::default() }))
    }

    pub fn settings(&self) -> &LlmSettings {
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

    fn request(&self, messages: &[Value], tools: &[Value], quirks: &[Quirk]) -> String {
        let has = |quirk: Quirk| quirks.contains(&quirk);
        let messages = if has(Quirk::UserAfterTool) { with_word_after_tools(messages) } else { messages.to_vec() };
        let fields = [
            ("model", Some(json!(self.settings.model))),
            ("temperature", (!has(Quirk::Temperature)).then_some(json!(0))),
            ("parallel_tool_calls", (!has(Quirk::ParallelSetting)).then_some(json!(false))),
            ("enable_thinking", has(Quirk::Thinking).then_some(json!(false))),
            ("messages", Some(json!(messages))),
            ("tools", Some(json!(tools))),
        ];
        let mut request: Object = fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
        request.extend(self.settings.extra.clone());
        Value::from(request).to_string()
    }

    /// A refusal comes with the wait that the endpoint has asked for.
    async fn post(&self, body: String) -> Result<Completion, (Refusal, Option<Duration>)> {
        let unreached = |cause: reqwest::Error| {
            let trouble = if cause.is_timeout() && !cause.is_connect() { Trouble::Lasting } else { Trouble::MayPass };
            (Refusal { trouble, why: outbound::explain(cause) }, None)
        };
        let mut request = self.client.post(self.url.clone()).header(CONTENT_TYPE, "application/json").body(body);
        if let Some(key) = &self.settings.api_key {
            request = request.bearer_auth(key.expose_secret());
        }
        let mut response = request.send().await.map_err(unreached)?;
        let mut answer = Vec::new();
        while answer.len() < MAX_ANSWER_BYTES
            && let Some(piece) = response.chunk().await.map_err(unreached)?
        {
            answer.extend(piece);
        }
        completion::read(response.status().as_u16(), &answer)
            .map_err(|refusal| (refusal, outbound::retry_after(&response)))
    }

    /// Some endpoints repeat the key that they refuse.
    fn without_key(&self, text: String) -> String {
        let key = self.settings.api_key.as_ref().map(ExposeSecret::expose_secret).filter(|key| key.len() >= 8);
        key.map_or(text.clone(), |key| text.replace(key, "[secret]"))
    }

    pub async fn ask(&self, messages: &[Value], tools: &[Value]) -> Result<Heard> {
        let mut retries = 0;
        loop {
            self.wait_for_room().await;
            let quirks = self.quirks.lock().clone();
            let request = self.request(messages, tools, &quirks);
            let estimate = tokens_in(&request).min(self.settings.context_tokens) as u64;
            let (Refusal { trouble, why }, wait) = match self.post(request).await {
                Ok(said) => return Ok(Heard::Said(Completion { tokens: said.tokens.or(Some(estimate)), ..said })),
                Err(refused) => refused,
            };
            let why = self.without_key(why);
            match trouble {
                Trouble::ContextFull => return Ok(Heard::ContextFull(why)),
                Trouble::Refuses(quirk) if !quirks.contains(&quirk) => self.quirks.lock().push(quirk),
                Trouble::MayPass if retries < self.settings.retries => {
                    let pause = (FIRST_PAUSE * 2u32.pow(retries)).max(wait.unwrap_or_default());
                    tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
                    retries += 1;
                }
                _ => {
                    let often = if retries > 0 { format!(" {} times", retries + 1) } else { String::new() };
                    return Err(
                        ErrorCode::Undeliverable.because(format!("the model at [llm] base_url failed{often}: {why}"))
                    );
                }
            }
        }
    }
}
