//! Makes a browser trust private certificate authorities.

use agent_spi::{ErrorCode, Result};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::process::Command;

/// Where Chromium on Linux looks for its certificates, under the home folder. It prefers the first.
const STORES: [&str; 2] = [".pki/nssdb", ".local/share/pki/nssdb"];
const STORE_FILES: [&str; 3] = ["cert9.db", "key4.db", "pkcs11.txt"];
const BEGIN: &str = "-----BEGIN CERTIFICATE-----";

/// Gives `browser` a `home` whose store has the user's own certificates, and trusts those in `files`.
pub async fn trust_authorities(browser: &mut Command, files: &[PathBuf], home: &Path) -> Result<()> {
    let store = home.join(STORES[0]);
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&store)?;
    copy_own_store(&store)?;
    let single = store.join("next-certificate");
    for (file_number, file) in files.iter().enumerate() {
        for (number, certificate) in certificates_in(file)?.into_iter().enumerate() {
            std::fs::write(&single, certificate)?;
            add_to_store(&store, &format!("agent-node-{file_number}-{number}"), &single, file).await?;
        }
    }
    let own_display = std::env::home_dir().map(|own| own.join(".Xauthority")).filter(|file| file.exists());
    if let Some(file) = own_display.filter(|_| std::env::var_os("XAUTHORITY").is_none()) {
        browser.env("XAUTHORITY", file);
    }
    browser.env("HOME", home);
    Ok(())
}

/// The user's store is never written to. Its copy has their client certificates, and the drivers of their tokens.
fn copy_own_store(to: &Path) -> Result<()> {
    let Some(home) = std::env::home_dir() else { return Ok(()) };
    let Some(own) = STORES.map(|store| home.join(store)).into_iter().find(|own| own.is_dir()) else { return Ok(()) };
    for name in STORE_FILES.into_iter().filter(|name| own.join(name).exists()) {
        std::fs::copy(own.join(name), to.join(name))?;
    }
    Ok(())
}

/// `certutil` takes only the first of a bundle. A file that is not PEM is one certificate.
fn certificates_in(file: &Path) -> Result<Vec<Vec<u8>>> {
    let bytes = std::fs::read(file).map_err(|cause| {
        ErrorCode::BrowserUnavailable.because(format!("{} could not be trusted: {cause}", file.display()))
    })?;
    let text = String::from_utf8_lossy(&bytes);
    let blocks: Vec<_> = text.split(BEGIN).skip(1).map(|block| format!("{BEGIN}{block}").into_bytes()).collect();
    Ok(if blocks.is_empty() { vec![bytes] } else { blocks })
}

async fn add_to_store(store: &Path, name: &str, certificate: &Path, file: &Path) -> Result<()> {
    let mut certutil = Command::new("certutil");
    // It is trusted as an authority, and as a server's own: an appliance signs its certificate itself.
    certutil.args(["-A", "-t", "CP,,", "-n", name]);
    certutil.arg("-d").arg(format!("sql:{}", store.display()));
    certutil.arg("-i").arg(certificate);
    // Without this, a store that has a password would be asked for it at the terminal.
    certutil.args(["-f", "/dev/null"]);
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
