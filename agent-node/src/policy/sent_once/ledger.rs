//! One session's requests under way, and what has become of them. Events and the time go in. No I/O.

use super::drops::{Dropped, Drops, Span, Verdict};
use crate::policy::hosts::Place;
use agent_spi::driver::{RequestPurpose, Traffic};
use std::collections::HashMap;
use std::time::{Duration, Instant};

const MAX_REQUESTS: usize = 2000;
const MAX_HOSTS: usize = 1000;
const MAX_TROUBLES: usize = 20;
/// A request whose method is still not known by then is none of a page's.
const NAMELESS_MEMORY: Duration = Duration::from_secs(10);
const SHORTEST_POLL: Duration = Duration::from_secs(1);
/// How far the browser's clock and the node's may seem to differ.
const CLOCK_ERROR: Duration = Duration::from_millis(5);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mishap {
    NoAnswer,
    SentTwice,
    /// The page did not wait for the answer.
    GivenUp,
}

#[derive(Debug, PartialEq)]
pub struct Trouble {
    pub mishap: Mishap,
    /// Its method and URL.
    pub request: String,
    /// The action that is running has made it.
    pub is_own: bool,
}

/// A request that must not be sent twice.
struct Guarded {
    place: Place,
    name: String,
    /// Its method says that it changes something.
    changes: bool,
    is_beacon: bool,
    is_own: bool,
}

enum Kind {
    /// The browser has not yet said what it is.
    Nameless,
    Harmless,
    Guarded(Guarded),
}

/// The first try of a request: from when the browser had it, and when it told of it as sent.
#[derive(Clone, Copy)]
struct Try {
    began: Instant,
    left: Instant,
}

struct Request {
    kind: Kind,
    /// The try that has no answer yet, and the one whose answer has no details yet.
    open: Option<Try>,
    answered: Option<Try>,
    is_answered: bool,
}

#[derive(Default)]
pub struct Ledger {
    requests: HashMap<String, Request>,
    drops: Drops,
    /// The hosts that have answered over HTTP/2.
    multiplexed: Vec<Place>,
    /// Set from an action's first input to its end or its new page: whether a person has approved it.
    action: Option<bool>,
    /// The page's own long requests that were answered during the action. A page that polls makes them again.
    polled: Vec<String>,
    troubles: Vec<Trouble>,
}

impl Request {
    fn guarded(&self) -> Option<&Guarded> {
        if let Kind::Guarded(guarded) = &self.kind { Some(guarded) } else { None }
    }

    /// Whether it may be a guarded one that was lost in `dropped`.
    fn may_be_lost_in(&self, dropped: &Dropped) -> bool {
        let Some(Try { began, left }) = self.open else { return false };
        let may_be_guarded = match &self.kind {
            Kind::Nameless => dropped.at < left + NAMELESS_MEMORY,
            Kind::Harmless => false,
            Kind::Guarded(guarded) => guarded.place == dropped.place,
        };
        may_be_guarded && dropped.may_have_carried(began, left)
    }
}

impl Ledger {
    pub fn action_begins(&mut self, is_approved: bool) {
        self.action = Some(is_approved);
    }

    /// From here on, what becomes of the action's requests is told as any other's.
    pub fn action_ends(&mut self) {
        self.action = None;
        self.polled.clear();
        for request in self.requests.values_mut() {
            if let Kind::Guarded(guarded) = &mut request.kind {
                guarded.is_own = false;
            }
        }
    }

    pub fn take(&mut self, event: Traffic<'_>, now: Instant) {
        match event {
            Traffic::Began { id, method, url, purpose } => {
                let guarded = self.guard(method, url, purpose);
                self.entry(id).kind = guarded.map_or(Kind::Harmless, Kind::Guarded);
            }
            Traffic::Left { id, began } => {
                let request = self.entry(id);
                request.open = Some(Try { began, left: now });
                request.is_answered = false;
            }
            Traffic::Answered { id } => self.answered(id, now),
            Traffic::AnswerDetails { id, url, sent, is_multiplexed } => {
                if is_multiplexed {
                    self.note_multiplexed(url);
                }
                if let Some(trouble) = sent.and_then(|sent| self.resend_of(id, sent)) {
                    self.note(trouble);
                }
            }
            Traffic::Ended { id, was_cancelled } => self.ended(id, was_cancelled),
            Traffic::NewPage => {
                for name in self.unanswered() {
                    self.note(Trouble { mishap: Mishap::GivenUp, request: name, is_own: false });
                }
                self.action_ends();
            }
            _ => {}
        }
    }

