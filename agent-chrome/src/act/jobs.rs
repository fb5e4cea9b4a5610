//! Works a control that a library draws. The engine decides on each move, and this makes it, with a permit of its own.

use super::clicks::Clicks;
use super::controls::{Control, Controls};
use super::fields::Fields;
use super::keyboard::Keyboard;
use super::mouse::Mouse;
use super::native_lists::NativeLists;
use crate::engine::answers::Described;
use crate::engine::calls::Engine;
use crate::find::frames::Frames;
use crate::geometry::Point;
use crate::state::frame::World;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Choose, Click, Drag, Fill, Gesture, Hover, Press, Type};
use agent_spi::driver::Chosen;
use agent_spi::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

/// More than any calendar takes.
const MAX_MOVES: usize = 1000;
/// How long a part of a control may take to stop moving, or to come out from under another.
const PART_PATIENCE: Duration = Duration::from_millis(1500);

/// What a caller wants of a control.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Job {
    Choose { options: Vec<String> },
    Fill { text: String },
    Retype { text: String, commit: bool },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub value: Option<String>,
    pub chosen: Vec<Chosen>,
}

/// `page/src/moves/hands.ts` says what each does.
#[derive(Deserialize)]
#[serde(tag = "move", rename_all = "camelCase")]
enum Move {
    Click,
    Hover,
    Press { key: String, count: u16 },
    Type { text: String },
    Insert { text: String },
    Fill { text: String },
    Choose { options: Vec<String> },
    Drag { by: Point },
    InFrame { job: Job },
    Settle,
    Done,
}

#[derive(Deserialize)]
struct Turn {
    #[serde(flatten)]
    next: Move,
    element: Option<Described>,
    /// What stands if the page is left, or opens a dialog, before the next turn.
    outcome: Option<Outcome>,
}

/// Tells the engine that its job is over, however it ends.
struct Running<'a>(&'a Engine, &'a World);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.post(self.1, "endJob", json!([]));
    }
}

/// The parts of the driver that make the moves.
#[derive(Clone)]
pub struct Hands {
    pub clicks: Clicks,
    pub mouse: Mouse,
    pub keyboard: Keyboard,
    pub fields: Fields,
    pub native_lists: NativeLists,
}

#[derive(Clone)]
pub struct Jobs {
    engine: Engine,
    frames: Frames,
    controls: Controls,
    settling: Settling,
    hands: Hands,
}

impl Jobs {
    pub fn new(engine: &Engine, frames: &Frames, controls: &Controls, settling: &Settling, hands: Hands) -> Self {
        Self {
            engine: engine.clone(),
            frames: frames.clone(),
            controls: controls.clone(),
            settling: settling.clone(),
            hands,
        }
    }

