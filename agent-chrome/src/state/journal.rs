//! The requests that the pages' scripts have sent lately. Unlike those that settling waits for, they outlast an action.

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

const MAX_ENTRIES: usize = 64;
/// A page that polls one address must not push out the response that has filled its table.
const MAX_FOR_ONE_ADDRESS: usize = 8;
/// A request is the doing of input if it begins this soon after it, which leaves time for a timer.
const CAUSE_LIMIT: Duration = Duration::from_secs(3);
/// A request that stays open for longer is taken for a standing connection, and not for one that brings rows.
pub const LONG_POLL: Duration = Duration::from_secs(60);
/// A page that does not read a response never lets its request end.
const BODY_LIMIT: Duration = Duration::from_secs(1);
/// A long poll is sent again this soon after it has ended.
const POLL_GAP: Duration = Duration::from_millis(200);
/// The parts of a path that name a long poll.
const POLL_NAMES: [&str; 10] = [
    "poll",
    "polling",
    "longpoll",
    "longpolling",
    "socket.io",
    "sockjs",
    "signalr",
    "cometd",
    "heartbeat",
    "subscribe",
];

#[derive(Clone, PartialEq)]
pub enum Failure {
    Status(u16),
    /// The browser's word for a connection that has failed.
    Network(String),
    /// The page has given it up before any answer, as at a time limit of its own.
    Abandoned,
    /// Its status is good, but its body is an error or a login page.
    Refused,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(out, "has got HTTP {status}"),
            Self::Network(why) => write!(out, "has failed with {why}"),
            Self::Abandoned => write!(out, "was given up before its answer came"),
            Self::Refused => write!(out, "was answered with an error or a login page"),
        }
    }
}

/// The fullest of the lists in an answer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lists {
    /// It has none, or has not been looked into.
    #[default]
    None,
    Empty,
    Filled,
}

#[derive(Clone)]
pub struct Entry {
    pub id: String,
    /// Orders the entries by when they ended; 0 while the request is open.
    pub serial: u64,
    pub session: String,
    pub frame: String,
    /// The total that a header of its answer states.
    pub stated_total: Option<u64>,
    /// Its URL, less the query.
    pub(super) address: String,
    pub(super) is_by_input: bool,
    /// How many inputs had been sent when it began.
    pub(super) input: u64,
    pub(super) failure: Option<Failure>,
    pub(super) lists: Lists,
    pub(super) began: Instant,
    pub(super) answered: Option<Instant>,
    ended: Option<Instant>,
}

#[derive(Default)]
pub struct Journal {
    pub(super) entries: VecDeque<Entry>,
    last_serial: u64,
    inputs: u64,
    /// When input was last sent, unless a page has been loaded since.
    input_at: Option<Instant>,
}

impl Journal {
    pub fn note_input(&mut self, now: Instant) {
        self.input_at = Some(now);
        self.inputs += 1;
    }

    /// A frame has got a new document, or is gone.
    pub fn forget_frame(&mut self, frame: &str, is_top: bool) {
        self.entries.retain(|entry| entry.frame != frame);
        if is_top {
            self.input_at = None;
        }
    }

    pub fn began(&mut self, id: &str, session: &str, frame: &str, url: &str, now: Instant) {
        let address = format!("{:.300}", url.split('?').next().unwrap_or_default());
        // A redirect keeps its request's id.
        if self.entry(id).is_some() {
            return;
        }
        let input_at = self.input_at.filter(|input_at| now.duration_since(*input_at) < CAUSE_LIMIT);
        let is_renewed = |input_at| self.entries.iter().any(|earlier| earlier.is_polled_again(&address, input_at, now));
        let is_by_input = input_at.is_some_and(|input_at| !is_renewed(input_at)) && !is_named_as_poll(&address);
        self.make_room_for(&address);
        self.entries.push_back(Entry {
            id: id.into(),
            serial: 0,
            session: session.into(),
            frame: frame.into(),
            stated_total: None,
            address,
            is_by_input,
            input: self.inputs,
            failure: None,
            lists: Lists::None,
            began: now,
            answered: None,
            ended: None,
        });
    }

    fn make_room_for(&mut self, address: &str) {
        let same: Vec<_> = (0..self.entries.len()).filter(|at| self.entries[*at].address == address).collect();
        if same.len() >= MAX_FOR_ONE_ADDRESS {
            self.entries.remove(same[0]);
        } else if self.entries.len() >= MAX_ENTRIES {
            self.entries.pop_front();
        }
    }

