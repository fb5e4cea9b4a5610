//! The frames of the active tab: which there are, asking them all, and where each lies.

use crate::cdp::connection::Fault;
use crate::engine::answers::unless_replaced;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::geometry::{Place, Rect};
use crate::state::frame::{Frame, Handle, World};
use crate::state::model::State;
use crate::state::tracker::Tracker;
use agent_spi::driver::{Element, Scope};
use agent_spi::{Error, ErrorCode, Result};
use futures_util::future::join_all;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;

/// How long an inner frame may take to answer before the work goes on without it.
pub const FRAME_LIMIT: Duration = Duration::from_secs(3);
/// How long it may take once the top frame, which may share its process, has answered.
pub const AFTER_BUSY_PAGE: Duration = Duration::from_millis(500);
/// The most frames that an error lists.
const MAX_LISTED: usize = 10;

/// Where a [`Scope`] lies.
pub struct Root {
    pub world: Arc<World>,
    /// Its element, unless it is the whole frame.
    pub element: Option<u32>,
}

#[derive(Clone)]
pub struct Frames {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
}

impl Frames {
    pub fn new(tracker: &Tracker, engine: &Engine, refs: &Refs) -> Self {
        Self { tracker: tracker.clone(), engine: engine.clone(), refs: refs.clone() }
    }

    /// Each comes before its children.
    pub fn all(&self) -> Result<Vec<String>> {
        let state = self.tracker.lock();
        state.check_alive()?;
        Ok(state.subtree(&state.usable_tab()?.id))
    }

    /// Those with that name, or else with that part of a URL, and the frames within them.
    pub fn named(&self, wanted: &str) -> Result<Vec<String>> {
        let mut frames = self.all()?;
        let state = self.tracker.lock();
        let mut named = those(&state, &frames, |frame| frame.name == wanted);
        if named.is_empty() {
            named = those(&state, &frames, |frame| !frame.is_top() && frame.url.contains(wanted));
        }
        if named.is_empty() {
            named = those(&state, &frames, |frame| frame.url.contains(wanted));
        }
        frames.retain(|id| state.ancestors(id).any(|ancestor| named.iter().any(|one| one == ancestor)));
        Ok(frames)
    }

    /// The error for a name that [`Self::named`] finds nothing for.
    pub fn no_such_frame(&self, wanted: &str) -> Error {
        let all = self.all().unwrap_or_default();
        let state = self.tracker.lock();
        let mut listed = Vec::new();
        for frame in all.iter().filter_map(|id| state.frames.get(id)).take(MAX_LISTED) {
            let name_and_url = format!("{:.40} {:.120}", frame.name, frame.url);
            listed.push(name_and_url.trim().to_owned());
        }
        ErrorCode::ElementNotFound
            .because(format!("no frame has the name or URL part {wanted:?}; the frames are {listed:?}"))
    }

    /// A scope that is a frame's element stands for that frame.
    pub async fn root_of(&self, scope: Scope<'_>) -> Result<Root> {
        let frame = match scope {
            Scope::Element(element) => {
                let handle = self.refs.handle(element.reference)?;
                match self.frame_in(&handle).await? {
                    Some(frame) => frame,
                    None => return Ok(Root { world: handle.world, element: Some(handle.id) }),
                }
            }
            Scope::Frame(wanted) => self.named(wanted)?.into_iter().next().ok_or_else(|| self.no_such_frame(wanted))?,
            _ => self.all()?.into_iter().next().ok_or(Fault::PageGone)?,
        };
        Ok(Root { world: self.engine.world(&frame).await?, element: None })
    }

    /// Asks all of `frames` at once. Those that are hidden, are being replaced or do not answer are left out;
    /// the last with a warning.
    pub async fn ask_each<T, F>(&self, frames: &[String], ask: impl Fn(Arc<World>) -> F) -> Result<Vec<(Arc<World>, T)>>
    where
        F: Future<Output = Result<T>>,
    {
        let asking: Vec<_> = frames.iter().map(|frame| self.ask_in_time(frame, &ask)).collect();
        let mut answers = Vec::new();
        for outcome in join_all(asking).await {
            if let Some(Some(answer)) = unless_replaced(outcome)? {
                answers.push(answer);
            }
        }
        Ok(answers)
    }

