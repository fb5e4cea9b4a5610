//! The built program, against a real broker and a real browser. `scripts/test` installs what these need.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod acting;
mod files;
mod harness;
mod libraries;
mod looking;
mod tables;
