//! A task's loop of look and decide.

use super::plan::PlanOf;
use super::saving::save;
use crate::flow::machine::{Answer, Label, Note, failure_as_result, is_final};
use crate::flow::performer::Placed;
use crate::flow::planning::{Heard, Model, Move, Planner, Prompt, secrets_of};
use crate::flow::record::Event;
use crate::flow::recorder::{Progress, Recorder, RunServices};
use crate::flow::step::Step;
use crate::ops::{SPECS, Spec, page_tools, tokens_in};
use crate::policy::{Caller, Policy};
use agent_spi::ops::{Params, Screenshot, SessionExport, Snapshot};
use agent_spi::results::Summary;
use agent_spi::{ErrorCode, Object, Result, driver::Chunk};
use serde::Deserialize;
use serde_json::Value;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// The ops that the model may propose.
fn offered(model: &Model, policy: &Policy, caller: &Caller) -> Vec<&'static Spec> {
    let mut specs = page_tools(SPECS);
    specs.retain(|spec| {
        let is_useless =
            spec.name == SessionExport::NAME || (spec.name == Screenshot::NAME && !model.settings().vision);
        !is_useless && policy.allows(caller, spec.name).is_ok()
    });
    specs
}

async fn perform(recorder: &Recorder, step: &Step, label: Option<Label>) -> Progress {
    let session_id = recorder.record.borrow().session_id.clone();
    recorder
        .perform(
            Placed { run: &recorder.record, step, session_id: session_id.as_deref(), wants_rows: false },
            None,
            label,
        )
        .await
}

/// Does an op in the task's session that is none of its steps.
async fn look(recorder: &Recorder, op: &str, params: Object) -> Result<Value> {
    let session_id = recorder.now().session_id;
    let step = Step::new(op, params)?;
    let placed = Placed { run: &recorder.record, step: &step, session_id: session_id.as_deref(), wants_rows: false };
    recorder.services.performer.perform(placed, None).await.outcome
}

/// As much of the page as the model has room for.
async fn page_for(planner: &Planner, prompt: &Prompt, recorder: &Recorder) -> Result<Value> {
    if let Some(part) = planner.reading() {
        return Ok(part);
    }
    let snapshot =
        |chars: usize| look(recorder, Snapshot::NAME, Object::from_iter([("maxChars".into(), chars.into())]));
    let page = snapshot(planner.page_chars(prompt)).await?;
    let text = Chunk::deserialize(&page).unwrap_or_default().text;
    let (tokens, most) = (tokens_in(&text), planner.page_tokens(prompt));
    if tokens <= most { Ok(page) } else { snapshot(text.chars().count() * most / tokens).await }
}

/// Shows the model the page until it makes a valid move.
async fn next_move(planner: &mut Planner, recorder: &Recorder) -> Result<Move> {
    let RunServices { model, performer, sessions, .. } = &*recorder.services;
    let model = model.as_ref().ok_or_else(|| ErrorCode::PolicyDenied.because("[llm] is no longer set"))?;
    let run = recorder.now();
    let Some(session_id) = run.session_id else { return planner.opening().map(Move::Do) };
    let policy = performer.policy();
    let offered = offered(model, policy, &run.origin.caller);
    let prompt = Prompt::new(offered, &secrets_of(&policy.rules()), model.settings().context_tokens);
    loop {
        planner.check_budget(model.settings().max_tokens, &prompt)?;
        let page = page_for(planner, &prompt, recorder).await;
        let Some(session) = sessions.get(&session_id) else {
            return Err(page.err().unwrap_or_else(|| ErrorCode::NotFound.because("the session has ended")));
        };
        let messages = planner.messages(&prompt, &page);
        let heard = tokio::select! {
            why = session.stopped() => return Err(why),
            heard = model.ask(&messages, &prompt.tools) => heard?,
        };
        let said = match heard {
            Heard::Said(said) => said,
            Heard::ContextFull(why) => {
                planner.make_room(&why, &prompt, &page)?;
                continue;
            }
        };
        if let Some(next) = planner.decide(said, &prompt, &page)? {
            return Ok(next);
        }
    }
}

