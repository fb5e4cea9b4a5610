//! Tells the browser's times by the node's clock. It does no I/O.
//!
//! With each request the browser gives its own time and the time of day. It reads the second after the first, on a busy
//! machine many milliseconds after. So any one pair makes its clock seem late, and the least late of many is the truest.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Older pairs are forgotten, in case the time of day was set while one was on its way.
const MAX_PAIRS: usize = 256;
/// A pair that seems to have been on its way for more seconds than this may have met a sleep of the machine.
const MAX_AGE: f64 = 1.0;

pub struct BrowserClock {
    made: Instant,
    /// For each pair, what turns the browser's seconds into those since `made`.
    offsets: VecDeque<f64>,
}

impl BrowserClock {
    pub fn new(now: Instant) -> Self {
        Self { made: now, offsets: VecDeque::new() }
    }

    /// By the time of day, the browser's clock stood at `seconds` as long as `age` seconds before `now`.
    pub fn compare(&mut self, seconds: f64, age: f64, now: Instant) {
        let age = if age > MAX_AGE { 0.0 } else { age };
        let since_made = now.duration_since(self.made).as_secs_f64() - age;
        self.offsets.push_front(since_made - seconds);
        self.offsets.truncate(MAX_PAIRS);
    }

    pub fn instant_at(&self, seconds: f64) -> Option<Instant> {
        let offset = self.offsets.iter().copied().reduce(f64::min)?;
        let since_made = Duration::try_from_secs_f64(seconds + offset).ok()?;
        self.made.checked_add(since_made)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(start: Instant, seconds: f64) -> Instant {
        start + Duration::from_secs_f64(seconds)
    }

    #[test]
    fn a_time_of_day_that_was_read_late_does_not_make_a_request_seem_later() {
        let start = Instant::now();
        let mut clock = BrowserClock::new(start);
        assert_eq!(clock.instant_at(500.0), None);
        clock.compare(501.0, 0.5, after(start, 1.5));
        clock.compare(502.0, 0.25, after(start, 2.5));
        assert_eq!(clock.instant_at(502.0), Some(after(start, 2.0)));
    }

    #[test]
    fn a_sleep_of_the_machine_spoils_no_pair() {
        let start = Instant::now();
        let mut clock = BrowserClock::new(start);
        clock.compare(501.0, 3600.0, after(start, 1.0));
        assert_eq!(clock.instant_at(502.0), Some(after(start, 2.0)));
    }

    #[test]
    fn a_pair_that_the_setting_of_the_time_has_spoilt_is_forgotten() {
        let start = Instant::now();
        let mut clock = BrowserClock::new(start);
        clock.compare(501.0, 0.5, after(start, 1.0));
        for _ in 0..MAX_PAIRS {
            clock.compare(502.0, 0.0, after(start, 2.0));
        }
        assert_eq!(clock.instant_at(503.0), Some(after(start, 3.0)));
    }
}