    fn entry(&mut self, id: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }

    pub fn answered(&mut self, id: &str, stated_total: Option<u64>, now: Instant) {
        if let Some(entry) = self.entry(id) {
            entry.answered = Some(now);
            entry.stated_total = stated_total;
        }
    }

    pub fn note_lists(&mut self, id: &str, lists: Lists) {
        if let Some(entry) = self.entry(id) {
            entry.lists = lists;
        }
    }

    /// An HTTP error stands, whatever becomes of its body. A page may drop an answer that it does not need.
    pub fn failed(&mut self, id: &str, failure: Failure) {
        if let Some(entry) = self.entry(id)
            && (failure != Failure::Abandoned || entry.answered.is_none())
        {
            entry.failure.get_or_insert(failure);
        }
    }

    pub fn ended(&mut self, id: &str, now: Instant) {
        self.last_serial += 1;
        let serial = self.last_serial;
        if let Some(entry) = self.entry(id) {
            entry.ended = Some(now);
            entry.serial = serial;
        }
    }

    /// Whether input has sent a request from one of `frames` whose answer is still to come.
    pub fn has_open_query(&self, frames: &[String], now: Instant) -> bool {
        self.entries.iter().any(|entry| {
            let is_coming = entry.answered.is_none_or(|answered| now.duration_since(answered) < BODY_LIMIT);
            let is_open = entry.ended.is_none() && is_coming && now.duration_since(entry.began) < LONG_POLL;
            entry.is_by_input && is_open && frames.contains(&entry.frame)
        })
    }

    /// The answered requests of `frames` that have ended after the one numbered `serial`, the last first.
    pub fn ended_after(&self, serial: u64, frames: &[String]) -> Vec<Entry> {
        let is_wanted =
            |entry: &&Entry| entry.serial > serial && entry.answered.is_some() && frames.contains(&entry.frame);
        let mut ended: Vec<_> = self.entries.iter().filter(is_wanted).cloned().collect();
        ended.sort_by_key(|entry| std::cmp::Reverse(entry.serial));
        ended
    }
}

impl Entry {
    /// Whether a request to `address` only renews this one, which had been held open from before the last input.
    fn is_polled_again(&self, address: &str, input_at: Instant, now: Instant) -> bool {
        let has_just_ended = |ended: Instant| ended > input_at && now.duration_since(ended) < POLL_GAP;
        let was_held = now.duration_since(self.began) > CAUSE_LIMIT && self.began < input_at;
        self.address == address && was_held && self.ended.is_some_and(has_just_ended)
    }
}

pub(super) fn is_named_as_poll(address: &str) -> bool {
    let lower = address.to_lowercase();
    lower.split('/').skip(3).any(|part| POLL_NAMES.contains(&part))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn is_open(journal: &Journal, now: Instant) -> bool {
        journal.has_open_query(&["top".into()], now)
    }

    #[test]
    fn a_query_outlasts_later_input_until_it_ends() {
        let (mut journal, start) = (Journal::default(), Instant::now());
        journal.note_input(start);
        journal.began("1", "", "top", "http://a.test/rows?q=x", start + SECOND);
        journal.note_input(start + 6 * SECOND);
        assert!(is_open(&journal, start + 7 * SECOND));
        journal.ended("1", start + 8 * SECOND);
        assert!(!is_open(&journal, start + 8 * SECOND));
    }

    #[test]
    fn a_long_poll_that_is_renewed_after_input_is_no_query() {
        let (mut journal, start) = (Journal::default(), Instant::now());
        journal.began("1", "", "top", "http://a.test/news?n=1", start);
        journal.note_input(start + 9 * SECOND);
        journal.ended("1", start + 10 * SECOND);
        journal.began("2", "", "top", "http://a.test/news?n=2", start + 10 * SECOND);
        assert!(!is_open(&journal, start + 11 * SECOND));
    }

    #[test]
    fn polling_does_not_push_out_other_responses() {
        let (mut journal, now) = (Journal::default(), Instant::now());
        for (id, url) in std::iter::once("rows").chain(["poll"; 500]).enumerate() {
            journal.began(&id.to_string(), "", "top", url, now);
            journal.answered(&id.to_string(), None, now);
            journal.ended(&id.to_string(), now);
        }
        let kept = journal.ended_after(0, &["top".into()]);
        assert_eq!((kept.len(), kept[kept.len() - 1].id.as_str()), (MAX_FOR_ONE_ADDRESS + 1, "0"));
    }
}
