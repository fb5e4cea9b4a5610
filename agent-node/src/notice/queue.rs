//! The messages that wait for the broker.

use crate::inbox::Hop;
use bytes::Bytes;
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

/// A lane holds this many messages, a large one counting once for each [`SLOT_BYTES`].
const SLOTS: usize = 4096;
const SLOT_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Urgency {
    #[default]
    Ordinary,
    /// A veto, its reply, or the news of a gate.
    Urgent,
}

/// What is done if the broker will not take a message.
#[derive(Default)]
pub enum IfRefused {
    #[default]
    Drop,
    /// It is a reply, and is kept for this caller.
    KeepFor(String),
    /// It is a gate's notification, and goes without its picture.
    LeaveOutPicture,
}

/// A message for the broker.
#[derive(Default)]
pub struct Outgoing {
    pub topic: String,
    pub payload: Bytes,
    pub retain: bool,
    pub correlation: Option<Vec<u8>>,
    /// These two are set on a request that is passed to another node.
    pub hop: Option<Hop>,
    pub response_topic: Option<String>,
    pub urgency: Urgency,
    pub if_refused: IfRefused,
    /// Told once the broker has it.
    pub delivered: Option<oneshot::Sender<()>>,
}

impl Outgoing {
    pub fn new(topic: String, payload: impl Into<Bytes>) -> Self {
        Self { topic, payload: payload.into(), ..Self::default() }
    }
}

/// A message with its room in the queue, which is free again once the broker has it.
pub struct Queued {
    pub outgoing: Outgoing,
    _room: OwnedSemaphorePermit,
}

/// Where the messages of one urgency are put in.
pub(super) struct Lane {
    sender: mpsc::Sender<Queued>,
    slots: Arc<Semaphore>,
}

impl Lane {
    fn new() -> (Self, mpsc::Receiver<Queued>) {
        let (sender, receiver) = mpsc::channel(SLOTS);
        (Self { sender, slots: Arc::new(Semaphore::new(SLOTS)) }, receiver)
    }

    /// Waits for room. False if the node has stopped.
    pub async fn put(&self, outgoing: Outgoing) -> bool {
        let slots = (1 + outgoing.payload.len() / SLOT_BYTES).min(SLOTS) as u32;
        let Ok(room) = self.slots.clone().acquire_many_owned(slots).await else { return false };
        self.sender.try_send(Queued { outgoing, _room: room }).is_ok()
    }
}

/// Where they are taken out.
pub struct Queue {
    urgent: mpsc::Receiver<Queued>,
    ordinary: mpsc::Receiver<Queued>,
}

impl Queue {
    /// Also returns the urgent lane, and the ordinary one.
    pub(super) fn new() -> (Self, Lane, Lane) {
        let (urgent_lane, urgent) = Lane::new();
        let (ordinary_lane, ordinary) = Lane::new();
        (Self { urgent, ordinary }, urgent_lane, ordinary_lane)
    }

    pub async fn next(&mut self) -> Option<Queued> {
        tokio::select! {
            biased;
            Some(urgent) = self.urgent.recv() => Some(urgent),
            ordinary = self.ordinary.recv() => ordinary,
        }
    }
}
