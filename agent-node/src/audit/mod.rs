//! What the operator can read afterwards: the audit log, and the metrics.

mod lines;
mod log;
mod metrics;

pub use log::{Audit, AuditKind, AuditRecord, files};
pub use metrics::{Gauges, Metrics};
