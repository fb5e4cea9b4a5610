//! Drives a real browser through the traits, with no node and no network, to see what it asks of its guard.

mod forms;
mod harness;
mod parts;
mod reading;
mod traces;
