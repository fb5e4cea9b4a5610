//! The built program on any system, with the browser that it finds. These tests need no other tool.
//!
//! `AGENT_NODE_PROGRAM` names an installed program to try in place of the one that Cargo has built.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod files;
mod harness;
#[cfg(target_os = "linux")]
mod linux;
mod serving;
