//! What a gate's link gives: its page, the live view, and the steps that are recorded there.

pub mod audience;
pub mod ending;
pub mod lesson_pages;
pub mod live;
pub mod page;
