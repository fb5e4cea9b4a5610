//! Chooses options, in whichever kind of drop-down.

use super::controls::Controls;
use super::drawn_lists::{DrawnLists, Dropdown};
use super::native_lists::NativeLists;
use crate::engine::calls::Engine;
use agent_spi::Result;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Choose;
use agent_spi::driver::Chosen;
use serde_json::json;

const CHOICE_FIELDS: &str = "select,[role=combobox],[role=listbox],[role=radiogroup]";

pub struct Choices {
    engine: Engine,
    controls: Controls,
    native: NativeLists,
    drawn: DrawnLists,
}

impl Choices {
    pub fn new(engine: &Engine, controls: &Controls, native: NativeLists, drawn: DrawnLists) -> Self {
        Self { engine: engine.clone(), controls: controls.clone(), native, drawn }
    }

    /// Returns the options that are then chosen.
    pub async fn choose(&self, choose: &Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        let field = self.controls.meant_by(&choose.element, CHOICE_FIELDS).await?;
        let dropdown: Dropdown = self.engine.call_on(&field.handle, "beginChoice", json!([])).await?;
        if dropdown.native {
            self.native.choose(&field, choose).await
        } else {
            self.drawn.choose(&field, dropdown, choose).await
        }
    }
}
