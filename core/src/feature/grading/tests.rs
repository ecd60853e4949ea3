mod choices;
mod keys;
mod properties;
mod sets;
mod values;
mod words;

use super::Grade::{Right, Unsure, Wrong, WrongForm};
use super::*;

/// Each grade comes with answers that earn it, separated by ` ¦ `. The key has to be right itself.
#[track_caller]
fn check(question: &str, key: &str, form: Form, cases: &[(Grade, &str)]) {
    let answers = cases.iter().flat_map(|(grade, answers)| answers.split(" ¦ ").map(move |given| (*grade, given)));
    let failures: Vec<_> = (answers.chain([(Right, key)]))
        .map(|(expected, given)| (given, expected, maths(given, key, form, question)))
        .filter(|(_, expected, grade)| grade != expected)
        .map(|(given, expected, grade)| format!("{given:.80} is {grade:?}, not {expected:?}"))
        .collect();
    assert!(failures.is_empty(), "against {key}: {failures:#?}");
}

#[test]
fn a_number_has_nothing_left_to_compute() {
    check("", "4", Form::Number, &[(Right, "4.0 ¦ x = 4 ¦ +4 ¦ 2+2=4"), (WrongForm, "2+2 ¦ 8/2 ¦ 2² ¦ √16 ¦ --4")]);
    check("", "-3/4", Form::Number, &[(Right, r"-0.75 ¦ -6/8 ¦ -75% ¦ -\frac34 ¦ \frac{-3}{4}"), (Wrong, "1/4")]);
    check("", "3000", Form::Number, &[(Right, "3e3 ¦ 3 × 10^3 ¦ 3 thousand"), (WrongForm, "30 * 10^2")]);
}

#[test]
fn fractions_and_decimals_are_forms() {
    let reduced = [(Right, "1 1/2 ¦ 1½ ¦ three halves"), (WrongForm, "6/4 ¦ 1.5 ¦ 1 2/4 ¦ 1+1/2"), (Wrong, "2/4")];
    check("", "3/2", Form::Reduced, &reduced);
    check("", "2", Form::Reduced, &[(WrongForm, "2/1 ¦ 4/2")]);
    check("", "0.75", Form::Decimal, &[(Right, "0,75 ¦ .750 ¦ point seven five"), (WrongForm, "3/4 ¦ 75% ¦ ¾")]);
}

#[test]
fn an_expanded_sum_has_no_brackets_and_no_like_terms() {
    let square = [
        (Right, r"1 + 2x + x² ¦ x^{2}+2\cdot x+1 ¦ x squared plus two x plus one ¦ (x+1)^2 = x^2+2x+1"),
        (WrongForm, "(x+1)^2 ¦ x^2+x+x+1 ¦ x*x+2x+1 ¦ x(x+2)+1 ¦ x^2+2x+2-1 ¦ x^2+(2x+1) ¦ x^2+2x+1^2 ¦ x^(1+1)+2x+1"),
        (Wrong, "x^2+1 ¦ (x-1)^2"),
    ];
    check("", "x^2+2x+1", Form::Expanded, &square);
    let halves = [(Right, r"\frac{3x}{2} - 1 ¦ 1.5x-1 ¦ -1+\frac32x"), (WrongForm, r"\frac{3x-2}{2} ¦ 2y = 3x-2")];
    check("", "y = 3x/2 - 1", Form::Expanded, &halves);
    check("", "a^2+2ab+b^2", Form::Expanded, &[(Right, "b²+2ba+a²"), (WrongForm, "a²+ab+ba+b²")]);
}

#[test]
fn a_product_is_factored_completely() {
    let cubic = [
        (Right, "2x(x+1)(x-1) ¦ (x-1)*(1+x)*2x ¦ -2x(1-x)(x+1)"),
        (WrongForm, "2x^3-2x ¦ 2x(x^2-1) ¦ x(2x-2)(x+1) ¦ 1(2x^3-2x)"),
        (Wrong, "x(x-1)(x+1)"),
    ];
    check("", "2x(x-1)(x+1)", Form::Factored, &cubic);
    check("", "(x+1)^2", Form::Factored, &[(Right, "(x+1)(x+1)"), (WrongForm, "(x^2+2x+1) ¦ x(x+2)+1")]);
    for (unfinished, complete) in
        [("2x(x^2-4)", "2x(x-2)(x+2)"), ("3(2x^2+5x+3)", "3(2x+3)(x+1)"), ("(a^2-b^2)(a^2+b^2)", "(a-b)(a+b)(a^2+b^2)")]
    {
        assert_eq!([unfinished, complete].map(|given| maths(given, unfinished, Form::Factored, "")), [Unsure, Right]);
    }
    check("", "2x(x-2)(x+2)", Form::Factored, &[(WrongForm, "2x(x^2-4) ¦ (2x)(x^2-4)")]);
    check("", "2(x+1)", Form::Factored, &[(WrongForm, "2x+2 ¦ 1(2x+2) ¦ (1+1)(x+1)")]);
    check("", "2^2 * 3", Form::Factored, &[(Right, "2·2·3 ¦ 3 x 2 x 2"), (WrongForm, "12 ¦ 4*3")]);
    check("", "(x-2)(x+2) = 0", Form::Factored, &[(Right, "0 = (x+2)(x-2)"), (WrongForm, "x^2-4=0")]);
}

