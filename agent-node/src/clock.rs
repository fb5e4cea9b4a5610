//! Wall-clock time, as the protocol and the store count it.

use std::time::{Duration, SystemTime};

pub const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Epoch milliseconds.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// How long it is until `instant`; zero once that has passed.
pub fn until(instant: u64) -> Duration {
    Duration::from_millis(instant.saturating_sub(now()))
}

/// An instant in the local time zone, for people.
pub fn local(instant: u64) -> String {
    let at = jiff::Timestamp::from_millisecond(instant as i64).unwrap_or_default();
    at.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
