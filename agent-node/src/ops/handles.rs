//! The trait by which a part of the node takes on an op that needs no page.

use super::spec::Kind;
use crate::request::Request;
use agent_spi::results::Op;
use agent_spi::{Error, Result};
use serde_json::Value;

pub trait Handles<O: Op + Send>: Sync {
    fn handle(&self, request: &Request, op: O) -> impl Future<Output = Result<O::Output>> + Send;

    /// As [`Self::handle`], with the result as JSON. This is what the catalogue calls.
    fn serve(&self, request: &Request, op: O, _: Kind) -> impl Future<Output = Result<Value>> + Send {
        async { serde_json::to_value(self.handle(request, op).await?).map_err(Error::internal) }
    }
}
