//! What every op on a page tells besides its own result.

use super::artifact::Artifact;
use crate::driver::{Chunk, Dialog, Page, Sent, Tab};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An op's own result, and beside it the report on the page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OnPage<T> {
    #[serde(flatten)]
    pub own: T,
    #[serde(flatten)]
    pub report: PageReport,
}

impl<T> OnPage<T> {
    pub fn new(own: T, report: PageReport) -> Self {
        Self { own, report }
    }
}

results! {
    /// The result of an op that has nothing of its own to tell.
    pub struct Done {}

    pub struct PageReport {}
    optional {
        /// The active tab. It is missing once the browser has died.
        page: Page,
        /// A dialog that waits for the `dialog` op.
        dialog: Dialog,
        /// The page after an action that was given `snapshot: true`, as the `snapshot` op gives it.
        snapshot: Chunk,
    }
    lists {
        /// What `alert()` has said, and the errors and notices that the page has answered with.
        alerts: String,
        new_tabs: Tab,
        downloads: DownloadReport,
        requests: Sent,
        /// The hosts that the policy has refused.
        blocked: String,
        warnings: String,
    }
}

impl PageReport {
    /// The requests that were to change something and have failed, in words.
    pub fn refused_requests(&self) -> impl Iterator<Item = String> {
        self.requests.iter().filter(|sent| sent.method != "GET").filter_map(|sent| {
            let status = sent.status.filter(|status| *status >= 400)?;
            Some(format!("HTTP {status}, {} {}", sent.method, sent.url))
        })
    }
}

/// A download that has begun or ended since the last reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "camelCase")]
#[non_exhaustive]
pub enum DownloadReport {
    InProgress { name: String },
    Completed(Artifact),
    Failed { name: String, error: String },
}
