//! Facts about the machine, the account and its shell.

use anyhow::Context;
use std::path::PathBuf;
use windows_registry::CURRENT_USER;

/// Windows PowerShell drops the double quotes inside a program's argument.
pub const SHELL_PASSES_JSON: bool = false;
/// Windows keeps this key in memory only.
const BOOT_KEY: &str = r"Software\agent-node-boot";
const CHINESE_FONTS: [(&str, &str); 2] = [("msyh.ttc", "Microsoft YaHei"), ("simsun.ttc", "SimSun")];

/// The browser's sandbox works for an administrator too.
pub fn is_root() -> bool {
    false
}

/// A word that is another after each start of the machine, and after the account has logged out.
pub fn boot_id() -> std::io::Result<String> {
    let key = CURRENT_USER.options().read().write().create().volatile().open(BOOT_KEY)?;
    if key.get_string("id").is_err() {
        key.set_string("id", uuid::Uuid::new_v4().to_string())?;
    }
    Ok(key.get_string("id")?)
}

/// The name of a font that has Chinese.
pub fn chinese_font() -> anyhow::Result<String> {
    let fonts = PathBuf::from(std::env::var_os("SystemRoot").unwrap_or_default()).join("Fonts");
    let found = CHINESE_FONTS.into_iter().find(|(file, _)| fonts.join(file).exists());
    let (_, name) = found.context("add Chinese (Simplified) in the language settings of Windows")?;
    Ok(name.into())
}

/// `text` as one word, to be pasted into PowerShell.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
