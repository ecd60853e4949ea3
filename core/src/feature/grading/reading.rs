//! The ways in which what a learner wrote can be understood, given the key.

use std::collections::{BTreeMap, BTreeSet};

use super::answer::{self, Part, trimmed};
use super::key::Key;
use super::lex::{self, Notation};
use super::question::as_product;
use super::term::Term;
use super::token::Token::{self, Letter, Number, Symbol, Unit, Word};
use super::{ratio, units};

const ARTICLES: &[&str] = &["the", "der", "die", "das"];

pub(super) struct Reading {
    pub parts: Vec<Part>,
    pub weight: Weight,
    pub has_unit: bool,
    /// Into the key's unit.
    pub is_converted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Likely,
    /// It may as well be talk, or a step on the way.
    OnlyIfRight,
    /// With the points and commas of another language than the question's. It can only stand against "wrong".
    Unlikely,
}

impl Key<'_> {
    pub(super) fn readings_of(&self, given: &str) -> Vec<Reading> {
        let own = self.question.cues.notation.unwrap_or(Notation::English);
        // `1:30` may be a time or a ratio. Only in German is it the usual way to divide.
        let likely = match (ratio::has_tight_colon(given), own) {
            (false, _) => Weight::Likely,
            (true, Notation::German) => Weight::OnlyIfRight,
            (true, _) => return Vec::new(),
        };
        let mut variants: BTreeMap<Vec<Token>, Weight> = BTreeMap::new();
        for notation in Notation::ALL {
            let weight = match notation {
                Notation::List if self.terms().count() == 1 => continue,
                _ if notation == own || notation == Notation::List => likely,
                _ => Weight::Unlikely,
            };
            let tokens = lex::tokens(given, notation);
            let (tokens, weight) = match self.without_subject(trimmed(&tokens)) {
                Some(rest) => (rest, weight.max(Weight::OnlyIfRight)),
                None => (trimmed(&tokens), weight),
            };
            // "4!" is more often joy than a factorial.
            let end = tokens.iter().rposition(|token| !token.is("!")).map_or(0, |last| last + 1);
            let unexclaimed = trimmed(&tokens[..end]);
            for variant in
                [tokens.to_vec(), unexclaimed.to_vec()].into_iter().chain(self.with_percent_as_unit(unexclaimed))
            {
                variants.entry(variant).and_modify(|known| *known = weight.min(*known)).or_insert(weight);
            }
        }
        let mut readings = Vec::from_iter(variants.iter().filter_map(|(tokens, weight)| self.reading(tokens, *weight)));
        // For a point, `(1,2)` is no decimal number.
        let has_all = |reading: &Reading| reading.parts.iter().flat_map(Part::terms).count() == self.terms().count();
        if self.terms().count() > 1 && readings.iter().any(has_all) {
            readings.retain(has_all);
        }
        readings
    }

    /// "The slope is 2", where the question speaks of a slope.
    fn without_subject<'t>(&self, tokens: &'t [Token]) -> Option<&'t [Token]> {
        let [Word(article), noun @ Word(_), Symbol('='), rest @ ..] = tokens else { return None };
        (ARTICLES.contains(&article.as_str()) && self.question.has(noun)).then_some(rest)
    }

    /// Where the answer is a percentage anyway, `50` and `50%` say the same.
    fn with_percent_as_unit(&self, tokens: &[Token]) -> Option<Vec<Token>> {
        let is_percentage = self.terms().any(|term| term.tokens.ends_with(&[Symbol('%')]));
        match tokens {
            [.., Number(_)] if is_percentage => Some([tokens, &[Symbol('%')]].concat()),
            [value @ .., Symbol('%')] if !is_percentage && self.question.asks_for_percent() => Some(value.to_vec()),
            _ => None,
        }
    }

    fn reading(&self, tokens: &[Token], weight: Weight) -> Option<Reading> {
        let variables: BTreeSet<char> = self.terms().flat_map(Term::variables).collect();
        let mut letters = self.letters.clone();
        if !variables.is_empty() && tokens.contains(&Symbol('=')) {
            letters.insert('y');
        }
        let (mut has_unit, mut is_converted) = (false, false);
        let parts = answer::read(tokens, |tokens| {
            let value = units::split(tokens).filter(|(_, unit)| self.accepts(unit, &variables));
            if value.is_none()
                && variables.is_empty()
                && let Some(converted) = units::converted(tokens, &self.unit)
            {
                (has_unit, is_converted) = (true, true);
                return Some(converted);
            }
            has_unit |= value.is_some();
            resolved(value.map_or(tokens, |(value, _)| value), |token| match token {
                // Euler's number needs no introduction.
                Letter('e') if tokens.len() > 1 => Some(vec![Letter('e')]),
                Unit(_) => as_product(token, &variables),
                _ => as_product(token, &letters),
            })
        })?;
        let is_named = self.parts.iter().any(|part| part.name().is_some());
        if is_named && parts.iter().filter_map(Part::name).any(|name| !letters.contains(&name)) {
            return None;
        }
        let is_doubtful = may_be_talk(tokens, &variables) || variables.is_empty() && self.may_be_a_step(tokens, &parts);
        let weight = if is_doubtful { weight.max(Weight::OnlyIfRight) } else { weight };
        Some(Reading { parts, weight, has_unit, is_converted })
    }

    /// Like `80 · 0.15 = 12`, or `b = 3` where the question has several letters and the key names none.
    fn may_be_a_step(&self, tokens: &[Token], parts: &[Part]) -> bool {
        let is_sum = |pair: &[Token]| pair[1].is("=") && pair[0].ends_operand() && pair[0].name().is_none();
        let is_asked = |name| {
            self.parts.iter().any(|part| part.name() == Some(name)) || self.letters.iter().all(|letter| *letter == name)
        };
        tokens.windows(2).any(is_sum) && matches!(parts, [Part::Value { .. }])
            || !parts.iter().filter_map(Part::name).all(is_asked)
    }

    /// The key's unit. If it has none, a word of the question, or the only unit there can be.
    fn accepts(&self, unit: &[Token], variables: &BTreeSet<char>) -> bool {
        if !self.unit.is_empty() {
            return units::same(unit, &self.unit);
        }
        let is_implied = match unit {
            [Word(word)] => as_product(&unit[0], &self.letters).is_none() && self.question.mentions(word),
            [name] => self.question.only_unit().is_some_and(|only| name.name().is_some_and(|name| name == only)),
            _ => false,
        };
        is_implied && variables.is_empty()
    }
}

/// "One more" and "eine Frage" begin with a number too, and "x?" is no attempt at one.
fn may_be_talk(tokens: &[Token], variables: &BTreeSet<char>) -> bool {
    let is_maths = |token: &Token| token.name().is_none() && token.whole() != Some("1") && !token.is(",=!");
    let is_talk = |token: &Token| {
        matches!(token, Word(_) | Unit("s" | "min"))
            || variables.is_empty() && tokens.len() == 1 && token.variable().is_some()
    };
    !tokens.iter().any(is_maths) && tokens.iter().any(is_talk)
}

/// With every name turned into variables, or `None` if one of them is something else.
pub(super) fn resolved(tokens: &[Token], variables: impl Fn(&Token) -> Option<Vec<Token>>) -> Option<Vec<Token>> {
    let resolve = |token: &Token| match token {
        Unit("°") => Some(vec![Symbol('°')]),
        _ if token.name().is_some() => variables(token),
        _ => Some(vec![token.clone()]),
    };
    tokens.iter().map(resolve).collect::<Option<Vec<_>>>().map(|tokens| tokens.concat())
}
