//! A node as its own process, a caller on the bus, and sites on loopback that record what reaches them.

mod bus;
mod disk;
mod line;
mod mosquitto;
mod node;
mod site;

pub use bus::*;
pub use disk::*;
pub use line::*;
pub use mosquitto::*;
pub use node::*;
pub use serde_json::{Value, json};
pub use site::*;

use parking_lot::{Condvar, Mutex};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long anything may take before the test fails. Nothing is timed: this only ends a hang.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A list that grows, and can be waited on.
pub struct Log<T>(Mutex<Vec<T>>, Condvar);

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self(Mutex::default(), Condvar::new())
    }
}

impl<T: Clone + std::fmt::Debug> Log<T> {
    pub fn push(&self, item: T) {
        self.0.lock().push(item);
        self.1.notify_all();
    }

    pub fn all(&self) -> Vec<T> {
        self.0.lock().clone()
    }

    pub fn len(&self) -> usize {
        self.0.lock().len()
    }

    /// The first item from `start` on that is `wanted`, if one comes in time.
    pub fn find(&self, mut start: usize, limit: Duration, mut wanted: impl FnMut(&T) -> bool) -> Option<T> {
        let (end, mut items) = (Instant::now() + limit, self.0.lock());
        loop {
            if let Some(found) = items[start..].iter().find(|item| wanted(item)) {
                return Some(found.clone());
            }
            start = items.len();
            if self.1.wait_until(&mut items, end).timed_out() {
                return None;
            }
        }
    }

    #[track_caller]
    pub fn wait(&self, wanted: impl FnMut(&T) -> bool) -> T {
        let Some(found) = self.find(0, PATIENCE, wanted) else {
            panic!("it never came; there is {:.3000}", format!("{:?}", self.all()))
        };
        found
    }
}

/// Asks again and again, for what gives no event, such as the end of a process.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let end = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < end, "never: {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// The text of a JSON string, or the JSON of anything else.
pub fn text(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), Into::into)
}

#[track_caller]
pub fn has(haystack: impl ToString, needle: &str) {
    let haystack = haystack.to_string();
    assert!(haystack.contains(needle), "{needle:?} is not in: {haystack:.4000}");
}

#[track_caller]
pub fn lacks(haystack: impl ToString, needle: &str) {
    let haystack = haystack.to_string();
    assert!(!haystack.contains(needle), "{needle:?} is in: {haystack:.4000}");
}

/// The result of a reply that must be a success.
#[track_caller]
pub fn success(mut reply: Value) -> Value {
    assert_eq!(reply["success"], true, "{reply}");
    reply["result"].take()
}

/// A reply that must have failed with `code`.
#[track_caller]
pub fn failure(reply: Value, code: &str) -> Value {
    assert_eq!(reply["errorCode"], code, "{:.3000}", reply.to_string());
    assert!(reply["retryable"].is_boolean() && reply["errorMessage"].is_string());
    reply
}

pub fn http() -> reqwest::blocking::Client {
    #[expect(deprecated, reason = "the provider that the program uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::blocking::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(PATIENCE)
        .build()
        .unwrap()
}

/// A number from the environment, by which `scripts/faults` varies a test.
pub fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Gives numbers below a bound, in the order that `FAULT_SEED` decides.
pub fn seeded() -> impl FnMut(usize) -> usize {
    let mut seed = setting("FAULT_SEED", 1) as u64;
    move |below| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    }
}

/// A port for a program that must come back on the same one. It is below the range that the system hands out.
pub fn free_port() -> u16 {
    static NEXT: std::sync::atomic::AtomicU16 = std::sync::atomic::AtomicU16::new(0);
    let candidate =
        || 20_000 + (std::process::id() % 100) as u16 * 100 + NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    std::iter::repeat_with(candidate).find(|port| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}
