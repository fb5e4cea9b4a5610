//! Who asks, and whose things they may see.

use crate::store::OPERATOR;
use serde::{Deserialize, Serialize};

/// Whoever answers on a gate's page.
pub const PERSON: &str = "person";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// With no `[callers]`: anyone who can reach the bus, under the name that they give.
    Anyone,
    Caller,
    Approver,
    Operator,
    Person,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    pub id: String,
    pub role: Role,
}

impl Caller {
    pub fn operator() -> Self {
        Self { id: OPERATOR.into(), role: Role::Operator }
    }

    pub fn person() -> Self {
        Self { id: PERSON.into(), role: Role::Person }
    }

    pub fn is_operator(&self) -> bool {
        matches!(self.role, Role::Anyone | Role::Operator)
    }

    /// Whether it may see and use what `owner` has.
    pub fn uses(&self, owner: &str) -> bool {
        self.is_operator() || (self.id == owner && self.role != Role::Person)
    }

    /// Whether it may list, answer and stop what `owner` has.
    pub fn oversees(&self, owner: &str) -> bool {
        self.uses(owner) || self.role == Role::Approver
    }

    /// The only owner whose things it uses; `None` if it uses everyone's. A list is narrowed to this.
    pub fn used_owner(&self) -> Option<String> {
        match self.role {
            Role::Anyone | Role::Operator => None,
            // An id is never a line break.
            Role::Person => Some("\n".into()),
            Role::Caller | Role::Approver => Some(self.id.clone()),
        }
    }

    /// As [`Self::used_owner`], for what it oversees.
    pub fn overseen_owner(&self) -> Option<String> {
        self.used_owner().filter(|_| self.role != Role::Approver)
    }

    /// Whose profiles it means. With no `[callers]`, all share the operator's.
    pub fn profile_owner(&self) -> &str {
        if self.is_operator() { OPERATOR } else { &self.id }
    }
}
