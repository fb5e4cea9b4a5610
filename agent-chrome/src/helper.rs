//! Calls the page-side helper, and gives the session's numbers to the elements that it names.

use super::Running;
use super::pipe::Fault;
use super::state::{Handle, World};
use crate::engine::script::SCRIPT;
use agent_spi::driver::Element;
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::{dom, dom_debugger, page};
use chromiumoxide::cdp::js_protocol::runtime::{self, CallArgument, CallFunctionOnParams};
use futures_util::future::join_all;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::sync::Arc;

pub const WORLD: &str = "agent-node";

/// The most elements with mouse listeners that are looked up at one time.
const MAX_LISTENERS: usize = 3000;

/// An element as the helper describes it.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Described {
    pub id: u32,
    pub role: String,
    pub name: String,
    pub disabled: bool,
    pub dimmed: bool,
    pub takes_text: bool,
    /// The words of its row, to tell it from others of the same name.
    #[serde(default)]
    pub near: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evaluated {
    pub result: Remote,
    pub exception_details: Option<Thrown>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Remote {
    #[serde(rename = "type")]
    pub kind: String,
    pub value: Value,
    pub object_id: Option<runtime::RemoteObjectId>,
    pub description: Option<String>,
    deep_serialized_value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Thrown {
    text: String,
    exception: Remote,
}

impl std::fmt::Display for Thrown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let value = self.exception.value.as_str();
        write!(f, "{:.1000}", self.exception.description.as_deref().or(value).unwrap_or(&self.text))
    }
}

/// A call of `function` in `world`, with JSON arguments.
pub fn function(world: &World, function: &str, args: impl IntoIterator<Item = Value>) -> CallFunctionOnParams {
    CallFunctionOnParams {
        arguments: Some(
            args.into_iter().map(|value| CallArgument { value: Some(value), ..Default::default() }).collect(),
        ),
        unique_context_id: Some(world.unique.clone()),
        object_group: Some(world.unique.clone()),
        ..CallFunctionOnParams::new(function)
    }
}

/// A call of one of the helper's functions.
pub fn helper_call(world: &World, name: &str, args: Value) -> CallFunctionOnParams {
    let call = function(world, "(name, args) => globalThis.agentNode?.call(name, args)", [name.into(), args]);
    CallFunctionOnParams { return_by_value: Some(true), await_promise: Some(true), ..call }
}

impl Running {
    /// Waits for a page's answer, unless a dialog opens: the page then answers nothing until that is closed.
    pub(super) async fn unless_dialog<T>(&self, answer: impl Future<Output = Result<T, Fault>>) -> Result<T> {
        tokio::select! {
            biased;
            answer = answer => Ok(answer?),
            error = self.when(|state| state.usable_tab().err().filter(|error| error.code != ErrorCode::NotFound)) => Err(error),
        }
    }

    pub(super) async fn top_world(&self) -> Result<Arc<World>> {
        let top = self.state.lock().usable_tab()?.id.clone();
        self.world(&top).await
    }

    pub(super) async fn world(&self, frame: &str) -> Result<Arc<World>> {
        let known = || self.state.lock().frames.get(frame).map(|frame| (frame.world.clone(), frame.session.clone()));
        let (world, session) = known().ok_or(Fault::PageGone)?;
        if let Some(world) = world {
            return Ok(world);
        }
        let create = page::CreateIsolatedWorldParams {
            world_name: Some(WORLD.into()),
            ..page::CreateIsolatedWorldParams::new(frame.to_owned())
        };
        self.unless_dialog(self.pipe.send(&session, create)).await?;
        Ok(known().and_then(|(world, _)| world).ok_or(Fault::PageGone)?)
    }

