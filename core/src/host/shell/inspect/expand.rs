//! Turns a word into the arguments that it stands for: quotes, variables, braces, `~` and globs.

use std::path::Path;

use glob::Pattern;
use tree_sitter::Node;

use super::Value;
use super::budget::Budget;
use super::disk::TEMP;
use super::reader::{Reader, children, source};

/// A word that stands for more is unknown.
const MAX_VALUES: usize = 10_000;
const MAX_LETTERS: usize = 1 << 20;
const MAX_BRACES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Letter {
    Quoted(char),
    Bare(char),
}

impl Letter {
    fn character(self) -> char {
        let (Self::Quoted(character) | Self::Bare(character)) = self;
        character
    }
}

type Word = Vec<Letter>;

enum Piece {
    Letters(Word),
    /// Of a variable or a command, and how its characters are to be taken. A loop's variable has all of its values.
    Values(Vec<Value>, fn(char) -> Letter),
}

impl Reader<'_> {
    /// As an argument.
    pub(crate) fn expand(&mut self, node: Node, script: &str) -> Vec<Value> {
        self.evaluate(node, script, |words, reader| {
            let mut values = Vec::new();
            for word in words {
                let is_blank = |letter: &Letter| matches!(letter, Letter::Bare(' ' | '\t' | '\n'));
                for field in word.split(is_blank).filter(|field| !field.is_empty() || word.is_empty()) {
                    for field in braces(field, reader.budget)? {
                        values.extend(glob(&reader.with_home(field)?, reader.shell.folder.as_deref(), reader.budget)?);
                    }
                }
            }
            (values.len() <= MAX_VALUES).then_some(values)
        })
    }

    /// As the right side of an assignment, which is neither split nor matched against files.
    pub(crate) fn expand_whole(&mut self, node: Node, script: &str) -> Vec<Value> {
        self.evaluate(node, script, |words, reader| {
            words.into_iter().map(|word| Some(plain(&reader.with_home(word)?))).collect()
        })
    }

    fn evaluate(
        &mut self,
        node: Node,
        script: &str,
        finish: fn(Vec<Word>, &Self) -> Option<Vec<String>>,
    ) -> Vec<Value> {
        let mut pieces = Vec::new();
        self.collect(node, script, Letter::Bare, &mut pieces);
        pieces.retain(|piece| !matches!(piece, Piece::Letters(word) if word.is_empty()));
        if let [Piece::Values(values, _)] = &pieces[..]
            && values.iter().any(|value| matches!(value, Value::Among { .. }))
        {
            return values.clone();
        }
        let source = source(node, script);
        match combine(&pieces, self.budget).and_then(|words| finish(words, self)) {
            Some(texts) => texts.into_iter().map(Value::Text).collect(),
            None if starts_in_temp(&pieces) && !source.contains("..") => vec![Value::Text(format!("{TEMP}/unknown"))],
            None => vec![Value::Unknown(source.into())],
        }
    }

    fn collect(&mut self, node: Node, script: &str, letter: fn(char) -> Letter, pieces: &mut Vec<Piece>) {
        let text = source(node, script);
        let unknown = || vec![Value::Unknown(text.into())];
        let quoted = |text: &str| Piece::Letters(text.chars().map(Letter::Quoted).collect());
        match node.kind() {
            "word" | "number" => pieces.push(Piece::Letters(unescape(text, Letter::Bare, |_| true))),
            "raw_string" => pieces.push(quoted(text.trim_matches('\''))),
            "ansi_c_string" if !text.contains('\\') => {
                pieces.push(quoted(text.trim_start_matches('$').trim_matches('\'')))
            }
            "concatenation" | "command_name" => {
                children(node).into_iter().for_each(|child| self.collect(child, script, letter, pieces));
            }
            "string" => {
                // The grammar leaves some white space out of a string's children.
                let between = |start, end| {
                    let text = script.get(start..end).unwrap_or_default();
                    Piece::Letters(unescape(text, Letter::Quoted, |next| "$`\"\\".contains(next)))
                };
                let mut start = node.start_byte() + 1;
                for child in children(node).into_iter().filter(|child| child.kind() != "string_content") {
                    pieces.push(between(start, child.start_byte()));
                    self.collect(child, script, Letter::Quoted, pieces);
                    start = child.end_byte();
                }
                pieces.push(between(start, node.end_byte().saturating_sub(1)));
            }
            "simple_expansion" | "expansion" => {
                self.walk(node, script, &[]);
                let name = text.trim().trim_start_matches(['$', '{']).trim_end_matches('}').trim_end_matches("[@]");
                // A default does not apply to a variable that is set.
                let name = [":-", ":?"].iter().find_map(|mark| name.split_once(mark)).map_or(name, |(name, _)| name);
                pieces.push(Piece::Values(self.variable(name).unwrap_or_else(unknown), letter));
            }
            "command_substitution" => pieces.push(Piece::Values(self.walk(node, script, &[]), letter)),
            _ => {
                self.walk(node, script, &[]);
                pieces.push(Piece::Values(unknown(), letter));
            }
        }
    }

    fn with_home(&self, word: Word) -> Option<Word> {
        match &word[..] {
            [Letter::Bare('~'), rest @ ..] if rest.first().is_none_or(|next| next.character() == '/') => {
                let home = self.variable("HOME")?;
                Some(home.first()?.text()?.chars().map(Letter::Quoted).chain(rest.iter().copied()).collect())
            }
            [Letter::Bare('~'), ..] => None,
            _ => Some(word),
        }
    }
}

