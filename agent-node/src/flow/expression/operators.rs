//! Arithmetic and comparisons that are exact for amounts.
//!
//! MiniJinja's own would round a sum, and would rank any text above any number, so that `row.Amount > 100` always held.

use super::amounts::{Amount, number_in, read_amount};
use super::values::{described, fault, is_list, items_of};
use crate::sheets::DecimalMark;
use minijinja::value::Kwargs;
use minijinja::{Error, State, Value};
use rust_decimal::{Decimal, RoundingStrategy};
use std::cmp::Ordering;

/// A number, an amount, or a text that is one.
fn decimal_of(value: &Value, mark: Option<DecimalMark>) -> Result<Decimal, Error> {
    let read = match value.as_str() {
        Some(text) => read_amount(text, mark).map_err(fault)?,
        None => number_in(value),
    };
    read.ok_or_else(|| fault(format!("{} is no amount", described(value))))
}

fn too_large() -> Error {
    fault("a number has grown too large, or was divided by zero")
}

/// The filter `amount`.
pub fn amount(value: &Value, language: Option<&str>) -> Result<Value, Error> {
    let mark = DecimalMark::of_language(language).map_err(|error| fault(error.message))?;
    decimal_of(value, mark).map(|decimal| Value::from_object(Amount(decimal)))
}

pub fn arithmetic(left: &Value, operator: &str, right: &Value) -> Result<Value, Error> {
    let (a, b) = (decimal_of(left, None)?, decimal_of(right, None)?);
    let result = match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b).map(|quotient| quotient.normalize()),
        "//" => a.checked_div(b).map(|quotient| quotient.floor()),
        _ => a.checked_div(b).and_then(|quotient| a.checked_sub(quotient.floor().checked_mul(b)?)),
    };
    let result = result.ok_or_else(too_large)?;
    let whole = i64::try_from(result).ok().filter(|_| result.scale() == 0);
    Ok(whole.map_or_else(|| Value::from_object(Amount(result)), Value::from))
}

/// `+` also joins lists, and texts that are no amounts.
pub fn add(state: &State<'_, '_>, left: &Value, right: &Value) -> Result<Value, Error> {
    if is_list(left) && is_list(right) {
        let items: Vec<_> = items_of(left).map_err(fault)?.chain(items_of(right).map_err(fault)?).collect();
        state.consume_fuel(items.len() as u64)?;
        return Ok(items.into());
    }
    let (Some(a), Some(b)) = (left.as_str(), right.as_str()) else { return arithmetic(left, "+", right) };
    if [a, b].iter().all(|text| read_amount(text, None) != Ok(None)) {
        return Err(fault(format!(
            "{a:.40?} and {b:.40?} are texts; add them with the filter amount, or join them with ~"
        )));
    }
    Ok(format!("{a}{b}").into())
}

pub fn are_equal(left: &Value, right: &Value) -> Result<bool, Error> {
    if left.is_undefined() || right.is_undefined() {
        return Err(fault("something that is missing cannot be compared"));
    }
    let equals = |number: Decimal, other: &Value| match other.as_str() {
        Some(text) => Ok(read_amount(text, None).map_err(fault)? == Some(number)),
        None => Ok(number_in(other) == Some(number)),
    };
    match (number_in(left), number_in(right)) {
        (Some(number), _) => equals(number, right),
        (_, Some(number)) => equals(number, left),
        _ => Ok(left == right),
    }
}

/// Two texts are ranked as amounts if both are, and else by their letters, which suits ISO dates.
pub fn order(left: &Value, right: &Value) -> Result<Ordering, Error> {
    if let (Some(a), Some(b)) = (left.as_str(), right.as_str())
        && [a, b].iter().any(|text| read_amount(text, None) == Ok(None))
    {
        return Ok(a.cmp(b));
    }
    Ok(decimal_of(left, None)?.cmp(&decimal_of(right, None)?))
}

pub fn sum(state: &State<'_, '_>, list: &Value, attribute: Option<&str>, named: Kwargs) -> Result<Value, Error> {
    let attribute = attribute.or(named.get("attribute")?);
    let mut total = named.get::<Option<Value>>("start")?.unwrap_or(Value::from(0));
    named.assert_all_used()?;
    for item in items_of(list).map_err(fault)? {
        state.consume_fuel(1)?;
        let term = attribute.map_or(Ok(item.clone()), |name| item.get_attr(name))?;
        total = add(state, &total, &term)?;
    }
    Ok(total)
}

/// Rounds half away from zero, as an invoice does, and keeps trailing zeros.
pub fn round(value: &Value, places: Option<u32>) -> Result<Value, Error> {
    let places = places.unwrap_or(0).min(Decimal::MAX_SCALE);
    let mut rounded = decimal_of(value, None)?.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
    rounded.rescale(places);
    Ok(Value::from_object(Amount(rounded)))
}

pub fn abs(value: &Value) -> Result<Value, Error> {
    arithmetic(value, "*", &Value::from(if decimal_of(value, None)?.is_sign_negative() { -1 } else { 1 }))
}
