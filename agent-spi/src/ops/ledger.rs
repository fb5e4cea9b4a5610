//! Ops on a ledger, in which a loop with `once` notes what has become of each key.

use super::node::Paging;

words! { Settled { Done, Failed } }

op! {
    /// Lists a ledger's keys, the latest first, as many as fit a reply.
    "ledger" Ledger {
        /// The ledger, as a loop's once names it.
        pub name: String,
        /// Only the keys in this state: done, failed or unknown.
        pub state: Option<String>,
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Settles a key, once a person has looked at the site.
    "ledger.set" LedgerSet {
        /// The ledger.
        pub name: String,
        /// The item's key.
        pub key: String,
        /// With done, later runs skip it. With failed, the next one tries it.
        pub state: Settled,
    }
}

op! {
    /// Deletes a ledger, so that a later run does all of its items again.
    "ledger.forget" LedgerForget {
        /// The ledger.
        pub name: String,
    }
}
