//! What a record is, and where it lies: in the table, in a file of its own, or in memory while the disk is full.

pub mod held;
pub mod record;
pub mod table;
pub mod values;
