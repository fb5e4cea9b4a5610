//! Notices to the chat services, mail and webhooks of `[[notify]]`, from a queue that a restart does not lose.

mod channel;
mod chat;
mod courier;
mod mail;
mod news;
mod pace;
mod queue;
mod sending;

pub use channel::Channel;
pub use news::News;
pub use queue::Notices;
