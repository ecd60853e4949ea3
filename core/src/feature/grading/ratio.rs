//! Ratios, like `2:3`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::lex::{self, Notation};
use super::question::Question;
use super::term::{self, Term};
use super::{Form, Grade, answer, squeezed};

/// `None` if the key has no colon between digits.
pub(super) fn grade(given: &str, key: &str, form: Form, question: &Question) -> Option<Grade> {
    let is_ratio = question.cues.speaks_of_ratio || form == Form::Reduced;
    if !(has_tight_colon(key) || is_ratio && key.contains(':')) {
        return None;
    }
    let notation = question.cues.notation.unwrap_or(Notation::English);
    // Otherwise it may be a time of day, a score or a division.
    let (true, Some(shares), Some(right)) = (is_ratio, shares(given, notation), shares(key, notation)) else {
        return Some(Grade::Unsure);
    };
    let is_whole = shares.iter().chain(&right).all(BigRational::is_integer);
    let is_equal = shares.iter().zip(&right).all(|(share, other)| share * &right[0] == other * &shares[0]);
    // Otherwise its shares may be amounts, as of something that is divided in a ratio.
    let is_key_reduced = right.iter().fold(BigInt::ZERO, |common, share| common.gcd(share.numer())).is_one();
    let is_copy = squeezed(&question.text).contains(&squeezed(given));
    Some(match is_equal {
        _ if shares.len() != right.len() => Grade::Unsure,
        true if shares == right => Grade::Right,
        true if form != Form::Any || is_copy => Grade::WrongForm,
        true if !question.cues.asks_for_form && is_whole && is_key_reduced => Grade::Right,
        false if is_whole => Grade::Wrong,
        _ => Grade::Unsure,
    })
}

pub(super) fn has_tight_colon(text: &str) -> bool {
    text.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']))
}

fn shares(text: &str, notation: Notation) -> Option<Vec<BigRational>> {
    let (text, mut budget) = (text.to_lowercase().replace(" to ", ":").replace(" zu ", ":"), term::budget());
    let share = |part| {
        let value = Term::new(answer::trimmed(&lex::tokens(part, notation)), &mut budget)?.constant()?;
        value.is_positive().then_some(value)
    };
    text.split(':').map(share).collect::<Option<Vec<_>>>().filter(|shares| shares.len() > 1)
}
