//! What a person points at while they have a session: to add it to their lesson, or to repair a step.

use super::context::AnyPageOp;
use super::lessons::end_lesson;
use super::running::runner::Pages;
use crate::gate::GateRecord;
use crate::ops::spec::Kind;
use crate::request::{Request, TimeLimit};
use crate::session::{Gates, Lane, Session};
use crate::teaching::{EACH, EXPECT, Loop, Preview};
use agent_spi::driver::{Aim, Element, Usage};
use agent_spi::ops::{self, Params};
use agent_spi::results::{Repair, TableRead};
use agent_spi::{Call, Error, ErrorCode, Object, Result, Target};
use serde::Deserialize;
use serde_json::json;
use std::{collections::HashSet, sync::Arc, time::Duration};

const READ_LIMIT: Duration = Duration::from_secs(120);
const LOOK_LIMIT: Duration = Duration::from_secs(10);
/// A preview stops here. The chore reads them all.
const MAX_PREVIEW_ROWS: u64 = 2000;
const ROWS_SHOWN: usize = 3;

/// What the person says of the thing that they point at.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pointing {
    Table,
    Value,
    Appears,
    EachRow,
    Submits,
    /// It is what the stuck step is meant for.
    Repair,
}

#[derive(Clone)]
pub struct Teacher {
    pages: Pages,
    gates: Arc<Gates>,
}

fn refused(why: &str) -> Error {
    ErrorCode::ElementNotFound.because(why)
}

fn named(aim: Aim) -> Result<Aim> {
    if aim.target.is_some() { Ok(aim) } else { Err(refused("Nothing tells that from other things on the page.")) }
}

/// A name or an amount may come twice in a later month, and an invoice's number does not.
fn looks_like_id(cell: &str) -> bool {
    let is_date = cell.parse::<jiff::civil::Date>().is_ok() && cell.contains('-');
    cell.contains(|letter: char| letter.is_ascii_digit())
        && cell.len() > 3
        && !cell.contains(['.', ',', '/', ' '])
        && !is_date
}

/// A column that has another text in each row: the first with ids, or else the first. A row's own number moves with the rows.
fn key_of(table: &Preview) -> Option<usize> {
    let has_ids = |at: &usize| table.rows.iter().filter_map(|row| row.get(*at)).all(|cell| looks_like_id(cell));
    let unique = (0..table.headers.len()).filter(|at| {
        let heading = &table.headers[*at];
        let is_named = !heading.is_empty()
            && !heading.contains('}')
            && table.headers.iter().filter(|other| *other == heading).count() == 1;
        let cells: HashSet<_> =
            table.rows.iter().filter_map(|row| row.get(*at)).filter(|cell| !cell.is_empty()).collect();
        let numbers_rows = table.rows.iter().zip(1..).all(|(row, number)| row.get(*at) == Some(&format!("{number}")));
        is_named && cells.len() == table.rows.len() && !numbers_rows
    });
    unique.min_by_key(|at| !has_ids(at))
}

/// A message is known by its longest stretch with no number, since its numbers are others next time.
fn by_lasting_words(aim: Aim) -> Result<Aim> {
    let stretches = aim.wording.split(|letter: char| letter.is_ascii_digit() || letter == '…');
    let words = stretches
        .map(|stretch| stretch.trim_matches(|letter: char| !letter.is_alphabetic()))
        .max_by_key(|words| words.len());
    let Some(words) = words.filter(|words| words.chars().count() > 1) else { return named(aim) };
    let mut target = Target::default();
    target.text = Some(words.into());
    target.exact = Some(words == aim.wording);
    let mut by_words = Aim::default();
    (by_words.target, by_words.wording) = (Some(target), words.into());
    Ok(by_words)
}

impl Teacher {
    pub fn new(pages: Pages, gates: Arc<Gates>) -> Self {
        Self { pages, gates }
    }

    /// A request in the name of whoever has opened the gate.
    fn request(session: &Session, gate: &GateRecord, op: &str, mut params: Object, limit: Duration) -> Result<Request> {
        let admission = session.egress().policy().admit_again(&gate.origin.caller, op)?;
        params.extend([("op".into(), op.into()), ("sessionId".into(), session.id().into())]);
        Ok(Request::new(admission, gate.origin.clone(), Call::flatten(params)?, TimeLimit::Given(limit), None))
    }

