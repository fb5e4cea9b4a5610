//! Starts a command when the person logs in to their desktop, by a file in its autostart folder.

use anyhow::Context;
use std::{fs, io, path::PathBuf};

fn entry() -> anyhow::Result<PathBuf> {
    Ok(dirs::config_dir().context("this account has no home folder")?.join("autostart/agent-node.desktop"))
}

/// `words` are the program and its arguments. Returns where that has been noted.
pub fn start_at_login(words: &[String]) -> anyhow::Result<String> {
    let entry = entry()?;
    let command: Vec<String> = words.iter().map(|word| quoted_for_exec(word)).collect();
    let text = format!("[Desktop Entry]\nType=Application\nName=agent-node\nExec={}\n", command.join(" "));
    fs::create_dir_all(entry.with_file_name(""))?;
    fs::write(&entry, text).with_context(|| format!("{} cannot be written", entry.display()))?;
    Ok(entry.display().to_string())
}

pub fn stop_starting_at_login() -> anyhow::Result<()> {
    match fs::remove_file(entry()?) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause.into()),
        _ => Ok(()),
    }
}

/// The Desktop Entry Specification escapes twice: once for the argument, and once for the value that holds it.
fn quoted_for_exec(word: &str) -> String {
    let mut argument = String::new();
    for character in word.chars() {
        match character {
            '"' | '`' | '$' | '\\' => argument.push('\\'),
            '%' => argument.push('%'),
            _ => {}
        }
        argument.push(character);
    }
    let value = argument.replace('\\', r"\\").replace('\n', r"\n");
    format!("\"{value}\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_stays_one_word_and_on_its_line() {
        assert_eq!(super::quoted_for_exec("a b$c%d\\e\nf"), r#""a b\\$c%%d\\\\e\nf""#);
    }
}
