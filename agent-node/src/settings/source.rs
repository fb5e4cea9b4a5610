//! Where settings come from: flags beat variables, which beat the file.

use super::sections::Settings;
use crate::os;
use agent_spi::did_you_mean;
use anyhow::{Context, anyhow};
use figment::providers::{Env, Format, Serialized, Toml};
use figment::{Figment, error::Kind, value::Value};
use std::path::PathBuf;

const PREFIX: &str = "AGENT_NODE_";

/// Where settings are read from. It is kept, so that they can be read again.
#[derive(Clone, Default)]
pub struct Source {
    pub file: Option<PathBuf>,
    /// Dotted keys with their values.
    pub flags: Vec<(&'static str, serde_json::Value)>,
}

impl Source {
    pub fn load(&self) -> anyhow::Result<Settings> {
        let mut figment = Figment::new();
        if let Some(file) = &self.file {
            let bytes =
                std::fs::read(file).with_context(|| format!("the settings file {} cannot be read", file.display()))?;
            // `decode` follows a byte-order mark, so the UTF-16 that PowerShell writes is read too.
            let (text, _, is_misread) = encoding_rs::UTF_8.decode(&bytes);
            anyhow::ensure!(!is_misread, "the settings file {} is not in UTF-8; save it as that", file.display());
            if let Some(line) = os::line_of_misread_path(&text) {
                anyhow::bail!(r"{}, line {line}: write a path in single quotes, as in 'D:\reports'", file.display());
            }
            // The parser's own message quotes the line, which may hold a token.
            if let Err(fault) = text.parse::<toml::Table>() {
                let line = fault.span().and_then(|span| text.get(..span.start)).unwrap_or_default().split('\n').count();
                anyhow::bail!("{}, line {line}: {}", file.display(), fault.message());
            }
            figment = figment.merge(Toml::string(&text));
        }
        // Read as strings: figment would take the token 007 for the number 7.
        for (key, text) in variables().split("__").iter() {
            let is_list = text.starts_with('[') && text.ends_with(']');
            let value = text.parse().ok().filter(|_| is_list).unwrap_or(Value::from(text));
            figment = figment.merge(Serialized::default(key.as_str(), value));
        }
        for (key, value) in &self.flags {
            figment = figment.merge(Serialized::default(key, value));
        }
        let mut settings: Settings = figment.extract_lossy().map_err(explain)?;
        if self.flags.iter().any(|(key, _)| *key == "mqtt.listen") {
            settings.mqtt.broker = None;
        }
        settings.node.data_dir = std::path::absolute(&settings.node.data_dir).context("[node] data_dir is no path")?;
        settings.check()?;
        Ok(settings)
    }
}

fn variables() -> Env {
    Env::prefixed(PREFIX).filter(|key| key.as_str().contains("__"))
}

/// The names of this process's variables that are settings.
pub fn variables_that_set() -> Vec<String> {
    variables().iter().map(|(key, _)| format!("{PREFIX}{}", key.as_str().to_uppercase())).collect()
}

fn explain(error: figment::Error) -> anyhow::Error {
    let key = error.path.join(".");
    match &error.kind {
        Kind::UnknownField(name, known) => {
            anyhow!("unknown setting {key}{}", did_you_mean(name, known.iter().copied()))
        }
        Kind::InvalidType(_, wanted) | Kind::InvalidValue(_, wanted) => {
            let wanted = match wanted.as_str() {
                "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, not negative and not too large",
                other => other,
            };
            anyhow!("the setting {key} must be {wanted}")
        }
        kind => anyhow!("the setting {key} is wrong: {kind}"),
    }
}
