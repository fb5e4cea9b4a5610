//! MCP on stdin and stdout, through an ordinary bus client.

use super::server::{Server, Way};
use super::sessions::OwnSessions;
use crate::door::{access::NodeAccess, mqtt::Client};
use rmcp::ServiceExt;
use std::sync::Arc;

/// Serves until the client hangs up or `stop` ends, then closes the sessions that it opened.
pub async fn serve(client: Client, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let sessions = Arc::new(OwnSessions::default());
    let server = Server::new(Way::Stdio(NodeAccess::Bus(Arc::new(client))), sessions.clone(), Arc::default());
    let serving = async {
        let running = server.serve(rmcp::transport::stdio()).await?;
        running.waiting().await?;
        anyhow::Ok(())
    };
    let served = tokio::select! { served = serving => served, () = stop => Ok(()) };
    sessions.close_all().await;
    served
}