    pub async fn run<G>(&self, permit: &Permit<'_, G>, control: &Control, job: &Job) -> Result<Outcome>
    where
        G: Clone + Into<Gesture> + Sync,
    {
        let world = &control.handle.world;
        // A job may give its field the focus, which is no move.
        permit.clear().await?;
        permit.came_to_nothing();
        let _running = Running(&self.engine, world);
        let mut turn: Turn = self.engine.call_on(&control.handle, "beginJob", json!([job])).await?;
        let mut refusal = None;
        for _ in 0..MAX_MOVES {
            let Turn { next, element, mut outcome } = turn;
            if matches!(next, Move::Done) {
                return refusal.map_or(Ok(outcome.unwrap_or_default()), Err);
            }
            let report = match self.make(permit, control, next, element).await {
                Ok(outcome) => json!({"outcome": outcome}),
                Err(error) => {
                    outcome = None;
                    report_on_failure(permit, error, &mut refusal).await
                }
            };
            match (self.controls.read_in(world, "nextMove", json!([report])).await, refusal) {
                (Ok(Some(following)), still) => (turn, refusal) = (following, still),
                (_, Some(refusal)) | (Err(refusal), None) => return Err(refusal),
                (Ok(None), None) => return self.cut_short(control, outcome),
            }
        }
        Err(ErrorCode::ValueRejected.because(format!("{} was not done with after {MAX_MOVES} moves", control.element)))
    }

    fn cut_short(&self, control: &Control, outcome: Option<Outcome>) -> Result<Outcome> {
        let Some(outcome) = outcome else {
            let message = format!("the page moved on or opened a dialog before {} had its value", control.element);
            return Err(ErrorCode::ValueRejected.because(message));
        };
        self.controls.warn_unread();
        Ok(outcome)
    }

    async fn make<G>(
        &self,
        permit: &Permit<'_, G>,
        control: &Control,
        next: Move,
        described: Option<Described>,
    ) -> Result<Outcome>
    where
        G: Clone + Into<Gesture> + Sync,
    {
        let part = self.part_of(control, described);
        let element = part.element.clone();
        let Hands { clicks, mouse, keyboard, fields, native_lists } = &self.hands;
        let mut outcome = Outcome::default();
        match next {
            Move::Click => clicks.click(&permit.ask_for_part(Click::on(element)).await?).await?,
            Move::Hover => mouse.hover(&permit.ask_for_part(Hover::new(element)).await?).await?,
            Move::Press { key, count } => {
                keyboard.press(&permit.ask_for_part(Press::new(element, key, count)).await?).await?;
            }
            Move::Type { text } => {
                keyboard.type_in_place(&permit.ask_for_part(Type::new(element, text, false)).await?).await?;
            }
            Move::Insert { text } => {
                keyboard.insert(&permit.ask_for_part(Fill::new(element, text, false, false)).await?).await?;
            }
            Move::Fill { text } => {
                let fill = permit.ask_for_part(Fill::new(element, text, false, true)).await?;
                outcome.value = fields.fill_as_plain(&part, &fill).await?;
            }
            Move::Choose { options } => {
                let choose = permit.ask_for_part(Choose::new(element, options)).await?;
                outcome.chosen = native_lists.choose(&part, &choose).await?;
            }
            Move::Drag { by } => {
                mouse.drag_by(&permit.ask_for_part(Drag::new(element.clone(), element)).await?, by).await?;
            }
            Move::InFrame { job } => {
                let body = self.body_in(&part).await?;
                outcome = Box::pin(self.run(permit, &body, &job)).await?;
            }
            Move::Settle | Move::Done => {
                self.settling.settle_in(&part.handle.world, permit.progress()).await;
                self.settling.wait_for_timers(permit.progress()).await;
            }
        }
        Ok(outcome)
    }

    /// The control itself is waited for as long as its caller has asked.
    fn part_of(&self, control: &Control, described: Option<Described>) -> Control {
        let Some(described) = described else { return control.clone() };
        let mut part = self.controls.described(&control.handle.world, described);
        part.element.patience = if part.handle == control.handle { control.element.patience } else { PART_PATIENCE };
        part
    }

    async fn body_in(&self, frame: &Control) -> Result<Control> {
        let Some(inner) = self.frames.frame_in(&frame.handle).await? else {
            return Err(ErrorCode::NotActionable.because(format!("{} has not loaded", frame.element)));
        };
        let world = self.engine.world(&inner).await?;
        let body = self.engine.call(&world, "body", json!([])).await?;
        Ok(self.controls.described(&world, body))
    }
}

/// The job may go round what the page has refused. After anything else it only closes what it has opened, and the
/// first such error is kept in `refusal`.
async fn report_on_failure<G>(permit: &Permit<'_, G>, error: Error, refusal: &mut Option<Error>) -> Value
where
    G: Clone + Into<Gesture> + Sync,
{
    let is_of_the_page = match error.code {
        ErrorCode::NotActionable | ErrorCode::ValueRejected => true,
        // An approval that no longer holds has this code too.
        ErrorCode::StaleRef => permit.clear().await.map(|_| permit.came_to_nothing()).is_ok(),
        _ => false,
    };
    if is_of_the_page {
        return json!({"error": {"code": error.code, "message": error.message}});
    }
    refusal.get_or_insert(error);
    json!({"isFinal": true})
}
