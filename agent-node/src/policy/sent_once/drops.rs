//! The connections that have dropped, and what the proxy does with bytes for their hosts. No I/O.

use crate::policy::hosts::Place;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const MAX_DROPS: usize = 200;
/// How much later than its bytes the browser may tell of a request, or of its answer.
pub const LAG: Duration = Duration::from_secs(1);
/// How long after a drop the browser may still be looking for another connection.
const RESEND_TIME: Duration = Duration::from_secs(3);
/// How much sooner than its bytes the browser may tell of a request.
const LEAD: Duration = Duration::from_millis(100);

/// From the first to the last of some bytes that the browser has sent.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: Instant,
    pub last: Instant,
}

pub struct Dropped {
    pub place: Place,
    pub at: Instant,
    /// The bytes on it that may have had no answer.
    pub in_doubt: Span,
}

impl Dropped {
    /// Whether it may have carried a request that the browser had from `began`, and told of as sent at `left`.
    pub fn may_have_carried(&self, began: Instant, left: Instant) -> bool {
        began <= self.in_doubt.last && self.in_doubt.first <= left + LEAD
    }
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Pass,
    HoldUntil(Instant),
    Refuse,
}

/// The newest first.
#[derive(Default)]
pub struct Drops(VecDeque<Dropped>);

impl Drops {
    pub fn add(&mut self, dropped: Dropped) {
        self.0.push_front(dropped);
        self.0.truncate(MAX_DROPS);
    }

    pub fn at<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Dropped> {
        self.0.iter().filter(move |dropped| dropped.place == *place)
    }

    /// Judges bytes for `place` that the browser set out to send at `since`. `has_victim` says whether a request that
    /// must not be sent twice may have been lost in a drop.
    pub fn judge(&self, place: &Place, since: Instant, now: Instant, has_victim: impl Fn(&Dropped) -> bool) -> Verdict {
        let mut hold_until = now;
        for dropped in self.at(place).take_while(|dropped| since < dropped.at + RESEND_TIME) {
            if !has_victim(dropped) {
                // The news of one may be on its way.
                hold_until = hold_until.max(dropped.in_doubt.last + LAG);
            } else if now < dropped.at + LAG {
                // The news of its answer may be on its way.
                hold_until = hold_until.max(dropped.at + LAG);
            } else {
                return Verdict::Refuse;
            }
        }
        if hold_until > now { Verdict::HoldUntil(hold_until) } else { Verdict::Pass }
    }
}