    pub async fn point(
        &self,
        session: &Arc<Session>,
        gate: &GateRecord,
        pointing: Pointing,
        [x, y]: [f64; 2],
    ) -> Result<()> {
        let request = Self::request(session, gate, ops::HumanRequest::NAME, Object::new(), LOOK_LIMIT)?;
        let browser = session.browser()?;
        let mut spot = Target::default();
        (spot.x, spot.y) = (Some(x), Some(y));
        let element = session.bounded(&request, browser.resolve(&spot, request.progress())).await?;
        let aim = async |usage| session.bounded(&request, browser.aim(&element, usage)).await;
        if let Some(repair) = &gate.repair {
            return self.repair(session, repair, aim(usage_of(&repair.op)).await?);
        }

        session.note_page(browser.page().await);
        let lesson = session.lesson().ok_or_else(|| refused("Nothing is being recorded."))?;
        let tab = browser.tabs().await.into_iter().find(|tab| tab.active).map_or(0, |active| active.tab);
        match pointing {
            Pointing::Value => {
                let aim = named(aim(Usage::Read).await?)?;
                lesson.lock().add(ops::ExtractText::NAME, aim, Object::new(), tab);
            }
            Pointing::Appears => {
                let aim = by_lasting_words(aim(Usage::Read).await?)?;
                lesson.lock().add(EXPECT, aim, Object::new(), tab);
            }
            Pointing::Submits => {
                let aim = named(aim(Usage::Click).await?)?;
                lesson.lock().add_submit(aim, tab);
            }
            Pointing::Table => {
                let (op, mut params, mut table) = self.read_rows(session, gate, &element, true).await?;
                params.insert("format".into(), "xlsx".into());
                table.rows.truncate(ROWS_SHOWN);
                lesson
                    .lock()
                    .add(op, Aim::default(), params, tab)
                    .into_iter()
                    .for_each(|entry| entry.preview = Some(table.clone()));
            }
            Pointing::EachRow => {
                let (op, mut params, table) = self.read_rows(session, gate, &element, false).await?;
                let key = key_of(&table).ok_or_else(|| refused("No column of that table tells its rows apart."))?;
                params.extend((op == ops::ExtractList::NAME).then(|| ("op".into(), op.into())));
                let rows = Loop { key, table };
                lesson
                    .lock()
                    .add(EACH, Aim::default(), params, tab)
                    .into_iter()
                    .for_each(|entry| entry.each = Some(rows.clone()));
            }
            Pointing::Repair => return Err(refused("No step is stuck.")),
        }
        Ok(())
    }

    /// Reads the table, or else the list, that `element` lies in. Returns the op, and its parameters for a later visit.
    async fn read_rows(
        &self,
        session: &Arc<Session>,
        gate: &GateRecord,
        element: &Element,
        all_pages: bool,
    ) -> Result<(&'static str, Object, Preview)> {
        let mut params =
            Object::from_iter([("ref".into(), element.reference.into()), ("maxRows".into(), MAX_PREVIEW_ROWS.into())]);
        params.extend(all_pages.then(|| ("next".into(), "auto".into())));
        let browser = session.browser()?;
        // The clicks that turn its pages are not the person's.
        browser.watch_person(false).await?;
        let mut read = self.read::<ops::ExtractTable>(session, gate, params.clone()).await;
        if read.as_ref().is_err_and(|error| error.code == ErrorCode::ElementNotFound) {
            read = self.read::<ops::ExtractList>(session, gate, params).await;
        }
        browser.watch_person(true).await?;
        read
    }

    async fn read<O: Params + AnyPageOp + 'static>(
        &self,
        session: &Arc<Session>,
        gate: &GateRecord,
        params: Object,
    ) -> Result<(&'static str, Object, Preview)> {
        let request = Self::request(session, gate, O::NAME, params, READ_LIMIT)?;
        let op = O::parse(request.call().params.clone())?;
        let mut turn = session.turn(&request, Lane::Ops).await?;
        let earlier = std::mem::take(&mut turn.workspace().recording);
        let outcome = self.pages.run_in_turn(&request, &mut turn, Arc::new(op), Kind::Steer).await;
        let mut own = std::mem::replace(&mut turn.workspace().recording, earlier);
        let read = TableRead::deserialize(outcome?).map_err(Error::internal)?;

        let mut params = own
            .steps
            .pop()
            .filter(|_| own.gap.is_none())
            .ok_or_else(|| refused("Nothing tells that from other things on the page."))?;
        params.retain(|key, _| !["op", "maxRows", "hints"].contains(&key.as_str()));
        params.insert("next".into(), json!("auto"));
        let rows = read.rows.unwrap_or_default();
        Ok((
            O::NAME,
            params,
            Preview { headers: read.headers, rows, count: read.row_count, is_whole: read.complete, proof: read.proof },
        ))
    }

    /// A step that works in one row must go on working in that row.
    fn repair(&self, session: &Session, repair: &Repair, aim: Aim) -> Result<()> {
        let target = match &repair.target.row {
            Some(row) => {
                let mut in_row = aim
                    .in_row
                    .filter(|_| aim.cells.contains(row))
                    .ok_or_else(|| refused("That is not in the row that this step is for."))?;
                in_row.row = Some(row.clone());
                in_row
            }
            None => named(aim)?.target.unwrap_or_default(),
        };
        self.gates.note_pointed(session, target)
    }

    /// Stops recording, so that the lesson is whole before its session is closed.
    pub async fn finish(&self, session: &Arc<Session>, gate: &GateRecord) -> Result<()> {
        let request = Self::request(session, gate, ops::HumanRequest::NAME, Object::new(), READ_LIMIT)?;
        end_lesson(&mut session.turn(&request, Lane::Ops).await?).await;
        Ok(())
    }
}

fn usage_of(op: &str) -> Usage {
    match op {
        ops::Fill::NAME | ops::Select::NAME | ops::Check::NAME | ops::Type::NAME | ops::Press::NAME => Usage::Field,
        ops::ExtractText::NAME => Usage::Read,
        _ => Usage::Click,
    }
}
