//! MiniJinja, set up for flows: strict about what is missing, and bounded by fuel.

use super::rewriting::{Use, rewrite};
use super::scope::Scope;
use super::values::Data;
use super::{dates, operators, records};
use agent_spi::did_you_mean;
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior};
use std::cmp::Ordering;
use std::sync::LazyLock;

/// An instruction or an item costs one, and so do about 64 bytes of data.
const FUEL: u64 = 2_000_000;
const FUNCTIONS: [&str; 2] = ["range", "dict"];

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    environment.add_filter("date", dates::format_date);
    environment.add_filter("add_days", dates::add_days);
    environment.add_filter("add_months", dates::add_months);
    environment.add_filter("amount", operators::amount);
    environment.add_filter("sum", operators::sum);
    environment.add_filter("round", operators::round);
    environment.add_filter("abs", operators::abs);
    environment.add_filter("expand", records::expand);
    environment.add_function("_add", operators::add);
    environment.add_function("_arithmetic", operators::arithmetic);
    environment.add_function("_field", records::field);
    environment.add_function("_field_if_any", |owner: &Data, key: &Data| owner.get_item(key).unwrap_or_default());
    add_comparisons(&mut environment);
    environment
});

/// Under each of their names, since `selectattr` takes those.
fn add_comparisons(environment: &mut Environment<'static>) {
    for name in ["eq", "equalto", "=="] {
        environment.add_test(name, operators::are_equal);
    }
    for name in ["ne", "!="] {
        environment.add_test(name, |left: &Data, right: &Data| operators::are_equal(left, right).map(|equal| !equal));
    }
    let mut add = |names: &[&'static str], fits: fn(Ordering) -> bool| {
        for name in names {
            environment.add_test(*name, move |left: &Data, right: &Data| operators::order(left, right).map(fits));
        }
    };
    add(&["lt", "lessthan", "<"], Ordering::is_lt);
    add(&["le", "<="], Ordering::is_le);
    add(&["gt", "greaterthan", ">"], Ordering::is_gt);
    add(&["ge", ">="], Ordering::is_ge);
}

fn in_words(error: &Error) -> String {
    match error.kind() {
        ErrorKind::OutOfFuel => "it takes too much work or memory".into(),
        ErrorKind::UndefinedError => "it uses something that is missing".into(),
        kind => error.detail().map_or_else(|| kind.to_string(), Into::into),
    }
}

pub fn no_such_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!(
        "there is no input {name:.80?}, and no step or loop gives it (write $${{ for a plain ${{){}",
        did_you_mean(name, known)
    )
}

/// The names that an expression uses. It fails if the expression could never be evaluated.
pub fn uses_of(source: &str) -> Result<Vec<Use>, String> {
    let rewritten = rewrite(source)?;
    let exists = |kind: &str, name: &str| {
        let asking = ENVIRONMENT.compile_expression_owned(format!("'{name}' is {kind}"));
        asking.and_then(|asking| asking.eval(())).is_ok_and(|answer| answer.is_true())
    };
    for (kind, names) in [("filter", &rewritten.filters), ("test", &rewritten.tests)] {
        if let Some(unknown) = names.iter().find(|name| !exists(kind, name)) {
            return Err(format!("there is no {kind} {unknown:?}"));
        }
    }
    match rewritten.functions.iter().find(|name| !FUNCTIONS.contains(&name.as_str())) {
        Some(unknown) => Err(format!("there is no function {unknown:?}")),
        None => Ok(rewritten.uses),
    }
}

pub fn value_of(source: &str, scope: &Scope) -> Result<Data, String> {
    let rewritten = rewrite(source)?;
    let mut context = Vec::new();
    for Use { name, .. } in &rewritten.uses {
        match scope.get(name) {
            Some(data) => context.push((name.as_str(), data.clone())),
            None if rewritten.uses.iter().any(|other| other.name == *name && other.may_be_missing) => {}
            None => return Err(no_such_name(name, scope.names())),
        }
    }
    let compiled = ENVIRONMENT.compile_expression(&rewritten.source);
    compiled.and_then(|compiled| compiled.eval(Data::from_pairs(context))).map_err(|error| in_words(&error))
}

#[cfg(test)]
mod tests {
    use super::super::values::to_json;
    use super::*;
    use proptest::prelude::*;
    use serde_json::{Value, json};

    fn evaluated(source: &str) -> Result<Value, String> {
        let names = json!({
            "row": {"金额": "1,234.50", "Invoice no.": "007", "day": "2026/1/31", "odd": "1.250"},
            "rows": [{"a": "0.10"}, {"a": "0.20"}],
            "lines": [{"key": "k", "state": "done", "error": "", "co": "甲", "rows": [{"a": "1"}]}, {"key": "l", "rows": ""}],
        });
        let scope = dates::dates_from(jiff::civil::date(2024, 3, 31)).under(&Scope::of(names.as_object().unwrap()));
        to_json(&value_of(source, &scope)?)
    }

