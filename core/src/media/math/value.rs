//! A result, and how it is written.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::number::bits;

/// All that a float holds for certain.
const ROUNDED_DIGITS: u32 = 15;
/// A fraction that ends within this many digits is also written out as a decimal.
const WRITTEN_DIGITS: u32 = 40;
/// About 1,000 digits. A longer fraction would only fill the model's context.
const MAX_FRACTION_BITS: u64 = 3_322;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Exact(BigRational),
    Float(f64),
    /// Outside the domain of an operation, like `1/0` or `ln(-1)`.
    Undefined,
    /// An indeterminate form, like `0/0`.
    NotANumber,
}

/// Reads on from the expression, and carries exactly one of the four labels.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(value) => write_exact(f, value),
            Self::Float(value) => match BigRational::from_float(*value) {
                Some(value) => write_rounded(f, &value),
                None => write!(f, "≈ {value} (float approximation)"),
            },
            Self::Undefined => f.write_str("is undefined (domain)"),
            Self::NotANumber => f.write_str("is NaN"),
        }
    }
}

fn write_rounded(f: &mut fmt::Formatter<'_>, value: &BigRational) -> fmt::Result {
    write!(f, "≈ {} (float approximation)", Decimal::of(value, ROUNDED_DIGITS))
}

fn write_exact(f: &mut fmt::Formatter<'_>, value: &BigRational) -> fmt::Result {
    let decimal = Decimal::of(value, WRITTEN_DIGITS);
    if value.is_integer() {
        if decimal.is_positional() {
            return write!(f, "= {value} (exact)");
        }
    } else if decimal.is_complete {
        return write!(f, "= {value} = {decimal} (exact)");
    } else if bits(value) > MAX_FRACTION_BITS {
        return write_rounded(f, value);
    }
    write!(f, "= {value} (exact), about {}", Decimal::of(value, ROUNDED_DIGITS))
}

struct Decimal {
    sign: &'static str,
    /// With no zeros at the end.
    digits: String,
    /// The power of ten of the first digit.
    exponent: i64,
    is_complete: bool,
}

impl Decimal {
    fn of(value: &BigRational, significant: u32) -> Self {
        if value.is_zero() {
            return Self { sign: "", digits: "0".into(), exponent: 0, is_complete: true };
        }
        let length = |whole: &BigInt| whole.magnitude().to_string().len() as u32;
        // Enough places for the quotient to have more digits than are wanted.
        let places = length(value.denom()) + significant;
        let scaled = value.numer().abs() * BigInt::from(10).pow(places);
        let quotient = &scaled / value.denom();
        let surplus = length(&quotient) - significant;
        let unit = BigInt::from(10).pow(surplus);
        let kept: BigInt = (quotient + &unit / 2) / &unit;
        Self {
            sign: if value.is_negative() { "-" } else { "" },
            digits: kept.to_string().trim_end_matches('0').into(),
            exponent: i64::from(length(&kept) + surplus) - i64::from(places) - 1,
            is_complete: kept * unit * value.denom() == scaled,
        }
    }

    fn is_positional(&self) -> bool {
        (-7..21).contains(&self.exponent)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sign, digits, exponent, .. } = self;
        let zeros = exponent.unsigned_abs() as usize;
        let (padded, point) = match (self.is_positional(), *exponent < 0) {
            (true, true) => ("0".repeat(zeros) + digits, 1),
            (true, false) => (format!("{digits:0<width$}", width = zeros + 1), zeros + 1),
            (false, _) => (digits.clone(), 1),
        };
        let (whole, fraction) = padded.split_at(point);
        write!(f, "{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })?;
        if self.is_positional() { Ok(()) } else { write!(f, "e{exponent}") }
    }
}
