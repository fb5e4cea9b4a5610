//! Decides what becomes of one request: it goes to another node, gets an earlier reply, is refused, or runs here.

use super::executor::Executor;
use super::forward::Forwarder;
use super::incoming::Incoming;
use super::needs::Needs;
use super::repeats::{self, Earlier, Entry, Repeats, Stage};
use super::routing::{Placement, Router};
use crate::policy::{Caller, Policy};
use crate::request::{Request, TimeLimit};
use crate::{clock::Clock, inbox::Hop, ops::Op, store::Need};
use agent_spi::ops::{HumanResume, Params};
use agent_spi::{Call, ErrorCode, NodeId, Object, Reply, Result, Topics};
use std::{sync::Arc, time::Duration};
use tokio::sync::{Semaphore, SemaphorePermit};

/// How many requests may be worked on at once, a large one counting once for each [`UNIT_BYTES`].
const MAX_WORKING: usize = 1024;
const UNIT_BYTES: usize = 64 << 10;

pub struct Dispatcher {
    policy: Arc<Policy>,
    router: Router,
    forwarder: Forwarder,
    repeats: Repeats,
    executor: Executor,
    clock: Clock,
    /// Set with the embedded broker, which keeps each caller's reply topics its own.
    guarded_topics: Option<Topics>,
    working: Semaphore,
}

/// What the record of repeats says to do.
enum Repeat {
    Run,
    GoTo(NodeId),
    Replay(Earlier),
}

impl Dispatcher {
    pub fn new(
        policy: Arc<Policy>,
        router: Router,
        forwarder: Forwarder,
        repeats: Repeats,
        executor: Executor,
        clock: Clock,
        guarded_topics: Option<Topics>,
    ) -> Self {
        Self {
            policy,
            router,
            forwarder,
            repeats,
            executor,
            clock,
            guarded_topics,
            working: Semaphore::new(MAX_WORKING),
        }
    }

    pub(super) fn redacted(&self, mut reply: Reply) -> Reply {
        let redactor = &self.policy.rules().redactor;
        redactor.value(&mut reply.result);
        if let Some(message) = &mut reply.error_message {
            redactor.text(message);
        }
        reply
    }

    /// Returns the reply, or `None` if another node will send it.
    pub(super) async fn work(&self, incoming: &mut Incoming, body: Result<Object>) -> Result<Option<Reply>> {
        let caller = self.identify(incoming);
        let call = incoming.call.insert(Call::flatten(body?)?).clone();
        let owner = self.router.owner(&incoming.envelope, &call, incoming.delivery.hop);
        // The owner checks the caller afresh, so it need not be known here.
        if let Ok(Some(owner)) = &owner {
            return self.forwarder.forward(incoming, owner, Hop::Last).await;
        }
        let caller = caller?;
        owner?;
        let op = Op::parse(&call)?;
        tracing::Span::current().record("op", call.op.as_str());
        let _room = self.take_room(incoming, &op)?;

        let message_id = incoming.envelope.message_id.clone().filter(|_| op.changes_something());
        let entry = message_id.as_ref().map(|id| self.repeats.entry(&caller.id, id, &call));
        let has_expired = incoming.envelope.has_expired(self.clock.now()) && call.op != HumanResume::NAME;
        // A veto kills first, and is recorded second.
        if self.executor.is_fresh_veto(&op) && !has_expired {
            let reply = self.run_here(incoming, call, op, None).await?;
            if let Some(entry) = entry.filter(|_| reply.success) {
                entry.record_late(&reply);
            }
            return Ok(Some(reply));
        }
        match self.check_repeat(entry.as_ref(), &op)? {
            Repeat::Run => {}
            Repeat::GoTo(other) => return self.forwarder.forward(incoming, &other, Hop::Last).await,
            Repeat::Replay(earlier) => return Ok(Some(replay(incoming, earlier).await)),
        }
        if has_expired {
            return Err(ErrorCode::Timeout.because(
                "timestamp plus timeoutMs had passed when the request arrived, so it was not run; check the clocks, or send it afresh",
            ));
        }

        let key = message_id.map(|id| format!("{}\n{id}", caller.id));
        match self.router.place(&Needs::of(&op, &caller), key, incoming.hop())? {
            Placement::Here => self.run_here(incoming, call, op, entry).await.map(Some),
            Placement::Ranked(other) => self.forwarder.forward(incoming, &other, Hop::Ranked).await,
            Placement::Holder(other) => self.forwarder.forward(incoming, &other, Hop::Last).await,
            Placement::Spill(other) => {
                if let Some(entry) = &entry {
                    entry.record(Stage::Passed(other.clone()), Need::Outcome)?;
                }
                self.forwarder.forward(incoming, &other, Hop::Last).await
            }
        }
    }

