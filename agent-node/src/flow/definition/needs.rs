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

/// The names that some steps' expressions use. `inputs` has those that may be no expression.
pub fn names_used_by<'a>(nodes: impl IntoIterator<Item = &'a Node>, inputs: &Scope) -> BTreeSet<String> {
    let templates = nodes.into_iter().map(Node::templates).collect();
    uses_in(&templates, inputs).0.into_iter().map(|used| used.name).collect()
}

pub fn input_names(flow: &Flow, inputs: &Scope) -> BTreeSet<String> {
    let mut names = names_used_by(flow.nodes(), inputs);
    names.extend(flow.login.iter().flat_map(|login| uses_in(&login.when, inputs).0).map(|used| used.name));
    names
}

/// The names that nothing in the flow gives, so that each run must.
pub fn missing_inputs(flow: &Flow, fixed: &Scope) -> BTreeSet<String> {
    let is_called = |node: &&Node| {
        flow.nodes()
            .any(|call| matches!(call.work, Work::Call { .. }) && node.place.starts_with(&format!("{}.", call.place)))
    };
    let mut names = names_used_by(flow.nodes().filter(|node| !is_called(node)), fixed);
    for node in flow.nodes() {
        names.retain(|name| node.name.as_ref() != Some(name) && node.each().is_none_or(|each| each.item != *name));
    }
    names.retain(|name| fixed.get(name).is_none());
    names
}
