//! Plays the person in an unattended demo. It is told the codes, and types them through the gate's live view.

use super::portal::Codes;
use anyhow::bail;
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

/// What the live view says of the page.
#[derive(serde::Deserialize)]
struct Shown {
    #[serde(default)]
    url: String,
}

pub async fn log_in(gate_url: &str, codes: Codes) -> anyhow::Result<()> {
    let (mut view, _) =
        tokio_tungstenite::connect_async(gate_url.replacen("http", "ws", 1).replacen('?', "/live?", 1)).await?;
    let key = |key: &str| json!({"type": "key", "key": key, "modifiers": 0});
    let mut typing = Some([
        json!({"type": "text", "text": codes.code}),
        key("Tab"),
        json!({"type": "text", "text": codes.captcha}),
        key("Enter"),
    ]);
    while let Some(message) = view.next().await {
        match message? {
            // As a person would, it waits until it has seen the page.
            Message::Binary(_) => {
                for input in [json!({"type": "seen"})].into_iter().chain(typing.take().into_iter().flatten()) {
                    view.send(input.to_string().into()).await?;
                }
            }
            Message::Text(about) if serde_json::from_str::<Shown>(&about)?.url.ends_with("/invoices") => return Ok(()),
            _ => {}
        }
    }
    bail!("the live view closed before the login was done")
}
