//! Finds a target among the frames of the active tab, and places frames on the screen.

use super::Running;
use super::helper::Described;
use super::pipe::Fault;
use super::state::{Handle, World};
use agent_spi::driver::{Element, Progress};
use agent_spi::{Error, ErrorCode, Result, Target};
use chromiumoxide::cdp::browser_protocol::dom;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long an inner frame may take to answer before the search goes on without it.
pub const FRAME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Where a frame's viewport lies.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Place {
    x: f64,
    y: f64,
    scale: f64,
    pub shown: bool,
}

impl Place {
    pub fn holds(&self, inner: Rect) -> Rect {
        let scale = self.scale;
        Rect {
            x: self.x + inner.x * scale,
            y: self.y + inner.y * scale,
            width: inner.width * scale,
            height: inner.height * scale,
        }
    }
}

#[derive(Deserialize)]
struct Found {
    rank: u8,
    shown: bool,
    count: usize,
    elements: Vec<Described>,
}

/// The best matches of all frames.
#[derive(Default)]
struct Matches {
    shown: bool,
    count: usize,
    first: Vec<(Arc<World>, Described)>,
}

/// Turns the failure of a page that is being replaced into nothing found.
pub fn unless_replaced<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.code == ErrorCode::StaleRef => Ok(None),
        other => other.map(Some),
    }
}

impl Running {
    /// The frames of the active tab; with `wanted`, those with that name or else that part of a URL, and their children.
    pub(super) fn frames(&self, wanted: Option<&str>) -> Result<Vec<String>> {
        if !self.pipe.is_open() {
            return Err(Fault::BrowserGone.into());
        }
        let state = self.state.lock();
        let all = state.family(&state.usable_tab()?.id);
        let Some(wanted) = wanted else { return Ok(all) };
        let with = |fits: &dyn Fn(&super::state::Frame) -> bool| -> Vec<_> {
            all.iter().filter(|id| state.frames.get(*id).is_some_and(fits)).map(String::as_str).collect()
        };
        let ways = [
            with(&|frame| frame.name == wanted),
            with(&|frame| frame.parent.is_some() && frame.url.contains(wanted)),
            with(&|frame| frame.url.contains(wanted)),
        ];
        let named = ways.into_iter().find(|frames| !frames.is_empty()).unwrap_or_default();
        Ok(all.iter().filter(|id| state.lineage(id).any(|frame| named.contains(&frame))).cloned().collect())
    }

    pub(super) fn no_frame(&self, wanted: &str) -> Error {
        let all = self.frames(None).unwrap_or_default();
        let state = self.state.lock();
        let shown = all.iter().filter_map(|id| state.frames.get(id)).take(10);
        let shown: Vec<_> =
            shown.map(|frame| format!("{:.40} {:.120}", frame.name, frame.url).trim().to_owned()).collect();
        ErrorCode::ElementNotFound
            .because(format!("no frame has the name or URL part {wanted:?}; the frames are {shown:?}"))
    }

    /// Asks each of `frames` that is shown. Those that are being replaced, or do not answer, are left out.
    pub(super) async fn in_frames<T, F>(
        &self,
        frames: &[String],
        ask: impl Fn(Arc<World>) -> F,
    ) -> Result<Vec<(Arc<World>, T)>>
    where
        F: Future<Output = Result<T>>,
    {
        let ask = &ask;
        let one = async |frame: &String| {
            let asking = async {
                let world = self.world(frame).await?;
                Ok(if self.place(frame).await?.shown { Some((world.clone(), ask(world).await?)) } else { None })
            };
            if self.state.lock().lineage(frame).count() == 1 {
                return unless_replaced(asking.await);
            }
            tokio::time::timeout(FRAME_LIMIT, asking).await.map_or(Ok(None), unless_replaced)
        };
        let answers: Vec<_> = frames.iter().map(one).collect();
        join_all(answers).await.into_iter().filter_map(|answer| answer.map(Option::flatten).transpose()).collect()
    }

    async fn matches(&self, target: &Target, thorough: bool) -> Result<Matches> {
        let frames = self.frames(target.frame.as_deref())?;
        let search = |world: Arc<World>| async move {
            if thorough {
                self.reveal(&world).await?;
            }
            self.call::<Found>(&world, "findTarget", json!([target])).await
        };
        let found = self.in_frames(&frames, search).await?;
        let best = found.iter().map(|(_, found)| found.rank).min();
        let mut matches = Matches::default();
        for (world, found) in found.into_iter().filter(|(_, found)| Some(found.rank) == best && found.count > 0) {
            matches.shown = found.shown;
            matches.count += found.count;
            matches.first.extend(found.elements.into_iter().map(|described| (world.clone(), described)));
        }
        Ok(matches)
    }

