//! Finds frames and elements, and says what they are.

pub mod finder;
pub mod frames;
pub mod inspector;
