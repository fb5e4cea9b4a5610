//! Goes to a page by its number, where the pager is a drop-down or a box.

use super::watcher::incomplete;
use crate::ops::page::context::PageContext;
use agent_spi::browser::gesture::{Choose, Click, Fill, Press, Purpose};
use agent_spi::driver::Jump;
use agent_spi::ops::Button;
use agent_spi::{ErrorCode, Result};

pub async fn jump_to(page: &PageContext<'_>, jump: &Jump, number: u64) -> Result<()> {
    match enter_number(page, jump, number).await {
        // The pager is drawn anew with the page that it has turned to.
        Err(error) if error.code == ErrorCode::StaleRef => Ok(()),
        outcome => outcome,
    }
}

async fn enter_number(page: &PageContext<'_>, jump: &Jump, number: u64) -> Result<()> {
    let field = &jump.field;
    let is_box = jump.options.is_empty();
    if is_box {
        page.browser.fill(page.permit(Fill::new(field.clone(), number.to_string(), false, false)).await?).await?;
    } else {
        let option = usize::try_from(number - 1).ok().and_then(|at| jump.options.get(at));
        let option = option.ok_or_else(|| incomplete(format!("{field} offers no page {number}")))?;
        page.browser.select(page.permit(Choose::new(field.clone(), vec![option.clone()])).await?).await?;
    }
    match &jump.go {
        Some(go) => {
            page.browser.click(page.permit(Click::new(go.clone(), Button::Left, 1, Purpose::TurnPage)).await?).await
        }
        None if !is_box => Ok(()),
        // Enter would press the form's own button, which may be "Delete". Leaving the box sends none.
        None => {
            let key = if jump.takes_enter { "Enter" } else { "Tab" };
            page.browser.press(page.permit(Press::new(field.clone(), key.into(), 1)).await?).await
        }
    }
}
