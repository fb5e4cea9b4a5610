//! What a date that a person has entered may stand for, such as the first day of last month.

use super::templates::literal;
use jiff::{ToSpan, civil::Date};

/// ISO comes first. A form with no leading zeros counts only where none with them fits.
const FORMATS: [&[&str]; 2] = [
    &[
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%Y%m%d",
        "%Y年%m月%d日",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d-%m-%Y",
        "%m-%d-%Y",
    ],
    &["%Y-%-m-%-d", "%Y/%-m/%-d", "%Y年%-m月%-d日", "%-d.%-m.%Y", "%-d/%-m/%Y", "%-m/%-d/%Y"],
];
const MONTH_FORMATS: [&str; 7] = ["%B %Y", "%Y-%m", "%Y/%m", "%Y%m", "%Y年%m月", "%m/%Y", "%m.%Y"];

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// The value, with expressions in place of its dates.
    pub template: String,
    /// Their names, such as `lastMonth.first`.
    pub days: Vec<&'static str>,
    pub format: &'static str,
    /// Some other date of the value stays as it is.
    is_partial: bool,
}

fn periods(today: Date) -> [Vec<(&'static str, Date)>; 5] {
    let this_month = today.first_of_month();
    let last_month = this_month.saturating_sub(1.month());
    let this_quarter = this_month.saturating_sub(((today.month() - 1) % 3).months());
    let last_year = today.first_of_year().saturating_sub(1.year());
    [
        vec![("lastMonth.first", last_month), ("lastMonth.last", last_month.last_of_month())],
        vec![("today", today), ("thisMonth.first", this_month), ("thisMonth.last", today.last_of_month())],
        vec![("yesterday", today.saturating_sub(1.day()))],
        vec![
            ("lastQuarter.first", this_quarter.saturating_sub(3.months())),
            ("lastQuarter.last", this_quarter.saturating_sub(1.day())),
        ],
        vec![("lastYear.first", last_year), ("lastYear.last", last_year.last_of_year())],
    ]
}

fn expression(day: &str, format: &str) -> String {
    if format == FORMATS[0][0] { format!("${{{day}}}") } else { format!("${{{day} | date('{format}')}}") }
}

/// Where `date` stands in `text` as a whole, and not as a part of a longer number.
fn place_of(date: &str, text: &str) -> Option<usize> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    text.match_indices(date)
        .map(|(at, _)| at)
        .find(|at| !text[..*at].ends_with(is_digit) && !text[at + date.len()..].starts_with(is_digit))
}

fn offer_in(value: &str, period: &[(&'static str, Date)], format: &'static str) -> Option<Offer> {
    let mut template = literal(value);
    let mut days = Vec::new();
    for (name, day) in period {
        let date = day.strftime(format).to_string();
        while let Some(at) = place_of(&date, &template) {
            template.replace_range(at..at + date.len(), &expression(name, format));
            days.push(*name);
        }
    }
    let is_partial = period.iter().any(|(_, day)| template.contains(&day.year().to_string()));
    (!days.is_empty()).then_some(Offer { template, days, format, is_partial })
}

/// The likeliest first.
pub fn offers_for(value: &str, today: Date) -> Vec<Offer> {
    let periods = periods(today);
    let mut offers = Vec::new();
    for period in &periods {
        let in_formats = |formats: &[&'static str]| {
            formats.iter().filter_map(|format| offer_in(value, period, format)).collect::<Vec<_>>()
        };
        offers.extend(FORMATS.into_iter().map(in_formats).find(|found| !found.is_empty()).unwrap_or_default());
    }
    for (name, first, day) in
        [("lastMonth", "lastMonth.first", periods[0][0].1), ("thisMonth", "thisMonth.first", today)]
    {
        let formats = MONTH_FORMATS.into_iter().filter(|format| day.strftime(format).to_string() == value.trim());
        offers.extend(formats.map(|format| Offer {
            template: expression(first, format),
            days: vec![name],
            format,
            is_partial: false,
        }));
    }
    offers
}

/// The offer that holds unless the person chooses otherwise: last month, where there is one way to read that.
pub fn likeliest(offers: &[Offer]) -> Option<&Offer> {
    let mut of_last_month = offers.iter().filter(|offer| offer.days[0].starts_with("lastMonth") && !offer.is_partial);
    of_last_month.next().filter(|_| of_last_month.next().is_none())
}

/// Whether a text names this year or the last, and so is likely to be another next month.
pub fn is_dated(text: &str, today: Date) -> bool {
    [today.year(), today.year() - 1].iter().any(|year| place_of(&year.to_string(), text).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::civil::date;

    fn chosen(value: &str, today: Date) -> Option<String> {
        likeliest(&offers_for(value, today)).map(|offer| offer.template.clone())
    }

    #[test]
    fn last_month_is_known_in_the_sites_own_format() {
        for (value, template) in [
            ("2026-02-01", "${lastMonth.first}"),
            ("28.02.2026", "${lastMonth.last | date('%d.%m.%Y')}"),
            ("2026年2月1日", "${lastMonth.first | date('%Y年%-m月%-d日')}"),
            ("2026-02-01/2026-02-28", "${lastMonth.first}/${lastMonth.last}"),
            ("2026-02-28T23:59", "${lastMonth.last}T23:59"),
            ("202602", "${lastMonth.first | date('%Y%m')}"),
            ("https://a.test/?to=20260228", "https://a.test/?to=${lastMonth.last | date('%Y%m%d')}"),
        ] {
            assert_eq!(chosen(value, date(2026, 3, 9)).as_deref(), Some(template));
        }
    }

    #[test]
    fn a_doubtful_date_stays_as_it_was_entered() {
        for value in ["2026-01-15", "2026-01-01/2026-01-15", "01/01/2026", "9920260101"] {
            assert_eq!(chosen(value, date(2026, 2, 9)), None, "{value}");
        }
        assert_eq!(offers_for("01/01/2026", date(2026, 2, 9)).len(), 2);
    }
}
