//! Windows.

mod environment;
mod group;
mod installed;
mod memory;
mod pipe;

pub use environment::{FLAGS, can_show_windows, is_root, path_for_browser, set_variables, trust_authorities};
pub use group::{ProcessGroup, end_leftovers};
pub use installed::{check_reach, how_to_allow_sandbox, how_to_install, installed_browsers, is_confined};
pub use pipe::{Pipe, PipeReader, PipeWriter};
