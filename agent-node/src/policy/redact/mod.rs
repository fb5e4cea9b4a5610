//! Redacts secrets and personal data from text.

mod echoes;
mod patterns;
mod redactor;
mod typed;

pub use redactor::{Redaction, Redactor};
pub use typed::TypedPasswords;
