//! Powers, roots and logarithms, exact whenever the result is rational.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::number::Number::{self, Exact};
use super::number::{abs, bits, divide, negate, ratio};
use super::{Error, MAX_BITS, Result};

/// The largest denominator that a logarithm is tried with, as in `log(2, 8)` = 1/3.
const MAX_LOG_DENOMINATOR: i32 = 64;

pub(crate) fn power(base: Number, exponent: Number) -> Result<Number> {
    if exponent == Number::whole(0) {
        return Ok(Number::whole(1));
    }
    if base.sign().is_eq() && exponent.sign().is_lt() {
        return Err(Error::Undefined);
    }
    if base.sign().is_lt() {
        let is_odd = is_odd(&exponent)?;
        let magnitude = power(abs(base)?, exponent)?;
        return if is_odd { negate(magnitude) } else { Ok(magnitude) };
    }
    if let (Exact(base), Exact(exponent)) = (&base, &exponent)
        && let Some(result) = exact_power(base, exponent)
    {
        return Number::exact(result);
    }
    float_power(&base, exponent.to_float()?)
}

/// Whether a negative base keeps its sign. With an even root it has no real power at all.
fn is_odd(exponent: &Number) -> Result<bool> {
    match exponent {
        Exact(exponent) if exponent.denom().is_odd() => Ok(exponent.numer().is_odd()),
        Number::Float(exponent) if exponent.fract() == 0.0 => Ok(exponent % 2.0 != 0.0),
        _ => Err(Error::Undefined),
    }
}

/// `None` if the result is irrational or too long, which is known before the work is done. `base` is not negative.
fn exact_power(base: &BigRational, exponent: &BigRational) -> Option<BigRational> {
    if base.is_zero() || base.is_one() {
        return Some(base.clone());
    }
    let degree = exponent.denom().to_u32()?;
    let root = BigRational::new_raw(exact_root(base.numer(), degree)?, exact_root(base.denom(), degree)?);
    let times = exponent.numer().to_i32()?;
    ((bits(&root) - 1) * u64::from(times.unsigned_abs()) <= MAX_BITS).then(|| root.pow(times))
}

fn exact_root(value: &BigInt, degree: u32) -> Option<BigInt> {
    Some(value.nth_root(degree)).filter(|root| root.pow(degree) == *value)
}

fn float_power(base: &Number, exponent: f64) -> Result<Number> {
    match (base, base.to_float()) {
        // Rounding a base near 1 first would ruin `(1 + 1e-20)^1e20`.
        (Exact(value), Ok(0.5..1.5 | ..f64::MIN_POSITIVE) | Err(_)) if value.is_positive() => {
            Number::rounded((base.ln()? * exponent).exp(), &[exponent])
        }
        (_, base) => base.and_then(|base| Number::rounded(base.powf(exponent), &[base, exponent])),
    }
}

pub(crate) fn root(x: Number, degree: Number) -> Result<Number> {
    power(x, divide(Number::whole(1), degree)?)
}

pub(crate) fn sqrt(x: Number) -> Result<Number> {
    root(x, Number::whole(2))
}

pub(crate) fn cbrt(x: Number) -> Result<Number> {
    root(x, Number::whole(3))
}

pub(crate) fn ln(x: Number) -> Result<Number> {
    match x {
        x if x.sign().is_le() => Err(Error::Undefined),
        x if x == Number::whole(1) => Ok(Number::whole(0)),
        x => x.ln().map(Number::Float),
    }
}

pub(crate) fn log(x: Number, base: Number) -> Result<Number> {
    let logarithm = divide(ln(x.clone())?, ln(base.clone())?)?;
    if let (Exact(x), Exact(base)) = (&x, &base)
        && let Some(guess) = simple_fraction_near(logarithm.to_float()?)
        && exact_power(base, &guess).is_some_and(|power| (power.numer(), power.denom()) == (x.numer(), x.denom()))
    {
        return Ok(Exact(guess));
    }
    Ok(logarithm)
}

fn simple_fraction_near(value: f64) -> Option<BigRational> {
    (1..=MAX_LOG_DENOMINATOR).find_map(|denominator| {
        let numerator = value * f64::from(denominator);
        let nearest = numerator.round().to_i32().filter(|&nearest| (numerator - f64::from(nearest)).abs() < 1e-6)?;
        Some(ratio(nearest, denominator))
    })
}
