//! Reads which module of a crate names which other, from its source.

use crate::harness::repository;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

/// A module's names from its crate's root, such as `["ops", "page", "act"]`.
pub type Module = Vec<String>;

/// The text of each module of a crate.
pub fn sources(package: &str) -> BTreeMap<Module, String> {
    let mut all = BTreeMap::new();
    read_folder(&repository(package).join("src"), &[], &mut all);
    all
}

fn read_folder(folder: &Path, module: &[String], all: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let child = [module, std::slice::from_ref(&name)].concat();
        if path.is_dir() {
            read_folder(&path, &child, all);
        } else if path.extension().is_some_and(|kind| kind == "rs") {
            let is_the_folders_own = name == "mod" || name == "lib";
            all.insert(if is_the_folders_own { module.to_vec() } else { child }, fs::read_to_string(path).unwrap());
        }
    }
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

fn is_punctuation(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

/// The paths that begin at the first token, each after `start`: two for `a::{b, c::d}`.
fn paths_at(tokens: &[TokenTree], start: &[String]) -> Vec<Module> {
    match tokens.first() {
        Some(TokenTree::Ident(name)) => {
            let path = [start, &[name.to_string()]].concat();
            let goes_on = is_punctuation(tokens.get(1), ':') && is_punctuation(tokens.get(2), ':');
            if goes_on { paths_at(&tokens[3..], &path) } else { vec![path] }
        }
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<_> = group.stream().into_iter().collect();
            let branches = inner.split(|token| is_punctuation(Some(token), ','));
            branches.filter(|branch| !branch.is_empty()).flat_map(|branch| paths_at(branch, start)).collect()
        }
        _ => vec![start.to_vec()],
    }
}

fn absolute(path: &[String], module: &[String]) -> Module {
    let mut whole = module.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            _ => whole.push(name.clone()),
        }
    }
    whole
}

/// Every path that `tokens` use, or write out from `crate` or `super`, also inside macros.
fn named_paths(tokens: TokenStream, module: &[String], found: &mut Vec<Module>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let before = |count: usize| tokens.get(at.wrapping_sub(count));
        let is_rooted = (is_word(Some(token), "crate") || is_word(Some(token), "super"))
            && is_punctuation(tokens.get(at + 1), ':')
            && !is_word(before(1), "in")
            && !is_word(before(3), "super");
        if is_rooted || is_word(before(1), "use") {
            found.extend(paths_at(&tokens[at..], &[]).iter().map(|path| absolute(path, module)));
        } else if let TokenTree::Group(group) = token {
            let inline_module = before(1).filter(|_| is_word(before(2), "mod")).map(ToString::to_string);
            named_paths(group.stream(), &[module, inline_module.as_slice()].concat(), found);
        }
    }
}

/// The module that defines what `path` names, through any re-exports.
fn home_of(path: &[String], named: &BTreeMap<Module, Vec<Module>>) -> Module {
    let depth = (0..=path.len()).rev().find(|depth| named.contains_key(&path[..*depth])).unwrap();
    let module = &path[..depth];
    let is_from_a_child = |other: &&Module| other.len() > depth + 1 && named.contains_key(&other[..=depth]);
    let mut exports = named[module].iter().filter(|other| other.starts_with(module)).filter(is_from_a_child);
    match exports.find(|other| other.last() == path.get(depth)) {
        Some(exported) => home_of(exported, named),
        None => module.to_vec(),
    }
}

/// Each module, with each other one that it names.
pub fn imports(sources: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let mut named = BTreeMap::new();
    for (module, source) in sources {
        named_paths(source.parse().unwrap(), module, named.entry(module.clone()).or_default());
    }
    let mut imports = BTreeSet::new();
    for (module, paths) in &named {
        imports
            .extend(paths.iter().map(|path| (module.clone(), home_of(path, &named))).filter(|(from, to)| from != to));
    }
    imports
}

/// The imports that lie on a circle. One from a folder to another counts for those two folders as wholes.
pub fn circles(imports: &BTreeSet<(Module, Module)>) -> Vec<String> {
    let mut left = BTreeMap::new();
    for (from, to) in imports {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let sibling = |module: &Module| {
            let own_file = "mod".to_owned();
            [&module[..shared], std::slice::from_ref(module.get(shared).unwrap_or(&own_file))].concat()
        };
        left.insert((sibling(from), sibling(to)), format!("{} uses {}", from.join("::"), to.join("::")));
    }
    loop {
        let pairs: Vec<_> = left.keys().cloned().collect();
        let imports_more = |module: &Module| pairs.iter().any(|(from, _)| from == module);
        let is_imported = |module: &Module| pairs.iter().any(|(_, to)| to == module);
        left.retain(|(from, to), _| is_imported(from) && imports_more(to));
        if left.len() == pairs.len() {
            return left.into_values().collect();
        }
    }
}

#[test]
fn a_circle_is_found_through_a_folder_a_re_export_and_a_macro() {
    let files = [
        ("", "mod a; mod b; mod c;"),
        ("a", "mod x; mod y; pub use x::X;"),
        ("a/x", "pub struct X; #[cfg(test)] mod tests { use super::*; }"),
        ("a/y", "fn f() { println!(\"{}\", crate::b::B) }"),
        ("b", "use crate::{a::X, c};"),
        ("c", ""),
    ];
    let module = |path: &str| path.split_terminator('/').map(String::from).collect();
    let sources = files.iter().map(|(path, source)| (module(path), source.to_string())).collect();
    assert_eq!(circles(&imports(&sources)), ["a::y uses b", "b uses a::x"]);
}
