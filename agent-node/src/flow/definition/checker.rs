//! Finds every fault of a flow that can be known before its first step.

use super::faults::Faults;
use super::names::{Names, fields_of_items, fields_of_result};
use super::needs::names_used_by;
use super::samples::Sampled;
use super::tree::{BlockId, Each, Flow, MAX_ITEMS, MAX_PARALLEL, MAX_ROUNDS, Node, Over, TOP, Work};
use crate::flow::condition::{self, number_from};
use crate::flow::expression::{
    OF_EVERY_LINE, Scope, dates_from, evaluate, is_whole_placeholder, items_of, text_from, uses_in,
};
use crate::flow::step::{Step, invalid};
use crate::ops::{Op, spec};
use crate::policy::{Caller, Policy};
use crate::store::Holding;
use agent_spi::ops::{self, Params};
use agent_spi::{ErrorCode, Object, Result, did_you_mean};
use jiff::civil::Date;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const MAX_BYTES: usize = 4 << 20;

/// The run that a flow is checked for.
pub struct Purpose<'a> {
    pub policy: &'a Policy,
    pub caller: &'a Caller,
    pub today: Date,
    /// The session that it is given.
    pub session_id: Option<&'a str>,
    pub is_dry: bool,
    /// The inputs that a later run will be given.
    pub to_be_given: &'a BTreeSet<String>,
}

/// Where a step stands.
#[derive(Clone)]
struct Standing {
    names: Names,
    /// The names that `as` has given in this item, or at the top.
    kept: BTreeSet<String>,
    has_session: bool,
    is_in_login: bool,
    /// Where the block is a stored flow's own, an `open` in a session that is there only loads its page.
    is_called: bool,
}

struct Checker<'a> {
    flow: &'a Flow,
    purpose: &'a Purpose<'a>,
    faults: &'a mut Faults,
    bytes: usize,
}

pub fn check(flow: &Flow, purpose: &Purpose<'_>, faults: &mut Faults) {
    let mut names = Names::new(flow.fixed_names(purpose.today));
    for name in purpose.to_be_given {
        names.add(name, None);
    }
    let has_session = purpose.session_id.is_some();
    let mut standing = Standing { names, kept: BTreeSet::new(), has_session, is_in_login: false, is_called: false };
    let mut checker = Checker { flow, purpose, faults, bytes: 0 };
    checker.login(&standing);
    checker.block(TOP, &mut standing);

    let folders = &purpose.policy.rules().deliver;
    if let Some(name) = flow.deliver.as_ref().filter(|name| !folders.contains_key(*name)) {
        faults.add(
            "flow",
            format!(
                "deliver: the node's settings have no [deliver.{name:.80}]{}",
                did_you_mean(name, folders.keys().map(String::as_str))
            ),
        );
    }
    let is_marked = |node: &Node| node.submits == Some(true) || node.each().is_some_and(|each| each.once.is_some());
    if purpose.is_dry && !flow.nodes().any(is_marked) {
        faults.add("flow", "no step says submits, so a dry run would do all that a real one does");
    }
}

