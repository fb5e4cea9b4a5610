//! The page engine's source.

/// Installs the engine as `agentNode`, or tells the one that is there that its document has begun.
pub const SCRIPT: &str = include_str!("../../page/dist/engine.js");
