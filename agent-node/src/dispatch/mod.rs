//! Takes messages from every door, in order: routes each to its node, checks it, records it, runs it and answers.

mod relay;
pub mod repeats;
mod routing;

use crate::execute::op::{Op, Query, Runs as RunOp, Touch};
use crate::execute::{self, Ending, query};
use crate::outbox::{Answer, Outgoing};
use crate::policy::{Caller, PERSON, Role};
use crate::request::{Credential, Delivery, Direct, Hop, Origin, Request};
use crate::{clock, node::Node, run::Runs};
use agent_spi::ops::{HumanResume, Params};
use agent_spi::{Call, Envelope, Error, ErrorCode, Message, NodeId, Object, Reply, Result, Route};
use futures_util::FutureExt;
use repeats::{Earlier, Repeats, Stage};
use routing::{Needs, Placement};
use serde_json::{Value, json};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{panic::AssertUnwindSafe, sync::Arc};
use tokio::sync::{Semaphore, mpsc};

/// How many requests may be worked on at once, a large one counting once for each [`UNIT_BYTES`]; and how many
/// messages may be held, refusals included. A refusal keeps its ack, so only a flood at QoS 0 reaches the second.
const MAX_WORKING: usize = 1024;
const MAX_HELD: usize = 4096;
const UNIT_BYTES: usize = 64 << 10;

pub struct Dispatch {
    node: Arc<Node>,
    runs: Arc<Runs>,
    repeats: Repeats,
    relay: relay::Relay,
    working: Semaphore,
}

/// One request while it is handled.
struct Case {
    delivery: Delivery,
    envelope: Envelope,
    origin: Origin,
    began: Instant,
    call: Option<Call>,
    request: Option<Request>,
    replayed: bool,
    /// The request went to another node, which accounts for it.
    passed: bool,
    /// It has started a run that goes on after the reply.
    goes_on: bool,
}

impl Case {
    fn token(&self) -> Option<&str> {
        match &self.delivery.direct {
            Some(Direct { credential: Credential::Token(token), .. }) => Some(token),
            _ => self.envelope.token.as_deref(),
        }
    }

    fn reply(&self, outcome: Result<Value>) -> Reply {
        Reply::new(outcome, self.began.elapsed())
    }
}

impl Dispatch {
    pub fn new(node: Arc<Node>, runs: Arc<Runs>) -> Arc<Self> {
        Arc::new(Self {
            repeats: Repeats::new(node.store.clone()),
            node,
            runs,
            relay: Default::default(),
            working: Semaphore::new(MAX_WORKING),
        })
    }

    /// Never waits for anything but the next message, so that a door can always hand one over.
    pub async fn serve(self: Arc<Self>, mut inbox: mpsc::Receiver<Delivery>) {
        let held = Arc::new(Semaphore::new(MAX_HELD));
        while let Some(delivery) = inbox.recv().await {
            let Ok(place) = held.clone().try_acquire_owned() else {
                self.node
                    .metrics
                    .requests
                    .get_or_create(&[("op", "unknown".into()), ("outcome", "DROPPED".into())])
                    .inc();
                continue;
            };
            let mut handling =
                Box::pin(AssertUnwindSafe(self.clone().handle(delivery)).catch_unwind().map(|_| drop(place)));
            // Run up to its first wait here, it has its record and its place in its session's queue before the next is read.
            if futures_util::poll!(tokio::task::unconstrained(&mut handling)).is_pending() {
                self.node.work.spawn(handling);
            }
        }
    }

    async fn handle(self: Arc<Self>, mut delivery: Delivery) {
        let node = &self.node;
        let Message { mut envelope, body, .. } = Message::parse(&delivery.bytes);
        if !envelope.is_request() {
            self.relay.receive(node, delivery.correlation.take(), &delivery.bytes);
            return;
        }
        if body.as_ref().is_err() {
            delivery.bytes.clear();
        }
        let keep_as = delivery.direct.as_ref().and_then(|direct| direct.keep_as.clone());
        envelope.message_id = envelope.message_id.or(keep_as.clone());
        let response = delivery.response_topic.clone().map(|topic| Route::new(topic, delivery.correlation.clone()));
        let route = envelope.route(&node.topics, response).filter(|_| keep_as.is_none());
        let origin = Origin::new(Caller { id: String::new(), role: Role::Caller }, &envelope, route);
        let mut case = Case {
            delivery,
            envelope,
            origin,
            began: Instant::now(),
            call: None,
            request: None,
            replayed: false,
            passed: false,
            goes_on: false,
        };

        let panicked = |_| Err(Error::internal("it met a fault of its own; look at the page before trying again"));
        let reply = match AssertUnwindSafe(self.work(&mut case, body)).catch_unwind().await.unwrap_or_else(panicked) {
            Ok(Some(reply)) => reply,
            Ok(None) => return,
            Err(error) => case.reply(Err(error)),
        };
        let reply = self.struck(reply);
        let (origin, answer) = (&case.origin, Answer::Response { replayed: case.replayed });
        if !case.passed {
            let outcome = reply.clone().into_outcome();
            let (call, request) = (case.call.as_ref(), case.request.as_ref());
            execute::account(
                node,
                Ending {
                    origin,
                    call,
                    request,
                    outcome: &outcome,
                    took: case.began.elapsed(),
                    replayed: case.replayed,
                },
            );
        }
        let run = case.goes_on.then(|| reply.result.clone());
        match case.delivery.direct.take() {
            Some(_) if keep_as.is_some() => {
                node.outbox.keep(&origin.caller.id, node.outbox.wrap_reply(origin, answer, &reply), false)
            }
            Some(direct) => drop(direct.reply.send(reply)),
            None => node.outbox.answer(origin, answer, &reply).await,
        }
        run.into_iter().for_each(|run| self.runs.report(run));
    }

