//! A lesson's steps in plain words.

use super::visit::Visit;
use crate::teaching::{Draft, EACH, END, EXPECT, Entry, Fault, Lesson, Offer, Preview, Source};
use agent_spi::ops::{self, Params, Proof};
use askama::Template;
use serde_json::Value;

/// A choice of where a value comes from.
struct Choice {
    template: String,
    words: String,
    is_chosen: bool,
}

struct ShownStep {
    id: u32,
    words: String,
    is_in_loop: bool,
    value: Option<String>,
    choices: Vec<Choice>,
    /// Some of the choices are a row's columns.
    has_columns: bool,
    /// The person must pick one of the choices.
    must_choose: bool,
    is_secret: bool,
    input: Option<String>,
    /// `None` for a step that cannot submit.
    submits: Option<bool>,
    preview: Option<Preview>,
    doubt: Option<&'static str>,
}

#[derive(Template)]
#[template(path = "lesson.html")]
pub struct LessonView<'a> {
    v: &'a Visit,
    lines: Vec<ShownStep>,
    is_in_loop: bool,
    is_too_long: bool,
    /// The flow as JSON, where the page tries and saves it. It has none while the lesson has a fault.
    pub flow: Option<String>,
}

fn day_in_words<'a>(day: &str, v: &Visit) -> &'a str {
    match day {
        "lastMonth.first" => v.t("the first day of last month"),
        "lastMonth.last" => v.t("the last day of last month"),
        "lastMonth" => v.t("last month"),
        "thisMonth.first" => v.t("the first day of this month"),
        "thisMonth.last" => v.t("the last day of this month"),
        "thisMonth" => v.t("this month"),
        "lastQuarter.first" => v.t("the first day of last quarter"),
        "lastQuarter.last" => v.t("the last day of last quarter"),
        "lastYear.first" => v.t("the first day of last year"),
        "lastYear.last" => v.t("the last day of last year"),
        "yesterday" => v.t("the day before the run"),
        _ => v.t("the day of the run"),
    }
}

pub fn proofs_in_words(proofs: &[Proof], v: &Visit) -> String {
    proofs.iter().map(|proof| proof_in_words(proof, v)).collect::<Vec<_>>().join("; ")
}

fn proof_in_words(proof: &Proof, v: &Visit) -> &'static str {
    match proof {
        Proof::Total => v.t("the page states this count"),
        Proof::Source => v.t("the site’s own data has this count"),
        Proof::Sum => v.t("the rows add up to its total"),
        Proof::LastPage => v.t("every page was read"),
        _ => v.t("nothing suggests more rows"),
    }
}

fn offer_in_words(offer: &Offer, v: &Visit) -> String {
    offer.days.iter().map(|day| day_in_words(day, v)).collect::<Vec<_>>().join(" – ")
}

fn choices_for(offers: &[Offer], source: &Source, v: &Visit) -> Vec<Choice> {
    let choice = |offer: &Offer| {
        let has_twin = offers.iter().filter(|other| other.days == offer.days).count() > 1;
        let format = offer.format.replace(['%', '-'], "").replace('Y', "yyyy");
        let words =
            if has_twin { format!("{} ({format})", offer_in_words(offer, v)) } else { offer_in_words(offer, v) };
        Choice {
            template: offer.template.clone(),
            words,
            is_chosen: *source == Source::Template(offer.template.clone()),
        }
    };
    offers.iter().map(choice).collect()
}

fn parameter_in_words(entry: &Entry, key: &str) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    match entry.act.parameters.get(key) {
        Some(Value::Array(values)) => values.iter().map(text).collect::<Vec<_>>().join(", "),
        value => value.map(text).unwrap_or_default(),
    }
}

fn sentence_for(entry: &Entry, v: &Visit) -> &'static str {
    let is = |key: &str, value: &str| parameter_in_words(entry, key) == value;
    match entry.op() {
        ops::Navigate::NAME if is("history", "back") => v.t("Go back"),
        ops::Navigate::NAME if entry.value().is_none() => v.t("Reload"),
        ops::Open::NAME | ops::Navigate::NAME => v.t("Open {value}"),
        ops::Fill::NAME if entry.act.is_secret => {
            v.t("Enter a secret in “{name}”. The chore does not keep it: each run or schedule is given it.")
        }
        ops::Fill::NAME => v.t("Enter {value} in “{name}”"),
        ops::Select::NAME => v.t("Choose {value} in “{name}”"),
        ops::Check::NAME if is("checked", "true") => v.t("Tick “{name}”"),
        ops::Check::NAME => v.t("Untick “{name}”"),
        ops::Press::NAME => v.t("Press Enter in “{name}”"),
        ops::Hover::NAME => v.t("Rest the mouse on “{name}”"),
        ops::Drag::NAME => v.t("Drag “{name}”"),
        ops::Upload::NAME => v.t("Give a file to “{name}”"),
        ops::Download::NAME if entry.act.aim.target.is_none() => v.t("Keep the file that comes"),
        ops::Download::NAME => v.t("Download the file of “{name}”"),
        ops::Dialog::NAME if is("accept", "true") => v.t("Answer “{name}” with OK {value}"),
        ops::Dialog::NAME => v.t("Answer “{name}” with Cancel"),
        ops::ExtractTable::NAME | ops::ExtractList::NAME => v.t("Read the table, through all its pages"),
        ops::ExtractText::NAME => v.t("Read the value that now is “{name}”"),
        EXPECT => v.t("Check that “{name}” appears"),
        EACH => v.t("For every row, known by its “{name}”:"),
        END => v.t("After the last row:"),
        _ if entry.turns_page() => v.t("Turn the page"),
        _ if entry.act.aim.wording.is_empty() => v.t("Click something that has no words"),
        _ => v.t("Click “{name}”"),
    }
}