    #[test]
    fn expressions_give_exact_values() {
        for (source, expected) in [
            ("row.金额", json!("1,234.50")),
            (r#"row["Invoice no."] ~ '\n"'"#, json!("007\n\"")),
            ("row.金额 | amount", json!("1234.50")),
            ("rows | map(attribute='a') | map('amount') | sum", json!("0.30")),
            ("rows | sum(attribute='a') == 0.3", json!(true)),
            ("(rows[0].a | amount) + (rows[-1].a | amount) == '0.3' | amount", json!(true)),
            ("[row.金额 > 2000, '9' < '10', 1 < 2 <= 2, row['Invoice no.'] == '7']", json!([false, true, true, false])),
            ("rows | selectattr('a', 'gt', 0.15) | list", json!([{"a": "0.20"}])),
            ("row.odd | amount('de-DE')", json!("1250")),
            ("[(10 / 3) | round(2), 7 // 2, -7 % 3, -(2 * 3), '-2.50' | abs]", json!(["3.33", 3, 2, -6, "2.50"])),
            ("rows | map(attribute='a') | map('amount') | max", json!("0.20")),
            ("[row.note | default('none'), missing is defined, 'a' if false]", json!(["none", false, ""])),
            ("{'n': rows[:1] | length, 'in': 'a' not in 'bc', 'x': none}", json!({"n": 1, "in": true, "x": null})),
            ("lines | expand('rows')", json!([{"co": "甲", "a": "1"}])),
        ] {
            assert_eq!(evaluated(source), Ok(expected), "{source}");
        }
    }

    #[test]
    fn dates_are_those_of_the_calendar() {
        for (source, expected) in [
            ("lastMonth.first ~ lastMonth.last", "2024-02-012024-02-29"),
            ("thisWeek.first ~ lastWeek.last", "2024-03-252024-03-24"),
            ("lastQuarter.first ~ thisQuarter.last", "2023-10-012024-03-31"),
            ("lastYear.last ~ yesterday", "2023-12-312024-03-30"),
            ("today | add_months(-1)", "2024-02-29"),
            ("row.day | add_days(1) | date('%d.%m.%Y')", "01.02.2026"),
            ("today | date('%Y年%-m月')", "2024年3月"),
        ] {
            assert_eq!(evaluated(source), Ok(json!(expected)), "{source}");
        }
    }

    #[test]
    fn the_day_is_that_of_the_zone() {
        let late_in_london = 1_769_900_400_000;
        assert_eq!(dates::today_in(Some("Europe/London"), late_in_london).unwrap().to_string(), "2026-01-31");
        assert_eq!(dates::today_in(Some("Asia/Shanghai"), late_in_london).unwrap().to_string(), "2026-02-01");
    }

    #[test]
    fn what_would_be_wrong_in_silence_is_an_error() {
        for (source, cause) in [
            ("row.金 == ''", r#"did you mean "金额""#),
            ("rows | map(attribute='b') | list", "missing"),
            ("rows | selectattr('b', 'eq', 1) | list", "missing"),
            ("row.odd | amount", "may be 1.250 or 1250"),
            ("'n/a' > 5", "no amount"),
            ("rows[0].a + rows[1].a", "are texts"),
            ("1 / 0", "divided by zero"),
            ("'03/04/2026' | add_days(1)", "no date"),
            ("today | date('%!')", "format"),
            ("'x'.upper()", "use a filter"),
        ] {
            let message = evaluated(source).unwrap_err();
            assert!(message.contains(cause), "{source}: {message}");
        }
    }

    #[test]
    fn no_expression_takes_unbounded_time_or_memory() {
        let swelling = format!("'aaaaaaaaaa'{}", " | replace('a', 'aaaaaaaaaa')".repeat(12));
        let nested = format!("{}1{}", "[".repeat(900), "]".repeat(900));
        for source in
            [&swelling, &nested, "'x' * 10000000000", "[1] * 10000000000", "'a\nb' | indent(10000000000)", "9 ** 999"]
        {
            assert!(evaluated(source).is_err(), "{source}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(16), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_text_makes_it_panic(source in r"(row|rows|today|[0-9]{1,30}|'a'|\| (sum|amount|round|abs)|[-+*/%<=.,:()\[\] ]){1,12}") {
            let _ = uses_of(&source);
            prop_assert!(evaluated(&source).map_or_else(|message| !message.is_empty(), |_| true));
        }

        #[test]
        fn a_sum_of_amounts_is_exact(cents in prop::collection::vec(0i64..100_000_000, 1..20)) {
            let written = |cents: &i64| format!("{}.{:02}", cents / 100, cents % 100);
            let amounts: Vec<_> = cents.iter().map(written).collect();
            let total = written(&cents.iter().sum());
            prop_assert_eq!(evaluated(&format!("{amounts:?} | map('amount') | sum")), Ok(json!(total)));
        }
    }
}
