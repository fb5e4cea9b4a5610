//! `extract.table`: reads every page of a table into a file, and says truthfully whether that is all of it.

mod pages;
mod sheet;

use super::job::Job;
use crate::policy::secrets::Striker;
use agent_spi::driver::{Rows, Table};
use agent_spi::ops::{Budget, ExtractTable, Next, Total};
use agent_spi::{Error, ErrorCode, Result};
use pages::{Pager, broken};
use serde_json::{Value, json};
use sheet::Sheet;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// The reply holds the rows as well as the file while they are no more than this.
const MAX_INLINE_BYTES: usize = 256 << 10;
const MAX_ASIDE: usize = 100;

/// What has been read so far.
struct Harvest {
    sheet: Sheet,
    strikers: [Striker; 2],
    most: u64,
    count: u64,
    bytes: usize,
    inline: Vec<Vec<String>>,
    totals: Vec<Vec<String>>,
    notes: Vec<String>,
    struck: bool,
    /// A page has begun with the last row of the one before.
    seam_repeats: bool,
    pages: u64,
    /// There are rows beyond `maxRows`.
    cut: bool,
    /// The hashes of the rows of the page before, to know a "load more" that leaves them standing.
    before: Vec<u64>,
    hasher: RandomState,
}

impl Harvest {
    fn take(&mut self, rows: Rows, skip: usize) -> Result<()> {
        for mut row in rows.rows.into_iter().skip(skip) {
            self.cut = self.count == self.most;
            if self.cut {
                break;
            }
            for cell in &mut row {
                self.strikers.iter().for_each(|striker| self.struck |= striker.text(cell));
                self.bytes += cell.len() + 3;
            }
            self.sheet.write(&row)?;
            self.count += 1;
            self.inline.extend(Some(row).filter(|_| self.bytes <= MAX_INLINE_BYTES));
        }
        let new = rows.totals.into_iter().filter(|row| !self.totals.contains(row)).take(MAX_ASIDE - self.totals.len());
        self.totals.extend(new.collect::<Vec<_>>());
        self.notes.extend(rows.notes.into_iter().take(MAX_ASIDE - self.notes.len()));
        Ok(())
    }

    /// Reads the page that is shown. Returns whether it had to be scrolled.
    async fn read_page(&mut self, job: &Job<'_>, table: &Table, probe: bool) -> Result<bool> {
        let (mut hashes, mut standing, mut batches) = (Vec::new(), 0, 0);
        while !self.cut
            && let Some(rows) = job.browser.rows(table, probe, job.progress()).await?
        {
            let seen = hashes.len();
            hashes.extend(rows.rows.iter().map(|row| self.hasher.hash_one(row)));
            if seen == 0
                && table.drawn > self.before.len()
                && hashes.iter().zip(&self.before).all(|(now, before)| now == before)
            {
                standing = self.before.len();
            }
            self.seam_repeats |=
                seen == 0 && standing == 0 && !hashes.is_empty() && hashes.first() == self.before.last();
            self.take(rows, standing.saturating_sub(seen))?;
            job.node.artifacts.check_room(self.bytes as u64)?;
            batches += 1;
        }
        self.before = hashes;
        self.pages += 1;
        Ok(batches > 1)
    }
}

/// The number of rows that the caller expects.
async fn given_total(job: &Job<'_>, op: &ExtractTable) -> Result<Option<u64>> {
    let target = match &op.total {
        Some(Total::Target(target)) => target,
        Some(Total::Count(count)) => return Ok(Some(*count)),
        _ => return Ok(None),
    };
    let element = job.browser.resolve(target, job.progress()).await?;
    let text = job.browser.text(agent_spi::driver::Scope::Element(&element), &Budget::default()).await?.text;
    let unclear = || {
        ErrorCode::InvalidParams
            .because(format!("total: {text:.200?} states no one number of rows; name the element that holds only that"))
    };
    total_in(&text).map(Some).ok_or_else(unclear)
}

/// The number of rows that a text states: its only number, or the one that its wording marks as the total.
fn total_in(text: &str) -> Option<u64> {
    const NUMBER: &str = "([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)";
    let ways = [
        r"^[^0-9]*#[^0-9]*$",
        r"[共总][^0-9]{0,4}#\s*[条项笔行张个]",
        r"[0-9]\s*(?:-|–|to)\s*[0-9,]+\s+of\s+#",
        r"#\s+(?:rows|records|results|items|entries)\s*(?:$|[^ /p])",
        r"total:?\s*#",
    ];
    let text = text.to_lowercase();
    ways.iter().find_map(|way| {
        regex::Regex::new(&way.replace('#', NUMBER)).ok()?.captures(&text)?[1].replace(',', "").parse().ok()
    })
}

