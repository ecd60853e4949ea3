//! Walks a script's syntax tree: lists, pipes, subshells, loops, assignments and redirections.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tree_sitter::{Node, Parser};

use super::Value;
use super::budget::Budget;
use super::disk::{Disk, TEMP};
use super::programs::{Call, DELETERS};
use crate::host::scope::Scope;

/// What Linux allows for one argument, so no longer command can run.
const MAX_SCRIPT_BYTES: usize = 128 * 1024;
const MAX_DEPTH: usize = 150;

/// What a subshell inherits, and cannot change for its parent.
#[derive(Clone, Default)]
pub(crate) struct Shell {
    /// `None` where it is not known.
    pub folder: Option<PathBuf>,
    pub variables: HashMap<Rc<str>, Rc<[Value]>>,
}

pub(crate) struct Reader<'a> {
    pub disk: Disk<'a>,
    pub shell: Shell,
    pub budget: &'a Budget,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(scope: &'a Scope, home: Option<&Path>, budget: &'a Budget) -> Self {
        let shell = Shell { folder: scope.working.clone().or_else(|| Some(TEMP.into())), ..Shell::default() };
        let mut reader = Self { disk: Disk::new(scope, budget), shell, budget, depth: 0 };
        let places = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, Path::new(TEMP)));
        for (name, path) in places.into_iter().chain(home.map(|home| ("HOME", home))) {
            reader.assign(name, vec![Value::Text(path.display().to_string())]);
        }
        reader
    }

    pub(crate) fn script(&mut self, script: &str) {
        if script.len() <= MAX_SCRIPT_BYTES && self.budget.parse(script).is_none() {
            return;
        }
        let mut parser = Parser::new();
        let is_ready =
            script.len() <= MAX_SCRIPT_BYTES && parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_ok();
        match is_ready.then(|| parser.parse(script, None)).flatten() {
            Some(tree) => drop(self.walk(tree.root_node(), script, &[])),
            None => self.disk.delete_unknown(script),
        }
    }

    pub(crate) fn variable(&self, name: &str) -> Option<Vec<Value>> {
        match name {
            "PWD" => Some(vec![Value::Text(self.shell.folder.as_ref()?.display().to_string())]),
            _ => self.shell.variables.get(name).and_then(|values| self.copy(values)),
        }
    }

    /// `None` if that is too much work.
    pub(crate) fn copy(&self, values: &[Value]) -> Option<Vec<Value>> {
        self.budget.copy(values).map(|()| values.to_vec())
    }

    pub(crate) fn assign(&mut self, name: &str, values: Vec<Value>) {
        self.shell.variables.insert(name.into(), values.into());
    }

    pub(crate) fn in_subshell<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.shell.clone();
        let result = work(self);
        self.shell = outer;
        result
    }

    /// Takes one step deeper, unless a limit is reached. Returns what `source` prints.
    pub(crate) fn descend(&mut self, source: &str, work: impl FnOnce(&mut Self) -> Vec<Value>) -> Vec<Value> {
        if self.budget.step(self.shell.variables.len()).is_none() {
            return Vec::new();
        }
        if self.depth >= MAX_DEPTH {
            self.disk.delete_unknown(source);
            return vec![Value::Unknown(source.into())];
        }
        self.depth += 1;
        let printed = work(self);
        self.depth -= 1;
        self.budget.copy(&printed).map(|()| printed).unwrap_or_default()
    }

    /// `input` is what the node reads. Returns what it prints.
    pub(crate) fn walk(&mut self, node: Node, script: &str, input: &[Value]) -> Vec<Value> {
        self.statement(node, script, input, &[])
    }

    /// The grammar hangs `redirects` on a whole list or pipeline, though they belong to its last command.
    fn statement(&mut self, node: Node, script: &str, input: &[Value], redirects: &[Node]) -> Vec<Value> {
        self.descend(source(node, script), |reader| match node.kind() {
            "redirected_statement" => {
                let body = node.child_by_field_name("body");
                let own = children(node).into_iter().filter(|&child| Some(child) != body);
                let redirects: Vec<_> = own.chain(redirects.iter().copied()).collect();
                match body {
                    Some(body) => reader.statement(body, script, input, &redirects),
                    None => reader.simple(node, script, input, &redirects),
                }
            }
            "list" | "pipeline" | "negated_command" => reader.chain(node, script, input, redirects),
            _ => reader.simple(node, script, input, redirects),
        })
    }

    fn chain(&mut self, node: Node, script: &str, input: &[Value], redirects: &[Node]) -> Vec<Value> {
        let links = children(node);
        let mut printed = self.copy(input).unwrap_or_default();
        for (index, &link) in links.iter().enumerate() {
            let redirects = if index + 1 == links.len() { redirects } else { &[] };
            printed = match node.kind() {
                "pipeline" => self.in_subshell(|reader| reader.statement(link, script, &printed, redirects)),
                _ => self.statement(link, script, input, redirects),
            };
        }
        if node.kind() == "pipeline" { printed } else { vec![Value::Unknown(source(node, script).into())] }
    }

    fn simple(&mut self, node: Node, script: &str, input: &[Value], redirects: &[Node]) -> Vec<Value> {
        let input = self.copy(input).unwrap_or_default();
        let mut streams = Streams { input, arguments: Vec::new(), followers: Vec::new() };
        let own = if node.kind() == "command" { field(node, "redirect") } else { Vec::new() };
        for &redirect in own.iter().chain(redirects) {
            self.redirect(redirect, script, &mut streams);
        }
        let printed = match node.kind() {
            "command" => self.command(node, script, &streams),
            "subshell" | "command_substitution" | "process_substitution" => {
                self.in_subshell(|reader| reader.sequence(node, script, &streams.input))
            }
            "variable_assignment" | "for_statement" => self.assignment(node, script, &streams.input),
            "redirected_statement" => Vec::new(),
            _ => self.sequence(node, script, &streams.input),
        };
        for follower in streams.followers {
            self.walk(follower, script, &printed);
        }
        printed
    }

    fn sequence(&mut self, node: Node, script: &str, input: &[Value]) -> Vec<Value> {
        let text = source(node, script);
        if node.is_error() && text.split(|letter: char| !letter.is_alphanumeric()).any(|word| DELETERS.contains(&word))
        {
            self.disk.delete_unknown(text);
        }
        let mut printed = Vec::new();
        for child in children(node).into_iter().filter(|child| child.kind() != "comment") {
            if child.next_sibling().is_some_and(|next| next.kind() == "&") {
                printed.extend(self.in_subshell(|reader| reader.walk(child, script, input)));
            } else {
                printed.extend(self.walk(child, script, input));
            }
        }
        printed
    }

    fn assignment(&mut self, node: Node, script: &str, input: &[Value]) -> Vec<Value> {
        let is_loop = node.kind() == "for_statement";
        let mut values = Vec::new();
        for value in field(node, "value") {
            match value.kind() {
                "array" => values.extend(children(value).into_iter().flat_map(|item| self.expand(item, script))),
                _ if is_loop => values.extend(self.expand(value, script)),
                _ => values.extend(self.expand_whole(value, script)),
            }
        }
        if let Some(name) = node.child_by_field_name(if is_loop { "variable" } else { "name" }) {
            let name = source(name, script);
            if values.is_empty() || node.child(1).is_some_and(|operator| operator.kind() == "+=") {
                values = vec![Value::Unknown(format!("${name}"))];
            }
            self.assign(name, values);
        }
        field(node, "body").into_iter().flat_map(|body| self.walk(body, script, input)).collect()
    }

    fn command(&mut self, node: Node, script: &str, streams: &Streams) -> Vec<Value> {
        let is_inner = |child: &Node| matches!(child.kind(), "variable_assignment" | "subshell");
        for inner in children(node).into_iter().filter(is_inner) {
            self.in_subshell(|reader| reader.walk(inner, script, &streams.input));
        }
        let words = [field(node, "name"), field(node, "argument"), streams.arguments.clone()].concat();
        let words: Vec<_> = words.into_iter().flat_map(|word| self.expand(word, script)).collect();
        self.call(&words, Call { source: source(node, script), input: &streams.input })
    }

    fn redirect<'tree>(&mut self, node: Node<'tree>, script: &str, streams: &mut Streams<'tree>) {
        match node.kind() {
            "file_redirect" => {
                let destinations = field(node, "destination");
                let Some((&target, arguments)) = destinations.split_first() else { return };
                streams.arguments.extend(arguments);
                let operator = script.get(node.start_byte()..target.start_byte()).unwrap_or_default().trim();
                if !operator.contains('>') {
                    streams.input = match target.kind() {
                        "process_substitution" => self.walk(target, script, &[]),
                        _ => vec![Value::Unknown(source(node, script).into())],
                    };
                } else if !(operator.ends_with('&') && target.kind() == "number") {
                    for file in self.expand(target, script) {
                        self.disk.edit(self.shell.folder.as_deref(), &file);
                    }
                }
            }
            "herestring_redirect" => {
                streams.input = children(node).pop().map(|word| self.expand_whole(word, script)).unwrap_or_default();
            }
            // The rest of the line after `<<EOF` is part of this node.
            "heredoc_redirect" => {
                streams.arguments.extend(field(node, "argument"));
                streams.followers.extend(field(node, "right"));
                for child in children(node) {
                    match child.kind() {
                        "pipeline" => streams.followers.push(child),
                        "heredoc_body" => {
                            self.walk(child, script, &[]);
                            streams.input = vec![Value::Text(source(child, script).into())];
                        }
                        _ => self.redirect(child, script, streams),
                    }
                }
            }
            _ => {}
        }
    }
}

/// What a command's redirections hold.
struct Streams<'tree> {
    input: Vec<Value>,
    /// Those that stand after a redirection.
    arguments: Vec<Node<'tree>>,
    /// The commands between `<<EOF` and the end of its line.
    followers: Vec<Node<'tree>>,
}

pub(crate) fn source<'a>(node: Node, script: &'a str) -> &'a str {
    script.get(node.byte_range()).unwrap_or_default()
}

pub(crate) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn field<'tree>(node: Node<'tree>, name: &str) -> Vec<Node<'tree>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}
