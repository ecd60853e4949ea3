//! The forms that an exercise can ask for. They are about how a value is written, so they are judged on its tokens.

mod algebra;
mod polynomial;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::answer::Part;
use super::token::Token::{self, Mixed, Number, Symbol};
use crate::chat::learning::Form;

impl Form {
    /// `given` has the value of `key`.
    pub(super) fn holds(self, given: &Part, key: &Part) -> bool {
        let (given, key) = (judged(given), judged(key));
        let each = |is_in_form: fn(&[Token]) -> bool| given.iter().all(|tokens| is_in_form(tokens));
        match self {
            Self::Any => true,
            Self::Number => each(is_number),
            Self::Reduced => each(is_reduced),
            Self::Decimal => each(|tokens| matches!(unsigned(tokens)[..], [Number(_)])),
            Self::Expanded => each(algebra::is_expanded),
            Self::Factored => algebra::is_factored_like(&given, &key),
            Self::Key => {
                given.len() == key.len()
                    && given.iter().all(|it| key.iter().any(|key| algebra::is_shaped_like(it, key)))
            }
        }
    }
}

/// The `x` of `x > 3` and the `0` of `x(x + 1) = 0` have no form.
fn judged(part: &Part) -> Vec<&[Token]> {
    let terms = part.terms().iter().filter(|term| {
        let is_zero = matches!(&term.tokens[..], [Number(digits)] if digits == "0");
        !(matches!(part, Part::Relation { .. }) && (term.is_variable() || is_zero))
    });
    terms.map(|term| &term.tokens[..]).collect()
}

/// Whether there is nothing to work out or to simplify, so that it is no copy even if the question has it too.
pub(crate) fn is_simplest(tokens: &[Token]) -> bool {
    is_reduced(tokens) || matches!(unsigned(tokens)[..], [_] | [Number(_), Symbol('%')])
}

/// Also without brackets.
pub(crate) fn unsigned(tokens: &[Token]) -> Vec<&Token> {
    let mut tokens = tokens.iter().filter(|token| !token.is_bracket()).peekable();
    tokens.next_if(|token| token.is("+-"));
    tokens.collect()
}

/// A number or a fraction, however far it could be reduced.
pub(crate) fn is_figure(tokens: &[Token]) -> bool {
    is_number(tokens) || matches!(unsigned(tokens)[..], [Number(_), Symbol('/'), Number(_)])
}

pub(crate) fn is_number(tokens: &[Token]) -> bool {
    match unsigned(tokens)[..] {
        [Number(_) | Mixed(_)] | [Number(_), Symbol('%')] => true,
        [Number(above), Symbol('/'), Number(below)] => {
            wholes(above, below).is_some_and(|(above, below)| !above.is_multiple_of(&below))
        }
        [Number(digits), Symbol('*'), Number(ten), Symbol('^'), ref exponent @ ..] => {
            let is_scientific = ten == "10" && digits.find('.').unwrap_or(digits.len()) == 1;
            is_scientific && matches!(exponent, [Number(_)] | [Symbol('-'), Number(_)])
        }
        _ => false,
    }
}

fn is_reduced(tokens: &[Token]) -> bool {
    let in_lowest_terms = |above: &str, below: &str| {
        wholes(above, below).filter(|(above, below)| above.gcd(below).is_one() && !below.is_one())
    };
    match unsigned(tokens)[..] {
        [Mixed([_, above, below])] => in_lowest_terms(above, below).is_some_and(|(above, below)| above < below),
        [Number(above), Symbol('/'), Number(below)] => in_lowest_terms(above, below).is_some(),
        [number] => number.whole().is_some(),
        _ => false,
    }
}

fn wholes(above: &str, below: &str) -> Option<(BigUint, BigUint)> {
    Some((above.parse().ok()?, below.parse().ok().filter(|below: &BigUint| !below.is_zero())?))
}
