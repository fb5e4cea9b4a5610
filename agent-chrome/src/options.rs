//! What holds for every browser that the driver starts.

use std::path::PathBuf;

/// How browsers are started. Begin with `Options::default()`, and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The browser to run. Without it, one is looked for.
    pub program: Option<PathBuf>,
    /// The language of a session that names none, such as `zh-CN`.
    pub locale: Option<String>,
    /// The time zone that pages see, such as `Asia/Shanghai`.
    pub time_zone: Option<String>,
    /// Replaces the browser's own `User-Agent`.
    pub user_agent: Option<String>,
    /// Whether the browser runs in its sandbox. It never does as root, where it cannot.
    pub sandbox: bool,
    /// More arguments for the browser.
    pub args: Vec<String>,
    /// Certificate authorities to trust.
    pub ca_files: Vec<PathBuf>,
    /// Whether the adapters for particular libraries are used. Without them, only the general readers are.
    pub adapters: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            program: None,
            locale: None,
            time_zone: None,
            user_agent: None,
            sandbox: true,
            args: Vec::new(),
            ca_files: Vec::new(),
            adapters: true,
        }
    }
}
