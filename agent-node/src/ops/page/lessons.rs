//! Begins to record a person, and takes what they have shown into the session's recording.

use super::context::PageContext;
use crate::teaching::{Fault, Lesson};
use crate::{clock, session::Turn};
use agent_spi::Result;
use parking_lot::Mutex;
use std::sync::Arc;

pub async fn begin_lesson(page: &PageContext<'_>) -> Result<()> {
    page.browser.watch_person(true).await?;
    let lesson = Lesson::new(&page.browser.page().await.url, clock::today());
    page.session.set_lesson(Some(Arc::new(Mutex::new(lesson))));
    Ok(())
}

/// It does nothing unless a person was being recorded.
pub async fn end_lesson(turn: &mut Turn) {
    let session = turn.session().clone();
    if session.lesson().is_none() {
        return;
    }
    if let Ok(browser) = session.browser() {
        let _ = browser.watch_person(false).await;
        session.note_page(browser.page().await);
    }
    let Some(shared) = session.lesson() else { return };
    session.set_lesson(None);
    let lesson = shared.lock();
    let draft = lesson.draft(true);

    let recording = &mut turn.workspace().recording;
    // The session has opened its page itself.
    recording.steps.extend(draft.steps.into_iter().skip(1));
    recording.inputs.extend(draft.inputs);
    recording.login = draft.login.or(recording.login.take());
    let why = draft.faults.first().map(|fault| match fault {
        Fault::Unnamed(_) => "something that the person used had no name to find it by again",
        Fault::IgnoresRow(_) => "no step that the person showed for each row uses that row",
        Fault::MayBeOfRow(_) => "a value that the person entered may or may not be meant to come from each row",
        Fault::TooLong => "the person did more than a flow can hold",
    });
    recording.gap = recording.gap.or(why);
}
