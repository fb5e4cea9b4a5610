//! The times of a cron pattern in a zone, and which of them is due. No I/O.

use crate::clock::DAY_MS;
use crate::flow::step::invalid;
use agent_spi::Result;
use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};
use jiff::{Timestamp, ZonedDateTime, civil::Date, tz::TimeZone};

const MAX_PATTERN_BYTES: usize = 200;

pub struct Times {
    cron: Cron,
    zone: TimeZone,
}

/// A schedule's next times.
pub fn coming_times(schedule: &agent_spi::results::Schedule, count: usize) -> Vec<u64> {
    let times = Times::new(&schedule.cron, &schedule.time_zone).ok();
    std::iter::successors(schedule.next_at, |at| times.as_ref()?.after(*at)).take(count).collect()
}

/// A time that has come.
#[derive(Debug, PartialEq)]
pub struct Due {
    pub at: u64,
    /// The first of the earlier times that have passed unrun. Only the latest is made up for.
    pub missed_since: Option<u64>,
}

impl Times {
    /// A time of day that a change of clocks leaves out comes right after the gap, and one that it repeats comes once.
    pub fn new(pattern: &str, zone: &str) -> Result<Self> {
        let parser = CronParser::builder()
            .seconds(Seconds::Optional)
            .year(Year::Disallowed)
            .fixed_time_rule(FixedTimeRule::NoWildcard);
        let wrong = |why: String| {
            invalid(format!("cron: {why}; it has five fields, as in \"0 9 2 * *\", or six with seconds first"))
        };
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(wrong("it is too long".into()));
        }
        let cron = parser.sloppy_ranges(true).build().parse(pattern).map_err(|cause| wrong(cause.to_string()))?;
        let zone = TimeZone::get(zone)
            .map_err(|_| invalid(format!("timeZone: {zone:.80?} is no time zone; give one such as Asia/Shanghai")))?;
        Ok(Self { cron, zone })
    }

    fn moment(&self, epoch_ms: u64) -> ZonedDateTime {
        Timestamp::from_second((epoch_ms / 1000) as i64).unwrap_or_default().to_zoned_datetime(self.zone.clone())
    }

    pub fn day_of(&self, epoch_ms: u64) -> Date {
        self.moment(epoch_ms).date()
    }

    pub fn after(&self, epoch_ms: u64) -> Option<u64> {
        let next = self.cron.find_next_occurrence(&self.moment(epoch_ms), false).ok()?;
        u64::try_from(next.timestamp().as_millisecond()).ok()
    }

    /// What is due at `now`, of the times from `next_at` on.
    pub fn due(&self, next_at: u64, now: u64) -> Option<Due> {
        let latest = self.cron.find_previous_occurrence(&self.moment(now), true).ok();
        let at = latest.map_or(next_at, |latest| (latest.timestamp().as_millisecond() as u64).max(next_at));
        (at <= now).then_some(Due { at, missed_since: (at > next_at).then_some(next_at) })
    }

    /// A clock that is put back repeats no time. But if it was more than a day ahead, it was wrong, and the times that it
    /// has passed are still to come.
    pub fn corrected(&self, next_at: u64, passed_at: u64, now: u64) -> Option<u64> {
        if passed_at > now + DAY_MS { self.after(now) } else { Some(next_at) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(moment: &str) -> u64 {
        moment.parse::<Timestamp>().unwrap().as_millisecond() as u64
    }

    fn next_three(pattern: &str, zone: &str, from: &str) -> Vec<String> {
        let times = Times::new(pattern, zone).unwrap();
        let following = std::iter::successors(times.after(ms(from)), |last| times.after(*last));
        following.take(3).map(|at| times.moment(at).strftime("%m-%d %H:%M%:z").to_string()).collect()
    }

    #[test]
    fn the_months_last_day_is_that_of_each_month() {
        let expected = ["01-31 18:00+08:00", "02-29 18:00+08:00", "03-31 18:00+08:00"];
        assert_eq!(next_three("0 18 L * *", "Asia/Shanghai", "2028-01-01T00:00Z"), expected);
    }

    #[test]
    fn a_time_that_spring_leaves_out_comes_right_after_the_gap() {
        let expected = ["03-28 02:30+01:00", "03-29 03:00+02:00", "03-30 02:30+02:00"];
        assert_eq!(next_three("30 2 * * *", "Europe/Berlin", "2026-03-28T00:00Z"), expected);
    }

    #[test]
    fn a_time_that_autumn_repeats_comes_once_and_an_hourly_one_in_each_hour() {
        let daily = ["10-25 02:30+02:00", "10-25 14:30+01:00", "10-26 02:30+01:00"];
        assert_eq!(next_three("30 2,14 * * *", "Europe/Berlin", "2026-10-24T20:00Z"), daily);
        let hourly = ["10-25 02:30+02:00", "10-25 02:30+01:00", "10-25 03:30+01:00"];
        assert_eq!(next_three("30 * * * *", "Europe/Berlin", "2026-10-25T00:00Z"), hourly);
    }

    #[test]
    fn of_the_times_that_were_missed_the_latest_is_due() {
        let (times, first) = (Times::new("0 9 2 * *", "UTC").unwrap(), ms("2026-01-02T09:00Z"));
        assert_eq!(times.due(first, first - 1), None);
        assert_eq!(times.due(first, ms("2026-02-01T00:00Z")), Some(Due { at: first, missed_since: None }));
        assert_eq!(
            times.due(first, ms("2026-03-05T00:00Z")),
            Some(Due { at: ms("2026-03-02T09:00Z"), missed_since: Some(first) })
        );
    }

    #[test]
    fn a_clock_that_is_put_back_repeats_nothing_unless_it_was_far_ahead() {
        let (times, ran_at) = (Times::new("0 9 * * *", "UTC").unwrap(), ms("2027-06-01T09:00Z"));
        let next_at = times.after(ran_at).unwrap();
        assert_eq!(times.corrected(next_at, ran_at, ms("2027-06-01T08:00Z")), Some(next_at));
        assert_eq!(times.corrected(next_at, ran_at, ms("2026-06-01T08:00Z")), Some(ms("2026-06-01T09:00Z")));
    }

    #[test]
    fn what_is_no_pattern_or_never_comes_is_told() {
        for pattern in ["* * * *", "61 * * * *", "* * * * * * 2030", ""] {
            assert!(Times::new(pattern, "UTC").is_err(), "{pattern}");
        }
        assert_eq!(Times::new("0 0 30 2 *", "UTC").unwrap().after(0), None);
    }
}
