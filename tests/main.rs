//! The built program, against a real broker and a real browser. `scripts/test` installs what these need.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod acting;
mod approvals;
mod approved_steps;
mod brokers;
mod day;
mod disk;
mod docs;
mod faults;
mod files;
mod fleet;
mod flows;
mod gates;
mod harness;
mod hiring;
mod http;
mod layers;
mod libraries;
mod limits;
mod looking;
mod miniwob;
mod network;
mod order;
mod pagers;
mod person;
mod redaction;
mod reference;
mod requests;
mod rule_table;
mod rules;
mod sent_once;
mod serving;
mod stored;
mod tables;
mod traces;
mod truth;
