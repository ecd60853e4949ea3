use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const SOUP: &str = r"([0-9]{1,2}|[-+*/^!%(){},.:|=<±°²½√πexyam_$ \[\]]|\\frac|\\sqrt\[?|\\| (sin|half|and|or|point|hundred|cm|inf) ){0,9}";
const QUESTIONS: [&str; 3] = ["What is the result?", "Wie groß ist das Ergebnis?", ""];
/// Each with the next smaller unit, and how many of those it has.
const UNITS: [(&str, &str, i64); 5] =
    [("h", "minutes", 60), ("km", "m", 1000), ("kg", "grams", 1000), ("€", "Cent", 100), ("m²", "dm²", 100)];

fn any_form() -> impl Strategy<Value = Form> {
    select(vec![Form::Any, Form::Number, Form::Reduced, Form::Decimal, Form::Expanded, Form::Factored, Form::Key])
}

/// So many thousandths, with these marks.
fn decimal(thousandths: i64, group: &str, point: &str) -> String {
    let (sign, whole, rest) =
        (if thousandths < 0 { "-" } else { "" }, thousandths.abs() / 1000, thousandths.abs() % 1000);
    let whole = if whole < 1000 { whole.to_string() } else { format!("{}{group}{:03}", whole / 1000, whole % 1000) };
    format!("{sign}{whole}{}", format!("{point}{rest:03}").trim_end_matches('0').trim_end_matches(point))
}

/// The first six need no marks of a language.
fn spellings(thousandths: i64) -> Vec<String> {
    let plain = decimal(thousandths, "", ".");
    vec![
        format!("{thousandths}/1000"),
        format!(r"$\frac{{{thousandths}}}{{1000}}$"),
        format!("{thousandths}e-3"),
        format!("{}%", decimal(thousandths * 100, "", ".")),
        format!("x = {plain}"),
        format!("I think it's {plain}."),
        plain.replace('-', "minus "),
        decimal(thousandths, "", ","),
        decimal(thousandths, ",", "."),
        decimal(thousandths, ".", ","),
        decimal(thousandths, " ", ","),
        plain,
    ]
}

/// With its question, in whose language it is written.
fn key_for(value: i64, place: usize) -> (String, &'static str) {
    let mut keys = Vec::from_iter(
        QUESTIONS.iter().flat_map(|question| spellings(value).into_iter().take(6).map(|key| (key, *question))),
    );
    keys.extend([(decimal(value, ",", "."), QUESTIONS[0]), (decimal(value, ".", ","), QUESTIONS[1])]);
    keys.swap_remove(place % keys.len())
}

fn inequalities(from: i64, to: i64, has_to: bool) -> [String; 4] {
    let (sign, turned, close, german) = if has_to { ("<=", "≥", "]", "]") } else { ("<", ">", ")", "[") };
    [
        format!("{from} < x {sign} {to}"),
        format!("{to} {turned} x and x > {from}"),
        format!("({from}, {to}{close}"),
        format!("]{from}; {to}{german}"),
    ]
}

/// Whole numbers, halves, hundredths and thousandths, of every size.
fn any_value() -> impl Strategy<Value = i64> {
    (-9_999..10_000_i64, select(vec![1, 10, 500, 1000])).prop_map(|(count, step)| count * step)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_key_is_wrong_itself(key in SOUP, other in SOUP, form in any_form()) {
        prop_assert_ne!(maths(&key, &key, form, &other), Wrong);
        prop_assert!(choice(&other, &[key]).is_none_or(|option| option == 0));
    }

    #[test]
    fn equal_values_are_never_wrong(value in any_value(), key: usize) {
        let (key, question) = &key_for(value, key);
        for given in spellings(value) {
            prop_assert_ne!(maths(&given, key, Form::Any, question), Wrong, "{} for {}", given, key);
        }
    }

    #[test]
    fn values_that_differ_are_never_right(value in any_value(), off in 1..2000_i64, key: usize) {
        let (key, question) = &key_for(value, key);
        for given in [value + off, value * 10 + 10, -value - off].into_iter().filter(|other| *other != value).flat_map(spellings) {
            prop_assert_ne!(maths(&given, key, Form::Any, question), Right, "{} for {}", given, key);
        }
    }

    #[test]
    fn an_amount_is_right_in_another_unit_and_no_other_is(quarters in 1..400_i64, (large, small, factor) in select(&UNITS[..])) {
        let (key, count) = (format!("{} {large}", decimal(quarters * 250, "", ".")), quarters * factor / 4);
        let grade = |given: String| maths(&given, &key, Form::Any, QUESTIONS[0]);
        prop_assert_eq!(grade(format!("{count} {small}")), Right);
        prop_assert_ne!(grade(format!("{} {small}", count + 1)), Right);
        prop_assert_ne!(grade(count.to_string()), Wrong);
    }

    #[test]
    fn a_set_is_right_in_any_notation_and_no_other_is(from in -20..20_i64, length in 1..20_i64, has_to: bool, key in 0..4_usize) {
        let key = &inequalities(from, from + length, has_to)[key];
        let grade = |given: &str| maths(given, key, Form::Any, "Solve $|x| < a$.");
        for given in inequalities(from, from + length, has_to) {
            prop_assert_eq!(grade(&given), Right, "{} for {}", given, key);
        }
        for given in [inequalities(from, from + length, !has_to), inequalities(from - 1, from + length, has_to)].concat() {
            prop_assert_ne!(grade(&given), Right, "{} for {}", given, key);
        }
    }

    #[test]
    fn a_product_equals_its_expansion_and_nothing_near_it(a in 1..30, b in 1..30, off in 1..5) {
        let (product, key) = (format!("(x+{a})(x+{b})"), format!("x^2 + {}x + {}", a + b, a * b));
        prop_assert_eq!(maths(&product, &key, Form::Any, ""), Right);
        prop_assert_eq!(maths(&product, &key, Form::Expanded, ""), WrongForm);
        prop_assert_eq!(maths(&product, &key, Form::Any, &format!("Expand ${product}$.")), WrongForm);
        prop_assert_eq!(maths(&format!("{product} + {off}"), &key, Form::Any, ""), Wrong);
    }
}
