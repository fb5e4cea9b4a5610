//! Linux, and other Unix systems.

mod confinement;
mod environment;
mod group;
mod installed;
mod leftovers;
mod memory;
mod pipe;
mod processes;
mod trust;

pub use confinement::{check_reach, is_confined};
pub use environment::{FLAGS, can_show_windows, is_root, path_for_browser, set_variables};
pub use group::ProcessGroup;
pub use installed::{how_to_allow_sandbox, how_to_install, installed_browsers};
pub use leftovers::end_leftovers;
pub use pipe::{Pipe, PipeReader, PipeWriter};
pub use trust::trust_authorities;
