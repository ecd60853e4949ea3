use num_rational::BigRational;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn value(text: &str) -> Result<Value> {
    evaluate(text, &mut Budget::default())
}

/// A case is an expression, ` -> `, and a part of what the model reads.
#[track_caller]
fn check(cases: &[&str]) {
    for case in cases {
        let (text, expected) = case.split_once(" -> ").unwrap();
        let written = value(text).map_or_else(|error| error.to_string(), |value| value.to_string());
        assert!(written.contains(expected), "{text:.80}: {written:.300}");
    }
}

/// A case is an expression and the fraction that it equals.
#[track_caller]
fn check_exact(cases: &str) {
    for case in cases.split(';') {
        let (text, expected) = case.split_once(" is ").unwrap();
        assert_eq!(value(text), Ok(Value::Exact(expected.trim().parse().unwrap())), "{text}");
    }
}

#[test]
fn operators_bind_as_in_mathematics() {
    check_exact(
        "1 + 2*3 is 7; -2^2 is -4; (-2)^2 is 4; 2^3^2 is 512; 2**-2 is 1/4; 10-3-2 is 5; 12/3/2 is 2; --1 is 1; \
         2^3! is 64; -3! is -6; 7!! is 105; 2(3+4) is 14; (1+1)(2+3) is 10; 6/2(1+2) is 9; 2sqrt(9) is 6; \
         [1 + {2}] * 3 is 9; 1 + 1 = is 2; SQRT(4) is 2",
    );
}

#[test]
fn typeset_operators_are_read() {
    check_exact("6 × 7 is 42; 1 ÷ 4 − 1 is -3/4; 2·3² is 18; 10⁻² is 1/100; √16 + ∛27 is 7; 2√(9) is 6; 2π/τ is 1");
}

#[test]
fn a_percent_sign_is_a_remainder_only_between_operands() {
    check_exact(
        "15% * 80 is 12; 80 * 15 % is 12; 100% - 20% is 4/5; 50%-1 is -1/2; 10 % 3 is 1; 10%(3) is 1; \
         7 % -2 is -1; -7 mod 3 is 2; mod(5.5, 2) is 3/2",
    );
}

#[test]
fn all_that_is_rational_stays_exact() {
    check_exact(
        "0.1 + 0.2 is 3/10; 1/3 + 1/7 is 10/21; .5 + 1. is 3/2; 1.5e3 is 1500; 25E-2 is 1/4; 1_000 is 1000; \
         2^100 is 1267650600228229401496703205376; 0^0 is 1; 1^1e99 is 1; (-1)^(1e99+1) is -1; \
         sqrt(16/9) is 4/3; 8^(1/3) is 2; (-8)^(2/3) is 4; cbrt(-27) is -3; 4^-1.5 is 1/8; root(32, 5) is 2; \
         hypot(3, 4) is 5; log(1000) is 3; log2(1/8) is -3; log(2, 8) is 1/3; log10(1e-500) is -500; ln(1) is 0; \
         exp(0) is 1; 0! is 1; 20! is 2432902008176640000; 1000!/998! is 999000; comb(52, 5) is 2598960; \
         nCr(1e9, 1e9 - 1) is 1000000000; comb(2, 3) is 0; perm(5, 2) is 20; gcd(12, 18, 8) is 2; lcm(4, 6) is 12; \
         round(2.5) is 3; round(-1.005, 2) is -101/100; round(1250, -2) is 1300; floor(-1.5) is -2; ceil(1.1) is 2; \
         min(3, 1/2, 2) is 1/2; max(-1, -2) is -1; mean(1, 2, 4) is 7/3; sum(1, 2) is 3; abs(-2) is 2; sign(-pi) is -1",
    );
}

#[test]
fn multiples_of_pi_are_not_rounded_early() {
    check_exact(
        "sin(pi) is 0; sin(30°) is 1/2; sin(150 deg) is 1/2; sin(-210°) is 1/2; cos(0) is 1; cos(pi) is -1; \
         cos(-pi/2) is 0; cos(1e30 pi + pi/3) is 1/2; tan(135°) is -1; degrees(asin(1/2)) is 30; \
         degrees(acos(-1)) is 180; degrees(atan2(-1, -1)) is -135; degrees(atan2(2, 0)) is 90; cot(90°) is 0",
    );
}

