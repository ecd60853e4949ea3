//! Trigonometry. A rational multiple of π has a rational sine or tangent only in the few cases listed here.

use super::number::Number::{self, Exact, Float, Pi};
use super::number::{add, divide, multiply, negate, ratio, subtract};
use super::{Error, Result};

/// Degrees, and their sines in halves.
const SINES: [(i32, i32); 5] = [(-90, -2), (-30, -1), (0, 0), (30, 1), (90, 2)];
/// Degrees, and their tangents.
const TANGENTS: [(i32, i32); 3] = [(-45, -1), (0, 0), (45, 1)];
/// Beyond this, floats are too far apart to tell where in its turn an angle is.
const MAX_RADIANS: f64 = 1e15;

fn angle(degrees: i32) -> Number {
    if degrees == 0 { Number::whole(0) } else { Pi(ratio(degrees, 180)) }
}

pub(crate) fn radians(degrees: Number) -> Result<Number> {
    multiply(degrees, angle(1))
}

pub(crate) fn degrees(radians: Number) -> Result<Number> {
    divide(radians, angle(1))
}

pub(crate) fn sin(x: Number) -> Result<Number> {
    let (x, is_turned) = within_quarter_turn(x)?;
    let sine = match SINES.iter().find(|(degrees, _)| angle(*degrees) == x) {
        Some(&(_, halves)) => Exact(ratio(halves, 2)),
        None => Float(x.to_float()?.sin()),
    };
    if is_turned { negate(sine) } else { Ok(sine) }
}

pub(crate) fn cos(x: Number) -> Result<Number> {
    match x {
        Pi(_) => sin(add(x, angle(90))?),
        x if x == angle(0) => Ok(Number::whole(1)),
        x => Ok(Float(within_quarter_turn(x)?.0.to_float()?.cos())),
    }
}

pub(crate) fn tan(x: Number) -> Result<Number> {
    let (x, _) = within_quarter_turn(x)?;
    match TANGENTS.iter().find(|(degrees, _)| angle(*degrees) == x) {
        Some(&(_, tangent)) => Ok(Number::whole(tangent)),
        None if x == angle(90) || x == angle(-90) => Err(Error::Undefined),
        None => Ok(Float(x.to_float()?.tan())),
    }
}

/// Takes the half turns out of a multiple of π, and tells whether their number was odd. Other angles stay as they are.
fn within_quarter_turn(x: Number) -> Result<(Number, bool)> {
    match x {
        Pi(factor) => {
            let half_turns = factor.round();
            Ok((Number::pi_times(factor - &half_turns)?, half_turns.numer().bit(0)))
        }
        Float(radians) if radians.is_infinite() => Err(Error::NotANumber),
        x if x.to_float()?.abs() > MAX_RADIANS => Err(Error::TooLarge),
        x => Ok((x, false)),
    }
}

pub(crate) fn asin(x: Number) -> Result<Number> {
    match SINES.iter().find(|(_, halves)| Exact(ratio(*halves, 2)) == x) {
        Some(&(degrees, _)) => Ok(angle(degrees)),
        None => x.to_float().map(f64::asin).ok().filter(|angle| !angle.is_nan()).map(Float).ok_or(Error::Undefined),
    }
}

pub(crate) fn acos(x: Number) -> Result<Number> {
    match asin(x.clone())? {
        Float(_) => Ok(Float(x.to_float()?.acos())),
        exact => subtract(angle(90), exact),
    }
}

pub(crate) fn atan(x: Number) -> Result<Number> {
    match TANGENTS.iter().find(|(_, tangent)| Number::whole(*tangent) == x) {
        Some(&(degrees, _)) => Ok(angle(degrees)),
        None => Ok(Float(x.to_float()?.atan())),
    }
}

pub(crate) fn atan2(y: Number, x: Number) -> Result<Number> {
    let half_turn = if y.sign().is_lt() { -180 } else { 180 };
    match (y.sign(), x.sign()) {
        (y, x) if y.is_eq() && x.is_eq() => Err(Error::Undefined),
        (_, sign) if sign.is_eq() => Ok(angle(half_turn / 2)),
        (_, sign) if sign.is_lt() => add(atan(divide(y, x)?)?, angle(half_turn)),
        _ => atan(divide(y, x)?),
    }
}
