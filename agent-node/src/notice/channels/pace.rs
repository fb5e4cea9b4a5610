//! When a channel may next be used. It is stored, so that a restart does not double a minute's requests. No I/O.

use crate::store::{Index, Record};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The longest window of any service holds no more requests than this.
const REMEMBERED: usize = 100;
const MAX_HOLD_MS: u64 = 3_600_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pace {
    pub channel: String,
    /// The latest first.
    pub sent_at: Vec<u64>,
    pub held_until: u64,
}

impl Record for Pace {
    const KIND: &'static str = "pace";
    fn key(&self) -> String {
        self.channel.clone()
    }
    fn index(&self) -> Index {
        Index::default()
    }
}

impl Pace {
    /// Times far ahead are from before the clock was put back, and do not count.
    pub fn free_at(&self, rates: &[(usize, u64)], now: u64) -> u64 {
        let ends = rates.iter().filter_map(|(most, window)| Some(self.sent_at.get(most - 1)? + window));
        ends.chain([self.held_until]).filter(|end| *end <= now + MAX_HOLD_MS).max().unwrap_or(0)
    }

    pub fn count(&mut self, now: u64) {
        self.sent_at.insert(0, now);
        self.sent_at.truncate(REMEMBERED);
    }

    pub fn hold(&mut self, wait: Duration, now: u64) {
        self.held_until = now + wait.as_millis().min(MAX_HOLD_MS.into()) as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_minute_has_more_than_its_twenty(gaps in prop::collection::vec(0u64..5000, 25..90)) {
            let (mut pace, mut now, mut sent) = (Pace::default(), 0, Vec::new());
            for gap in gaps {
                now = (now + gap).max(pace.free_at(&[(20, 60_000)], now));
                pace.count(now);
                sent.push(now);
            }
            prop_assert!(sent.windows(21).all(|times| times[20] - times[0] >= 60_000));
        }
    }
}
