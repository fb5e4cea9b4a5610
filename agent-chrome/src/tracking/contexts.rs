//! Tracks the contexts that scripts run in: each page's own, and the engine's world beside it.

use crate::cdp::events::{BindingCall, Context};
use crate::engine::calls::WORLD_NAME;
use crate::state::frame::{PageWorld, World};
use crate::state::model::{Printed, State};
use agent_spi::driver::Host;
use std::sync::Arc;

pub fn created(state: &mut State, session: &str, context: Context) {
    let frame_id = context.aux_data.frame_id;
    if context.aux_data.is_default {
        let frame = state.frame_entry(&frame_id);
        frame.origin = context.origin;
        frame.page_world = Some(PageWorld::new(context.unique_id));
    } else if context.name == WORLD_NAME {
        state.forget_world(&frame_id);
        let frame = state.frame_entry(&frame_id);
        let world = World { frame: frame_id, session: session.into(), id: context.id, unique_id: context.unique_id };
        frame.session = session.into();
        frame.world = Some(Arc::new(world));
    }
}

pub fn destroyed(state: &mut State, unique_id: &str) {
    state.forget_worlds(|world| world.unique_id == unique_id);
}

pub fn cleared(state: &mut State, session: &str) {
    state.forget_worlds(|world| world.session == session);
}

/// The engine reports a password field's id and value.
pub fn password_typed(host: &dyn Host, session: &str, call: &BindingCall) {
    let Ok((id, value)) = serde_json::from_str::<(u32, String)>(&call.payload) else { return };
    let field = format!("{session} {} {id}", call.execution_context_id);
    host.password_typed(&field, &value);
}

pub fn printed(state: &mut State, session: &str, call: &BindingCall) {
    let Ok(mut printed) = serde_json::from_str::<Printed>(&call.payload) else { return };
    let top = state.frames.values().find(|frame| frame.session == session && frame.origin.starts_with("http"));
    printed.origin = top.or(state.top_frame()).map(|frame| frame.origin.clone()).unwrap_or_default();
    if !state.expects_file {
        state.warn("the page has printed something; download with no target gives it as a PDF".into());
    }
    state.printed = Some(printed);
}
