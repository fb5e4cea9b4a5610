//! A small tax portal with made-up data: a login that needs a person, paged invoices with PDFs, and a form for expenses.

mod expenses;
mod invoices;
mod listing;
mod logins;
mod page;
mod server;

pub use invoices::invoices;
pub use logins::Codes;
pub use server::{Portal, start};
