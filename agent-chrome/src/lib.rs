//! The Chrome driver of agent-node: the only code that knows the DevTools protocol.
//!
//! [`Chrome`] starts browsers that implement the traits of [`agent_spi::browser`]. What runs inside pages, the engine,
//! is in `page/`.

mod act;
mod browser;
mod cdp;
mod chrome;
mod collecting;
mod engine;
mod find;
mod geometry;
mod input;
mod logins;
mod options;
mod read;
mod state;
mod tabs;
mod tracking;
mod visits;
mod wait;
mod watching;

pub use chrome::Chrome;
pub use options::Options;
