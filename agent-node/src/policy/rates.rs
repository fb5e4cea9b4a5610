//! Sliding windows. Pure: the time comes in as an argument.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// The times of the events within the window, for each key.
#[derive(Default)]
pub struct Windows {
    events: HashMap<String, VecDeque<Instant>>,
    sweep_at: usize,
}

/// The window that is full, by its place among those asked for, and when it has room again.
#[derive(Debug, PartialEq)]
pub struct Full {
    pub which: usize,
    pub wait: Duration,
}

impl Windows {
    /// Counts one event under every key, or under none if one is at its limit.
    pub fn admit(&mut self, limits: &[(String, usize)], window: Duration, now: Instant) -> Result<(), Full> {
        let is_old = |at: &Instant| now.duration_since(*at) >= window;
        if self.events.len() > self.sweep_at {
            self.events.retain(|_, times| !times.back().is_none_or(is_old));
            self.sweep_at = self.events.len() * 2 + 64;
        }
        let wait_for = |(which, (key, limit)): (usize, &(String, usize))| {
            let times = self.events.entry(key.clone()).or_default();
            while times.pop_front_if(|at| is_old(at)).is_some() {}
            let blocking = times.get(times.len().checked_sub(*limit)?);
            Some(Full { which, wait: blocking.map_or(window, |at| window - now.duration_since(*at)) })
        };
        if let Some(full) = limits.iter().enumerate().filter_map(wait_for).max_by_key(|full| full.wait) {
            return Err(full);
        }
        for (key, _) in limits {
            self.events.entry(key.clone()).or_default().push_back(now);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_window_holds_more_than_its_limit_and_the_stated_wait_is_exact(gaps in prop::collection::vec(0u64..400, 1..80), limit in 1usize..6) {
            let (window, limits) = (Duration::from_secs(1), [("a".to_owned(), limit)]);
            let (mut windows, mut now, mut admitted) = (Windows::default(), Instant::now(), Vec::new());
            for gap in gaps {
                now += Duration::from_millis(gap);
                if let Err(full) = windows.admit(&limits, window, now) {
                    now += full.wait;
                    prop_assert!(windows.admit(&limits, window, now - Duration::from_nanos(1)).is_err());
                    prop_assert!(windows.admit(&limits, window, now).is_ok());
                }
                admitted.push(now);
            }
            prop_assert!(admitted.windows(limit + 1).all(|run| run[limit] - run[0] >= window));
        }
    }
}
