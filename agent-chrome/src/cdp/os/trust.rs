//! Makes a browser trust private certificate authorities.

use agent_spi::{ErrorCode, Result};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::process::Command;

/// Chromium on Linux looks for a trust store under its home, so `browser` gets a `home` with one that holds `files`.
pub async fn trust_authorities(browser: &mut Command, files: &[PathBuf], home: &Path) -> Result<()> {
    let store = home.join(".pki/nssdb");
    std::fs::create_dir_all(&store)?;
    for (index, file) in files.iter().enumerate() {
        add_to_store(&store, &format!("ca-{index}"), file).await?;
    }
    browser.env("HOME", home);
    Ok(())
}

async fn add_to_store(store: &Path, name: &str, file: &Path) -> Result<()> {
    let mut certutil = Command::new("certutil");
    certutil.args(["-A", "-t", "C,,", "-n", name]);
    certutil.arg("-d").arg(format!("sql:{}", store.display()));
    certutil.arg("-i").arg(file);
    let message = match certutil.stdin(Stdio::null()).output().await {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => {
            let why = String::from_utf8_lossy(&output.stderr);
            format!("{} could not be trusted: {}", file.display(), why.trim())
        }
        Err(cause) => format!("[browser] ca_files needs certutil (apt install libnss3-tools): {cause}"),
    };
    Err(ErrorCode::BrowserUnavailable.because(message))
}