    /// Calls a function of `page/api.js` with a list of arguments.
    pub(super) async fn call<T: DeserializeOwned>(&self, world: &Arc<World>, name: &str, args: Value) -> Result<T> {
        let mut answer = self.evaluate_in(world, helper_call(world, name, args.clone())).await?.value;
        if answer.is_null() {
            // A frame's first, empty document gets no script of its own.
            self.evaluate_in(world, function(world, &format!("() => {{ {SCRIPT} }}"), [])).await?;
            answer = self.evaluate_in(world, helper_call(world, name, args)).await?.value;
        }
        if let Ok(code) = ErrorCode::deserialize(&answer["code"]) {
            return Err(code.because(self.numbered(world, answer["message"].as_str().unwrap_or_default())));
        }
        serde_json::from_value(answer["value"].take()).map_err(Error::internal)
    }

    /// As [`Self::call`], with an element as the first argument.
    pub(super) async fn call_on<T: DeserializeOwned>(&self, handle: &Handle, name: &str, rest: Value) -> Result<T> {
        let args = [handle.id.into()].into_iter().chain(rest.as_array().into_iter().flatten().cloned());
        self.call(&handle.world, name, args.collect()).await
    }

    pub(super) async fn evaluate_in(&self, world: &World, call: CallFunctionOnParams) -> Result<Remote> {
        let evaluated: Evaluated = self.unless_dialog(self.pipe.ask(&world.session, call)).await?;
        match evaluated.exception_details {
            Some(thrown) => Err(Error::internal(format!("its script in the page threw {thrown}"))),
            None => Ok(evaluated.result),
        }
    }

