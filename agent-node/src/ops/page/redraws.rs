//! A page may put a new element in the place of one that an op has found and is waiting for. The caller has named
//! what it means, and not that one element, so the op may start again. Another page is not what it meant, however alike.

use agent_spi::Target;
use agent_spi::browser::Browser;
use agent_spi::driver::{Element, Progress};
use parking_lot::Mutex;
use std::time::Instant;

/// The elements that an op has found by anything but a ref or a point.
#[derive(Default)]
pub struct Sought(Mutex<Found>);

#[derive(Default)]
struct Found {
    references: Vec<u64>,
    /// When the wait for the op's first target ends. Starting again does not put that off.
    wait_ends: Option<Instant>,
}

impl Sought {
    pub fn note(&self, target: &Target, element: &Element, progress: &Progress) {
        if target.reference.is_some() || target.x.is_some() {
            return;
        }
        let mut found = self.0.lock();
        found.wait_ends.get_or_insert_with(|| progress.within(element.patience));
        if !found.references.contains(&element.reference) {
            found.references.push(element.reference);
        }
    }

    /// Whether one of them has gone while there is still time to wait for it. They are then forgotten.
    pub async fn take_redrawn(&self, browser: &dyn Browser) -> bool {
        let (references, wait_ends) = {
            let mut found = self.0.lock();
            (std::mem::take(&mut found.references), found.wait_ends)
        };
        if wait_ends.is_none_or(|end| crate::clock::instant() >= end) {
            return false;
        }
        for reference in references {
            if browser.is_redrawn(reference).await {
                return true;
            }
        }
        false
    }
}
