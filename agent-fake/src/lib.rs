//! A driver whose browser and site are in memory. It needs no program and no network, and all its waits are on the
//! runtime's clock, so a test can let an hour pass in a millisecond.
//!
//! Describe pages as [`Document`]s, put them on a [`Site`], and start a node with that site as its launcher.
//! [`Site::received`] then tells what has reached it.

mod acting;
mod browser;
mod document;
mod finding;
mod pages;
mod reading;
mod server;
mod site;

pub use document::Document;
pub use site::Site;
