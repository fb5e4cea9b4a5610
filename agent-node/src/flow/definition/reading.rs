//! Reads a flow's JSON into its tree. It goes on after a fault, so that all are told at once.

use super::faults::Faults;
use super::keys::{self, Key};
use super::tree::{BlockId, Each, Flow, Login, MAX_NESTING, MAX_STEPS, Node, Over, Work};
use crate::flow::expression::{Scope, text_from};
use agent_spi::ops::{ExtractList, ExtractTable, Params};
use agent_spi::{Call, Object, Result, did_you_mean};
use serde_json::{Value, json};

const DEFAULT_ROUNDS: u64 = 100;
const MAX_NAME_BYTES: usize = 200;

struct Reader<'a> {
    blocks: Vec<Vec<Node>>,
    inputs: Scope,
    steps: usize,
    depth: usize,
    faults: &'a mut Faults,
    library: Library<'a>,
    /// The stored flows whose steps are being read, and the login of the first that has one.
    calling: Vec<String>,
    called_login: Option<Login>,
}

/// Gives the stored flow of a name.
pub type Library<'a> = &'a mut dyn FnMut(&str) -> Result<Object>;

/// The flow that `written` is, with the `given` inputs over its defaults.
pub fn read<'a>(written: &Object, given: &Object, library: Library<'a>, faults: &'a mut Faults) -> Flow {
    let (blocks, inputs) = (Vec::new(), Scope::default());
    let mut reader =
        Reader { blocks, inputs, steps: 0, depth: 0, faults, library, calling: Vec::new(), called_login: None };
    let mut written = reader.known_keys("flow", written.clone(), keys::OF_FLOW);
    let mut inputs = reader.object("flow", &mut written, "inputs").unwrap_or_default();
    inputs.extend(given.clone().into_iter().filter(|(_, value)| !value.is_null()));
    reader.inputs = Scope::of(&inputs);
    reader.block("steps", written.shift_remove("steps"));
    let login = reader.object("flow", &mut written, "login").and_then(|login| reader.login(login));
    let name = reader.text("flow", &mut written, "name");
    let time_zone = reader.text("flow", &mut written, "timeZone");
    let name = name.map(|name| name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned());
    let deliver = reader.text("flow", &mut written, "deliver");
    let calls_for_repair = reader.choice("flow", &mut written, "onStuck", ["fail", "person"]).unwrap_or(false);
    Flow {
        name,
        time_zone,
        calls_for_repair,
        inputs,
        blocks: reader.blocks,
        login: login.or(reader.called_login),
        deliver,
    }
}

