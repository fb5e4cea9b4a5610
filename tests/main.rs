//! The built program, against a real broker and a real browser. `scripts/test` installs what these need.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod boundaries;
mod docs;
mod harness;
mod hiring;
mod layers;
mod on_page;
mod operating;
mod people;
mod reference;
mod running;