    /// Passes a DevTools node to one of the helper's entry points.
    pub(super) async fn hand_in(&self, world: &World, node: i64, entry: &str) -> Result<Value> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }
        let resolve = dom::ResolveNodeParams {
            backend_node_id: Some(dom::BackendNodeId::new(node)),
            execution_context_id: Some(runtime::ExecutionContextId::new(world.id)),
            object_group: None,
            node_id: None,
        };
        let resolved = self.unless_dialog(self.pipe.ask::<Resolved, _>(&world.session, resolve)).await;
        let object_id = resolved
            .map_err(|error| if error.code == ErrorCode::Internal { Fault::PageGone.into() } else { error })?
            .object
            .object_id;
        let call = CallFunctionOnParams {
            arguments: Some(vec![CallArgument { object_id: object_id.clone(), ..Default::default() }]),
            return_by_value: Some(true),
            ..function(world, &format!("agentNode.{entry}"), [])
        };
        let handed = self.evaluate_in(world, call).await;
        object_id.into_iter().for_each(|id| self.pipe.post(&world.session, runtime::ReleaseObjectParams::new(id)));
        Ok(handed?.value)
    }

    /// Tells the helper what a script cannot see: closed shadow roots and mouse listeners.
    pub(super) async fn reveal(&self, world: &Arc<World>) -> Result<()> {
        let ((), listeners) = tokio::try_join!(self.reveal_roots(world), self.mouse_listeners(world))?;
        let new: Vec<_> = self.state.lock().frames.get_mut(&world.frame).map_or(Vec::new(), |frame| {
            listeners.into_iter().filter(|node| frame.listening.insert(*node)).take(MAX_LISTENERS).collect()
        });
        join_all(new.into_iter().map(|node| self.hand_in(world, node, "addListening"))).await;
        self.pipe.post(&world.session, runtime::ReleaseObjectGroupParams::new(&world.unique));
        Ok(())
    }

    async fn reveal_roots(&self, world: &Arc<World>) -> Result<()> {
        // The calls below need the helper, which this installs if it is missing.
        self.call::<Value>(world, "pageState", json!([])).await?;
        // Each round can find roots inside those of the round before.
        for _ in 0..8 {
            let deep = runtime::SerializationOptions {
                serialization: runtime::SerializationOptionsSerialization::Deep,
                max_depth: Some(2),
                additional_parameters: Some(json!({"includeShadowTree": "all", "maxNodeDepth": 0})),
            };
            let hosts = CallFunctionOnParams {
                serialization_options: Some(deep),
                ..function(world, "agentNode.possibleHosts", [])
            };
            let hosts = self.evaluate_in(world, hosts).await?.deep_serialized_value;
            let root_of = |host: &Value| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_i64();
            let roots: Vec<_> = hosts["value"].as_array().into_iter().flatten().filter_map(root_of).collect();
            if roots.is_empty() {
                break;
            }
            join_all(roots.into_iter().map(|root| self.hand_in(world, root, "addRoot"))).await;
        }
        Ok(())
    }

    /// The nodes that listen for a click.
    async fn mouse_listeners(&self, world: &World) -> Result<Vec<i64>> {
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
        // Asked about an isolated world's document, Chromium corrupts its heap, and the tab crashes at a later collection.
        let own = self.state.lock().frames.get(&world.frame).and_then(|frame| frame.own_context.clone());
        let Some(own) = own else { return Ok(Vec::new()) };
        let document = CallFunctionOnParams {
            object_group: None,
            unique_context_id: Some(own),
            ..function(world, "() => document", [])
        };
        let Some(object_id) = self.evaluate_in(world, document).await?.object_id else { return Ok(Vec::new()) };
        let all =
            dom_debugger::GetEventListenersParams { object_id: object_id.clone(), depth: Some(-1), pierce: Some(true) };
        let all = self.pipe.ask::<Listeners, _>(&world.session, all);
        self.pipe.post(&world.session, runtime::ReleaseObjectParams::new(object_id));
        let clicks = |listener: &Listener| {
            matches!(listener.r#type.as_str(), "click" | "mousedown" | "mouseup" | "pointerdown" | "dblclick")
        };
        let listeners = self.unless_dialog(all).await?.listeners;
        Ok(listeners.into_iter().filter(clicks).filter_map(|listener| listener.backend_node_id).collect())
    }

    /// The session's number for an element.
    pub(super) fn number(&self, world: &Arc<World>, id: u32) -> u64 {
        let state = &mut *self.state.lock();
        let frame = state.frames.get_mut(&world.frame).filter(|frame| frame.world.as_ref() == Some(world));
        let Some(frame) = frame else { return self.host.next_ref() };
        let number = *frame.numbers.entry(id).or_insert_with(|| self.host.next_ref());
        state.refs.entry(number).or_insert_with(|| Handle { world: world.clone(), id });
        number
    }

    /// Replaces the marked ids in the helper's text by the session's numbers.
    pub(super) fn numbered(&self, world: &Arc<World>, text: &str) -> String {
        let mut pieces = text.split('\u{1}');
        let mut numbered = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('\u{2}').and_then(|(id, rest)| Some((id.parse().ok()?, rest))) {
                Some((id, rest)) => numbered.extend([&self.number(world, id).to_string(), rest]),
                None => numbered.push_str(piece),
            }
        }
        numbered
    }

    pub(super) fn element(&self, world: &Arc<World>, described: Described) -> Element {
        let mut element = Element::default();
        element.reference = self.number(world, described.id);
        (element.role, element.name, element.disabled) = (described.role, described.name, described.disabled);
        (element.dimmed, element.takes_text) = (described.dimmed, described.takes_text);
        element.origin =
            self.state.lock().frames.get(&world.frame).map(|frame| frame.origin.clone()).unwrap_or_default();
        element.patience = agent_spi::Target::default().wait();
        element
    }

    /// The element behind a number, if it is in the active tab.
    pub(super) fn handle(&self, reference: u64) -> Result<Handle> {
        if !self.pipe.is_open() {
            return Err(Fault::BrowserGone.into());
        }
        let state = self.state.lock();
        let active = state.usable_tab()?;
        let stale = |why: String| ErrorCode::StaleRef.because(format!("ref {reference} {why}"));
        let handle = state
            .refs
            .get(&reference)
            .ok_or_else(|| stale("is not of the page that is shown now; take a new snapshot".into()))?;
        let top = state.lineage(&handle.world.frame).last();
        match state.tabs.iter().find(|tab| Some(tab.id.as_str()) == top) {
            Some(tab) if tab.number != active.number => {
                Err(stale(format!("is in tab {}; switch to it first", tab.number)))
            }
            _ => Ok(handle.clone()),
        }
    }
}
