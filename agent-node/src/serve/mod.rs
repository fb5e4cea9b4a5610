//! Puts a node together, starts it in order, and shuts it down. Only this folder sees all the parts.

mod doors;
mod mender;
mod migrate;
mod node;
mod parts;
#[cfg(test)]
mod scenarios;
mod upkeep;

pub use node::{Node, operator_token};
