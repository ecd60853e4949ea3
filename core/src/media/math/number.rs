//! Numbers that stay exact for as long as they can, and the four operations on them.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, PI};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::{Error, MAX_BITS, Result};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Number {
    Exact(BigRational),
    /// So many times π, and never zero times. This is what makes `sin(pi)` 0 and `tan(90°)` undefined.
    Pi(BigRational),
    /// Never NaN, and infinite only where the expression says `inf`.
    Float(f64),
}

use Number::{Exact, Float, Pi};

pub(crate) fn ratio(numerator: i32, denominator: i32) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

pub(crate) fn bits(value: &BigRational) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

impl Number {
    pub(crate) fn whole(value: impl Into<BigInt>) -> Self {
        Exact(BigRational::from_integer(value.into()))
    }

    /// Rounded if it has too many digits.
    pub(crate) fn exact(value: BigRational) -> Result<Self> {
        if bits(&value) > MAX_BITS { Exact(value).to_float().map(Float) } else { Ok(Exact(value)) }
    }

    pub(crate) fn pi_times(factor: BigRational) -> Result<Self> {
        match Self::exact(factor)? {
            Exact(factor) if !factor.is_zero() => Ok(Pi(factor)),
            Float(factor) => Self::rounded(factor * PI, &[factor]),
            zero => Ok(zero),
        }
    }

    /// The result of a float operation, which may be infinite only if one of its operands is.
    pub(crate) fn rounded(result: f64, operands: &[f64]) -> Result<Self> {
        if result.is_nan() {
            Err(Error::NotANumber)
        } else if result.is_infinite() && operands.iter().all(|operand| operand.is_finite()) {
            Err(Error::TooLarge)
        } else {
            Ok(Float(result))
        }
    }

    pub(crate) fn to_float(&self) -> Result<f64> {
        let float = match self {
            Float(value) => return Ok(*value),
            Exact(value) => value.to_f64(),
            Pi(factor) => factor.to_f64().map(|factor| factor * PI),
        };
        float.filter(|float| float.is_finite()).ok_or(Error::TooLarge)
    }

    pub(crate) fn to_whole(&self) -> Result<BigInt> {
        match self {
            Exact(value) if value.is_integer() => Ok(value.to_integer()),
            _ => Err(Error::NotWhole),
        }
    }

    pub(crate) fn bits(&self) -> u64 {
        match self {
            Exact(value) | Pi(value) => bits(value),
            Float(_) => 0,
        }
    }

    /// How it compares with zero.
    pub(crate) fn sign(&self) -> Ordering {
        match self {
            Exact(value) | Pi(value) => value.numer().cmp(&BigInt::ZERO),
            Float(value) => value.partial_cmp(&0.0).unwrap_or(Ordering::Equal),
        }
    }

    /// The natural logarithm of a positive number, also of one that a float cannot hold or cannot tell from 1.
    pub(crate) fn ln(&self) -> Result<f64> {
        let Exact(value) = self else { return Ok(self.to_float()?.ln()) };
        Ok(match value.to_f64() {
            Some(0.5..2.0) => Exact(value - BigRational::one()).to_float()?.ln_1p(),
            Some(float) if float.is_normal() => float.ln(),
            _ => ln_of_whole(value.numer()) - ln_of_whole(value.denom()),
        })
    }
}

fn ln_of_whole(value: &BigInt) -> f64 {
    let dropped = value.bits().saturating_sub(64);
    (value >> dropped).to_f64().map_or(f64::NAN, f64::ln) + dropped as f64 * LN_2
}

fn in_floats(a: &Number, b: &Number, operation: fn(f64, f64) -> f64) -> Result<Number> {
    let (a, b) = (a.to_float()?, b.to_float()?);
    Number::rounded(operation(a, b), &[a, b])
}

pub(crate) fn negate(x: Number) -> Result<Number> {
    Ok(match x {
        Exact(value) => Exact(-value),
        Pi(factor) => Pi(-factor),
        Float(value) => Float(-value),
    })
}

pub(crate) fn abs(x: Number) -> Result<Number> {
    if x.sign().is_lt() { negate(x) } else { Ok(x) }
}

pub(crate) fn add(a: Number, b: Number) -> Result<Number> {
    match (a, b) {
        (Exact(a), Exact(b)) => Number::exact(a + b),
        (Pi(a), Pi(b)) => Number::pi_times(a + b),
        (Exact(zero), other) | (other, Exact(zero)) if zero.is_zero() => Ok(other),
        (a, b) => in_floats(&a, &b, |a, b| a + b),
    }
}

pub(crate) fn subtract(a: Number, b: Number) -> Result<Number> {
    add(a, negate(b)?)
}

pub(crate) fn multiply(a: Number, b: Number) -> Result<Number> {
    match (a, b) {
        (Exact(a), Exact(b)) => Number::exact(a * b),
        (Exact(a), Pi(b)) | (Pi(a), Exact(b)) => Number::pi_times(a * b),
        (a, b) => in_floats(&a, &b, |a, b| a * b),
    }
}

pub(crate) fn divide(a: Number, b: Number) -> Result<Number> {
    match (a, b) {
        (a, b) if b.sign().is_eq() => Err(if a.sign().is_eq() { Error::NotANumber } else { Error::Undefined }),
        (Exact(a), Exact(b)) | (Pi(a), Pi(b)) => Number::exact(a / b),
        (Pi(a), Exact(b)) => Number::pi_times(a / b),
        (Exact(zero), Pi(_)) if zero.is_zero() => Ok(Exact(zero)),
        (a, b) => in_floats(&a, &b, |a, b| a / b),
    }
}

/// Has the sign of the divisor.
pub(crate) fn modulo(a: Number, b: Number) -> Result<Number> {
    match (a, b) {
        (_, b) if b.sign().is_eq() => Err(Error::Undefined),
        (Exact(a), Exact(b)) => Number::exact(&a - (&a / &b).floor() * b),
        // The remainder of a whole number that had to be rounded is noise.
        (Float(a), _) if a.abs() >= 2f64.powi(53) => Err(Error::TooLarge),
        (a, b) => in_floats(&a, &b, |a, b| (a * b.signum()).rem_euclid(b) * b.signum()),
    }
}

pub(crate) fn compare(a: &Number, b: &Number) -> Result<Ordering> {
    Ok(match (a, b) {
        // `Ratio::cmp` recurses once for each term of the continued fraction, which can overflow the stack.
        (Exact(a), Exact(b)) => (a.numer() * b.denom()).cmp(&(b.numer() * a.denom())),
        _ => a.to_float()?.total_cmp(&b.to_float()?),
    })
}
