//! Expanded sums, factored products, and expressions of the same build.

use std::collections::BTreeSet;

use super::polynomial::{Monomial, can_be_factored};
use crate::feature::grading::term;
use crate::feature::grading::token::Token::{self, Function, Mixed, Number};
use crate::feature::grading::token::{outside, unwrapped};

/// Beyond its square, a number without a smaller divisor passes for a prime.
const MAX_DIVISOR: u64 = 100_000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Factor<'a> {
    base: &'a [Token],
    /// Empty for the first power.
    exponent: &'a [Token],
    divides: bool,
}

impl Factor<'_> {
    fn is_number(&self) -> bool {
        matches!(self.base, [Number(_) | Mixed(_)]) && !has_variable(self.exponent)
    }

    fn is_sum(&self) -> bool {
        summands(self.base).len() > 1
    }

    fn times(&self) -> u64 {
        whole(self.exponent).unwrap_or(1)
    }
}

pub(crate) fn is_expanded(tokens: &[Token]) -> bool {
    let summands = summands(tokens);
    let mut kinds = BTreeSet::new();
    summands.iter().all(|summand| {
        let (numbers, mut others): (Vec<_>, Vec<_>) = factors(summand).into_iter().partition(Factor::is_number);
        others.sort();
        let is_one_coefficient = numbers.iter().all(|number| number.exponent.is_empty())
            && [false, true].iter().all(|&divides| numbers.iter().filter(|n| n.divides == divides).count() <= 1);
        let is_needless = summands.len() > 1 && numbers.iter().any(|number| whole(number.base) == Some(0));
        let is_simple = |factor: &Factor| {
            let is_single = matches!(factor.base, [_] | [Function(_), ..]) && !factor.is_sum();
            let exponent = factor.exponent;
            (is_single || factor.divides)
                && (exponent.is_empty() || has_variable(exponent) || super::is_number(exponent))
        };
        let is_collected = others.iter().all(is_simple) && others.windows(2).all(|pair| pair[0].base != pair[1].base);
        is_one_coefficient && !is_needless && is_collected && kinds.insert(others)
    })
}

/// Whether two equal expressions have the same summands and factors, apart from their order and their coefficients.
pub(crate) fn is_shaped_like(given: &[Token], key: &[Token]) -> bool {
    term::pieces(given) == term::pieces(key)
        || !factors(key).iter().all(Factor::is_number) && shape(given) == shape(key)
}

fn shape(tokens: &[Token]) -> Vec<Vec<String>> {
    let of_factor = |factor: &Factor| {
        let base = if factor.is_sum() {
            format!("{:?}", shape(factor.base))
        } else {
            format!("{:?}", term::sequence(factor.base))
        };
        format!("{base}{:?}{}", term::sequence(factor.exponent), factor.divides)
    };
    let of_summand = |summand| {
        let (numbers, others): (Vec<_>, Vec<_>) = factors(summand).into_iter().partition(Factor::is_number);
        let left_to_multiply = numbers.iter().filter(|number| !number.divides).skip(1);
        let mut shapes = Vec::from_iter(others.iter().chain(left_to_multiply).map(of_factor));
        shapes.sort();
        shapes
    };
    let mut shapes = Vec::from_iter(summands(tokens).into_iter().map(of_summand));
    shapes.sort();
    shapes
}

/// No factor splits further in a way that we can find, and there are as many as the key has.
pub(crate) fn is_factored_like(given: &[&[Token]], key: &[&[Token]]) -> bool {
    let is_product = given.iter().all(|tokens| summands(tokens).len() == 1);
    let [given, key] = [given, key].map(|terms| terms.iter().flat_map(|tokens| factors(tokens)).collect::<Vec<_>>());
    if given.iter().all(Factor::is_number) {
        return is_product && given.iter().all(|factor| whole(factor.base).is_some_and(is_prime));
    }
    let count = |factors: &[Factor]| {
        factors.iter().filter(|factor| has_variable(factor.base)).map(Factor::times).fold(0, u64::saturating_add)
    };
    let splits = |factor: &Factor| factor.is_sum() && monomials(factor.base).is_some_and(|sum| can_be_factored(&sum));
    is_product
        && given.iter().all(|factor| is_expanded(factor.base))
        && count(&given) >= count(&key)
        && !given.iter().any(splits)
}

/// Of an expanded sum with whole coefficients and exponents.
fn monomials(sum: &[Token]) -> Option<Vec<Monomial>> {
    let monomial = |summand: &[Token]| {
        let sign = if summand.first()?.is("-") { -1 } else { 1 };
        let mut monomial = Monomial { coefficient: sign, ..Monomial::default() };
        for factor in factors(summand) {
            let power = if factor.exponent.is_empty() { 1 } else { whole(factor.exponent)?.try_into().ok()? };
            match factor.base {
                _ if factor.divides => return None,
                [letter] if let Some(variable) = letter.variable() => {
                    *monomial.powers.entry(variable).or_default() = power
                }
                number => monomial.coefficient = sign * i64::try_from(whole(number)?).ok()?,
            }
        }
        Some(monomial)
    };
    summands(sum).into_iter().map(monomial).collect()
}

fn is_prime(number: u64) -> bool {
    number > 1 && (2..=number.isqrt().min(MAX_DIVISOR)).all(|divisor| !number.is_multiple_of(divisor))
}

/// Each with its sign.
fn summands(tokens: &[Token]) -> Vec<&[Token]> {
    let is_cut = |&at: &usize| tokens[at].is("+-") && tokens[..at].last().is_some_and(Token::ends_operand);
    let mut start = 0;
    let cuts = outside(tokens).filter(is_cut).chain([tokens.len()]);
    cuts.map(|end| &tokens[std::mem::replace(&mut start, end)..end]).collect()
}

/// Without signs. Brackets around a mere product, as LaTeX fractions have them, are looked through.
fn factors(mut rest: &[Token]) -> Vec<Factor<'_>> {
    let (mut found, mut divides) = (Vec::new(), false);
    while let [next, after @ ..] = rest {
        if next.is("+-*/") {
            divides |= next.is("/");
            rest = after;
            continue;
        }
        let (base, mut exponent) = (operand(&mut rest), &[][..]);
        if let [Token::Symbol('^'), after @ ..] = rest {
            rest = after;
            exponent = unwrapped(operand(&mut rest));
        }
        let inner = unwrapped(base);
        if inner.len() < base.len() && exponent.is_empty() && summands(inner).len() == 1 {
            found.extend(factors(inner).into_iter().map(|f| Factor { divides: f.divides != divides, ..f }));
        } else {
            found.push(Factor { base: inner, exponent, divides });
        }
        divides = false;
    }
    found
}

/// Takes one token or one pair of brackets, with the sign or function before it.
fn operand<'a>(rest: &mut &'a [Token]) -> &'a [Token] {
    let is_last = |&at: &usize| !(rest[at].opens() || rest[at].is("+-") || matches!(rest[at], Function(_)));
    let length = outside(rest).find(is_last).map_or(rest.len(), |at| at + 1);
    let operand;
    (operand, *rest) = rest.split_at(length);
    operand
}

fn whole(tokens: &[Token]) -> Option<u64> {
    if let [token] = tokens { token.whole()?.parse().ok() } else { None }
}

fn has_variable(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.variable().is_some())
}
