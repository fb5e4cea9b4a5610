//! Each call to the browser is traced under the span of whoever made it.

use crate::harness::Fixture;
use agent_spi::Result;
use agent_spi::browser::gesture::Fill;
use tracing::{Instrument, Level};

#[tokio::test]
async fn a_fill_is_traced_call_by_call_without_what_it_types() -> Result<()> {
    let page = Fixture::showing("<input>").await?;
    let fill = page.permit(Fill::new(page.element("input").await?, "hunter22".into(), false, true)).await?;
    let log = tempfile::NamedTempFile::new()?;
    tracing_subscriber::fmt().with_max_level(Level::TRACE).with_ansi(false).with_writer(log.reopen()?).init();

    page.browser.fill(fill).instrument(tracing::info_span!("op")).await?;

    let log = std::fs::read_to_string(log.path())?;
    let calls: Vec<_> = log.lines().filter(|line| line.contains(" op:") && line.contains("cdp{")).collect();
    assert!(calls.iter().all(|call| call.contains("micros=")), "{log}");
    // A call of the page engine is named first by its function.
    let names: Vec<_> = calls.iter().filter_map(|call| call.split('"').nth(1)).collect();
    assert_eq!(names, ["beginFill", "Input.insertText", "Input.dispatchKeyEvent", "Input.dispatchKeyEvent", "endFill"]);
    assert!(!log.contains("hunter22"));
    Ok(())
}
