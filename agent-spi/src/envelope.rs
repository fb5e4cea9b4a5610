use crate::json::kind_of;
use crate::{Error, ErrorCode, Object, Result, Route, Topics};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use std::{collections::BTreeMap, time::Duration};

pub const MAX_REQUEST_BYTES: usize = 1 << 20;
pub const MAX_DEPTH: usize = 64;
const MAX_TEXT_BYTES: usize = 1024;
const MAX_TIMEOUT_MS: u64 = 24 * 60 * 60 * 1000;

pub(crate) const ENVELOPE_KEYS: [&str; 13] = [
    "messageId",
    "messageType",
    "fromAgentId",
    "toAgentId",
    "headers",
    "replyTo",
    "timeoutMs",
    "timestamp",
    "traceId",
    "conversationId",
    "sceneGroupId",
    "priority",
    "protocolVersion",
];

/// What a message says about itself. The token is never serialised, so an envelope can be stored.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Envelope {
    pub message_id: Option<String>,
    pub message_type: Option<String>,
    pub from_agent_id: Option<String>,
    pub to_agent_id: Option<String>,
    pub reply_to: Option<String>,
    pub timeout_ms: Option<u64>,
    pub timestamp: Option<u64>,
    pub trace_id: Option<String>,
    pub conversation_id: Option<String>,
    pub request_id: Option<String>,
    pub reply_node_id: Option<String>,
    pub to_node_id: Option<String>,
    /// As W3C Trace Context writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
    #[serde(skip)]
    pub token: Option<String>,
}

impl Envelope {
    /// Whether the message asks for work. Nothing else is run or answered, so two agents cannot answer each other
    /// for ever.
    pub fn is_request(&self) -> bool {
        match &self.message_type {
            Some(kind) => {
                ["TASK_REQUEST", "COMMAND", "QUERY", "DATA_REQUEST"].iter().any(|k| k.eq_ignore_ascii_case(kind))
            }
            None => self.request_id.is_none(),
        }
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(30_000))
    }

    /// Whether the sender has stopped waiting by `now`.
    pub fn has_expired(&self, now: u64) -> bool {
        self.timestamp.zip(self.timeout_ms).is_some_and(|(sent, timeout)| sent.saturating_add(timeout) < now)
    }

    /// The first reply route that the request offers, if it is usable. `response` is its MQTT 5 Response Topic.
    pub fn route(&self, topics: &Topics, response: Option<Route>) -> Option<Route> {
        let by_envelope = || {
            let node = || self.reply_node_id.as_deref().map(|node| topics.node_inbox(node));
            let agent = || self.from_agent_id.as_deref().map(|agent| topics.agent_inbox(agent));
            self.reply_to.clone().or_else(node).or_else(agent).map(|topic| Route::new(topic, None))
        };
        response.or_else(by_envelope).filter(|route| topics.takes_replies(&route.topic))
    }
}

/// A message off the bus. As much of the envelope is read as can be, so that a bad body can still be answered.
#[non_exhaustive]
pub struct Message {
    pub envelope: Envelope,
    pub body: Result<Object>,
}

impl Message {
    pub fn parse(bytes: &[u8]) -> Self {
        let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        // Raw values are skipped without recursion, so the envelope of a huge or deep message is still found.
        let raw: BTreeMap<String, &RawValue> = serde_json::from_slice(json).unwrap_or_default();
        let value_of = |key: &str| Some((key.to_owned(), serde_json::from_str(raw.get(key)?.get()).ok()?));
        let (envelope, fault) = read_envelope(&ENVELOPE_KEYS.into_iter().filter_map(value_of).collect());
        let body = if bytes.len() > MAX_REQUEST_BYTES {
            Err(ErrorCode::TooLarge.because(format!(
                "the request has {} bytes and the limit is 1 MiB; send a file in pieces with artifact.put",
                bytes.len()
            )))
        } else {
            fault.map_or_else(|| read_body(json), Err)
        };
        Self { envelope, body }
    }
}

fn invalid(message: String) -> Error {
    ErrorCode::InvalidRequest.because(message)
}

