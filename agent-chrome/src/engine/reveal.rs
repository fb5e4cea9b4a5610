//! Tells the engine what a script cannot see: closed shadow roots and mouse listeners.

use super::calls::Engine;
use super::remote::{Remote, function_call};
use crate::cdp::connection::{Connection, Fault};
use crate::state::frame::World;
use crate::state::tracker::Tracker;
use agent_spi::Result;
use chromiumoxide::cdp::browser_protocol::dom_debugger::GetEventListenersParams;
use chromiumoxide::cdp::js_protocol::runtime;
use futures_util::future::join_all;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use std::{collections::HashSet, sync::Arc};

/// The most elements with mouse listeners that are looked up at one time.
const MAX_LISTENERS: usize = 3000;
/// Each level of closed roots within closed roots costs a round of calls.
const MAX_ROOT_DEPTH: usize = 8;
const CLICK_EVENTS: [&str; 5] = ["click", "mousedown", "mouseup", "pointerdown", "dblclick"];

/// How DevTools wraps each value that it serializes deeply.
#[derive(Deserialize)]
struct Deep<T> {
    value: Option<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    backend_node_id: Option<i64>,
    shadow_root: Option<Box<Deep<Node>>>,
}

#[derive(Deserialize)]
struct Listeners {
    listeners: Vec<Listener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    r#type: String,
    backend_node_id: Option<i64>,
}

#[derive(Clone)]
pub struct Revealer {
    connection: Connection,
    tracker: Tracker,
    engine: Engine,
}

impl Revealer {
    pub fn new(connection: &Connection, tracker: &Tracker, engine: &Engine) -> Self {
        Self { connection: connection.clone(), tracker: tracker.clone(), engine: engine.clone() }
    }

    pub async fn reveal(&self, world: &Arc<World>) -> Result<()> {
        let ((), listening) = tokio::try_join!(self.reveal_roots(world), self.nodes_that_listen(world))?;
        let mut untold = self.keep_untold(world, listening);
        if !untold.is_empty() {
            let of_frames = self.listening_in_frames_of(world).await;
            untold.retain(|node| !of_frames.contains(node));
        }
        self.hand_in_all(world, untold, "addListening").await;
        self.connection.post(&world.session, runtime::ReleaseObjectGroupParams::new(&world.unique_id));
        Ok(())
    }

    /// The listening nodes that the world does not know of yet. From now on they count as known.
    fn keep_untold(&self, world: &World, nodes: Vec<i64>) -> Vec<i64> {
        let mut state = self.tracker.lock();
        let Some(frame) = state.frames.get_mut(&world.frame) else { return Vec::new() };
        nodes.into_iter().filter(|node| frame.listening.insert(*node)).take(MAX_LISTENERS).collect()
    }

    /// The browser lists these among the listeners of the document around them. Handed to that document's world, a node
    /// would get that world's prototypes for good, and its own frame's engine would not take it for an element.
    async fn listening_in_frames_of(&self, world: &World) -> HashSet<i64> {
        let children = self.tracker.lock().children(&world.frame);
        let is_in_process = |child: &&String| {
            self.tracker.lock().frames.get(*child).is_some_and(|frame| frame.session == world.session)
        };
        let listening_in = async |child: &String| self.nodes_that_listen(&*self.engine.world(child).await?).await;
        let found = join_all(children.iter().filter(is_in_process).map(listening_in)).await;
        found.into_iter().flatten().flatten().collect()
    }

    /// A node that has gone meanwhile is no failure.
    async fn hand_in_all(&self, world: &World, nodes: Vec<i64>, entry: &str) {
        join_all(nodes.into_iter().map(|node| self.engine.hand_in::<IgnoredAny>(world, node, entry))).await;
    }

    async fn reveal_roots(&self, world: &Arc<World>) -> Result<()> {
        // Each round can find roots inside those of the round before.
        for _ in 0..MAX_ROOT_DEPTH {
            let roots = self.closed_roots(world).await?;
            if roots.is_empty() {
                break;
            }
            self.hand_in_all(world, roots, "addRoot").await;
        }
        Ok(())
    }

    async fn closed_roots(&self, world: &Arc<World>) -> Result<Vec<i64>> {
        let mut answer = self.possible_hosts(world).await?;
        if answer.r#type == "undefined" {
            self.engine.ensure_installed(world).await?;
            answer = self.possible_hosts(world).await?;
        }
        let Ok(hosts) = serde_json::from_value::<Deep<Vec<Deep<Node>>>>(answer.deep_serialized_value) else {
            return Ok(Vec::new());
        };
        Ok(hosts.value.unwrap_or_default().into_iter().filter_map(root_of).collect())
    }

    /// It is `undefined` where the engine is missing.
    async fn possible_hosts(&self, world: &World) -> Result<Remote> {
        let mut call = function_call(world, "() => globalThis.agentNode?.possibleHosts()", Vec::new());
        call.serialization_options = Some(runtime::SerializationOptions {
            serialization: runtime::SerializationOptionsSerialization::Deep,
            max_depth: Some(2),
            additional_parameters: Some(json!({"includeShadowTree": "all", "maxNodeDepth": 0})),
        });
        self.engine.evaluate(world, call).await
    }

    /// The nodes that listen for a click.
    async fn nodes_that_listen(&self, world: &World) -> Result<Vec<i64>> {
        let Some(document) = self.own_document(world).await? else { return Ok(Vec::new()) };
        let everywhere = GetEventListenersParams { object_id: document, depth: Some(-1), pierce: Some(true) };
        let asked = self.connection.ask(&world.session, everywhere);
        // The browser refuses a document that has been replaced meanwhile.
        let Listeners { mut listeners } =
            self.tracker.unless_dialog(async { asked.await.map_err(as_replaced) }).await?;
        listeners.retain(|listener| CLICK_EVENTS.contains(&listener.r#type.as_str()));
        Ok(listeners.into_iter().filter_map(|listener| listener.backend_node_id).collect())
    }

    /// The document as the page's own scripts see it. Asked for the listeners of an isolated world's document, Chromium
    /// corrupts its heap, and the tab crashes at a later collection.
    async fn own_document(&self, world: &World) -> Result<Option<runtime::RemoteObjectId>> {
        let Some(own) = self.tracker.lock().frames.get(&world.frame).and_then(|frame| frame.page_world.clone()) else {
            return Ok(None);
        };
        if let Some(known) = own.document.get() {
            return Ok(Some(known.clone().into()));
        }
        let mut call = function_call(world, "() => document", Vec::new());
        call.object_group = None;
        call.unique_context_id = Some(own.unique_id.clone());
        let document = self.engine.evaluate(world, call).await?.object_id;
        Ok(document.inspect(|document| drop(own.document.set(document.inner().clone()))))
    }
}

fn as_replaced(fault: Fault) -> Fault {
    if matches!(&fault, Fault::Refused(why) if why.contains("find object")) { Fault::PageGone } else { fault }
}

fn root_of(host: Deep<Node>) -> Option<i64> {
    let root = host.value?.shadow_root?;
    root.value?.backend_node_id
}
