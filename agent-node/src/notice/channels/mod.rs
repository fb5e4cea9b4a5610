//! Notices to the chat services, mail and webhooks of `[[notify]]`, and A2A's pushes, from a queue that a restart does not lose.

mod channel;
mod chat;
mod courier;
mod mail;
mod news;
mod pace;
mod posting;
mod push;
mod queue;
mod sending;

pub use channel::Channel;
pub use news::News;
pub use push::Push;
pub use queue::Notices;
