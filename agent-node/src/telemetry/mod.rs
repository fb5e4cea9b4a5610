//! OpenTelemetry traces. A span is made when its work has ended, from the ids and times that are stored with that work,
//! so a run and its gates stay in one trace across a restart.

mod export;
mod place;

pub use export::{Span, Traces};
pub use place::TracePlace;
