//! What the policy lets through, and what it stops.

mod http;
mod limits;
mod network;
mod redaction;
mod rule_table;
mod rules;
