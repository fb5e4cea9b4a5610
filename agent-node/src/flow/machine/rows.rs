//! `each` over the rows of a table: reads them all first, with the proofs, and finds each again before its item.

use super::advancing::ends_run;
use super::loops::key_of;
use super::orders::Task;
use super::worker::{Context, Ending, Outer, RowOfItem, Rows, Stepped, Waits, Worker};
use crate::flow::definition::{Each, Node, Over};
use crate::flow::expression::{Data, Scope, uses_in};
use crate::flow::step::{Step, filled, invalid, make_exact};
use crate::flow::table_rows::{field_names_of, records_of};
use crate::ops::{ForFlow, RowSearch, Whereabouts};
use agent_spi::ops::{ExtractList, ExtractTable, Navigate, Params};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;

fn all_records(result: &Value) -> Result<Vec<Data>> {
    records_of(result)
        .ok_or_else(|| ErrorCode::TooLarge.because("the table has too much text for a loop; narrow it with columns"))
}

/// The columns that an item's key is made of. A key that takes the whole row needs them all.
fn key_fields_of(each: &Each, result: &Value) -> Vec<String> {
    let (uses, _) = uses_in(each.key.as_ref().unwrap_or(&Value::Null), &Scope::default());
    let fields: Option<Vec<_>> =
        uses.into_iter().filter(|used| used.name == each.item).map(|used| used.field).collect();
    fields.filter(|fields| !fields.is_empty()).unwrap_or_else(|| field_names_of(result))
}

impl Rows {
    /// Takes in what an item has learnt of the table.
    pub fn take_in(&mut self, row: RowOfItem, is_dry: bool) {
        self.is_query_fresh = false;
        self.has_missed |= !row.was_found;
        self.search.whereabouts = row.whereabouts;
        self.may_have_changed = !is_dry && !self.search.params.contains_key("maxRows");
    }
}

impl RowOfItem {
    fn task(&self, session_id: Option<String>, row: Option<&Data>) -> Result<Task> {
        let cell_of = |row: &Data, field: &String| (field.clone(), row.get_attr(field).unwrap_or_default().to_string());
        let cells = row.map(|row| self.key_fields.iter().map(|field| cell_of(row, field)).collect());
        let step = Step::new(&self.op, self.params.clone())?;
        let search = RowSearch { headings: self.headings.clone(), cells, whereabouts: self.whereabouts.clone() };
        Ok(Task::Help { step, session_id, help: ForFlow::FindRow(Box::new(search)) })
    }
}

impl Worker {
    fn params_of_rows(&self, run: &Context<'_>, outer: &Outer, each: &Each) -> Result<Object> {
        let Over::Rows { params, .. } = &each.over else { return Ok(Object::new()) };
        let mut params = filled(params, &self.scope(outer))?;
        if self.is_exact(run) {
            make_exact(&mut params);
        }
        Ok(params)
    }

    fn order_op(&mut self, run: &mut Context<'_>, op: &str, params: Object, waits: Waits) -> Stepped {
        let step = Step::new(op, params)?;
        self.order(
            run,
            Task::Perform { step, session_id: self.session_id(), wants_rows: true, submits: Vec::new() },
            waits,
        );
        Ok(())
    }

    pub fn read_rows(&mut self, run: &mut Context<'_>, outer: &Outer, each: &Each, op: Option<&str>) -> Stepped {
        let named = if let Over::Rows { op, .. } = &each.over { op.as_deref() } else { None };
        let op = op.or(named).unwrap_or(ExtractTable::NAME);
        let params = self.params_of_rows(run, outer, each)?;
        let url_says_all = self.page.as_ref().is_some_and(|page| page.url_says_all);
        let start_url = self.page.as_ref().and_then(|page| page.url.clone());
        self.order_op(run, op, params, Waits::Rows { op: op.into(), start_url, url_says_all })
    }

    pub fn take_rows(
        &mut self,
        run: &mut Context<'_>,
        outer: &Outer,
        op: String,
        start_url: Option<String>,
        url_says_all: bool,
        outcome: Stepped<Value>,
    ) -> Stepped {
        let each =
            self.node(run.flow).and_then(Node::each).ok_or_else(|| Error::internal("a loop has lost its step"))?;
        let params = self.params_of_rows(run, outer, each)?;
        let may_be_list = matches!(each.over, Over::Rows { op: None, .. })
            && op == ExtractTable::NAME
            && params.contains_key("selector");
        let result = match outcome {
            Err(failure)
                if may_be_list
                    && matches!(failure.error.code, ErrorCode::ElementNotFound | ErrorCode::AmbiguousTarget) =>
            {
                return self.read_rows(run, outer, each, Some(ExtractList::NAME));
            }
            outcome => outcome?,
        };
        let scope = self.scope(outer);
        let mut own = self.new_loop(run, each, &scope)?;
        own.add_items(each, all_records(&result)?.into_iter(), scope, self.label().as_deref())?;
        let headings = Vec::deserialize(&result["headers"]).unwrap_or_default();
        let key_fields = key_fields_of(each, &result);
        own.rows = Some(Rows {
            search: RowOfItem { op, params, headings, key_fields, whereabouts: None, was_found: false },
            keys: own.pending.iter().map(|item| item.reference.key.clone()).collect(),
            is_complete: result["complete"] == true,
            proof: Vec::deserialize(&result["proof"]).unwrap_or_default(),
            url_says_all,
            can_query_again: self.item.is_none() && run.flow.only_queries_before(each),
            is_query_fresh: false,
            has_missed: false,
            may_have_changed: false,
            is_read_again_next: false,
        });
        own.start_url = start_url;
        self.enter_loop(run, own);
        Ok(())
    }

