//! Writes a LaTeX formula as one line of ordinary text.

use unicode_segmentation::UnicodeSegmentation;

use super::symbols::{self, Alphabet, Class};
use crate::latex::{self, Item, Node};
use crate::markdown::Sense;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Raised,
    Lowered,
}

/// Its text, and whether that will do. Never fails: what is not understood shows as it was written.
pub(crate) fn in_line(source: &str) -> (String, Sense) {
    let items = latex::parse(source);
    let sense = if is_faithful(&items) { Sense::Formula } else { Sense::Typeset };
    (Writer::convert(&items, Spacing::Wide), sense(source.into()))
}

/// Whether text can show it as it would be printed. Only what is known to be so counts.
fn is_faithful(items: &[Item]) -> bool {
    let is_in = |alphabet: &Alphabet, argument: &Item| {
        is_faithful(argument.content())
            && alphabet.write(&Writer::convert(argument.content(), Spacing::Tight)).is_some()
    };
    items.iter().all(|item| match &item.node {
        Node::Character | Node::Number | Node::Whitespace | Node::Gap | Node::Sizing => true,
        Node::Words(words) => !words.words().contains(['\\', '$']),
        Node::Group(items) => is_faithful(items),
        Node::Command(name) => match symbols::command(name) {
            // A function's name, and not a large operator or one with limits.
            Some((text, Class::Prefix)) => text.is_ascii() && !text.starts_with("lim"),
            known => known.is_some(),
        },
        Node::Superscript(script) => is_in(Script::Raised.alphabet(), script),
        Node::Subscript(script) => is_in(Script::Lowered.alphabet(), script),
        Node::Applied("mathbb", letters) => is_in(&symbols::BLACKBOARD, letters),
        Node::Applied("mathrm" | "operatorname" | "pmod", argument) => is_faithful(argument.content()),
        _ => false,
    }) && !items.windows(2).any(|pair| pair.iter().all(is_script))
}

fn is_script(item: &Item) -> bool {
    matches!(item.node, Node::Superscript(_) | Node::Subscript(_))
}

impl Script {
    pub(crate) fn write(self, text: &str) -> String {
        self.alphabet().write(&text.replace('-', "−")).unwrap_or_else(|| format!("{}({text})", self.mark()))
    }

    fn alphabet(self) -> &'static Alphabet {
        if self == Self::Raised { &symbols::SUPERSCRIPT } else { &symbols::SUBSCRIPT }
    }

    fn mark(self) -> char {
        if self == Self::Raised { '^' } else { '_' }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    Wide,
    /// In a superscript or subscript.
    Tight,
}

struct Writer<'a> {
    rest: &'a [Item<'a>],
    text: String,
    spacing: Spacing,
    /// Whether a `-` here would be a subtraction, and not a sign.
    has_operand: bool,
}

