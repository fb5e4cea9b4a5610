//! Dates as pages write them. `03/04/2026` alone does not say which is the month.

use regex::Regex;
use rust_xlsxwriter::ExcelDateTime;
use std::sync::LazyLock;

/// How a date whose year comes last is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

impl Order {
    pub const BOTH: [Self; 2] = [Self::DayFirst, Self::MonthFirst];
}

/// A date as a spreadsheet keeps it, with the format that shows it as the page does.
#[derive(PartialEq)]
pub struct Date {
    pub serial: f64,
    pub format: String,
}

/// Spreadsheets miscount the days before March 1900.
const FIRST_YEAR: u16 = 1901;

pub fn date_in(cell: &str, order: Order) -> Option<Date> {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"(?:[ T]([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?)?";
        Regex::new(&format!(r"^([0-9]{{1,4}})([-/.年])([0-9]{{1,2}})([-/.月])([0-9]{{1,4}})(日?){time}$"))
            .expect("the pattern is fixed")
    });
    let parts = SHAPE.captures(cell)?;
    let (first, mark, second, third) = (&parts[1], &parts[2], &parts[3], &parts[5]);
    if mark != &parts[4] && (mark, &parts[4]) != ("年", "月") {
        return None;
    }
    let (year, month, day, fields) = match order {
        _ if first.len() == 4 => (first, second, third, ["yyyy", "mm", "dd"]),
        Order::DayFirst => (third, second, first, ["dd", "mm", "yyyy"]),
        // Nobody who writes dots puts the month first.
        Order::MonthFirst if mark != "." => (third, first, second, ["mm", "dd", "yyyy"]),
        Order::MonthFirst => return None,
    };
    let year = year.parse().ok().filter(|year| *year >= FIRST_YEAR)?;
    let mut date = ExcelDateTime::from_ymd(year, month.parse().ok()?, day.parse().ok()?).ok()?;
    let mut format = format!("{}\\{mark}{}\\{}{}", fields[0], fields[1], &parts[4], fields[2]);
    if !parts[6].is_empty() {
        format += "\\日";
    }
    if let (Some(hour), Some(minute)) = (parts.get(7), parts.get(8)) {
        let hour = hour.as_str().parse().ok().filter(|hour| *hour < 24)?;
        let second: u8 = parts.get(9).map_or(Ok(0), |second| second.as_str().parse()).ok()?;
        date = date.and_hms(hour, minute.as_str().parse().ok()?, second).ok()?;
        format += if parts.get(9).is_some() { " hh:mm:ss" } else { " hh:mm" };
    }
    Some(Date { serial: date.to_excel(), format })
}
