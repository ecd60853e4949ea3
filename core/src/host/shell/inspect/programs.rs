//! What the common programs do with their arguments.

use super::Value;
use super::disk::TEMP;
use super::options::Valued;
use super::reader::Reader;

pub(crate) const DELETERS: [&str; 4] = ["rm", "unlink", "shred", "rmdir"];
/// Stands for the file that `find` or `xargs` puts into a longer argument.
const ITEM: &str = "item";

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub source: &'a str,
    pub input: &'a [Value],
}

impl Call<'_> {
    pub(crate) fn unknown(self) -> Vec<Value> {
        vec![Value::Unknown(self.source.into())]
    }
}

impl Reader<'_> {
    /// `words` are the program and its arguments. Returns what it prints.
    pub(crate) fn call(&mut self, words: &[Value], call: Call) -> Vec<Value> {
        let Some((Value::Text(program), arguments)) = words.split_first() else { return call.unknown() };
        let name = program.rsplit('/').next().unwrap_or(program);
        if self.budget.copy(words).is_none() {
            return Vec::new();
        }
        self.descend(call.source, |reader| {
            let folder = reader.shell.folder.clone();
            for file in rewritten(name, arguments) {
                reader.disk.edit(folder.as_deref(), &file);
            }
            if DELETERS.contains(&name) {
                let valued = Valued(if name == "shred" { "-n -s --iterations --size" } else { "" });
                valued.parse(arguments).operands.iter().for_each(|file| reader.disk.delete(folder.as_deref(), file));
            }
            reader.change_state(name, arguments, call);
            let printed = reader.run_inner(name, arguments, call);
            printed.or_else(|| reader.printed(name, arguments, call)).unwrap_or_else(|| call.unknown())
        })
    }

    /// Calls `words` with `items` in the place of `placeholder`.
    pub(crate) fn call_with(&mut self, words: &[Value], placeholder: &str, items: &[Value], call: Call) -> Vec<Value> {
        let words = words.iter().flat_map(|word| match word.source() {
            text if text == placeholder => self.copy(items).unwrap_or_default(),
            text if text.contains(placeholder) => {
                vec![Value::Unknown(text.replace(placeholder, &format!("${{{ITEM}}}")))]
            }
            _ => vec![word.clone()],
        });
        let words: Vec<_> = words.collect();
        self.in_subshell(|reader| {
            reader.assign(ITEM, reader.copy(items).unwrap_or_default());
            reader.call(&words, call)
        })
    }

    fn change_state(&mut self, name: &str, arguments: &[Value], call: Call) {
        let operands = |valued| Valued(valued).parse(arguments).operands;
        match name {
            "cd" | "pushd" | "popd" => {
                let home = self.variable("HOME").filter(|_| name == "cd").unwrap_or_default();
                let targets = if arguments.is_empty() { home.iter().collect() } else { operands("") };
                self.enter(if let [target] = targets[..] { Some(target) } else { None });
            }
            "mkdir" => operands("-m").iter().for_each(|made| self.disk.make_folder(self.shell.folder.as_deref(), made)),
            "mv" => self.disk.has_moved = true,
            "read" => {
                let input = if call.input.is_empty() { call.unknown() } else { lines(call.input) };
                for variable in operands("-d -n -p -t -u") {
                    self.assign(variable.source(), self.copy(&input).unwrap_or_default());
                }
            }
            "git" => self.in_subshell(|reader| reader.git(arguments, call)),
            _ => {}
        }
    }

    fn enter(&mut self, target: Option<&Value>) {
        self.shell.folder = target.and_then(|target| self.disk.enter(self.shell.folder.as_deref(), target));
    }

    fn git(&mut self, arguments: &[Value], call: Call) {
        let (options, rest) = Valued("-C -c --git-dir --work-tree").parse_leading(arguments);
        options.values("-C --work-tree").for_each(|folder| self.enter(Some(folder)));
        let Some((verb, rest)) = rest.split_first() else { return };
        let options = Valued("-e --exclude").parse(rest);
        let folder = self.shell.folder.as_deref();
        let is_shared = folder.is_none_or(|folder| self.disk.touches_shared(folder));
        // Git matches these patterns itself.
        let has_pattern = options.operands.iter().any(|file| file.source().contains(['*', '?', ':']));
        match verb.source() {
            _ if options.has("-n --dry-run --cached") => {}
            "rm" if !has_pattern && !options.operands.is_empty() => {
                options.operands.iter().for_each(|file| self.disk.delete(folder, file));
            }
            "rm" | "clean" if is_shared => self.disk.delete_unknown(call.source),
            _ => {}
        }
    }

    /// For the programs that run another, or a script.
    fn run_inner(&mut self, name: &str, arguments: &[Value], call: Call) -> Option<Vec<Value>> {
        let after = |valued| Valued(valued).parse_leading(arguments);
        Some(match name {
            "command" if after("").0.has("-v -V") => return None,
            "command" | "builtin" | "exec" | "nohup" | "setsid" | "time" | "busybox" => self.call(after("").1, call),
            "nice" | "ionice" | "stdbuf" => self.call(after("-n -c -i -o -e").1, call),
            "timeout" => self.call(after("-k -s --kill-after --signal").1.get(1..)?, call),
            "env" | "sudo" | "doas" => self.in_subshell(|reader| {
                let (options, mut rest) = after("-u -g -C --unset --user --chdir");
                options.values("-C --chdir").for_each(|folder| reader.enter(Some(folder)));
                while let Some((first, after)) = rest.split_first()
                    && let Some((variable, value)) = first.source().split_once('=')
                {
                    reader.assign(variable, vec![first.text().map_or(first.clone(), |_| Value::Text(value.into()))]);
                    rest = after;
                }
                reader.call(rest, call)
            }),
            "xargs" => self.xargs(arguments, call),
            "find" => self.find(arguments, call),
            "eval" | "trap" => {
                let separator = if name == "eval" { " " } else { "\n" };
                self.script(&arguments.iter().map(as_script).collect::<Vec<_>>().join(separator));
                call.unknown()
            }
            "sh" | "bash" | "dash" | "zsh" | "ksh" => {
                self.in_subshell(|reader| reader.inner_shell(arguments, call));
                call.unknown()
            }
            _ => return None,
        })
    }

    fn inner_shell(&mut self, arguments: &[Value], call: Call) {
        let (options, rest) = Valued("-o -O").parse_leading(arguments);
        match rest.split_first() {
            Some((script, parameters)) if options.has("-c") => {
                let all = parameters.get(1..).unwrap_or_default();
                self.assign("@", all.to_vec());
                for (number, parameter) in parameters.iter().enumerate().take(10) {
                    // `find` calls the script once for each of these, so `$1` may be any of them.
                    self.assign(&number.to_string(), if number == 1 { all.to_vec() } else { vec![parameter.clone()] });
                }
                self.script(as_script(script));
            }
            None => call.input.iter().filter_map(Value::text).for_each(|script| self.script(script)),
            Some(_) => {}
        }
    }

    fn xargs(&mut self, arguments: &[Value], call: Call) -> Vec<Value> {
        let valued = Valued("-a -d -E -I -L -n -P -s -i? --arg-file --delimiter --max-args --max-procs");
        let (options, words) = valued.parse_leading(arguments);
        let is_known = !call.input.is_empty() && !options.has("-a --arg-file");
        let mut items = if is_known { lines(call.input) } else { call.unknown() };
        let call = Call { input: &[], ..call };
        if options.has("-I -i --replace") {
            let placeholder = options.values("-I -i --replace").next().map_or("{}", Value::source);
            return self.call_with(words, placeholder, &items, call);
        }
        if !options.has("-0 -d --null --delimiter") {
            items = split(&items, str::split_whitespace);
        }
        self.in_subshell(|reader| reader.call(&[words, &items].concat(), call))
    }

    /// For the programs whose output is often used as file names.
    fn printed(&self, name: &str, arguments: &[Value], call: Call) -> Option<Vec<Value>> {
        let options = Valued("").parse(arguments);
        let operands = || options.operands.iter().copied().cloned();
        match name {
            "echo" => Some(vec![Value::Text(
                operands().map(|word| word.text().map(String::from)).collect::<Option<Vec<_>>>()?.join(" "),
            )]),
            "printf" if matches!(arguments.first()?.text()?, "%s\\n" | "%s\\0") => Some(operands().skip(1).collect()),
            "pwd" => self.variable("PWD"),
            "mktemp" if operands().count() == 0 => Some(vec![Value::Text(format!("{TEMP}/new"))]),
            "cat" | "sort" | "uniq" if operands().count() == 0 && !call.input.is_empty() => Some(call.input.to_vec()),
            "ls" if operands().count() > 0 && operands().all(|file| self.is_file(&file)) => Some(operands().collect()),
            "grep" | "egrep" | "rg" => self.grep(name, arguments, call),
            "head" | "tail" => self.some_of(call),
            _ => None,
        }
    }

    /// What a filter lets through.
    fn some_of(&self, call: Call) -> Option<Vec<Value>> {
        let is_known = !call.input.is_empty() && !call.input.iter().any(|value| matches!(value, Value::Unknown(_)));
        let copy = |path: &String| self.budget.item(path).map(|()| path.clone());
        let paths = lines(call.input).iter().flat_map(Value::candidates).map(copy).collect::<Option<_>>()?;
        is_known.then(|| vec![Value::Among { source: format!("… | {}", call.source), paths }])
    }

    fn is_file(&self, name: &Value) -> bool {
        let path = name.text().and_then(|name| self.disk.resolve(self.shell.folder.as_deref(), name));
        path.is_some_and(|path| path.is_file())
    }

    fn grep(&self, name: &str, arguments: &[Value], call: Call) -> Option<Vec<Value>> {
        let options = Valued("-e -f -m -g -t --regexp --include --exclude --exclude-dir --glob").parse(arguments);
        let roots = options.operands.iter().skip(usize::from(!options.has("-e -f --regexp")));
        let roots: Vec<_> = roots.copied().cloned().collect();
        if options.has("-l --files-with-matches") && (name == "rg" || options.has("-r -R") || !roots.is_empty()) {
            Some(self.files_beneath(&roots, call))
        } else {
            self.some_of(call).filter(|_| roots.is_empty())
        }
    }
}