    fn guard(&self, method: &str, url: &str, purpose: RequestPurpose) -> Option<Guarded> {
        let changes = !matches!(method, "GET" | "HEAD" | "OPTIONS");
        let is_work = purpose == RequestPurpose::Work;
        let is_approved = is_work && self.action == Some(true);
        if !changes && !is_approved {
            return None;
        }
        let name = format!("{method:.20} {url:.300}");
        let is_a_poll = self.polled.contains(&name);
        let is_own = is_work && self.action.is_some() && (is_approved || !is_a_poll);
        Some(Guarded { place: Place::of(url)?, name, changes, is_beacon: !is_work, is_own })
    }

    fn entry(&mut self, id: &str) -> &mut Request {
        if self.requests.len() >= MAX_REQUESTS {
            self.requests.retain(|_, request| request.guarded().is_some());
        }
        if self.requests.len() >= MAX_REQUESTS {
            self.requests.clear();
        }
        let new = || Request { kind: Kind::Nameless, open: None, answered: None, is_answered: false };
        self.requests.entry(id.into()).or_insert_with(new)
    }

    fn answered(&mut self, id: &str, now: Instant) {
        let Some(request) = self.requests.get_mut(id) else { return };
        let was_long = request.open.is_some_and(|open| now > open.left + SHORTEST_POLL);
        if was_long && self.action.is_some() && self.polled.len() < MAX_TROUBLES {
            self.polled.extend(request.guarded().filter(|guarded| !guarded.is_own).map(|guarded| guarded.name.clone()));
        }
        request.answered = request.open.take().or(request.answered);
        request.is_answered = true;
    }

    fn note_multiplexed(&mut self, url: &str) {
        let place = Place::of(url).filter(|place| !self.multiplexed.contains(place));
        if self.multiplexed.len() < MAX_HOSTS {
            self.multiplexed.extend(place);
        }
    }

    /// A request was sent twice if the try that was answered left after the first had, and after a drop.
    fn resend_of(&mut self, id: &str, sent: Instant) -> Option<Trouble> {
        let request = self.requests.get_mut(id)?;
        let first = request.answered.take().filter(|first| sent > first.left + CLOCK_ERROR)?;
        let guarded = request.guarded()?;
        self.drops.at(&guarded.place).find(|dropped| dropped.may_have_carried(first.began, first.left))?;
        Some(Trouble { mishap: Mishap::SentTwice, request: guarded.name.clone(), is_own: guarded.is_own })
    }

    fn ended(&mut self, id: &str, was_cancelled: bool) {
        let Some(Request { kind: Kind::Guarded(guarded), open: Some(_), .. }) = self.requests.remove(id) else {
            return;
        };
        let is_awaited = guarded.is_own && guarded.changes;
        if guarded.is_beacon || (was_cancelled && !is_awaited) {
            return;
        }
        let mishap = if was_cancelled { Mishap::GivenUp } else { Mishap::NoAnswer };
        self.note(Trouble { mishap, request: guarded.name, is_own: guarded.is_own });
    }

    /// An action's own trouble is never crowded out.
    fn note(&mut self, trouble: Trouble) {
        let alike = self.troubles.iter().filter(|other| other.is_own == trouble.is_own).count();
        if alike < MAX_TROUBLES && !self.troubles.contains(&trouble) {
            self.troubles.push(trouble);
        }
    }

    /// The action's requests that change something, and still wait for their answers.
    pub fn unanswered(&self) -> Vec<String> {
        let waiting = self.requests.values().filter(|request| !request.is_answered).filter_map(Request::guarded);
        waiting.filter(|guarded| guarded.is_own && guarded.changes).map(|guarded| guarded.name.clone()).collect()
    }

    pub fn take_troubles(&mut self) -> Vec<Trouble> {
        std::mem::take(&mut self.troubles)
    }

    /// A connection has ended, after `all` that the browser sent on it. `unanswered` may have got no whole answer.
    pub fn connection_ended(&mut self, place: &Place, all: Span, unanswered: Option<Span>, now: Instant) {
        // Over HTTP/2, that the server has spoken says nothing of any one request.
        let in_doubt = if self.multiplexed.contains(place) { Some(all) } else { unanswered };
        if let Some(in_doubt) = in_doubt {
            self.drops.add(Dropped { place: place.clone(), at: now, in_doubt });
        }
    }

    /// Judges bytes for `place` that the browser set out to send at `since`.
    pub fn judge(&self, place: &Place, since: Instant, now: Instant) -> Verdict {
        let has_victim = |dropped: &Dropped| self.requests.values().any(|request| request.may_be_lost_in(dropped));
        self.drops.judge(place, since, now, has_victim)
    }
}

#[cfg(test)]
mod tests {
    use super::super::drops::LAG;
    use super::*;

    const URL: &str = "https://portal.test/pay";
    const MOMENT: Duration = Duration::from_millis(200);

    fn place() -> Place {
        Place::of(URL).unwrap()
    }

    fn at(moment: Instant) -> Span {
        Span { first: moment, last: moment }
    }

