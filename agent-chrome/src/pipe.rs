//! The DevTools connection: NUL-separated JSON over the browser's descriptors 3 and 4.
//! A debugging port would hand every login to any local process.

use agent_spi::{Error, ErrorCode};
use chromiumoxide::Command;
use parking_lot::Mutex;
use regex::bytes::{Captures, Regex};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::{borrow::Cow, collections::HashMap, sync::LazyLock};
use tokio::io::AsyncWriteExt;
use tokio::net::{UnixStream, unix::OwnedReadHalf};
use tokio::sync::{mpsc, oneshot};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

/// The DevTools session of the browser itself.
pub const BROWSER: &str = "";
const MAX_MESSAGE_BYTES: usize = 256 << 20;
const MAX_UNSENT: usize = 16_384;

pub type Incoming = FramedRead<OwnedReadHalf, AnyDelimiterCodec>;
type Answer = Result<Box<RawValue>, Fault>;

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    BrowserGone,
    TabCrashed,
    /// The page or frame went away before it answered.
    PageGone,
    Refused(String),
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

pub struct Pipe {
    unsent: mpsc::Sender<Vec<u8>>,
    calls: Mutex<Calls>,
}

#[derive(Default)]
struct Calls {
    last: u64,
    waiting: HashMap<u64, (String, oneshot::Sender<Answer>)>,
    closed: bool,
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Received {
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

pub struct Event {
    pub session: String,
    pub method: String,
    pub params: Box<RawValue>,
}

impl Pipe {
    pub fn over(socket: UnixStream) -> (Self, Incoming) {
        let (reader, mut writer) = socket.into_split();
        let (unsent, mut queue) = mpsc::channel::<Vec<u8>>(MAX_UNSENT);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, 64).await > 0 && writer.write_all(&batch.concat()).await.is_ok() {
                batch.clear();
            }
        });
        let codec = AnyDelimiterCodec::new_with_max_length(vec![0], vec![0], MAX_MESSAGE_BYTES);
        (Self { unsent, calls: Mutex::default() }, FramedRead::new(reader, codec))
    }

    /// Sends a command at once; awaiting the answer is optional, so commands can be sent in a row.
    /// The answer is read as `T`, since browsers add values that the generated types reject.
    pub fn ask<T: DeserializeOwned, C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<T, Fault>> + use<T, C> {
        let (tell, answer) = oneshot::channel();
        let mut calls = self.calls.lock();
        calls.last += 1;
        let id = calls.last;
        let request = Request { id, method: &command.identifier(), session_id: session, params: &command };
        if let Ok(mut bytes) = serde_json::to_vec(&request) {
            bytes.push(0);
            if !calls.closed && self.unsent.try_send(bytes).is_ok() {
                calls.waiting.insert(id, (session.to_owned(), tell));
            }
        }
        async move {
            let answer: Box<RawValue> = answer.await.unwrap_or(Err(Fault::BrowserGone))?;
            serde_json::from_str(answer.get()).map_err(|cause| Fault::Refused(format!("unreadable answer: {cause}")))
        }
    }

    pub fn call<C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<C::Response, Fault>> + use<C> {
        self.ask(session, command)
    }

    pub fn send<C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<IgnoredAny, Fault>> + use<C> {
        self.ask(session, command)
    }

    /// Sends a command whose answer nobody needs.
    pub fn post<C: Command>(&self, session: &str, command: C) {
        drop(self.send(session, command));
    }

    /// Hands an answer to its caller, or returns the event that the message is.
    pub fn receive(&self, bytes: &[u8]) -> Option<Event> {
        let message: Received = serde_json::from_slice(&without_lone_surrogates(bytes)).ok()?;
        let Some(id) = message.id else {
            return Some(Event { session: message.session_id, method: message.method, params: message.params? });
        };
        let (_, tell) = self.calls.lock().waiting.remove(&id)?;
        let why = message.error.map(|refusal| refusal.message).unwrap_or_default();
        let gone = ["context", "Context", "navigated or closed", "Session with given id", "No frame", "not attached"];
        let fault = match why {
            _ if why.contains("crashed") => Fault::TabCrashed,
            _ if gone.iter().any(|sign| why.contains(sign)) => Fault::PageGone,
            _ => Fault::Refused(why),
        };
        let _ = tell.send(message.result.ok_or(fault));
        None
    }

    /// Fails the calls that a session will never answer.
    pub fn abandon(&self, session: &str, fault: &Fault) {
        for (_, (_, tell)) in self.calls.lock().waiting.extract_if(|_, (of, _)| of == session) {
            let _ = tell.send(Err(fault.clone()));
        }
    }

    pub fn close(&self) {
        *self.calls.lock() = Calls { closed: true, ..Calls::default() };
    }

    pub fn is_open(&self) -> bool {
        !self.calls.lock().closed
    }
}

/// Pages can hold half an emoji, which is not valid in a Rust string.
fn without_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("the pattern is fixed")
    });
    ESCAPES.replace_all(json, |found: &Captures<'_>| found.get(1).map_or(found[0].to_vec(), |_| br"\ufffd".to_vec()))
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