impl Checker<'_> {
    fn tell(&mut self, place: &str, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.faults.add_error(place, error);
        }
    }

    /// A login may come within any item, and may use its names.
    fn login(&mut self, top: &Standing) {
        let Some(login) = &self.flow.login else { return };
        let mut standing = Standing { has_session: true, is_in_login: true, ..top.clone() };
        for node in self.flow.nodes_in(TOP) {
            let of_call =
                if let Work::Call { inputs, defaults, .. } = &node.work { vec![inputs, defaults] } else { Vec::new() };
            for name in node
                .name
                .iter()
                .chain(node.each().map(|each| &each.item))
                .chain(of_call.into_iter().flat_map(Object::keys))
            {
                standing.names.add(name, None);
            }
        }
        if !login.when.is_object() {
            self.faults.add("login", "when must be a target or {url}");
        }
        self.condition("login", "when", &login.when, &standing);
        self.block(login.steps, &mut standing);
    }

    fn block(&mut self, block: BlockId, standing: &mut Standing) {
        let nodes = &self.flow.blocks[block];
        for (at, node) in nodes.iter().enumerate() {
            let is_items_first = at == 0 && self.flow.nodes().filter_map(Node::each).any(|each| each.steps == block);
            let may_open = is_items_first || standing.is_called || (block == TOP && !standing.has_session);
            if node.is_open() && (!may_open || node.optional) {
                let message = "open is only the first step on a page, of an item or of a run with no sessionId, and is not optional";
                self.faults.add(&node.place, message);
            }
            standing.has_session |= node.is_open();
            self.node(node, standing);
            self.keep_name(node, standing);
            if node.submits == Some(true) && block != TOP && at + 1 == nodes.len() && !self.has_check_after(node) {
                self.faults.warn(&node.place, "no expect follows it, so what the site refuses would count as done");
            }
        }
    }

    fn has_check_after(&self, submit: &Node) -> bool {
        let mut later = self.flow.nodes_in(TOP).into_iter().skip_while(|node| node.place != submit.place);
        submit.op == ops::Download::NAME || later.any(|node| node.op == "expect")
    }

    fn keep_name(&mut self, node: &Node, standing: &mut Standing) {
        let Some(name) = &node.name else { return };
        if !standing.kept.insert(name.clone()) {
            self.faults.add(&node.place, format!("as: an earlier step is named {name:.80?} too"));
        }
        if self.flow.inputs.get(name).is_none_or(Value::is_null) {
            standing.names.add(name, fields_of_result(node));
        }
    }

    fn expressions(&mut self, place: &str, key: &str, value: &Value, standing: &Standing) {
        for fault in standing.names.faults_in(value) {
            self.faults.add(place, format!("{key}: {fault}"));
        }
    }

    fn node(&mut self, node: &Node, standing: &mut Standing) {
        let place = &node.place;
        match &node.work {
            Work::Op { params, timeout_ms } => self.op(place, &node.op, params, timeout_ms.as_ref(), standing),
            Work::If { when, steps, otherwise } => {
                self.condition(place, "when", when, standing);
                standing.names.add_guarded_by(when);
                let mut other = standing.clone();
                self.block(*steps, standing);
                self.block(*otherwise, &mut other);
                standing.names.add_all(other.names);
                standing.kept.extend(other.kept);
            }
            Work::Repeat { steps, until, max } => {
                self.number(place, "max", max, MAX_ROUNDS, standing);
                self.block(*steps, standing);
                self.condition(place, "until", until, standing);
            }
            Work::Expect { that, refused, message } => {
                self.condition(place, "that", that, standing);
                if let Some(refused) = refused {
                    self.condition(place, "refused", refused, standing);
                    if !that.is_object() || !refused.is_object() {
                        self.faults.add(place, "with refused, both it and that must be a target or {url}");
                    }
                }
                self.expressions(place, "message", message.as_ref().unwrap_or(&Value::Null), standing);
            }
            Work::Each(_) if standing.is_in_login => self.faults.add(place, "a login has no each"),
            Work::Each(each) => self.each(place, each, standing),
            Work::Call { steps, inputs, defaults } => self.call(place, *steps, inputs, defaults, standing),
            Work::Faulty => {}
        }
        if standing.is_in_login && node.submits == Some(true) {
            self.faults.add(place, "a login's steps may be done again, so none of them submits");
        }
    }

    /// A stored flow sees its own inputs, and none of its caller's names.
    fn call(&mut self, place: &str, steps: BlockId, inputs: &Object, defaults: &Object, standing: &mut Standing) {
        self.expressions(place, "inputs", &inputs.clone().into(), standing);
        let mut names = Names::new(dates_from(self.purpose.today).under(&Scope::of(defaults)));
        let taken = names_used_by(self.flow.nodes_in(steps), &Scope::of(inputs));
        for name in inputs.keys() {
            names.add(name, None);
            if !taken.contains(name) && !defaults.contains_key(name) {
                self.faults.add(
                    place,
                    format!(
                        "inputs: that flow takes no {name:.80?}{}",
                        did_you_mean(name, defaults.keys().map(String::as_str))
                    ),
                );
            }
        }
        let mut inside = Standing { names, kept: BTreeSet::new(), is_called: true, ..standing.clone() };
        self.block(steps, &mut inside);
        standing.has_session = inside.has_session;
    }

    fn need_session(&mut self, place: &str, op: &str, standing: &mut Standing) {
        if !standing.has_session {
            self.faults.add(place, format!("{op} needs a page: a run with no sessionId must begin with open"));
            // Once is enough.
            standing.has_session = true;
        }
    }

    fn sampled(&mut self, place: &str, params: &Object, schema: &Value, standing: &Standing) -> Sampled {
        for (key, value) in params {
            self.expressions(place, key, value, standing);
        }
        let sampled = Sampled::new(params, schema, &standing.names);
        for fault in &sampled.faults {
            self.faults.add(place, fault);
        }
        sampled
    }

    fn op(&mut self, place: &str, op: &str, params: &Object, timeout_ms: Option<&Value>, standing: &mut Standing) {
        if let Some(timeout_ms) = timeout_ms {
            self.number(place, "timeoutMs", timeout_ms, Step::MAX_TIMEOUT_MS, standing);
        }
        let schema = spec(op).map_or(&Value::Null, |spec| (spec.schema)());
        let sampled = self.sampled(place, params, schema, standing);
        let outcome = self.check_call(op, &sampled);
        self.tell(place, outcome);
        if spec(op).is_some_and(|spec| spec.needs_session()) {
            self.need_session(place, op, standing);
        }
    }

    fn check_call(&mut self, op: &str, sampled: &Sampled) -> Result<()> {
        let Purpose { policy, caller, session_id, .. } = self.purpose;
        let params = &sampled.params;
        if op == ops::HumanResume::NAME || spec(op).is_some_and(|spec| spec.is_on_runs()) {
            return Err(invalid(format!("{op} is never a step")));
        }
        if params.get("sessionId").is_some_and(|own| session_id.is_none_or(|id| own != id)) {
            return Err(invalid("a step works in its run's session, and takes no other sessionId"));
        }
        match Op::parse(&Step::new(op, params.clone())?.in_session("")) {
            Err(error) if error.code == ErrorCode::UnknownOp || sampled.is_sure(&error.message) => return Err(error),
            _ if params.contains_key("fleet") => return Err(invalid("a step cannot list the fleet")),
            _ => {}
        }
        let was_within_limit = self.bytes <= MAX_BYTES;
        self.bytes += if op == ops::WriteTable::NAME { 0 } else { json!(params).to_string().len() };
        if was_within_limit && self.bytes > MAX_BYTES {
            return Err(ErrorCode::TooLarge.because("with its inputs the flow has more than 4 MiB"));
        }
        if op == ops::Close::NAME { Ok(()) } else { policy.allows(caller, op) }
    }

    fn number(&mut self, place: &str, key: &str, value: &Value, most: u64, standing: &Standing) {
        self.expressions(place, key, value, standing);
        if standing.names.can_fill(value) {
            self.tell(place, number_from(key, value, most, standing.names.fixed()).map(drop));
        }
    }

    fn condition(&mut self, place: &str, key: &str, condition: &Value, standing: &Standing) {
        match condition {
            Value::Object(params) => {
                let sampled = self.sampled(place, params, ops::Wait::schema(), standing);
                match condition::on_page(sampled.params.clone()) {
                    Err(error) if sampled.is_sure(&error.message) => {
                        self.faults.add(place, format!("{key}: {}", error.message))
                    }
                    _ => self.tell(place, self.purpose.policy.allows(self.purpose.caller, ops::Wait::NAME)),
                }
                self.need_session(place, key, &mut standing.clone());
            }
            Value::Bool(_) => {}
            Value::String(text) if is_whole_placeholder(text, standing.names.fixed()) => {
                self.expressions(place, key, condition, standing);
            }
            _ => self.faults.add(place, format!("{key} must be a target, {{url}}, or one whole ${{expression}}")),
        }
    }

    fn each(&mut self, place: &str, each: &Each, standing: &mut Standing) {
        let mut inside = Standing { kept: BTreeSet::new(), ..standing.clone() };
        match &each.over {
            Over::List(list) => self.list(place, list, each, &mut inside),
            Over::Rows { op, params } => {
                self.op(place, op.as_deref().unwrap_or(ops::ExtractTable::NAME), params, None, standing);
                inside.names.add(&each.item, None);
                inside.has_session = true;
                if each.key.is_none() {
                    self.faults.add(place, "rowsOf needs key, by which a row is found again");
                }
            }
        }
        if self.flow.inputs.contains_key(&each.item) {
            self.faults.add(place, format!("item: an input is named {:.80?} too", each.item));
        }
        self.expressions(place, "key", each.key.as_ref().unwrap_or(&Value::Null), &inside);
        self.loop_settings(place, each, standing);
        self.identity_of_items(place, each);
        self.block(each.steps, &mut inside);
        self.expressions(place, "collect", &each.collect.clone().into(), &inside);
        for heading in each.collect.keys().filter(|heading| OF_EVERY_LINE.contains(&heading.as_str())) {
            self.faults.add(place, format!("collect: every line has {heading:?} already; choose another heading"));
        }
    }

    /// What is read from a page may change, or move to another round, and would then be submitted as a new item.
    fn identity_of_items(&mut self, place: &str, each: &Each) {
        let flow = self.flow;
        let is_kept = |name: &String| flow.nodes().any(|node| node.name.as_ref() == Some(name));
        let is_from_page = match &each.over {
            Over::List(list) => uses_in(list, &Scope::default()).0.iter().any(|used| is_kept(&used.name)),
            Over::Rows { .. } => true,
        };
        if !is_from_page || each.once.is_some() || !flow.submits_in(each.steps) {
            return;
        }
        let repeats_it = |node: &Node| match node.work {
            Work::Repeat { steps, .. } => flow.nodes_in(steps).iter().any(|inner| inner.place == place),
            _ => false,
        };
        if flow.nodes().any(repeats_it) {
            self.faults.add(place, "it submits what it has read, inside a repeat, so it needs key and once");
        } else if each.key.is_none() && matches!(each.over, Over::List(_)) {
            self.faults.add(place, "it submits what it has read, so it needs key, by which a retry knows each item");
        }
    }

    fn list(&mut self, place: &str, list: &Value, each: &Each, inside: &mut Standing) {
        self.expressions(place, "in", list, inside);
        let mut fields = None;
        if inside.names.can_fill(list) && inside.names.faults_in(list).is_empty() {
            let counted = evaluate(list, inside.names.fixed()).and_then(|list| {
                fields = fields_of_items(&list);
                Ok(items_of(&list)?.take(MAX_ITEMS + 1).count())
            });
            match counted {
                Ok(..=MAX_ITEMS) => {}
                Ok(_) => self
                    .faults
                    .add_error(place, ErrorCode::TooLarge.because(format!("in: a loop may have {MAX_ITEMS} items"))),
                Err(why) => self.faults.add(place, format!("in: {why}")),
            }
        }
        inside.names.add(&each.item, fields);
    }

    fn loop_settings(&mut self, place: &str, each: &Each, standing: &Standing) {
        self.number(place, "parallel", &each.parallel, MAX_PARALLEL, standing);
        let is_parallel = text_from(&each.parallel, standing.names.fixed()).is_ok_and(|number| number != "1");
        if is_parallel && !self.flow.opens_for_each(each) {
            self.faults
                .add(place, "parallel needs steps that begin with open, so that each item has a session of its own");
        }
        if let Some(once) = &each.once {
            self.expressions(place, "once", once, standing);
            if let Ok(name) = text_from(once, standing.names.fixed()) {
                self.tell(place, Holding::ledger("", &name).map(drop));
            }
        }
        let mut sampled = self.sampled(place, &each.file, ops::WriteTable::schema(), standing);
        sampled.params.insert("records".into(), json!([]));
        self.tell(place, ops::WriteTable::parse(sampled.params).map(drop));
    }
}
