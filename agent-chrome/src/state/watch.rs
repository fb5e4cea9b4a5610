//! What has been seen of a person who is being watched.

use agent_spi::driver::Seen;
use std::time::{Duration, Instant};

const MAX_SEEN: usize = 5000;
/// What a page does later than this after an act, it does by itself.
const ANSWER_TIME: Duration = Duration::from_millis(2500);

#[derive(Default)]
pub struct Watch {
    pub is_on: bool,
    seen: Vec<Seen>,
    acted_at: Option<Instant>,
    /// Numbers the acts that the driver sees itself.
    pub own_acts: u64,
    pub revealed_at: Option<Instant>,
}

impl Watch {
    pub fn note(&mut self, seen: Seen) {
        if !self.is_on {
            return;
        }
        if let Seen::Acts(acts) = &seen {
            self.acted_at = Some(Instant::now());
            // Each key of a text tells of the whole text.
            self.seen.pop_if(|last| matches!(last, Seen::Acts(earlier) if earlier.group == acts.group));
        }
        match self.seen.len() {
            0..MAX_SEEN if self.seen.last() != Some(&seen) => self.seen.push(seen),
            MAX_SEEN => self.seen.push(Seen::Overflow),
            _ => {}
        }
    }

    pub fn has_just_acted(&self) -> bool {
        self.acted_at.is_some_and(|at| at.elapsed() < ANSWER_TIME)
    }

    pub fn take(&mut self) -> Vec<Seen> {
        std::mem::take(&mut self.seen)
    }
}
