//! The ways in. Each translates to a [`Delivery`](crate::inbox::Delivery) or a bus request, and does nothing else.

pub mod a2a;
mod access;
mod catalogue;
pub mod http;
pub mod mcp;
pub mod mqtt;
