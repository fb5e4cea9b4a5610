//! The ops that take no turn on a page: a struct for each family, which holds what that family needs.

mod auto_confirm;
mod files;
mod human;
mod ledgers;
mod lifecycle;
mod lists;
mod open;
mod own_tab;
mod profiles;
mod roster;
mod status;
mod tables;

pub use auto_confirm::AutoConfirm;
pub use files::Files;
pub use human::Human;
pub use ledgers::LedgerOps;
pub use lifecycle::Lifecycle;
pub use lists::{Lists, items_needed, page_from, page_of};
pub use open::Opener;
pub use profiles::ProfileOps;
pub use roster::RosterOps;
pub use status::NodeStatus;
pub use tables::TableFiles;
