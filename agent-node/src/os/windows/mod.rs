//! Windows.

mod autostart;
mod control;
mod files;
mod machine;
mod signals;

pub use autostart::{start_at_login, stop_starting_at_login};
pub use control::{ControlListener, connect_to_control};
pub use files::{
    PRESENCE_LOCK, create_private_file, create_private_folder, for_long_names, line_of_misread_path, name_draft,
    new_file_in, rename,
};
pub use machine::{SHELL_PASSES_JSON, boot_id, chinese_font, is_root, quoted};
pub use signals::{ReloadSignal, interrupted, survive_file_size_limit};