fn read_body(json: &[u8]) -> Result<Object> {
    let mut message = match parse_json(json, "the request")? {
        Value::Object(message) => message,
        other => return Err(no_object("the request", &other)),
    };
    match message.shift_remove("payload") {
        None | Some(Value::Null) => {
            message.retain(|key, _| !ENVELOPE_KEYS.contains(&key.as_str()));
            Ok(message)
        }
        Some(payload) => into_object(payload, "payload"),
    }
}

/// An object, or the object that a string holds.
pub(crate) fn into_object(value: Value, what: &str) -> Result<Object> {
    let value = match value {
        Value::String(text) => parse_json(text.as_bytes(), what)?,
        other => other,
    };
    match value {
        Value::Object(object) => Ok(object),
        other => Err(no_object(what, &other)),
    }
}

fn no_object(what: &str, value: &Value) -> Error {
    invalid(format!(r#"{what} must be a JSON object, such as {{"op":"health"}}, not {}"#, kind_of(value)))
}

fn parse_json(json: &[u8], what: &str) -> Result<Value> {
    let too_deep = || invalid(format!("{what} is nested more than {MAX_DEPTH} deep"));
    match serde_json::from_slice(json) {
        Ok(value) if depth(&value) > MAX_DEPTH => Err(too_deep()),
        Ok(value) => Ok(value),
        Err(cause) if cause.to_string().starts_with("recursion limit") => Err(too_deep()),
        Err(cause) => Err(invalid(format!("{what} is not JSON in UTF-8: {cause}"))),
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(object) => 1 + object.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Reads keys one by one and remembers the first that is malformed.
#[derive(Default)]
struct Reader {
    fault: Option<Error>,
}

impl Reader {
    fn refuse<T>(&mut self, key: &str, wanted: &str) -> Option<T> {
        self.fault.get_or_insert_with(|| invalid(format!("{key} must be {wanted}")));
        None
    }

    fn text(&mut self, object: &Object, key: &str) -> Option<String> {
        match object.get(key)? {
            Value::Null => None,
            Value::String(text) if text.is_empty() => None,
            Value::String(text) if text.len() <= MAX_TEXT_BYTES => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => self.refuse(key, "a string of at most 1024 bytes"),
        }
    }

    fn millis(&mut self, object: &Object, key: &str, most: u64) -> Option<u64> {
        let value = object.get(key).filter(|value| !value.is_null())?;
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        match number.filter(|n| (1.0..=most as f64).contains(n)) {
            Some(number) => Some(number as u64),
            None => self.refuse(key, &format!("a number of milliseconds from 1 to {most}")),
        }
    }
}

fn read_envelope(keys: &Object) -> (Envelope, Option<Error>) {
    let mut read = Reader::default();
    let none = Object::new();
    let headers = match keys.get("headers") {
        Some(Value::Object(headers)) => Some(headers),
        None | Some(Value::Null) => None,
        Some(_) => read.refuse("headers", "an object"),
    };
    let headers = headers.unwrap_or(&none);
    let envelope = Envelope {
        message_id: read.text(keys, "messageId"),
        message_type: read.text(keys, "messageType"),
        from_agent_id: read.text(keys, "fromAgentId"),
        to_agent_id: read.text(keys, "toAgentId"),
        reply_to: read.text(keys, "replyTo"),
        timeout_ms: read.millis(keys, "timeoutMs", MAX_TIMEOUT_MS),
        timestamp: read.millis(keys, "timestamp", 1 << 53),
        trace_id: read.text(keys, "traceId"),
        conversation_id: read.text(keys, "conversationId"),
        request_id: read.text(headers, "requestId"),
        reply_node_id: read.text(headers, "replyNodeId"),
        to_node_id: read.text(headers, "toNodeId"),
        // One that is malformed begins a new trace, and is no fault of the request.
        traceparent: headers.get("traceparent").and_then(Value::as_str).map(|text| format!("{text:.200}")),
        token: read.text(headers, "token"),
    };
    (envelope, read.fault)
}