    fn struck(&self, mut reply: Reply) -> Reply {
        let striker = &self.node.policy.rules().striker;
        striker.value(&mut reply.result);
        if let Some(message) = &mut reply.error_message {
            striker.text(message);
        }
        reply
    }

    /// Returns the reply, or `None` if another node will send it.
    async fn work(&self, case: &mut Case, body: Result<Object>) -> Result<Option<Reply>> {
        let node = &self.node;
        let caller = match &case.delivery.direct {
            Some(Direct { credential: Credential::Person, .. }) => Ok(Caller { id: PERSON.into(), role: Role::Person }),
            _ => node.policy.identify(case.token(), case.envelope.from_agent_id.as_deref()),
        };
        caller.iter().for_each(|caller| case.origin.caller = caller.clone());
        // The embedded broker keeps a caller's reply topics its own, and the node must not be a way round that.
        if node.settings.mqtt.broker.is_none() && caller.as_ref().is_ok_and(|caller| !caller.is_operator()) {
            let (all, own) = (node.topics.reply("", ""), node.topics.reply(&case.origin.caller.id, ""));
            case.origin
                .route
                .take_if(|route| route.topic.starts_with(&all[..all.len() - 1]) && !route.topic.starts_with(&own));
        }
        let call = &case.call.insert(Call::flatten(body?)?).clone();
        // The owner checks the caller afresh, so it need not be known here.
        match routing::owner(node, &case.envelope, call, case.delivery.hop) {
            Ok(Some(owner)) => return self.pass(case, &owner, Hop::Last).await,
            routed => caller.clone().and(routed)?,
        };
        let (caller, op) = (caller?, Op::parse(call)?);
        let units = (1 + case.delivery.bytes.len() / UNIT_BYTES) as u32;
        let room = self.working.try_acquire_many(units);
        if room.is_err() && !op.is_urgent() {
            return Err(ErrorCode::RateLimited
                .because("the node has too many requests in hand; wait for retryAfterMs")
                .retry_after(Duration::from_secs(1)));
        }

        let message_id = case.envelope.message_id.clone().filter(|_| op.changes_something());
        let entry = message_id.as_ref().map(|id| self.repeats.entry(&caller.id, id, call));
        match entry.as_ref().map_or(Ok(Earlier::None), |entry| entry.earlier())? {
            Earlier::None => {}
            // An answer or a stop can safely be done again, and a veto must get through.
            Earlier::Stored(Stage::Begun) if op.is_urgent() => {}
            Earlier::Stored(Stage::Passed(other))
                if node.fleet.node(&other).is_some_and(|record| record.status == agent_roster::Status::Online) =>
            {
                return self.pass(case, &other, Hop::Last).await;
            }
            Earlier::Stored(Stage::Passed(other)) => {
                return Err(ErrorCode::Undeliverable.because(format!("node {other} took this request, and is offline")));
            }
            earlier => return Ok(Some(self.replay(case, earlier).await)),
        }
        if case.envelope.has_expired(clock::now()) && call.op != HumanResume::NAME {
            return Err(ErrorCode::Timeout.because("timestamp plus timeoutMs had passed when the request arrived, so it was not run; check the clocks, or send it afresh"));
        }
        let hop = if case.envelope.to_node_id.is_some() && case.delivery.hop == Hop::Any {
            Hop::Addressed
        } else {
            case.delivery.hop
        };
        match routing::place(node, &Needs::of(&op, &caller), message_id.map(|id| format!("{}\n{id}", caller.id)), hop)?
        {
            Placement::Here => {}
            Placement::Ranked(other) => return self.pass(case, &other, Hop::Ranked).await,
            Placement::Holder(other) => return self.pass(case, &other, Hop::Last).await,
            Placement::Spill(other) => {
                entry.iter().try_for_each(|entry| entry.record(Stage::Passed(other.clone())))?;
                return self.pass(case, &other, Hop::Last).await;
            }
        }

        let permit = node.policy.permit(&caller, &op.intent(call))?;
        let claim = entry
            .map(repeats::Entry::claim)
            .transpose()
            .or_else(|error| if op.stops() { Ok(None) } else { Err(error) })?;
        // A stop keeps its ack until it is stored, so that a crash cannot lose it.
        let _ack = case.delivery.ack.take().filter(|_| op.stops());
        let starts_run = matches!(op, Op::Runs(RunOp::Run(_) | RunOp::Task(_)));
        let request = Request::new(permit, case.origin.clone(), case.envelope.timeout(), None);
        let outcome = self.execute(case, &request, call, op).await;
        let refused = outcome.as_ref().is_err_and(|error| {
            (repeats::is_refusal(error) || request.turned_away.load(Relaxed)) && !request.progress.has_acted()
        });
        (case.goes_on, case.request) =
            (starts_run && outcome.as_ref().is_ok_and(|run| run["status"] != "completed"), Some(request));
        let reply = self.struck(case.reply(outcome));
        claim.into_iter().for_each(|claim| claim.settle(&reply, refused));
        Ok(Some(reply))
    }

