//! The answer key, and how it settles the ways in which a learner's answer can be read.

use std::collections::BTreeSet;

use super::answer::{self, Part, trimmed};
use super::lex::{self, Notation};
use super::question::{Question, as_product, letters};
use super::term::Term;
use super::token::Token::{self, Letter, Number, Symbol, Unit, Word};
use super::{Form, Grade, KeyError, compare, is_too_long, latex, units};

const ARTICLES: &[&str] = &["the", "der", "die", "das"];

pub(crate) struct Key<'a> {
    question: &'a Question,
    parts: Vec<Part>,
    unit: Vec<Token>,
    /// Those of the key and of the question.
    letters: BTreeSet<char>,
}

/// One way to understand what the learner wrote.
struct Reading {
    parts: Vec<Part>,
    /// It may as well be ordinary words, like "no" where `n` and `o` are variables. Then it counts only if right.
    is_doubtful: bool,
}

impl<'a> Key<'a> {
    pub(crate) fn read(text: &str, question: &'a Question) -> Result<Self, KeyError> {
        if is_too_long(text) {
            return Err(KeyError::TooLong);
        }
        let text = latex::plain(text);
        // `(1,2)` is a point, and `(1,2; 3)` has a decimal comma.
        let is_tight_list = text.trim_end_matches(['$', ' ', '.']).ends_with([')', '}'])
            && ![";", "|", ", "].iter().any(|separator| text.contains(separator));
        let read = |notation| Self::from_tokens(&lex::tokens(&text, notation), question);
        let as_list = if is_tight_list { read(Notation::List) } else { None };
        let key = as_list.or_else(|| Notation::ALL.into_iter().find_map(read)).ok_or(KeyError::Unreadable)?;
        if key.terms().all(Term::has_value) { Ok(key) } else { Err(KeyError::NoValue) }
    }

    fn from_tokens(tokens: &[Token], question: &'a Question) -> Option<Self> {
        let mut letters = &letters(tokens) | &question.letters;
        let mut unit = Vec::new();
        let is_unit = |name: &Token| matches!(name, Unit(_)) || as_product(name, &letters).is_none();
        let parts =
            answer::read(tokens, |tokens| match units::split(tokens).filter(|(_, names)| is_unit(&names[0])) {
                Some((value, names)) => {
                    unit = names.to_vec();
                    Some(value.to_vec())
                }
                None => resolved(tokens, |token| match token {
                    Unit(name) if units::of_letter(name).is_some() => Some(name.chars().map(Letter).collect()),
                    _ => as_product(token, &letters),
                }),
            })?;
        letters.extend(parts.iter().flat_map(Part::terms).flat_map(Term::variables));
        Some(Self { question, parts, unit, letters })
    }

    pub(crate) fn is_in(&self, form: Form) -> bool {
        self.parts.iter().all(|part| form.holds(part, part))
    }

    /// By the reading that does the learner the most credit, unless one of them is a copy of the question.
    pub(crate) fn grade(&self, given: &str, form: Form) -> Grade {
        let mut grades = Vec::new();
        for Reading { parts, is_doubtful } in self.readings(given) {
            let is_copy = parts.iter().all(|part| self.question.is_copied_by(part) && !self.has(part));
            match compare::grade(&parts, &self.parts, form) {
                _ if is_copy && !is_doubtful => return Grade::WrongForm,
                Grade::Right if !is_copy => grades.push(Grade::Right),
                _ if is_doubtful => {}
                grade => grades.push(grade),
            }
        }
        let best = [Grade::Right, Grade::WrongForm, Grade::Wrong].into_iter().find(|grade| grades.contains(grade));
        best.unwrap_or(Grade::Unreadable)
    }

    /// Whether `given` is the key itself, and not just equal to it.
    pub(crate) fn is_written_like(&self, given: &str) -> bool {
        self.readings(given).iter().any(|reading| reading.parts.iter().all(|part| self.has(part)))
    }

    fn has(&self, part: &Part) -> bool {
        part.terms().iter().all(|term| self.terms().any(|own| own.is_written_like(term)))
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.parts.iter().flat_map(Part::terms)
    }

    fn readings(&self, given: &str) -> Vec<Reading> {
        if is_too_long(given) {
            return Vec::new();
        }
        let text = latex::plain(given);
        let mut variants: BTreeSet<Vec<Token>> = BTreeSet::new();
        for notation in Notation::ALL {
            let tokens = lex::tokens(&text, notation);
            let tokens = self.without_subject(trimmed(&tokens));
            // "4!" is more often joy than a factorial.
            let end = tokens.iter().rposition(|token| !token.is("!")).map_or(0, |last| last + 1);
            let unexclaimed = trimmed(&tokens[..end]);
            variants.extend([tokens.to_vec(), unexclaimed.to_vec()]);
            variants.extend(self.with_percent_as_unit(unexclaimed));
        }
        variants.iter().filter_map(|tokens| self.reading(tokens)).collect()
    }

    /// "The slope is 2", where the question speaks of a slope.
    fn without_subject<'t>(&self, tokens: &'t [Token]) -> &'t [Token] {
        let [Word(article), noun @ Word(_), Symbol('='), rest @ ..] = tokens else { return tokens };
        if ARTICLES.contains(&article.as_str()) && self.question.has(noun) { rest } else { tokens }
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

    fn reading(&self, tokens: &[Token]) -> Option<Reading> {
        let variables: BTreeSet<char> = self.terms().flat_map(Term::variables).collect();
        let mut letters = self.letters.clone();
        if !variables.is_empty() && tokens.contains(&Symbol('=')) {
            letters.insert('y');
        }
        let parts = answer::read(tokens, |tokens| {
            let value = units::split(tokens).filter(|(_, unit)| self.accepts(unit, &variables));
            let value = value.map_or(tokens, |(value, _)| value);
            resolved(value, |token| match token {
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
        // "One more" and "eine Frage" begin with a number too, and "x?" is no attempt at one.
        let is_maths = |token: &Token| token.name().is_none() && token.whole() != Some("1") && !token.is(",=!");
        let is_talk = |token: &Token| {
            matches!(token, Word(_)) || variables.is_empty() && tokens.len() == 1 && token.variable().is_some()
        };
        Some(Reading { parts, is_doubtful: !tokens.iter().any(is_maths) && tokens.iter().any(is_talk) })
    }

    /// The key's unit, or if it has none, one that the question speaks of.
    fn accepts(&self, unit: &[Token], variables: &BTreeSet<char>) -> bool {
        if !self.unit.is_empty() {
            return units::same(unit, &self.unit);
        }
        let is_unit = match &unit[0] {
            Letter(letter) => units::of_letter(&letter.to_string()).is_some_and(|unit| self.question.has(&Unit(unit))),
            Unit(_) => true,
            word => as_product(word, &self.letters).is_none(),
        };
        is_unit && variables.is_empty() && unit.iter().filter_map(Token::name).all(|name| self.question.mentions(&name))
    }
}

/// With every name turned into variables, or `None` if one of them is something else.
fn resolved(tokens: &[Token], variables: impl Fn(&Token) -> Option<Vec<Token>>) -> Option<Vec<Token>> {
    let resolve = |token: &Token| match token {
        Unit("°") => Some(vec![Symbol('°')]),
        _ if token.name().is_some() => variables(token),
        _ => Some(vec![token.clone()]),
    };
    tokens.iter().map(resolve).collect::<Option<Vec<_>>>().map(|tokens| tokens.concat())
}
