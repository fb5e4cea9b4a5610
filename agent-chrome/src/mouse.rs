//! The mouse: waits until an element can be hit, sends real events, and checks where they landed.

use super::Running;
use super::helper::helper_call;
use super::locate::{Point, unless_replaced};
use super::pipe::Fault;
use super::settle::Verdict;
use super::state::{Handle, World};
use agent_spi::driver::{Element, Progress};
use agent_spi::ops::Button;
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams as Mouse, DispatchMouseEventType as Kind, MouseButton,
};
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Instant;

/// The helper's answer when it is asked to get ready: what was asked for, or what is in the way for now.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Ready<T> {
    No { obstacle: String },
    Yes(T),
}

#[derive(Deserialize)]
pub struct Aimed {
    point: Point,
}

/// Worlds whose guards are up. They come down however the action ends.
struct Guards<'a> {
    chrome: &'a Running,
    worlds: Vec<Arc<World>>,
}

impl Drop for Guards<'_> {
    fn drop(&mut self) {
        for world in &self.worlds {
            self.chrome.pipe.post(&world.session, helper_call(world, "disarm", json!([])));
        }
    }
}

pub fn moved(at: Point, held: bool) -> Mouse {
    let button = Some(if held { MouseButton::Left } else { MouseButton::None });
    Mouse { button, buttons: Some(held.into()), ..Mouse::new(Kind::MouseMoved, at.x, at.y) }
}

pub fn pressed(at: Point, button: Button, count: u8, down: bool) -> Mouse {
    let (button, bit) = match button {
        Button::Right => (MouseButton::Right, 2),
        Button::Middle => (MouseButton::Middle, 4),
        _ => (MouseButton::Left, 1),
    };
    let (kind, buttons) = if down { (Kind::MousePressed, bit) } else { (Kind::MouseReleased, 0) };
    Mouse {
        button: Some(button),
        buttons: Some(buttons),
        click_count: Some(count.into()),
        ..Mouse::new(kind, at.x, at.y)
    }
}

fn not_actionable(element: &Element, obstacle: &str) -> Error {
    ErrorCode::NotActionable.because(format!(
        "waited for {element} to be visible, enabled, still and uncovered, but {obstacle}; nothing was done"
    ))
}

