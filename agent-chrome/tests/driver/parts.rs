//! Nothing reaches the page without the guard's yes, not even what the driver does on its own.

use crate::harness::{Fixture, url_of};
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Check, Choose, Click, Fill, Travel, Upload};
use agent_spi::driver::Progress;
use agent_spi::ops::History;
use agent_spi::{ErrorCode, Result};
use std::time::{Duration, Instant};

const CONTROLS: &str = include_str!("pages/controls.html");
const DRAWN_LIST: &str = include_str!("pages/drawn_list.html");

#[tokio::test]
async fn a_held_option_is_not_clicked_and_can_be_chosen_once_it_is_allowed() -> Result<()> {
    let page = Fixture::showing(DRAWN_LIST).await?;
    let choose = Choose::new(page.element("#action").await?, vec!["w".into()]);

    *page.rules.held.lock() = Some("click Wipe");
    let refusal = page.browser.select(page.permit(choose.clone()).await?).await.unwrap_err();
    assert_eq!(refusal, ErrorCode::ApprovalRequired.because("click Wipe"));
    assert_eq!(page.parts(), ["click Action", "click Wipe", "click Action"]);
    assert_eq!(page.value_of("action.value").await?, "");
    assert_eq!(page.value_of("choices.hidden").await?, true);

    *page.rules.held.lock() = None;
    page.browser.select(page.permit(choose).await?).await?;
    assert_eq!(page.value_of("action.value").await?, "Wipe");
    Ok(())
}

#[tokio::test]
async fn a_native_option_is_asked_for_by_its_text_before_it_is_set() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    *page.rules.held.lock() = Some("choose Wipe");
    let choose = Choose::new(page.element("select").await?, vec!["w".into()]);
    let refusal = page.browser.select(page.permit(choose).await?).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::ApprovalRequired);
    assert_eq!(page.value_of("action.value").await?, "k");
    Ok(())
}

#[tokio::test]
async fn checking_asks_for_the_click_on_the_box() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    *page.rules.held.lock() = Some("click Agree");
    let check = Check::new(page.element("#agree").await?, true);
    let refusal = page.browser.check(page.permit(check).await?).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::ApprovalRequired);
    assert_eq!(page.value_of("agree.checked").await?, false);
    Ok(())
}

#[tokio::test]
async fn filling_a_label_asks_for_its_field() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    let fill = Fill::new(page.element("label[for=payee]").await?, "Ann".into(), false, true);
    let held = page.browser.fill(page.permit(fill).await?).await?;
    assert_eq!(held.as_deref(), Some("Ann"));
    assert_eq!(page.parts(), ["fill Payee with Ann"]);
    Ok(())
}

#[tokio::test]
async fn uploading_by_a_button_asks_for_its_click_and_for_the_field_behind_it() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    let file = page.folder.path().join("receipt.txt");
    std::fs::write(&file, "paid")?;
    let upload = Upload::new(page.element("#attach").await?, vec![file]);
    page.browser.upload(page.permit(upload).await?).await?;
    assert_eq!(page.parts(), ["click Attach", "upload to Receipt"]);
    assert_eq!(page.value_of("receipt.files[0].name").await?, "receipt.txt");
    Ok(())
}

#[tokio::test]
async fn going_back_and_reloading_ask_for_the_page_that_they_load() -> Result<()> {
    let page = Fixture::showing("<p>first").await?;
    page.load("<p>second").await?;
    page.browser.history(page.permit(Travel::new(History::Reload)).await?).await?;
    page.browser.history(page.permit(Travel::new(History::Back)).await?).await?;
    assert_eq!(page.parts(), [format!("load {}", url_of("<p>second")), format!("load {}", url_of("<p>first"))]);
    Ok(())
}

#[tokio::test]
async fn a_veto_at_the_last_moment_stops_a_click() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    *page.rules.vetoed.lock() = Some("click Agree");
    let click = page.permit(Click::on(page.element("#agree").await?)).await?;
    assert_eq!(page.browser.click(click).await.unwrap_err().code, ErrorCode::SessionFrozen);
    assert_eq!(page.value_of("agree.checked").await?, false);
    Ok(())
}

#[tokio::test]
async fn a_veto_at_the_last_moment_keeps_a_date_from_being_set() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    *page.rules.vetoed.lock() = Some("fill Due with 2026-01-02");
    let fill = Fill::new(page.element("#due").await?, "2026-01-02".into(), false, true);
    assert_eq!(page.browser.fill(page.permit(fill).await?).await.unwrap_err().code, ErrorCode::SessionFrozen);
    assert_eq!(page.value_of("due.value").await?, "");
    Ok(())
}

#[tokio::test]
async fn no_click_is_sent_after_the_deadline() -> Result<()> {
    let page = Fixture::showing(CONTROLS).await?;
    let agree = page.element("#agree").await?;
    let limit = Duration::from_millis(300);
    *page.rules.delay.lock() = limit;
    let progress = Progress::until(Instant::now() + limit);
    let click = Permit::ask(&page.rules, Click::on(agree), &progress).await?;
    assert_eq!(page.browser.click(click).await.unwrap_err().code, ErrorCode::Timeout);
    assert_eq!(page.value_of("agree.checked").await?, false);
    Ok(())
}
