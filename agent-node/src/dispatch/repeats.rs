//! Once only: a request that changes something is recorded under its caller and `messageId`.

use crate::clock::{Clock, DAY_MS};
use crate::store::{Index, Need, Record, Store, restore_results, strip_results};
use agent_spi::{Call, Error, ErrorCode, NodeId, Reply, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashMap;
use tokio::sync::watch;

/// How many repeats may wait for one request.
const MAX_WAITING: usize = 32;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Begun,
    Done(Reply),
    /// This node was full, and the request went to that one.
    Passed(NodeId),
}

#[derive(Serialize, Deserialize)]
pub struct RepeatRecord {
    key: String,
    /// A keyed hash: the parameters may hold a password.
    fingerprint: String,
    at: u64,
    stage: Stage,
    /// Its reply shows a run, whose results are stored with that run's steps.
    #[serde(default)]
    is_stripped: bool,
}

impl Record for RepeatRecord {
    const KIND: &'static str = "seen";
    fn key(&self) -> String {
        self.key.clone()
    }
    fn index(&self) -> Index {
        Index { at: self.at, ended_at: Some(self.at), ..Index::default() }
    }
}

pub struct Repeats {
    store: Store,
    clock: Clock,
    running: Mutex<HashMap<String, watch::Sender<Option<Reply>>>>,
}

/// One request's place in the record.
pub struct Entry<'a> {
    repeats: &'a Repeats,
    key: String,
    fingerprint: String,
}

pub enum Earlier {
    None,
    Running(watch::Receiver<Option<Reply>>),
    Stored(Stage),
}

/// A request that has been recorded and is running.
pub struct Claim<'a> {
    entry: Entry<'a>,
    reply: watch::Sender<Option<Reply>>,
}

pub fn cut_short() -> Error {
    ErrorCode::OutcomeUnknown.because("the node stopped while it worked on this request, which may or may not have happened; look at the site, and send it under a new messageId if need be")
}

/// Whether an error says that the request was turned away. If nothing was sent either, it may come again under its id.
pub fn is_refusal(error: &Error) -> bool {
    use ErrorCode::*;
    matches!(
        error.code,
        InvalidRequest
            | UnknownOp
            | InvalidParams
            | NotFound
            | Conflict
            | Undeliverable
            | Unauthorized
            | PolicyDenied
            | RateLimited
            | QuotaExceeded
            | Stalled
            | BrowserUnavailable
            | DialogOpen
            | ProfileBusy
            | GatePending
            | SessionFrozen
    )
}

impl Repeats {
    pub fn new(store: Store, clock: Clock) -> Self {
        Self { store, clock, running: Mutex::default() }
    }

    pub(super) fn entry(&self, caller: &str, message_id: &str, call: &Call) -> Entry<'_> {
        let mut params = Value::from(call.params.clone());
        params.sort_all_objects();
        let fingerprint = self.store.key().sign("request", &json!([call.op, params]).to_string());
        Entry { repeats: self, key: json!([caller, message_id]).to_string(), fingerprint }
    }
}

impl<'a> Entry<'a> {
    pub fn earlier(&self) -> Result<Earlier> {
        // Looked up first: a request stores its reply before it leaves this map.
        let running = self.repeats.running.lock().get(&self.key).cloned();
        let stored = self.repeats.store.get::<RepeatRecord>(&self.key)?;
        let seen = stored.filter(|seen| seen.at + DAY_MS > self.repeats.clock.now());
        match (seen, running) {
            (Some(seen), _) if seen.fingerprint != self.fingerprint => Err(ErrorCode::Conflict.because(
                "this messageId was used for another request in the last 24 hours; give each request an id of its own",
            )),
            (Some(_), Some(running)) if running.receiver_count() >= MAX_WAITING => {
                let message =
                    "this request is still running, and its earlier repeats wait for it; wait for their replies";
                Err(ErrorCode::RateLimited.because(message).retry_after(std::time::Duration::from_secs(1)))
            }
            (Some(_), Some(running)) => Ok(Earlier::Running(running.subscribe())),
            (Some(mut seen), None) => {
                if let Stage::Done(reply) = &mut seen.stage
                    && seen.is_stripped
                {
                    restore_results(&self.repeats.store, reply)?;
                }
                Ok(Earlier::Stored(seen.stage))
            }
            (None, _) => Ok(Earlier::None),
        }
    }

    pub fn record(&self, mut stage: Stage, need: Need) -> Result<()> {
        let Repeats { store, clock, .. } = self.repeats;
        let is_stripped = match &mut stage {
            Stage::Done(reply) => strip_results(store, &mut reply.result),
            _ => false,
        };
        let (key, fingerprint) = (self.key.clone(), self.fingerprint.clone());
        store.put(&RepeatRecord { key, fingerprint, at: clock.now(), stage, is_stripped }, need)
    }

    /// Records the reply of a request that has run with no claim, unless its id is another request's.
    pub fn record_late(&self, reply: &Reply) {
        if matches!(self.earlier(), Ok(Earlier::None)) {
            // Without the record a repeat runs again, which does no harm to such a request.
            let _ = self.record(Stage::Done(reply.clone()), Need::Outcome);
        }
    }

    pub fn claim(self, need: Need) -> Result<Claim<'a>> {
        self.record(Stage::Begun, need)?;
        let reply = watch::Sender::new(None);
        self.repeats.running.lock().insert(self.key.clone(), reply.clone());
        Ok(Claim { entry: self, reply })
    }
}

impl Claim<'_> {
    /// Stores the reply, or forgets the request if it was refused, and hands the reply to the repeats that wait.
    pub fn settle(self, reply: &Reply, refused: bool) {
        let stored = if refused {
            self.entry.repeats.store.remove::<RepeatRecord>(&self.entry.key, Need::Outcome)
        } else {
            self.entry.record(Stage::Done(reply.clone()), Need::Outcome)
        };
        if let Err(error) = stored {
            tracing::error!(%error, "a reply could not be recorded; a repeat will get OUTCOME_UNKNOWN");
        }
        self.reply.send_replace(Some(reply.clone()));
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.entry.repeats.running.lock().remove(&self.entry.key);
    }
}
