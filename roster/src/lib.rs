//! Who hosts which agent: the directory in memory, and the roster on disk that refills it after a restart.

mod directory;
mod record;
mod roster;

pub use directory::Directory;
pub use record::{Agent, NodeRecord, Status};
pub use roster::{Roster, RosterError};
