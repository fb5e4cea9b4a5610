//! The HTTP server: its API, its metrics, and the checks that every request passes.

pub mod api;
mod bearer;
pub mod health;
pub mod metrics;
mod openapi;
pub mod ops;
mod refusal;
mod server;

pub use api::status_of;
pub use bearer::{Bearer, TokenCheck};
pub use refusal::{refusal, text_of};
pub use server::serve;
