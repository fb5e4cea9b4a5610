//! Builds a node around another driver than Chrome, and gives it one job.
//!
//! A driver is whatever implements `agent_spi::browser::Launcher`. This one, `agent-fake`, keeps its site in memory.
//! The node is a whole one: it has its broker, its HTTP door, its policy and its gates.
//!
//!     cargo run --example other_driver

use agent_fake::{Document, Site};
use agent_node::{Node, Settings};
use agent_spi::results::Run;
use serde_json::json;
use std::{path::Path, sync::Arc};

const PORTAL: &str = "https://portal.example/";

fn settings(data_dir: &Path) -> anyhow::Result<Settings> {
    let any_port = "127.0.0.1:0".parse()?;
    let mut settings = Settings::default();
    settings.node.data_dir = data_dir.into();
    settings.mqtt.listen = Some(any_port);
    settings.http.listen = Some(any_port);
    settings.policy.allow_domains = vec!["portal.example".into()];
    Ok(settings)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let site = Arc::new(Site::default());
    site.put(PORTAL, Document::new("Invoices").button("Query").row(&["No", "Amount"]).row(&["007", "12.50"]));

    let data_dir = tempfile::tempdir()?;
    let node = Node::start(&settings(data_dir.path())?, site.clone()).await?;
    println!("node {} is on {}", node.id(), node.broker_url());

    let steps = json!([
        {"op": "open", "url": PORTAL},
        {"op": "click", "text": "Query"},
        {"op": "extract.table", "as": "invoices"},
    ]);
    let reply = node.request(json!({"op": "run", "steps": steps})).await;
    node.shut_down().await;

    let run: Run = reply.read()?;
    println!("the run is {}, with the rows {}", run.status, run.outputs["invoices"]["rows"]);
    println!("the site received {:?}", site.received());
    Ok(())
}

#[test]
fn it_runs_to_its_end() -> anyhow::Result<()> {
    main()
}
