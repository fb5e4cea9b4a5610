//! What the node needs of a browser, as a few small traits. A driver finds, acts, waits and settles; paging, policy
//! and approvals stay above it.
//!
//! Whatever reaches the page is a [`gesture`], and a driver gets one only inside a [`Permit`].

mod adapter;
pub mod gesture;
mod permit;
mod traits;

pub use adapter::Adapter;
pub use permit::{Asker, Clearance, Guard, Permit};
pub use traits::{Acting, Browser, Finding, Launcher, Logins, Pages, Process, Reading, Tabs, Viewing};
