//! The one SQLite table that holds every record.

use super::record::{Filter, Place, Row};
use super::values::Values;
use anyhow::{Result, ensure};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, params, params_from_iter};
use std::path::Path;

/// A larger record lives in a file, which gives its room back when it goes.
const MAX_INLINE_BYTES: usize = 32 << 10;

/// A commit outlives a killed process at once, and a power cut from the next checkpoint or `flush` on.
const SETTINGS: &str = "
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -1024;";

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS records (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL,
        at INTEGER NOT NULL, ended_at INTEGER, owner TEXT NOT NULL,
        state TEXT COLLATE NOCASE, parent TEXT COLLATE NOCASE, reference TEXT,
        file TEXT, json BLOB,
        UNIQUE (kind, key));
    CREATE INDEX IF NOT EXISTS by_time ON records (kind, at);
    CREATE INDEX IF NOT EXISTS live ON records (kind, ended_at, at) WHERE ended_at IS NULL;
    CREATE INDEX IF NOT EXISTS by_state ON records (kind, state, at) WHERE state IS NOT NULL;
    CREATE INDEX IF NOT EXISTS by_parent ON records (kind, parent, at) WHERE parent IS NOT NULL;
    CREATE INDEX IF NOT EXISTS by_reference ON records (kind, reference, at) WHERE reference IS NOT NULL;";

const PUT: &str = "
    INSERT INTO records (kind, key, at, ended_at, owner, state, parent, reference, file, json)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
    ON CONFLICT DO UPDATE SET
        at = ?3, ended_at = ?4, owner = ?5, state = ?6, parent = ?7, reference = ?8, file = ?9, json = ?10";

pub struct Table {
    connection: Connection,
    values: Values,
}

/// A record that a list has come to.
pub struct Position {
    pub key: String,
    at: i64,
    id: i64,
}

fn number(time: u64) -> i64 {
    i64::try_from(time).unwrap_or(i64::MAX)
}

/// The `WHERE` clause of a filter, with its parameters.
fn condition(kind: &str, filter: &Filter) -> (String, Vec<Value>) {
    let text = |text: &Option<String>| text.clone().map(Value::Text);
    let time = |time: Option<u64>| time.map(number).map(Value::Integer);
    let parts = [
        ("kind = ?", Some(Value::Text(kind.into()))),
        ("key = ?", text(&filter.key)),
        ("owner = ?", text(&filter.owner)),
        ("state = ?", text(&filter.state)),
        ("parent = ?", text(&filter.parent)),
        ("reference = ?", text(&filter.reference)),
        ("at >= ?", time(filter.since)),
        ("at < ?", time(filter.before)),
        ("ended_at < ?", time(filter.ended_before)),
    ];
    let given = parts.into_iter().filter_map(|(clause, value)| Some((clause, value?)));
    let (mut clauses, parameters): (Vec<&str>, Vec<Value>) = given.unzip();
    if filter.live {
        clauses.push("ended_at IS NULL");
    }
    (clauses.join(" AND "), parameters)
}

/// The query for the record that follows `after` in a list.
fn query_for_next(kind: &str, filter: &Filter, after: Option<&Position>) -> (String, Vec<Value>) {
    let (mut condition, mut parameters) = condition(kind, filter);
    let mut skip = filter.skip;
    if let Some(after) = after {
        condition += " AND (at, id) < (?, ?)";
        parameters.extend([after.at, after.id].map(Value::Integer));
        skip = 0;
    }
    parameters.push(number(skip as u64).into());
    let query = format!("SELECT key, at, id FROM records WHERE {condition} ORDER BY at DESC, id DESC LIMIT 1 OFFSET ?");
    (query, parameters)
}

impl Table {
    pub fn open(folder: &Path) -> Result<Self> {
        let values = Values::open(folder.join("values"))?;
        let connection = Connection::open(folder.join("records.sqlite"))?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.execute_batch(SETTINGS)?;
        let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(verdict == "ok", "{verdict}");
        connection.execute_batch(SCHEMA)?;
        Ok(Self { connection, values })
    }

    /// Removes the files that no row names.
    pub fn sweep(&self) -> Result<()> {
        let mut files = self.connection.prepare("SELECT file FROM records WHERE file IS NOT NULL")?;
        let in_use = files.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
        Ok(self.values.sweep(&in_use)?)
    }

    pub fn get(&self, (kind, key): &Place) -> Result<Option<Vec<u8>>> {
        let mut query = self.connection.prepare_cached("SELECT file, json FROM records WHERE kind = ? AND key = ?")?;
        let found: Option<(Option<String>, Option<Vec<u8>>)> =
            query.query_row(params![kind, key], |row| row.try_into()).optional()?;
        Ok(match found {
            Some((Some(file), _)) => Some(self.values.read(&file)?),
            Some((None, json)) => json,
            None => None,
        })
    }

