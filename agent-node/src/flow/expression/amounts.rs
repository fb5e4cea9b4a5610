//! An exact decimal as a value of expressions, and how a text is read as one.

use crate::sheets::{self, DecimalMark};
use minijinja::Value;
use minijinja::value::{DynObject, Object, ObjectRepr, ValueKind};
use rust_decimal::Decimal;
use std::{cmp::Ordering, fmt, sync::Arc};

#[derive(Debug)]
pub struct Amount(pub Decimal);

impl Object for Amount {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        !self.0.is_zero()
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.0.cmp(&other.downcast_ref::<Self>()?.0))
    }

    fn render(self: &Arc<Self>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0)
    }
}

/// The decimal of an amount or a number.
pub fn number_in(value: &Value) -> Option<Decimal> {
    match value.downcast_object_ref::<Amount>() {
        Some(amount) => Some(amount.0),
        None if value.kind() == ValueKind::Number => value.to_string().parse().ok(),
        None => None,
    }
}

/// `None` if the text is no amount. Without a `mark`, one that could be read in two ways is an error.
pub fn read_amount(text: &str, mark: Option<DecimalMark>) -> Result<Option<Decimal>, String> {
    let Some(amount) = sheets::Amount::in_cell(text.trim()) else { return Ok(None) };
    if let Some(mark) = mark {
        return Ok(amount.value(mark));
    }
    match DecimalMark::BOTH.map(|mark| amount.value(mark)) {
        [Some(with_point), Some(with_comma)] if with_point != with_comma => Err(format!(
            "{text:?} may be {with_point} or {with_comma}; say how it is written, as in amount('en-US') or amount('de-DE')"
        )),
        [with_point, with_comma] => Ok(with_point.or(with_comma)),
    }
}
