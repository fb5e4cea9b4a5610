//! Clicks: waits until an element can be hit, sends real events, and checks where they landed.

use super::aiming::Aiming;
use crate::engine::answers::{Ready, Verdict};
use crate::input::pointer;
use crate::input::send::Input;
use crate::state::model::FormBan;
use crate::state::tracker::Tracker;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Click, Purpose};
use agent_spi::driver::Element;
use agent_spi::{Error, ErrorCode, Result};

/// While this lives, the browser sends no form.
struct BannedForms<'a>(&'a Tracker);

impl<'a> BannedForms<'a> {
    fn begin(tracker: &'a Tracker) -> Self {
        let mut state = tracker.lock();
        state.form_ban = Some(FormBan { last_tab: state.last_tab, form_submitted: false, enforced: false });
        Self(tracker)
    }

    fn stopped_one(&self) -> bool {
        self.0.lock().form_ban.as_ref().is_some_and(|ban| ban.enforced)
    }
}

impl Drop for BannedForms<'_> {
    fn drop(&mut self) {
        self.0.lock().form_ban = None;
    }
}

#[derive(Clone)]
pub struct Clicks {
    tracker: Tracker,
    input: Input,
    aiming: Aiming,
    changes: Changes,
    settling: Settling,
}

impl Clicks {
    pub fn new(tracker: &Tracker, input: &Input, aiming: &Aiming, changes: &Changes, settling: &Settling) -> Self {
        Self {
            tracker: tracker.clone(),
            input: input.clone(),
            aiming: aiming.clone(),
            changes: changes.clone(),
            settling: settling.clone(),
        }
    }

    pub async fn click(&self, click: &Permit<'_, Click>) -> Result<()> {
        self.changes.until_ready(&click.element, click.progress(), |is_retry| self.try_click(click, is_retry)).await
    }

    async fn try_click(&self, click: &Permit<'_, Click>, is_retry: bool) -> Result<Ready<()>> {
        let element = &click.element;
        let progress = click.progress();
        let (at, mut armed) = match self.aiming.for_click(element, is_retry, progress).await? {
            Ready::Yes(ready) => ready,
            Ready::No { obstacle } => return Ok(Ready::No { obstacle }),
        };

        let clearance = click.clear().await?;
        let ban = (click.purpose == Purpose::TryPager).then(|| BannedForms::begin(&self.tracker));
        self.tracker.begin_input(progress);
        self.tracker.lock().expects_file = click.purpose == Purpose::GetFile;
        self.input.mouse(&clearance, &pointer::clicks(at, click.button, click.count)).await?;
        let cancelled_outside = armed.disarm_outer().await;
        let verdict = self.settling.settle_in(armed.world(), progress).await;
        if verdict.is_some() {
            armed.note_disarmed();
        }

        if ban.is_some_and(|ban| ban.stopped_one()) {
            return Err(would_send_a_form(element));
        }
        if cancelled_outside || verdict == Some(Verdict::Missed) {
            click.came_to_nothing();
            let obstacle = "something else came under the mouse, and the click was cancelled".into();
            return Ok(Ready::No { obstacle });
        }
        let tab_lives = self.tracker.lock().active_tab().is_ok_and(|tab| !tab.crashed);
        match verdict {
            Some(Verdict::Broken) => Err(pressed_only(element)),
            Some(Verdict::Unseen) if tab_lives => Err(went_elsewhere(element)),
            _ => self.tracker.check_survived().map(Ready::Yes),
        }
    }
}

fn would_send_a_form(element: &Element) -> Error {
    ErrorCode::PolicyDenied.because(format!(
        "{element} would send a form, so it was stopped and nothing was sent; if it is the table's pager, name it in next"
    ))
}

fn pressed_only(element: &Element) -> Error {
    let message = format!(
        "{element} was pressed, but the page replaced, disabled or covered it before the release, so it got no click. \
         Look at the page before trying again"
    );
    ErrorCode::NotActionable.because(message).not_retryable()
}

fn went_elsewhere(element: &Element) -> Error {
    let message = format!(
        "the click was sent, but {element} did not get it; another frame may lie over it. \
         Look at the page before trying again"
    );
    ErrorCode::NotActionable.because(message).not_retryable()
}
