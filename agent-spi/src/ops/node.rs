//! Ops on the node itself.

use super::declare::exactly_one;

op! {
    /// Checks that a node answers.
    "ping" Ping {}
}

op! {
    /// Says whether the node has a browser, how many sessions are open and which gates are pending.
    "health" Health {}
}

op! {
    /// Lists the ops that this caller may use, with their schemas, and the node's limits.
    "capabilities" Capabilities {
        /// Only the op with this name.
        pub name: Option<String>,
    }
}

op! {
    /// Lists the nodes that this node knows, online or not.
    "roster" Roster {}
}

op! {
    /// Removes an offline node from every node's roster. Only for the operator.
    "roster.forget" RosterForget {
        /// The node.
        pub node_id: String,
    }
}

/// Which part of a list to return. Lists come newest first.
#[derive(Debug, Clone, Default, serde::Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Paging {
    /// The page size; default 100.
    #[schemars(range(min = 1, max = 1000))]
    pub limit: Option<usize>,
    /// How many to skip: the next of the page before.
    pub offset: Option<usize>,
}

op! {
    /// Lists open and frozen sessions.
    "sessions" Sessions {
        /// Only this session.
        pub session_id: Option<String>,
        /// Only those that are open, waiting or frozen.
        pub state: Option<String>,
        /// Those of every node that is online, not only this one's.
        pub fleet: Option<bool>,
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Lists gates, pending and ended.
    "gates" Gates {
        /// Only this gate.
        pub confirm_id: Option<String>,
        /// Only this session's.
        pub session_id: Option<String>,
        /// Only those that this request opened.
        pub request_id: Option<String>,
        /// Only those in this state, such as PENDING.
        pub state: Option<String>,
        /// Those of every node that is online, not only this one's.
        pub fleet: Option<bool>,
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Lists the replies that the node keeps: those with no usable route, and those to one-way requests.
    "messages" Messages {
        /// Only the replies to this request.
        pub request_id: Option<String>,
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Lists the hosts that the network policy has refused, to build an allow list from.
    "blocked" Blocked {
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Lists the kept logins.
    "profiles" Profiles {}
}

op! {
    /// Deletes a kept login.
    "profile.forget" ProfileForget {
        /// The profile's name.
        pub profile: String,
        /// Whose it is; only the operator may name another caller.
        pub owner: Option<String>,
    }
}

op! {
    /// Reads a file, 512 KiB at a time.
    "artifact.get" ArtifactGet {
        /// The file, as a result named it.
        pub artifact_id: String,
        /// The byte to start at: the next of the piece before.
        pub offset: Option<u64>,
    }
}

op! {
    /// Removes a file, and gives its room back.
    "artifact.delete" ArtifactDelete {
        /// The file, as a result named it.
        pub artifact_id: String,
    }
}

op! {
    /// Stores a file for upload, in one piece or several.
    "artifact.put" ArtifactPut {
        /// The name of a new file.
        pub name: Option<String>,
        /// The bytes, in standard base64.
        pub base64: String,
        /// A file made by artifact.put, to append to.
        pub artifact_id: Option<String>,
    }
    check |op| exactly_one(&[op.name.is_some() || op.artifact_id.is_some()], "name (a new file) or artifactId (to append)")
}
