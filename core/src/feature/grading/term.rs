//! An expression, known by its values at fixed points. Two that agree at all of them count as equal.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::token::Token::{self, Function, Letter, Mixed, Number, Pi, Symbol};
use super::token::unwrapped;
use crate::media::math::{self, Budget, Error, Value};

/// Awkward, of both signs and of several sizes, so that roots and logarithms have a value at some of them.
const POINTS: [&str; 13] = [
    "7/11", "-13/7", "23/9", "-5/13", "41/6", "-67/8", "173/12", "3/17", "1013/9", "-311/7", "19/13", "601/11", "8/19",
];
/// Relative, and only for values that had to be rounded.
const TOLERANCE: f64 = 1e-9;
/// What rounding may leave of a zero.
const NOISE: f64 = 1e-12;
/// For all the terms of an answer together.
const MAX_STEPS: u64 = 10_000;

pub(crate) fn budget() -> Budget {
    Budget::of_steps(MAX_STEPS)
}

#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub tokens: Vec<Token>,
    /// `None` where there is no finite value.
    values: Vec<Option<Value>>,
}

impl Term {
    /// `None` if the calculator cannot read it, or has too much work with it.
    pub(crate) fn new(tokens: &[Token], budget: &mut Budget) -> Option<Self> {
        let tokens = with_bracketed_arguments(unwrapped(tokens));
        let mut at = |point| match math::evaluate(&written(&tokens, point)?, budget) {
            Ok(Value::Undefined | Value::NotANumber) | Err(Error::TooLarge | Error::NotWhole) => Some(None),
            Ok(value) => Some(Some(value)),
            Err(_) => None,
        };
        let values = if tokens.iter().any(|token| token.variable().is_some()) {
            (0..POINTS.len()).map(at).collect::<Option<_>>()?
        } else {
            vec![at(0)?; POINTS.len()]
        };
        Some(Self { tokens, values })
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = char> {
        self.tokens.iter().filter_map(Token::variable)
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.variables().next().is_none()
    }

    /// Its value, if it has one and no variable.
    pub(crate) fn constant(&self) -> Option<BigRational> {
        match self.values.first()?.as_ref().filter(|_| self.is_constant())? {
            Value::Exact(value) => Some(value.clone()),
            other => BigRational::from_float(float(other)),
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.values.iter().flatten().all(|value| matches!(value, Value::Exact(_)))
    }

    /// At all points, by about `share` of its value.
    pub(crate) fn is_near(&self, other: &Self, share: f64) -> bool {
        self.shared(other).all(|(a, b)| (float(a) - float(b)).abs() <= 2.0 * share * float(b).abs().max(1.0))
    }

    pub(crate) fn is_variable(&self) -> bool {
        self.tokens.len() == 1 && !self.is_constant()
    }

    pub(crate) fn has_value(&self) -> bool {
        self.equals(self)
    }

    /// Wherever both have a value, so `(x²-1)/(x-1)` equals `x+1`.
    pub(crate) fn equals(&self, other: &Self) -> bool {
        self.shared(other).count() > 1 && self.shared(other).all(|(a, b)| close(a, b))
    }

    /// Whether it is `other` times a number that is not zero, and if so, whether that number is positive.
    pub(crate) fn sign_as_multiple_of(&self, other: &Self) -> Option<bool> {
        let (a0, b0) = self.shared(other).find(|(a, b)| float(a).abs() > NOISE && float(b).abs() > NOISE)?;
        let is_multiple = self.shared(other).all(|(a, b)| close(&product(a, b0), &product(b, a0)));
        (is_multiple && self.shared(other).count() > 2).then(|| (float(a0) > 0.0) == (float(b0) > 0.0))
    }

    /// Equal and made of the same pieces, whatever their order, brackets and multiplication signs.
    pub(crate) fn is_written_like(&self, other: &Self) -> bool {
        pieces(&self.tokens) == pieces(&other.tokens) && self.equals(other)
    }

    fn shared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Value, &'a Value)> {
        self.values.iter().zip(&other.values).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()))
    }
}

/// Without brackets and multiplication signs.
pub(crate) fn sequence(tokens: &[Token]) -> Vec<&Token> {
    tokens.iter().filter(|token| !token.is_bracket() && !token.is("*")).collect()
}

pub(crate) fn pieces(tokens: &[Token]) -> Vec<&Token> {
    let mut pieces = sequence(tokens);
    pieces.sort();
    pieces
}

/// `sin 2x` as `sin(2x)`, and `√2x` as `√(2)x`.
fn with_bracketed_arguments(mut rest: &[Token]) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let [token, after @ ..] = rest {
        tokens.push(token.clone());
        let atoms = after.iter().take_while(|token| token.is_atom() || token.is("°")).count();
        let length = match token {
            Function("sqrt" | "cbrt") => atoms.min(1),
            Function(_) => atoms,
            _ => 0,
        };
        if length > 0 {
            tokens.extend(bracketed(&after[..length]));
        }
        rest = &after[length..];
    }
    tokens
}

pub(crate) fn bracketed(tokens: &[Token]) -> Vec<Token> {
    [&[Symbol('(')], tokens, &[Symbol(')')]].concat()
}

/// For the calculator, with a number in the place of each variable.
fn written(tokens: &[Token], point: usize) -> Option<String> {
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        // The calculator implies no product before a number, and would take `%` before an operand for a remainder.
        let before = tokens[..at].last();
        let is_number = matches!(token, Number(_));
        if before.is_some_and(|before| before.closes() && is_number || before.is("%") && token.is_atom()) {
            text += "* ";
        }
        text += &match token {
            Number(digits) => digits.clone(),
            Mixed([whole, above, below]) => format!("({whole} + {above}/{below})"),
            Letter('e') => "e".into(),
            Letter(letter) => {
                // Each letter walks through the points in its own order, and a little off them.
                let code = *letter as usize;
                format!("({} + 1/{code})", POINTS[(point * (code % (POINTS.len() - 1) + 1) + code) % POINTS.len()])
            }
            Pi => "pi".into(),
            Function(name) => (*name).into(),
            Symbol(symbol) if !token.is("=_") => symbol.to_string(),
            _ => return None,
        };
        text.push(' ');
    }
    Some(text)
}

fn close(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Exact(a), Value::Exact(b)) => (a.numer(), a.denom()) == (b.numer(), b.denom()),
        (Value::Exact(zero), other) | (other, Value::Exact(zero)) if zero.is_zero() => float(other).abs() < NOISE,
        _ => (float(a) - float(b)).abs() <= TOLERANCE * float(a).abs().min(float(b).abs()),
    }
}

fn product(a: &Value, b: &Value) -> Value {
    match (a, b) {
        (Value::Exact(a), Value::Exact(b)) => Value::Exact(a * b),
        _ => Value::Float(float(a) * float(b)),
    }
}

fn float(value: &Value) -> f64 {
    match value {
        Value::Exact(value) => value.to_f64().unwrap_or(f64::NAN),
        Value::Float(value) => *value,
        Value::Undefined | Value::NotANumber => f64::NAN,
    }
}
