//! What an answer consists of: a list of values, points, equations and inequalities.

use super::term::{self, Term, bracketed};
use super::token::Token::{self, Letter, Number, Pause, Symbol};
use super::token::{RELATIONS, inside, outside, split, trim, without_braced_exponents};
use crate::media::math::Budget;

const MAX_PARTS: usize = 16;

#[derive(Debug, Clone)]
pub(crate) enum Part {
    /// `4`, `x = 4` or `f(x) = 2x`. Only a variable counts as a name.
    Value {
        name: Option<char>,
        term: Term,
    },
    Point(Vec<Term>),
    /// The sign is never `>` or `≥`: the sides are swapped instead.
    Relation {
        sign: char,
        sides: [Term; 2],
    },
}

impl Part {
    pub(crate) fn terms(&self) -> &[Term] {
        match self {
            Self::Value { term, .. } => std::slice::from_ref(term),
            Self::Point(terms) => terms,
            Self::Relation { sides, .. } => sides,
        }
    }

    pub(crate) fn name(&self) -> Option<char> {
        if let Self::Value { name, .. } = self { *name } else { None }
    }

    /// As a term that is compared with zero, and the sign between them. A function without a name is called `y`.
    pub(crate) fn zero_form(&self, budget: &mut Budget) -> Option<(char, Term)> {
        let (sign, left, right) = match self {
            Self::Value { name: Some(name), term } => ('=', vec![Letter(*name)], term),
            Self::Value { term, .. } if !term.is_constant() && term.variables().all(|variable| variable != 'y') => {
                ('=', vec![Letter('y')], term)
            }
            Self::Relation { sign, sides: [left, right] } => (*sign, bracketed(&left.tokens), right),
            _ => return None,
        };
        Some((sign, Term::new(&[left, vec![Symbol('-')], bracketed(&right.tokens)].concat(), budget)?))
    }
}

/// `resolve` is given each expression, to take off its unit and turn its words into variables.
pub(crate) fn read(tokens: &[Token], resolve: impl FnMut(&[Token]) -> Option<Vec<Token>>) -> Option<Vec<Part>> {
    let mut reader = Reader { resolve, budget: term::budget() };
    let mut parts = Vec::new();
    for item in split(members(trimmed(tokens)), ",").into_iter().map(trimmed).filter(|item| !item.is_empty()) {
        let signs: &[char] = if item.contains(&Symbol('±')) { &['+', '-'] } else { &['+'] };
        for &sign in signs {
            let signed = item.iter().map(|token| if token.is("±") { Symbol(sign) } else { token.clone() });
            parts.push(reader.part(&signed.collect::<Vec<_>>())?);
        }
    }
    (1..=MAX_PARTS).contains(&parts.len()).then_some(parts)
}

pub(crate) fn trimmed(tokens: &[Token]) -> &[Token] {
    trim(tokens, |token| *token == Pause || token.is(",="))
}

/// What is inside the braces of `{1, 2}` or `L = {1, 2}`.
fn members(tokens: &[Token]) -> &[Token] {
    let set = if let [Letter(_), Symbol('='), set @ ..] = tokens { set } else { tokens };
    match inside(set) {
        Some(members) if set[0].is("{") => members,
        _ => tokens,
    }
}

struct Reader<F> {
    resolve: F,
    budget: Budget,
}

impl<F: FnMut(&[Token]) -> Option<Vec<Token>>> Reader<F> {
    fn part(&mut self, tokens: &[Token]) -> Option<Part> {
        let sides: Vec<_> = split(tokens, RELATIONS).into_iter().map(trimmed).collect();
        let inequality = outside(tokens).map(|at| &tokens[at]).find(|token| token.is(RELATIONS) && !token.is("="));
        if let Some(&Symbol(sign)) = inequality {
            let [left, right] = sides[..] else { return None };
            let (left, right) = (self.term(left)?, self.term(right)?);
            return Some(match sign {
                '>' => Part::Relation { sign: '<', sides: [right, left] },
                '≥' => Part::Relation { sign: '≤', sides: [right, left] },
                _ => Part::Relation { sign, sides: [left, right] },
            });
        }
        let (&last, earlier) = sides.split_last()?;
        if let Some(coordinates) = coordinates(last) {
            let terms = coordinates.into_iter().map(|coordinate| self.term(coordinate));
            let is_named = earlier.iter().all(|side| side.iter().all(|t| t.is_atom() || t.is("(),_")));
            return if is_named { terms.collect::<Option<_>>().map(Part::Point) } else { None };
        }
        let (name, working) = match earlier {
            [[Letter(name)] | [Letter(name), Number(_)] | [Letter(name), Symbol('_'), ..], working @ ..] => {
                (Some(*name), working)
            }
            [[Letter(name), Symbol('('), _, Symbol(')')], working @ ..] if *name != 'x' => (None, working),
            _ => (None, earlier),
        };
        let term = self.term(last)?;
        let mut working = working.iter().map(|side| self.term(side)).collect::<Option<Vec<_>>>()?;
        // Of `3 + 4 = 7`, the answer is the end.
        if working.iter().all(|step| step.equals(&term)) {
            return Some(Part::Value { name, term });
        }
        let left = working.swap_remove(0);
        Some(match term.tokens[..] {
            [Letter(name)] => Part::Value { name: Some(name), term: left },
            _ => Part::Relation { sign: '=', sides: [left, term] },
        })
    }

    fn term(&mut self, tokens: &[Token]) -> Option<Term> {
        Term::new(&(self.resolve)(&without_braced_exponents(tokens))?, &mut self.budget)
    }
}

/// Of `(1, 2)` or `P(1, 2)`. Square brackets would make it an interval.
fn coordinates(tokens: &[Token]) -> Option<Vec<&[Token]>> {
    let point = if let [Letter(_), point @ ..] = tokens { point } else { tokens };
    let [Symbol('('), .., Symbol(')')] = point else { return None };
    Some(split(inside(point)?, ",")).filter(|coordinates| coordinates.len() > 1)
}