    pub fn find_row(&mut self, run: &mut Context<'_>) -> Stepped {
        let item = self.item.as_ref().and_then(|item| Some((item.row.as_ref()?, &item.data)));
        let (row, data) = item.ok_or_else(|| Error::internal("an item has lost its row"))?;
        let task = row.task(self.session_id(), Some(data))?;
        self.order(run, task, Waits::RowFound);
        Ok(())
    }

    pub fn take_row_found(&mut self, outcome: Stepped<Value>) -> Stepped {
        let has_just_logged_in = self.logins > 0;
        let Some(item) = &mut self.item else { return Ok(()) };
        match (outcome, &mut item.row) {
            (Ok(result), Some(row)) => {
                row.whereabouts = Whereabouts::deserialize(&result["whereabouts"]).ok();
                row.was_found = true;
                self.errands.pop_front();
            }
            (Err(failure), _) if has_just_logged_in && !item.is_replayed && !ends_run(&failure.error) => {
                self.end_badly(failure.error);
                self.ending = self.ending.take().map(|ending| Ending { wants_replay: true, ..ending });
            }
            (outcome, _) => return outcome.map(drop),
        }
        Ok(())
    }

    /// Goes back to the table, and at the next call reads it, since rows may have come while the items were done.
    pub fn read_rows_again(&mut self, run: &mut Context<'_>) -> Stepped {
        let session_id = self.session_id();
        let Some((rows, start_url)) = self.own_loop().and_then(|own| Some((own.rows.as_mut()?, own.start_url.clone())))
        else {
            return Ok(());
        };
        rows.is_read_again_next = !rows.is_read_again_next;
        let search = rows.search.clone();
        if !rows.is_read_again_next {
            return self.order_op(run, &search.op, search.params, Waits::RowsAgain);
        }
        if let Some(url) = start_url.filter(|_| rows.url_says_all) {
            return self.order_op(run, Navigate::NAME, Object::from_iter([("url".into(), url.into())]), Waits::Errand);
        }
        self.order(run, search.task(session_id, None)?, Waits::Errand);
        Ok(())
    }

    /// The first reading has proved its rows, so a failure of this one is only a warning.
    pub fn take_rows_again(&mut self, run: &mut Context<'_>, outer: &Outer, outcome: Result<Value>) -> Stepped {
        if let Some(rows) = self.own_loop().and_then(|own| own.rows.as_mut()) {
            rows.may_have_changed = false;
        }
        match outcome.and_then(|result| self.add_new_rows(run, outer, &result)) {
            Ok(None) => {}
            Ok(Some(warning)) => self.warn(run, warning),
            Err(error) if ends_run(&error) => return Err(error.into()),
            Err(error) => self.warn(
                run,
                format!(
                    "the table was not read again after the last item, so any new rows were not done: {}",
                    error.message
                ),
            ),
        }
        Ok(())
    }

    /// Returns a warning if there are new rows that the loop does not take.
    fn add_new_rows(&mut self, run: &Context<'_>, outer: &Outer, result: &Value) -> Result<Option<String>> {
        let (mut scope, label) = (self.scope(outer), self.label());
        let (Some(each), Some(own)) = (self.node(run.flow).and_then(Node::each), self.own_loop()) else {
            return Ok(None);
        };
        let Some(rows) = &mut own.rows else { return Ok(None) };
        let (mut keys_now, mut new) = (BTreeSet::new(), Vec::new());
        for record in all_records(result)? {
            let key = key_of(each, &record, &mut scope).map_err(invalid)?.unwrap_or_default();
            if !keys_now.insert(key.clone()) && !rows.keys.contains(&key) {
                return Err(invalid(format!("two rows have the key {key:?}")));
            }
            new.extend((!rows.keys.contains(&key)).then_some((key, record)));
        }
        // A site that has forgotten the query shows other rows, which are none of the loop's.
        let is_same_query = rows.url_says_all || rows.is_query_fresh;
        if !new.is_empty() && !is_same_query {
            if rows.can_query_again && !rows.has_missed {
                rows.may_have_changed = true;
                own.query_again();
                return Ok(None);
            }
            let count = new.len();
            return Ok(Some(format!(
                "the table now has {count} other rows. They were not done, since the site may have forgotten the query"
            )));
        }
        rows.keys.extend(keys_now);
        for (key, record) in new {
            own.add_item(record, key.clone(), key.into(), label.as_deref())?;
        }
        Ok(None)
    }
}
