use crate::{ErrorCode, Result};
use serde::{Deserialize, Serialize};

pub const AGENT_ID: &str = "browser.web-automate";
pub const NAMESPACE: &str = "browser";

/// A node's name: `[A-Za-z0-9_-]{1,64}`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
pub struct NodeId(String);

impl NodeId {
    pub fn random() -> Self {
        Self(format!("node-{:08x}", uuid::Uuid::new_v4().as_fields().0))
    }

    /// A new id for a session, gate, run or artifact of this node.
    pub fn mint(&self) -> String {
        format!("{self}.{}", uuid::Uuid::new_v4())
    }

    /// The node that minted `id`.
    pub fn owner_of(id: &str) -> Option<Self> {
        let (node, uuid) = id.split_once('.')?;
        uuid::Uuid::try_parse(uuid).ok()?;
        node.parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for NodeId {
    type Error = crate::Error;

    fn try_from(id: String) -> Result<Self> {
        if (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b)) {
            return Ok(Self(id));
        }
        Err(ErrorCode::InvalidRequest
            .because(format!("{id:.80?} is no node id: use 1 to 64 of A-Z, a-z, 0-9, _ and -")))
    }
}

impl std::str::FromStr for NodeId {
    type Err = crate::Error;

    fn from_str(id: &str) -> Result<Self> {
        id.to_owned().try_into()
    }
}

impl std::fmt::Display for NodeId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The topics under one root.
#[derive(Debug, Clone)]
pub struct Topics {
    root: String,
}

impl Topics {
    pub fn new(root: &str) -> Self {
        Self { root: root.to_owned() }
    }

    pub fn agent_inbox(&self, agent: &str) -> String {
        format!("{}/agent/{agent}/inbox", self.root)
    }

    pub fn node_inbox(&self, node: &str) -> String {
        format!("{}/node/{node}/inbox", self.root)
    }

    pub fn notify(&self) -> String {
        format!("{}/notify/{AGENT_ID}", self.root)
    }

    pub fn roster(&self, node: &str) -> String {
        format!("{}/roster/{node}", self.root)
    }

    /// A topic for replies that only `caller` may read.
    pub fn reply(&self, caller: &str, suffix: &str) -> String {
        format!("{}/reply/{caller}/{suffix}", self.root)
    }

    /// What follows the root in `topic`, if it lies under it.
    pub fn below<'a>(&self, topic: &'a str) -> Option<&'a str> {
        topic.strip_prefix(&self.root)?.strip_prefix('/')
    }

    /// Whether a reply may go to `topic`. Brokers drop a client that publishes to a wildcard, a control character, a
    /// non-character or too many levels, so one such route would cost every other caller its connection.
    pub fn takes_replies(&self, topic: &str) -> bool {
        let forbidden = |c: char| {
            c.is_control() || matches!(c, '+' | '#' | '\u{fdd0}'..='\u{fdef}') || u32::from(c) & 0xfffe == 0xfffe
        };
        let section = self.below(topic).and_then(|rest| rest.split('/').next());
        (1..=1024).contains(&topic.len())
            && topic.split('/').count() <= 64
            && !topic.starts_with('$')
            && !topic.contains(forbidden)
            && !matches!(section, Some("roster" | "notify"))
    }
}

/// `; did you mean "x"?` for the known name nearest to `unknown`, or nothing when no name is known.
pub fn did_you_mean<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let unknown: String = unknown.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown, &name.to_lowercase());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}
