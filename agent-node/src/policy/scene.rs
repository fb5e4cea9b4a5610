//! What an approver was shown, and whether the page still shows it. No I/O.
//!
//! Any change to the text around the control, or to an amount elsewhere, voids an approval. The one exception is a
//! clock: something that has moved just as time has.

use agent_spi::driver::{Element, Motion, Reach, Wording};
use regex::Regex;
use std::{sync::LazyLock, time::Duration};

/// How far a clock may be from the time that has passed: it is redrawn late, and read a moment after that.
const CLOCK_SLACK_SECONDS: f64 = 3.0;
/// Epoch seconds have ten digits. A shorter number is a clock only if something marks it as one.
const EPOCH_DIGITS: usize = 10;

/// A time of day or a countdown, or else a number with what follows it directly.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<time>[0-9]{1,2}(?::[0-9]{2}){1,2}(?:\.[0-9]+)?)";
    let unit = r"(?:\s*(?<seconds>s\b|sec|秒)|\s*(?<minutes>min|分钟))?";
    Regex::new(&format!(r"{time}|(?<number>[0-9]+(?:[.,][0-9]+)*){unit}")).expect("the pattern is fixed")
});

/// A gesture and its page, at one moment.
#[derive(Clone, Default)]
pub struct Scene {
    pub url: String,
    pub elements: Vec<Element>,
    /// One for each element.
    pub reaches: Vec<Reach>,
    /// The key, options, URL, script or dialog's message.
    pub detail: Option<String>,
}

impl Scene {
    /// Whether `now`, which was read `passed` later, shows a person the same.
    pub(super) fn is_still(&self, now: &Self, passed: Duration) -> bool {
        self.url == now.url
            && self.detail == now.detail
            && all_pairs(&self.elements, &now.elements, same_element)
            && all_pairs(&self.reaches, &now.reaches, |shown, now| same_reach(shown, now, passed))
    }

    /// Whether each number that was shown is still there. Text may have come, as an open list's does.
    pub(super) fn keeps_its_numbers(&self, now: &Self, passed: Duration) -> bool {
        let keeps_them = |shown: &Reach, now: &Reach| {
            let texts_now: Vec<_> = now.around.iter().chain(&now.amounts).collect();
            let is_kept = |shown: &Wording| texts_now.iter().any(|now| same_but_for_clocks(shown, now, passed));
            let has_a_ticker = now.amounts.iter().any(|amount| amount.motion != Motion::Still);
            let mut numbers_around = shown.around.iter().filter(|piece| NUMBER.is_match(&piece.text));
            numbers_around.all(is_kept) && (has_a_ticker || shown.amounts.iter().all(is_kept))
        };
        self.url == now.url && all_pairs(&self.reaches, &now.reaches, keeps_them)
    }

    /// The text around the first element, on one line.
    pub fn text_around(&self) -> Option<String> {
        let pieces: Vec<_> = self.reaches.first()?.around.iter().map(|piece| piece.text.as_str()).collect();
        Some(pieces.join(" ")).filter(|text| !text.is_empty())
    }
}

fn all_pairs<T>(shown: &[T], now: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
    shown.len() == now.len() && shown.iter().zip(now).all(|(shown, now)| same(shown, now))
}

fn same_element(shown: &Element, now: &Element) -> bool {
    // Whether a plain box takes clicks is the driver's guess, and nothing that the person has seen.
    let is_plain_box = |element: &Element| matches!(element.role.as_str(), "generic" | "clickable");
    let same_role = shown.role == now.role || (is_plain_box(shown) && is_plain_box(now));
    shown.reference == now.reference && shown.name == now.name && same_role
}

fn same_reach(shown: &Reach, now: &Reach, passed: Duration) -> bool {
    let same_nearby = |shown: &Wording, now: &Wording| same_but_for_clocks(shown, now, passed);
    // An exchange rate that ticks in a page's header was never a thing that the person could approve.
    let same_elsewhere = |shown: &Wording, now: &Wording| now.motion != Motion::Still || same_nearby(shown, now);
    let less_its_text = |reach: &Reach| {
        let mut reach = reach.clone();
        reach.around.clear();
        reach.amounts.clear();
        reach
    };
    less_its_text(shown) == less_its_text(now)
        && all_pairs(&shown.around, &now.around, same_nearby)
        && all_pairs(&shown.amounts, &now.amounts, same_elsewhere)
}

fn same_but_for_clocks(shown: &Wording, now: &Wording, passed: Duration) -> bool {
    if shown.text == now.text {
        return true;
    }
    if !NUMBER.split(&shown.text).eq(NUMBER.split(&now.text)) {
        return false;
    }
    let is_money = now.text.contains(['$', '€', '£', '¥', '￥', '元']);
    let counts = now.motion == Motion::Counting && !is_money;
    NUMBER.captures_iter(&shown.text).zip(NUMBER.captures_iter(&now.text)).all(|(before, after)| {
        let is_whole = |found: &regex::Captures<'_>| !found[0].contains(['.', ',']);
        before[0] == after[0] || moved_with_time(&before, &after, passed) || (counts && is_whole(&after))
    })
}

