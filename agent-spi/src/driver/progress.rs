use crate::{Error, ErrorCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// One op's deadline, and how far the op has come, so that a timeout can say what it was waiting for.
#[derive(Debug)]
pub struct Progress {
    deadline: Instant,
    waiting_for: Mutex<String>,
    sent: AtomicBool,
    acted: AtomicBool,
    clock: fn() -> Instant,
}

impl Progress {
    pub fn until(deadline: Instant) -> Self {
        Self::on_clock(deadline, Instant::now)
    }

    /// As [`Self::until`], with the time read from `clock`, which a test can stop.
    pub fn on_clock(deadline: Instant, clock: fn() -> Instant) -> Self {
        let waiting_for = Mutex::new("the page to answer".into());
        Self { deadline, waiting_for, sent: AtomicBool::new(false), acted: AtomicBool::new(false), clock }
    }

    /// How long it is until the deadline; zero once that has passed.
    pub fn left(&self) -> Duration {
        self.deadline.saturating_duration_since((self.clock)())
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// The end of a wait of `wanted`, brought forward so that there is still time to reply.
    pub fn within(&self, wanted: Duration) -> Instant {
        let left = self.left();
        let for_the_reply = (left / 4).min(Duration::from_millis(400));
        (self.clock)() + wanted.min(left - for_the_reply)
    }

    pub fn waiting_for(&self, what: impl Into<String>) {
        *self.waiting_for.lock().unwrap_or_else(PoisonError::into_inner) = what.into();
    }

    /// Notes that a gesture is about to leave, even one as harmless as loading a page. From here on the op has run,
    /// however it ends, so a repeat of its request gets the first reply.
    pub fn sending(&self) {
        self.sent.store(true, Ordering::Relaxed);
    }

    pub fn has_sent(&self) -> bool {
        self.sent.load(Ordering::Relaxed) || self.has_acted()
    }

    /// Notes that input is about to reach the page. From here on, trying again could do it twice.
    pub fn acting(&self) {
        self.acted.store(true, Ordering::Relaxed);
    }

    pub fn has_acted(&self) -> bool {
        self.acted.load(Ordering::Relaxed)
    }

    pub fn timed_out(&self) -> Error {
        let what = self.waiting_for.lock().unwrap_or_else(PoisonError::into_inner);
        if self.has_acted() {
            let message =
                format!("timed out waiting for {what}; input was sent, so look at the page before trying again");
            return ErrorCode::Timeout.because(message).not_retryable();
        }
        ErrorCode::Timeout.because(format!("timed out waiting for {what}; try again, or raise timeoutMs"))
    }
}
