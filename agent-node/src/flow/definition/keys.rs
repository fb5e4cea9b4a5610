//! The keys of a flow and of the steps that steer, for reading a flow and for its JSON Schema.

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Text,
    Number,
    Boolean,
    Object,
    List,
    Steps,
    Condition,
    Login,
    Word(&'static [&'static str]),
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    pub about: &'static str,
}

const fn needs(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, is_required: true, about }
}

const fn takes(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, is_required: false, about }
}

pub const OF_FLOW: &[Key] = &[
    needs("steps", Shape::Steps, "What the flow does."),
    takes("name", Shape::Text, "What runs lists it under."),
    takes("description", Shape::Text, "For its reader."),
    takes("inputs", Shape::Object, "The defaults of its inputs."),
    takes("timeZone", Shape::Text, "The zone of its dates, such as Asia/Shanghai; by default the node's."),
    takes("login", Shape::Login, "What to do whenever the site asks for a login."),
    takes(
        "onStuck",
        Shape::Word(&["fail", "person"]),
        "What follows a step that cannot find its element; default fail.",
    ),
    takes("deliver", Shape::Text, "The [deliver] folder that a completed run's files are copied to."),
    takes("$schema", Shape::Text, "For an editor."),
];

pub const OF_LOGIN: &[Key] = &[
    needs("when", Shape::Condition, "What the page is like when it wants a login."),
    needs("steps", Shape::Steps, "They log in."),
];

pub const OF_ANY_STEP: &[Key] = &[
    takes("as", Shape::Text, "Keeps the step's result under this name."),
    takes("optional", Shape::Boolean, "Its failure is a warning, and the run goes on."),
];

pub const OF_AN_OP: &[Key] = &[
    takes("timeoutMs", Shape::Number, "How long the step may take."),
    takes("submits", Shape::Boolean, "It changes something at the site, so it must never be done twice."),
];

pub const STEERING: &[(&str, &[Key])] =
    &[("if", OF_IF), ("repeat", OF_REPEAT), ("expect", OF_EXPECT), ("each", OF_EACH), ("flow", OF_CALL)];

const OF_IF: &[Key] = &[
    needs("when", Shape::Condition, "It picks the steps."),
    needs("steps", Shape::Steps, "Done if it holds."),
    takes("else", Shape::Steps, "Done if it does not."),
];

const OF_REPEAT: &[Key] = &[
    needs("steps", Shape::Steps, "Done at least once."),
    needs("until", Shape::Condition, "Looked at after each round."),
    takes("max", Shape::Number, "The most rounds, after which it fails; default 100."),
];

const OF_EXPECT: &[Key] = &[
    needs("that", Shape::Condition, "The step fails unless it holds."),
    takes("message", Shape::Text, "What the error then says."),
    takes("refused", Shape::Condition, "If this holds instead, the site has refused what was last submitted."),
];

const OF_CALL: &[Key] = &[
    needs("name", Shape::Text, "The stored flow whose steps are done in this session."),
    takes("inputs", Shape::Object, "Its inputs."),
];

const OF_EACH: &[Key] = &[
    takes("in", Shape::List, "The items."),
    takes("rowsOf", Shape::Object, "In place of in: the parameters of extract.table or extract.list."),
    takes("item", Shape::Text, "The item's name in the steps; default item."),
    takes("key", Shape::Text, "What tells an item from the others, in this run and in later ones."),
    needs("steps", Shape::Steps, "Done for each item. If the first is open, each has a session of its own."),
    takes("collect", Shape::Object, "For each heading, what an item's line holds."),
    takes("onError", Shape::Word(&["stop", "continue"]), "What follows an item that fails; default stop."),
    takes("once", Shape::Text, "The ledger by which a key is done only once, over all runs."),
    takes("parallel", Shape::Number, "How many items with sessions of their own run at once; default 1."),
    takes("format", Shape::Word(&["csv", "xlsx", "json"]), "The format of the file of lines; default csv."),
    takes("fileName", Shape::Text, "That file's name, less its ending; by default the step's as."),
];
