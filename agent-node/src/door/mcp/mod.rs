//! An MCP server, on stdio and over streamable HTTP: the ops and the stored flows as tools.

mod calls;
mod http;
mod leftovers;
mod presenting;
mod progress;
mod server;
mod sessions;
mod stdio;
mod tools;

pub use http::routes;
pub use stdio::serve;
