//! The console's pages, for a viewer who has signed in.

pub mod chores;
pub mod kept;
pub mod operating;
pub mod overview;
pub mod routes;
pub mod runs;
pub mod shared;
pub mod sources;
pub mod teaching;
pub mod timetable;
