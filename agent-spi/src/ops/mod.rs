//! One struct an op. It is the single source of the op's validation, its schema and its reference entry.

#[macro_use]
mod declare;

mod act;
mod human;
mod ledger;
mod look;
mod node;
mod run;
mod session;
mod stored;
mod table;

pub use act::*;
pub use declare::Params;
pub use human::*;
pub use ledger::*;
pub use look::*;
pub use node::*;
pub use run::*;
pub use session::*;
pub use stored::*;
pub use table::*;
