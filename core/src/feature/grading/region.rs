//! Sets of real numbers, written as solved inequalities, as intervals or in words.

use num_traits::ToPrimitive;

use super::answer::trimmed;
use super::lex::{self, Notation};
use super::question::Question;
use super::spoken::FILLERS;
use super::term::{self, Term};
use super::token::Token::{self, Letter, Symbol, Word};
use super::token::{inside, split};
use super::{Grade, phrase, squeezed};

const NOTHING: &str = "no solution|no solutions|no real solution|no real solutions|no real roots|none|empty set|\
    the empty set|emptyset|varnothing|keine|keine lösung|keine lösungen|keine reelle lösung|keine reellen lösungen|\
    leere menge|die leere menge|unlösbar";
const EVERYTHING: &str = "all real numbers|all reals|any real number|every real number|alle reellen zahlen";
const INFINITY: [&str; 6] = ["∞", "inf", "infty", "infinity", "unendlich", "oo"];
const INEQUALITIES: &str = "<>≤≥≠";

struct Region {
    spans: Vec<Span>,
    writing: Writing,
}

#[derive(Clone, Copy, PartialEq)]
enum Writing {
    Inequality(char),
    Interval,
    Words,
}

#[derive(Clone, Copy)]
struct Span {
    from: End,
    to: End,
}

#[derive(Clone, Copy)]
struct End {
    at: f64,
    is_included: bool,
}

const ALL: Span =
    Span { from: End { at: f64::NEG_INFINITY, is_included: false }, to: End { at: f64::INFINITY, is_included: false } };

/// `None` unless both are such sets.
pub(super) fn grade(given: &str, key: &str, question: &Question) -> Option<Grade> {
    let notation = question.cues.notation.unwrap_or(Notation::English);
    let right = Region::read(key, notation)?;
    // Elsewhere `(1, 4)` is a point, and `[1, 4]` a vector.
    let is_unbounded = right.ends().count() < 2 * right.spans.len();
    let is_about_sets = question.cues.speaks_of_interval || question.text.contains(|c| INEQUALITIES.contains(c));
    if right.writing == Writing::Interval && !is_unbounded && !is_about_sets {
        return None;
    }
    let Some(region) = Region::read(given, notation) else {
        // One inequality may be equivalent to another that is not solved yet.
        let is_single = matches!(right.writing, Writing::Inequality(_)) && right.ends().count() == 1;
        return (!is_single).then_some(Grade::Unsure);
    };
    let is_misnamed =
        matches!((region.writing, right.writing), (Writing::Inequality(a), Writing::Inequality(b)) if a != b);
    let wants_interval = right.writing == Writing::Interval && question.text.to_lowercase().contains("interval");
    let is_copy = region.writing != right.writing && squeezed(&question.text).contains(&squeezed(given));
    let in_other_notations = Notation::ALL.into_iter().filter_map(|other| Region::read(given, other));
    Some(if is_misnamed {
        Grade::Unsure
    } else if region.equals(&right) {
        if is_copy || wants_interval && region.writing != right.writing { Grade::WrongForm } else { Grade::Right }
    } else if in_other_notations.chain([region]).any(|region| region.may_mean(&right)) {
        Grade::Unsure
    } else {
        Grade::Wrong
    })
}

impl Region {
    fn read(text: &str, notation: Notation) -> Option<Self> {
        let words = phrase::words(text);
        let said = phrase::skip(&words, &format!("{FILLERS}|there is|there are|it has|es gibt|l"));
        let is = |phrases| phrase::leading(said, phrases) == Some(said.len());
        if is(NOTHING) || said.is_empty() && ["∅", "{}"].iter().any(|sign| squeezed(text).ends_with(sign)) {
            return Some(Self { spans: Vec::new(), writing: Writing::Words });
        } else if is(EVERYTHING) {
            return Some(Self { spans: vec![ALL], writing: Writing::Words });
        }
        let has =
            |joins: &[&str], signs: &[char]| words.iter().any(|word| joins.contains(&&**word)) || text.contains(signs);
        let is_union = has(&["or", "oder"], &['∨']);
        if is_union && has(&["and", "und"], &['∧']) {
            return None;
        }
        [notation, Notation::List].into_iter().find_map(|notation| {
            let tokens = lex::tokens(text, notation);
            let tokens = match trimmed(&tokens) {
                [Letter(_), Symbol('='), set @ ..] => set,
                set => set,
            };
            if tokens.iter().any(|token| token.is(INEQUALITIES)) {
                inequalities(tokens, is_union)
            } else {
                intervals(tokens)
            }
        })
    }

    fn has(&self, x: f64) -> bool {
        self.spans.iter().any(|span| span.has(x))
    }

    fn ends(&self) -> impl Iterator<Item = f64> {
        self.spans.iter().flat_map(|span| [span.from.at, span.to.at]).filter(|at| at.is_finite())
    }

