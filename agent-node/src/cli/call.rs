//! `call` and `resume`: one request, and its reply.

use super::{Common, lists, reach, run, show};
use crate::settings::Settings;
use agent_spi::{Object, Reply};
use anyhow::Context;
use clap::Args;
use serde_json::{Value, json};
use std::{path::PathBuf, time::Duration};

#[derive(Args)]
pub struct Options {
    /// The op; `call capabilities` lists them
    op: String,
    /// Its parameters. A value may be JSON where a list or an object is wanted; until.url=/home nests
    #[arg(value_name = "KEY=VALUE", value_parser = pair)]
    parameters: Vec<(String, String)>,
    /// How long the op may take
    #[arg(long, value_name = "MS", default_value_t = 30_000)]
    timeout_ms: u64,
    /// Saves the reply's file in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub struct ResumeOptions {
    /// The gate's confirmId
    gate: String,
    /// confirmed, skipped or cancelled
    action: String,
    /// The gate's token, for an approval [default: the one that the node's data folder gives]
    #[arg(long)]
    token: Option<String>,
    /// A note for the record
    #[arg(long)]
    comment: Option<String>,
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or_else(|| "write it as key=value".into())
}

/// Prints a reply, and returns whether it is a success.
pub fn print(common: &Common, mut reply: Reply) -> bool {
    if common.json {
        show::json(&reply);
        return reply.success;
    }
    if let Some(code) = reply.error_code {
        show::warn(format!("{code}: {}", reply.error_message.unwrap_or_default()));
    }
    let mut take = |key: &str| reply.result.as_object_mut().and_then(|fields| fields.shift_remove(key));
    let (text, bytes) = (take("text"), take("base64"));
    if !reply.result.is_null() {
        show::say(format!("{:#}", reply.result));
    }
    text.iter().for_each(|text| show::say(show::plain(text)));
    bytes.iter().for_each(|_| show::warn("The file's bytes are not shown; pass --out DIR or --json."));
    reply.success
}

/// A request that got no reply is shown as a failed one, so that scripts read one shape.
fn or_failure(reply: agent_spi::Result<Reply>) -> Reply {
    reply.unwrap_or_else(|error| Reply::new(Err(error), Duration::ZERO))
}

pub async fn call(common: &Common, settings: &Settings, options: Options) -> anyhow::Result<bool> {
    let (mut parameters, mut timeout_ms) = (Value::from(Object::new()), options.timeout_ms);
    for (key, value) in options.parameters {
        if key == "timeoutMs" {
            timeout_ms = value.parse().context("timeoutMs must be a number")?;
            continue;
        }
        let place = key
            .split('.')
            .try_fold(&mut parameters, |place, part| (place.is_object() || place.is_null()).then(|| &mut place[part]));
        *place.filter(|place| place.is_null()).with_context(|| format!("{key} is given twice"))? = value.into();
    }
    let (client, _) = reach::connect(common, settings, "cli", false).await?;
    parameters["op"] = options.op.into();
    let mut reply = or_failure(
        client.request(json!({"parameters": parameters}), Duration::from_millis(timeout_ms.min(86_400_000))).await,
    );
    if let Some(folder) = options.out.filter(|_| reply.result["artifact"].is_object()) {
        show::warn(format!("Saved {}", run::save(&client, &reply.result["artifact"], &folder).await?.display()));
        reply.result.as_object_mut().and_then(|fields| fields.shift_remove("base64"));
    }
    Ok(print(common, reply))
}

pub async fn resume(common: &Common, settings: &Settings, options: ResumeOptions) -> anyhow::Result<bool> {
    let (client, _) = reach::connect(common, settings, "operator", false).await?;
    let token = options.token.or_else(|| lists::local_link(common, settings, &options.gate).map(|(_, token)| token));
    let body = json!({"op": "human.resume", "confirmId": options.gate, "action": options.action, "token": token, "comment": options.comment});
    let reply = or_failure(client.request(body, Duration::from_secs(30)).await);
    let acted = reply.result["outcome"]["success"] != false;
    Ok(print(common, reply) && acted)
}
