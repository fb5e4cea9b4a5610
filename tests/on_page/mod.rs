//! What the ops see on a page, and do to it.

mod acting;
mod aftermath;
mod controls;
mod files;
mod given_files;
mod libraries;
mod lists;
mod logins;
mod looking;
mod miniwob;
mod pagers;
mod proofs;
mod tables;
mod truth;
