//! Why an answer that differs from the key may still be right. Whatever is listed here goes to the tutor.

use std::collections::BTreeSet;

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::answer::Part::{self, Point, Relation, Value};
use super::term::{self, Term};
use super::token::Token::{self, Function, Number, Pi, Symbol};
use super::{compare, form};

/// Relative. It covers 3.14 for π, 9.8 for 9.81, and rounding on the way.
const NEAR: f64 = 0.01;

pub(super) struct Doubt {
    /// Factors between answer and key that may come from a unit, a sign or a scale that was left unsaid.
    pub factors: Vec<f64>,
    /// A converted value is rarely exact, however it is written.
    pub is_converted: bool,
}

impl Doubt {
    /// `given` is known to differ from `key`.
    pub(super) fn remains(&self, given: &[Part], key: &[Part]) -> bool {
        if let Some((given, key)) = compare::in_order(given, key) {
            return given.len() != key.len() || given.iter().zip(&key).any(|(given, key)| self.about(given, key));
        }
        let pairs = || given.iter().flat_map(|given| key.iter().map(move |key| (given, key)));
        // More values than the key has may be working, or a guess at several.
        given.len() > key.len()
            || !given.iter().all(|given| key.iter().any(|key| is_of_kind(given, key)))
            || pairs().any(|(given, key)| given.terms().iter().zip(key.terms()).any(|(a, b)| self.about(a, b)))
    }

    fn about(&self, given: &Term, key: &Term) -> bool {
        if given.equals(key) {
            return false;
        }
        // `x+1/2`, and all that is spoken, may be meant with the key's brackets.
        let is_unbracketed = term::sequence(&given.tokens) == term::sequence(&key.tokens);
        // "log" has three bases.
        if is_ambiguous(&given.tokens)
            || given.tokens.contains(&Function("log")) != key.tokens.contains(&Function("log"))
        {
            return true;
        }
        let (Some(value), Some(right)) = (given.constant(), key.constant()) else {
            return is_unbracketed || !given.has_value() || has_decimals(given, key) && given.is_near(key, NEAR);
        };
        let is_unfinished = !self.is_converted && form::is_number(&key.tokens) && !form::is_figure(&given.tokens);
        let factor = (value.to_f64().zip(right.to_f64())).map_or(f64::NAN, |(value, right)| value / right);
        let degrees = [given, key].iter().any(|term| term.tokens.contains(&Pi)).then(|| 1_f64.to_degrees());
        let is_scaled = |by: &f64| [factor * by, factor / by].iter().any(|one| (one - 1.0).abs() < NEAR);
        let is_inexact = self.is_converted || has_decimals(given, key) || !key.is_exact();
        is_unbracketed
            || is_unfinished
            || beside(key, given).is_some()
            || is_short_year(given, key)
            || is_inexact && is_scaled(&1.0)
            || is_rounding_of(given, &right)
            || is_rounding_of(key, &value)
            || self.factors.iter().chain(&degrees).any(is_scaled)
    }
}

/// A number for a number, a line for a line, and in the same letters.
fn is_of_kind(given: &Part, key: &Part) -> bool {
    let variables = |part: &Part| BTreeSet::from_iter(part.terms().iter().flat_map(Term::variables));
    let letters = |part: &Part| match part {
        Value { term, .. } if term.is_constant() => BTreeSet::new(),
        Value { name, .. } => &variables(part) | &BTreeSet::from([name.unwrap_or('y')]),
        _ => variables(part),
    };
    match (given, key) {
        (Value { name: Some(given), .. }, Value { name: Some(key), .. }) if given != key => false,
        (Value { .. }, Value { .. }) => variables(given) == variables(key),
        (Point(given), Point(key)) => given.len() == key.len(),
        (Point(_), _) | (_, Point(_)) => false,
        (Relation { .. }, _) | (_, Relation { .. }) => letters(given) == letters(key) && !letters(key).is_empty(),
    }
}

/// The other number of `fraction`, if `part` is one of its two. A gap is often filled by writing out the whole.
pub(super) fn beside<'a>(part: &Term, fraction: &'a Term) -> Option<&'a Token> {
    let ([part], [above, Symbol('/'), below]) =
        (&form::unsigned(&part.tokens)[..], &form::unsigned(&fraction.tokens)[..])
    else {
        return None;
    };
    [(above, below), (below, above)].into_iter().find(|(one, _)| *one == part).map(|(_, other)| *other)
}

fn is_short_year(given: &Term, key: &Term) -> bool {
    matches!((&given.tokens[..], &key.tokens[..]), ([Number(short)], [Number(year)])
        if short.len() == 2 && ["19", "20"].iter().any(|century| year.strip_prefix(century) == Some(short)))
}

/// As `1/2x`, `x^1/2`, `(x+3)2` and `50/50` are.
fn is_ambiguous(tokens: &[Token]) -> bool {
    let unsigned = Vec::from_iter(tokens.iter().filter(|token| !token.is("-")).cloned());
    tokens.windows(3).any(|three| matches!(three, [Symbol('/'), Number(_), next] if next.is_atom()))
        || unsigned.windows(3).any(|three| matches!(three, [Symbol('^'), Number(one), Symbol('/')] if one == "1"))
        || tokens.windows(2).any(|pair| matches!(pair, [Symbol(')'), Number(_)]))
        || matches!(tokens, [above, Symbol('/'), below] if above == below)
}

fn has_decimals(given: &Term, key: &Term) -> bool {
    given.tokens.iter().chain(&key.tokens).any(|token| matches!(token, Number(digits) if digits.contains('.')))
}

/// Up or down, at the last digit that `rounded` is written with. Zeros after two other digits may be rounding too.
fn is_rounding_of(rounded: &Term, value: &BigRational) -> bool {
    let (digits, shift) = match form::unsigned(&rounded.tokens)[..] {
        [Number(digits)] => (digits, 0),
        [Number(digits), Symbol('%')] => (digits, 2),
        _ => return false,
    };
    let significant = digits.trim_end_matches('0').len();
    let places = match digits.split_once('.') {
        Some((_, decimals)) => decimals.len() as i32,
        None if significant >= 2 => significant as i32 - digits.len() as i32,
        None => 0,
    };
    rounded.constant().is_some_and(|rounded| {
        let is_same_side = rounded.signum() == value.signum();
        is_same_side && (rounded - value).abs() < step(places + shift)
    })
}

/// One in the last of so many decimal places.
pub(super) fn step(places: i32) -> BigRational {
    BigRational::from_integer(10.into()).pow(-places)
}