    pub fn next(&self, kind: &str, filter: &Filter, after: Option<&Position>) -> Result<Option<Position>> {
        let (query, parameters) = query_for_next(kind, filter, after);
        let mut query = self.connection.prepare_cached(&query)?;
        let found = query.query_row(params_from_iter(parameters), |row| row.try_into()).optional()?;
        Ok(found.map(|(key, at, id)| Position { key, at, id }))
    }

    pub fn count(&self, kind: &str, filter: &Filter) -> Result<usize> {
        let (condition, parameters) = condition(kind, filter);
        let mut query = self.connection.prepare_cached(&format!("SELECT count(*) FROM records WHERE {condition}"))?;
        let count: u32 = query.query_row(params_from_iter(parameters), |row| row.get(0))?;
        Ok(count as usize)
    }

    /// Writes all the changes, or none.
    pub fn write(&mut self, changes: &[(Place, Option<Row>)]) -> Result<()> {
        let mut new_files = Vec::new();
        match self.commit(changes, &mut new_files) {
            Ok(spent) => {
                self.values.note_spent(spent);
                Ok(())
            }
            Err(error) => {
                new_files.iter().for_each(|file| self.values.remove(file));
                Err(error)
            }
        }
    }

    /// Returns the files that the changed rows had before.
    fn commit(&self, changes: &[(Place, Option<Row>)], new_files: &mut Vec<String>) -> Result<Vec<String>> {
        let transaction = self.connection.unchecked_transaction()?;
        let mut spent = Vec::new();
        for (place, row) in changes {
            spent.extend(self.file_of(place)?);
            match row {
                Some(row) => self.put(place, row, new_files)?,
                None => self.remove(place)?,
            }
        }
        transaction.commit()?;
        Ok(spent)
    }

    fn file_of(&self, (kind, key): &Place) -> Result<Option<String>> {
        let mut query = self.connection.prepare_cached("SELECT file FROM records WHERE kind = ? AND key = ?")?;
        Ok(query.query_row(params![kind, key], |row| row.get(0)).optional()?.flatten())
    }

    fn put(&self, (kind, key): &Place, Row { index, json }: &Row, new_files: &mut Vec<String>) -> Result<()> {
        let is_large = json.len() > MAX_INLINE_BYTES;
        let file = is_large.then(|| self.values.write(json)).transpose()?;
        new_files.extend(file.clone());
        let inline = Some(json).filter(|_| !is_large);
        let (at, ended_at) = (number(index.at), index.ended_at.map(number));
        let columns =
            params![kind, key, at, ended_at, index.owner, index.state, index.parent, index.reference, file, inline];
        self.connection.prepare_cached(PUT)?.execute(columns)?;
        Ok(())
    }

    fn remove(&self, (kind, key): &Place) -> Result<()> {
        self.connection
            .prepare_cached("DELETE FROM records WHERE kind = ? AND key = ?")?
            .execute(params![kind, key])?;
        Ok(())
    }

    /// Makes all that was written outlive a power cut, and gives back the room of what was removed.
    pub fn checkpoint(&mut self) -> Result<()> {
        // It frees one page for each row that is taken from it.
        self.connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
        self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        self.values.remove_spent();
        Ok(())
    }

    /// Makes all commits outlive a power cut with one flush, where a checkpoint takes three. A commit under `FULL`
    /// flushes the whole log, and setting `user_version` is the smallest commit that there is.
    pub fn flush(&self) -> Result<()> {
        let commit = "PRAGMA synchronous = FULL; PRAGMA user_version = 0; PRAGMA synchronous = NORMAL;";
        Ok(self.connection.execute_batch(commit)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_list_walks_its_own_index_and_sorts_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let table = Table::open(dir.path()).unwrap();
        let some = Some("x".to_owned());
        for (filter, index) in [
            (Filter { owner: some.clone(), ..Filter::default() }, "by_time"),
            (Filter::live(), "live"),
            (Filter::parts_of("x"), "by_parent"),
            (Filter { state: some.clone(), ..Filter::default() }, "by_state"),
            (Filter { reference: some.clone(), ..Filter::default() }, "by_reference"),
        ] {
            let (query, parameters) = query_for_next("gate", &filter, Some(&Position { key: "".into(), at: 1, id: 1 }));
            let mut explained = table.connection.prepare(&format!("EXPLAIN QUERY PLAN {query}")).unwrap();
            let steps = explained.query_map(params_from_iter(parameters), |row| row.get::<_, String>(3)).unwrap();
            let plan: String = steps.map(Result::unwrap).collect();
            assert!(plan.contains(&format!("INDEX {index} ")) && !plan.contains("B-TREE"), "{plan}");
        }
    }
}
