//! A file for each kind of gesture.

pub mod aiming;
pub mod checks;
pub mod choices;
pub mod clicks;
pub mod controls;
pub mod dialogs;
pub mod fields;
pub mod filling;
pub mod jobs;
pub mod keyboard;
pub mod mouse;
pub mod native_lists;
pub mod navigation;
pub mod relay;
pub mod scripts;
pub mod scrolling;
pub mod uploads;
