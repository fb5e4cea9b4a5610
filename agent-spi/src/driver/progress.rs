use crate::{Error, ErrorCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// One op's deadline, and how far the op has come, so that a timeout can say what it was waiting for.
#[derive(Debug)]
pub struct Progress {
    deadline: Instant,
    waiting_for: Mutex<String>,
    acted: AtomicBool,
}

impl Progress {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline, waiting_for: Mutex::new("the page to answer".into()), acted: AtomicBool::new(false) }
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// The end of a wait of `wanted`, brought forward so that there is still time to reply.
    pub fn within(&self, wanted: Duration) -> Instant {
        let now = Instant::now();
        let left = self.deadline.saturating_duration_since(now);
        now + wanted.min(left - (left / 4).min(Duration::from_millis(400)))
    }

    pub fn waiting_for(&self, what: impl Into<String>) {
        *self.waiting_for.lock().unwrap_or_else(PoisonError::into_inner) = what.into();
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
