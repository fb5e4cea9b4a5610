//! What sets one held action apart from another, for a person who has only a line to read. No I/O.

use agent_spi::results::HeldAction;
use regex::Regex;
use std::sync::LazyLock;

const MAX_FACTS: usize = 4;

static SUM: LazyLock<Regex> =
    LazyLock::new(|| names("amount|total|sum|price|betrag|montant|importe|金额|金額|合计|总额|价"));
static PARTY: LazyLock<Regex> = LazyLock::new(|| {
    names(r"payee|recipient|beneficiary|vendor|supplier|iban|account|^to\b|empfänger|收款|户名|账号|帐号|供应商|对方")
});

fn names(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).expect("the pattern is a constant")
}

/// The form around a row's button is not that row's, and a name that stands twice belongs to some row.
fn own_fields(action: &HeldAction) -> impl Iterator<Item = &(String, String)> {
    let is_unique = |name: &String| action.form.iter().filter(|(other, _)| other == name).count() == 1;
    action
        .form
        .iter()
        .filter(move |(name, value)| action.in_row.is_none() && !value.trim().is_empty() && is_unique(name))
}

/// The fields of its form that say how much, and then those that say to whom.
pub fn key_facts(action: &HeldAction) -> Vec<&(String, String)> {
    let sums = own_fields(action).filter(|(name, _)| SUM.is_match(name)).take(MAX_FACTS / 2);
    let parties = own_fields(action).filter(|(name, _)| PARTY.is_match(name) && !SUM.is_match(name));
    sums.chain(parties).take(MAX_FACTS).collect()
}

/// What its own form or dialog says, after the row that has opened that dialog.
pub fn gist_of(action: &HeldAction) -> String {
    match &action.opened_from {
        Some(row) => format!("{row:.100}; {}", own_gist(action)),
        None => own_gist(action),
    }
}

/// Its key facts, or else its first fields, or else the text around its control.
fn own_gist(action: &HeldAction) -> String {
    let mut facts = key_facts(action);
    if facts.is_empty() {
        facts.extend(own_fields(action).take(MAX_FACTS));
    }
    let facts: Vec<_> = facts.into_iter().map(|(name, value)| format!("{name:.30} {value:.60}")).collect();
    if facts.is_empty() { format!("{:.160}", action.around.as_deref().unwrap_or_default()) } else { facts.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_amount_and_payee_come_first_among_fifty_fields() {
        let mut form: Vec<_> = (0..50).map(|at| (format!("Note {at}"), "x".to_owned())).collect();
        form.extend(
            [("收款人", "甲公司"), ("Fee amount", " "), ("Amount", "4,200.00")]
                .map(|(name, value)| (name.into(), value.into())),
        );
        let action = HeldAction::default().around("Row 7".to_owned());
        assert_eq!(gist_of(&action.clone().form(form)), "Amount 4,200.00, 收款人 甲公司");
        assert_eq!(gist_of(&action), "Row 7");
    }
}
