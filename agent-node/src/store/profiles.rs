//! Kept logins.

use super::key::Sealed;
use super::records::record::{Index, Record};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Whoever holds the node's own token. With no `[callers]`, all profiles are this owner's.
pub const OPERATOR: &str = "operator";

/// A profile's name is its owner's: two callers may each have a "tax".
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProfileName {
    pub owner: String,
    pub name: String,
}

impl ProfileName {
    pub fn key(&self) -> String {
        format!("{}\n{}", self.owner, self.name)
    }

    /// How the roster, which every caller can read, names it. A caller's own is not given away.
    pub fn tag(&self) -> String {
        if self.owner == OPERATOR {
            self.name.clone()
        } else {
            format!("#{}", hex::encode(&Sha256::digest(self.key())[..8]))
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfileRecord {
    #[serde(flatten)]
    pub id: ProfileName,
    pub saved_at: u64,
    pub login: Sealed,
}

impl Record for ProfileRecord {
    const KIND: &'static str = "profile";
    fn key(&self) -> String {
        self.id.key()
    }
    fn index(&self) -> Index {
        Index { at: self.saved_at, owner: self.id.owner.clone(), ..Index::default() }
    }
}
