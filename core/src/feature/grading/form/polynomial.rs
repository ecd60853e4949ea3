//! Whether a polynomial with whole coefficients has a factor.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

/// Beyond these, no root is looked for.
const MAX_DEGREE: u32 = 12;
const MAX_COEFFICIENT: i64 = 5_000;

#[derive(Default)]
pub(super) struct Monomial {
    pub coefficient: i64,
    pub powers: BTreeMap<char, u32>,
}

/// Finds common factors, and linear ones of a polynomial in one variable or a homogeneous one in two.
pub(super) fn can_be_factored(sum: &[Monomial]) -> bool {
    let variables = BTreeSet::from_iter(sum.iter().flat_map(|monomial| monomial.powers.keys()));
    let has_common_number = sum.iter().fold(0, |divisor, monomial| monomial.coefficient.gcd(&divisor)) > 1;
    if has_common_number || variables.iter().any(|variable| sum.iter().all(|it| it.powers.contains_key(variable))) {
        return true;
    }
    let degree = |monomial: &Monomial| monomial.powers.values().fold(0, |sum: u32, power| sum.saturating_add(*power));
    let is_homogeneous = sum.windows(2).all(|pair| degree(&pair[0]) == degree(&pair[1]));
    let Some(variable) = variables.first().filter(|_| variables.len() == 1 || variables.len() == 2 && is_homogeneous)
    else {
        return false;
    };
    has_rational_root(&sum.iter().map(|it| (it.powers.get(variable).copied().unwrap_or(0), it.coefficient)).collect())
}

/// Such a root's numerator divides the lowest coefficient, and its denominator the highest.
fn has_rational_root(coefficients: &BTreeMap<u32, i64>) -> bool {
    let (Some((_, &lowest)), Some((&degree @ 2..=MAX_DEGREE, &highest))) =
        (coefficients.first_key_value(), coefficients.last_key_value())
    else {
        return false;
    };
    let divisors = |number: i64| (1..=number.abs().min(MAX_COEFFICIENT)).filter(move |divisor| number % divisor == 0);
    let is_root = |above: i64, below: i64| {
        let summand = |(&power, &coefficient): (&u32, &i64)| {
            BigInt::from(above).pow(power) * BigInt::from(below).pow(degree - power) * coefficient
        };
        coefficients.iter().map(summand).sum::<BigInt>().is_zero()
    };
    let denominators = Vec::from_iter(divisors(highest));
    divisors(lowest).any(|above| denominators.iter().any(|below| is_root(above, *below) || is_root(-above, *below)))
}
