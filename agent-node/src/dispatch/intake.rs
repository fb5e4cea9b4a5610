//! Reads each message, has the dispatcher work on it, and sends the reply.

use super::dispatcher::Dispatcher;
use super::incoming::Incoming;
use super::relay::Relay;
use crate::inbox::{Delivery, Lanes};
use crate::notice::{Outbox, ReplyKind, Urgency};
use crate::ops::{Accounts, Finished};
use crate::policy::{Caller, Role};
use crate::{flow::Runs, request::Origin, request::own_fault, signals::Shutdown, telemetry::TracePlace};
use agent_spi::results::{KeptStatus, Run};
use agent_spi::{Envelope, Message, Reply, Route};
use futures_util::{FutureExt, Stream, StreamExt, stream};
use std::{panic::AssertUnwindSafe, sync::Arc};
use tokio::{sync::Semaphore, task::JoinHandle};
use tracing::Instrument;

/// How many messages of one lane may be in hand, those whose replies wait for the broker included.
const MAX_HELD: usize = 4096;

pub struct Intake {
    dispatcher: Dispatcher,
    relay: Arc<Relay>,
    runs: Arc<Runs>,
    outbox: Arc<Outbox>,
    accounts: Arc<Accounts>,
}

impl Intake {
    pub fn new(
        dispatcher: Dispatcher,
        relay: Arc<Relay>,
        runs: Arc<Runs>,
        outbox: Arc<Outbox>,
        accounts: Arc<Accounts>,
    ) -> Self {
        Self { dispatcher, relay, runs, outbox, accounts }
    }

    /// Returns a task for each lane, so that a veto waits for no other request.
    pub fn serve(self, lanes: Lanes, shutdown: &Shutdown) -> [JoinHandle<()>; 2] {
        let intake = Arc::new(self);
        let Lanes { mut vetoes, mut others } = lanes;
        let vetoes = stream::poll_fn(move |context| vetoes.poll_recv(context));
        let others = stream::poll_fn(move |context| others.poll_recv(context)).map(|(delivery, _room)| delivery);
        [
            tokio::spawn(intake.clone().serve_lane(vetoes, Urgency::Urgent, shutdown.clone())),
            tokio::spawn(intake.serve_lane(others, Urgency::Ordinary, shutdown.clone())),
        ]
    }

    async fn serve_lane(
        self: Arc<Self>,
        mut deliveries: impl Stream<Item = Delivery> + Unpin,
        urgency: Urgency,
        shutdown: Shutdown,
    ) {
        let places = Arc::new(Semaphore::new(MAX_HELD));
        while let Ok(place) = places.clone().acquire_owned().await
            && let Some(delivery) = deliveries.next().await
        {
            // It would run twice. A veto may.
            if urgency == Urgency::Ordinary && delivery.ack.as_ref().is_some_and(|ack| ack.is_void()) {
                continue;
            }
            let handling = AssertUnwindSafe(self.clone().handle(delivery, urgency)).catch_unwind();
            let mut handling = Box::pin(handling.map(|_| drop(place)));
            // Run up to its first wait here, it has its record and its place in its session's queue before the next is read.
            if futures_util::poll!(tokio::task::unconstrained(&mut handling)).is_pending() {
                shutdown.spawn(handling);
            }
            // The tasks that read from the broker come first, since a veto may be on its way.
            tokio::task::yield_now().await;
        }
    }

    async fn handle(self: Arc<Self>, mut delivery: Delivery, urgency: Urgency) {
        let Message { envelope, body, .. } = Message::parse(&delivery.bytes);
        if !envelope.is_request() {
            return self.relay.receive(delivery.correlation.take(), &delivery.bytes);
        }
        if body.is_err() {
            // It may be huge, and only its envelope is needed now.
            delivery.bytes.clear();
        }
        let mut incoming = self.incoming(delivery, envelope, urgency);
        let span = tracing::debug_span!("request", id = incoming.origin.request_id, op = tracing::field::Empty);
        let working = self.dispatcher.work(&mut incoming, body).instrument(span.clone());
        let reply = match AssertUnwindSafe(working).catch_unwind().await {
            Ok(Ok(Some(reply))) => reply,
            // Another node replies.
            Ok(Ok(None)) => return,
            Ok(Err(error)) => incoming.reply(Err(error)),
            Err(_) => incoming.reply(Err(own_fault())),
        };
        self.reply(incoming, self.dispatcher.redacted(reply)).instrument(span).await;
    }

    fn incoming(&self, delivery: Delivery, mut envelope: Envelope, urgency: Urgency) -> Incoming {
        let keep_as = delivery.direct.as_ref().and_then(|direct| direct.keep_as.clone());
        let response = delivery.response_topic.clone().map(|topic| Route::new(topic, delivery.correlation.clone()));
        let route = envelope.route(self.outbox.topics(), response).filter(|_| keep_as.is_none());
        envelope.message_id = envelope.message_id.or(keep_as);
        let not_yet_known = Caller { id: String::new(), role: Role::Caller };
        let span = Some(TracePlace::of_request(envelope.traceparent.as_deref()));
        let origin = Origin { span, ..Origin::new(not_yet_known, &envelope, route) };
        Incoming::new(delivery, envelope, origin, urgency)
    }

    async fn reply(&self, mut incoming: Incoming, reply: Reply) {
        let origin = &incoming.origin;
        if !incoming.forwarded {
            self.accounts.write(Finished {
                origin,
                call: incoming.call.as_ref(),
                request: incoming.request.as_ref(),
                outcome: &reply.clone().into_outcome(),
                took: incoming.began.elapsed(),
                replayed: incoming.replayed,
                is_step: false,
            });
        }
        let started = incoming.started_run.then(|| reply.clone().read::<Run>().ok()).flatten();
        let kind = ReplyKind::Response { replayed: incoming.replayed };
        match incoming.delivery.direct.take() {
            Some(direct) if direct.keep_as.is_some() => {
                self.outbox.keep(&origin.caller.id, self.outbox.wrap_reply(origin, kind, &reply), KeptStatus::Kept);
            }
            Some(direct) => drop(direct.reply.send(reply)),
            None => self.outbox.reply(origin, kind, &reply, incoming.urgency).await,
        }
        if let Some(run) = started.filter(|run| !run.status.is_over()) {
            self.runs.report_from(run);
        }
    }
}