/// The seconds that a number may stand for, each with the step in which it moves. `12:30` may be hours or minutes.
fn as_seconds(found: &regex::Captures<'_>) -> Vec<(f64, f64)> {
    if let Some(time) = found.name("time") {
        let parts: Vec<f64> = time.as_str().split(':').filter_map(|part| part.parse().ok()).collect();
        let seconds = parts.iter().fold(0.0, |sum, part| sum * 60.0 + part);
        return if parts.len() == 2 { vec![(seconds, 1.0), (seconds * 60.0, 60.0)] } else { vec![(seconds, 1.0)] };
    }
    let digits = found.name("number").map_or("", |number| number.as_str());
    let Ok(number) = digits.parse::<u64>().map(|number| number as f64) else { return Vec::new() };
    if found.name("seconds").is_some() {
        vec![(number, 1.0)]
    } else if found.name("minutes").is_some() {
        vec![(number * 60.0, 60.0)]
    } else if digits.len() >= EPOCH_DIGITS {
        let seconds = if digits.len() > EPOCH_DIGITS { number / 1000.0 } else { number };
        // An account number can be as long, but it does not read as a moment of these decades.
        if (1.7e9..4e9).contains(&seconds) { vec![(seconds, 1.0)] } else { Vec::new() }
    } else {
        Vec::new()
    }
}

/// Whether a number has moved, up or down, by the time that has passed.
fn moved_with_time(before: &regex::Captures<'_>, after: &regex::Captures<'_>, passed: Duration) -> bool {
    as_seconds(before).into_iter().zip(as_seconds(after)).any(|((before, step), (after, _))| {
        let moved = (after - before).abs();
        (moved - passed.as_secs_f64()).abs() <= step + CLOCK_SLACK_SECONDS
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn wording(text: &str, motion: Motion) -> Vec<Wording> {
        let mut wording = Wording::default();
        wording.text = text.into();
        wording.motion = motion;
        vec![wording]
    }

    fn near(text: &str, motion: Motion) -> Scene {
        let mut reach = Reach::default();
        reach.around = wording(text, motion);
        Scene { reaches: vec![reach], ..Scene::default() }
    }

    fn elsewhere(text: &str, motion: Motion) -> Scene {
        let mut reach = Reach::default();
        reach.amounts = wording(text, motion);
        Scene { reaches: vec![reach], ..Scene::default() }
    }

    fn holds_after(seconds: u64, shown: &str, now: &str, motion: Motion) -> bool {
        near(shown, Motion::Still).is_still(&near(now, motion), Duration::from_secs(seconds))
    }

    #[test]
    fn a_changed_amount_name_or_account_voids_it() {
        let changes = [
            ("120.00", "9120.00"),
            ("Qty 1", "Qty 2"),
            ("to Acme", "to Mallory"),
            ("6222020200112233", "6222020200112234"),
            ("Leaves at 14:30", "Leaves at 16:30"),
            ("12:00:00 pay 120", "12:00:01 pay 121"),
        ];
        for (shown, now) in changes {
            assert!(!holds_after(1, shown, now, Motion::Changing), "{now}");
        }
    }

    #[test]
    fn a_clock_or_countdown_does_not() {
        let clocks = [
            ("10:59:58 AM", "11:00:08 AM"),
            ("2026-01-31T10:00:00.120Z", "2026-01-31T10:00:10.340Z"),
            ("09:59", "10:00"),
            ("Expires in 04:59", "Expires in 04:49"),
            ("59 秒后重发", "49 秒后重发"),
            ("1791400000000", "1791400010020"),
        ];
        for (shown, now) in clocks {
            assert!(holds_after(10, shown, now, Motion::Still), "{now}");
        }
    }

    #[test]
    fn a_counter_is_a_clock_unless_it_counts_money() {
        assert!(holds_after(1, "tick 7", "tick 31", Motion::Counting));
        assert!(!holds_after(1, "¥7", "¥31", Motion::Counting));
        assert!(!holds_after(1, "7.00", "31.00", Motion::Counting));
    }

    #[test]
    fn an_amount_elsewhere_voids_it_unless_it_never_stands_still() {
        let shown = elsewhere("7.24", Motion::Still);
        assert!(!shown.is_still(&elsewhere("7.25", Motion::Still), Duration::ZERO));
        assert!(shown.is_still(&elsewhere("7.25", Motion::Changing), Duration::ZERO));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_change_of_an_amount_passes_for_a_clock(cents in 0u64..10_000_000, more in 1u64..100_000, seconds in 0u64..600) {
            let amount = |cents: u64| format!("Amount {}.{:02}", cents / 100, cents % 100);
            for motion in [Motion::Still, Motion::Changing, Motion::Counting] {
                prop_assert!(!holds_after(seconds, &amount(cents), &amount(cents + more), motion));
            }
        }
    }
}
