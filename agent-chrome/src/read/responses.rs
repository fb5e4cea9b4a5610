//! Finds the response that has filled a table. A body never leaves this file, `source.rs` and `refusals.rs`.

use super::refusals::{json_tells_of_failure, lists_in, text_tells_of_failure};
use super::source::source_in;
use crate::cdp::connection::Connection;
use crate::state::failed_queries::Shown;
use crate::state::journal::{Entry, Failure};
use crate::state::tracker::Tracker;
use agent_spi::driver::Source;
use base64::prelude::*;
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyParams;
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most responses that are looked into for one batch of rows.
const MAX_OPENED: usize = 24;

enum Body {
    Json(Value),
    Text(String),
}

pub struct Responses {
    connection: Connection,
    tracker: Tracker,
    /// The last of the journal's entries that this reading has looked into.
    seen: AtomicU64,
    /// The last that it has looked into for an error alone.
    checked: AtomicU64,
    /// The last that has held some of its rows.
    source: Mutex<Option<Entry>>,
}

impl Responses {
    pub fn new(connection: &Connection, tracker: &Tracker) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            seen: AtomicU64::new(0),
            checked: AtomicU64::new(0),
            source: Mutex::default(),
        }
    }

    /// Begins the reading of another table.
    pub fn begin(&self) {
        self.seen.store(0, Relaxed);
        *self.source.lock() = None;
    }

    /// A request of one of `frames` that has failed, and may have been this table's query.
    pub fn failed_query(&self, frames: &[String], has_rows: bool) -> Option<String> {
        let source = self.source.lock().clone();
        let state = self.tracker.lock();
        let with_origin = |id: &String| Some((id.clone(), state.frames.get(id)?.origin.clone()));
        let frames: Vec<_> = frames.iter().filter_map(with_origin).collect();
        state.journal.failed_query(&Shown { frames: &frames, has_rows, source: source.as_ref() })
    }

    /// What the newest response that holds `rows` says, unless it has been looked into for earlier rows.
    pub async fn source_of(&self, frame: &str, rows: &[Vec<String>], is_start: bool) -> Option<Source> {
        let entries = {
            let state = self.tracker.lock();
            let frames: Vec<_> = state.ancestors(frame).map(str::to_owned).collect();
            state.journal.ended_after(self.seen.load(Relaxed), &frames)
        };
        self.seen.store(entries.first()?.serial, Relaxed);
        for entry in entries.iter().take(MAX_OPENED) {
            let Some(body) = self.body_of(entry).await else { continue };
            if let Body::Json(json) = &body
                && let Some(mut source) = source_in(json, rows, is_start)
            {
                source.total = entry.stated_total.or(source.total);
                *self.source.lock() = Some(entry.clone());
                return Some(source);
            }
            self.note_contents(entry, &body);
        }
        None
    }

    /// Where no rows have come, looks for the error that may have come in their place.
    pub async fn look_for_refusals(&self, frames: &[String]) {
        let known = self.seen.load(Relaxed).max(self.checked.load(Relaxed));
        let entries = self.tracker.lock().journal.ended_after(known, frames);
        for entry in entries.iter().take(MAX_OPENED) {
            self.checked.fetch_max(entry.serial, Relaxed);
            if let Some(body) = self.body_of(entry).await {
                self.note_contents(entry, &body);
            }
        }
    }

    fn note_contents(&self, entry: &Entry, body: &Body) {
        let is_refusal = match body {
            Body::Json(json) => json_tells_of_failure(json),
            Body::Text(text) => text_tells_of_failure(text),
        };
        if is_refusal {
            self.tracker.lock().journal.failed(&entry.id, Failure::Refused);
        } else if let Body::Json(json) = body {
            let lists = lists_in(json);
            self.tracker.lock().journal.note_lists(&entry.id, lists);
        }
    }

    /// `None` if the browser no longer has it.
    async fn body_of(&self, entry: &Entry) -> Option<Body> {
        let asked = self.connection.call(&entry.session, GetResponseBodyParams::new(entry.id.clone()));
        let answer = self.tracker.unless_dialog(asked).await.ok()?;
        let mut text = answer.body;
        if answer.base64_encoded {
            text = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
        }
        Some(serde_json::from_str(&text).map_or(Body::Text(text), Body::Json))
    }
}
