//! A document as text, as a table and as a picture.

use crate::browser::{FakeBrowser, lacks};
use agent_spi::browser::gesture::Relay;
use agent_spi::browser::{Permit, Reading, Viewing};
use agent_spi::driver::{Chunk, Element, Picture, Progress, Rows, Scope, Table, TableQuery};
use agent_spi::ops::{Budget, Screenshot};
use agent_spi::{ErrorCode, Result};
use async_trait::async_trait;

/// The marks with which a JPEG begins and ends.
const EMPTY_JPEG: [u8; 4] = [0xff, 0xd8, 0xff, 0xd9];

fn chunk(text: String) -> Chunk {
    let mut chunk = Chunk::default();
    chunk.text = text;
    chunk
}

#[async_trait]
impl Reading for FakeBrowser {
    async fn snapshot(&self, _: Scope<'_>, find: Option<&str>, _: &Budget) -> Result<Chunk> {
        self.respond().await?;
        let shown = self.shown();
        let mut lines = vec![shown.text];
        lines.extend(shown.controls.iter().map(|control| self.element_of(control).to_string()));
        lines.retain(|line| line.contains(find.unwrap_or_default()));
        Ok(chunk(lines.join("\n")))
    }

    async fn text(&self, _: Scope<'_>, _: &Budget) -> Result<Chunk> {
        self.respond().await?;
        Ok(chunk(self.shown().text))
    }

    async fn table(&self, _: Scope<'_>, query: &TableQuery) -> Result<Table> {
        if query.is_list || query.layout.is_some() {
            return Err(ErrorCode::InvalidParams.because("the fake site has no lists and no layouts"));
        }
        self.respond().await?;
        let all = self.shown().table;
        let fitting =
            all.split_first().filter(|(headers, _)| query.needed.iter().all(|heading| headers.contains(heading)));
        let Some((headers, rows)) = fitting else {
            return Err(ErrorCode::ElementNotFound.because("there is no such table"));
        };
        let mut table = Table::default();
        table.headers = headers.clone();
        table.drawn = rows.len();
        table.stated_total = Some(rows.len() as u64);
        table.digest = format!("{rows:?}");
        self.state.lock().unread_rows = Some(rows.to_vec());
        Ok(table)
    }

    async fn rows(&self, _: &Table, _: bool, _: &Progress) -> Result<Option<Rows>> {
        let Some(unread) = self.state.lock().unread_rows.take() else { return Ok(None) };
        let mut rows = Rows::default();
        rows.rows = unread;
        Ok(Some(rows))
    }
}

#[async_trait]
impl Viewing for FakeBrowser {
    async fn screenshot(&self, _: Option<&Element>, _: &Screenshot) -> Result<Picture> {
        lacks("screenshots")
    }

    async fn pdf(&self) -> Result<Vec<u8>> {
        lacks("printer")
    }

    async fn frame(&self, _: Option<&Element>) -> Result<Vec<u8>> {
        self.respond().await?;
        Ok(EMPTY_JPEG.into())
    }

    async fn open_list(&self) -> Vec<String> {
        Vec::new()
    }

    async fn relay(&self, relay: Permit<'_, Relay>) -> Result<()> {
        self.send(&relay, "a person's input".into()).await
    }
}
