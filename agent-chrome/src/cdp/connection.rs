//! The DevTools connection: NUL-separated JSON over a pipe. A debugging port would hand every login to any local process.

use super::os::{Pipe, PipeReader, PipeWriter};
use agent_spi::{Error, ErrorCode};
use chromiumoxide::Command;
use parking_lot::Mutex;
use regex::bytes::{Captures, Regex};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::Instant;
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, oneshot};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tracing::Instrument;

/// The DevTools session of the browser itself.
pub const BROWSER: &str = "";

/// Enough for the largest picture or PDF.
const MAX_MESSAGE_BYTES: usize = 256 << 20;
/// While a browser leaves this many commands unread, each further one fails as if it had gone.
const MAX_UNSENT: usize = 16_384;
/// Commands that wait together are written together, which saves system calls.
const MAX_BATCH: usize = 64;
/// Parts of the messages with which the browser says that a command's page is no longer there.
const SIGNS_OF_A_GONE_PAGE: [&str; 6] =
    ["context", "Context", "navigated or closed", "Session with given id", "No frame", "not attached"];

/// The messages that the browser sends.
pub type Incoming = FramedRead<PipeReader, AnyDelimiterCodec>;
type RawAnswer = Result<Box<RawValue>, Fault>;

/// Why a command has no answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    BrowserGone,
    TabCrashed,
    /// The page or frame went away before it answered.
    PageGone,
    Refused(String),
}

impl Fault {
    fn from_refusal(why: String) -> Self {
        if why.contains("crashed") {
            Self::TabCrashed
        } else if SIGNS_OF_A_GONE_PAGE.iter().any(|sign| why.contains(sign)) {
            Self::PageGone
        } else {
            Self::Refused(why)
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::BrowserGone => ErrorCode::BrowserCrashed.because("the browser has died; navigate starts it again"),
            Fault::TabCrashed => ErrorCode::BrowserCrashed.because("the tab has crashed; navigate loads it again"),
            Fault::PageGone => ErrorCode::StaleRef.because("the page has been replaced; take a new snapshot"),
            Fault::Refused(why) => Error::internal(format!("the browser refused a command: {why}")),
        }
    }
}

/// An event whose parameters have not been decoded yet.
pub struct RawEvent {
    pub session: String,
    pub method: String,
    pub params: Box<RawValue>,
}

#[derive(Clone)]
pub struct Connection {
    unsent: mpsc::Sender<Vec<u8>>,
    calls: Arc<Mutex<Calls>>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, Caller>,
    closed: bool,
}

struct Caller {
    session: String,
    answer: oneshot::Sender<RawAnswer>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a, C> {
    id: u64,
    method: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
    params: &'a C,
}

/// An answer, which has an `id`, or an event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
    #[serde(default)]
    method: String,
    #[serde(default)]
    session_id: String,
    params: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

/// Logs how long a call took, however it ends. Parameters and answers hold secrets, and are never logged.
struct CallTimer(Instant);

impl Drop for CallTimer {
    fn drop(&mut self) {
        tracing::trace!(micros = self.0.elapsed().as_micros() as u64, "call ended");
    }
}

impl Connection {
    pub fn over(pipe: Pipe) -> (Self, Incoming) {
        let (unsent, queue) = mpsc::channel(MAX_UNSENT);
        tokio::spawn(write_all(queue, pipe.writer));
        let codec = AnyDelimiterCodec::new_with_max_length(vec![0], vec![0], MAX_MESSAGE_BYTES);
        (Self { unsent, calls: Arc::default() }, FramedRead::new(pipe.reader, codec))
    }

