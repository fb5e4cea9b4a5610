//! What a repair needs of the store: how the page used to look, and a new version of its flow.

use crate::flow::machine::{aim_anew, naming_keys};
use crate::flow::record::RunRecord;
use crate::flow::recorder::RunServices;
use crate::flow::timeline::{picture_of, timeline_of};
use crate::store::{Artifacts, Filter, Holding, Store};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde_json::Value;

const MAX_RUNS_SEARCHED: usize = 10;

fn has_changed() -> Error {
    ErrorCode::Conflict.because("that step has been changed since the run began")
}

/// The step of `flow` at a place such as `steps[2].steps[0]`, or a step on the way that runs another stored flow. Also
/// returns what is left of the place.
fn step_at<'a, 'p>(flow: &'a mut Object, place: &'p str) -> Option<(&'a mut Object, &'p str)> {
    let (part, rest) = place.split_once('.').unwrap_or((place, ""));
    let inner = match part.strip_suffix(']').and_then(|part| part.split_once('[')) {
        Some((key, at)) => flow.get_mut(key)?.get_mut(at.parse::<usize>().ok()?)?,
        None => flow.get_mut(part)?,
    };
    let mut inner = inner.as_object_mut()?;
    let calls = ["op", "action"].iter().any(|key| inner.get(*key).is_some_and(|op| op == "flow"));
    if inner.get("parameters").is_some_and(Value::is_object) {
        inner = inner.get_mut("parameters")?.as_object_mut()?;
    }
    if rest.is_empty() || calls { Some((inner, rest)) } else { step_at(inner, rest) }
}

fn put_version(
    services: &RunServices,
    owner: &str,
    name: &str,
    place: &str,
    [was, target]: [&Object; 2],
) -> Result<String> {
    let holding = Holding::flow(owner, name)?;
    let (_, mut flow) = services.flows.get(&holding, None)?;
    let (step, rest) = step_at(&mut flow, place).ok_or_else(has_changed)?;
    if !rest.is_empty() {
        let called = step.get("name").and_then(Value::as_str).ok_or_else(has_changed)?;
        return put_version(services, owner, called, rest, [was, target]);
    }
    if naming_keys(step) != *was {
        return Err(has_changed());
    }
    aim_anew(step, target);
    let stored = services.flows.put(&holding, &flow, services.clock.now())?;
    Ok(format!("version {} of the flow {name:?} has that", stored.version))
}

/// Returns the run's warning, which says what has become of the repair.
pub fn keep_repair(services: &RunServices, run: &RunRecord, place: &str, was: &Object, target: &Object) -> String {
    let mut shown = target.clone();
    shown.shift_remove("hints");
    let kept = match run.course.flow.as_ref().filter(|_| run.course.version.is_some()) {
        Some(name) => put_version(services, run.origin.caller.profile_owner(), name, place, [was, target]),
        None => Ok("the flow is no stored one, so change it yourself".into()),
    };
    let kept = kept.unwrap_or_else(|error| format!("no new version was stored: {}", error.message));
    format!("a person has pointed at {}; {kept}", Value::Object(shown))
}

/// The page on which the step at `place` has last worked, in another run of the same flow.
pub fn earlier_picture(store: &Store, artifacts: &Artifacts, run_id: &str, place: &str) -> Option<Vec<u8>> {
    let run = store.get::<RunRecord>(run_id).ok()??;
    let of_flow = Filter {
        owner: Some(run.origin.caller.id),
        reference: Some(run.course.flow?),
        ..Filter::ended_before(u64::MAX)
    };
    let picture_in = |earlier: RunRecord| {
        let steps: Vec<_> = timeline_of(store, &earlier.run_id, 0).flatten().collect();
        let at = steps.iter().position(|step| step.place == place && step.error_message.is_none())?;
        // A step's picture is taken after it.
        let pictured = steps[..at].last().into_iter().chain(&steps[at..=at]).find(|step| step.picture.is_some())?;
        picture_of(store, artifacts, &earlier.run_id, pictured.number).ok()?
    };
    store.list::<RunRecord>(of_flow).flatten().take(MAX_RUNS_SEARCHED).find_map(picture_in)
}
