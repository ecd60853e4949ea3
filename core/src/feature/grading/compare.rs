//! Whether an answer says the same as the key.

use super::answer::Part::{self, Point, Relation, Value};
use super::term::{self, Term, bracketed};
use super::{Form, Grade};
use crate::media::math::Budget;

/// A list may be in any order, and is as good as its worst part.
pub(crate) fn grade(given: &[Part], key: &[Part], form: Form) -> Grade {
    if let Some((given, key)) = in_order(given, key) {
        return part(&Point(given), &Point(key), form);
    }
    if is_solved_by(given, key) {
        return Grade::WrongForm;
    }
    let (given_zero_forms, key_zero_forms) = (zero_forms(given), zero_forms(key));
    let pair = |g: usize, k: usize| match part(&given[g], &key[k], form) {
        Grade::Wrong if are_equivalent(&given_zero_forms[g], &key_zero_forms[k]) => {
            rearranged(&given[g], &key[k], form)
        }
        grade => grade,
    };
    let table: Vec<Vec<_>> = (0..given.len()).map(|g| (0..key.len()).map(|k| pair(g, k)).collect()).collect();
    let is_complete = (0..key.len()).all(|k| table.iter().any(|row| row[k] != Grade::Wrong));
    if !is_complete || table.iter().any(|row| row.iter().all(|grade| *grade == Grade::Wrong)) {
        return Grade::Wrong;
    }
    right_if(table.iter().all(|row| row.contains(&Grade::Right)))
}

/// Both as coordinates, where order matters: the key is a point or `x = 1, y = 2`, and names do not pair the values.
pub(crate) fn in_order(given: &[Part], key: &[Part]) -> Option<(Vec<Term>, Vec<Term>)> {
    let values = |parts: &[Part]| match parts {
        [Point(terms)] => Some(terms.clone()),
        _ => parts.iter().map(|part| if let Value { term, .. } = part { Some(term.clone()) } else { None }).collect(),
    };
    let is_system = |parts: &[Part]| {
        parts.iter().all(|part| part.name().is_some()) && parts.iter().any(|part| part.name() != parts[0].name())
    };
    match key {
        [Point(_)] if is_system(given) => {
            let mut given = given.to_vec();
            given.sort_by_key(Part::name);
            values(&given).zip(values(key))
        }
        [Point(_)] => values(given).zip(values(key)),
        _ if is_system(key) && !is_system(given) => values(given).zip(values(key)),
        _ => None,
    }
}

/// Of lists with the same values.
pub(crate) fn is_in_same_order(given: &[Part], key: &[Part]) -> bool {
    let is_same = |(given, key)| part(given, key, Form::Any) == Grade::Right;
    key.len() == 1 || given.len() == key.len() && given.iter().zip(key).all(is_same)
}

fn part(given: &Part, key: &Part, form: Form) -> Grade {
    let is_alike = match (given, key) {
        (Value { name: Some(given), .. }, Value { name: Some(key), .. }) => given == key,
        (Value { .. }, Value { .. }) => true,
        (Point(given), Point(key)) => given.len() == key.len(),
        _ => false,
    };
    let is_equal = is_alike && given.terms().iter().zip(key.terms()).all(|(given, key)| given.equals(key));
    if is_equal { right_if(form.holds(given, key)) } else { Grade::Wrong }
}

fn zero_forms(parts: &[Part]) -> Vec<Option<(char, Term)>> {
    let mut budget = term::budget();
    parts.iter().map(|part| part.zero_form(&mut budget)).collect()
}

fn are_equivalent(a: &Option<(char, Term)>, b: &Option<(char, Term)>) -> bool {
    let (Some((sign, a)), Some((other_sign, b))) = (a, b) else { return false };
    sign == other_sign && a.sign_as_multiple_of(b).is_some_and(|is_positive| is_positive || matches!(sign, '=' | '≠'))
}

/// Of an equation or inequality that is equivalent to the key.
fn rearranged(given: &Part, key: &Part, form: Form) -> Grade {
    let is_solved = |part: &Part| part.terms().iter().all(|term| term.is_constant() || term.is_variable());
    match key {
        _ if is_solved(key) && !is_solved(given) => Grade::WrongForm,
        Value { term, .. } => right_if(form == Form::Any && !term.is_constant()),
        _ => right_if(form.holds(given, key)),
    }
}

/// Whether the answer is an equation that still has to be solved to get the key, like `2x = 8` for 4.
fn is_solved_by(given: &[Part], key: &[Part]) -> bool {
    let [Relation { sign: '=', sides }] = given else { return false };
    let Some(unknown) = sides.iter().flat_map(Term::variables).next() else { return false };
    let mut budget = term::budget();
    key.iter().all(|part| {
        let Value { name, term: solution } = part else { return false };
        let [left, right] = sides.each_ref().map(|side| substituted(side, unknown, solution, &mut budget));
        let holds = left.zip(right).is_some_and(|(left, right)| left.equals(&right));
        holds && solution.is_constant() && name.is_none_or(|name| name == unknown)
    })
}

fn substituted(term: &Term, variable: char, value: &Term, budget: &mut Budget) -> Option<Term> {
    let tokens = term.tokens.iter().flat_map(|token| {
        if token.variable() == Some(variable) { bracketed(&value.tokens) } else { vec![token.clone()] }
    });
    Term::new(&tokens.collect::<Vec<_>>(), budget)
}

fn right_if(is_in_form: bool) -> Grade {
    if is_in_form { Grade::Right } else { Grade::WrongForm }
}
