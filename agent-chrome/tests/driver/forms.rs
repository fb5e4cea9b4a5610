//! A control that only looks like a pager may follow a link, and may not send a form.

use crate::harness::Fixture;
use agent_spi::browser::gesture::{Click, Purpose};
use agent_spi::ops::Button;
use agent_spi::{ErrorCode, Result};

const CHECKOUT: &str = include_str!("pages/checkout.html");

async fn click(page: &Fixture, selector: &str, purpose: Purpose) -> Result<()> {
    let click = Click::new(page.element(selector).await?, Button::Left, 1, purpose);
    page.browser.click(page.permit(click).await?).await
}

#[tokio::test]
async fn trying_a_pager_sends_no_form_of_any_kind() -> Result<()> {
    let page = Fixture::showing(CHECKOUT).await?;
    for button in ["#post", "#get", "#scripted", "#framed", "#new-tab"] {
        let refusal = click(&page, button, Purpose::TryPager).await.expect_err(button);
        assert_eq!(refusal.code, ErrorCode::PolicyDenied, "{button}");
        assert!(refusal.message.contains("nothing was sent") && refusal.message.contains("name it in next"));
        assert!(page.host.wanted.lock().is_empty(), "{button}");
    }
    Ok(())
}

#[tokio::test]
async fn trying_a_pager_follows_a_link() -> Result<()> {
    let page = Fixture::showing(CHECKOUT).await?;
    click(&page, "a", Purpose::TryPager).await?;
    assert_eq!(*page.host.wanted.lock(), ["http://shop.invalid/list?page=2"]);
    Ok(())
}

#[tokio::test]
async fn a_form_that_was_stopped_can_then_be_sent_on_purpose() -> Result<()> {
    let page = Fixture::showing(CHECKOUT).await?;
    click(&page, "#post", Purpose::TryPager).await.unwrap_err();
    click(&page, "#post", Purpose::TurnPage).await?;
    assert_eq!(*page.host.wanted.lock(), ["http://shop.invalid/pay"]);
    Ok(())
}