    async fn ask_in_time<T, F>(&self, frame: &str, ask: &impl Fn(Arc<World>) -> F) -> Result<Option<(Arc<World>, T)>>
    where
        F: Future<Output = Result<T>>,
    {
        let asking = async {
            let world = self.engine.world(frame).await?;
            if !self.place(frame).await?.shown {
                return Ok(None);
            }
            let answer = ask(world.clone()).await?;
            Ok(Some((world, answer)))
        };
        let is_top = self.tracker.lock().frames.get(frame).is_none_or(Frame::is_top);
        if is_top {
            return asking.await;
        }
        tokio::select! {
            biased;
            answer = asking => answer,
            () = self.give_up_on(frame) => Ok(None),
        }
    }

    /// Ends, with a warning, once an inner frame has had its time. That does not run out while the whole page is busy.
    async fn give_up_on(&self, frame: &str) {
        tokio::time::sleep(FRAME_LIMIT).await;
        if let Ok(top) = self.engine.top_world().await {
            let _ = self.engine.ensure_installed(&top).await;
        }
        tokio::time::sleep(AFTER_BUSY_PAGE).await;
        let mut state = self.tracker.lock();
        let url = state.frames.get(frame).map(|frame| frame.url.clone()).unwrap_or_default();
        state.warn(format!("the frame {url:.120} does not answer, so what it shows was passed over"));
    }

    /// The frame whose element this is.
    pub async fn frame_in(&self, handle: &Handle) -> Result<Option<String>> {
        let children = self.tracker.lock().children(&handle.world.frame);
        for child in children {
            let owner = unless_replaced(self.owner(&child).await)?.flatten();
            if owner.as_ref() == Some(handle) {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    /// The elements of `frame` and of the frames around it, from the inside out.
    pub async fn owners(&self, frame: &str) -> Result<Vec<Handle>> {
        let mut owners = Vec::new();
        let mut next = self.owner(frame).await?;
        while let Some(owner) = next {
            next = self.owner(&owner.world.frame).await?;
            owners.push(owner);
        }
        Ok(owners)
    }

    /// A frame's element in its parent; `None` for a top frame.
    async fn owner(&self, frame: &str) -> Result<Option<Handle>> {
        let parent = self.tracker.lock().frames.get(frame).ok_or(Fault::PageGone)?.parent.clone();
        let Some(parent) = parent else { return Ok(None) };
        let world = self.engine.world(&parent).await?;
        let known = self.tracker.lock().frames.get(frame).and_then(|frame| frame.owner.clone());
        if let Some(owner) = known.filter(|owner| owner.world == world) {
            return Ok(Some(owner));
        }
        let owner = self.engine.owner_of(world, frame).await?;
        if let Some(frame) = self.tracker.lock().frames.get_mut(frame) {
            frame.owner = Some(owner.clone());
        }
        Ok(Some(owner))
    }

    /// Where a frame lies in the tab's viewport.
    pub async fn place(&self, frame: &str) -> Result<Place> {
        let mut place = Place::WHOLE;
        for owner in self.owners(frame).await? {
            let outer = self.engine.call_on(&owner, "framePlace", json!([])).await?;
            place = place.within(outer);
        }
        Ok(place)
    }

    /// An element's box in the tab's viewport.
    pub async fn box_of(&self, element: &Element, scroll_to_it: bool) -> Result<Rect> {
        let handle = self.refs.handle(element.reference)?;
        let in_frame = self.engine.call_on(&handle, "box", json!([scroll_to_it])).await?;
        let place = self.place(&handle.world.frame).await?;
        Ok(place.outward(in_frame))
    }
}

fn those(state: &State, frames: &[String], fits: impl Fn(&Frame) -> bool) -> Vec<String> {
    frames.iter().filter(|id| state.frames.get(*id).is_some_and(&fits)).cloned().collect()
}
