//! All that is specific to Linux and other Unix systems.

pub mod descriptors;
pub mod environment;
pub mod group;
pub mod leftovers;
pub mod memory;
mod processes;
pub mod trust;
