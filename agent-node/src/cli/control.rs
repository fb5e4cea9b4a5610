//! `reload` and `stop`: orders to the `serve` that runs on this machine. Each is one line, and so is its outcome.

use super::flags::Common;
use crate::client::show::say;
use crate::os::{self, ControlListener};
use crate::presence::Presence;
use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::{sleep, timeout};

const MAX_LINE_BYTES: u64 = 16 << 10;
/// A client that says nothing holds up the next for this long.
const ORDER_LIMIT: Duration = Duration::from_secs(2);
/// Longer than a shutdown may take.
const OUTCOME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Order {
    Reload,
    Stop,
}

/// What was done, or why it was not.
pub type Outcome = Result<String, String>;

/// Whoever has given an order, and waits for its outcome.
pub struct Requester(Box<dyn AsyncWrite + Unpin + Send>);

impl Requester {
    pub async fn tell(mut self, outcome: Outcome) {
        // It may have gone.
        let _ = write_line(&mut self.0, &outcome).await;
    }

    /// As [`Self::tell`], but the connection stays open until this process has ended.
    pub async fn tell_last(mut self, outcome: Outcome) {
        let _ = write_line(&mut self.0, &outcome).await;
        std::mem::forget(self);
    }
}

/// The node's end.
pub struct Orders(Option<ControlListener>);

impl Orders {
    /// A node serves without it, as where the data folder's path is too long for a socket.
    pub fn listen(data_dir: &Path) -> Self {
        let listener = ControlListener::bind(data_dir);
        Self(listener.inspect_err(|cause| tracing::warn!(%cause, "reload and stop cannot reach this node")).ok())
    }

    pub async fn next(&mut self) -> (Order, Requester) {
        let Some(listener) = &mut self.0 else { return std::future::pending().await };
        loop {
            let Ok(mut stream) = listener.accept().await else {
                sleep(ORDER_LIMIT).await;
                continue;
            };
            if let Ok(Ok(order)) = timeout(ORDER_LIMIT, read_line(&mut stream)).await {
                return (order, Requester(Box::new(stream)));
            }
        }
    }
}

/// Gives the order, and prints its outcome.
pub async fn give(order: Order, common: &Common) -> anyhow::Result<bool> {
    ensure!(common.broker.is_none(), "this command does not go over the bus; give it on the node's own machine");
    let dir = data_dir_of(common)?;
    let node = Presence::find(&dir).with_context(|| format!("no node is running on {}", dir.display()))?.node_id;
    if let Some(named) = &common.node {
        ensure!(*named == node.to_string(), "the node on {} is {node}, and not {named}", dir.display());
    }
    let unreachable = || format!("node {node} takes no orders from here: only serve does, from its own account");
    let mut stream = os::connect_to_control(&dir).await.with_context(unreachable)?;
    write_line(&mut stream, &order).await?;
    let outcome: Outcome = timeout(OUTCOME_LIMIT, read_line(&mut stream)).await?.context("the node gave no answer")?;
    // A node that stops hangs up only as its process ends, and so frees the data folder.
    let _ = timeout(OUTCOME_LIMIT, stream.read_u8()).await;
    say(outcome.map_err(|why| anyhow!(why))?);
    Ok(true)
}

/// A settings file that has gone bad must not keep a node from being stopped.
fn data_dir_of(common: &Common) -> anyhow::Result<PathBuf> {
    if let Some(dir) = &common.data_dir {
        return Ok(dir.clone());
    }
    let settings = common.settings().context("the node was not told; mend the settings, or pass --data-dir")?;
    Ok(settings.node.data_dir)
}

async fn write_line(stream: &mut (impl AsyncWrite + Unpin), value: &impl Serialize) -> anyhow::Result<()> {
    let line = serde_json::to_string(value)? + "\n";
    stream.write_all(line.as_bytes()).await?;
    Ok(stream.flush().await?)
}

async fn read_line<T: serde::de::DeserializeOwned>(stream: &mut (impl AsyncRead + Unpin)) -> anyhow::Result<T> {
    let mut line = String::new();
    BufReader::new(stream.take(MAX_LINE_BYTES)).read_line(&mut line).await?;
    Ok(serde_json::from_str(&line)?)
}
