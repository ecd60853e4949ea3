//! A calculator that is exact in big rationals, and falls back on floats where a result is irrational.
//! Its limits make sure that any text is answered or refused quickly.

mod angle;
mod expression;
mod formula;
mod names;
mod number;
mod parse;
mod power;
#[cfg(test)]
mod tests;
mod value;
mod whole;

pub(crate) use expression::Budget;
pub(crate) use formula::Formula;
pub(crate) use value::Value;

use number::Number;

const MAX_LENGTH: usize = 10_000;
const MAX_DEPTH: usize = 100;
const MAX_DIGITS: u64 = 10_000;
const MAX_BITS: u64 = MAX_DIGITS * 3_322 / 1_000;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Worded for the model, which can act on it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Error {
    #[error(
        "Expected {expected} at {at}. Write plain arithmetic such as 1234.5 * sqrt(2), with a decimal point and no \
         thousands separators, units, equations or LaTeX."
    )]
    Syntax { expected: &'static str, at: String },
    #[error(
        "Unknown name \"{0}\". There are no variables or units; multiply with *. Constants: pi tau e phi inf. \
         Functions: {functions}.",
        functions = names::listed()
    )]
    UnknownName(String),
    #[error("{function} takes {takes}. Write numbers with a decimal point and no thousands separators.")]
    Arguments { function: String, takes: &'static str },
    #[error("Factorials, comb, perm, gcd, lcm and the places of round need whole numbers that were never rounded.")]
    NotWhole,
    #[error("A number is too large: the limits are {MAX_DIGITS} digits, and 1e308 once rounded. Use logarithms.")]
    TooLarge,
    #[error("The expression is longer than {MAX_LENGTH} characters. Split it up.")]
    TooLong,
    #[error("The expression is nested more than {MAX_DEPTH} deep. Split it up.")]
    TooDeep,
    #[error("Too much work for one call. Use fewer or smaller numbers.")]
    TooMuchWork,
    /// Ends an evaluation early, and leaves [`evaluate`] as [`Value::Undefined`].
    #[error("undefined")]
    Undefined,
    /// Likewise, as [`Value::NotANumber`].
    #[error("not a number")]
    NotANumber,
}

pub(crate) fn evaluate(text: &str, budget: &mut Budget) -> Result<Value> {
    match parse::parse(text, None)?.evaluate(None, budget) {
        Ok(Number::Exact(value)) => Ok(Value::Exact(value)),
        Ok(number) => number.to_float().map(Value::Float),
        Err(Error::Undefined) => Ok(Value::Undefined),
        Err(Error::NotANumber) => Ok(Value::NotANumber),
        Err(error) => Err(error),
    }
}
