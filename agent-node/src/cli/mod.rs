//! The command line. Most commands are ordinary clients of the bus.

mod audit;
mod autostart;
mod call;
mod chores;
mod commands;
mod control;
mod doctor;
mod flags;
mod following;
mod gates;
mod lists;
mod logging;
mod print;
mod reach;
mod results;
mod run;
mod serve;
mod stored;

pub use commands::command_line;
pub use flags::MakeLauncher;
