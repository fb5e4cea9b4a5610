//! Who hosts which agent: the directory in memory, and the roster on disk that refills it after a restart.

mod directory;
mod roster;

pub use agent_spi::{Agent, NodeRecord, Status};
pub use directory::Directory;
pub use roster::{Roster, RosterError};
