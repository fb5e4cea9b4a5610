//! Chooses in a drop-down that the page draws, as a person does: opens it, searches it, and clicks its options.

use super::clicks::Clicks;
use super::controls::{Control, Controls};
use super::fields::Fields;
use crate::engine::answers::{Described, Ready};
use crate::engine::calls::Engine;
use crate::wait::changes::Changes;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Choose, Click, Fill};
use agent_spi::driver::{Chosen, Element, Progress};
use agent_spi::{ErrorCode, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use std::time::{Duration, Instant};

/// How long an option may take to come, or to show as chosen, once no request is under way.
const OPTION_LIMIT: Duration = Duration::from_millis(1500);
/// An option that a click does not unchoose would be clicked for ever.
const MAX_SURPLUS_OPTIONS: usize = 100;
/// A search often waits for a pause in the typing, so its request may begin only after the first round.
const SEARCH_ROUNDS: usize = 2;

#[derive(Deserialize)]
pub struct Dropdown {
    pub native: bool,
    open: bool,
    /// It fetches or filters its options as one types.
    searches: bool,
}

#[derive(Deserialize)]
struct Offered {
    option: Described,
    chosen: bool,
}

/// One choice under way.
struct Choosing<'a> {
    field: &'a Control,
    permit: &'a Permit<'a, Choose>,
    /// The driver has opened the list.
    opened: bool,
}

pub struct DrawnLists {
    engine: Engine,
    controls: Controls,
    clicks: Clicks,
    fields: Fields,
    changes: Changes,
    settling: Settling,
}

impl DrawnLists {
    pub fn new(
        engine: &Engine,
        controls: &Controls,
        clicks: &Clicks,
        fields: &Fields,
        changes: &Changes,
        settling: &Settling,
    ) -> Self {
        Self {
            engine: engine.clone(),
            controls: controls.clone(),
            clicks: clicks.clone(),
            fields: fields.clone(),
            changes: changes.clone(),
            settling: settling.clone(),
        }
    }

    pub async fn choose(
        &self,
        field: &Control,
        dropdown: Dropdown,
        permit: &Permit<'_, Choose>,
    ) -> Result<Vec<Chosen>> {
        let mut choosing = Choosing { field, permit, opened: false };
        let clicked = self.click_options(&mut choosing, dropdown).await;
        if choosing.opened && clicked.is_err() {
            // The first error is what the caller must hear, whatever comes of this.
            let _ = self.click_shut(&choosing).await;
        }
        let left = self.controls.read_back::<IgnoredAny>(field, "endChoice", json!([clicked.is_err()])).await;
        let texts = clicked?;
        left?;
        self.settling.settle_in(&field.handle.world, permit.progress()).await;
        self.wait_until_shown(field, &texts, permit.progress()).await?;
        Ok(texts.into_iter().map(chosen_by_text).collect())
    }

    /// Returns the texts of the options.
    async fn click_options(&self, choosing: &mut Choosing<'_>, mut dropdown: Dropdown) -> Result<Vec<String>> {
        let field = choosing.field;
        let mut texts = Vec::new();
        for wanted in &choosing.permit.options {
            if !texts.is_empty() {
                // The click on the option before may have closed the list.
                dropdown = self.state_of(field).await?;
            }
            if !dropdown.open {
                self.click(choosing, field.element.clone()).await?;
                choosing.opened = true;
            }
            let offered = self.find_option(choosing, wanted, dropdown.searches).await?;
            texts.push(offered.option.name.clone());
            if !offered.chosen {
                self.click_option(choosing, offered.option).await?;
            }
        }
        for _ in 0..MAX_SURPLUS_OPTIONS {
            let surplus = self.controls.read_back(field, "surplusOption", json!([texts])).await?;
            let Some(Some(option)) = surplus else { break };
            self.click_option(choosing, option).await?;
        }
        Ok(texts)
    }

    /// Leaving a field closes only a list that says by ARIA that it is open. Another would stay open, and the same
    /// choice, once approved, would close it with its first click.
    async fn click_shut(&self, choosing: &Choosing<'_>) -> Result<()> {
        if self.state_of(choosing.field).await?.open {
            self.click(choosing, choosing.field.element.clone()).await?;
        }
        Ok(())
    }

    async fn state_of(&self, field: &Control) -> Result<Dropdown> {
        self.engine.call_on(&field.handle, "beginChoice", json!([])).await
    }

    async fn click_option(&self, choosing: &Choosing<'_>, option: Described) -> Result<()> {
        let option = self.controls.described(&choosing.field.handle.world, option);
        self.click(choosing, option.element).await
    }

    async fn click(&self, choosing: &Choosing<'_>, element: Element) -> Result<()> {
        let click = choosing.permit.ask_for_part(Click::on(element)).await?;
        self.clicks.click(&click).await
    }

    async fn find_option(&self, choosing: &Choosing<'_>, wanted: &str, searches: bool) -> Result<Offered> {
        let why_missing = match self.wait_for_option(choosing.field, wanted, choosing.permit.progress()).await? {
            Ready::Yes(offered) => return Ok(offered),
            Ready::No { obstacle } => obstacle,
        };
        if searches && let Some(offered) = self.search_for_option(choosing, wanted).await? {
            return Ok(offered);
        }
        Err(ErrorCode::ValueRejected.because(why_missing))
    }

    async fn search_for_option(&self, choosing: &Choosing<'_>, wanted: &str) -> Result<Option<Offered>> {
        let field = choosing.field;
        let search =
            choosing.permit.ask_for_part(Fill::new(field.element.clone(), wanted.into(), false, false)).await?;
        if !self.fields.type_search(field, &search).await? {
            return Ok(None);
        }
        for _ in 0..SEARCH_ROUNDS {
            self.settling.settle_in(&field.handle.world, search.progress()).await;
            if let Ready::Yes(offered) = self.wait_for_option(field, wanted, search.progress()).await? {
                return Ok(Some(offered));
            }
        }
        Ok(None)
    }

    async fn wait_for_option(&self, field: &Control, wanted: &str, progress: &Progress) -> Result<Ready<Offered>> {
        let end = progress.within(OPTION_LIMIT);
        loop {
            let found = self.engine.get_ready(&field.handle, "findOption", json!([wanted])).await?;
            if matches!(found, Ready::Yes(_)) || Instant::now() >= end {
                return Ok(found);
            }
            self.changes.next().await;
        }
    }

    /// Fails unless the drop-down comes to show `texts` as chosen.
    async fn wait_until_shown(&self, field: &Control, texts: &[String], progress: &Progress) -> Result<()> {
        let end = progress.within(OPTION_LIMIT);
        loop {
            let answer = self.controls.read_back::<Option<String>>(field, "unchosen", json!([texts])).await?;
            let Some(complaint) = answer else {
                self.controls.warn_unread();
                return Ok(());
            };
            match complaint {
                None => return Ok(()),
                Some(why) if Instant::now() >= end => return Err(self.controls.rejected(field, &why)),
                Some(_) => self.changes.next().await,
            }
        }
    }
}

/// A drawn option has no value but its text.
fn chosen_by_text(text: String) -> Chosen {
    let mut chosen = Chosen::default();
    chosen.value.clone_from(&text);
    chosen.text = text;
    chosen
}
