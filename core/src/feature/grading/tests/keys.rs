use super::*;

#[test]
fn a_key_that_cannot_be_used_says_why() {
    let cases = [
        (" ¦ Paris ¦ yes ¦ no solution ¦ 2 + ¦ (1 ¦ [1, 2) ¦ 1 < x < 3", Form::Any, "cannot be read as maths"),
        ("1/0 ¦ sqrt(-1) ¦ 9^9^9^9", Form::Any, "no real value"),
        (&"1".repeat(501), Form::Any, "longer than 500 characters"),
        ("3+4 ¦ 2x", Form::Number, "nothing left to compute"),
        ("6/8 ¦ 0.75", Form::Reduced, "lowest terms"),
        ("3/4", Form::Decimal, "a decimal number"),
        ("2(x+1) ¦ x+x", Form::Expanded, "without brackets"),
        ("2x+2 ¦ 12", Form::Factored, "a product"),
    ];
    for (keys, form, expected) in cases {
        for key in keys.split(" ¦ ") {
            let error = check_key(key, form, "").map_err(|error| error.to_string());
            assert!(error.as_ref().is_err_and(|error| error.contains(expected)), "{key}: {error:?}");
        }
    }
}

#[test]
fn nothing_is_wrong_against_an_unreadable_key() {
    assert_eq!(maths("4", "Paris", Form::Any, ""), Unreadable);
}
