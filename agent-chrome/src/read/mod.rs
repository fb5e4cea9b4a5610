//! Reads a page as text, as tables and as pictures.

pub mod pictures;
pub mod tables;
pub mod text;
