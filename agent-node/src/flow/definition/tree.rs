//! The steps of a flow, with their `${…}` not yet filled.

use crate::flow::expression::{Scope, dates_from};
use crate::ops::{Kind, spec};
use agent_spi::Object;
use agent_spi::ops::{self, Params};
use jiff::civil::Date;
use serde_json::Value;

pub const MAX_STEPS: usize = 500;
pub const MAX_NESTING: usize = 5;
pub const MAX_ITEMS: usize = 100_000;
pub const MAX_ROUNDS: u64 = 10_000;
pub const MAX_PARALLEL: u64 = 16;

/// A list of steps, by its number in [`Flow::blocks`].
pub type BlockId = usize;

/// The flow's own steps.
pub const TOP: BlockId = 0;

#[derive(Default)]
pub struct Flow {
    pub name: Option<String>,
    pub time_zone: Option<String>,
    /// Those that were given, over the flow's defaults. One that is `null` has no value yet.
    pub inputs: Object,
    pub blocks: Vec<Vec<Node>>,
    pub login: Option<Login>,
    /// The `[deliver]` folder that its files go to.
    pub deliver: Option<String>,
    /// `onStuck: "person"`.
    pub calls_for_repair: bool,
}

pub struct Login {
    pub when: Value,
    pub steps: BlockId,
}

pub struct Node {
    /// Such as `steps[2].steps[0]`.
    pub place: String,
    pub op: String,
    /// Its `as`.
    pub name: Option<String>,
    pub optional: bool,
    pub submits: Option<bool>,
    pub work: Work,
}

pub enum Work {
    Op {
        params: Object,
        timeout_ms: Option<Value>,
    },
    If {
        when: Value,
        steps: BlockId,
        otherwise: BlockId,
    },
    Repeat {
        steps: BlockId,
        until: Value,
        max: Value,
    },
    Expect {
        that: Value,
        refused: Option<Value>,
        message: Option<Value>,
    },
    Each(Box<Each>),
    /// The steps of a stored flow, with the `inputs` that this step gives over its `defaults`.
    Call {
        steps: BlockId,
        inputs: Object,
        defaults: Object,
    },
    /// It could not be read, so the flow never runs.
    Faulty,
}

pub struct Each {
    pub over: Over,
    /// The name of the item.
    pub item: String,
    pub key: Option<Value>,
    pub steps: BlockId,
    pub collect: Object,
    /// `onError: "continue"`.
    pub continues: bool,
    pub once: Option<Value>,
    pub parallel: Value,
    /// The `format` and `fileName` of its report, as `table.write` takes them.
    pub file: Object,
}

pub enum Over {
    List(Value),
    /// `op` is missing where the flow leaves it open whether these are a table's rows or a list's.
    Rows {
        op: Option<String>,
        params: Object,
    },
}

/// The steps that a query is made of.
const QUERYING: [&str; 10] =
    ["open", "navigate", "click", "fill", "select", "check", "press", "hover", "wait", "expect"];

impl Node {
    pub fn is_open(&self) -> bool {
        self.op == ops::Open::NAME
    }

    pub fn is_action(&self) -> bool {
        spec(&self.op).is_some_and(|spec| spec.kind == Kind::Action)
    }

    /// Whether it surely leaves nothing of the page before it.
    pub fn loads_a_document(&self) -> bool {
        let Work::Op { params, .. } = &self.work else { return false };
        let url = params.get("url").and_then(Value::as_str);
        self.op == ops::Navigate::NAME && url.is_some_and(|url| !url.contains('#'))
    }

    pub fn each(&self) -> Option<&Each> {
        if let Work::Each(each) = &self.work { Some(each) } else { None }
    }

    fn is_loop(&self, each: &Each) -> bool {
        self.each().is_some_and(|own| own.steps == each.steps)
    }

    pub fn blocks(&self) -> Vec<BlockId> {
        match &self.work {
            Work::If { steps, otherwise, .. } => vec![*steps, *otherwise],
            Work::Repeat { steps, .. } | Work::Call { steps, .. } => vec![*steps],
            Work::Each(each) => vec![each.steps],
            _ => Vec::new(),
        }
    }

    /// Everything of its own in which `${…}` is filled, each under its key.
    pub fn templates(&self) -> Object {
        let present = |pairs: Vec<(&str, Option<&Value>)>| -> Object {
            pairs.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.clone()))).collect()
        };
        match &self.work {
            Work::Op { params, timeout_ms } => {
                params.clone().into_iter().chain(present(vec![("timeoutMs", timeout_ms.as_ref())])).collect()
            }
            Work::If { when, .. } => present(vec![("when", Some(when))]),
            Work::Repeat { until, max, .. } => present(vec![("until", Some(until)), ("max", Some(max))]),
            Work::Expect { that, refused, message } => {
                present(vec![("that", Some(that)), ("refused", refused.as_ref()), ("message", message.as_ref())])
            }
            Work::Each(each) => {
                let over = match &each.over {
                    Over::List(list) => ("in", list.clone()),
                    Over::Rows { params, .. } => ("rowsOf", params.clone().into()),
                };
                let mut all = present(vec![
                    (over.0, Some(&over.1)),
                    ("key", each.key.as_ref()),
                    ("once", each.once.as_ref()),
                    ("parallel", Some(&each.parallel)),
                    ("collect", Some(&each.collect.clone().into())),
                ]);
                all.extend(each.file.clone());
                all
            }
            Work::Call { inputs, .. } => inputs.clone(),
            Work::Faulty => Object::new(),
        }
    }
}

impl Flow {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.blocks.iter().flatten()
    }

    /// The steps of a block, and all those inside them.
    pub fn nodes_in(&self, block: BlockId) -> Vec<&Node> {
        let mut found = Vec::new();
        for node in &self.blocks[block] {
            found.push(node);
            found.extend(node.blocks().into_iter().flat_map(|inner| self.nodes_in(inner)));
        }
        found
    }

    /// Whether each item of a loop has a session of its own.
    pub fn opens_for_each(&self, each: &Each) -> bool {
        self.blocks[each.steps].first().is_some_and(Node::is_open)
    }

    /// With a ledger, and no step that says it submits, an item's first action counts as one.
    pub fn first_action_submits(&self, each: &Each) -> bool {
        each.once.is_some() && !self.submits_in(each.steps)
    }

    pub fn submits_in(&self, block: BlockId) -> bool {
        self.nodes_in(block).iter().any(|node| node.submits == Some(true))
    }

    /// Whether a loop among the steps of `block` sends nothing itself, and a step after it does.
    pub fn only_prepares(&self, block: BlockId, each: &Each) -> bool {
        let keeps_its_work = each.once.is_some() || self.opens_for_each(each) || self.submits_in(each.steps);
        let mut later = self.nodes_in(block).into_iter().skip_while(|node| !node.is_loop(each));
        !keeps_its_work && later.any(|node| node.submits == Some(true))
    }

    /// Whether this is one of the flow's own steps, and those before it load a page and do no more than query it.
    pub fn only_queries_before(&self, each: &Each) -> bool {
        let Some(at) = self.blocks[TOP].iter().position(|node| node.is_loop(each)) else { return false };
        let before = &self.blocks[TOP][..at];
        let only_queries = |node: &Node| QUERYING.contains(&node.op.as_str()) && node.submits != Some(true);
        before.first().is_some_and(|first| first.is_open() || first.loads_a_document())
            && before.iter().all(only_queries)
    }

    /// The names that are known before the first step.
    pub fn fixed_names(&self, today: Date) -> Scope {
        dates_from(today).under(&Scope::of(&self.inputs))
    }
}
