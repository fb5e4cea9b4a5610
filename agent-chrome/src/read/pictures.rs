//! Screenshots, the person's view, and PDFs.

use crate::cdp::connection::Connection;
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::find::frames::Frames;
use crate::geometry::Rect;
use crate::state::frame::World;
use crate::state::tracker::Tracker;
use agent_spi::driver::{Element, Picture};
use agent_spi::ops::Screenshot;
use agent_spi::{Error, ErrorCode, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::page::{self, CaptureScreenshotFormat, CaptureScreenshotParams};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::sync::Arc;

/// The longest side that the browser draws in one piece.
const MAX_SIDE: f64 = 16_000.0;
/// Text stays legible at this quality, and a frame stays small enough for a phone.
const JPEG_QUALITY: i64 = 70;
const A4_WIDTH_INCHES: f64 = 8.27;
const A4_HEIGHT_INCHES: f64 = 11.69;

/// The viewport and the whole page, both measured from the page's corner.
#[derive(Deserialize)]
struct View {
    shown: Rect,
    whole: Rect,
}

/// An element that deserves a label, and its box in its own frame.
#[derive(Deserialize)]
struct Spot {
    id: u32,
    r#box: Rect,
}

/// An outline to draw, with its box in the tab's viewport.
#[derive(Serialize)]
struct Mark {
    label: String,
    r#box: Rect,
}

#[derive(Deserialize)]
struct Encoded {
    data: String,
}

/// Marks on the page, which go when this does.
struct DrawnMarks<'a> {
    engine: &'a Engine,
    world: Arc<World>,
}

impl Drop for DrawnMarks<'_> {
    fn drop(&mut self) {
        self.engine.post(&self.world, "drawMarks", json!([[]]));
    }
}

#[derive(Clone)]
pub struct Pictures {
    connection: Connection,
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
    revealer: Revealer,
    frames: Frames,
}

impl Pictures {
    pub fn new(
        connection: &Connection,
        tracker: &Tracker,
        engine: &Engine,
        refs: &Refs,
        revealer: &Revealer,
        frames: &Frames,
    ) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            revealer: revealer.clone(),
            frames: frames.clone(),
        }
    }

    pub async fn screenshot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture> {
        // This may scroll, so it comes before the view is measured.
        let element_box = match element {
            Some(element) => Some(self.frames.box_of(element, true).await?),
            None => None,
        };
        let top = self.engine.top_world().await?;
        let View { shown, whole } = self.engine.call(&top, "view", json!([])).await?;
        let wanted = match element_box {
            Some(own) => Rect { x: (own.x + shown.x).max(0.0), y: (own.y + shown.y).max(0.0), ..own },
            None if options.full_page == Some(true) => whole,
            None => shown,
        };
        let (area, next) = self.part_of(wanted, options)?;
        let exceeds_viewport = wanted.width > shown.width || wanted.height > shown.height;
        let _marks = match options.labels {
            Some(true) => Some(self.draw(self.labels(exceeds_viewport).await?).await?),
            _ => None,
        };

        let mut picture = Picture::default();
        picture.next = next;
        picture.x = area.x - shown.x;
        picture.y = area.y - shown.y;
        picture.scale = options.max_width.map_or(1.0, |max_width| (f64::from(max_width) / area.width).min(1.0));
        let clip = page::Viewport {
            x: area.x,
            y: area.y,
            width: area.width.max(1.0),
            height: area.height.max(1.0),
            scale: picture.scale,
        };
        let capture = CaptureScreenshotParams {
            clip: Some(clip),
            capture_beyond_viewport: Some(exceeds_viewport),
            ..Default::default()
        };
        picture.png = self.bytes_of(capture).await?;
        Ok(picture)
    }

    /// A screenshot, not a screencast: only this shows an open native drop-down.
    pub async fn live_frame(&self, outlined: Option<&Element>) -> Result<Vec<u8>> {
        let _marks = match outlined {
            Some(element) => {
                let outline = Mark { label: String::new(), r#box: self.frames.box_of(element, true).await? };
                Some(self.draw(vec![outline]).await?)
            }
            None => None,
        };
        let capture = CaptureScreenshotParams {
            format: Some(CaptureScreenshotFormat::Jpeg),
            quality: Some(JPEG_QUALITY),
            optimize_for_speed: Some(true),
            ..Default::default()
        };
        self.bytes_of(capture).await
    }

    pub async fn pdf(&self) -> Result<Vec<u8>> {
        let print = page::PrintToPdfParams {
            print_background: Some(true),
            prefer_css_page_size: Some(true),
            paper_width: Some(A4_WIDTH_INCHES),
            paper_height: Some(A4_HEIGHT_INCHES),
            ..Default::default()
        };
        self.bytes_of(print).await
    }

    /// The part of `whole` that is taken, and the `top` of the next part.
    fn part_of(&self, whole: Rect, options: &Screenshot) -> Result<(Rect, Option<u32>)> {
        let top = f64::from(options.top.unwrap_or(0));
        if top > 0.0 && top >= whole.height {
            let message = format!("top must be less than the picture's height, which is {:.0}", whole.height);
            return Err(ErrorCode::InvalidParams.because(message));
        }
        let left = whole.height - top;
        let wanted = options.max_height.map_or(left, |most| left.min(most.into()));
        if whole.width.max(wanted) > MAX_SIDE {
            self.tracker.lock().warn(format!("the picture was cut at {MAX_SIDE} pixels"));
        }
        let height = wanted.min(MAX_SIDE);
        let next = (left - height >= 1.0).then_some((top + height) as u32);
        Ok((Rect { y: whole.y + top, width: whole.width.min(MAX_SIDE), height, ..whole }, next))
    }

    async fn labels(&self, whole_page: bool) -> Result<Vec<Mark>> {
        let frames = self.frames.all()?;
        let answers = self.frames.ask_each(&frames, |world| self.labels_in(world, whole_page)).await?;
        Ok(answers.into_iter().flat_map(|(_, marks)| marks).collect())
    }

    async fn labels_in(&self, world: Arc<World>, whole_page: bool) -> Result<Vec<Mark>> {
        self.revealer.reveal(&world).await?;
        let spots: Vec<Spot> = self.engine.call(&world, "labelSpots", json!([whole_page])).await?;
        let place = self.frames.place(&world.frame).await?;
        let mut marks = Vec::new();
        for spot in spots {
            let label = self.refs.reference(&world, spot.id).to_string();
            marks.push(Mark { label, r#box: place.outward(spot.r#box) });
        }
        Ok(marks)
    }

    async fn draw(&self, marks: Vec<Mark>) -> Result<DrawnMarks<'_>> {
        let drawn = DrawnMarks { engine: &self.engine, world: self.engine.top_world().await? };
        self.engine.call::<IgnoredAny>(&drawn.world, "drawMarks", json!([marks])).await?;
        Ok(drawn)
    }

    async fn bytes_of(&self, command: impl Command) -> Result<Vec<u8>> {
        let session = self.tracker.usable_session()?;
        let encoded: Encoded = self.tracker.unless_dialog(self.connection.ask(&session, command)).await?;
        BASE64_STANDARD.decode(encoded.data).map_err(Error::internal)
    }
}
