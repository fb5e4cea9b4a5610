//! Chooses options, in whichever kind of drop-down.

use super::controls::Controls;
use super::jobs::{Job, Jobs};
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
    jobs: Jobs,
}

impl Choices {
    pub fn new(engine: &Engine, controls: &Controls, native: NativeLists, jobs: &Jobs) -> Self {
        Self { engine: engine.clone(), controls: controls.clone(), native, jobs: jobs.clone() }
    }

    /// Returns the options that are then chosen.
    pub async fn choose(&self, choose: &Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        let field = self.controls.meant_by(&choose.element, CHOICE_FIELDS).await?;
        if self.engine.call_on(&field.handle, "isNativeList", json!([])).await? {
            return self.native.choose(&field, choose).await;
        }
        let job = Job::Choose { options: choose.options.clone() };
        Ok(self.jobs.run(choose, &field, &job).await?.chosen)
    }
}
