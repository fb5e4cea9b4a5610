//! Posts each gate to a chat service or another URL.

use crate::{outbound, settings::WebhookSettings};
use agent_spi::results::GateNotice;
use anyhow::{Context, ensure};
use regex::{Captures, Regex};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use secrecy::ExposeSecret;
use serde_json::Value;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tokio::sync::Semaphore;

const TRIES: u32 = 5;
const MAX_AT_ONCE: usize = 256;
const FIELDS: [&str; 12] = [
    "confirmId",
    "sessionId",
    "kind",
    "phase",
    "message",
    "state",
    "url",
    "title",
    "gateUrl",
    "requestedBy",
    "timeoutSeconds",
    "expiresAt",
];
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([^}]*)\}").expect("the pattern is fixed"));

#[derive(Clone)]
pub struct Webhook {
    client: reqwest::Client,
    url: url::Url,
    body: Option<Value>,
    room: Arc<Semaphore>,
}

/// Fills the placeholders in a template's strings, so that a page's title can never change the JSON's shape.
fn fill(template: &Value, gate: &Value) -> Value {
    let field = |found: &Captures<'_>| match &gate[&found[1]] {
        Value::Null => String::new(),
        // Slack reads <!channel> and <url|text> as markup, and Feishu <at>.
        Value::String(text) => text.replace('<', "‹").replace('>', "›"),
        other => other.to_string(),
    };
    match template {
        Value::String(text) => PLACEHOLDER.replace_all(text, field).into(),
        Value::Array(items) => items.iter().map(|item| fill(item, gate)).collect(),
        Value::Object(object) => object.iter().map(|(key, inner)| (key.clone(), fill(inner, gate))).collect(),
        other => other.clone(),
    }
}

impl Webhook {
    pub fn new(settings: &WebhookSettings) -> anyhow::Result<Option<Self>> {
        let Some(url) = settings.url.clone() else { return Ok(None) };
        for found in PLACEHOLDER.captures_iter(settings.body.as_deref().unwrap_or_default()) {
            ensure!(
                FIELDS.contains(&&found[1]),
                "[webhook] body: {} is no field{}",
                &found[0],
                agent_spi::did_you_mean(&found[1], FIELDS)
            );
        }
        let body = settings
            .body
            .as_deref()
            .map(serde_json::from_str)
            .transpose()
            .context("[webhook] body must be JSON, with its placeholders inside strings")?;
        let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        for (name, value) in &settings.headers {
            let wrong = || format!("[webhook] headers: {name} is no valid header");
            headers.insert(
                name.parse::<HeaderName>().with_context(wrong)?,
                value.expose_secret().parse().with_context(wrong)?,
            );
        }
        let client = outbound::http_client(&url).default_headers(headers).timeout(Duration::from_secs(10)).build()?;
        Ok(Some(Self { client, url, body, room: Arc::new(Semaphore::new(MAX_AT_ONCE)) }))
    }

    /// Posts in the background: the gate does not wait for a chat service.
    pub fn post(&self, notice: &GateNotice) {
        let gate = &serde_json::json!(notice);
        let body = self.body.as_ref().map_or_else(|| gate.to_string(), |template| fill(template, gate).to_string());
        let Ok(room) = self.room.clone().try_acquire_owned() else {
            return tracing::warn!("the webhook is too far behind; a gate was not posted");
        };
        let hook = self.clone();
        tokio::spawn(async move {
            for tried in 1..=TRIES {
                let Err((why, passing)) = hook.try_post(body.clone()).await else { break };
                tracing::warn!(tried, why, "the webhook failed");
                if !passing || tried == TRIES {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(250) * 3u32.pow(tried - 1)).await;
            }
            drop(room);
        });
    }

    /// Fails with the reason, and whether it may pass.
    async fn try_post(&self, body: String) -> Result<(), (String, bool)> {
        // The URL is left out of the reason: chat services put their secret in it.
        let response = self
            .client
            .post(self.url.clone())
            .body(body)
            .send()
            .await
            .map_err(|cause| (cause.without_url().to_string(), true))?;
        let status = response.status();
        if !status.is_success() {
            return Err((status.to_string(), status.is_server_error() || status.as_u16() == 429));
        }
        // DingTalk and Feishu report a refusal inside a 200.
        let answer: Value = serde_json::from_slice(&response.bytes().await.unwrap_or_default()).unwrap_or_default();
        match answer["errcode"].as_i64().or(answer["code"].as_i64()) {
            None | Some(0 | 200) => Ok(()),
            Some(code) => Err((format!("the service answered with code {code}"), false)),
        }
    }
}