    pub(super) async fn sees(&self, target: &Target) -> Result<bool> {
        if let Some(reference) = target.reference {
            let Some(handle) = unless_replaced(self.handle(reference))? else { return Ok(false) };
            return Ok(unless_replaced(self.call_on(&handle, "shown", json!([])).await)?.unwrap_or(false));
        }
        if target.x.is_some() {
            return Ok(true);
        }
        let enough = |matches: &Matches| matches.shown && matches.count > target.nth.unwrap_or(0);
        Ok(enough(&self.matches(target, false).await?) || enough(&self.matches(target, true).await?))
    }

    pub(super) async fn find(&self, target: &Target, progress: &Progress) -> Result<Element> {
        progress.waiting_for(format!("the page to show {target}"));
        let end = progress.within(target.wait());
        let mut element = match (target.reference, target.x.zip(target.y)) {
            (Some(reference), _) => {
                let handle = self.handle(reference)?;
                self.element(&handle.world, self.call_on(&handle, "describe", json!([])).await?)
            }
            (_, Some((x, y))) => self.element_at(Point { x, y }).await?,
            _ => self.search(target, end).await?,
        };
        element.patience = end.saturating_duration_since(Instant::now());
        Ok(element)
    }

    async fn search(&self, target: &Target, end: Instant) -> Result<Element> {
        // Only a thorough search sees closed shadow roots and listeners, and it costs more than all else in a click.
        let mut thorough = target.role.as_deref() == Some("clickable");
        loop {
            let mut matches = self.matches(target, thorough).await?;
            let over = thorough && Instant::now() >= end;
            let nth = target.nth.unwrap_or(0);
            // A file field is used while hidden, so it is not waited for.
            let files = matches.first.iter().all(|(_, one)| one.role == "file");
            if matches.count > 1 && target.nth.is_none() && (matches.shown || files) {
                if thorough {
                    return Err(self.ambiguous(target, matches));
                }
            } else if nth < matches.first.len() && (matches.shown || files || (over && target.selector.is_some())) {
                let (world, described) = matches.first.swap_remove(nth);
                return Ok(self.element(&world, described));
            } else if over {
                return Err(self.not_found(target, &matches));
            }
            if thorough {
                self.page_changed(end.saturating_duration_since(Instant::now())).await;
            }
            thorough = true;
        }
    }

    fn ambiguous(&self, target: &Target, matches: Matches) -> Error {
        let list = |(world, described): (Arc<World>, Described)| {
            let state = self.state.lock();
            let frame = state.frames.get(&world.frame).filter(|frame| frame.parent.is_some());
            let frame = frame.map(|frame| {
                format!(" in frame {:.100?}", if frame.name.is_empty() { &frame.url } else { &frame.name })
            });
            drop(state);
            let row = Some(format!(" beside {:.80?}", described.near)).filter(|_| !described.near.is_empty());
            format!("{}{}{}", self.element(&world, described), row.unwrap_or_default(), frame.unwrap_or_default())
        };
        let listed: Vec<_> = matches.first.into_iter().take(10).map(list).collect();
        let message = format!(
            "{target} matches {} elements: {}; nothing was done, pick one by ref, nth or frame",
            matches.count,
            listed.join(", ")
        );
        ErrorCode::AmbiguousTarget.because(message)
    }

    fn not_found(&self, target: &Target, matches: &Matches) -> Error {
        if let Some(wanted) =
            target.frame.as_deref().filter(|wanted| self.frames(Some(wanted)).is_ok_and(|frames| frames.is_empty()))
        {
            return self.no_frame(wanted);
        }
        let found = match matches.count {
            0 => "nothing matches".into(),
            count if matches.shown => format!("only {count} match"),
            _ => "only hidden elements match".into(),
        };
        ErrorCode::ElementNotFound
            .because(format!("{found} {target} after waiting; take a snapshot to see what is there, or raise waitMs"))
    }

