//! What a flow will use, as far as its inputs say.

use super::tree::{Flow, Node, Over, TOP, Work};
use crate::flow::expression::{Scope, evaluate, items_of, text_from, uses_in};
use std::collections::BTreeSet;

/// The profile that its first session opens.
pub fn profile_of(flow: &Flow, fixed: &Scope) -> Option<String> {
    let mut scope = fixed.clone();
    for node in flow.nodes_in(TOP) {
        match &node.work {
            Work::Op { params, .. } if node.is_open() => return text_from(params.get("profile")?, &scope).ok(),
            Work::Each(each) if let Over::List(list) = &each.over => {
                let first = evaluate(list, &scope).and_then(|list| items_of(&list)).ok().and_then(|mut all| all.next());
                scope.set_data(&each.item, first.unwrap_or_default());
            }
            _ => {}
        }
    }
    None
}

pub fn ledgers_of(flow: &Flow, fixed: &Scope) -> Vec<String> {
    let written = flow.nodes().filter_map(Node::each).filter_map(|each| each.once.as_ref());
    written.filter_map(|name| text_from(name, fixed).ok()).collect()
}

/// The names that its expressions use. `inputs` has those that may be no expression.
pub fn input_names(flow: &Flow, inputs: &Scope) -> BTreeSet<String> {
    let templates = flow.nodes().map(|node| node.templates().into());
    let all = templates.chain(flow.login.as_ref().map(|login| login.when.clone())).collect();
    uses_in(&all, inputs).0.into_iter().map(|used| used.name).collect()
}