    fn send(ledger: &mut Ledger, method: &str, began: Instant, told: Instant) {
        ledger.take(Traffic::Began { id: "1", method, url: URL, purpose: RequestPurpose::Work }, told);
        ledger.take(Traffic::Left { id: "1", began }, told);
    }

    /// An action whose request has left at the time returned.
    fn sent(method: &str, is_approved: bool) -> (Ledger, Instant) {
        let (mut ledger, now) = (Ledger::default(), Instant::now());
        ledger.action_begins(is_approved);
        send(&mut ledger, method, now, now);
        (ledger, now)
    }

    /// Drops a connection whose unanswered bytes were sent at `bytes`. Returns the verdict once all news is in.
    fn drop_and_judge(ledger: &mut Ledger, bytes: Instant) -> Verdict {
        ledger.connection_ended(&place(), at(bytes), Some(at(bytes)), bytes);
        ledger.judge(&place(), bytes, bytes + LAG)
    }

    fn mishaps(ledger: &mut Ledger) -> Vec<Mishap> {
        ledger.take_troubles().into_iter().map(|trouble| trouble.mishap).collect()
    }

    #[test]
    fn its_host_is_refused_until_a_lost_post_has_been_given_up() {
        let (mut ledger, now) = sent("POST", false);
        assert_eq!(drop_and_judge(&mut ledger, now), Verdict::Refuse);
        assert_eq!(ledger.judge(&place(), now, now), Verdict::HoldUntil(now + LAG));
        assert_eq!(ledger.judge(&Place::of("https://other.test").unwrap(), now, now), Verdict::Pass);
        ledger.take(Traffic::Ended { id: "1", was_cancelled: false }, now + LAG);
        assert_eq!(mishaps(&mut ledger), [Mishap::NoAnswer]);
        assert_eq!(ledger.judge(&place(), now, now + LAG), Verdict::Pass);
    }

    #[test]
    fn a_get_is_sent_again_unless_a_person_has_approved_it() {
        for (is_approved, verdict) in [(false, Verdict::Pass), (true, Verdict::Refuse)] {
            let (mut ledger, now) = sent("GET", is_approved);
            assert_eq!(drop_and_judge(&mut ledger, now), verdict);
        }
    }

    #[test]
    fn a_post_that_is_told_of_after_the_drop_counts_only_if_it_began_before() {
        for (after, verdict) in [(Duration::ZERO, Verdict::Refuse), (MOMENT, Verdict::Pass)] {
            let (mut ledger, now) = (Ledger::default(), Instant::now());
            drop_and_judge(&mut ledger, now);
            assert_eq!(ledger.judge(&place(), now, now), Verdict::HoldUntil(now + LAG));
            send(&mut ledger, "POST", now + after, now + MOMENT);
            assert_eq!(ledger.judge(&place(), now, now + LAG), verdict);
        }
    }

    #[test]
    fn a_post_that_waits_on_another_connection_stops_nothing() {
        let (mut ledger, now) = sent("POST", false);
        assert_eq!(drop_and_judge(&mut ledger, now + MOMENT), Verdict::Pass);
    }

    #[test]
    fn only_over_http_2_is_a_post_lost_with_a_connection_whose_server_spoke_last() {
        for (is_multiplexed, verdict) in [(false, Verdict::Pass), (true, Verdict::Refuse)] {
            let (mut ledger, now) = sent("POST", false);
            ledger.take(Traffic::AnswerDetails { id: "0", url: URL, sent: None, is_multiplexed }, now);
            ledger.connection_ended(&place(), at(now), None, now);
            assert_eq!(ledger.judge(&place(), now, now + LAG), verdict);
        }
    }

    #[test]
    fn a_post_to_a_url_that_is_in_use_is_the_actions_own_unless_it_follows_a_long_poll() {
        for (follows_the_answer, awaited) in [(false, 1), (true, 0)] {
            let (mut ledger, now) = (Ledger::default(), Instant::now());
            send(&mut ledger, "POST", now, now);
            ledger.action_begins(false);
            let later = now + 2 * SHORTEST_POLL;
            if follows_the_answer {
                ledger.take(Traffic::Answered { id: "1" }, later);
            }
            ledger.take(Traffic::Began { id: "2", method: "POST", url: URL, purpose: RequestPurpose::Work }, later);
            assert_eq!(ledger.unanswered().len(), awaited);
        }
    }

    #[test]
    fn an_answer_to_a_later_try_is_reported() {
        for (after, expected) in [(Duration::ZERO, vec![]), (MOMENT, vec![Mishap::SentTwice])] {
            let (mut ledger, now) = sent("POST", false);
            drop_and_judge(&mut ledger, now);
            ledger.take(Traffic::Answered { id: "1" }, now + LAG);
            let details = Traffic::AnswerDetails { id: "1", url: URL, sent: Some(now + after), is_multiplexed: false };
            ledger.take(details, now + LAG);
            assert_eq!(mishaps(&mut ledger), expected);
        }
    }
}
