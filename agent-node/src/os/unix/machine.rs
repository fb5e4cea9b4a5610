//! Facts about the machine, the account and its shell.

use anyhow::Context;

/// JSON in single quotes reaches a program as it is.
pub const SHELL_PASSES_JSON: bool = true;

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A word that is another after each start of the machine.
pub fn boot_id() -> std::io::Result<String> {
    let id = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    Ok(id.trim().into())
}

/// The name of a font that has Chinese.
pub fn chinese_font() -> anyhow::Result<String> {
    let advice = "on Debian or Ubuntu: apt install fonts-noto-cjk";
    let listed = std::process::Command::new("fc-list").args([":lang=zh", "family"]).output().context(advice)?;
    Ok(String::from_utf8_lossy(&listed.stdout).lines().min().context(advice)?.into())
}

/// `text` as one word, to be pasted into a shell.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
