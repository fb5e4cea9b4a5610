//! Turns the browser's events into changes of its state.

mod clock;
pub mod contexts;
pub mod dialogs;
pub mod documents;
pub mod downloads;
pub mod file_names;
pub mod loading;
pub mod login_prompts;
pub mod person;
pub mod pump;
pub mod requests;
pub mod targets;
mod traffic;
