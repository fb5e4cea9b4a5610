//! What is stored of a session.

use crate::policy::Caller;
use crate::store::{Index, ProfileName, Record, Sealed};
use agent_spi::ops::Viewport;
use agent_spi::{Error, ErrorCode};
use serde::{Deserialize, Serialize};

/// How a session was opened.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Setup {
    pub profile: Option<ProfileName>,
    pub headed: bool,
    pub viewport: Viewport,
    pub locale: Option<String>,
    pub block_images: bool,
    pub allow_domains: Option<Vec<String>>,
    pub single_page: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Status {
    Open,
    Frozen {
        by: String,
        comment: Option<String>,
    },
    /// A caller has closed it.
    Closed,
    /// The node has ended it. A late veto can still freeze it.
    Ended {
        code: ErrorCode,
        why: String,
    },
}

impl Status {
    /// Ended by the node, for a reason that its next op is told.
    pub fn ended(why: &str) -> Self {
        Self::Ended { code: ErrorCode::NotFound, why: why.into() }
    }

    pub fn is_frozen(&self) -> bool {
        matches!(self, Self::Frozen { .. })
    }

    /// What a session of this status becomes when `wanted` comes. Nothing undoes a close, and only a close a freeze.
    pub(super) fn followed_by(self, wanted: Self) -> Self {
        match (&self, &wanted) {
            (Self::Closed, _) => self,
            (_, Self::Closed) => wanted,
            (Self::Frozen { .. }, _) => self,
            _ => wanted,
        }
    }

    /// What an op on the session is told.
    pub fn error(&self) -> Error {
        match self {
            Self::Frozen { by, comment } => {
                let comment = comment.as_ref().map(|comment| format!(" ({comment})")).unwrap_or_default();
                ErrorCode::SessionFrozen
                    .because(format!("{by} has frozen this session{comment}; only close works on it"))
            }
            Self::Ended { code, why } => code.because(format!("the session has ended: {why}; open a new one")),
            Self::Open | Self::Closed => ErrorCode::NotFound.because("the session has been closed; open a new one"),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionRecord {
    pub session_id: String,
    pub owner: Caller,
    pub setup: Setup,
    #[serde(rename = "fate")]
    pub status: Status,
    pub opened_at: u64,
    pub changed_at: u64,
    pub url: String,
    pub title: String,
    /// The last ref given, so that none is given again after a restart.
    pub refs: u64,
    /// While a gate is pending: the [`Resume`] that reopens the session.
    pub resume: Option<Sealed>,
}

/// What a session at a gate needs to be opened again.
#[derive(Serialize, Deserialize)]
pub struct Resume {
    pub url: String,
    pub login: Option<serde_json::Value>,
    /// What has been typed into password fields, which must still be redacted.
    pub typed: Vec<String>,
}

/// The states by which it is indexed.
impl SessionRecord {
    /// Open or frozen.
    pub const LISTED: &str = "listed";
    pub const CLOSED: &str = "closed";
}

impl Record for SessionRecord {
    const KIND: &'static str = "session";
    fn key(&self) -> String {
        self.session_id.clone()
    }
    fn index(&self) -> Index {
        let state = match self.status {
            Status::Open | Status::Frozen { .. } => Self::LISTED,
            Status::Closed => Self::CLOSED,
            Status::Ended { .. } => "ended",
        };
        Index {
            at: self.opened_at,
            ended_at: (self.status != Status::Open).then_some(self.changed_at),
            owner: self.owner.id.clone(),
            state: Some(state.into()),
            ..Index::default()
        }
    }
}
