//! The answer key, and the grade that the readings of an answer come to.

use std::collections::BTreeSet;

use super::answer::{self, Part};
use super::doubt::{self, Doubt};
use super::lex::{self, Notation};
use super::question::{Question, as_product, letters};
use super::reading::{Reading, Weight, resolved};
use super::term::Term;
use super::token::Token::{self, Letter, Number, Symbol, Unit};
use super::{Form, Grade, compare, form, phrase, units};

/// "1.5" may be meant in millions.
const SCALES: [f64; 2] = [1e6, 1e9];
const ROUNDED_GRAVITY: f64 = 10.0 / 9.81;

pub(super) struct Key<'a> {
    pub question: &'a Question,
    pub parts: Vec<Part>,
    /// Its own, or else the one that the question asks for.
    pub unit: Vec<Token>,
    /// Those of the key and of the question.
    pub letters: BTreeSet<char>,
    /// Its values are solutions, whose order says nothing.
    is_set: bool,
    is_in_words: bool,
}

impl<'a> Key<'a> {
    /// None if it is no maths that we can read, and two if its commas or points can mean two things.
    pub(super) fn readings(text: &str, question: &'a Question) -> Vec<Self> {
        let read = |notation| Self::read(text, notation, question);
        // Letters are compared without their case, which `R - r` needs.
        if text.chars().any(|c| c.is_uppercase() && c.to_lowercase().any(|small| is_variable_in(text, small))) {
            return Vec::new();
        }
        // `(1,2)` is a point, and `(1,2; 3)` has a decimal comma.
        let is_tight_list = text.trim_end_matches(['$', ' ', '.']).ends_with([')', '}'])
            && ![";", "|", ", "].iter().any(|separator| text.contains(separator));
        if is_tight_list && let Some(key) = read(Notation::List).filter(|key| key.terms().count() > 1) {
            return vec![key];
        }
        let [english, german, list] = Notation::ALL.map(|notation| lex::tokens(text, notation));
        let is_money = german.iter().any(units::is_money);
        let notations: &[Notation] = match question.cues.notation {
            // A model writes 2.375 for a German question too.
            Some(Notation::German) if english != german && !text.contains(',') && !is_money => &Notation::ALL[..2],
            Some(Notation::German) => &[Notation::German],
            Some(_) if english == german && english != list => &[Notation::English, Notation::List],
            None if english != german && text.contains(',') => &Notation::ALL[..2],
            _ => &[Notation::English],
        };
        let keys = Vec::from_iter(notations.iter().copied().filter_map(read));
        if keys.is_empty() { Vec::from_iter(Notation::ALL.into_iter().find_map(read)) } else { keys }
    }

    fn read(text: &str, notation: Notation, question: &'a Question) -> Option<Self> {
        let tokens = lex::tokens(text, notation);
        let mut letters = &letters(&tokens) | &question.letters;
        let mut named_units: Vec<Vec<Token>> = Vec::new();
        let is_unit = |name: &Token| matches!(name, Unit(_)) || as_product(name, &letters).is_none();
        let parts =
            answer::read(&tokens, |tokens| match units::split(tokens).filter(|(_, names)| is_unit(&names[0])) {
                Some((value, names)) => {
                    named_units.push(names.to_vec());
                    Some(value.to_vec())
                }
                None => resolved(tokens, |token| match token {
                    Unit(name) if units::of_letter(name).is_some() => Some(name.chars().map(Letter).collect()),
                    _ => as_product(token, &letters),
                }),
            })?;
        letters.extend(parts.iter().flat_map(Part::terms).flat_map(Term::variables));
        let is_set = parts.iter().any(|part| part.name().is_some() || matches!(part, Part::Point(_)))
            || text.contains(['{', '±'])
            || phrase::has_or(text)
            || question.text.contains('=');
        let is_in_words = tokens.iter().any(|token| token.whole().is_some()) && !text.contains(char::is_numeric);
        let has_one_unit = named_units.windows(2).all(|pair| units::same(&pair[0], &pair[1]));
        let unit = named_units.pop().or_else(|| question.asked_unit()).unwrap_or_default();
        let key = Self { question, parts, unit, letters, is_set, is_in_words };
        (has_one_unit && key.terms().all(Term::has_value)).then_some(key)
    }

