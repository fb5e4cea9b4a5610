//! The chores that are being shown, or have been and are not saved yet.

use crate::session::{Gates, Sessions};
use crate::{ops::Teacher, policy::AddedHosts, teaching::SharedLesson};
use parking_lot::Mutex;
use std::{collections::VecDeque, sync::Arc};
use tokio_util::sync::CancellationToken;

/// The phase of a gate at which a new chore is shown.
pub const TEACHING: &str = "teach";

/// A chore that has not been saved. It is only in memory.
#[derive(Clone)]
pub struct Unsaved {
    pub(super) gate_id: String,
    pub(super) owner: String,
    pub(super) name: String,
    pub(super) profile: String,
    pub(super) time_zone: String,
    pub(super) headed: bool,
    pub(super) lesson: SharedLesson,
    /// Cancelled once its session has ended, so that its profile is free for a try.
    pub(super) closed: CancellationToken,
}

pub struct Teaching {
    pub(super) teacher: Teacher,
    pub(super) sessions: Arc<Sessions>,
    pub(super) gates: Arc<Gates>,
    pub(super) hosts: AddedHosts,
    /// The newest first.
    pub(super) drafts: Mutex<VecDeque<Unsaved>>,
}

impl Teaching {
    pub fn new(teacher: Teacher, sessions: Arc<Sessions>, gates: Arc<Gates>, hosts: AddedHosts) -> Self {
        Self { teacher, sessions, gates, hosts, drafts: Mutex::default() }
    }
}