#[test]
fn the_keys_form_is_its_build_in_any_order() {
    let vertex = [(Right, "(x+3)²-4 ¦ -4 + (3+x)^2"), (WrongForm, "(x+1)(x+5) ¦ x^2+5+6x"), (Wrong, "(x-3)^2-4")];
    check("Write $x^2+6x+5$ in vertex form.", "(x+3)^2 - 4", Form::Key, &vertex);
    check("", "5√2", Form::Key, &[(Right, "5 sqrt 2 ¦ √2 * 5"), (WrongForm, "sqrt(50) ¦ sqrt(25*2) ¦ 10/√2")]);
    check("", "y = x/2 + 1", Form::Key, &[(Right, "y = 1 + 0.5x"), (WrongForm, "y = (x+2)/2")]);
}

#[test]
fn a_form_that_only_the_question_names_is_left_to_the_tutor() {
    check("Simplify $2x + 3x$.", "5x", Form::Any, &[(Right, "5*x"), (Unsure, "x + 4x"), (Wrong, "6x")]);
    check("Write 3/4 as a percentage.", "75%", Form::Any, &[(Right, "75"), (Unsure, "3/4 ¦ 0.75")]);
    check("Write 60 as a product of primes.", "2^2 × 3 × 5", Form::Any, &[(Right, "5*3*2^2"), (Unsure, "60 ¦ 6*10")]);
    check("Write 342 in words.", "three hundred forty-two", Form::Any, &[(Unsure, "342")]);
    check("What is 15% of 80?", "12", Form::Any, &[(Unsure, "80*0.15 ¦ 80*0.1")]);
}

#[test]
fn copying_the_question_never_passes() {
    for question in ["What is $3 + 4$?", "What is 3 + 4?", "**3 + 4** = ?", r"Work out \(3+4\).", "Was ist `3+4`?"] {
        let cases =
            [(WrongForm, "3 + 4 ¦ 4+3 ¦ (3+4) ¦ three plus four"), (Right, "3+4=7"), (Wrong, "3"), (Unsure, "3+4=8")];
        check(question, "7", Form::Any, &cases);
    }
    check("Expand $2(x+1)$.", "2x+2", Form::Any, &[(WrongForm, "2(x+1) ¦ 2*(1+x) ¦ y=2(x+1)"), (Wrong, "2x+1")]);
    check(
        "Solve for x: 2x+1=9",
        "4",
        Form::Any,
        &[(WrongForm, "2x+1=9 ¦ 9=2x+1 ¦ 2x=8"), (Wrong, "9"), (Unsure, "2x=10 ¦ 4x")],
    );
    check(r"$\frac{1}{2}+\frac{1}{3}$", "5/6", Form::Any, &[(WrongForm, "1/2+1/3"), (Right, "10/12")]);
    check(r"Simplify $\frac{6}{8}$.", "3/4", Form::Any, &[(WrongForm, "6/8"), (Unsure, "0.75")]);
    check("Was ist 1.000 + 0,5?", "1000.5", Form::Any, &[(WrongForm, "1.000 + 0,5"), (Right, "1.000,5")]);
    check("Write it as $y = mx + b$.", "y = 2x+3", Form::Any, &[(WrongForm, "y = mx + b")]);
    check("Solve $2x + y = 5$ for $y$.", "y = 5-2x", Form::Any, &[(WrongForm, "2x+y=5"), (Right, "-2x+5")]);
}

#[test]
fn the_key_and_plain_numbers_are_no_copies() {
    check("Which is steeper, $y=2x+1$ or $y=3x$?", "y=3x", Form::Any, &[(Right, "3x")]);
    check("Which is larger, $1/2$ or $1/3$?", "1/2", Form::Any, &[(Wrong, "1/3")]);
    check("What is the slope of $y = 2x+1$?", "2", Form::Any, &[(Right, "The slope is 2. ¦ m = 2"), (Wrong, "1")]);
}

#[test]
fn what_is_no_attempt_is_never_wrong() {
    let talk = "why is that? ¦ I don't understand ¦ warum? ¦ ok ¦ no ¦ hm ¦ ah ¦ ? ¦  ¦ yes ¦ and? ¦ Is that so? ¦ z ¦ \
                2z ¦ why 4? ¦ not 4 ¦ what is x? ¦ one moment ¦ one more ¦ that one ¦ eine Frage ¦ Wie geht das? ¦ \
                the third ¦ step 2 ¦ 4 is too hard ¦ 👍 ¦ 不懂 ¦ I ¦ e ¦ Thank you. ¦ ... ¦ - ¦ a hint ¦ oh no!";
    check("How many more? Solve $2x = 8$.", "4", Form::Any, &[(Unsure, talk), (Unsure, "so x?")]);
    check("Add $a h$, $m n$ and $o k$.", "ah + mn + o*k", Form::Any, &[(Unsure, talk), (Wrong, "2ah + mn + o*k")]);
    check("Multiply $a$ by $b$.", "ab", Form::Any, &[(Right, "ba ¦ a times b"), (Wrong, "a + b")]);
}

#[test]
fn huge_input_is_turned_away() {
    let long = ["1+".repeat(50_000), "(".repeat(400), r"\frac{".repeat(80)];
    for text in &long {
        check(text, "4", Form::Any, &[(Unsure, text)]);
        assert_eq!(maths("4", text, Form::Any, ""), Unsure);
        assert_eq!((choice(text, &["4".into()]), request(text)), (None, None));
    }
    check(&r"\sqrt{".repeat(20_000), "x", Form::Any, &[(Unsure, "9^9^9^9 ¦ 1/0 ¦ 1e999999999 ¦ 99999!")]);
    check("", "x", Form::Any, &[(Unsure, "x^4000 + x^4000")]);
}
