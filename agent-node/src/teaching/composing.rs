//! Writes a lesson as the steps of a flow.

use super::entry::{EACH, END, EXPECT, Entry, Loop, Source};
use super::lesson::Lesson;
use super::login::{login_from, place_of};
use super::row_values::{Guess, MIN_CELL_CHARS, RowValue, guess, row_values, with_cells};
use super::templates::{cell_of_row, hidden_input, literal, make_literal};
use agent_spi::driver::Aim;
use agent_spi::ops::{self, Params};
use agent_spi::{Object, Target};
use serde_json::{Value, json};
use std::collections::HashMap;

const KNOWN_ENDINGS: [&str; 6] = ["pdf", "xlsx", "csv", "zip", "ofd", "xml"];

/// Why a flow would not do what was shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Nothing tells the element of this entry from others.
    Unnamed(u32),
    /// No step of this loop uses its row, so each round would do the same.
    IgnoresRow(u32),
    /// The value of this entry may or may not be meant to come from each row.
    MayBeOfRow(u32),
    TooLong,
}

#[derive(Default)]
pub struct Draft {
    pub inputs: Object,
    /// The first is the `open`.
    pub steps: Vec<Object>,
    pub login: Option<Object>,
    pub faults: Vec<Fault>,
    /// By entry: the columns that a value in a loop can be taken from, and where each value does come from.
    pub row_values: HashMap<u32, Vec<RowValue>>,
    pub sources: HashMap<u32, Source>,
}

/// A loop whose steps are being written.
struct OpenLoop<'a> {
    entry: &'a Entry,
    rows: &'a Loop,
    /// The row that the person has shown it on.
    example: Option<&'a Vec<String>>,
    steps: Vec<Object>,
    collect: Object,
    /// The addresses of the other tabs that its steps were in.
    popups: Vec<String>,
}

struct Composer<'a> {
    lesson: &'a Lesson,
    /// Dates stay as they were entered, unless the person has said otherwise.
    keeps_dates: bool,
    draft: Draft,
    open_loop: Option<OpenLoop<'a>>,
    tab: u32,
    results: usize,
}

fn object(value: Value) -> Object {
    value.as_object().cloned().unwrap_or_default()
}

fn as_written(keys: Object) -> Object {
    let mut keys = Value::Object(keys);
    make_literal(&mut keys);
    object(keys)
}

/// Turning pages before a table is read, after that, or with nothing to follow, is a part of reading it.
fn without_paging<'a>(work: &[&'a Entry]) -> (Vec<&'a Entry>, bool) {
    let is_reading = |at: usize| {
        let after = work[at..].iter().find(|entry| !entry.turns_page());
        let before = work[..at].iter().rfind(|entry| !entry.turns_page());
        after.is_none_or(|entry| entry.reads_rows()) || before.is_some_and(|entry| entry.reads_rows())
    };
    let kept: Vec<_> =
        (0..work.len()).filter(|at| !work[*at].turns_page() || !is_reading(*at)).map(|at| work[at]).collect();
    let ends_by_paging =
        work.last().is_some_and(|last| last.turns_page()) && !kept.last().is_some_and(|last| last.reads_rows());
    (kept, ends_by_paging)
}

impl Lesson {
    pub fn draft(&self, keeps_dates: bool) -> Draft {
        let entries = self.entries();
        let work: Vec<_> = entries.iter().filter(|(_, is_login)| !is_login).map(|(entry, _)| *entry).collect();
        let mut composer =
            Composer { lesson: self, keeps_dates, draft: Draft::default(), open_loop: None, tab: 0, results: 0 };
        let (kept, ends_by_paging) = without_paging(&work);
        kept.into_iter().for_each(|entry| composer.take(entry));
        if ends_by_paging {
            composer
                .push(object(json!({"op": ops::ExtractTable::NAME, "next": "auto", "format": "xlsx", "as": "table"})));
        }
        composer.close_loop();

        let mut draft = composer.draft;
        draft.faults.extend(self.has_gap.then_some(Fault::TooLong));
        if let Some(at) = entries.iter().position(|(_, is_login)| *is_login) {
            let landing =
                entries[at..].iter().find(|(_, is_login)| !is_login).map_or(&self.url, |(entry, _)| &entry.url);
            draft.login = Some(login_from(entries[at].0, &work, landing));
            // What was shown began where the login had led. A ticket in that address would be spent.
            let is_elsewhere = work[0].value().is_some_and(|start| place_of(start) != place_of(landing));
            if at == 1
                && is_elsewhere
                && work[0].edited_value.is_none()
                && let Some((scheme, _)) = landing.split_once("://")
            {
                draft.steps[0].insert("url".into(), literal(&format!("{scheme}://{}", place_of(landing))).into());
            }
        }
        draft
    }
}

