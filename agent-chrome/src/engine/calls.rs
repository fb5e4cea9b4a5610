//! Calls the engine, which runs in an isolated world of each document, out of the page's reach.

use super::answers::Ready;
use super::refs::Refs;
use super::remote::{Evaluated, Remote, function_call};
use super::script::SCRIPT;
use crate::cdp::connection::{Connection, Fault};
use crate::state::frame::{Handle, World};
use crate::state::tracker::Tracker;
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::{dom, page};
use chromiumoxide::cdp::js_protocol::runtime::{self, CallArgument, CallFunctionOnParams, RemoteObjectId};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use std::sync::Arc;

pub const WORLD_NAME: &str = "agent-node";

/// What `agentNode.call` returns: a value, or a refusal with its code and message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    value: Value,
    code: Option<ErrorCode>,
    message: String,
}

#[derive(Deserialize)]
struct ResolvedNode {
    object: Remote,
}

#[derive(Clone)]
pub struct Engine {
    connection: Connection,
    tracker: Tracker,
    refs: Refs,
}

impl Engine {
    pub fn new(connection: &Connection, tracker: &Tracker, refs: &Refs) -> Self {
        Self { connection: connection.clone(), tracker: tracker.clone(), refs: refs.clone() }
    }

    /// The world of the active tab's top frame.
    pub async fn top_world(&self) -> Result<Arc<World>> {
        let top = self.tracker.lock().usable_tab()?.id.clone();
        self.world(&top).await
    }

    /// The world of a frame, which is made if the frame has none yet.
    pub async fn world(&self, frame: &str) -> Result<Arc<World>> {
        if let Some(world) = self.known_world(frame) {
            return Ok(world);
        }
        let session = self.tracker.lock().frames.get(frame).ok_or(Fault::PageGone)?.session.clone();
        let mut create = page::CreateIsolatedWorldParams::new(frame.to_owned());
        create.world_name = Some(WORLD_NAME.into());
        self.tracker.unless_dialog(self.connection.send(&session, create)).await?;
        // The event that tells of the new world comes before the answer.
        Ok(self.known_world(frame).ok_or(Fault::PageGone)?)
    }

    fn known_world(&self, frame: &str) -> Option<Arc<World>> {
        self.tracker.lock().frames.get(frame)?.world.clone()
    }

    /// Calls a function of the engine with a list of arguments.
    #[tracing::instrument(level = "trace", name = "engine", skip_all, fields(function = name))]
    pub async fn call<T: DeserializeOwned>(&self, world: &Arc<World>, name: &str, args: Value) -> Result<T> {
        let mut answer = self.evaluate(world, engine_call(world, name, args.clone())).await?;
        if answer.value.is_null() {
            // A frame's first, empty document gets no script of its own.
            let install = function_call(world, &format!("() => {{ {SCRIPT} }}"), Vec::new());
            self.evaluate(world, install).await?;
            answer = self.evaluate(world, engine_call(world, name, args)).await?;
        }
        let outcome: Outcome = decode(answer.value)?;
        match outcome.code {
            Some(code) => Err(code.because(self.refs.put_into(world, &outcome.message))),
            None => decode(outcome.value),
        }
    }

    /// As [`Self::call`], with an element before the `other_args`.
    pub async fn call_on<T: DeserializeOwned>(&self, handle: &Handle, name: &str, other_args: Value) -> Result<T> {
        let mut args = vec![handle.id.into()];
        if let Value::Array(others) = other_args {
            args.extend(others);
        }
        self.call(&handle.world, name, args.into()).await
    }

    /// As [`Self::call_on`], for a function that may meet an obstacle.
    pub async fn get_ready<T: DeserializeOwned>(
        &self,
        handle: &Handle,
        name: &str,
        other_args: Value,
    ) -> Result<Ready<T>> {
        match self.call_on(handle, name, other_args).await? {
            Ready::No { obstacle } => Ok(Ready::No { obstacle: self.refs.put_into(&handle.world, &obstacle) }),
            ready => Ok(ready),
        }
    }

