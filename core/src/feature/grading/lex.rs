//! Cuts text into tokens, and gives every symbol one spelling.

use unicode_normalization::UnicodeNormalization;

use super::token::Token::{self, Function, Letter, Number, Pause, Pi, Symbol, Unit, Word};
use super::token::push_fraction;
use super::{spoken, units};

const FUNCTIONS: &[&str] = &[
    "sqrt", "cbrt", "sinh", "cosh", "tanh", "sin", "cos", "tan", "cot", "arcsin", "arccos", "arctan", "ln", "log",
    "lg", "exp", "abs",
];
const SPELLINGS: &[(&str, &str)] = &[
    ("**", "^"),
    ("<=", "≤"),
    (">=", "≥"),
    ("=<", "≤"),
    (" !=", "≠"),
    ("x!=", "x≠"),
    ("+/-", "±"),
    ("+- ", "±"),
    ("° c", "°c"),
    ("° f", "°f"),
    ("°c", " celsius"),
    ("°f", " fahrenheit"),
    (",- ", " "),
    ("an hour and a half", "1.5 hours"),
    ("half an hour", "0.5 hours"),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ";
/// The most letters that are read as a product, like `abc`.
pub(crate) const MAX_PRODUCT: usize = 3;

/// What a comma between digits means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `1,000` is a thousand. `1,5` cannot be grouped like that, so it is 1.5.
    English,
    /// `1.000` is a thousand, and `1,000` is one.
    German,
    /// `1,5` is two numbers.
    List,
}

impl Notation {
    pub(crate) const ALL: [Self; 3] = [Self::English, Self::German, Self::List];

    /// With a decimal point and no grouping.
    fn number(self, written: &str) -> Option<String> {
        let (group, point) = if self == Self::German { ('.', ',') } else { (',', '.') };
        let (whole, decimals) = written.split_once(point).unwrap_or((written, ""));
        let is_grouped = !decimals.contains(group)
            && whole.split_once(group).is_some_and(|(first, others)| {
                matches!(first.len(), 1..=3) && !first.starts_with('0') && others.split(group).all(|g| g.len() == 3)
            });
        let number = if is_grouped { written.replace(group, "") } else { written.into() }.replace(',', ".");
        (number.matches('.').count() <= 1).then_some(number)
    }
}

/// `text` has no LaTeX left in it.
pub(crate) fn tokens(text: &str, notation: Notation) -> Vec<Token> {
    let text = normalised(text);
    let mut lexer = Lexer { text: &text, at: 0, notation, is_in_bars: false, depth: 0, tokens: Vec::new() };
    while let Some(next) = lexer.rest().chars().next() {
        if starts_with_digit(lexer.rest()) || next == '.' && lexer.is_at_bare_decimals() {
            lexer.number();
        } else if is_latin(next) {
            lexer.word();
        } else {
            lexer.symbol(next);
        }
    }
    spoken::translate(&lexer.tokens)
}

