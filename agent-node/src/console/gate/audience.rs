//! What the viewers of one gate share. It lasts as long as any of them watches.

use agent_spi::results::Artifact;
use parking_lot::Mutex;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

const MAX_ALERTS: usize = 10;
const MAX_FILES: usize = 10;

#[derive(Default)]
pub struct Audience {
    /// The browser tells of an alert once, to whoever asks first. Each has its number, from 1.
    alerts: Mutex<VecDeque<(u64, String)>>,
    /// Those that have come for the open chooser.
    files: Mutex<Vec<Artifact>>,
}

impl Audience {
    pub fn hear(&self, new: Vec<String>) {
        let mut alerts = self.alerts.lock();
        for alert in new {
            let number = alerts.back().map_or(1, |(last, _)| last + 1);
            alerts.push_back((number, alert));
            if alerts.len() > MAX_ALERTS {
                alerts.pop_front();
            }
        }
    }

    /// The alerts after the one numbered `last`, which is moved on.
    pub fn alerts_after(&self, last: &mut u64) -> Vec<String> {
        let alerts = self.alerts.lock();
        let new = alerts.iter().filter(|(number, _)| number > last).map(|(_, alert)| alert.clone()).collect();
        *last = alerts.back().map_or(0, |(number, _)| *number);
        new
    }

    pub fn has_room_for_file(&self) -> bool {
        self.files.lock().len() < MAX_FILES
    }

    pub fn add_file(&self, file: Artifact) {
        self.files.lock().push(file);
    }

    pub fn take_files(&self) -> Vec<Artifact> {
        std::mem::take(&mut self.files.lock())
    }
}

#[derive(Clone, Default)]
pub struct Audiences(Arc<Mutex<HashMap<String, Weak<Audience>>>>);

impl Audiences {
    pub fn of(&self, gate_id: &str) -> Arc<Audience> {
        let mut all = self.0.lock();
        all.retain(|_, audience| audience.strong_count() > 0);
        let audience = all.get(gate_id).and_then(Weak::upgrade).unwrap_or_default();
        all.insert(gate_id.into(), Arc::downgrade(&audience));
        audience
    }
}
