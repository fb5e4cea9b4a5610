//! Finds, starts, measures and kills a browser's processes.

use crate::options::Options;
use agent_spi::driver::Launch;
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::detection::{DetectionOptions, default_executable};
use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal};
use std::path::{Path, PathBuf};
use std::{fs, os::fd::OwnedFd, process::Stdio};
use tokio::process::{Child, Command};

/// A proxy whose name never resolves, for whatever must have no network.
pub const NO_PROXY: &str = "socks5://closed.invalid:1";

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--site-per-process",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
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
    "--disable-features=DeferRendererTasksAfterInput,RenderDocument,HttpsUpgrades,Translate,MediaRouter,OptimizationHints,PaintHolding",
    // The proxy resolves names, so the browser has no reason to; a lookup would be a way out.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--proxy-bypass-list=<-loopback>",
    // WebRTC sends UDP round any proxy unless both of these are set.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/// Without this, full Chrome shows a PDF in its viewer, where it can be neither read nor saved.
const PREFERENCES: &str = r#"{"plugins":{"always_open_pdf_externally":true},"credentials_enable_service":false}"#;

fn unavailable(message: String) -> Error {
    ErrorCode::BrowserUnavailable.because(message)
}

/// The browser to run. The headless shell starts in half the time and memory, but has no window.
pub fn find(settings: &Options, headed: bool) -> Result<PathBuf> {
    let is_shell = |path: &PathBuf| path.to_string_lossy().replace('_', "-").ends_with("headless-shell");
    if let Some(path) = settings.program.as_ref().filter(|path| !(headed && is_shell(path))) {
        let missing = |_| {
            unavailable(format!(
                "[browser] program is {}, which is no program; install Chromium there, or correct it",
                path.display()
            ))
        };
        return which::which(path).map_err(missing);
    }
    let shell = ["chromium-headless-shell", "chrome-headless-shell"].iter().find_map(|name| which::which(name).ok());
    shell.filter(|_| !headed).or_else(|| default_executable(DetectionOptions::default()).ok()).ok_or_else(|| {
        let package = if headed { "chromium" } else { "chromium-headless-shell" };
        unavailable(format!("no browser was found; install Chromium, Chrome or Edge (on Debian: apt install {package}), or set [browser] program"))
    })
}

/// A browser and its children, as one process group: launch scripts do not always `exec`.
pub struct Process {
    group: Option<Pid>,
    child: tokio::sync::Mutex<Option<Child>>,
    log: PathBuf,
}

impl Process {
    pub async fn start(settings: &Options, launch: &Launch) -> Result<(Self, tokio::net::UnixStream)> {
        let has_display =
            ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some_and(|v| !v.is_empty()));
        if launch.headed && !has_display && cfg!(target_os = "linux") {
            return Err(unavailable(
                "headed needs a display, and the node has none; start it in a desktop session, or with DISPLAY set"
                    .into(),
            ));
        }
        let program = find(settings, launch.headed)?;
        let user_data = launch.folder.join("user-data");
        fs::create_dir_all(user_data.join("Default"))?;
        fs::write(user_data.join("Default/Preferences"), PREFERENCES)?;
        let log = launch.folder.join("browser.log");

