//! The shared handle to a browser's state, and waiting for that to change.

use super::model::State;
use crate::cdp::connection::Fault;
use agent_spi::driver::Progress;
use agent_spi::{Error, Result};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use tokio::sync::{Notify, futures::Notified};

#[derive(Clone, Default)]
pub struct Tracker {
    state: Arc<Mutex<State>>,
    changed: Arc<Notify>,
}

impl Tracker {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Wakes all that wait for a change.
    pub fn announce_change(&self) {
        self.changed.notify_waiters();
    }

    /// Ends at the next event. Take it before looking at the state, or one that comes in between is missed.
    pub fn next_change(&self) -> Notified<'_> {
        self.changed.notified()
    }

    /// Waits until `find` finds something in the state.
    pub async fn wait_for<T>(&self, mut find: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let change = self.next_change();
            if let Some(found) = find(&mut self.lock()) {
                return found;
            }
            change.await;
        }
    }

    pub async fn wait_until(&self, holds: impl Fn(&State) -> bool) {
        self.wait_for(|state| holds(state).then_some(())).await;
    }

    /// Waits for a page's answer, unless a dialog opens: the page then answers nothing until that is closed.
    pub async fn unless_dialog<T>(&self, answer: impl Future<Output = Result<T, Fault>>) -> Result<T> {
        tokio::select! {
            biased;
            answer = answer => Ok(answer?),
            error = self.wait_for(|state| why_silent(state)) => Err(error),
        }
    }

    /// The DevTools session of the active tab, if its page can be asked anything.
    pub fn usable_session(&self) -> Result<String> {
        Ok(self.lock().usable_tab()?.session.clone())
    }

    /// Marks the moment from which what the page starts is the doing of input that is about to be sent.
    pub fn begin_input(&self, progress: &Progress) {
        progress.acting();
        progress.waiting_for("the page to take the input; a script may be blocking it");
        self.lock().begin_action();
    }

    /// Fails if the tab or the browser died during the action.
    pub fn check_survived(&self) -> Result<()> {
        let state = self.lock();
        state.check_alive()?;
        if state.active_tab().is_ok_and(|tab| tab.crashed) {
            return Err(Fault::TabCrashed.into());
        }
        Ok(())
    }
}

fn why_silent(state: &State) -> Option<Error> {
    state.active_tab().ok()?.check_usable().err()
}