    /// Finds out who asks, and notes that in the request's origin.
    fn identify(&self, incoming: &mut Incoming) -> Result<Caller> {
        let caller = if incoming.is_from_person() {
            Caller::person()
        } else {
            self.policy.identify(incoming.token(), incoming.envelope.from_agent_id.as_deref())?
        };
        incoming.origin.caller = caller.clone();
        // The node must not be a way to write to another caller's reply topics.
        if let Some(topics) = self.guarded_topics.as_ref().filter(|_| !caller.is_operator()) {
            let is_a_reply_topic = |topic: &str| topics.below(topic).is_some_and(|rest| rest.starts_with("reply/"));
            let own = topics.reply(&caller.id, "");
            incoming.origin.route.take_if(|route| is_a_reply_topic(&route.topic) && !route.topic.starts_with(&own));
        }
        Ok(caller)
    }

    fn take_room(&self, incoming: &Incoming, op: &Op) -> Result<Option<SemaphorePermit<'_>>> {
        let units = 1 + incoming.delivery.bytes.len() / UNIT_BYTES;
        let room = self.working.try_acquire_many(units as u32).ok();
        if room.is_none() && !op.is_urgent() {
            let message = "the node has too many requests in hand; wait for retryAfterMs";
            return Err(ErrorCode::RateLimited.because(message).retry_after(Duration::from_secs(1)));
        }
        Ok(room)
    }

    fn check_repeat(&self, entry: Option<&Entry<'_>>, op: &Op) -> Result<Repeat> {
        let Some(entry) = entry else { return Ok(Repeat::Run) };
        match entry.earlier()? {
            Earlier::None => Ok(Repeat::Run),
            // An answer or a stop can safely be done again, and a veto must get through.
            Earlier::Stored(Stage::Begun) if op.is_urgent() => Ok(Repeat::Run),
            Earlier::Stored(Stage::Passed(other)) if self.router.is_online(&other) => Ok(Repeat::GoTo(other)),
            Earlier::Stored(Stage::Passed(other)) => {
                Err(ErrorCode::Undeliverable.because(format!("node {other} took this request, and is offline")))
            }
            earlier => Ok(Repeat::Replay(earlier)),
        }
    }

    async fn run_here(&self, incoming: &mut Incoming, call: Call, op: Op, entry: Option<Entry<'_>>) -> Result<Reply> {
        let admission = self.policy.admit(&incoming.origin.caller, &op.intent(&call))?;
        let claim = match entry {
            Some(entry) if op.runs_unrecorded() => entry.claim(Need::Outcome).ok(),
            Some(entry) => Some(entry.claim(Need::Work)?),
            None => None,
        };
        // A stop keeps its ack until it is stored, so that a crash cannot lose it.
        let _ack = incoming.delivery.ack.take().filter(|_| op.stops());
        incoming.started_run = op.starts_run();
        let request = Request::new(admission, incoming.origin.clone(), call, TimeLimit::of(&incoming.envelope), None);
        let outcome = self.executor.execute(incoming, &request, op).await;

        let was_turned_away =
            outcome.as_ref().is_err_and(|error| repeats::is_refusal(error) || request.was_turned_away());
        let was_refused = was_turned_away && !request.progress().has_sent();
        incoming.request = Some(request);
        let reply = self.redacted(incoming.reply(outcome));
        if let Some(claim) = claim {
            claim.settle(&reply, was_refused);
        }
        Ok(reply)
    }
}

/// The reply of the first request with this id, waited for if need be.
async fn replay(incoming: &mut Incoming, earlier: Earlier) -> Reply {
    incoming.replayed = true;
    incoming.delivery.ack = None;
    let first = match earlier {
        Earlier::Stored(Stage::Done(reply)) => Some(reply),
        Earlier::Running(mut running) => running.wait_for(Option::is_some).await.ok().and_then(|reply| reply.clone()),
        _ => None,
    };
    first.unwrap_or_else(|| incoming.reply(Err(repeats::cut_short())))
}
