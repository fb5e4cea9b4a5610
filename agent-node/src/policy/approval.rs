//! What a person is asked to approve, and how far an approved op has used that up. No I/O.

use super::confirm::squashed;
use super::scene::Scene;
use agent_spi::browser::gesture::Gesture;
use agent_spi::ops::Button;
use agent_spi::{Error, ErrorCode};
use tokio::time::Instant;

const NOT_DONE: &str = "the approved action was not done";

/// Exactly this gesture, on the page as it is shown.
#[derive(Clone)]
pub struct Approval {
    pub(super) gesture: Gesture,
    pub(super) scene: Scene,
    pub(super) shown_at: Instant,
    /// The names and URLs that the person is shown of what the driver will use on the way, such as an option.
    pub(super) parts: Vec<String>,
}

/// How a gesture is made, where that is not what its op's name would lead a person to expect.
fn manner(gesture: &Gesture) -> Option<String> {
    match gesture {
        Gesture::Click(click) if click.count > 1 => Some(format!("{} times", click.count)),
        Gesture::Click(click) if click.button != Button::Left => Some(format!("{:?} button", click.button)),
        Gesture::Press(press) if press.count > 1 => Some(format!("{} times", press.count)),
        Gesture::Check(check) if !check.checked => Some("untick".into()),
        Gesture::Drag(drag) => Some(format!("onto {} \"{}\"", drag.to.role, drag.to.name)),
        Gesture::Upload(upload) => {
            let names = upload.files.iter().filter_map(|file| file.file_name());
            let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
            Some(names.join(", "))
        }
        _ => None,
    }
}

impl Approval {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What goes with the op besides its element, for the person to read.
    pub fn detail(&self) -> Option<String> {
        let mut details: Vec<_> = self.scene.detail.clone().into_iter().chain(manner(&self.gesture)).collect();
        let shows_value = self.scene.reaches.first().is_some_and(|reach| reach.shows_value);
        if let Gesture::Fill(fill) = &self.gesture
            && shows_value
            && !fill.secret
        {
            details.push(format!("with {:?}", fill.text));
        }
        for part in &self.parts {
            let is_told = self.scene.elements.iter().any(|element| element.name == *part) || details.contains(part);
            if !is_told {
                details.push(part.clone());
            }
        }
        Some(details.join(" → ")).filter(|detail| !detail.is_empty())
    }

    pub(super) fn shows(&self, name: &str) -> bool {
        let plain = |name: &str| squashed(name).to_lowercase();
        let mut shown = self.parts.iter().chain(self.scene.reaches.iter().flat_map(|reach| &reach.clicks));
        shown.any(|shown| plain(shown) == plain(name))
    }

    /// The error of an approved op whose page is no longer the one that was shown.
    pub fn void() -> Error {
        Self::not_done(
            ErrorCode::StaleRef,
            "the page, the element or the form is no longer the one that was shown; ask again",
        )
    }

    pub fn too_late() -> Error {
        Self::not_done(ErrorCode::Timeout, "the page was not ready for it in time; ask again")
    }

    pub fn not_done(code: ErrorCode, why: &str) -> Error {
        code.because(format!("{NOT_DONE}: {why}"))
    }

    pub fn was_not_done(error: &Error) -> bool {
        error.message.starts_with(NOT_DONE)
    }
}

/// How much of the page must still be as it was shown, when the next input is sent.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    /// Nothing has been sent: all of it.
    #[default]
    Untouched,
    /// A field has the focus, or a list is open. That changes the page, but its numbers must stand.
    Prepared,
    /// The act itself has been sent, so whatever differs now may be its doing.
    Acted,
}

impl Stage {
    /// The stage once `sent` has gone out, as a part of `approved` or as that gesture itself.
    pub fn after(self, approved: &Gesture, sent: &Gesture) -> Self {
        let has_acted = match (approved, sent) {
            _ if self == Self::Acted => true,
            // Opening and searching a list go to its field. The act is the click on an option.
            (Gesture::Choose(choose), Gesture::Click(click)) => click.element.reference != choose.element.reference,
            (Gesture::Choose(_), _) => false,
            _ => self == Self::Prepared,
        };
        if has_acted { Self::Acted } else { Self::Prepared }
    }
}
