//! The tab in which a session goes on after a gate. A person may have opened others on the way.

use crate::gate::GateRecord;
use crate::ops::page::until_holds;
use agent_spi::Result;
use agent_spi::browser::Browser;
use agent_spi::ops::Until;
use tokio::time::Instant;

/// Makes the gate's own tab the active one, if it is still open.
pub async fn return_to_own_tab(browser: &dyn Browser, gate: &GateRecord) -> Result<()> {
    let tabs = browser.tabs().await;
    match tabs.iter().find(|tab| Some(tab.tab) == gate.tab && !tab.active) {
        Some(own) => browser.switch_tab(own.tab).await,
        None => Ok(()),
    }
}

/// Makes a tab in which `until` holds the active one: the gate's own before any other. With none, the person's stays.
pub async fn go_to_done_tab(browser: &dyn Browser, gate: &GateRecord, until: &Until, end: Instant) -> Result<bool> {
    let holds_where_shown = until_holds(browser, until, end).await?;
    let mut tabs = browser.tabs().await;
    let Some(shown) = tabs.iter().find(|tab| tab.active).map(|active| active.tab) else { return Ok(holds_where_shown) };
    if tabs.len() == 1 || (holds_where_shown && Some(shown) == gate.tab) {
        return Ok(holds_where_shown);
    }
    tabs.sort_by_key(|tab| (Some(tab.tab) != gate.tab, !tab.active));
    for tab in tabs {
        browser.switch_tab(tab.tab).await?;
        if until_holds(browser, until, Instant::now()).await? {
            return Ok(true);
        }
    }
    browser.switch_tab(shown).await.map(|()| false)
}
