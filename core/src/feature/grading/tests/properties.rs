use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const SOUP: &str =
    r"([0-9]{1,2}|[-+*/^!%(){},.|=<±°²½√πexyam_$ ]|\\frac|\\sqrt\[?|\\| (sin|half|and|point|hundred|cm) ){0,9}";

fn any_form() -> impl Strategy<Value = Form> {
    prop::sample::select(vec![Form::Any, Form::Number, Form::Reduced, Form::Decimal, Form::Expanded, Form::Factored])
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_usable_key_is_right_itself(key in SOUP, other in SOUP, form in any_form()) {
        let is_usable = check_key(&key, form, &other).is_ok();
        prop_assert!(!is_usable || maths(&key, &key, form, &other) == Grade::Right);
        prop_assert!(choice(&other, &[key]).is_none_or(|option| option == 0));
    }

    #[test]
    fn a_product_equals_its_expansion_and_nothing_near_it(a in 1..30, b in 1..30, off in 1..5) {
        let (product, key) = (format!("(x+{a})(x+{b})"), format!("x^2 + {}x + {}", a + b, a * b));
        prop_assert_eq!(maths(&product, &key, Form::Any, ""), Grade::Right);
        prop_assert_eq!(maths(&product, &key, Form::Expanded, ""), Grade::WrongForm);
        prop_assert_eq!(maths(&product, &key, Form::Any, &format!("Expand ${product}$.")), Grade::WrongForm);
        prop_assert_eq!(maths(&format!("{product} + {off}"), &key, Form::Any, ""), Grade::Wrong);
    }
}
