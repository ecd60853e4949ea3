//! The pieces of an answer, and how a row of them is cut at its brackets.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Token {
    /// Digits, perhaps with a decimal point.
    Number(String),
    /// The three numbers of `1 1/2`.
    Mixed([String; 3]),
    Letter(char),
    Pi,
    Function(&'static str),
    Unit(&'static str),
    Word(String),
    /// An operator, a relation or a bracket in its one spelling, or `,` for whatever separates a list.
    Symbol(char),
    /// Punctuation, or words that say nothing, like "I think".
    Pause,
}

use Token::{Letter, Mixed, Number, Pi, Symbol, Unit, Word};

pub(crate) const RELATIONS: &str = "=<>≤≥≠";

impl Token {
    pub(crate) fn is(&self, symbols: &str) -> bool {
        matches!(self, Symbol(symbol) if symbols.contains(*symbol))
    }

    pub(crate) fn opens(&self) -> bool {
        self.is("([{")
    }

    pub(crate) fn closes(&self) -> bool {
        self.is(")]}")
    }

    pub(crate) fn is_bracket(&self) -> bool {
        self.opens() || self.closes()
    }

    pub(crate) fn is_atom(&self) -> bool {
        matches!(self, Number(_) | Mixed(_) | Letter(_) | Pi)
    }

    pub(crate) fn ends_operand(&self) -> bool {
        self.is_atom() || self.closes() || self.is("%!°")
    }

    pub(crate) fn whole(&self) -> Option<&str> {
        match self {
            Number(digits) if !digits.contains('.') => Some(digits),
            _ => None,
        }
    }

    /// How it is written, if it is a name of any kind.
    pub(crate) fn name(&self) -> Option<String> {
        match self {
            Letter(letter) => Some(letter.to_string()),
            Unit(unit) => Some((*unit).into()),
            Word(word) => Some(word.clone()),
            _ => None,
        }
    }

    /// `e` is a letter, but always Euler's number.
    pub(crate) fn variable(&self) -> Option<char> {
        match self {
            Letter(letter) if *letter != 'e' => Some(*letter),
            _ => None,
        }
    }
}

/// Straight after a whole number, a fraction makes it a mixed number.
pub(crate) fn push_fraction(tokens: &mut Vec<Token>, above: String, below: String) {
    let is_exponent = matches!(&tokens[..], [.., Symbol('^'), _]);
    match tokens.last().and_then(Token::whole).map(String::from) {
        Some(whole) if !is_exponent => {
            tokens.pop();
            tokens.push(Mixed([whole, above, below]));
        }
        _ => tokens.extend([Symbol('('), Number(above), Symbol('/'), Number(below), Symbol(')')]),
    }
}

/// The places of the tokens that no bracket encloses, outermost brackets included.
pub(crate) fn outside(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    tokens.iter().enumerate().filter_map(move |(at, token)| {
        depth = depth.saturating_sub(token.closes().into());
        let is_outside = depth == 0;
        depth += usize::from(token.opens());
        is_outside.then_some(at)
    })
}

/// Cuts at each of `symbols` that no bracket encloses.
pub(crate) fn split<'a>(tokens: &'a [Token], symbols: &str) -> Vec<&'a [Token]> {
    let mut start = 0;
    let cuts = outside(tokens).filter(|&at| tokens[at].is(symbols)).chain([tokens.len()]);
    cuts.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// What is inside, if one pair of brackets encloses everything.
pub(crate) fn inside(tokens: &[Token]) -> Option<&[Token]> {
    let [open, inner @ .., close] = tokens else { return None };
    (open.opens() && close.closes() && outside(tokens).count() == 2).then_some(inner)
}

pub(crate) fn unwrapped(mut tokens: &[Token]) -> &[Token] {
    while let Some(inner) = inside(tokens) {
        tokens = inner;
    }
    tokens
}

pub(crate) fn trim(tokens: &[Token], is_spare: impl Fn(&Token) -> bool) -> &[Token] {
    let start = tokens.iter().position(|token| !is_spare(token)).unwrap_or(0);
    let end = tokens.iter().rposition(|token| !is_spare(token)).map_or(0, |last| last + 1);
    &tokens[start..end]
}

/// `x^{2}` as `x^2`.
pub(crate) fn without_braced_exponents(tokens: &[Token]) -> Vec<Token> {
    let mut plain = Vec::new();
    for token in tokens {
        plain.push(token.clone());
        if let [.., Symbol('^'), open, atom, close] = &plain[..]
            && open.opens()
            && atom.is_atom()
            && close.closes()
        {
            plain.pop();
            plain.swap_remove(plain.len() - 2);
        }
    }
    plain
}
