//! A gate as data, and what an answer does to it. Nothing here waits, writes or sends.

mod decide;
mod gist;
mod links;
mod record;

pub use decide::{Effect, TokenCheck, check_answerer, effect_of};
pub use gist::{gist_of, key_facts};
pub use links::GateLinks;
pub use record::{GateRecord, not_found};