        let mut command = Command::new(&program);
        command
            .args(FLAGS)
            .arg(format!("--proxy-server={NO_PROXY}"))
            .arg(format!("--user-data-dir={}", user_data.display()));
        let window_extra = if launch.headed { 90 } else { 0 };
        command.arg(format!("--window-size={},{}", launch.viewport.width, launch.viewport.height + window_extra));
        if !launch.headed {
            command.args(["--headless", "--disable-gpu", "--hide-scrollbars"]);
        }
        if rustix::process::geteuid().is_root() || !settings.sandbox {
            command.arg("--no-sandbox");
        }
        if launch.block_images {
            command.arg("--blink-settings=imagesEnabled=false");
        }
        if let Some(locale) = launch.locale.as_ref().or(settings.locale.as_ref()) {
            command.arg(format!("--lang={locale}")).arg(format!("--accept-lang={locale}"));
        }
        command.args(settings.user_agent.iter().map(|agent| format!("--user-agent={agent}"))).args(&settings.args);
        // A page that broke out of the sandbox must not find the node's secrets in its environment.
        let kept = [
            "PATH",
            "HOME",
            "USER",
            "TMPDIR",
            "TZ",
            "DISPLAY",
            "XAUTHORITY",
            "WAYLAND_",
            "XDG_",
            "DBUS_",
            "LD_",
            "FONTCONFIG_",
            "CHROM",
            "GTK_IM",
            "XMODIFIERS",
        ];
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| kept.iter().any(|k| name.to_string_lossy().starts_with(k))));
        // Under another locale, Chinese download names are lost.
        command.env("LC_ALL", "C.UTF-8").envs(settings.time_zone.iter().map(|zone| ("TZ", zone)));
        if !settings.ca_files.is_empty() {
            trust(&settings.ca_files, &launch.folder).await?;
            command.env("HOME", &launch.folder);
        }

        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        let ends = [(3, theirs.try_clone()?), (4, theirs)];
        let ends = ends.map(|(child_fd, end)| FdMapping { parent_fd: OwnedFd::from(end), child_fd });
        command.fd_mappings(ends.into()).map_err(Error::internal)?;
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(&log)?);
        // Its log would hold what pages print.
        command.arg("--log-level=3");
        let child =
            command.spawn().map_err(|cause| unavailable(format!("{} did not start: {cause}", program.display())))?;
        ours.set_nonblocking(true)?;
        let group = child.id().and_then(|id| Pid::from_raw(id as i32));
        Ok((Self { group, child: Some(child).into(), log }, tokio::net::UnixStream::from_std(ours)?))
    }

    pub async fn kill(&self) {
        let mut child = self.child.lock().await;
        if let Some(mut child) = child.take() {
            self.signal();
            let _ = child.wait().await;
        }
    }

    /// Only while the leader has not been waited for: until then its number cannot be another group's.
    fn signal(&self) {
        if let Some(group) = self.group {
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
    }

    pub fn why_not_started(&self, cause: &str) -> String {
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        if log.contains("sandbox") || log.contains("namespace") {
            return "this system forbids the browser's sandbox; install chromium-sandbox or allow unprivileged user \
                    namespaces, or accept the risk with [browser] sandbox = false"
                .into();
        }
        format!("the browser did not start: {:.400}", log.lines().last().unwrap_or(cause))
    }

    /// The proportional set size of the whole group, where `/proc` tells it.
    pub fn memory(&self) -> Option<u64> {
        let group = self.group?;
        let pids = fs::read_dir("/proc")
            .ok()?
            .filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?));
        let kib = |pid: Pid| {
            // A sandboxed process hides its maps, and tells only its resident size.
            let (file, key) = match fs::read_to_string(format!("/proc/{pid}/smaps_rollup")) {
                Ok(maps) => (maps, "Pss:"),
                Err(_) => (fs::read_to_string(format!("/proc/{pid}/status")).ok()?, "RssAnon:"),
            };
            file.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse::<u64>().ok()
        };
        Some(pids.filter(|pid| group_of(*pid) == Some(group)).filter_map(kib).sum::<u64>() * 1024)
    }
}

/// Read from `/proc`, since rustix's `getpgid` panics on a kernel thread, whose group is 0.
fn group_of(pid: Pid) -> Option<Pid> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    Pid::from_raw(stat.rsplit_once(") ")?.1.split(' ').nth(2)?.parse().ok().filter(|group| *group > 0)?)
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.get_mut().is_some() {
            self.signal();
        }
    }
}

/// Puts certificate authorities into a trust store under `home`, where Chromium on Linux looks for one.
async fn trust(files: &[PathBuf], home: &Path) -> Result<()> {
    let store = home.join(".pki/nssdb");
    fs::create_dir_all(&store)?;
    for (at, file) in files.iter().enumerate() {
        let mut certutil = Command::new("certutil");
        certutil.args(["-A", "-t", "C,,", "-n", &format!("ca-{at}"), "-d", &format!("sql:{}", store.display()), "-i"]);
        let done = certutil.arg(file).stdin(Stdio::null()).output().await;
        let done = done.map_err(|cause| {
            unavailable(format!("[browser] ca_files needs certutil (apt install libnss3-tools): {cause}"))
        })?;
        if !done.status.success() {
            let why = String::from_utf8_lossy(&done.stderr);
            return Err(unavailable(format!("{} could not be trusted: {}", file.display(), why.trim())));
        }
    }
    Ok(())
}
