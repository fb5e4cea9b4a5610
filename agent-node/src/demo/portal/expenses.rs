//! A form that takes one expense at a time. As many real ones do, it takes the same one twice.

use super::logins::Logins;
use super::page::Content;
use axum::Json;
use axum::extract::{Form, State};
use axum::http::HeaderMap;
use axum::response::Result;
use parking_lot::Mutex;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_EXPENSES: usize = 100_000;
const MAX_AMOUNT: i64 = 50_000;
const MAX_FIELD_BYTES: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
pub struct Expense {
    number: String,
    day: String,
    amount: String,
    reason: String,
}

pub struct Expenses {
    pub logins: Arc<Logins>,
    pub saved: Mutex<Vec<Expense>>,
}

pub async fn form(State(expenses): State<Arc<Expenses>>, headers: HeaderMap) -> Result<Content> {
    expenses.logins.company(&headers, 0, false)?;
    Ok(Content::Expense { is_saved: false, refusal: None })
}

fn refusal_of(expense: &Expense, saved: usize) -> Option<&'static str> {
    let is_too_long = [&expense.number, &expense.day, &expense.amount, &expense.reason]
        .iter()
        .any(|field| field.len() > MAX_FIELD_BYTES);
    match expense.amount.parse::<Decimal>() {
        Err(_) => Some("金额不是数字 (the amount is no number)"),
        Ok(amount) if amount > MAX_AMOUNT.into() => Some("金额超出单笔限额 50000 元 (over the limit)"),
        Ok(_) if is_too_long || saved >= MAX_EXPENSES => Some("内容过多 (too much)"),
        Ok(_) => None,
    }
}

pub async fn save(
    State(expenses): State<Arc<Expenses>>,
    headers: HeaderMap,
    Form(expense): Form<Expense>,
) -> Result<Content> {
    expenses.logins.company(&headers, 0, false)?;
    let mut saved = expenses.saved.lock();
    let refusal = refusal_of(&expense, saved.len());
    if refusal.is_none() {
        saved.push(expense);
    }
    Ok(Content::Expense { is_saved: refusal.is_none(), refusal })
}

/// All that the portal has taken, to compare a run's report with.
pub async fn all(State(expenses): State<Arc<Expenses>>) -> Json<Vec<Expense>> {
    Json(expenses.saved.lock().clone())
}
