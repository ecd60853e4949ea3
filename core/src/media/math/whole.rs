//! Counting, divisors and rounding.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::number::Number::{self, Exact, Float};
use super::number::{divide, multiply};
use super::power::power;
use super::{Error, MAX_BITS, Result};

fn natural(x: &Number) -> Result<BigInt> {
    Some(x.to_whole()?).filter(|x| !x.is_negative()).ok_or(Error::Undefined)
}

/// Grows 1 by `step(product, i)` for each `i` below `steps`. The product must grow, so the digit limit ends the loop.
fn grow(steps: &BigInt, step: impl Fn(BigInt, u32) -> BigInt) -> Result<Number> {
    let mut product = BigInt::one();
    for i in (0..u32::MAX).take_while(|&i| BigInt::from(i) < *steps) {
        product = step(product, i);
        if product.bits() > MAX_BITS {
            return Err(Error::TooLarge);
        }
    }
    Ok(Number::whole(product))
}

pub(crate) fn factorial(n: Number) -> Result<Number> {
    permutations(n.clone(), n)
}

pub(crate) fn double_factorial(n: Number) -> Result<Number> {
    let n = natural(&n)?;
    grow(&(&n / 2), |product, i| product * (&n - 2 * i))
}

pub(crate) fn permutations(n: Number, k: Number) -> Result<Number> {
    let (n, k) = (natural(&n)?, natural(&k)?);
    if k > n { Ok(Number::whole(0)) } else { grow(&k, |product, i| product * (&n - i)) }
}

pub(crate) fn combinations(n: Number, k: Number) -> Result<Number> {
    let (n, k) = (natural(&n)?, natural(&k)?);
    if k > n { Ok(Number::whole(0)) } else { grow(&(&n - &k).min(k), |product, i| product * (&n - i) / (i + 1)) }
}

pub(crate) fn gcd(a: Number, b: Number) -> Result<Number> {
    Ok(Number::whole(a.to_whole()?.gcd(&b.to_whole()?)))
}

pub(crate) fn lcm(a: Number, b: Number) -> Result<Number> {
    Number::exact(a.to_whole()?.lcm(&b.to_whole()?).into())
}

/// A rounded number gives a rounded result, since it may have been on the wrong side of a whole one.
pub(crate) fn to_whole_by(x: Number, exact: fn(&BigRational) -> BigRational, float: fn(f64) -> f64) -> Result<Number> {
    match x {
        Exact(value) => Ok(Exact(exact(&value))),
        x => Ok(Float(float(x.to_float()?))),
    }
}

/// Halves go away from zero.
pub(crate) fn round(x: Number, places: Number) -> Result<Number> {
    let scale = power(Number::whole(10), Number::whole(places.to_whole()?))?;
    divide(to_whole_by(multiply(x, scale.clone())?, BigRational::round, f64::round)?, scale)
}