    /// Returns at the top frame's next change. Inner frames, styles and properties give no sign, hence the cap.
    pub(super) async fn page_changed(&self, at_most: Duration) {
        let wait = at_most.min(Duration::from_millis(100));
        // A page that never stops changing must not be searched without a pause.
        let pause = tokio::time::sleep(wait.min(Duration::from_millis(8)));
        let changed =
            async { self.call::<Value>(&self.top_world().await?, "changed", json!([wait.as_millis() as u64])).await };
        let _ = tokio::join!(pause, tokio::time::timeout(wait, changed));
    }

    async fn element_at(&self, at: Point) -> Result<Element> {
        let mut world = self.top_world().await?;
        let mut inner = at;
        loop {
            self.reveal(&world).await?;
            let described: Described = self.call(&world, "findAt", json!([inner.x, inner.y])).await?;
            let handle = Handle { world: world.clone(), id: described.id };
            let Some(frame) = self.frame_in(&handle).await? else {
                let mut element = self.element(&world, described);
                element.point = Some((at.x, at.y));
                return Ok(element);
            };
            let place = self.place(&frame).await?;
            inner = Point { x: (at.x - place.x) / place.scale, y: (at.y - place.y) / place.scale };
            world = self.world(&frame).await?;
        }
    }

    /// The element that has the focus, in whichever frame.
    pub(super) async fn key_target(&self) -> Result<Element> {
        let mut world = self.top_world().await?;
        loop {
            self.reveal(&world).await?;
            let described: Described = self.call(&world, "keyTarget", json!([])).await?;
            match self.frame_in(&Handle { world: world.clone(), id: described.id }).await? {
                Some(frame) => world = self.world(&frame).await?,
                None => return Ok(self.element(&world, described)),
            }
        }
    }

    /// The frame whose element this is.
    pub(super) async fn frame_in(&self, handle: &Handle) -> Result<Option<String>> {
        let children = self.state.lock().children(&handle.world.frame);
        for child in children {
            if unless_replaced(self.owner(&child).await)?.flatten().as_ref() == Some(handle) {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    /// A frame's element in its parent; `None` for a top frame.
    async fn owner(&self, frame: &str) -> Result<Option<Handle>> {
        let known = self.state.lock().frames.get(frame).map(|frame| (frame.parent.clone(), frame.owner.clone()));
        let (Some(parent), known) = known.ok_or(Fault::PageGone)? else { return Ok(None) };
        let world = self.world(&parent).await?;
        if let Some(known) = known.filter(|known| known.world == world) {
            return Ok(Some(known));
        }
        self.call::<Value>(&world, "pageState", json!([])).await?;
        let asked = self.pipe.call(&world.session, dom::GetFrameOwnerParams::new(frame.to_owned()));
        let node = self.unless_dialog(async { asked.await.map_err(|_| Fault::PageGone) }).await?.backend_node_id;
        let id = serde_json::from_value(self.hand_in(&world, *node.inner(), "idOf").await?).map_err(Error::internal)?;
        let owner = Some(Handle { world, id });
        self.state.lock().frames.get_mut(frame).into_iter().for_each(|frame| frame.owner.clone_from(&owner));
        Ok(owner)
    }

    /// The elements of `frame` and of the frames around it, from the inside out.
    pub(super) async fn owners(&self, frame: &str) -> Result<Vec<Handle>> {
        let mut owners: Vec<Handle> = Vec::new();
        while let Some(owner) = self.owner(owners.last().map_or(frame, |owner| &owner.world.frame)).await? {
            owners.push(owner);
        }
        Ok(owners)
    }

    /// Where a frame lies in the tab's viewport.
    pub(super) async fn place(&self, frame: &str) -> Result<Place> {
        let mut place = Place { x: 0.0, y: 0.0, scale: 1.0, shown: true };
        for owner in self.owners(frame).await? {
            let outer: Place = self.call_on(&owner, "framePlace", json!([])).await?;
            let (x, y) = (outer.x + place.x * outer.scale, outer.y + place.y * outer.scale);
            place = Place { x, y, scale: place.scale * outer.scale, shown: place.shown && outer.shown };
        }
        Ok(place)
    }

    /// An element's box in the tab's viewport.
    pub(super) async fn box_of(&self, handle: &Handle, scroll_to_it: bool) -> Result<Rect> {
        let own = self.call_on(handle, "box", json!([scroll_to_it])).await?;
        Ok(self.place(&handle.world.frame).await?.holds(own))
    }
}
