//! Writes a LaTeX formula as one line of ordinary text.

use unicode_segmentation::UnicodeSegmentation;

use super::symbols::{self, Alphabet, Class};

/// Deeper groups show as they were written.
const MAX_NESTING: usize = 24;

/// Never fails: what is not understood shows as it was written.
pub fn to_unicode(latex: &str) -> String {
    Writer::convert(latex, 0, Spacing::Wide)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    Wide,
    /// In a superscript or subscript.
    Tight,
}

struct Writer<'a> {
    rest: &'a str,
    text: String,
    depth: usize,
    spacing: Spacing,
    /// Whether a `-` here would be a subtraction, and not a sign.
    has_operand: bool,
}

impl<'a> Writer<'a> {
    fn convert(latex: &'a str, depth: usize, spacing: Spacing) -> String {
        if depth > MAX_NESTING {
            return latex.to_owned();
        }
        let mut writer = Self { rest: latex, text: String::new(), depth, spacing, has_operand: false };
        while !writer.rest.is_empty() {
            writer.step();
        }
        writer.text.trim().to_owned()
    }

    fn step(&mut self) {
        if self.rest.starts_with('{') {
            let group = self.argument();
            return self.operand(&group);
        }
        match self.token() {
            "^" => self.script('^', &symbols::SUPERSCRIPT),
            "_" => self.script('_', &symbols::SUBSCRIPT),
            "-" => self.infix("−"),
            sign @ ("+" | "=" | "<" | ">") => self.infix(sign),
            "'" => self.operand("′"),
            "~" | "&" => self.space(),
            "\\\\" => self.separator(";"),
            token if token.trim().is_empty() => self.space(),
            token => match token.strip_prefix('\\') {
                Some(name) => self.command(name),
                None => self.operand(token),
            },
        }
    }

