//! Makes a flow of what a person has shown. Nothing here has I/O.

mod composing;
mod dates;
mod entry;
mod lesson;
mod login;
mod row_values;
mod templates;

pub use composing::{Draft, Fault};
pub use dates::{Offer, is_dated, likeliest, offers_for};
pub use entry::{EACH, END, EXPECT, Entry, Loop, Preview, Source};
pub use lesson::{Edit, Lesson, SharedLesson};
pub use templates::{HIDDEN_PREFIX, hidden_input, is_hidden_input, make_literal};