fn unescape(text: &str, letter: fn(char) -> Letter, is_escapable: fn(char) -> bool) -> Word {
    let mut characters = text.chars().peekable();
    let mut word = Word::new();
    while let Some(character) = characters.next() {
        match characters.next_if(|&next| character == '\\' && (next == '\n' || is_escapable(next))) {
            Some('\n') => {}
            Some(escaped) => word.push(Letter::Quoted(escaped)),
            None => word.push(letter(character)),
        }
    }
    word
}

fn plain(word: &[Letter]) -> String {
    word.iter().map(|letter| letter.character()).collect()
}

fn starts_in_temp(pieces: &[Piece]) -> bool {
    let is_in_temp = |value: &Value| value.text().is_some_and(|text| text.starts_with(TEMP));
    matches!(pieces.first(), Some(Piece::Values(values, _)) if values.iter().all(is_in_temp))
}

/// One word for each choice among the pieces' values.
fn combine(pieces: &[Piece], budget: &Budget) -> Option<Vec<Word>> {
    let mut words = vec![Word::new()];
    for piece in pieces {
        let endings: Vec<Word> = match piece {
            Piece::Letters(word) => vec![word.clone()],
            Piece::Values(values, letter) => {
                values.iter().map(|value| Some(value.text()?.chars().map(letter).collect())).collect::<Option<_>>()?
            }
        };
        let letters = |words: &[Word]| words.iter().map(|word| word.len() + 1).sum::<usize>();
        let size = letters(&words) * endings.len() + letters(&endings) * words.len();
        if size > MAX_LETTERS {
            return None;
        }
        budget.bytes(size)?;
        words = words.iter().flat_map(|word| endings.iter().map(move |ending| [&word[..], ending].concat())).collect();
    }
    Some(words)
}

/// `a.{c,h}` is `a.c a.h`.
fn braces(word: &[Letter], budget: &Budget) -> Option<Vec<Word>> {
    if word.iter().filter(|&&letter| letter == Letter::Bare('{')).count() > MAX_BRACES {
        return None;
    }
    let (mut open, mut done) = (vec![word.to_vec()], Vec::new());
    while let Some(word) = open.pop() {
        let innermost =
            (0..word.len()).filter(|&end| word[end] == Letter::Bare('}')).take(MAX_BRACES).find_map(|end| {
                let start = word[..end].iter().rposition(|&letter| letter == Letter::Bare('{'))?;
                word[start..end].contains(&Letter::Bare(',')).then_some((start, end))
            });
        let Some((start, end)) = innermost else {
            done.push(word);
            continue;
        };
        for choice in word[start + 1..end].rsplit(|&letter| letter == Letter::Bare(',')) {
            budget.bytes(word.len())?;
            open.push([&word[..start], choice, &word[end + 1..]].concat());
            if (open.len() + done.len()) * word.len() > MAX_LETTERS {
                return None;
            }
        }
    }
    Some(done)
}

/// The names that match, or the word itself if none does. It goes folder by folder, so that the budget can stop it.
fn glob(word: &[Letter], folder: Option<&Path>, budget: &Budget) -> Option<Vec<String>> {
    let is_wild = |word: &[Letter]| word.iter().any(|letter| matches!(letter, Letter::Bare('*' | '?' | '[')));
    let text = plain(word);
    budget.item(&text)?;
    if !is_wild(word) {
        return Some(vec![text]);
    }
    let base = if text.starts_with('/') { Path::new("/") } else { folder? };
    let mut paths = vec![String::new()];
    for (index, part) in word.split(|letter| letter.character() == '/').enumerate() {
        let (name, pattern) = (plain(part), is_wild(part).then(|| pattern(part)).flatten());
        let mut longer = Vec::new();
        for path in paths {
            let path = if index == 0 { path } else { path + "/" };
            budget.lookup(base.as_os_str().len() + path.len() + name.len())?;
            let Some(pattern) = &pattern else {
                longer.push(path + &name);
                continue;
            };
            for entry in base.join(&path).read_dir().into_iter().flatten().flatten() {
                budget.lookup(path.len() + name.len())?;
                let found = entry.file_name().to_string_lossy().into_owned();
                if pattern.matches(&found) && (name.starts_with('.') || !found.starts_with('.')) {
                    longer.push(format!("{path}{found}"));
                }
            }
        }
        paths = longer;
    }
    paths.retain(|path| base.join(path).symlink_metadata().is_ok());
    paths.sort();
    Some(if paths.is_empty() { vec![text] } else { paths })
}

/// `None` for a malformed one, which stands for itself.
fn pattern(name: &[Letter]) -> Option<Pattern> {
    let mut pattern = String::new();
    for letter in name {
        match *letter {
            // To the shell, `**` is no more than `*`.
            Letter::Bare('*') if pattern.ends_with('*') => {}
            Letter::Bare(character) => pattern.push(character),
            Letter::Quoted(character) => pattern += &Pattern::escape(&character.to_string()),
        }
    }
    Pattern::new(&pattern).ok()
}