    /// Right if a likely reading is, and wrong only if no reading at all could be right.
    pub(super) fn grade(&self, given: &str, form: Form) -> Grade {
        let mut grades = Vec::new();
        for reading in self.readings_of(given) {
            let is_copy = reading.parts.iter().all(|part| self.question.is_copied_by(part) && !self.has(part));
            grades.extend(match (reading.weight, self.grade_of(&reading, form)) {
                // Of "Which is larger, 2⁵ or 5²?", a copy is the answer.
                (Weight::Likely, _) if is_copy && self.question.offers_a_choice() => return Grade::Unsure,
                (Weight::Likely, _) if is_copy => return Grade::WrongForm,
                (Weight::Likely, Grade::Right) if self.may_ask_for_digits(given) => return Grade::Unsure,
                (Weight::Likely, grade) => Some(grade),
                (Weight::OnlyIfRight, Grade::Right) if !is_copy => Some(Grade::Right),
                (Weight::Unlikely, Grade::Wrong) => None,
                (Weight::Unlikely | Weight::OnlyIfRight, _) => Some(Grade::Unsure),
            });
        }
        let order = [Grade::Right, Grade::WrongForm, Grade::Unsure, Grade::Wrong];
        order.into_iter().find(|grade| grades.contains(grade)).unwrap_or(Grade::Unsure)
    }

    fn grade_of(&self, reading: &Reading, form: Form) -> Grade {
        let (given, cues) = (&reading.parts[..], &self.question.cues);
        if self.lacks_zeros(given) {
            return Grade::Unsure;
        } else if let Some(grade) = self.grade_as_rounded(reading) {
            return grade;
        }
        let compared = |form| compare::grade(given, &self.parts, form);
        // Converting may be the very task.
        let is_unit_free = form == Form::Any && !cues.asks_for_form && self.question.asked_unit().is_none();
        match compared(if reading.is_converted { Form::Any } else { form }) {
            Grade::Right if reading.is_converted && !is_unit_free => Grade::Unsure,
            Grade::Right if !reading.is_converted && form == Form::Any && self.may_be_unfinished(given) => {
                Grade::Unsure
            }
            Grade::Right
                if !reading.is_converted
                    && matches!(form, Form::Any | Form::Number)
                    && self.may_be_a_rewording(given) =>
            {
                Grade::Unsure
            }
            Grade::Right if !self.is_set && !compare::is_in_same_order(given, &self.parts) => Grade::Unsure,
            // The key is not in that form either, so the exercise may mean another.
            Grade::WrongForm if !self.parts.iter().all(|part| form.holds(part, part)) => Grade::Unsure,
            Grade::Wrong
                if self.has_free_constant()
                    || self.is_completed_by_question(given)
                    || self.doubt(reading).remains(given, &self.parts) =>
            {
                Grade::Unsure
            }
            grade => grade,
        }
    }

    /// Where the question says how to round, and the answer comes to the key when rounded so.
    fn grade_as_rounded(&self, reading: &Reading) -> Option<Grade> {
        let (given, key) = self.lone_values(&reading.parts)?;
        let is_percent = |term: &Term| term.tokens.ends_with(&[Symbol('%')]);
        if reading.is_converted || is_percent(given) != is_percent(key) {
            return None;
        }
        let step = doubt::step(self.question.cues.places? + if is_percent(key) { 2 } else { 0 });
        let (value, right) = (given.constant()? / &step, (key.constant()? / &step).round());
        if value == right && form::is_number(&given.tokens) {
            return Some(Grade::Right);
        }
        // If the key is not rounded either, the rounding may be meant for something else. A number may be rounded wrongly.
        let is_unrounded = !given.equals(key) && (!form::is_number(&given.tokens) || self.question.states(given));
        (value.round() == right).then_some(if is_unrounded { Grade::WrongForm } else { Grade::Unsure })
    }

