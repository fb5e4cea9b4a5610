//! Gives files to a file field, or to the chooser that a button opens.

use super::clicks::Clicks;
use super::controls::{Control, Controls};
use crate::cdp::connection::Connection;
use crate::engine::answers::unless_replaced;
use crate::engine::calls::Engine;
use crate::input::send::{FileField, Input};
use crate::state::frame::Handle;
use crate::state::model::Chooser;
use crate::state::tracker::Tracker;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Click, Upload};
use agent_spi::driver::Element;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::page::SetInterceptFileChooserDialogParams;
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;

const FILE_FIELDS: &str = "input[type=file]";
/// How long a chooser may take to open after the click has settled.
const CHOOSER_LIMIT: Duration = Duration::from_millis(1500);

#[derive(Deserialize)]
struct FieldState {
    many: bool,
    disabled: bool,
}

/// The field that gets the files.
struct Destination {
    session: String,
    field: FileField,
    takes_many: bool,
    /// `None` for a field that a script has made, and never put into the page.
    element: Option<Element>,
}

/// While this lives, a chooser that opens is reported to the driver, and not shown.
struct Interception {
    connection: Connection,
    session: String,
    /// In a real window, the person gets the real chooser afterwards.
    headed: bool,
}

impl Drop for Interception {
    fn drop(&mut self) {
        self.connection.post(&self.session, SetInterceptFileChooserDialogParams::new(!self.headed));
    }
}

/// Opens file choosers.
pub struct Choosers {
    connection: Connection,
    tracker: Tracker,
    clicks: Clicks,
    headed: bool,
}

impl Choosers {
    pub fn new(connection: &Connection, tracker: &Tracker, clicks: &Clicks, headed: bool) -> Self {
        Self { connection: connection.clone(), tracker: tracker.clone(), clicks: clicks.clone(), headed }
    }

    async fn open(&self, session: &str, click: &Permit<'_, Click>) -> Result<Chooser> {
        let _interception = self.intercept(session);
        self.clicks.click(click).await?;
        let end = click.progress().within(CHOOSER_LIMIT);
        let opened = self.tracker.wait_for(|state| state.chooser.take());
        tokio::time::timeout_at(end.into(), opened).await.map_err(|_| {
            let message = format!("{} was clicked, and opened no file chooser", click.element);
            ErrorCode::NotActionable.because(message).not_retryable()
        })
    }

    fn intercept(&self, session: &str) -> Interception {
        self.connection.post(session, SetInterceptFileChooserDialogParams::new(true));
        Interception { connection: self.connection.clone(), session: session.into(), headed: self.headed }
    }
}

pub struct Uploads {
    tracker: Tracker,
    input: Input,
    engine: Engine,
    controls: Controls,
    settling: Settling,
    choosers: Choosers,
}

impl Uploads {
    pub fn new(
        tracker: &Tracker,
        input: &Input,
        engine: &Engine,
        controls: &Controls,
        settling: &Settling,
        choosers: Choosers,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            input: input.clone(),
            engine: engine.clone(),
            controls: controls.clone(),
            settling: settling.clone(),
            choosers,
        }
    }

    pub async fn upload(&self, upload: &Permit<'_, Upload>) -> Result<()> {
        let control = self.controls.meant_by(&upload.element, FILE_FIELDS).await?;
        let destination = self.destination(&control, upload).await?;
        let count = upload.files.len();
        if count > 1 && !destination.takes_many {
            return Err(ErrorCode::ValueRejected.because(format!("{} takes one file, not {count}", upload.element)));
        }
        match &destination.element {
            Some(field) if field.reference != upload.element.reference => {
                let part = upload.ask_for_part(Upload::new(field.clone(), upload.files.clone())).await?;
                self.send(destination, &part).await?;
            }
            _ => self.send(destination, upload).await?,
        }
        self.settling.settle_in(&control.handle.world, upload.progress()).await;
        self.tracker.check_survived()
    }

    async fn send(&self, destination: Destination, upload: &Permit<'_, Upload>) -> Result<()> {
        let clearance = upload.clear().await?;
        self.tracker.begin_input(upload.progress());
        self.input.files(&clearance, &destination.session, destination.field, &upload.files).await
    }

    async fn destination(&self, control: &Control, upload: &Permit<'_, Upload>) -> Result<Destination> {
        let session = &control.handle.world.session;
        let state: Option<FieldState> = self.engine.call_on(&control.handle, "fileField", json!([])).await?;
        let Some(state) = state else { return self.behind_chooser(session, upload).await };
        if state.disabled {
            return Err(ErrorCode::NotActionable.because(format!("{} is disabled", control.element)));
        }
        Ok(Destination {
            session: session.clone(),
            field: FileField::Object(self.engine.object_of(&control.handle).await?),
            takes_many: state.many,
            element: Some(control.element.clone()),
        })
    }

    async fn behind_chooser(&self, session: &str, upload: &Permit<'_, Upload>) -> Result<Destination> {
        let click = upload.ask_for_part(Click::on(upload.element.clone())).await?;
        let chooser = self.choosers.open(session, &click).await?;
        let element = unless_replaced(self.field_of(&chooser).await)?;
        let field = FileField::Node(chooser.node);
        Ok(Destination { session: chooser.session, field, takes_many: chooser.takes_many, element })
    }

    async fn field_of(&self, chooser: &Chooser) -> Result<Element> {
        let world = self.engine.world(&chooser.frame).await?;
        self.engine.ensure_installed(&world).await?;
        let id = self.engine.hand_in(&world, chooser.node, "idOf").await?;
        let handle = Handle { world, id };
        let described = self.engine.call_on(&handle, "describe", json!([])).await?;
        Ok(self.controls.described(&handle.world, described).element)
    }
}