    /// Sends a command at once, before its answer is awaited, so that commands can be sent in a row.
    /// The answer is read as `T`, since browsers add values that the generated types reject.
    pub fn ask<T: DeserializeOwned, C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<T, Fault>> + use<T, C> {
        let span = tracing::trace_span!("cdp", method = &*command.identifier());
        let timer = (!span.is_disabled()).then(|| CallTimer(Instant::now()));
        let (sender, receiver) = oneshot::channel();
        let mut calls = self.calls.lock();
        if let Some(id) = self.enqueue(&mut calls, session, &command) {
            calls.waiting.insert(id, Caller { session: session.to_owned(), answer: sender });
        }
        drop(calls);
        let answering = async move {
            let _timer = timer;
            let answer = receiver.await.unwrap_or(Err(Fault::BrowserGone))?;
            serde_json::from_str(answer.get()).map_err(|cause| Fault::Refused(format!("unreadable answer: {cause}")))
        };
        answering.instrument(span)
    }

    /// As [`Self::ask`], for an answer that the generated type can read.
    pub fn call<C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<C::Response, Fault>> + use<C> {
        self.ask(session, command)
    }

    /// As [`Self::ask`], for an answer that says only that the command is done.
    pub fn send<C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<IgnoredAny, Fault>> + use<C> {
        self.ask(session, command)
    }

    /// Sends a command that nobody waits for.
    pub fn post<C: Command>(&self, session: &str, command: C) {
        tracing::trace!(method = &*command.identifier(), "cdp command posted");
        self.enqueue(&mut self.calls.lock(), session, &command);
    }

    /// Returns the command's id, unless it cannot be sent.
    fn enqueue<C: Command>(&self, calls: &mut Calls, session: &str, command: &C) -> Option<u64> {
        if calls.closed {
            return None;
        }
        calls.last_id += 1;
        let request =
            Request { id: calls.last_id, method: &command.identifier(), session_id: session, params: command };
        let mut bytes = serde_json::to_vec(&request).ok()?;
        bytes.push(0);
        self.unsent.try_send(bytes).ok()?;
        Some(calls.last_id)
    }

    /// Hands an answer to its caller, or returns the event that the message is.
    pub fn receive(&self, bytes: &[u8]) -> Option<RawEvent> {
        let message: Message = serde_json::from_slice(&without_lone_surrogates(bytes)).ok()?;
        let Some(id) = message.id else {
            return Some(RawEvent { session: message.session_id, method: message.method, params: message.params? });
        };
        let caller = self.calls.lock().waiting.remove(&id)?;
        let why = message.error.map(|refusal| refusal.message).unwrap_or_default();
        let answer = message.result.ok_or_else(|| Fault::from_refusal(why));
        // The caller may have stopped waiting.
        let _ = caller.answer.send(answer);
        None
    }

    /// Fails the calls that a session will never answer.
    pub fn abandon(&self, session: &str, fault: &Fault) {
        let mut calls = self.calls.lock();
        for (_, caller) in calls.waiting.extract_if(|_, caller| caller.session == session) {
            let _ = caller.answer.send(Err(fault.clone()));
        }
    }

    /// Fails all calls, now and from now on.
    pub fn close(&self) {
        *self.calls.lock() = Calls { closed: true, ..Calls::default() };
    }
}

async fn write_all(mut queue: mpsc::Receiver<Vec<u8>>, mut writer: PipeWriter) {
    let mut batch = Vec::new();
    while queue.recv_many(&mut batch, MAX_BATCH).await > 0 {
        if writer.write_all(&batch.concat()).await.is_err() {
            return;
        }
        batch.clear();
    }
}

/// Pages can hold half an emoji, which is not valid in a Rust string.
fn without_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    // An escaped backslash, a whole pair, or, in the group, a half that stands alone.
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("the pattern is fixed")
    });
    ESCAPES.replace_all(json, |found: &Captures<'_>| match found.get(1) {
        Some(_) => br"\ufffd".to_vec(),
        None => found[0].to_vec(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_half_an_emoji_is_replaced() {
        let json = br#""\ud83d\ude00 \ud83d! \ude00 \\ud83d""#;
        let text: String = serde_json::from_slice(&super::without_lone_surrogates(json)).unwrap();
        assert_eq!(text, "😀 \u{fffd}! \u{fffd} \\ud83d");
    }
}
