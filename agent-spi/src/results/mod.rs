//! What each op returns. A result type is the single source of its schema, in `capabilities` and in the reference.
//!
//! Results can gain fields, so build one from `default()` with the setters that bear its fields' names.

#[macro_use]
mod declare;

mod act;
mod artifact;
mod gate;
mod human;
mod items;
mod list;
mod look;
mod message;
mod node;
mod page;
mod run;
mod session;
mod stored;
mod summary;
mod table;
mod timeline;

pub use act::*;
pub use artifact::*;
pub use declare::Op;
pub use gate::*;
pub use human::*;
pub use items::*;
pub use list::*;
pub use look::*;
pub use message::*;
pub use node::*;
pub use page::*;
pub use run::*;
pub use session::*;
pub use stored::*;
pub use summary::*;
pub use table::*;
pub use timeline::*;