fn normalised(text: &str) -> String {
    let mut plain = String::new();
    let mut is_raised = false;
    for c in text.chars().chain([' ']) {
        if is_raised != SUPERSCRIPTS.contains(c) {
            is_raised = !is_raised;
            plain += if is_raised { "^(" } else { ")" };
        }
        // Or `1010₂` would become 10102.
        if matches!(c, '₀'..='₉') && plain.ends_with(|before: char| before.is_ascii_digit()) {
            plain.push('_');
        }
        // Or `1½` would become eleven halves.
        if matches!(c, '¼'..='¾' | '⅐'..='⅞') {
            plain.push(' ');
        }
        plain.push(if c == '’' { '\'' } else { c });
    }
    let plain = plain.nfkc().collect::<String>().to_lowercase();
    SPELLINGS.iter().fold(plain, |text, (from, to)| text.replace(from, to))
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    notation: Notation,
    is_in_bars: bool,
    depth: usize,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a> {
    fn number(&mut self) {
        let marks = if self.notation == Notation::List { "." } else { ".," };
        let written = self.take(|c, after| c.is_ascii_digit() || marks.contains(c) && starts_with_digit(after));
        let Some(number) = self.notation.number(written) else { return self.tokens.push(Word(written.into())) };
        let follows_whole = self.tokens.last().and_then(Token::whole).is_some();
        if self.eat_before_digit("⁄") || follows_whole && self.eat_before_digit("/") {
            let below = self.digits();
            return push_fraction(&mut self.tokens, number, below);
        }
        let is_subscript = self.rest().trim_start().starts_with('=') && self.before().ends_with(&format!("x{written}"));
        match &mut self.tokens[..] {
            // `1 000`
            [.., Number(before)] if follows_whole && number.find('.').unwrap_or(number.len()) == 3 => {
                *before += &number;
            }
            // `3 x 4`
            [.., Number(_), times @ Letter('x')] if !is_subscript => {
                *times = Symbol('*');
                self.tokens.push(Number(number));
            }
            _ => self.tokens.push(Number(number)),
        }
        if let Some(marker) = ["e", "e+", "e-"].into_iter().find(|marker| self.eat_before_digit(marker)) {
            let exponent = self.digits();
            self.tokens.extend([Symbol('*'), Number("10".into()), Symbol('^')]);
            if marker == "e-" {
                self.tokens.push(Symbol('-'));
            }
            self.tokens.push(Number(exponent));
        }
    }

    fn word(&mut self) {
        let before = self.before();
        let word = self.take(|c, after| is_latin(c) || c == '\'' && after.starts_with(is_latin));
        let is_glued = before.ends_with(|c: char| c.is_ascii_digit() || "+^=π".contains(c))
            || self.rest().trim_start().starts_with(['+', '^', '=']);
        let follows_number = matches!(self.tokens.last(), Some(Number(_) | Token::Mixed(_) | Pi | Symbol(')')));
        let function = FUNCTIONS.iter().find_map(|name| Some((*name, word.strip_prefix(name)?)));
        if let Some((name, argument @ ("" | "x"))) = function {
            self.tokens.push(Function(name));
            self.tokens.extend(argument.chars().map(Letter));
        } else if follows_number
            && before.ends_with(' ')
            && let Some(unit) = units::of_letter(word)
        {
            self.tokens.push(Unit(unit));
        } else if word.len() == 1 || is_glued && word.len() <= MAX_PRODUCT && !spoken::is_known(word) {
            self.tokens.extend(word.chars().map(Letter));
        } else {
            self.tokens.push(Word(word.into()));
        }
    }

    fn symbol(&mut self, symbol: char) {
        let before = self.before();
        self.at += symbol.len_utf8();
        let token = match symbol {
            '-' if self.is_hyphen(before) => return,
            // `x = +-2`, and not `x+-2`.
            '+' if !self.tokens.last().is_some_and(Token::ends_operand) && self.eat_before_digit("-") => Symbol('±'),
            '\n' | ';' | '∨' | '∧' => Symbol(','),
            '$' | '\'' | '"' | '“' | '”' | '„' | '`' | '&' | '~' => return,
            _ if symbol.is_whitespace() => return,
            '−' | '–' | '—' | '‐' => Symbol('-'),
            '×' | '·' | '⋅' | '∗' => Symbol('*'),
            '÷' | '∕' | '⁄' => Symbol('/'),
            // `6 : 2` and `6:2` divide, and `Answer: 2` does not.
            ':' if before.ends_with(' ') == self.rest().starts_with(' ') => Symbol('/'),
            '≈' | '∈' => Symbol('='),
            '.' | ':' | '?' | '#' => Pause,
            '√' => Function("sqrt"),
            '∛' => Function("cbrt"),
            'π' => Pi,
            'α'..='ω' => Letter(symbol),
            '|' => self.bar(),
            _ if "+-±*/^!%=<>≤≥≠,_()[]{}".contains(symbol) => Symbol(symbol),
            _ => Word(symbol.into()),
        };
        self.depth = (self.depth + usize::from(token.opens())).saturating_sub(token.closes().into());
        self.tokens.push(token);
    }

    /// The bars of `|x|`, or the one in the point `(1|2)`.
    fn bar(&mut self) -> Token {
        if !self.is_in_bars && self.depth > 0 && self.tokens.last().is_some_and(Token::ends_operand) {
            return Symbol(',');
        }
        self.is_in_bars = !self.is_in_bars;
        if !self.is_in_bars {
            return Symbol(')');
        }
        self.tokens.push(Function("abs"));
        Symbol('(')
    }

    /// As in "twenty-one" and "x-squared", and not in `x-y` or `ab-cd`.
    fn is_hyphen(&self, before: &str) -> bool {
        let after = self.rest().split(|c| !is_latin(c)).next().unwrap_or_default();
        before.ends_with(is_latin) && after.len() > 2 && spoken::is_known(after)
    }

    /// `.5`
    fn is_at_bare_decimals(&self) -> bool {
        self.rest().strip_prefix('.').is_some_and(starts_with_digit)
            && !self.before().ends_with(|c| is_latin(c) || c == '.')
    }

    fn digits(&mut self) -> String {
        self.take(|c, _| c.is_ascii_digit()).into()
    }

    fn eat_before_digit(&mut self, marker: &str) -> bool {
        let is_there = self.rest().strip_prefix(marker).is_some_and(starts_with_digit);
        self.at += if is_there { marker.len() } else { 0 };
        is_there
    }

    /// `belongs` sees a character and what follows it.
    fn take(&mut self, belongs: impl Fn(char, &str) -> bool) -> &'a str {
        let rest = self.rest();
        let end = rest.char_indices().find(|&(at, c)| !belongs(c, &rest[at + c.len_utf8()..]));
        let length = end.map_or(rest.len(), |(at, _)| at);
        self.at += length;
        &rest[..length]
    }

    fn before(&self) -> &'a str {
        &self.text[..self.at]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic() || "äöüß".contains(c)
}
