//! What the driver tells the node of tables, and of the text around a control.

use crate::harness::Fixture;
use agent_spi::driver::Scope;
use agent_spi::{ErrorCode, Result};

const TABLES: &str = include_str!("pages/tables.html");

#[tokio::test]
async fn needed_headings_pick_a_table_whose_twins_are_counted() -> Result<()> {
    let page = Fixture::showing(TABLES).await?;
    let table = page.browser.table(Scope::Page, &with_headings(&["2026"])).await?;
    assert_eq!(table.headers, ["Invoice", "Amount", "2026"]);
    assert_eq!(table.twins, 1);
    Ok(())
}

#[tokio::test]
async fn a_missing_heading_is_named_beside_the_tables_that_are_there() -> Result<()> {
    let page = Fixture::showing(TABLES).await?;
    let error = page.browser.table(Scope::Page, &with_headings(&["Invoice", "Tax"])).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::ElementNotFound);
    assert!(error.message.contains(r#""Tax" is missing"#), "{error}");
    assert!(error.message.contains("Name | Phone"), "{error}");
    Ok(())
}

#[tokio::test]
async fn the_reach_of_a_button_in_a_frame_holds_the_amount_around_the_frame() -> Result<()> {
    let page = Fixture::showing(include_str!("pages/framed_payment.html")).await?;
    let reach = page.browser.reach(&page.element("button").await?).await?;
    let mut wordings = reach.around.iter().chain(&reach.amounts);
    assert!(wordings.any(|wording| wording.text.contains("120.00")), "{reach:?}");
    Ok(())
}

fn with_headings(headings: &[&str]) -> agent_spi::driver::TableQuery {
    let mut query = agent_spi::driver::TableQuery::default();
    query.needed = headings.iter().map(|heading| heading.to_string()).collect();
    query
}