/// The goal has been reached, so a flow that cannot be stored does not make the run fail.
async fn save_as(name: &str, recorder: &Recorder) -> Result<()> {
    let run = recorder.now();
    let exported = look(recorder, SessionExport::NAME, Object::new()).await;
    let warning = |text: String| Event::Noted(Note::Warning { place: run.place(), item: None, text });
    match exported.and_then(|exported| save(&recorder.services, &run.origin.caller, name, exported)) {
        Ok(stored) => recorder.apply(stored.warnings.clone().into_iter().map(warning).chain([Event::SavedAs(stored)])),
        Err(error) => recorder.apply([warning(format!("the task has worked, but was not saved as a flow: {error}"))]),
    }
}

/// Goes on until the model is done. `delay` makes a shutdown wait, except while the task waits for a person.
pub async fn drive(planner: &mut Planner, recorder: &Recorder, delay: &mut Option<TaskTrackerToken>) -> Result<()> {
    loop {
        recorder.check_not_frozen()?;
        if let Some(gate_id) = recorder.now().gate_id {
            *delay = None;
            let answer = recorder.wait_at(&gate_id).await;
            *delay = Some(recorder.services.shutdown.delay());
            end_step(planner, recorder, answer)?;
            continue;
        }
        let step = match next_move(planner, recorder).await? {
            Move::Do(step) => step,
            Move::Done { answer, success } => {
                let gave_up = ErrorCode::Incomplete.because(format!("the model gave up: {answer:.500}"));
                recorder.apply([Event::Answered(answer)])?;
                return match &planner.save_as {
                    _ if !success => Err(gave_up),
                    Some(name) => save_as(name, recorder).await,
                    None => Ok(()),
                };
            }
        };
        let label = Label { place: recorder.now().place(), op: step.call.op.clone(), item: None };
        recorder.apply([Event::Noted(Note::Began { place: label.place.clone(), op: label.op.clone() })])?;
        match perform(recorder, &step, Some(label)).await {
            Progress::AtGate(gate_id) => {
                let plan = recorder.services.store.key().seal(&PlanOf::Task(planner))?;
                recorder.apply([Event::Waits { gate_id: Some(gate_id), plan: Some(plan) }])?;
            }
            Progress::Answered(answer) => end_step(planner, recorder, answer)?,
        }
    }
}

/// Takes in a step's outcome. Fails if the model cannot try something else.
fn end_step(planner: &mut Planner, recorder: &Recorder, answer: Answer) -> Result<()> {
    let run = recorder.now();
    let was_models = planner.observe(&answer.outcome);
    let result = answer.outcome.clone().unwrap_or_else(|error| failure_as_result(&error));
    let summary = Summary::of(&result);
    let warning = |text: String| Note::Warning { place: run.place(), item: None, text };
    let mut notes = vec![Note::Gave { name: None, result, item: None }];
    notes.extend(summary.report.warnings.into_iter().map(warning));
    notes.extend(answer.was_skipped.then(|| warning("the person skipped this step".into())));
    let opened = summary.session_id.filter(|_| run.session_id.is_none());
    notes.extend(opened.map(|session_id| Note::Opened { session_id, is_of_item: false }));
    match answer.outcome {
        Err(mut error) if !was_models || is_final(&error) || recorder.is_lost(run.session_id.as_deref()) => {
            notes.extend(answer.picture.map(|jpeg| Note::Pictured { jpeg, is_of_item: false }));
            recorder.apply(notes.into_iter().map(Event::Noted))?;
            error.message = format!("{} ({}): {}", run.place(), run.op.as_deref().unwrap_or_default(), error.message);
            return Err(error);
        }
        Err(error) => notes.push(warning(format!("it failed, and the run went on: {error}"))),
        Ok(_) => {}
    }
    notes.push(Note::Reached(run.step + 1));
    recorder.apply(notes.into_iter().map(Event::Noted).chain([Event::Waits { gate_id: None, plan: None }]))
}
