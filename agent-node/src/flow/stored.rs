//! The ops that check, store and delete flows.

use super::recorder::RunServices;
use crate::{policy::Caller, store::Holding};
use agent_spi::ops::{self, FlowRef};
use agent_spi::results::{FlowChecked, StoredFlow};
use agent_spi::{Object, Result};

pub fn check(services: &RunServices, caller: &Caller, op: ops::FlowCheck) -> Result<FlowChecked> {
    let recipe = services.recipe_of(caller, &op.flow, None, op.inputs.unwrap_or_default())?;
    let session_id = op.in_session.unwrap_or_else(|| recipe.opens_nothing()).then_some("");
    Ok(recipe.check(services.performer.policy(), caller, session_id, &recipe.open_inputs(false)).into_report())
}

/// A name that the flow does not give is taken for an input, which a run or a schedule is then checked for.
pub fn put(services: &RunServices, caller: &Caller, name: &str, flow: Object) -> Result<StoredFlow> {
    let RunServices { performer, flows, clock, .. } = services;
    let holding = Holding::flow(caller.profile_owner(), name)?;
    let mut recipe = services.recipe_of(caller, &FlowRef::Whole(flow), None, Object::new())?;
    // Where it names itself, that will be this version.
    recipe.called.insert(name.into(), recipe.flow.clone());
    let to_be_given = recipe.open_inputs(true);
    let mut warnings =
        recipe.check(performer.policy(), caller, recipe.opens_nothing().then_some(""), &to_be_given).into_outcome()?;
    warnings.extend((!to_be_given.is_empty()).then(|| format!("each run must be given the inputs {to_be_given:?}")));
    Ok(flows.put(&holding, &recipe.flow, clock.now())?.warnings(warnings))
}

pub fn get(services: &RunServices, caller: &Caller, op: &ops::FlowGet) -> Result<StoredFlow> {
    let (about, flow) = services.flows.get(&Holding::flow(caller.profile_owner(), &op.name)?, op.version)?;
    Ok(about.flow(flow))
}