    async fn execute(&self, case: &Case, request: &Request, call: &Call, op: Op) -> Result<Value> {
        let (node, caller) = (&self.node, request.caller());
        let (token, is_alone) = (
            case.token().filter(|_| node.policy.has_callers()),
            case.delivery.hop != Hop::Any || case.envelope.to_node_id.is_some(),
        );
        let envelope = || json!({"fromAgentId": case.envelope.from_agent_id, "headers": {"token": token}});
        if matches!(op, Op::Touch(Touch::Upload(_)) | Op::Runs(RunOp::Run(_))) {
            self.relay.borrow_artifacts(node, call, caller, envelope()).await?;
        }
        let (own, paging) = match op {
            Op::Runs(op) => return self.runs.execute(request, op).await,
            Op::Query(Query::Gates(op)) if op.fleet == Some(true) => {
                (query::gates(node, caller, &op)?.collect(), op.paging)
            }
            Op::Query(Query::Sessions(op)) if op.fleet == Some(true) => {
                (query::sessions(node, caller, &op)?, op.paging)
            }
            // A reply is kept by whichever node ran its request.
            Op::Query(Query::Messages(op)) if op.request_id.is_some() && !is_alone && node.fleet.nodes().len() > 1 => {
                (query::messages(node, caller, &op).collect::<Result<_>>()?, op.paging)
            }
            // Boxed: every message pays for the size of this future.
            op => return Box::pin(execute::execute(node, request, call, op)).await,
        };
        Ok(self.relay.gather(node, call, envelope(), &paging, own).await)
    }

    async fn replay(&self, case: &mut Case, earlier: Earlier) -> Reply {
        (case.replayed, case.delivery.ack) = (true, None);
        let first = match earlier {
            Earlier::Stored(Stage::Done(reply)) => Some(reply),
            Earlier::Running(mut running) => {
                running.wait_for(Option::is_some).await.ok().and_then(|reply| reply.clone())
            }
            _ => None,
        };
        first.unwrap_or_else(|| case.reply(Err(repeats::cut_short())))
    }

    /// Hands the request to another node, with its reply route intact.
    async fn pass(&self, case: &mut Case, other: &NodeId, hop: Hop) -> Result<Option<Reply>> {
        let (node, delivery) = (&self.node, &case.delivery);
        if delivery.direct.is_none() {
            let (topic, passed) =
                (node.topics.node_inbox(other.as_str()), Some((hop, delivery.response_topic.clone())));
            let outgoing = Outgoing {
                topic,
                payload: delivery.bytes.clone(),
                correlation: delivery.correlation.clone(),
                passed,
                ..Outgoing::default()
            };
            // The ack goes when the case does, which is after the broker has the message.
            let unsent = || ErrorCode::Undeliverable.because("the node has lost the broker; try again");
            return if node.outbox.deliver(outgoing).await { Ok(None) } else { Err(unsent()) };
        }
        let json = delivery.bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&delivery.bytes);
        let mut message: Value = serde_json::from_slice(json).map_err(Error::internal)?;
        message["messageId"] = json!(case.envelope.message_id);
        // With no [callers] anyone can read the bus, and the operator's token must stay off it.
        message["headers"]["token"] = json!(case.token().filter(|_| node.policy.has_callers()));
        if !node.policy.has_callers() {
            message["fromAgentId"] = json!(case.origin.caller.id);
        }
        let limit = case.envelope.timeout() + Duration::from_secs(2);
        let reply = self.relay.ask(node, (other, hop), &message, &case.origin.caller.id, limit).await?;
        case.passed = true;
        Ok(Some(reply))
    }
}
