//! The built program, against a real broker and a real browser. `scripts/test` installs what these need.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod acting;
mod day;
mod docs;
mod faults;
mod files;
mod fleet;
mod flows;
mod gates;
mod harness;
mod hiring;
mod http;
mod libraries;
mod limits;
mod looking;
mod miniwob;
mod network;
mod pagers;
mod person;
mod requests;
mod serving;
mod stored;
mod tables;
mod truth;
