//! Cuts a result down to what a client takes, and keeps the rest for `read_more`.

use crate::ops::{start_of, tokens_in};
use agent_spi::driver::Chunk;
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::VecDeque;

/// Claude Code refuses a result of more than 25,000 tokens. This leaves room for what is said beside it.
const MAX_TOKENS: usize = 16_000;
const MAX_KEPT_BYTES: usize = 8 << 20;
const MAX_CUTS: usize = 20;

/// A part of a result that is not shown whole.
#[derive(Serialize)]
pub struct Cut {
    /// A JSON pointer.
    pub of: String,
    /// In items of a list, or characters of a text.
    pub shown: usize,
    pub all: usize,
    pub cursor: String,
}

/// Each text with its id, the latest first.
#[derive(Default)]
pub struct Leftovers(Mutex<VecDeque<(String, String)>>);

fn weight_of(value: &Value) -> usize {
    tokens_in(&value.to_string())
}

/// The pointer to the heaviest list or text.
fn heaviest_in(value: &Value, at: &str) -> Option<(usize, String)> {
    match value {
        Value::Array(_) | Value::String(_) => Some((weight_of(value), at.into())),
        Value::Object(fields) => {
            let within = |key: &str| format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
            fields.iter().filter_map(|(key, inner)| heaviest_in(inner, &within(key))).max()
        }
        _ => None,
    }
}

/// Leaves `most_tokens` of a list or a text. Returns how much is left, how much there was, and the rest: a list's items a line each.
fn split(part: &mut Value, most_tokens: usize) -> (usize, usize, String) {
    if let Value::Array(items) = part {
        let mut weight = 0;
        let fitting = items.iter().take_while(|item| {
            weight += weight_of(item) + 1;
            weight <= most_tokens
        });
        let (shown, all) = (fitting.count(), items.len());
        return (shown, all, items.drain(shown..).map(|item| format!("{item}\n")).collect());
    }
    let text = part.as_str().unwrap_or_default().to_owned();
    let (start, rest) = text.split_at(start_of(&text, most_tokens).len());
    *part = start.into();
    (start.chars().count(), text.chars().count(), rest.into())
}

impl Leftovers {
    fn keep(&self, text: String) -> String {
        let id = uuid::Uuid::new_v4().simple().to_string()[..16].to_owned();
        let mut all = self.0.lock();
        all.push_front((id.clone(), text));
        while all.len() > 1
            && (all.len() > 10 * MAX_CUTS || all.iter().map(|(_, text)| text.len()).sum::<usize>() > MAX_KEPT_BYTES)
        {
            all.pop_back();
        }
        format!("{id}.0")
    }

    /// Shortens the largest parts of `result` until it fits.
    pub fn fit(&self, result: &mut Value) -> Vec<Cut> {
        let whole = (weight_of(result) > MAX_TOKENS).then(|| result.to_string());
        let Some(whole) = whole else { return Vec::new() };
        let mut cuts: Vec<(String, usize, usize, String)> = Vec::new();
        for _ in 0..MAX_CUTS {
            let excess = weight_of(result).saturating_sub(MAX_TOKENS);
            let Some((weight, of)) = heaviest_in(result, "").filter(|_| excess > 0) else { break };
            let Some(part) = result.pointer_mut(&of) else { break };
            let (shown, all, rest) = split(part, weight.saturating_sub(excess) * 9 / 10);
            match cuts.iter_mut().find(|(earlier, ..)| *earlier == of) {
                Some((_, left, _, later)) => (*left, *later) = (shown, rest + later),
                None => cuts.push((of, shown, all, rest)),
            }
        }
        // It has no large part, but a great many small ones.
        if weight_of(result) > MAX_TOKENS {
            let mut text = Value::from(whole);
            let (shown, all, rest) = split(&mut text, MAX_TOKENS / 2);
            *result = json!({"json": text});
            cuts = vec![("/json".into(), shown, all, rest)];
        }
        cuts.into_iter().map(|(of, shown, all, rest)| Cut { of, shown, all, cursor: self.keep(rest) }).collect()
    }

    pub fn read(&self, cursor: &str) -> Result<Chunk> {
        let gone = || {
            ErrorCode::NotFound
                .because("that cursor is unknown, or its text is no longer kept; call the first tool again")
        };
        let (id, from) =
            cursor.split_once('.').and_then(|(id, from)| Some((id, from.parse::<usize>().ok()?))).ok_or_else(gone)?;
        let all = self.0.lock();
        let rest = all.iter().find(|(own, _)| own == id).and_then(|(_, text)| text.get(from..)).ok_or_else(gone)?;
        let start = start_of(rest, MAX_TOKENS * 3 / 4);
        let end =
            if start.len() == rest.len() { rest.len() } else { start.rfind('\n').map_or(start.len(), |at| at + 1) };
        let mut chunk = Chunk::default();
        chunk.text = rest[..end].into();
        chunk.next = (end < rest.len()).then(|| format!("{id}.{}", from + end));
        Ok(chunk)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn rest_of(leftovers: &Leftovers, cut: &Cut) -> String {
        let chunks =
            std::iter::successors(leftovers.read(&cut.cursor).ok(), |chunk| leftovers.read(chunk.next.as_ref()?).ok());
        chunks.map(|chunk| chunk.text).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_shown_fits_and_with_the_rest_is_the_whole(cell in "[a发1\"\n]{1,9}", rows in 0..4000usize, repeats in 0..9000usize, keys in prop_oneof![Just(0), Just(6000)]) {
            let small: serde_json::Map<_, _> = (0..keys).map(|key| (key.to_string(), json!(true))).collect();
            let whole = json!({"outputs": {"a/b": {"rows": vec![[&cell, &cell]; rows]}}, "text": cell.repeat(repeats), "small": small});
            let (leftovers, mut shown) = (Leftovers::default(), whole.clone());
            let cuts = leftovers.fit(&mut shown);
            prop_assert!(weight_of(&shown) <= MAX_TOKENS);
            for cut in &cuts {
                let rest = rest_of(&leftovers, cut);
                match shown.pointer_mut(&cut.of).unwrap() {
                    Value::Array(items) => items.extend(rest.lines().map(|line| serde_json::from_str::<Value>(line).unwrap())),
                    Value::String(text) => text.push_str(&rest),
                    _ => unreachable!(),
                }
            }
            let again = shown.get("json").map_or(shown.clone(), |text| serde_json::from_str(text.as_str().unwrap()).unwrap());
            prop_assert!(again == whole);
        }
    }
}