impl<'a> Composer<'a> {
    fn push(&mut self, step: Object) {
        self.open_loop.as_mut().map_or(&mut self.draft.steps, |open| &mut open.steps).push(step);
    }

    fn take(&mut self, entry: &'a Entry) {
        if entry.op() == END || entry.op() == EACH {
            self.close_loop();
        }
        self.go_to_tab(entry);
        match &entry.each {
            Some(rows) => {
                self.open_loop = Some(OpenLoop {
                    entry,
                    rows,
                    example: None,
                    steps: Vec::new(),
                    collect: Object::new(),
                    popups: Vec::new(),
                })
            }
            None if entry.op() == END => {}
            None => {
                let step = self.step_for(entry);
                self.push(step);
            }
        }
    }

    /// A tab's number is another in each session, so it is known by its address.
    fn go_to_tab(&mut self, entry: &Entry) {
        let has_changed = self.tab != 0 && entry.tab != 0 && entry.tab != self.tab;
        self.tab = if entry.tab == 0 { self.tab } else { entry.tab };
        if !has_changed {
            return;
        }
        // The person has opened it in a real window.
        if !entry.url.starts_with("http") && entry.op() == ops::Navigate::NAME {
            return self.push(object(json!({"op": ops::Tabs::NAME, "action": "new"})));
        }
        let place = place_of(&entry.url);
        let lasting: String = place
            .split_inclusive('/')
            .enumerate()
            .take_while(|(at, part)| *at == 0 || !part.contains(|letter: char| letter.is_ascii_digit()))
            .map(|(_, part)| part)
            .collect();
        if let Some(open) = self
            .open_loop
            .as_mut()
            .filter(|open| open.entry.tab != entry.tab && !place_of(&open.entry.url).contains(&lasting))
        {
            open.popups.push(literal(&lasting));
        }
        self.push(object(json!({"op": ops::Tabs::NAME, "action": "switch", "url": literal(&lasting)})));
    }

    fn close_loop(&mut self) {
        let Some(OpenLoop { entry, rows, example, mut steps, collect, popups }) = self.open_loop.take() else { return };
        if example.is_none() {
            self.draft.faults.push(Fault::IgnoresRow(entry.id));
        }
        // A popup may have closed itself.
        steps.extend(
            popups
                .iter()
                .map(|url| object(json!({"op": ops::Tabs::NAME, "action": "close", "url": url, "optional": true}))),
        );
        self.tab = entry.tab;
        let key = cell_of_row(&rows.table.headers[rows.key]);
        let mut each = object(
            json!({"op": EACH, "rowsOf": as_written(entry.act.parameters.clone()), "item": "row", "key": key, "as": self.name_for("rows")}),
        );
        each.extend((!collect.is_empty()).then(|| ("collect".into(), collect.into())));
        each.insert("steps".into(), json!(steps));
        self.push(each);
    }

    fn name_for(&mut self, result: &str) -> String {
        self.results += 1;
        if self.results == 1 { result.into() } else { format!("{result}{}", self.results) }
    }

    /// In a loop, the row that was shown stands for each.
    fn target_for(&mut self, entry: &Entry, aim: &Aim) -> Object {
        if let Some(open) = &mut self.open_loop {
            let key = open.rows.key;
            let own_row = open.rows.table.rows.iter().find(|row| aim.cells.contains(&row[key]));
            open.example = open.example.or(own_row);
            let key_cell = cell_of_row(&open.rows.table.headers[key]);
            if let Some(in_row) = aim.in_row.as_ref().filter(|_| own_row.is_some() && own_row == open.example) {
                let mut keys = as_written(in_row.to_keys());
                keys.insert("row".into(), key_cell.into());
                return keys;
            }
            if let (Some(target), Some(example)) =
                (&aim.target, open.example.filter(|row| row[key].chars().count() >= MIN_CELL_CHARS))
            {
                let mut keys = as_written(target.to_keys());
                for (_, wording) in keys.iter_mut().filter(|(name, _)| ["text", "name", "row"].contains(&name.as_str()))
                {
                    *wording = wording.as_str().unwrap_or_default().replace(&literal(&example[key]), &key_cell).into();
                }
                return keys;
            }
        }
        if aim.target.is_none() && *aim != Aim::default() || aim.target.is_none() && entry.act.op == ops::Click::NAME {
            self.draft.faults.push(Fault::Unnamed(entry.id));
        }
        as_written(aim.target.as_ref().map(Target::to_keys).unwrap_or_default())
    }

