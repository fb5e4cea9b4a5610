//! Which steps get a picture. One is taken beside the next step, so no step waits for it. No I/O.

use std::collections::HashMap;
use std::time::Duration;
use tokio::time::Instant;

/// Pictures share the browser with the steps, so they may be under way for one part in so many of a run's time.
const SHARE: u32 = 16;
/// A run that is over sooner has only its last.
const FIRST_AFTER: Duration = Duration::from_millis(500);
const MAX_PICTURES: usize = 200;
/// A picture stands for the steps since the one before, up to so many.
const MAX_STEPS_A_PICTURE: usize = 20;

#[derive(Default)]
pub struct Camera {
    taken: usize,
    /// Nothing is taken before this. A picture that is under way has it far ahead.
    free_at: Option<Instant>,
    sessions: HashMap<String, Watched>,
}

#[derive(Default)]
struct Watched {
    /// The steps that have no picture yet.
    unpictured: Vec<u64>,
    /// A secret has been typed into the page with this URL, and may be seen there.
    secret_at: Option<String>,
}

impl Camera {
    /// Notes a step that has ended at `url`. Returns false if its page must not be shown.
    pub fn note(&mut self, session_id: &str, number: u64, url: &str, types_secret: bool) -> bool {
        let watched = self.sessions.entry(session_id.into()).or_default();
        watched.secret_at.take_if(|at| at != url);
        if types_secret {
            *watched = Watched { unpictured: Vec::new(), secret_at: Some(url.into()) };
        }
        if watched.secret_at.is_none() {
            watched.unpictured.insert(0, number);
            watched.unpictured.truncate(MAX_STEPS_A_PICTURE);
        }
        watched.secret_at.is_none()
    }

    /// The steps that a picture taken now would stand for, the latest first. None if it is not the time for one.
    pub fn begin(&mut self, session_id: &str, now: Instant, is_last: bool) -> Vec<u64> {
        let is_free = is_last || now >= *self.free_at.get_or_insert(now + FIRST_AFTER);
        let steps = if is_free && self.taken < MAX_PICTURES { self.take_steps(session_id) } else { Vec::new() };
        if !steps.is_empty() {
            self.taken += 1;
            self.free_at = Some(now + Duration::from_secs(60));
        }
        steps
    }

    pub fn end(&mut self, began: Instant, now: Instant) {
        // A long run spreads what it has left ever more thinly.
        let pauses = SHARE * (1 + self.taken as u32 / 20);
        self.free_at = Some(now + (now - began) * pauses);
    }

    pub fn take_steps(&mut self, session_id: &str) -> Vec<u64> {
        self.sessions.get_mut(session_id).map(|watched| std::mem::take(&mut watched.unpictured)).unwrap_or_default()
    }

    pub fn forget(&mut self, session_id: &str) {
        self.sessions.remove(session_id);
    }
}
