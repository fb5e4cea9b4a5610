//! All that the node says unasked or on the bus: replies, statuses, and the news of a gate.

mod channels;
mod gates;
mod kept;
mod outbox;
mod queue;
mod webhook;

pub use channels::{Channel, News, Notices, Push};
pub use gates::GateNotices;
pub use kept::KeptRecord;
pub use outbox::{Outbox, ReplyKind};
pub use queue::{Outgoing, Queue, Queued, Urgency};
pub use webhook::Webhook;