/// Reads page after page. Returns whether the last one was reached.
async fn walk(
    job: &Job<'_>,
    pager: &mut Pager<'_>,
    harvest: &mut Harvest,
    mut table: Table,
    total: &mut Option<u64>,
) -> Result<bool> {
    let checks_pager = total.is_none();
    loop {
        if checks_pager {
            match (*total, table.stated_total) {
                // With "load more", what is stated may be what is shown so far.
                (Some(first), Some(now)) if first != now && first != harvest.count => {
                    return Err(broken(format!(
                        "the page said {first} rows and now says {now}, so its data changed meanwhile"
                    )));
                }
                (before, now) => *total = now.or(before),
            }
        }
        let may_grow = !table.has_pager && total.is_none_or(|total| harvest.count + (table.drawn as u64) < total);
        if harvest.read_page(job, &table, may_grow).await? {
            table = pager.shown().await?;
        }
        if let Some(run) = &job.request.run {
            (run.report)(json!({"pages": harvest.pages, "rowCount": harvest.count, "total": *total}));
        }
        let has_more =
            table.next.is_some() || table.page_count.is_some_and(|count| table.page.unwrap_or(harvest.pages) < count);
        let all_read = total.map(|total| harvest.count >= total);
        if pager.op.next.is_none() {
            return Ok(!harvest.cut
                && (all_read == Some(true)
                    || (!has_more && table.page.is_none_or(|page| page == 1) && table.back.is_none())));
        }
        if harvest.cut || (harvest.count == harvest.most && !all_read.unwrap_or(!has_more)) {
            harvest.cut = true;
            return Ok(false);
        }
        match pager.turn(&table, total.map(|total| total.saturating_sub(harvest.count))).await? {
            Some(next) => table = next,
            None => return Ok(true),
        }
    }
}

pub async fn extract(job: &mut Job<'_>, op: &ExtractTable) -> Result<Value> {
    let (mut pager, table) = Pager::first_page(job, op).await?;
    let mut total = given_total(job, op).await?;
    let is_given = total.is_some();
    let mut headers = table.headers.clone();
    headers.iter_mut().for_each(|header| *header = job.session.egress().struck(std::mem::take(header)));
    let draft = job.node.artifacts.draft()?;
    let mut harvest = Harvest {
        sheet: Sheet::begin(op.format, draft.path(), &headers)?,
        strikers: job.session.egress().strikers(),
        most: op.max_rows.unwrap_or(u64::MAX),
        count: 0,
        bytes: 0,
        inline: Vec::new(),
        totals: Vec::new(),
        notes: Vec::new(),
        struck: false,
        seam_repeats: false,
        pages: 0,
        cut: false,
        before: Vec::new(),
        hasher: RandomState::new(),
    };
    let mut step = job.call.params.clone();
    let walking = tokio::time::timeout_at(
        job.progress().within(Duration::MAX).into(),
        walk(job, &mut pager, &mut harvest, table, &mut total),
    );
    let walked = walking.await.unwrap_or_else(|_| Err(broken("timeoutMs ran out; raise it, or use a run".into())));
    let mut warnings = pager.warnings;
    let walked = walked.and_then(|ended| match total {
        Some(total) if total != harvest.count && (ended || (is_given && !harvest.cut)) => {
            Err(broken(format!("the total is {total}")))
        }
        _ => Ok(ended),
    });

    warnings.extend(harvest.seam_repeats.then(|| {
        "a page begins with the last row of the one before; both were kept, but the data may have shifted".into()
    }));
    warnings.extend(harvest.struck.then(|| "secrets or masked data were struck from some cells".into()));
    warnings.extend(
        (!harvest.notes.is_empty())
            .then(|| "rows that span the whole table are under notes, not among the rows".into()),
    );
    warnings.extend(
        (walked == Ok(false) && !harvest.cut)
            .then(|| r#"the table has other pages; next: "auto" reads them all"#.into()),
    );
    job.desk.warnings.append(&mut warnings);
    let stem = op.file_name.as_deref().unwrap_or("table");
    let artifact = tokio::task::block_in_place(|| {
        let ending = harvest.sheet.finish()?;
        let name = format!(
            "{}{}.{ending}",
            stem.trim_end_matches(&format!(".{ending}")),
            if walked.is_err() { ".incomplete" } else { "" }
        );
        job.node.artifacts.adopt(&job.session.owner.id, &job.session.id, &name, draft.path())
    })?;
    let mut result = json!({"headers": headers, "rowCount": harvest.count, "pages": harvest.pages, "complete": walked == Ok(true), "artifact": job.node.artifacts.view(&artifact)});
    let optional = [
        ("rows", (harvest.bytes <= MAX_INLINE_BYTES).then(|| json!(harvest.inline))),
        ("total", total.map(Value::from)),
        ("totals", (!harvest.totals.is_empty()).then(|| json!(harvest.totals))),
        ("notes", (!harvest.notes.is_empty()).then(|| json!(harvest.notes))),
    ];
    optional.into_iter().filter_map(|(key, value)| Some((key, value?))).for_each(|(key, value)| result[key] = value);
    if let Err(Error { message, .. }) = walked {
        let message = format!(
            "{} rows were read from {} pages, but {message}; the result holds what was read",
            harvest.count, harvest.pages
        );
        return Err(ErrorCode::Incomplete.because(message).with_result(result));
    }
    // The ref's element may be gone with its page; a later visit finds the main table.
    step.shift_remove("ref");
    if matches!(&op.next, Some(Next::Target(next)) if next.reference.is_some()) {
        step.insert("next".into(), "auto".into());
    }
    // A later visit has a total of its own.
    if !matches!(&op.total, Some(Total::Target(total)) if total.reference.is_none()) {
        step.shift_remove("total");
    }
    job.note_step(step);
    Ok(result)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_total_is_read_only_where_it_is_plain() {
        let texts = [
            "137",
            "共 1,370 条",
            "第 1/7 页，共 137 条",
            "Showing 1 to 20 of 137 entries",
            "Page 2, 137 results",
            "2 / 7",
            "none",
        ];
        assert_eq!(texts.map(super::total_in), [Some(137), Some(1370), Some(137), Some(137), Some(137), None, None]);
    }
}