impl<'a> Writer<'a> {
    fn convert(items: &'a [Item<'a>], spacing: Spacing) -> String {
        let mut writer = Self { rest: items, text: String::new(), spacing, has_operand: false };
        while let Some(item) = writer.rest.split_off_first() {
            writer.write(item);
        }
        writer.text.trim().to_owned()
    }

    fn write(&mut self, item: &'a Item) {
        match &item.node {
            Node::Character => match item.source {
                "-" => self.infix("−"),
                sign @ ("+" | "=" | "<" | ">") => self.infix(sign),
                "'" => self.operand("′"),
                "~" | "&" => self.space(),
                other => self.operand(other),
            },
            Node::Number => self.operand(&item.source.replace("{,}", ",")),
            Node::Unread => self.operand(item.source),
            Node::Whitespace | Node::Gap => self.space(),
            Node::Sizing => {}
            Node::Command("\\") => self.separator(";"),
            Node::Command(name) => self.symbol(name),
            Node::Applied(name, argument) => self.apply(name, self.argument(argument)),
            Node::Words(words) if self.text.ends_with(' ') => self.operand(words.words().trim_start()),
            Node::Words(words) => self.operand(&words.words()),
            Node::Group(_) => self.operand(&self.argument(item)),
            Node::Superscript(script) => self.script(Script::Raised, script),
            Node::Subscript(script) => self.script(Script::Lowered, script),
            Node::Fraction(above, below) => self.operand(&self.fraction(&self.argument(above), &self.argument(below))),
            Node::Binomial(above, below) => {
                self.operand(&format!("C({}, {})", self.argument(above), self.argument(below)));
            }
            Node::Root { degree, radicand } => {
                self.operand(&self.root(degree.as_deref().unwrap_or_default(), radicand))
            }
            Node::Begin(environment) => self.operand(brackets(environment).0),
            Node::End(environment) => self.operand(brackets(environment).1),
        }
    }

    fn apply(&mut self, name: &str, argument: String) {
        let marked = |accent| argument.graphemes(true).flat_map(|base| [base, accent]).collect::<String>();
        match (name, symbols::command(name)) {
            ("mathbb", _) => self.operand(&symbols::BLACKBOARD.write(&argument).unwrap_or(argument)),
            ("mathcal" | "mathscr", _) => self.operand(&symbols::CALLIGRAPHIC.write(&argument).unwrap_or(argument)),
            ("operatorname", _) => self.prefix(&argument),
            ("pmod", _) => {
                self.space();
                self.operand(&format!("(mod {argument})"));
            }
            ("tag", _) => {
                self.space();
                self.operand(&format!("({argument})"));
            }
            ("label", _) => {}
            ("not", Some((stroke, _))) => self.infix(&marked(stroke)),
            (_, Some((accent, Class::Accent))) => self.operand(&marked(accent)),
            _ => self.operand(&argument),
        }
    }

    fn symbol(&mut self, name: &str) {
        match symbols::command(name) {
            Some((text, Class::Ordinary | Class::Accent)) => {
                self.operand(text);
                // The space that ends a command's name is not a space in the formula.
                if name.starts_with(char::is_alphabetic) {
                    self.skip_whitespace();
                }
            }
            Some((text, Class::Infix)) => self.infix(text),
            Some((text, Class::Prefix)) => self.prefix(text),
            None => {
                let mut written = format!("\\{name}");
                while let [Item { node: Node::Group(_), source }, rest @ ..] = self.rest {
                    written += source;
                    self.rest = rest;
                }
                self.operand(&written);
            }
        }
    }

    fn script(&mut self, place: Script, script: &'a Item) {
        let (mark, alphabet) = (place.mark(), place.alphabet());
        let script = Self::convert(script.content(), Spacing::Tight);
        let is_clear = script.chars().count() == 1 && !self.next().starts_with(char::is_alphanumeric);
        let text = match alphabet.write(&script) {
            Some(text) => text,
            None if is_clear => format!("{mark}{script}"),
            None => format!("{mark}({script})"),
        };
        self.trim();
        self.operand(&text);
    }

    fn fraction(&self, above: &str, below: &str) -> String {
        let vulgar = [("1", "2", "½"), ("1", "3", "⅓"), ("2", "3", "⅔"), ("1", "4", "¼"), ("3", "4", "¾")];
        if let Some((.., text)) = vulgar.into_iter().find(|&(a, b, _)| a == above && b == below) {
            return text.to_owned();
        }
        let text = format!("{}/{}", enclose(above, is_term(above)), enclose(below, is_factor(below)));
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        if is_number(above) && is_number(below) && self.text.ends_with(|c: char| c.is_ascii_digit()) {
            // A mixed number, and no product.
            return format!(" {text}");
        }
        let touches = self.text.ends_with(|c: char| c.is_ascii_digit() || c == '/')
            || self.next().starts_with(|c: char| c.is_alphanumeric() || "(^".contains(c));
        enclose(&text, !touches)
    }

    fn root(&self, degree: &'a [Item], radicand: &'a Item) -> String {
        let degree = Self::convert(degree, Spacing::Tight);
        let degree = symbols::SUPERSCRIPT.write(&degree).unwrap_or_else(|| format!("({degree})"));
        let body = self.argument(radicand);
        let is_clear =
            (body.chars().count() == 1 || is_number(&body)) && !self.next().starts_with(char::is_alphanumeric);
        format!("{degree}√{}", enclose(&body, is_clear))
    }

    fn operand(&mut self, text: &str) {
        if text.starts_with([')', ']', '}', '⟩', ',']) {
            self.trim();
        }
        self.text.push_str(text);
        self.has_operand = !text.ends_with(['(', '[', '{', '⟨', ',', ';']);
    }

    fn infix(&mut self, sign: &str) {
        let is_between = self.has_operand;
        if is_between {
            self.space();
        }
        self.text.push_str(sign);
        self.skip_whitespace();
        if is_between {
            self.space();
        }
        self.has_operand = false;
    }

    fn prefix(&mut self, name: &str) {
        if self.has_operand && !self.text.ends_with('/') {
            self.space();
        }
        self.text.push_str(name);
        if !matches!(self.next(), "(" | "\\left") {
            self.space();
        }
        self.has_operand = false;
    }

    fn separator(&mut self, mark: &str) {
        self.trim();
        self.operand(mark);
        self.space();
    }

    fn space(&mut self) {
        if self.spacing == Spacing::Wide && !self.text.ends_with([' ', '(', '[', '{', '⟨']) {
            self.text.push(' ');
        }
    }

    fn trim(&mut self) {
        self.text.truncate(self.text.trim_end().len());
    }

    fn argument(&self, argument: &'a Item) -> String {
        Self::convert(argument.content(), self.spacing)
    }

    /// What follows, as it was written.
    fn next(&self) -> &'a str {
        self.rest.first().map_or("", |item| item.source)
    }

    fn skip_whitespace(&mut self) {
        if let [Item { node: Node::Whitespace, .. }, rest @ ..] = self.rest {
            self.rest = rest;
        }
    }
}

fn brackets(environment: &str) -> (&'static str, &'static str) {
    match environment {
        "pmatrix" => ("(", ")"),
        "bmatrix" | "matrix" | "smallmatrix" => ("[", "]"),
        "vmatrix" => ("|", "|"),
        "cases" | "Bmatrix" => ("{", "}"),
        _ => ("", ""),
    }
}

fn enclose(text: &str, is_clear: bool) -> String {
    if is_clear { text.to_owned() } else { format!("({text})") }
}

/// Whether no operator or space stands outside brackets.
fn is_term(text: &str) -> bool {
    let mut open = 0;
    text.trim_start_matches('−').chars().all(|c| {
        open += i32::from(c == '(') - i32::from(c == ')');
        open > 0 || !" +−±·×/".contains(c)
    })
}

/// Whether it can stand below a slash without brackets: `1/2a` would read as half of `a`.
fn is_factor(text: &str) -> bool {
    is_term(text) && (is_number(text) || !text.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_number(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || c == '.')
}
