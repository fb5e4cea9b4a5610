//! A run's timeline: what each step was aimed at, how it went, and how the page looked.

mod camera;
mod entries;
mod writer;

pub use entries::{lengths_of, picture_of, remove_timeline, timeline_of};
pub use writer::{Begun, PICTURE_NAME, TimelineWriter};
