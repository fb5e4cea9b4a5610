//! Reads a page as text, as tables and as pictures.

pub mod pictures;
pub mod refusals;
pub mod responses;
pub mod source;
pub mod table_choice;
pub mod tables;
pub mod text;
