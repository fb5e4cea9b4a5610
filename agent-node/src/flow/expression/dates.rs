//! The dates that a run knows, and the filters on dates. A date is ISO text.

use super::scope::Scope;
use super::values::fault;
use jiff::civil::{Date, DateTime};
use jiff::{Span, Timestamp, ToSpan, tz::TimeZone};
use minijinja::Error;
use regex::Regex;
use serde_json::json;
use std::sync::LazyLock;

/// The day that it is in a zone, or else in the system's.
pub fn today_in(zone: Option<&str>, epoch_ms: u64) -> Result<Date, String> {
    let unknown = |name: &str| format!("{name:.80?} is no time zone; give one such as Asia/Shanghai");
    let zone = zone.map_or(Ok(TimeZone::system()), |name| TimeZone::get(name).map_err(|_| unknown(name)))?;
    let now = Timestamp::from_millisecond(epoch_ms as i64).map_err(|cause| cause.to_string())?;
    Ok(now.to_zoned_datetime(zone).date())
}

/// Only a date whose year comes first, since `03/04/2026` does not say which is the month.
fn parse_moment(text: &str) -> Result<DateTime, String> {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"^([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?(?:[ T]([0-9]{2}:[0-9]{2}(?::[0-9]{2})?))?$";
        Regex::new(pattern).expect("the pattern is fixed")
    });
    let read = || {
        let parts = SHAPE.captures(text.trim())?;
        let time = parts.get(4).map_or("00:00", |time| time.as_str());
        format!("{}-{:0>2}-{:0>2}T{time}", &parts[1], &parts[2], &parts[3]).parse().ok()
    };
    read().ok_or_else(|| format!("{text:.60?} is no date such as 2026-01-31"))
}

pub fn parse_day(text: &str) -> Result<Date, String> {
    parse_moment(text).map(DateTime::date)
}

/// `today`, `yesterday`, and this and the last week, month, quarter and year. A week begins on Monday.
pub fn dates_from(today: Date) -> Scope {
    let monday = today.saturating_sub(today.weekday().to_monday_zero_offset().days());
    let quarter = today.first_of_month().saturating_sub(((today.month() - 1) % 3).months());
    let periods = [
        ("Week", monday, 1.week()),
        ("Month", today.first_of_month(), 1.month()),
        ("Quarter", quarter, 3.months()),
        ("Year", today.first_of_year(), 1.year()),
    ];
    let mut dates = Scope::default();
    dates.set("today", &json!(today.to_string()));
    dates.set("yesterday", &json!(today.saturating_sub(1.day()).to_string()));
    for (name, start, length) in periods {
        for (which, first) in [("this", start), ("last", start.saturating_sub(length))] {
            let last = first.saturating_add(length).saturating_sub(1.day());
            dates.set(&format!("{which}{name}"), &json!({"first": first.to_string(), "last": last.to_string()}));
        }
    }
    dates
}

pub fn format_date(text: &str, format: &str) -> Result<String, Error> {
    let moment = parse_moment(text).map_err(fault)?;
    jiff::fmt::strtime::format(format, moment)
        .map_err(|cause| fault(format!("the format {format:.40?} is wrong: {cause}")))
}

fn moved(text: &str, span: Result<Span, jiff::Error>) -> Result<String, Error> {
    let day = parse_day(text).map_err(fault)?;
    let moved = span.and_then(|span| day.checked_add(span)).map_err(|cause| fault(cause.to_string()))?;
    Ok(moved.to_string())
}

pub fn add_days(text: &str, days: i64) -> Result<String, Error> {
    moved(text, Span::new().try_days(days))
}

/// The 31st of January and a month is the last of February.
pub fn add_months(text: &str, months: i64) -> Result<String, Error> {
    moved(text, Span::new().try_months(months))
}
