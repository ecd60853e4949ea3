//! The constants and functions that an expression can name.

use std::f64::consts::{E, GOLDEN_RATIO};

use num_rational::BigRational;

use super::expression::{Binary, Expression, Unary};
use super::number::Number::{self, Float, Pi};
use super::number::{abs, add, compare, divide, modulo, multiply, ratio};
use super::{Error, Result, angle, power, whole};

pub(crate) enum Function {
    One(Unary),
    Two(Binary),
    /// With the value that the second argument has when it is left out.
    OneOrTwo(Binary, i32),
    Many(Binary),
    Mean,
}

use Function::{Many, Mean, One, OneOrTwo, Two};

/// The first name of each is the one that an error lists.
const FUNCTIONS: &[(&[&str], Function)] = &[
    (&["sqrt"], One(power::sqrt)),
    (&["cbrt"], One(power::cbrt)),
    (&["root", "nthroot"], Two(power::root)),
    (&["pow", "power"], Two(power::power)),
    (&["exp"], One(|x| float_but_at(x, (0, 1), f64::exp))),
    (&["ln"], One(power::ln)),
    (&["log"], OneOrTwo(power::log, 10)),
    (&["log2"], One(|x| power::log(x, Number::whole(2)))),
    (&["log10", "lg"], One(|x| power::log(x, Number::whole(10)))),
    (&["sin"], One(angle::sin)),
    (&["cos"], One(angle::cos)),
    (&["tan"], One(angle::tan)),
    (&["cot"], One(|x| divide(angle::cos(x.clone())?, angle::sin(x)?))),
    (&["sec"], One(|x| divide(Number::whole(1), angle::cos(x)?))),
    (&["csc"], One(|x| divide(Number::whole(1), angle::sin(x)?))),
    (&["asin", "arcsin"], One(angle::asin)),
    (&["acos", "arccos"], One(angle::acos)),
    (&["atan", "arctan"], One(angle::atan)),
    (&["atan2"], Two(angle::atan2)),
    (&["degrees"], One(angle::degrees)),
    (&["radians"], One(angle::radians)),
    (&["sinh"], One(|x| float_but_at(x, (0, 0), f64::sinh))),
    (&["cosh"], One(|x| float_but_at(x, (0, 1), f64::cosh))),
    (&["tanh"], One(|x| float_but_at(x, (0, 0), f64::tanh))),
    (&["asinh"], One(|x| float_but_at(x, (0, 0), f64::asinh))),
    (&["acosh"], One(|x| float_but_at(x, (1, 0), f64::acosh))),
    (&["atanh"], One(|x| float_but_at(x, (0, 0), |x| if x.abs() < 1.0 { x.atanh() } else { f64::NAN }))),
    (&["hypot"], Two(|a, b| power::sqrt(add(multiply(a.clone(), a)?, multiply(b.clone(), b)?)?))),
    (&["abs"], One(abs)),
    (&["sign", "sgn"], One(sign)),
    (&["floor"], One(|x| whole::to_whole_by(x, BigRational::floor, f64::floor))),
    (&["ceil"], One(|x| whole::to_whole_by(x, BigRational::ceil, f64::ceil))),
    (&["trunc"], One(|x| whole::to_whole_by(x, BigRational::trunc, f64::trunc))),
    (&["round"], OneOrTwo(whole::round, 0)),
    (&["mod"], Two(modulo)),
    (&["gcd"], Many(whole::gcd)),
    (&["lcm"], Many(whole::lcm)),
    (&["factorial", "fact"], One(whole::factorial)),
    (&["comb", "ncr", "choose", "binomial", "binom"], Two(whole::combinations)),
    (&["perm", "npr"], Two(whole::permutations)),
    (&["min"], Many(|a, b| Ok(if compare(&a, &b)?.is_le() { a } else { b }))),
    (&["max"], Many(|a, b| Ok(if compare(&a, &b)?.is_ge() { a } else { b }))),
    (&["sum"], Many(add)),
    (&["mean", "avg", "average"], Mean),
];

pub(crate) fn constant(name: &str) -> Option<Number> {
    match name {
        "pi" | "π" => Some(Pi(ratio(1, 1))),
        "tau" | "τ" => Some(Pi(ratio(2, 1))),
        "e" => Some(Float(E)),
        "phi" | "φ" => Some(Float(GOLDEN_RATIO)),
        "inf" | "infinity" | "∞" => Some(Float(f64::INFINITY)),
        _ => None,
    }
}

pub(crate) fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|(names, _)| names.contains(&name)).map(|(_, function)| function)
}

pub(crate) fn listed() -> String {
    FUNCTIONS.iter().filter_map(|(names, _)| names.first().copied()).collect::<Vec<_>>().join(" ")
}

impl Function {
    /// The error says how many arguments it takes.
    pub(crate) fn call(&self, first: Expression, others: Vec<Expression>) -> Result<Expression, &'static str> {
        let count = others.len() + 1;
        let fold = |operation: Binary, first: Expression| others.into_iter().fold(first, |a, b| a.with(operation, b));
        match (self, count) {
            (One(operation), 1) => Ok(first.then(*operation)),
            (OneOrTwo(operation, default), 1) => Ok(first.with(*operation, Number::whole(*default))),
            (Two(operation) | OneOrTwo(operation, _), 2) | (Many(operation), _) => Ok(fold(*operation, first)),
            (Mean, _) => Ok(fold(add, first).with(divide, Number::whole(count))),
            (One(_), _) => Err("one argument"),
            (Two(_), _) => Err("two arguments"),
            (OneOrTwo(..), _) => Err("one or two arguments"),
        }
    }
}

/// A function whose value is irrational for every rational argument but one.
fn float_but_at(x: Number, (argument, value): (i32, i32), function: fn(f64) -> f64) -> Result<Number> {
    if x == Number::whole(argument) {
        return Ok(Number::whole(value));
    }
    let x = x.to_float()?;
    match function(x) {
        result if result.is_nan() => Err(Error::Undefined),
        result => Number::rounded(result, &[x]),
    }
}

fn sign(x: Number) -> Result<Number> {
    let sign = x.sign() as i8;
    Ok(if matches!(x, Float(_)) { Float(sign.into()) } else { Number::whole(sign) })
}