    /// Where the question is about rounding, the zeros of `0.0500` may be what it tests.
    fn lacks_zeros(&self, given: &[Part]) -> bool {
        let Some((given, key)) = self.lone_values(given) else { return false };
        let places = |term: &Term| match form::unsigned(&term.tokens)[..] {
            [Number(digits), ..] => digits.split_once('.').map_or(0, |(_, decimals)| decimals.len()),
            _ => 0,
        };
        self.question.cues.speaks_of_rounding && given.equals(key) && places(given) < places(key)
    }

    /// Whether an answer of the right value may still not be what the question wants.
    fn may_be_unfinished(&self, given: &[Part]) -> bool {
        let is_sum = given.iter().flat_map(Part::terms).any(|term| !form::is_number(&term.tokens));
        is_sum && self.terms().all(|term| form::is_number(&term.tokens))
            || self.question.cues.asks_for_form && compare::grade(given, &self.parts, Form::Key) != Grade::Right
    }

    /// Where the question has the key's value itself, the task is how to write it.
    fn may_be_a_rewording(&self, given: &[Part]) -> bool {
        let [Part::Value { term, name: None }] = &self.parts[..] else { return false };
        self.question.states(term)
            && (self.is_in_words || compare::grade(given, &self.parts, Form::Key) != Grade::Right)
    }

    /// Where the question has the key's value in words, and so has the answer.
    fn may_ask_for_digits(&self, given: &str) -> bool {
        let has_digits = |text: &str| text.contains(char::is_numeric);
        !has_digits(given) && !has_digits(&self.question.text) && self.terms().any(|term| self.question.states(term))
    }

    /// `15` for `15/20`, where the question has the 20.
    fn is_completed_by_question(&self, given: &[Part]) -> bool {
        let Some((given, key)) = self.lone_values(given) else { return false };
        doubt::beside(given, key).is_some_and(|rest| self.question.has(rest))
    }

    /// As an integral has it, so that answers may differ by any number.
    fn has_free_constant(&self) -> bool {
        self.terms()
            .flat_map(Term::variables)
            .any(|letter| "ck".contains(letter) && !self.question.letters.contains(&letter))
    }

    fn doubt(&self, reading: &Reading) -> Doubt {
        let has_percent =
            |parts: &[Part]| parts.iter().flat_map(Part::terms).any(|term| term.tokens.contains(&Symbol('%')));
        let (is_percent, is_given_in_percent) = (has_percent(&self.parts), has_percent(&reading.parts));
        let is_share = self
            .terms()
            .all(|term| term.constant().is_some_and(|value| value.trunc() != value && value < doubt::step(0)));
        let mut factors = [&SCALES[..], &self.question.cues.scales].concat();
        if is_percent != is_given_in_percent || !is_percent && (is_share || self.question.asks_for_percent()) {
            factors.push(100.0);
        }
        // A loss of 5 € is a change of -5 €.
        if is_percent || !self.unit.is_empty() || self.question.has_units() {
            factors.push(-1.0);
        }
        if !self.unit.is_empty() {
            factors.push(ROUNDED_GRAVITY);
        }
        if !reading.has_unit && self.question.asked_unit().is_none() {
            factors.extend(units::factors_to_others(&self.unit));
            factors.extend(self.unit.first().map(|unit| if *unit == Unit("°") { 1_f64.to_degrees() } else { 1e3 }));
        }
        Doubt { factors, is_converted: reading.is_converted }
    }

    /// Whether `given` is the key itself, and not just equal to it.
    pub(super) fn is_written_like(&self, given: &str) -> bool {
        self.readings_of(given).iter().any(|reading| reading.parts.iter().all(|part| self.has(part)))
    }

    /// The answer's and the key's, if each has just one.
    fn lone_values<'b>(&'b self, given: &'b [Part]) -> Option<(&'b Term, &'b Term)> {
        match (given, &self.parts[..]) {
            ([Part::Value { term: given, .. }], [Part::Value { term: key, .. }]) => Some((given, key)),
            _ => None,
        }
    }

    fn has(&self, part: &Part) -> bool {
        part.terms().iter().all(|term| self.terms().any(|own| own.is_written_like(term)))
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        self.parts.iter().flat_map(Part::terms)
    }
}

/// Whether the letter stands anywhere with no other beside it.
fn is_variable_in(text: &str, letter: char) -> bool {
    text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.chars().eq([letter]))
}
