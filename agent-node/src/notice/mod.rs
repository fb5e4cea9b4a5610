//! All that the node says unasked or on the bus: replies, statuses, and the news of a gate.

mod gates;
mod kept;
mod outbox;
mod webhook;

pub use gates::GateNotices;
pub use kept::KeptRecord;
pub use outbox::{Outbox, Outgoing, Queued, ReplyKind};
pub use webhook::Webhook;
