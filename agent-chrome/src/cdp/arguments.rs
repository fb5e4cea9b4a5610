//! A browser's command line.

use super::os;
use crate::options::Options;
use agent_spi::driver::Launch;
use std::path::Path;

/// A proxy whose name never resolves, for whatever must have no network.
pub const NO_PROXY: &str = "socks5://closed.invalid:1";

/// The height of a real window's tabs and address bar.
const TOOLBAR_HEIGHT: u32 = 90;

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--site-per-process",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    // An error page would load itself again.
    "--disable-auto-reload",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-back-forward-cache",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-popup-blocking",
    "--disable-quic",
    "--disable-search-engine-choice-screen",
    "--disable-smooth-scrolling",
    "--disable-sync",
    // Saves a process, and a hop in every request.
    "--enable-features=NetworkServiceInProcess2",
    // The first makes each task after an input wait for a frame, the second builds a new widget for each page, and the
    // third retries http pages as https.
    "--disable-features=DeferRendererTasksAfterInput,RenderDocument,HttpsUpgrades,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PaintHolding",
    // The proxy resolves names, so the browser has no reason to; a lookup would be a way out.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--proxy-bypass-list=<-loopback>",
    // WebRTC sends UDP round any proxy unless both of these are set.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/// The session's own locale, or else that of all sessions.
pub fn locale<'a>(options: &'a Options, launch: &'a Launch) -> Option<&'a str> {
    launch.locale.as_deref().or(options.locale.as_deref())
}

pub fn command_line(options: &Options, launch: &Launch, user_data: &Path) -> Vec<String> {
    let mut args: Vec<String> = FLAGS.iter().chain(os::FLAGS).map(ToString::to_string).collect();
    args.push(format!("--proxy-server={NO_PROXY}"));
    args.push(format!("--user-data-dir={}", user_data.display()));
    let toolbar = if launch.headed { TOOLBAR_HEIGHT } else { 0 };
    args.push(format!("--window-size={},{}", launch.viewport.width, launch.viewport.height.saturating_add(toolbar)));
    if !launch.headed {
        args.extend(["--headless", "--disable-gpu", "--hide-scrollbars"].map(String::from));
    }
    if os::is_root() || !options.sandbox {
        args.push("--no-sandbox".into());
    }
    if launch.block_images {
        args.push("--blink-settings=imagesEnabled=false".into());
    }
    if let Some(locale) = locale(options, launch) {
        args.push(format!("--lang={locale}"));
        args.push(format!("--accept-lang={locale}"));
    }
    if let Some(user_agent) = &options.user_agent {
        args.push(format!("--user-agent={user_agent}"));
    }
    args.extend_from_slice(&options.args);
    // Its log would hold what pages print.
    args.push("--log-level=3".into());
    args
}
