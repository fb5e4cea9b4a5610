//! `call` and `resume`: one request, and its reply.

use super::flags::{Common, pair};
use super::{gates, print, reach};
use crate::client::{save, show};
use agent_spi::results::{Resumed, Separated, Summary};
use agent_spi::{Object, Reply};
use anyhow::{Context, bail};
use clap::Args;
use serde_json::{Value, json};
use std::{path::PathBuf, time::Duration};

const MAX_TIMEOUT_MS: u64 = 86_400_000;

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
    /// The request's id. A repeat under it gets the first reply, and is not done again [default: a new one]
    #[arg(long, value_name = "ID")]
    message_id: Option<String>,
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

/// A request that got no reply is shown as a failed one, so that scripts read one shape.
fn or_failure(reply: agent_spi::Result<Reply>) -> Reply {
    reply.unwrap_or_else(|error| Reply::new(Err(error), Duration::ZERO))
}

/// Puts a value under a key whose dots nest. Returns false if something is there already.
fn put_nested(parameters: &mut Object, key: &str, value: String) -> bool {
    match key.split_once('.') {
        None if parameters.contains_key(key) => false,
        None => parameters.insert(key.into(), value.into()).is_none(),
        Some((first, rest)) => match parameters.entry(first).or_insert(json!({})) {
            Value::Object(inner) => put_nested(inner, rest, value),
            _ => false,
        },
    }
}

pub async fn call(common: &Common, options: Options) -> anyhow::Result<bool> {
    let settings = common.settings()?;
    let mut parameters = Object::new();
    let mut timeout_ms = options.timeout_ms;
    for (key, value) in options.parameters {
        if key == "timeoutMs" {
            timeout_ms = value.parse().context("timeoutMs must be a number")?;
        } else if !put_nested(&mut parameters, &key, value) {
            bail!("{key} is given twice");
        }
    }
    parameters.insert("op".into(), options.op.into());
    let (client, _) = reach::connect(common, &settings, "cli", false).await?;
    let timeout = Duration::from_millis(timeout_ms.min(MAX_TIMEOUT_MS));
    let id = options.message_id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    let mut reply = or_failure(client.request_as(id, json!({"parameters": parameters}), timeout).await);
    if let Some(folder) = options.out
        && let Some(artifact) = Summary::of(&reply.result).artifact
    {
        show::warn(format!("Saved {}", save(&client, &artifact, &folder).await?.display()));
        reply.result = Separated::without_bytes(reply.result);
    }
    Ok(print::reply(common, reply))
}

pub async fn resume(common: &Common, options: ResumeOptions) -> anyhow::Result<bool> {
    let settings = common.settings()?;
    let (client, _) = reach::connect(common, &settings, "operator", false).await?;
    let token =
        options.token.or_else(|| Some(gates::local_links(common, &settings, &options.gate)?.token(&options.gate)));
    let body = json!({
        "op": "human.resume", "confirmId": options.gate, "action": options.action, "token": token, "comment": options.comment,
    });
    let reply = or_failure(client.request(body, Duration::from_secs(30)).await);
    let outcome = reply.clone().read::<Resumed>().ok().and_then(|resumed| resumed.outcome);
    Ok(print::reply(common, reply) && outcome.is_none_or(|outcome| outcome.success))
}