/// The files that a program rewrites in place.
fn rewritten(name: &str, arguments: &[Value]) -> Vec<Value> {
    let parse = |valued| Valued(valued).parse(arguments);
    let (options, program_options) = match name {
        "tee" | "sponge" => return parse("").operands.into_iter().cloned().collect(),
        "truncate" => return parse("-s -r --size --reference").operands.into_iter().cloned().collect(),
        "dd" => {
            let outputs = arguments.iter().filter_map(|word| word.text()?.strip_prefix("of="));
            return outputs.map(|file| Value::Text(file.into())).collect();
        }
        "sed" | "gsed" => (parse("-e -f -l -i? --expression --file"), "-e -f --expression --file"),
        "perl" | "ruby" => {
            // Options after a script's name are the script's.
            let (mut options, rest) = Valued("-e -E -I -r -i? -M? -m? -F? -C? -x?").parse_leading(arguments);
            options.operands.extend(rest);
            (options, "-e -E")
        }
        "awk" | "gawk" => (parse("-i -f -e -v -F --include --file --source"), "-f -e --file --source"),
        _ => return Vec::new(),
    };
    let is_in_place = if name.ends_with("awk") {
        options.values("-i --include").any(|library| library.source().starts_with("inplace"))
    } else {
        options.has("-i --in-place")
    };
    // Unless an option gives the program, it is the first operand.
    let files = options.operands.iter().skip(usize::from(!options.has(program_options)));
    if is_in_place { files.copied().cloned().collect() } else { Vec::new() }
}

/// A script with unknown parts is read as it was written.
fn as_script(value: &Value) -> &str {
    let source = value.source();
    let unquoted = source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    value.text().or(unquoted).unwrap_or(source)
}

fn lines(values: &[Value]) -> Vec<Value> {
    split(values, str::lines)
}

fn split<'a, Parts: Iterator<Item = &'a str>>(values: &'a [Value], by: fn(&'a str) -> Parts) -> Vec<Value> {
    let parts = |value: &'a Value| match value {
        Value::Text(text) => by(text).map(|part| Value::Text(part.into())).collect(),
        _ => vec![value.clone()],
    };
    values.iter().flat_map(parts).collect()
}