    /// Calls a function of the engine without waiting for it.
    pub fn post(&self, world: &World, name: &str, args: Value) {
        self.connection.post(&world.session, engine_call(world, name, args));
    }

    /// Installs the engine if it is missing, as only [`Self::call`] does by itself.
    pub async fn ensure_installed(&self, world: &Arc<World>) -> Result<()> {
        self.call::<IgnoredAny>(world, "pageState", json!([])).await?;
        Ok(())
    }

    /// Passes a DevTools node to one of the engine's entry points.
    pub async fn hand_in<T: DeserializeOwned>(&self, world: &World, node: i64, entry: &str) -> Result<T> {
        let object_id = self.object_of_node(world, node).await?;
        let mut call = function_call(world, &format!("agentNode.{entry}"), Vec::new());
        call.arguments = Some(vec![CallArgument { object_id: Some(object_id.clone()), ..Default::default() }]);
        call.return_by_value = Some(true);
        let answer = self.evaluate(world, call).await;
        self.connection.post(&world.session, runtime::ReleaseObjectParams::new(object_id));
        decode(answer?.value)
    }

    async fn object_of_node(&self, world: &World, node: i64) -> Result<RemoteObjectId> {
        let resolve = dom::ResolveNodeParams {
            backend_node_id: Some(dom::BackendNodeId::new(node)),
            execution_context_id: Some(runtime::ExecutionContextId::new(world.id)),
            object_group: None,
            node_id: None,
        };
        match self.ask::<ResolvedNode>(world, resolve).await {
            Ok(resolved) => Ok(resolved.object.object_id.ok_or(Fault::PageGone)?),
            // The browser refuses a node that has left its document.
            Err(error) if error.code == ErrorCode::Internal => Err(Fault::PageGone.into()),
            Err(error) => Err(error),
        }
    }

    /// An element as a DevTools object, for a command that takes one.
    pub async fn object_of(&self, handle: &Handle) -> Result<RemoteObjectId> {
        let call = function_call(&handle.world, "agentNode.elementOf", vec![handle.id.into()]);
        let element = self.evaluate(&handle.world, call).await?;
        Ok(element.object_id.ok_or(Fault::PageGone)?)
    }

    /// The element of `frame`, which lies in `world`.
    pub async fn owner_of(&self, world: Arc<World>, frame: &str) -> Result<Handle> {
        self.ensure_installed(&world).await?;
        let asked = self.connection.call(&world.session, dom::GetFrameOwnerParams::new(frame.to_owned()));
        let owner = self.tracker.unless_dialog(async { asked.await.map_err(|_| Fault::PageGone) }).await?;
        let id = self.hand_in(&world, *owner.backend_node_id.inner(), "idOf").await?;
        Ok(Handle { world, id })
    }

    /// Runs a function of the driver's own, which is not meant to throw.
    pub async fn evaluate(&self, world: &World, call: CallFunctionOnParams) -> Result<Remote> {
        let evaluated: Evaluated = self.ask(world, call).await?;
        match evaluated.exception_details {
            Some(thrown) => Err(Error::internal(format!("its script in the page threw {thrown}"))),
            None => Ok(evaluated.result),
        }
    }

    async fn ask<T: DeserializeOwned>(&self, world: &World, command: impl Command) -> Result<T> {
        self.tracker.unless_dialog(self.connection.ask(&world.session, command)).await
    }
}

pub fn engine_call(world: &World, name: &str, args: Value) -> CallFunctionOnParams {
    let mut call =
        function_call(world, "(name, args) => globalThis.agentNode?.call(name, args)", vec![name.into(), args]);
    call.return_by_value = Some(true);
    call.await_promise = Some(true);
    call
}

fn decode<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(Error::internal)
}
