//! `find`: which files it would pick, and what it does with them.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use walkdir::{DirEntry, WalkDir};

use super::Value;
use super::programs::Call;
use super::reader::Reader;

/// Past this, what is picked counts as unknown.
const MAX_ENTRIES: usize = 20_000;
/// More than these are named by the command that picks them.
const MAX_NAMED: usize = 50;

/// The tests that are understood. Leaving one out only picks more.
#[derive(Default)]
struct Filter {
    tests: Vec<(Test, bool)>,
    min_depth: usize,
    max_depth: Option<usize>,
    is_partial: bool,
}

enum Test {
    Name(Pattern, MatchOptions),
    Path(Pattern),
    File,
    Folder,
}

impl Reader<'_> {
    pub(crate) fn find(&mut self, arguments: &[Value], call: Call) -> Vec<Value> {
        let is_link_option = |word: &&Value| matches!(word.source(), "-H" | "-L" | "-P");
        let arguments = &arguments[arguments.iter().take_while(is_link_option).count()..];
        let is_root = |word: &&Value| !word.source().starts_with(['-', '(', '!']);
        let (roots, mut expression) = arguments.split_at(arguments.iter().take_while(is_root).count());

        let (mut tests, mut commands, mut deletes) = (Vec::new(), Vec::new(), false);
        while let Some((word, rest)) = expression.split_first() {
            expression = rest;
            match word.source() {
                "-delete" => deletes = true,
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let length = rest.iter().take_while(|word| !matches!(word.source(), ";" | "+")).count();
                    commands.push(&rest[..length]);
                    expression = rest.get(length + 1..).unwrap_or_default();
                }
                _ => {
                    tests.push(word);
                    continue;
                }
            }
            if expression.iter().any(|word| word.source() != "-print") {
                tests.push(word);
            }
        }

        let picked = self.pick(roots, &Filter::parse(&tests), call);
        if deletes {
            picked.iter().for_each(|file| self.disk.delete(self.shell.folder.as_deref(), file));
        }
        if commands.is_empty() {
            return picked;
        }
        commands.into_iter().flat_map(|words| self.call_with(words, "{}", &picked, call)).collect()
    }

    /// Some of the files in `roots`, as a search picks them.
    pub(crate) fn files_beneath(&self, roots: &[Value], call: Call) -> Vec<Value> {
        self.pick(roots, &Filter { tests: vec![(Test::File, true)], is_partial: true, ..Filter::default() }, call)
    }

    fn pick(&self, roots: &[Value], filter: &Filter, call: Call) -> Vec<Value> {
        let here = [Value::Text(".".into())];
        let (mut paths, mut is_complete) = (Vec::new(), true);
        for root in if roots.is_empty() { &here } else { roots } {
            let real = root.text().and_then(|name| self.disk.resolve(self.shell.folder.as_deref(), name));
            let (Some(name), Some(real)) = (root.text(), real) else {
                is_complete = false;
                continue;
            };
            if !self.disk.touches_shared(&real) {
                continue;
            }
            let walk = WalkDir::new(&real).max_depth(filter.max_depth.unwrap_or(usize::MAX));
            let mut entries = walk.into_iter().flatten();
            for entry in entries.by_ref().take(MAX_ENTRIES) {
                if self.budget.lookup(name.len() + entry.depth() + filter.tests.len()).is_none() {
                    return call.unknown();
                }
                let within = entry.path().strip_prefix(&real).unwrap_or(entry.path());
                let path =
                    if entry.depth() == 0 { name.into() } else { Path::new(name).join(within).display().to_string() };
                paths.extend(filter.accepts(&entry, &path).then_some(path));
            }
            is_complete &= entries.next().is_none();
        }
        let mut picked = if filter.is_partial || paths.len() > MAX_NAMED || !is_complete {
            vec![Value::Among { source: call.source.into(), paths: paths.into() }]
        } else {
            paths.into_iter().map(Value::Text).collect()
        };
        // With nothing picked, what reads from here still has to know that its input is known.
        if picked.is_empty() {
            picked.push(Value::Among { source: call.source.into(), paths: [].into() });
        }
        picked.extend(call.unknown().into_iter().filter(|_| !is_complete));
        picked
    }
}

impl Filter {
    fn parse(words: &[&Value]) -> Self {
        let mut filter = Self::default();
        let mut words = words.iter();
        let mut wanted = true;
        while let Some(word) = words.next() {
            let word = word.source();
            let mut operand = || words.next().and_then(|value| value.text());
            let test = match word {
                "!" | "-not" => {
                    wanted = !wanted;
                    continue;
                }
                "-a" | "-and" | "-print" | "-print0" | "-depth" => continue,
                "-maxdepth" => {
                    filter.max_depth = operand().and_then(|depth| depth.parse().ok());
                    continue;
                }
                "-mindepth" => {
                    filter.min_depth = operand().and_then(|depth| depth.parse().ok()).unwrap_or_default();
                    continue;
                }
                // With alternatives, or an action that more follows, no single test has to hold.
                "-o" | "-or" | "," | "(" | "-delete" | "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    return Self { tests: Vec::new(), is_partial: true, ..filter };
                }
                "-name" | "-iname" => {
                    let options = MatchOptions { case_sensitive: word == "-name", ..MatchOptions::new() };
                    operand().and_then(|pattern| Pattern::new(pattern).ok()).map(|pattern| Test::Name(pattern, options))
                }
                "-path" => operand().and_then(|pattern| Pattern::new(pattern).ok()).map(Test::Path),
                "-type" => match operand() {
                    Some("f") => Some(Test::File),
                    Some("d") => Some(Test::Folder),
                    _ => None,
                },
                _ => None,
            };
            filter.is_partial |= test.is_none();
            filter.tests.extend(test.map(|test| (test, wanted)));
            wanted = true;
        }
        filter
    }

    fn accepts(&self, entry: &DirEntry, path: &str) -> bool {
        let holds = |test: &Test| match test {
            Test::Name(pattern, options) => pattern.matches_with(&entry.file_name().to_string_lossy(), *options),
            Test::Path(pattern) => pattern.matches(path),
            Test::File => entry.file_type().is_file(),
            Test::Folder => entry.file_type().is_dir(),
        };
        entry.depth() >= self.min_depth && self.tests.iter().all(|(test, wanted)| holds(test) == *wanted)
    }
}