impl Running {
    /// Repeats `attempt` until it is ready, or the element's patience has run out.
    pub(super) async fn until_ready<T, F>(
        &self,
        element: &Element,
        progress: &Progress,
        attempt: impl Fn(u32) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<Ready<T>>>,
    {
        let end = progress.within(element.patience);
        let mut tries = 0;
        loop {
            progress.waiting_for(format!("{element} to be usable"));
            let obstacle = match attempt(tries).await? {
                Ready::Yes(ready) => return Ok(ready),
                Ready::No { obstacle } => obstacle,
            };
            if Instant::now() >= end && tries > 0 {
                return Err(not_actionable(element, &obstacle));
            }
            tries += 1;
            self.page_changed(end.saturating_duration_since(Instant::now())).await;
        }
    }

    /// Calls a helper function that answers with a [`Ready`].
    pub(super) async fn get_ready<T: serde::de::DeserializeOwned>(
        &self,
        handle: &Handle,
        name: &str,
        rest: Value,
    ) -> Result<Ready<T>> {
        Ok(match self.call_on(handle, name, rest).await? {
            Ready::No { obstacle } => Ready::No { obstacle: self.numbered(&handle.world, &obstacle) },
            ready => ready,
        })
    }

    /// The point of the viewport at which the element can be hit, through all the frames around it.
    async fn aim(&self, element: &Element, enabled: bool, guarded: bool, tries: u32) -> Result<Ready<Point>> {
        let handle = self.handle(element.reference)?;
        if let Some((x, y)) = element.point {
            if enabled && element.disabled {
                return Err(not_actionable(element, "it is disabled"));
            }
            if guarded {
                self.call_on::<Value>(&handle, "arm", json!([])).await?;
            }
            return Ok(Ready::Yes(Point { x, y }));
        }
        let owners = self.owners(&handle.world.frame).await?;
        let center = !owners.is_empty() && tries > 0;
        let mut aimed: Ready<Aimed> = self.get_ready(&handle, "aim", json!([enabled, center, guarded])).await?;
        for owner in &owners {
            let Ready::Yes(Aimed { point }) = aimed else { break };
            aimed = self.get_ready(owner, "aimThrough", json!([point])).await?;
        }
        Ok(match aimed {
            Ready::Yes(Aimed { point }) => Ready::Yes(point),
            Ready::No { obstacle } => Ready::No { obstacle },
        })
    }

    /// Sends input events together: awaiting each would cost a frame. A dialog that they raise is no failure.
    pub(super) async fn deliver<F: Future<Output = Result<serde::de::IgnoredAny, Fault>>>(
        &self,
        sent: Vec<F>,
    ) -> Result<()> {
        match self.unless_dialog(try_join_all(sent)).await {
            Err(error) if !matches!(error.code, ErrorCode::DialogOpen | ErrorCode::StaleRef) => Err(error),
            _ => Ok(()),
        }
    }

    pub(super) fn input_session(&self) -> Result<String> {
        Ok(self.state.lock().usable_tab()?.session.clone())
    }

    pub(super) async fn send_mouse(&self, events: impl IntoIterator<Item = Mouse>) -> Result<()> {
        let session = self.input_session()?;
        let sent: Vec<_> = events.into_iter().map(|event| self.pipe.send(&session, event)).collect();
        self.deliver(sent).await
    }

    pub(super) async fn click_on(
        &self,
        element: &Element,
        button: Button,
        count: u8,
        progress: &Progress,
    ) -> Result<()> {
        self.until_ready(element, progress, |tries| self.try_click(element, button, count, tries, progress)).await
    }

    async fn try_click(
        &self,
        element: &Element,
        button: Button,
        count: u8,
        tries: u32,
        progress: &Progress,
    ) -> Result<Ready<()>> {
        let world = self.handle(element.reference)?.world;
        let mut guards = Guards { chrome: self, worlds: vec![world.clone()] };
        let at = match self.aim(element, true, true, tries).await? {
            Ready::Yes(at) => at,
            Ready::No { obstacle } => return Ok(Ready::No { obstacle }),
        };
        let outer: Vec<_> = self.owners(&world.frame).await?.into_iter().map(|owner| owner.world).collect();
        for world in &outer {
            guards.worlds.push(world.clone());
            self.call::<Value>(world, "arm", json!([null])).await?;
        }
        self.begin_action(progress);
        let clicks = (1..=count).flat_map(|nth| [pressed(at, button, nth, true), pressed(at, button, nth, false)]);
        self.send_mouse([moved(at, false)].into_iter().chain(clicks).collect::<Vec<_>>()).await?;
        let mut stopped_outside = false;
        for world in &outer {
            let asking = tokio::time::timeout(super::locate::FRAME_LIMIT, self.call(world, "disarm", json!([])));
            stopped_outside |= matches!(asking.await, Ok(Ok(Verdict::Missed)));
        }
        let verdict = self.settle_in(Some(&world), progress).await;
        if verdict.is_some() {
            guards.worlds.clear();
        }
        if stopped_outside || verdict == Some(Verdict::Missed) {
            return Ok(Ready::No {
                obstacle: "something else came under the mouse, and the click was cancelled".into(),
            });
        }
        if verdict == Some(Verdict::Broken) {
            let message = format!(
                "{element} was pressed, but the page replaced, disabled or covered it before the release, so it got no click. Look at the page before trying again"
            );
            return Err(ErrorCode::NotActionable.because(message).not_retryable());
        }
        if verdict == Some(Verdict::Unseen) && self.state.lock().tab().is_ok_and(|tab| !tab.crashed) {
            let message = format!(
                "the click was sent, but {element} did not get it; another frame may lie over it. Look at the page before trying again"
            );
            return Err(ErrorCode::NotActionable.because(message).not_retryable());
        }
        self.survived().map(Ready::Yes)
    }

    /// Fails if the tab or the browser died during the action.
    pub(super) fn survived(&self) -> Result<()> {
        match self.state.lock().tab() {
            _ if !self.pipe.is_open() => Err(Fault::BrowserGone.into()),
            Ok(tab) if tab.crashed => Err(Fault::TabCrashed.into()),
            _ => Ok(()),
        }
    }

    async fn reach_point(&self, element: &Element, progress: &Progress) -> Result<Point> {
        self.until_ready(element, progress, |tries| self.aim(element, false, false, tries)).await
    }

    /// Puts the mouse on an element. Leaving another, such as a menu, can shift the page, so it aims again.
    async fn move_onto(&self, element: &Element, progress: &Progress) -> Result<Point> {
        let mut at = self.reach_point(element, progress).await?;
        for _ in 0..4 {
            self.begin_action(progress);
            self.send_mouse([moved(at, false)]).await?;
            self.settle_in(None, progress).await;
            // What the mouse brings up may cover or replace the element, and that is no miss.
            match self.aim(element, false, false, 0).await {
                Ok(Ready::Yes(now)) if (now.x - at.x).abs() + (now.y - at.y).abs() > 4.0 => at = now,
                _ => break,
            }
        }
        Ok(at)
    }

    pub(super) async fn hover_on(&self, element: &Element, progress: &Progress) -> Result<()> {
        self.move_onto(element, progress).await?;
        self.survived()
    }

    pub(super) async fn drag_between(&self, from: &Element, to: &Element, progress: &Progress) -> Result<()> {
        const STEPS: u32 = 8;
        self.reach_point(to, progress).await?;
        let start = self.move_onto(from, progress).await?;
        let goal = async |scroll_to_it: bool| match to.point {
            Some((x, y)) => Ok(Point { x, y }),
            None => {
                let rect = self.box_of(&self.handle(to.reference)?, scroll_to_it).await?;
                Result::<_>::Ok(Point { x: rect.x + rect.width / 2.0, y: rect.y + rect.height / 2.0 })
            }
        };
        let mut end = goal(false).await?;
        self.begin_action(progress);
        self.send_mouse([pressed(start, Button::Left, 1, true)]).await?;
        let size = self.launch.viewport;
        if !(0.0..size.width.into()).contains(&end.x) || !(0.0..size.height.into()).contains(&end.y) {
            self.send_mouse([moved(Point { x: start.x + 6.0, y: start.y + 6.0 }, true)]).await?;
            end = unless_replaced(goal(true).await)?.unwrap_or(end);
        }
        // The last step comes twice: a drop zone is entered by one move, and accepts on the next.
        for step in (1..=STEPS).chain([STEPS]) {
            let part = f64::from(step) / f64::from(STEPS);
            let at = Point { x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part };
            self.send_mouse([moved(at, true)]).await?;
        }
        self.send_mouse([pressed(end, Button::Left, 1, false)]).await?;
        self.settle_in(None, progress).await;
        self.survived()
    }
}
