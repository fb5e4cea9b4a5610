//! `roster` and `roster.forget`.

use crate::notice::{Outbox, Outgoing};
use crate::{fleet::Fleet, ops::handles::Handles, request::Request, session::OwnRecord};
use agent_spi::results::{NodeForgotten, NodeList};
use agent_spi::{ErrorCode, NodeId, Result, Status, ops};
use std::sync::Arc;

pub struct RosterOps {
    fleet: Arc<Fleet>,
    own: Arc<OwnRecord>,
    outbox: Arc<Outbox>,
}

impl RosterOps {
    pub fn new(fleet: Arc<Fleet>, own: Arc<OwnRecord>, outbox: Arc<Outbox>) -> Self {
        Self { fleet, own, outbox }
    }
}

impl Handles<ops::Roster> for RosterOps {
    async fn handle(&self, _: &Request, _: ops::Roster) -> Result<NodeList> {
        let mut nodes = self.fleet.nodes();
        if let Some(own) = nodes.iter_mut().find(|record| record.node_id == *self.own.node_id()) {
            *own = self.own.read(Status::Online);
        }
        Ok(NodeList::default().nodes(nodes))
    }
}

impl Handles<ops::RosterForget> for RosterOps {
    async fn handle(&self, request: &Request, op: ops::RosterForget) -> Result<NodeForgotten> {
        if !request.caller().is_operator() {
            return Err(ErrorCode::PolicyDenied.because("only the operator may forget a node"));
        }
        let id: NodeId = op.node_id.parse()?;
        let Some(record) = self.fleet.node(&id) else {
            return Err(ErrorCode::NotFound.because(format!("the roster has no node {id}")));
        };
        if record.status == Status::Online {
            return Err(ErrorCode::Conflict.because(format!("node {id} is online; stop it first")));
        }
        self.fleet.forget(&id);
        // An empty retained message clears the record at the broker, and tells the other nodes.
        let topic = self.outbox.topics().roster(id.as_str());
        self.outbox.send(Outgoing { topic, retain: true, ..Outgoing::default() }).await;
        Ok(NodeForgotten::default().node_id(id.as_str()).forgotten(true))
    }
}
