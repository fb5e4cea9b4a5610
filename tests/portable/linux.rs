//! A snap is played by a script that looks like Ubuntu's `chromium-browser`, and runs the real browser instead.

use crate::harness::Place;
use std::fs;
use std::os::unix::fs::PermissionsExt;

const AS_SNAP: &str = "exec /snap/bin/chromium \"$@\"";

/// Makes `bin/NAME` run the real browser, and end with `never_run`.
fn install(place: &Place, name: &str, never_run: &str) {
    let names = ["chromium-headless-shell", "google-chrome", "chromium"];
    let real = names.into_iter().find_map(|name| which::which(name).ok()).unwrap();
    let path = std::env::var("PATH").unwrap();
    let script = place.path("bin").join(name);
    fs::create_dir_all(place.path("bin")).unwrap();
    fs::write(&script, format!("#!/bin/sh\nPATH='{path}' exec {} \"$@\"\n{never_run}\n", real.display())).unwrap();
    fs::set_permissions(script, PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_browser_that_is_not_confined_is_preferred() {
    let mut place = Place::new("");
    install(&place, "chromium", AS_SNAP);
    install(&place, "microsoft-edge", "");
    place.env.push(("PATH", place.path("bin")));
    let found = place.run(&["doctor"]).printed;
    assert!(found.contains("bin/microsoft-edge starts"), "{found}");
}

#[test]
fn a_snap_is_used_only_with_a_data_folder_that_it_reaches() {
    let mut place = Place::new("browser.program = 'bin/chromium-browser'");
    install(&place, "chromium-browser", AS_SNAP);
    place.env.push(("HOME", place.path("home")));
    let refused = place.run(&["doctor", "--data-dir", "home/.local/share/agent-node"]);
    refused.fails_with("is a snap, which cannot reach the data folder");
    refused.fails_with("apt install ./google-chrome-stable");
    refused.fails_with("home/snap/chromium/common/agent-node");
    let found = place.run(&["doctor", "--data-dir", "home/snap/chromium/common/agent-node"]).printed;
    assert!(found.contains("chromium-browser starts"), "{found}");

    let _node = place.serve();
    place.run(&["call", "open"]).fails_with("is a snap, which cannot reach the data folder");
}

#[test]
fn autostart_notes_the_flags_with_whole_paths_and_takes_them_back() {
    let mut place = Place::new("");
    place.env.push(("XDG_CONFIG_HOME", place.path("config")));
    let entry = place.path("config/autostart/agent-node.desktop");
    place.run(&["autostart", "on", "--config", "none.toml"]).fails_with("cannot be read");
    assert!(!entry.exists());
    place.run(&["autostart", "on", "--allow", "portal.example"]).succeeds_with("agent-node.desktop");
    let (config, data) = (place.path("node.toml"), place.path("data"));
    let wanted = format!(r#""--config={}" "--data-dir={}" "--allow=portal.example""#, config.display(), data.display());
    assert!(fs::read_to_string(&entry).unwrap().contains(&wanted));
    for _ in 0..2 {
        place.run(&["autostart", "off"]).succeeds_with("no longer");
    }
    place.env.push(("AGENT_NODE_LOG__LEVEL", "warn".into()));
    place.run(&["autostart", "on"]).fails_with("AGENT_NODE_LOG__LEVEL");
    assert!(!entry.exists());
}
