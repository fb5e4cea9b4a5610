//! Which messages the broker has yet to ack, and which one it is that the broker will not take. No I/O.
//!
//! A broker may refuse a message by closing the connection, or with a code that rumqttc cannot read, which comes to the
//! same. So a message that could be such a one is sent alone, and counts as refused once it has failed several times.

use crate::notice::Queued;
use std::collections::VecDeque;

/// An urgent message waits behind no more than this many, or about this many bytes.
const WINDOW: usize = 64;
const WINDOW_BYTES: usize = 256 << 10;
const MAX_FAILURES: u32 = 3;
/// Any broker takes this much.
const SAFE_BYTES: usize = 8 << 10;

struct Attempt {
    queued: Queued,
    goes_alone: bool,
    failures: u32,
}

/// What a lost connection says of the messages on it.
pub enum Blame {
    Nobody,
    /// One was alone on it, and is tried again.
    Suspected,
    Refused(Box<Queued>),
}

#[derive(Default)]
pub struct InFlight {
    waiting: VecDeque<Attempt>,
    unacked: VecDeque<Attempt>,
    largest_acked: usize,
}

impl InFlight {
    pub fn wants_more(&self) -> bool {
        let bytes: usize = self.unacked.iter().map(|attempt| attempt.queued.outgoing.payload.len()).sum();
        self.waiting.is_empty() && self.unacked.len() < WINDOW && bytes < WINDOW_BYTES
    }

    /// Whether the broker has yet to take a payload as large.
    pub fn is_untried(&self, bytes: usize) -> bool {
        bytes > self.largest_acked.max(SAFE_BYTES)
    }

    /// Makes a message the next to be sent.
    pub fn add(&mut self, queued: Queued) {
        let goes_alone = self.is_untried(queued.outgoing.payload.len());
        self.waiting.push_front(Attempt { queued, goes_alone, failures: 0 });
    }

    /// Takes out the next message if it is one that `is_unfit`.
    pub fn take_next_if(&mut self, is_unfit: impl Fn(&Queued) -> bool) -> Option<Queued> {
        self.waiting.pop_front_if(|next| is_unfit(&next.queued)).map(|attempt| attempt.queued)
    }

    /// The message that may be sent now, which from here on counts as sent.
    pub fn start_next(&mut self) -> Option<&Queued> {
        let last = self.unacked.back();
        let next = self.waiting.pop_front_if(|next| last.is_none_or(|last| !last.goes_alone && !next.goes_alone))?;
        self.unacked.push_back(next);
        self.unacked.back().map(|attempt| &attempt.queued)
    }

    /// The message that an ack is for: a broker acks in the order in which it received.
    pub fn acked(&mut self, is_taken: bool) -> Option<Queued> {
        let queued = self.unacked.pop_front()?.queued;
        if is_taken {
            self.largest_acked = self.largest_acked.max(queued.outgoing.payload.len());
        }
        Some(queued)
    }

    pub fn connection_failed(&mut self) -> Blame {
        let Some(alone) = self.unacked.front_mut().filter(|attempt| attempt.goes_alone) else { return Blame::Nobody };
        alone.failures += 1;
        match self.unacked.pop_front_if(|alone| alone.failures == MAX_FAILURES) {
            Some(refused) => Blame::Refused(Box::new(refused.queued)),
            None => Blame::Suspected,
        }
    }

    /// On a new connection, what was not acked is sent again, one by one.
    pub fn start_over(&mut self) {
        while let Some(attempt) = self.unacked.pop_back() {
            self.waiting.push_front(Attempt { goes_alone: true, ..attempt });
        }
    }
}
