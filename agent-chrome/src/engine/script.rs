//! The page engine's source.

/// Installs the engine as `agentNode`, or tells the one that is there that its document has begun.
pub const SCRIPT: &str = include_str!("../../page/dist/engine.js");

/// Runs in the page's own world, and tells the engine of the timers that the page sets.
pub const TIMER_REPORTER: &str = include_str!("../../page/dist/reporter.js");