fn doubt_of(entry: &Entry, has_fixed_date: bool, faults: &[Fault], v: &Visit) -> Option<&'static str> {
    if faults.contains(&Fault::Unnamed(entry.id)) {
        return Some(v.t("Nothing tells this from other things on the page. Delete the step, and do it another way."));
    }
    if faults.contains(&Fault::IgnoresRow(entry.id)) {
        return Some(v.t("Now do the job on one row of this page. It must begin with something in that row."));
    }
    if faults.contains(&Fault::MayBeOfRow(entry.id)) {
        return Some(v.t("Your row has this value too. Say whether each row gets its own."));
    }
    if entry.act.is_secret {
        return Some(v.t("If this is the login, press “All that was the login” once you are in."));
    }
    if has_fixed_date {
        return Some(v.t("This has a date in it, and will be the very same in every run."));
    }
    let is_by_place = entry.act.aim.target.as_ref().is_some_and(|target| target.nth.is_some());
    is_by_place.then(|| v.t("This is known by its place among others like it, which may change."))
}

fn line_for(entry: &Entry, lesson: &Lesson, draft: &Draft, is_in_loop: bool, v: &Visit) -> ShownStep {
    let source = draft.sources.get(&entry.id).cloned().unwrap_or_default();
    let mut choices = choices_for(&lesson.offers_for(entry), &source, v);
    let columns = draft.row_values.get(&entry.id).map_or(&[][..], Vec::as_slice);
    choices.extend(columns.iter().map(|column| Choice {
        template: column.template.clone(),
        words: v.fill(v.t("the row’s “{name}”"), &[("name", &column.heading)]),
        is_chosen: source == Source::Template(column.template.clone()),
    }));
    let input = if let Source::Input(name) = &source { Some(name.clone()) } else { None };
    let entered = entry.value().map_or_else(|| parameter_in_words(entry, "value"), Into::into);
    let value = match (choices.iter().find(|choice| choice.is_chosen), &input) {
        (Some(choice), _) if entry.value_key() == "url" => format!("{entered} ({})", choice.words),
        (Some(choice), _) => choice.words.clone(),
        (_, Some(name)) => v.fill(v.t("the input “{name}”"), &[("name", name)]),
        _ if entry.value_key() == "url" || entry.op() == ops::Dialog::NAME => entered,
        _ => format!("“{entered:.200}”"),
    };
    let wording =
        if entry.op() == ops::Dialog::NAME { parameter_in_words(entry, "asks") } else { entry.act.aim.wording.clone() };
    let name = entry.each.as_ref().map_or(&wording, |rows| &rows.table.headers[rows.key]);
    ShownStep {
        id: entry.id,
        words: v.fill(sentence_for(entry, v), &[("name", name), ("value", &value)]),
        is_in_loop,
        value: entry.value().map(Into::into),
        choices,
        has_columns: !columns.is_empty(),
        must_choose: draft.faults.contains(&Fault::MayBeOfRow(entry.id)),
        is_secret: entry.act.is_secret,
        input,
        submits: entry.is_press().then(|| entry.submits()),
        preview: entry.preview.clone(),
        doubt: doubt_of(entry, !is_in_loop && lesson.has_fixed_date(entry), &draft.faults, v),
    }
}

impl<'a> LessonView<'a> {
    pub fn new(lesson: &Lesson, v: &'a Visit) -> Self {
        let draft = lesson.draft(false);
        let mut lines = Vec::new();
        let (mut is_in_loop, mut has_told_login) = (false, false);
        for (entry, is_login) in lesson.entries() {
            is_in_loop &= ![EACH, END].contains(&entry.op());
            let mut line = line_for(entry, lesson, &draft, is_in_loop, v);
            is_in_loop |= entry.op() == EACH;
            if is_login {
                let words = v
                    .t("A person logs in, whenever the site asks for that. Nothing that is typed there is kept.")
                    .into();
                line = ShownStep {
                    id: 0,
                    words,
                    value: None,
                    choices: Vec::new(),
                    submits: None,
                    doubt: None,
                    is_secret: false,
                    ..line
                };
            }
            if !is_login || !std::mem::replace(&mut has_told_login, true) {
                lines.push(line);
            }
        }
        Self { v, lines, is_in_loop, is_too_long: draft.faults.contains(&Fault::TooLong), flow: None }
    }
}
