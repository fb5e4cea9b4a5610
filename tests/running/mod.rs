//! Flows, their loops and their schedules.

mod chores;
mod flows;
mod loops;
mod schedules;
