//! Time. Instants are the runtime's, and wall-clock time comes from a [`Clock`], so a test can stop both.

use std::time::{Duration, SystemTime};
use tokio::time::Instant;

pub const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Tells epoch milliseconds, as the protocol and the store count time.
#[derive(Clone, Copy)]
pub enum Clock {
    System,
    /// It showed `epoch_ms` at `since`, and moves with the runtime's clock.
    #[cfg(test)]
    Fake {
        epoch_ms: u64,
        since: Instant,
    },
}

impl Clock {
    pub fn now(self) -> u64 {
        match self {
            Self::System => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            #[cfg(test)]
            Self::Fake { epoch_ms, since } => epoch_ms + since.elapsed().as_millis() as u64,
        }
    }

    /// How long it is until `epoch_ms`; zero once that has passed.
    pub fn until(self, epoch_ms: u64) -> Duration {
        Duration::from_millis(epoch_ms.saturating_sub(self.now()))
    }

    /// How long ago `epoch_ms` was.
    pub fn since(self, epoch_ms: u64) -> Duration {
        Duration::from_millis(self.now().saturating_sub(epoch_ms))
    }
}

/// The runtime's present instant, for code that takes the standard library's kind.
pub fn instant() -> std::time::Instant {
    Instant::now().into_std()
}

/// An epoch time in the local time zone, for people.
pub fn local(epoch_ms: u64) -> String {
    in_zone(epoch_ms, "")
}

/// As [`local`], in the zone of this name if there is one.
pub fn in_zone(epoch_ms: u64, zone: &str) -> String {
    let at = jiff::Timestamp::from_millisecond(epoch_ms as i64).unwrap_or_default();
    let zone = jiff::tz::TimeZone::get(zone).unwrap_or_else(|_| jiff::tz::TimeZone::system());
    at.to_zoned_datetime(zone).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// The day that it is in the node's own zone.
pub fn today() -> jiff::civil::Date {
    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date()
}

pub fn system_time(epoch_ms: u64) -> std::time::SystemTime {
    std::time::UNIX_EPOCH + Duration::from_millis(epoch_ms)
}
