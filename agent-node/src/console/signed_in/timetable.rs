//! A schedule in plain words.

use crate::console::visit::Visit;
use agent_spi::results::Schedule;

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

fn cron_in_words(cron: &str, v: &Visit) -> Option<String> {
    let [minute, hour, day, "*", weekday] = cron.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let time = format!("{}:{:02}", hour.parse::<u8>().ok()?, minute.parse::<u8>().ok()?);
    let days = match (day, weekday) {
        ("*", "*") => v.t("Every day at {time}").into(),
        ("L", "*") => v.t("On the last day of each month at {time}").into(),
        ("*", "1-5") => v.t("Monday to Friday at {time}").into(),
        ("*", _) => v.t("Every {day} at {time}").replace("{day}", v.t(WEEKDAYS[weekday.parse::<usize>().ok()? % 7])),
        (_, "*") => v.t("On day {day} of each month at {time}").replace("{day}", &day.parse::<u8>().ok()?.to_string()),
        _ => return None,
    };
    Some(days.replace("{time}", &time))
}

/// A pattern that has no simple words stands as it is.
pub fn schedule_in_words(schedule: &Schedule, v: &Visit) -> String {
    format!("{} ({})", cron_in_words(&schedule.cron, v).unwrap_or(schedule.cron.clone()), schedule.time_zone)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_put_into_words_only_where_they_say_all_of_it() {
        let v = Visit::default();
        for (cron, words) in [
            ("0 9 2 * *", Some("On day 2 of each month at 9:00")),
            ("5 18 * * 7", Some("Every Sunday at 18:05")),
            ("0 9 1,15 * *", None),
            ("0 9 2 1 *", None),
            ("0 9 2 * 1", None),
            ("0 0 9 * * *", None),
        ] {
            assert_eq!(cron_in_words(cron, &v).as_deref(), words);
        }
    }
}
