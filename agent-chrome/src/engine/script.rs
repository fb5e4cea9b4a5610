//! The page engine's source.

macro_rules! page_scripts {
    ($($file:literal)*) => { concat!("globalThis.agentNode ? agentNode.begin() : (() => {\"use strict\";\n", $(include_str!(concat!("../../../agent-node/src/chrome/page/", $file, ".js")),)* "})()") };
}

/// Installs the engine as `agentNode`, or tells the one that is there that its document has begun.
pub const SCRIPT: &str = page_scripts!("tree" "names" "secrets" "refs" "find" "aim" "fields" "reach" "options" "read" "grid" "pager" "tables" "api");
