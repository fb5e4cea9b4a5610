//! `table.read` and `table.write`.

use crate::ops::{artifact::own_artifact, handles::Handles};
use crate::request::Request;
use crate::sheets::{self, Choice, DecimalMark, Table};
use crate::store::{Artifacts, UPLOADS, named};
use agent_spi::results::{OneFile, TableFile};
use agent_spi::{Error, Result, ops};
use tokio::task::spawn_blocking;

pub struct TableFiles {
    artifacts: Artifacts,
}

impl TableFiles {
    pub fn new(artifacts: Artifacts) -> Self {
        Self { artifacts }
    }
}

impl Handles<ops::ReadTable> for TableFiles {
    async fn handle(&self, request: &Request, op: ops::ReadTable) -> Result<TableFile> {
        let artifact = own_artifact(&self.artifacts, request.caller(), &op.artifact_id)?;
        let artifacts = self.artifacts.clone();
        let reading = spawn_blocking(move || {
            // One byte more than the limit shows that the file is too large.
            let bytes = artifacts.read(&artifact, 0, sheets::MAX_BYTES as u64 + 1)?;
            let choice =
                Choice { sheet: op.sheet.as_deref(), header_row: op.header_row, encoding: op.encoding.as_deref() };
            sheets::read_table(&bytes, &choice)
        });
        let mut table = reading.await.map_err(Error::internal)??;
        let totals = Vec::from_iter(table.take_total());
        Ok(TableFile::default().records(table.records()).headers(table.headers).rows(table.rows).totals(totals))
    }
}

impl Handles<ops::WriteTable> for TableFiles {
    async fn handle(&self, request: &Request, op: ops::WriteTable) -> Result<OneFile> {
        let (artifacts, owner) = (self.artifacts.clone(), request.caller().id.clone());
        spawn_blocking(move || write(&artifacts, &owner, &op)).await.map_err(Error::internal)?
    }
}

fn write(artifacts: &Artifacts, owner: &str, op: &ops::WriteTable) -> Result<OneFile> {
    let mark = DecimalMark::of_language(op.numbers.as_deref())?;
    let table = Table::of_records(&op.records)?;
    artifacts.check_room(table.rows.iter().flatten().map(|cell| cell.len() as u64).sum())?;
    let draft = artifacts.draft()?;
    sheets::write_table(draft.path(), op.format, mark, &table.headers, || Ok(table.rows.iter().cloned().map(Ok)))?;
    let name = named(op.file_name.as_deref().unwrap_or("table"), "", sheets::ending_of(op.format));
    let artifact = artifacts.adopt(owner, UPLOADS, &name, draft.path())?;
    Ok(OneFile::default().artifact(artifacts.view(&artifact)))
}
