//! The one function that decides whether a table is complete.

use super::evidence::{Ending, Evidence};
use agent_spi::driver::Sign;
use agent_spi::ops::{Proof, SignName};

/// What the caller has asked for.
#[derive(Default)]
pub struct Demands<'a> {
    pub all_pages: bool,
    pub require: &'a [Proof],
    pub ignore: &'a [SignName],
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Complete(Vec<Proof>),
    /// The caller asked for less than all, and there is or may be more.
    Partial(Vec<Sign>),
    /// The caller asked for more than can be shown.
    Incomplete {
        why: String,
        signs: Vec<Sign>,
    },
}

/// `Complete` takes at least one proof, and no sign against.
pub fn judge(evidence: &Evidence, asked: &Demands<'_>) -> Verdict {
    let has_ended = matches!(evidence.ending, Ending::LastPage | Ending::NoPager);
    let may_be_whole = has_ended || (evidence.ending == Ending::OtherPages && evidence.rows_left() == Some(0));
    let mut signs = if may_be_whole { signs_against(evidence) } else { Vec::new() };
    signs.retain(|sign| !asked.ignore.contains(&sign.name));
    let proofs = if may_be_whole && signs.is_empty() { proofs_in(evidence) } else { Vec::new() };
    let missing = asked.require.iter().find(|required| !proofs.contains(required));

    let fails_given_total =
        evidence.ending != Ending::Cut && evidence.given_total.is_some_and(|total| !evidence.matches(total));
    let must_be_whole = (asked.all_pages && evidence.ending != Ending::Cut) || missing.is_some() || fails_given_total;
    let why = match (&signs[..], missing, evidence.given_total) {
        (_, _, Some(total)) if fails_given_total => format!("the total is {total}"),
        ([], None, _) if !proofs.is_empty() => return Verdict::Complete(proofs),
        _ if !must_be_whole => return Verdict::Partial(signs),
        ([], Some(required), _) => format!("the required proof {} does not hold", serde_json::json!(required)),
        ([], None, _) => "nothing proves that those are all".into(),
        (signs, _, _) => signs.iter().map(explain).collect::<Vec<_>>().join("; and "),
    };
    Verdict::Incomplete { why, signs }
}

/// The sign, with the parameters that would settle it.
pub fn explain(sign: &Sign) -> String {
    let remedy = match sign.name {
        SignName::Total => "name the right total in total, or",
        SignName::Source | SignName::Sum | SignName::Pager => "name the way to more rows in next, or",
        SignName::Start => "go to the first page, or",
        SignName::Rows => "narrow the query, or describe the grid in layout, or",
        SignName::Scroll | SignName::Columns => "describe the grid in layout, or",
        SignName::Collapsed => r#"next: "auto" unfolds it, or"#,
        SignName::Repeat => "sort by a unique column and name that in key, or",
        SignName::Request => "query again, or for a slow one raise waitMs and timeoutMs, or",
        _ => "read it again, or",
    };
    format!("{} ({remedy} ignore {})", sign.detail, serde_json::json!(sign.name))
}

fn source_total(evidence: &Evidence) -> Option<u64> {
    evidence.source.as_ref()?.total
}

fn proofs_in(evidence: &Evidence) -> Vec<Proof> {
    let has_total = evidence.total().or(evidence.announced_rows).is_some_and(|total| evidence.matches(total));
    let proofs = [
        (Proof::Total, has_total),
        (Proof::Source, source_total(evidence).is_some_and(|total| evidence.matches(total))),
        (Proof::Sum, evidence.adds_up),
        (Proof::LastPage, evidence.ending == Ending::LastPage),
        (Proof::Alone, evidence.ending == Ending::NoPager),
    ];
    proofs.into_iter().filter(|(_, holds)| *holds).map(|(proof, _)| proof).collect()
}

fn signs_against(evidence: &Evidence) -> Vec<Sign> {
    let is_total_met = evidence.total().is_some_and(|total| evidence.matches(total));
    let is_source_sure = evidence.source.as_ref().is_some_and(|source| !source.is_doubtful);
    let is_counted =
        is_total_met || (is_source_sure && source_total(evidence).is_some_and(|total| evidence.matches(total)));

    let mut all = evidence.clone();
    // A count that is met answers a doubt, though not a fault that was seen.
    all.signs.retain(|sign| !(is_counted && matches!(sign.name, SignName::Pager | SignName::Start)));
    if let Some(total) = evidence.total().filter(|_| !is_total_met) {
        all.add_sign(Sign::new(SignName::Total, format!("the total is {total}")));
    }
    if let Some(detail) = against_source(evidence, is_total_met) {
        all.add_sign(Sign::new(SignName::Source, detail));
    }
    if let Some(detail) = against_pages(evidence)
        .filter(|_| !is_counted || (evidence.pages == 1 && !evidence.was_scrolled && evidence.given_total.is_none()))
    {
        all.add_sign(Sign::new(SignName::Pages, detail));
    }
    let is_unread = |announced: &u64| *announced > evidence.rows + evidence.other_rows && !is_counted;
    if let Some(announced) = evidence.announced_rows.filter(is_unread) {
        all.add_sign(Sign::new(SignName::Rows, format!("the grid announces {announced} rows")));
    }
    all.signs
}

fn against_source(evidence: &Evidence, is_total_met: bool) -> Option<String> {
    let source = evidence.source.as_ref()?;
    let total = source.total.unwrap_or(source.records);
    // A page that is sent all the records may filter them itself, and then states how many are left.
    if total == source.records && is_total_met {
        return None;
    }
    match source.total {
        Some(total)
            if total > evidence.rows || (!source.is_doubtful && !evidence.matches(total) && total > source.records) =>
        {
            Some(format!("the response that filled the table states a total of {total}"))
        }
        None if source.records > evidence.rows => {
            Some(format!("the response that filled the table holds {total} records"))
        }
        _ if source.has_more
            && (source.total.is_none() || source.is_doubtful)
            && evidence.ending == Ending::NoPager
            && !is_total_met =>
        {
            Some("the response that filled the table says that there are more".into())
        }
        _ => None,
    }
}

fn against_pages(evidence: &Evidence) -> Option<String> {
    let reached = evidence.last_number.unwrap_or(evidence.pages);
    if let Some(count) = evidence.page_count.filter(|count| *count > reached) {
        return Some(format!("the pager shows {count} pages"));
    }
    let (_, last) = evidence.last_range?;
    let is_short = last > evidence.rows && evidence.pages > 1 && evidence.total().is_none();
    is_short.then(|| format!("the last page ends with row {last}"))
}