#[test]
fn the_rest_is_rounded_and_says_so() {
    check(&[
        "sqrt(2) -> ≈ 1.4142135623731 (float approximation)",
        "pi -> ≈ 3.14159265358979 (float",
        "2e -> ≈ 5.43656365691809 (float",
        "sqrt(2)^2 -> ≈ 2 (float",
        "floor(pi) -> ≈ 3 (float",
        "sin(225°) -> ≈ -0.70710678118654",
        "cos(1) -> ≈ 0.54030230586814 (float",
        "(-2)^(1/3) -> ≈ -1.25992104989487 (float",
        "log(1000!) -> ≈ 2567.6046442221",
        "sqrt(1e401) -> ≈ 3.16227766016",
        "(1 + 1e-20)^1e20 -> ≈ 2.7182818284590",
        "(1 + 0.05/365)^(365*30) -> ≈ 4.48122868852",
        "1.0041^360 -> (float",
        "2^-1e9 -> ≈ 0 (float",
        "-inf -> ≈ -inf (float",
    ]);
}

#[test]
fn exact_results_come_with_a_decimal_where_it_helps() {
    check(&[
        "1200 -> = 1200 (exact)",
        "0 -> = 0 (exact)",
        "0.1 + 0.2 -> = 3/10 = 0.3 (exact)",
        "-1/800 -> = -1/800 = -0.00125 (exact)",
        "123456789.123 * 987654321.987 -> = 121932631355968601.347401 (exact)",
        "2/3 -> = 2/3 (exact), about 0.666666666666667",
        "1 - 1/3e20 -> (exact), about 1",
        "2^100 -> (exact), about 1.26765060022823e30",
        "1/3e9 -> (exact), about 3.33333333333333e-10",
    ]);
}

#[test]
fn what_has_no_value_is_undefined_or_not_a_number() {
    let undefined = "1/0; ln(-1); ln(0); sqrt(-4); 0^-1; (-2)^pi; asin(2); acosh(0); atanh(1); tan(pi/2); (-1)!; \
                     5 mod 0; log(2, 1); root(2, 0); atan2(0, 0); 1 + 2 * (3/0)";
    for text in undefined.split(';') {
        assert_eq!(value(text), Ok(Value::Undefined), "{text}");
    }
    for text in ["0/0", "inf - inf", "0 * ∞", "sin(inf)"] {
        assert_eq!(value(text), Ok(Value::NotANumber), "{text}");
    }
}

#[test]
fn an_error_says_what_to_change() {
    check(&[
        " -> Expected a number, a name or an opening bracket at the end",
        "(1 + 2 -> closing bracket at the end",
        "1,000 + 1 -> no thousands separators",
        "1 000 -> Expected an operator at \"000\"",
        "1/0,5 -> decimal point",
        "1.2.3 -> Expected a number at \"1.2.3\"",
        "2x + 1 -> Unknown name \"x\"",
        "gamma(2) -> Functions: sqrt cbrt",
        "sin 30 -> in parentheses",
        "sqrt(1, 2) -> sqrt takes one argument",
        "2.5! -> whole numbers",
        r"\frac{1}{2} -> LaTeX",
    ]);
}

#[test]
fn limits_refuse_what_would_take_long() {
    for text in ["9^9^9^9", "100000!", "(10^100)!!", "1e999999999999", "comb(1e30, 1e20)", "exp(1000)", "sin(1e99)"] {
        assert_eq!(value(text), Err(Error::TooLarge), "{text}");
    }
    for opening in ["(", "-", "2^", "abs("] {
        assert_eq!(value(&format!("{}1", opening.repeat(1_000))), Err(Error::TooDeep), "{opening}");
    }
    assert_eq!(value(&"1+".repeat(MAX_LENGTH)), Err(Error::TooLong));
    assert_eq!(value(&["3000!"; 100].join(" * 0 + ")), Err(Error::TooMuchWork));
}

#[test]
fn limits_leave_room_for_real_use() {
    check_exact(&format!("{} is 4000", ["1"; 4_000].join("+")));
    check_exact(&format!("{}1{} is 1", "(".repeat(MAX_DEPTH), ")".repeat(MAX_DEPTH)));
    check(&["3000! -> (exact), about 4.14935960343785e9130"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_panics(text in r"([0-9]{1,2}|[-+*/^!%(),.°²⁻√πe ]|inf|(sqrt|log|round|tan|comb|mod|atan2)\(){1,10}") {
        value(&text).map(|value| value.to_string()).ok();
    }

    #[test]
    fn a_root_undoes_a_power(numerator in 1..999u32, denominator in 1..999u32, degree in 1..9u32) {
        let base = BigRational::new(numerator.into(), denominator.into());
        prop_assert_eq!(value(&format!("(({base})^{degree})^(1/{degree})")), Ok(Value::Exact(base)));
    }

    #[test]
    fn a_float_is_written_to_fifteen_digits(float in proptest::num::f64::NORMAL) {
        let written = Value::Float(float).to_string();
        let read: f64 = written.split(' ').nth(1).unwrap().parse().unwrap();
        prop_assert!((read / float - 1.0).abs() < 1e-14, "{}", written);
    }
}