    /// Sets of spans can differ only at their ends or right beside them.
    fn agrees(&self, other: &Self, around: fn(f64) -> [f64; 3], counts: fn(&f64) -> bool) -> bool {
        let places = self.ends().chain(other.ends()).chain([0.0]).flat_map(around);
        places.filter(counts).all(|x| self.has(x) == other.has(x))
    }

    fn equals(&self, other: &Self) -> bool {
        self.agrees(other, beside, |_| true)
    }

    /// If it is about a count or an amount, `x > 3` is `x ≥ 4`, and `0 ≤ x < 5` is `x < 5`. Rounded ends agree too.
    fn may_mean(&self, other: &Self) -> bool {
        let has_zero = |region: &Self| region.ends().any(|at| at == 0.0);
        self.agrees(other, |at| [at.round() - 1.0, at.round(), at.round() + 1.0], |_| true)
            || has_zero(self) != has_zero(other) && self.agrees(other, beside, |x| *x > 0.0)
    }
}

fn beside(at: f64) -> [f64; 3] {
    [at.next_down(), at, at.next_up()]
}

impl Span {
    fn has(&self, x: f64) -> bool {
        let is_inside = self.from.at < x && x < self.to.at;
        is_inside || [self.from, self.to].iter().any(|end| end.is_included && end.at == x)
    }

    /// `None` if they have nothing in common.
    fn within(self, other: Self) -> Option<Self> {
        let end = |at: f64| End { at, is_included: self.has(at) && other.has(at) };
        let span = Self { from: end(self.from.at.max(other.from.at)), to: end(self.to.at.min(other.to.at)) };
        (span.from.at < span.to.at).then_some(span)
    }
}

/// Conditions that exclude each other are not read, since "and" may have been meant as "or".
fn inequalities(tokens: &[Token], is_union: bool) -> Option<Region> {
    // `{x | x < 5}`
    let in_braces = inside(tokens).filter(|_| tokens[0].is("{"));
    let mut conditions = split(in_braces.unwrap_or(tokens), ",");
    if in_braces.is_some() && matches!(conditions[0], [Letter(_)] | [Letter(_), Symbol('='), Letter('r')]) {
        conditions.remove(0);
    }
    let variable = conditions.first()?.iter().find_map(Token::variable)?;
    let mut each = conditions.into_iter().map(trimmed).filter(|it| !it.is_empty()).map(|it| condition(it, variable));
    let first = each.next()??;
    let spans = each
        .try_fold(first, |spans, next| if is_union { Some([spans, next?].concat()) } else { common(&spans, &next?) })?;
    Some(Region { spans, writing: Writing::Inequality(variable) })
}

fn common(these: &[Span], those: &[Span]) -> Option<Vec<Span>> {
    let spans = Vec::from_iter(these.iter().flat_map(|this| those.iter().filter_map(|that| this.within(*that))));
    (!spans.is_empty()).then_some(spans)
}

/// `x < 3`, `3 ≥ x` or `1 < x < 3`.
fn condition(tokens: &[Token], variable: char) -> Option<Vec<Span>> {
    let spans = |sign: &Token, number: &[Token], below: &str| {
        let end = End { at: value(number)?, is_included: sign.is("≤≥") };
        let (lower, upper) = (Span { to: end, ..ALL }, Span { from: end, ..ALL });
        sign.is(INEQUALITIES)
            .then(|| if sign.is("≠") { vec![lower, upper] } else { vec![if sign.is(below) { lower } else { upper }] })
    };
    let (before, after) = tokens.split_at(tokens.iter().position(|token| *token == Letter(variable))?);
    let left = before.split_last().map_or(Some(vec![ALL]), |(sign, number)| spans(sign, number, ">≥"))?;
    let right = after[1..].split_first().map_or(Some(vec![ALL]), |(sign, number)| spans(sign, number, "<≤"))?;
    common(&left, &right).filter(|_| tokens.len() > 1)
}

/// `(-∞, 1] ∪ ]2; 3[`
fn intervals(tokens: &[Token]) -> Option<Region> {
    let is_join = |token: &Token| token.name().is_some_and(|name| ["∪", "cup", "u", "union"].contains(&&*name));
    let span = |tokens: &[Token]| {
        let [open, inner @ .., close] = tokens else { return None };
        let [from, to] = split(inner, ",")[..] else { return None };
        let from = End { at: value(from)?, is_included: open.is("[") };
        let to = End { at: value(to)?, is_included: close.is("]") };
        (open.is("([]") && close.is(")[]") && from.at < to.at).then_some(Span { from, to })
    };
    Some(Region { spans: tokens.split(is_join).map(span).collect::<Option<_>>()?, writing: Writing::Interval })
}

fn value(tokens: &[Token]) -> Option<f64> {
    match tokens {
        [Symbol('-'), Word(word)] if INFINITY.contains(&&**word) => Some(f64::NEG_INFINITY),
        [Word(word)] | [Symbol('+'), Word(word)] if INFINITY.contains(&&**word) => Some(f64::INFINITY),
        _ => Term::new(tokens, &mut term::budget())?.constant()?.to_f64(),
    }
}