    fn command(&mut self, name: &str) {
        let text = match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => self.fraction(),
            "binom" | "dbinom" | "tbinom" => format!("C({}, {})", self.argument(), self.argument()),
            "sqrt" => self.root(),
            "text" | "textrm" | "textbf" | "textit" | "texttt" | "textsf" | "mbox" => self.words(),
            "mathrm" | "mathbf" | "mathit" | "mathsf" | "mathtt" | "mathfrak" | "boldsymbol" | "bm" | "boxed" => {
                self.argument()
            }
            "mathbb" => self.letters(&symbols::BLACKBOARD),
            "mathcal" | "mathscr" => self.letters(&symbols::CALLIGRAPHIC),
            "operatorname" => {
                let name = self.argument();
                return self.prefix(&name);
            }
            "pmod" => {
                self.space();
                format!("(mod {})", self.argument())
            }
            "begin" => brackets(self.raw_argument()).0.to_owned(),
            "end" => brackets(self.raw_argument()).1.to_owned(),
            "left" | "right" | "middle" | "big" | "bigl" | "bigr" | "Big" | "Bigl" | "Bigr" | "bigg" | "Bigg" => {
                self.rest = self.rest.strip_prefix('.').unwrap_or(self.rest);
                return;
            }
            "displaystyle" | "textstyle" | "limits" | "nolimits" | "rm" | "bf" | "!" => return,
            "," | ":" | ";" | " " | "quad" | "qquad" => return self.space(),
            _ => return self.symbol(name),
        };
        self.operand(&text);
    }

    fn symbol(&mut self, name: &str) {
        match symbols::command(name) {
            Some((text, Class::Ordinary)) => {
                self.operand(text);
                // The space that ends a command's name is not a space in the formula.
                if name.starts_with(char::is_alphabetic) {
                    self.rest = self.rest.trim_start();
                }
            }
            Some((text, Class::Infix)) => self.infix(text),
            Some((text, Class::Prefix)) => self.prefix(text),
            Some((accent, Class::Accent)) => {
                let accented: String = self.argument().graphemes(true).flat_map(|base| [base, accent]).collect();
                if name == "not" { self.infix(&accented) } else { self.operand(&accented) }
            }
            None => {
                let arguments = self.rest;
                while self.rest.starts_with('{') {
                    self.raw_argument();
                }
                self.operand(&format!("\\{name}{}", &arguments[..arguments.len() - self.rest.len()]));
            }
        }
    }

    fn script(&mut self, mark: char, alphabet: &Alphabet) {
        let script = Self::convert(self.raw_argument(), self.depth + 1, Spacing::Tight);
        let is_clear = script.chars().count() == 1 && !self.rest.starts_with(char::is_alphanumeric);
        let text = match alphabet.write(&script) {
            Some(text) => text,
            None if is_clear => format!("{mark}{script}"),
            None => format!("{mark}({script})"),
        };
        self.trim();
        self.operand(&text);
    }

    fn fraction(&mut self) -> String {
        let (above, below) = (self.argument(), self.argument());
        let vulgar = [("1", "2", "½"), ("1", "3", "⅓"), ("2", "3", "⅔"), ("1", "4", "¼"), ("3", "4", "¾")];
        if let Some((.., text)) = vulgar.into_iter().find(|&(a, b, _)| a == above && b == below) {
            return text.to_owned();
        }
        let text = format!("{}/{}", enclose(&above, is_term(&above)), enclose(&below, is_factor(&below)));
        let touches = self.text.ends_with(|c: char| c.is_ascii_digit() || c == '/')
            || self.rest.starts_with(|c: char| c.is_alphanumeric() || "(^".contains(c));
        enclose(&text, !touches)
    }

    fn root(&mut self) -> String {
        let mut degree = String::new();
        if let Some((inside, rest)) = self.rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            degree = Self::convert(inside, self.depth + 1, Spacing::Tight);
            self.rest = rest;
        }
        let degree = symbols::SUPERSCRIPT.write(&degree).unwrap_or_else(|| format!("({degree})"));
        let body = self.argument();
        let is_clear = (body.chars().count() == 1 || is_number(&body)) && !self.rest.starts_with(char::is_alphanumeric);
        format!("{degree}√{}", enclose(&body, is_clear))
    }

    fn letters(&mut self, alphabet: &Alphabet) -> String {
        let letters = self.argument();
        alphabet.write(&letters).unwrap_or(letters)
    }

    fn words(&mut self) -> String {
        let escapes =
            [("\\%", "%"), ("\\$", "$"), ("\\&", "&"), ("\\_", "_"), ("\\#", "#"), ("\\,", " "), ("\\ ", " ")];
        let words = escapes.into_iter().fold(self.raw_argument().to_owned(), |text, (from, to)| text.replace(from, to));
        if self.text.ends_with(' ') { words.trim_start().to_owned() } else { words }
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
        self.rest = self.rest.trim_start();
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
        if !self.rest.starts_with('(') && !self.rest.starts_with("\\left") {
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

    fn argument(&mut self) -> String {
        Self::convert(self.raw_argument(), self.depth + 1, self.spacing)
    }

    /// The inside of the next group, or else the next token.
    fn raw_argument(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let first = self.token();
        if first != "{" {
            // As in `x_\text{max}`.
            let takes_argument = |name| symbols::command(name).is_none_or(|(_, class)| class == Class::Accent);
            if first.strip_prefix('\\').is_some_and(takes_argument) && self.rest.starts_with('{') {
                self.raw_argument();
            }
            return &start[..start.len() - self.rest.len()];
        }
        let mut open = 1;
        while !self.rest.is_empty() {
            match self.token() {
                "{" => open += 1,
                "}" if open == 1 => return &start[1..start.len() - self.rest.len() - 1],
                "}" => open -= 1,
                _ => {}
            }
        }
        &start[1..]
    }

    /// The next command or character. Empty at the end.
    fn token(&mut self) -> &'a str {
        let first_len = |text: &str| text.chars().next().map_or(0, char::len_utf8);
        let len = match self.rest.strip_prefix('\\') {
            Some(name) => 1 + name.bytes().take_while(u8::is_ascii_alphabetic).count().max(first_len(name)),
            None => first_len(self.rest),
        };
        let (token, rest) = self.rest.split_at(len);
        self.rest = rest;
        token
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