impl Reader<'_> {
    fn known_keys(&mut self, place: &str, mut written: Object, keys: &[Key]) -> Object {
        written.retain(|_, value| !value.is_null());
        for unknown in written.keys().filter(|name| keys.iter().all(|key| key.name != *name)) {
            let hint = did_you_mean(unknown, keys.iter().map(|key| key.name));
            self.faults.add(place, format!("unknown key {unknown:.80?}{hint}"));
        }
        for key in keys.iter().filter(|key| key.is_required && !written.contains_key(key.name)) {
            self.faults.add(place, format!("{:?} is missing. {}", key.name, key.about));
        }
        written
    }

    fn object(&mut self, place: &str, written: &mut Object, key: &str) -> Option<Object> {
        let Value::Object(object) = written.shift_remove(key)? else {
            self.faults.add(place, format!("{key} must be an object"));
            return None;
        };
        Some(object)
    }

    /// A key that shapes the flow, so that only inputs can stand in it.
    fn text(&mut self, place: &str, written: &mut Object, key: &str) -> Option<String> {
        let value = written.shift_remove(key).filter(|value| !value.is_null())?;
        text_from(&value, &self.inputs).inspect_err(|why| self.faults.add(place, format!("{key}: {why}"))).ok()
    }

    /// Whether the key is the second of two words.
    fn choice(&mut self, place: &str, written: &mut Object, key: &str, [no, yes]: [&str; 2]) -> Option<bool> {
        let word = self.text(place, written, key)?.to_lowercase();
        if word != no && word != yes {
            self.faults.add(place, format!("{key} must be {yes} or {no}"));
        }
        Some(word == yes)
    }

    fn login(&mut self, written: Object) -> Option<Login> {
        let mut written = self.known_keys("login", written, keys::OF_LOGIN);
        let steps = self.block("login.steps", written.shift_remove("steps"));
        Some(Login { when: written.shift_remove("when")?, steps })
    }

    fn block(&mut self, place: &str, written: Option<Value>) -> BlockId {
        let id = self.blocks.len();
        self.blocks.push(Vec::new());
        let steps = match written {
            None => return id,
            Some(Value::Array(steps)) if !steps.is_empty() || self.depth > 0 => steps,
            Some(_) => {
                self.faults.add(place, format!("it must be a list of 1 to {MAX_STEPS} steps"));
                return id;
            }
        };
        self.steps += steps.len();
        if self.steps > MAX_STEPS || self.depth > MAX_NESTING {
            self.faults.add(place, format!("a flow may have {MAX_STEPS} steps in all, nested {MAX_NESTING} deep"));
            return id;
        }
        self.depth += 1;
        for (at, step) in steps.into_iter().enumerate() {
            let node = self.node(format!("{place}[{at}]"), step);
            self.blocks[id].push(node);
        }
        self.depth -= 1;
        id
    }

    fn node(&mut self, place: String, written: Value) -> Node {
        let mut node =
            Node { place, op: String::new(), name: None, optional: false, submits: None, work: Work::Faulty };
        let place = node.place.as_str();
        let Value::Object(mut body) = written else {
            self.faults.add(place, "a step must be an object");
            return node;
        };
        node.name = self.text(place, &mut body, "as");
        node.optional = self.choice(place, &mut body, "optional", ["false", "true"]).unwrap_or(false);
        node.submits = self.choice(place, &mut body, "submits", ["false", "true"]);
        let timeout_ms = body.shift_remove("timeoutMs").filter(|value| !value.is_null());
        let call = match Call::flatten(body) {
            Ok(call) => call,
            Err(error) => {
                self.faults.add_error(place, error);
                return node;
            }
        };
        node.work = match keys::STEERING.iter().find(|(op, _)| *op == call.op) {
            None => Work::Op { params: call.params, timeout_ms },
            Some((op, keys)) => {
                if timeout_ms.is_some() || node.submits.is_some() {
                    self.faults.add(place, format!("timeoutMs and submits belong to an op, and not to {op}"));
                }
                let written = self.known_keys(place, call.params, keys);
                self.steering(place, op, written)
            }
        };
        node.op = call.op;
        node
    }

    /// What is missing has been told, and something harmless stands in for it, so that the steps inside are checked too.
    fn steering(&mut self, place: &str, op: &str, mut written: Object) -> Work {
        if op == "flow" {
            return self.call(place, written).unwrap_or(Work::Faulty);
        }
        let steps = self.block(&format!("{place}.steps"), written.shift_remove("steps"));
        let mut take = |key: &str| written.shift_remove(key);
        match op {
            "if" => {
                let otherwise = self.block(&format!("{place}.else"), take("else"));
                Work::If { when: take("when").unwrap_or(json!(true)), steps, otherwise }
            }
            "repeat" => {
                let max = take("max").unwrap_or(json!(DEFAULT_ROUNDS));
                Work::Repeat { steps, until: take("until").unwrap_or(json!(true)), max }
            }
            "expect" => {
                let that = take("that").unwrap_or(json!(true));
                Work::Expect { that, refused: take("refused"), message: take("message") }
            }
            _ => Work::Each(Box::new(self.each(place, steps, written))),
        }
    }

    fn call(&mut self, place: &str, mut written: Object) -> Option<Work> {
        let inputs = self.object(place, &mut written, "inputs").unwrap_or_default();
        let name = self.text(place, &mut written, "name")?;
        if self.calling.contains(&name) {
            self.faults.add(place, format!("the flow {name:?} would run itself"));
            return None;
        }
        let mut called = (self.library)(&name).map_err(|error| self.faults.add_error(place, error)).ok()?;
        if called.contains_key("deliver") {
            self.faults.warn(place, "the called flow's deliver does not count here; only its caller's does");
        }
        let defaults = self.object(place, &mut called, "inputs").unwrap_or_default();
        let mut known = defaults.clone();
        known.extend(
            inputs.iter().filter_map(|(name, value)| Some((name.clone(), text_from(value, &self.inputs).ok()?.into()))),
        );
        let own_inputs = std::mem::replace(&mut self.inputs, Scope::of(&known));
        self.calling.push(name);
        let steps = self.block(&format!("{place}.steps"), called.shift_remove("steps"));
        if self.called_login.is_none() {
            self.called_login = self.object(place, &mut called, "login").and_then(|login| self.login(login));
        }
        self.calling.pop();
        self.inputs = own_inputs;
        Some(Work::Call { steps, inputs, defaults })
    }

    fn each(&mut self, place: &str, steps: BlockId, mut written: Object) -> Each {
        if written.contains_key("in") == written.contains_key("rowsOf") {
            self.faults.add(place, "give exactly one of in and rowsOf");
        }
        let over = match self.object(place, &mut written, "rowsOf") {
            Some(params) => self.rows(place, params),
            None => Over::List(written.shift_remove("in").unwrap_or(json!([]))),
        };
        Each {
            over,
            steps,
            item: self.text(place, &mut written, "item").unwrap_or("item".into()),
            key: written.shift_remove("key"),
            collect: self.object(place, &mut written, "collect").unwrap_or_default(),
            continues: self.choice(place, &mut written, "onError", ["stop", "continue"]).unwrap_or(false),
            once: written.shift_remove("once"),
            parallel: written.shift_remove("parallel").unwrap_or(json!(1)),
            file: written.into_iter().filter(|(key, _)| key == "format" || key == "fileName").collect(),
        }
    }

    fn rows(&mut self, place: &str, mut params: Object) -> Over {
        let mut op = self.text(place, &mut params, "op");
        if op.take_if(|op| op != ExtractTable::NAME && op != ExtractList::NAME).is_some() {
            self.faults.add(place, "rowsOf.op must be extract.table or extract.list");
        }
        let by_fields = params.contains_key("fields").then(|| ExtractList::NAME.to_owned());
        Over::Rows { op: op.or(by_fields), params }
    }
}
