//! Screenshots, the person's view, and PDFs.

use super::Running;
use super::helper::helper_call;
use super::locate::Rect;
use super::state::World;
use agent_spi::driver::{Element, Picture};
use agent_spi::ops::Screenshot;
use agent_spi::{Error, Result};
use base64::prelude::*;
use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::page::{self, CaptureScreenshotFormat, CaptureScreenshotParams};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

/// The longest side that the browser draws in one piece.
const MAX_SIDE: f64 = 16_000.0;

#[derive(Deserialize)]
struct View {
    shown: Rect,
    whole: Rect,
}

#[derive(Deserialize)]
struct Spot {
    id: u32,
    r#box: Rect,
}

/// Marks on the page, which go when this does.
struct Marks<'a>(&'a Running, Arc<World>);

impl Drop for Marks<'_> {
    fn drop(&mut self) {
        self.0.pipe.post(&self.1.session, helper_call(&self.1, "drawMarks", json!([[]])));
    }
}

impl Running {
    async fn bytes_of(&self, command: impl Command) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        struct Encoded {
            data: String,
        }
        let encoded: Encoded = self.unless_dialog(self.pipe.ask(&self.input_session()?, command)).await?;
        BASE64_STANDARD.decode(encoded.data).map_err(Error::internal)
    }

    async fn mark(&self, marks: Vec<(String, Rect)>) -> Result<Marks<'_>> {
        let drawn = Marks(self, self.top_world().await?);
        let marks: Vec<_> = marks.into_iter().map(|(label, rect)| json!({"label": label, "box": rect})).collect();
        self.call::<Value>(&drawn.1, "drawMarks", json!([marks])).await?;
        Ok(drawn)
    }

    async fn labels(&self, whole_page: bool) -> Result<Vec<(String, Rect)>> {
        let spots = |world: Arc<World>| async move {
            self.reveal(&world).await?;
            let spots: Vec<Spot> = self.call(&world, "labelSpots", json!([whole_page])).await?;
            let place = self.place(&world.frame).await?;
            Ok(spots
                .iter()
                .map(|spot| (self.number(&world, spot.id).to_string(), place.holds(spot.r#box)))
                .collect::<Vec<_>>())
        };
        Ok(self.in_frames(&self.frames(None)?, spots).await?.into_iter().flat_map(|(_, spots)| spots).collect())
    }

    pub(super) async fn shoot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture> {
        let own = match element {
            Some(element) => Some(self.box_of(&self.handle(element.reference)?, true).await?),
            None => None,
        };
        let View { shown, whole } = self.call(&self.top_world().await?, "view", json!([])).await?;
        let mut area = match own {
            Some(own) => Rect { x: (own.x + shown.x).max(0.0), y: (own.y + shown.y).max(0.0), ..own },
            None if options.full_page == Some(true) => whole,
            None => shown,
        };
        if area.width.max(area.height) > MAX_SIDE {
            self.state.lock().warn(format!("the picture was cut at {MAX_SIDE} pixels"));
            (area.width, area.height) = (area.width.min(MAX_SIDE), area.height.min(MAX_SIDE));
        }
        let beyond = area.width > shown.width || area.height > shown.height;
        let _marks =
            if options.labels == Some(true) { Some(self.mark(self.labels(beyond).await?).await?) } else { None };
        let mut picture = Picture::default();
        picture.scale = options.max_width.map_or(1.0, |most| (f64::from(most) / area.width).min(1.0));
        (picture.x, picture.y) = (area.x - shown.x, area.y - shown.y);
        let clip = page::Viewport {
            x: area.x,
            y: area.y,
            width: area.width.max(1.0),
            height: area.height.max(1.0),
            scale: picture.scale,
        };
        picture.png = self
            .bytes_of(CaptureScreenshotParams {
                clip: Some(clip),
                capture_beyond_viewport: Some(beyond),
                ..Default::default()
            })
            .await?;
        Ok(picture)
    }

    /// A screenshot, not a screencast: only this shows an open native drop-down.
    pub(super) async fn view(&self, outlined: Option<&Element>) -> Result<Vec<u8>> {
        let _marks = match outlined {
            Some(element) => Some(
                self.mark(vec![(String::new(), self.box_of(&self.handle(element.reference)?, true).await?)]).await?,
            ),
            None => None,
        };
        let jpeg = CaptureScreenshotParams {
            format: Some(CaptureScreenshotFormat::Jpeg),
            quality: Some(70),
            optimize_for_speed: Some(true),
            ..Default::default()
        };
        self.bytes_of(jpeg).await
    }

    pub(super) async fn print(&self) -> Result<Vec<u8>> {
        let a4 = page::PrintToPdfParams {
            print_background: Some(true),
            prefer_css_page_size: Some(true),
            paper_width: Some(8.27),
            paper_height: Some(11.69),
            ..Default::default()
        };
        self.bytes_of(a4).await
    }
}
