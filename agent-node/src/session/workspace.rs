//! What a session carries from one op to the next. Only the op whose turn it is may touch it.

use agent_spi::results::Artifact;
use agent_spi::{Object, Result};

#[derive(Default)]
pub struct Workspace {
    pub downloads: Vec<TrackedDownload>,
    /// The document whose `download` timed out before a file began: that file may still come.
    pub late_download: Option<String>,
    /// Goes into the next reply.
    pub warnings: Vec<String>,
    pub recording: Recording,
    pub last_failure: Option<Failure>,
}

pub struct TrackedDownload {
    pub name: String,
    /// `None` while it is coming.
    pub outcome: Option<Result<Artifact>>,
    /// A `download` op has returned it.
    pub claimed: bool,
    /// A reply has told how it ended.
    pub told: bool,
}

/// The steps that have worked, for `session.export`.
#[derive(Default)]
pub struct Recording {
    pub steps: Vec<Object>,
    /// These two come from a person who was recorded.
    pub inputs: Object,
    pub login: Option<Object>,
    /// Why these are not all of them, if they are not.
    pub gap: Option<&'static str>,
}

/// An action that has failed on the page, once or several times in a row.
pub struct Failure {
    pub action: String,
    /// The version of the page that it left.
    pub page_version: String,
    pub times: u32,
}
