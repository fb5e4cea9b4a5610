//! Knows a browser that is a snap or a Flatpak, and which folders such a browser can reach.
//!
//! It has a `/tmp` of its own, so in a folder out of its reach it may even start, and then lose every download.

use super::installed::CHROME_FOR_UBUNTU;
use crate::options::Options;
use agent_spi::{ErrorCode, Result};
use regex::Regex;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A larger file is a program, and no launch script.
const MAX_SCRIPT_BYTES: u64 = 64 << 10;

static SNAP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(?:^/.*/snap/bin/|^/snap/bin/|\bexec +/snap/bin/)([\w-]+)").expect("it is fixed")
});
static FLATPAK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bflatpak run\b.* (\w+(?:\.[\w-]+){2,})").expect("it is fixed"));

#[derive(Debug, PartialEq)]
enum Confinement {
    /// With the snap's name.
    Snap(String),
    /// With the application's id.
    Flatpak(String),
}

impl Confinement {
    /// Ubuntu's `chromium-browser` is a script that runs the snap, and a Flatpak's launcher is a script too.
    fn of(program: &Path) -> Option<Self> {
        let is_small = fs::metadata(program).is_ok_and(|file| file.len() <= MAX_SCRIPT_BYTES);
        let script = if is_small { fs::read_to_string(program).unwrap_or_default() } else { String::new() };
        let link = fs::read_link(program).unwrap_or_default();
        Self::told_by(&format!("{}\n{}\n{script}", program.display(), link.display()))
    }

    fn told_by(paths_and_script: &str) -> Option<Self> {
        if let Some(found) = SNAP.captures(paths_and_script) {
            return Some(Self::Snap(found[1].into()));
        }
        FLATPAK.captures(paths_and_script).map(|found| Self::Flatpak(found[1].into()))
    }

    /// The folder that it can always write, and that an upgrade does not move.
    fn own_folder(&self, home: &Path) -> PathBuf {
        match self {
            Self::Snap(name) => home.join("snap").join(name).join("common"),
            Self::Flatpak(id) => home.join(".var/app").join(id),
        }
    }

    fn reaches(&self, folder: &Path, home: &Path) -> bool {
        if folder.starts_with(self.own_folder(home)) {
            return true;
        }
        match self {
            // Its `home` interface opens all but the home folder's hidden entries, and the folders of other snaps.
            Self::Snap(_) => folder
                .strip_prefix(home)
                .is_ok_and(|inside| !inside.starts_with("snap") && !inside.to_string_lossy().starts_with('.')),
            Self::Flatpak(_) => false,
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Snap(_) => "snap",
            Self::Flatpak(_) => "Flatpak",
        }
    }
}

pub fn is_confined(program: &Path) -> bool {
    Confinement::of(program).is_some()
}

/// Fails if `program` is confined, and could not work in `folder` as `options` ask.
pub fn check_reach(program: &Path, folder: &Path, options: &Options) -> Result<()> {
    let Some(confinement) = Confinement::of(program) else { return Ok(()) };
    let refuse = |fault: String, or_else: String| {
        let (program, kind) = (program.display(), confinement.kind());
        Err(ErrorCode::BrowserUnavailable.because(format!(
            "{program} is a {kind}, which {fault}; install a browser that is not confined \
             (on Ubuntu: {CHROME_FOR_UBUNTU}), or {or_else}"
        )))
    };
    let home = std::env::home_dir().unwrap_or_default();
    let home = fs::canonicalize(&home).unwrap_or(home);
    // Whoever names a Flatpak may have opened other folders to it, with `flatpak override`.
    let is_vouched_for = options.program.is_some() && matches!(confinement, Confinement::Flatpak(_));
    if !is_vouched_for && !confinement.reaches(&fs::canonicalize(folder)?, &home) {
        let reachable = confinement.own_folder(&home).join("agent-node");
        return refuse("cannot reach the data folder".into(), format!("pass --data-dir {}", reachable.display()));
    }
    if !is_vouched_for && !options.ca_files.is_empty() {
        return refuse("has a certificate store of its own".into(), "do without [browser] ca_files".into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_confined_browser_is_known_by_its_place_or_its_script() {
        let snap = || Some(Confinement::Snap("chromium".into()));
        let cases = [
            ("/snap/bin/chromium\n/usr/bin/snap\n", snap()),
            ("/usr/local/bin/chrome\n/var/lib/snapd/snap/bin/chromium\n", snap()),
            ("/usr/bin/chromium-browser\n\n#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n", snap()),
            (
                "/x/bin/c\n\n#!/bin/sh\nexec /usr/bin/flatpak run --branch=stable --arch=x86_64 com.google.Chrome \"$@\"",
                Some(Confinement::Flatpak("com.google.Chrome".into())),
            ),
            ("/usr/bin/chromium\n\n#!/bin/sh\n# Not /snap/bin/chromium.\nexec /usr/lib/chromium/chromium", None),
        ];
        for (text, confinement) in cases {
            assert_eq!(Confinement::told_by(text), confinement, "{text}");
        }
    }

    #[test]
    fn a_snap_reaches_its_own_folder_and_what_is_not_hidden_at_home() {
        let snap = Confinement::Snap("chromium".into());
        let reaches = |folder: &str| snap.reaches(Path::new(folder), Path::new("/home/clerk"));
        assert!(reaches("/home/clerk/snap/chromium/common/agent-node"));
        assert!(reaches("/home/clerk/node/.scratch"));
        for folder in
            ["/home/clerk/.local/share/agent-node", "/home/clerk/snap/firefox/common", "/tmp/a", "/home/clerk2/a"]
        {
            assert!(!reaches(folder), "{folder}");
        }
    }
}
