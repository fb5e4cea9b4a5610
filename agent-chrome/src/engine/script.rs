//! The page engine's source.

/// Installs the engine as `agentNode`, or tells the one that is there that its document has begun.
pub const SCRIPT: &str = include_str!("../../page/dist/engine.js");

/// Runs in the page's own world: it tells of timers and of printing, and stands in for the file-system pickers.
pub const REPORTER: &str = include_str!("../../page/dist/reporter.js");
