//! Starts a command when the person logs in. It is no service, since a USB key's prompt must show on their desktop.

use anyhow::ensure;
use windows_registry::CURRENT_USER;

const RUN_KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";
const NAME: &str = "agent-node";
/// Windows ignores a longer command there.
const MAX_COMMAND_CHARS: usize = 260;

/// `words` are the program and its arguments. Returns where that has been noted.
pub fn start_at_login(words: &[String]) -> anyhow::Result<String> {
    let quoted: Vec<String> = words.iter().map(|word| quoted_argument(word)).collect();
    let command = quoted.join(" ");
    ensure!(
        command.encode_utf16().count() < MAX_COMMAND_CHARS,
        "Windows starts no command of {MAX_COMMAND_CHARS} characters or more at login; \
         put the flags into a settings file, and pass only --config"
    );
    CURRENT_USER.create(RUN_KEY)?.set_string(NAME, command)?;
    Ok(format!(r"HKEY_CURRENT_USER\{RUN_KEY}"))
}

pub fn stop_starting_at_login() -> anyhow::Result<()> {
    let key = CURRENT_USER.create(RUN_KEY)?;
    if key.get_type(NAME).is_ok() {
        key.remove_value(NAME)?;
    }
    Ok(())
}

/// A backslash is doubled only where it stands before a quote, which may be the closing one.
fn quoted_argument(word: &str) -> String {
    let mut quoted = String::from('"');
    let mut backslashes = 0;
    for character in word.chars() {
        if character == '"' {
            quoted.push_str(&"\\".repeat(backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        quoted.push(character);
    }
    quoted + &"\\".repeat(backslashes) + "\""
}

#[cfg(test)]
mod tests {
    use super::quoted_argument;

    #[test]
    fn a_word_stays_one_word() {
        assert_eq!(quoted_argument(r"D:\tax files\"), r#""D:\tax files\\""#);
        assert_eq!(quoted_argument(r#"a\"b"#), r#""a\\\"b""#);
    }
}
