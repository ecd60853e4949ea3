//! What the question tells about its answers: its variables, its words and units, and formulas that could be copied.

use std::collections::BTreeSet;

use super::answer::{Part, trimmed};
use super::cue::Cues;
use super::lex::{self, MAX_PRODUCT, Notation};
use super::term::{self, Term, pieces};
use super::token::Token::{self, Letter, Pause, Symbol, Unit, Word};
use super::token::{RELATIONS, split, trim};
use super::{form, latex, phrase, units};

/// The rest of a longer question is not looked at.
const MAX_LENGTH: usize = 4_000;
const UNIT_LEADS: [&str; 6] = ["in", "into", "to", "many", "viel", "viele"];

#[derive(Default)]
pub(crate) struct Question {
    /// Without LaTeX.
    pub text: String,
    pub cues: Cues,
    tokens: Vec<Token>,
    pub letters: BTreeSet<char>,
    /// Each as its sides.
    formulas: Vec<Vec<Vec<Token>>>,
}

impl Question {
    pub(crate) fn read(text: &str) -> Self {
        let text = latex::plain(&text.chars().take(MAX_LENGTH).collect::<String>());
        let cut = text.replace(['$', '`'], " ? ");
        let [tokens, german] = [Notation::English, Notation::German].map(|notation| lex::tokens(&cut, notation));
        let letters = letters(&tokens);
        let mut formulas = formulas(&tokens, &letters);
        if german != tokens {
            formulas.extend(self::formulas(&german, &letters));
        }
        Self { cues: Cues::of(&text), text, tokens, letters, formulas }
    }

    pub(crate) fn has(&self, token: &Token) -> bool {
        self.tokens.contains(token)
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.tokens.iter().any(|token| token.name().is_some_and(|mentioned| mentioned == name))
    }

    /// Of "in minutes" or "how many km/h": the one unit that follows no number.
    pub(crate) fn asked_unit(&self) -> Option<Vec<Token>> {
        let is_lead = |token: &Token| matches!(token, Word(word) if UNIT_LEADS.contains(&word.as_str()));
        let after_leads = self.tokens.split(is_lead).skip(1).filter_map(|rest| {
            let length = match rest {
                [_, Symbol('/' | '^'), _, ..] => 3,
                _ => 1,
            };
            let is_unit = match rest.first()? {
                Letter(letter) => "mgl".contains(*letter) && self.formulas.iter().all(|sides| sides.len() == 1),
                first => matches!(first, Unit(_)),
            };
            is_unit.then(|| rest[..length].to_vec())
        });
        BTreeSet::from_iter(after_leads).into_iter().reduce(|_, _| Vec::new()).filter(|unit| !unit.is_empty())
    }

    pub(crate) fn has_units(&self) -> bool {
        self.units().next().is_some()
    }

    /// Not a length, since the answer may be an area.
    pub(crate) fn only_unit(&self) -> Option<&'static str> {
        self.units().next().filter(|first| self.units().all(|unit| unit == *first) && !units::is_length(first))
    }

    fn units(&self) -> impl Iterator<Item = &'static str> {
        self.tokens.iter().filter_map(|token| if let Unit(unit) = token { Some(*unit) } else { None })
    }

    /// "What percent…" does, and "20% of 50" does not.
    pub(crate) fn asks_for_percent(&self) -> bool {
        self.tokens.windows(2).any(|pair| pair[1].is("%") && !pair[0].ends_operand())
            || ["percentage", "prozentsatz"].iter().any(|word| self.mentions(word))
    }

    pub(crate) fn offers_a_choice(&self) -> bool {
        phrase::has_or(&self.text)
    }

    /// Whether it has this value outside of an equation, in any form.
    pub(crate) fn states(&self, value: &Term) -> bool {
        let mut budget = term::budget();
        let is_prose = |token: &Token| matches!(token, Word(_) | Pause) || token.is(",");
        let runs = self.tokens.split(is_prose).map(trimmed).filter(|run| run.len() == 1);
        let lone =
            self.formulas.iter().filter_map(|sides| if let [only] = &sides[..] { Some(&only[..]) } else { None });
        // A sum that comes to a number is there to be worked out.
        let mut stated = runs.chain(lone).filter(|run| form::is_figure(run) || !form::is_figure(&value.tokens));
        stated.any(|run| Term::new(run, &mut budget).is_some_and(|stated| stated.equals(value)))
    }

    /// Whether `part` is an expression or equation of the question that still has to be worked out.
    pub(crate) fn is_copied_by(&self, part: &Part) -> bool {
        let mut budget = term::budget();
        let mut is_copy = |term: &Term, side: &[Token]| {
            pieces(&term.tokens) == pieces(side) && Term::new(side, &mut budget).is_some_and(|side| side.equals(term))
        };
        if part.terms().iter().all(|term| form::is_simplest(&term.tokens)) {
            return false;
        }
        self.formulas.iter().any(|sides| part.terms().iter().all(|term| sides.iter().any(|side| is_copy(term, side))))
    }
}

pub(crate) fn letters(tokens: &[Token]) -> BTreeSet<char> {
    tokens.iter().filter_map(|token| if let Letter(letter) = token { Some(*letter) } else { None }).collect()
}

/// A name as the product of variables that it may be, like `xy`, or the `n` of `2 n` that looked like a unit.
pub(crate) fn as_product(token: &Token, letters: &BTreeSet<char>) -> Option<Vec<Token>> {
    let name = token.name().filter(|name| name.chars().count() <= MAX_PRODUCT)?;
    name.chars().map(|letter| letters.contains(&letter).then_some(Letter(letter))).collect()
}

fn formulas(tokens: &[Token], letters: &BTreeSet<char>) -> Vec<Vec<Vec<Token>>> {
    let resolve = |token: &Token| match (as_product(token, letters), token) {
        (Some(product), _) => product,
        (None, Unit("°")) => vec![Symbol('°')],
        (None, Unit(_)) => Vec::new(),
        (None, _) => vec![token.clone()],
    };
    let tokens: Vec<_> = tokens.iter().flat_map(resolve).collect();
    let runs = tokens.split(|token| matches!(token, Word(_) | Pause)).flat_map(|run| split(run, ","));
    // Markdown's stars look like operators.
    let side = |side| trim(side, |token| token.is("*^_")).to_vec();
    let formulas = runs.map(trimmed).filter(|run| run.len() > 1);
    formulas.map(|run| split(run, RELATIONS).into_iter().map(side).collect()).collect()
}