    /// The headings of the open loop, and the row that it was shown on.
    fn shown_row(&self) -> Option<(&'a [String], &'a [String])> {
        let open = self.open_loop.as_ref()?;
        Some((&open.rows.table.headers, open.example?))
    }

    fn source_for(&mut self, entry: &Entry, value: &str) -> Source {
        let in_row = self.shown_row().filter(|_| entry.value_key() == "value");
        let columns = in_row.map(|(headings, row)| row_values(headings, row, value)).unwrap_or_default();
        let source = match (&entry.source, guess(&columns)) {
            (Source::Unsaid, Guess::From(column)) => Source::Template(column.template.clone()),
            (Source::Unsaid, Guess::Doubtful) => {
                self.draft.faults.push(Fault::MayBeOfRow(entry.id));
                Source::Unsaid
            }
            _ if self.keeps_dates => entry.source.clone(),
            _ => self.lesson.source_of(entry),
        };
        self.draft.row_values.insert(entry.id, columns);
        self.draft.sources.insert(entry.id, source.clone());
        source
    }

    fn value_for(&mut self, entry: &Entry, value: &str) -> String {
        match self.source_for(entry, value) {
            Source::Template(template) => template,
            Source::Input(name) => {
                self.draft.inputs.insert(name.clone(), value.into());
                format!("${{{name}}}")
            }
            Source::AsEntered | Source::Unsaid => literal(value),
        }
    }

    fn step_for(&mut self, entry: &Entry) -> Object {
        let mut step = object(json!({"op": entry.op()}));
        let mut target = self.target_for(entry, &entry.act.aim);
        let hints = target.shift_remove("hints");
        match (entry.op(), &entry.act.to) {
            (EXPECT, _) => step.extend([("that".into(), target.into())]),
            (_, Some(to)) => {
                step.extend([("from".into(), target.into()), ("to".into(), self.target_for(entry, to).into())])
            }
            _ => step.extend(target),
        }
        step.extend(as_written(entry.act.parameters.clone()));
        if let Some(value) = entry.value() {
            step.insert(entry.value_key().into(), self.value_for(entry, value).into());
        }
        if let (Some(Value::String(question)), Some((headings, row))) =
            (entry.act.parameters.get("asks"), self.shown_row())
        {
            step.insert("asks".into(), with_cells(question, headings, row).into());
        }
        if entry.act.is_secret {
            step.insert("value".into(), hidden_input(entry.id).into());
        }
        self.add_files_and_results(entry, &mut step);
        step.extend(entry.submits().then(|| ("submits".into(), true.into())));
        step.extend(
            hints.filter(|_| entry.op() != EXPECT && entry.act.to.is_none()).map(|hints| ("hints".into(), hints)),
        );
        step
    }

    fn add_files_and_results(&mut self, entry: &Entry, step: &mut Object) {
        if let Some(artifact_ids) = &entry.upload {
            let mut placeholders = Vec::new();
            for default in (0..artifact_ids.len().max(1)).map(|at| artifact_ids.get(at)) {
                let name = self.name_for("file");
                placeholders.push(format!("${{{name}}}"));
                self.draft.inputs.insert(name, json!(default));
            }
            step.insert("artifactIds".into(), json!(placeholders));
        }
        if let Some(name) = &entry.download {
            step.shift_remove("count");
            let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
            step.extend(KNOWN_ENDINGS.contains(&ending.as_str()).then(|| ("expect".into(), ending.into())));
            let key = self.open_loop.as_ref().map(|open| cell_of_row(&open.rows.table.headers[open.rows.key]));
            step.extend(key.map(|key| ("fileName".into(), key.into())));
        }
        if entry.preview.is_some() {
            step.insert("as".into(), self.name_for("table").into());
        }
        if entry.op() == ops::ExtractText::NAME {
            let name = self.name_for("value");
            if let Some(open) = &mut self.open_loop {
                open.collect.insert(name.clone(), format!("${{{name}.text}}").into());
            }
            step.insert("as".into(), name.into());
        }
    }
}
