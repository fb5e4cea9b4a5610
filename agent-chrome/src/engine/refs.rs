//! Refs: the session's numbers for elements. The engine has ids of its own, which start anew in each document.

use super::answers::Described;
use crate::state::frame::{Handle, World};
use crate::state::tracker::Tracker;
use agent_spi::driver::{Element, Host};
use agent_spi::{Error, ErrorCode, Result, Target};
use std::sync::Arc;

/// In its texts, the engine puts each id between these two.
const ID_START: char = '\u{1}';
const ID_END: char = '\u{2}';

/// A page that is never loaded anew would gather refs for ever. At this many, the older half become stale.
const MAX_REFS_A_FRAME: usize = 200_000;

#[derive(Clone)]
pub struct Refs {
    tracker: Tracker,
    host: Arc<dyn Host>,
}

impl Refs {
    pub fn new(tracker: &Tracker, host: &Arc<dyn Host>) -> Self {
        Self { tracker: tracker.clone(), host: host.clone() }
    }

    /// The ref of the element that has `id` in `world`.
    pub fn reference(&self, world: &Arc<World>, id: u32) -> u64 {
        let state = &mut *self.tracker.lock();
        let frame = state.frames.get_mut(&world.frame);
        let Some(frame) = frame.filter(|frame| frame.world.as_ref() == Some(world)) else {
            // Its document has gone, so it gets a ref that is stale from the start.
            return self.host.next_ref();
        };
        if frame.refs.len() >= MAX_REFS_A_FRAME {
            let mut references: Vec<_> = frame.refs.values().copied().collect();
            let (_, &mut middle, _) = references.select_nth_unstable(MAX_REFS_A_FRAME / 2);
            for (_, older) in frame.refs.extract_if(|_, reference| *reference < middle) {
                state.refs.remove(&older);
            }
        }
        let reference = *frame.refs.entry(id).or_insert_with(|| self.host.next_ref());
        state.refs.entry(reference).or_insert_with(|| Handle { world: world.clone(), id });
        reference
    }

    /// Replaces the ids in a text of the engine by refs.
    pub fn put_into(&self, world: &Arc<World>, text: &str) -> String {
        let mut pieces = text.split(ID_START);
        let mut with_refs = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            if let Some((id, rest)) = piece.split_once(ID_END)
                && let Ok(id) = id.parse()
            {
                with_refs += &self.reference(world, id).to_string();
                with_refs += rest;
            } else {
                with_refs += piece;
            }
        }
        with_refs
    }

    pub fn element(&self, world: &Arc<World>, described: Described) -> Element {
        let mut element = Element::default();
        element.reference = self.reference(world, described.id);
        element.role = described.role;
        element.name = described.name;
        element.disabled = described.disabled;
        element.dimmed = described.dimmed;
        element.takes_text = described.takes_text;
        element.patience = Target::default().wait();
        if let Some(frame) = self.tracker.lock().frames.get(&world.frame) {
            element.origin.clone_from(&frame.origin);
        }
        element
    }

    /// The element behind a ref, if it is in the active tab.
    pub fn handle(&self, reference: u64) -> Result<Handle> {
        let state = self.tracker.lock();
        state.check_alive()?;
        let active = state.usable_tab()?;
        let Some(handle) = state.refs.get(&reference) else {
            return Err(stale(reference, "is not of the page that is shown now; take a new snapshot"));
        };
        let top = state.ancestors(&handle.world.frame).last();
        if let Some(tab) = state.tabs.iter().find(|tab| Some(tab.id.as_str()) == top)
            && tab.number != active.number
        {
            return Err(stale(reference, &format!("is in tab {}; switch to it first", tab.number)));
        }
        Ok(handle.clone())
    }
}

fn stale(reference: u64, why: &str) -> Error {
    ErrorCode::StaleRef.because(format!("ref {reference} {why}"))
}
