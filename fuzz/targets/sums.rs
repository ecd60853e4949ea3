//! One line goes to the calculator and the plotter. Several are an answer, its key and the question, and are graded.
#![no_main]

use std::hint::black_box;

use waggle_core::fuzzing::{Budget, Formula, evaluate};
use waggle_core::grading::{self, Form};

const FORMS: [Form; 6] = [Form::Any, Form::Number, Form::Reduced, Form::Decimal, Form::Expanded, Form::Factored];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = waggle_fuzz::stretched(input, 400);
    if let Some((given, rest)) = text.split_once('\n') {
        let (key, question) = rest.split_once('\n').unwrap_or((rest, ""));
        let form = FORMS[input.len() % FORMS.len()];
        black_box((grading::check_key(key, form, question).ok(), grading::maths(given, key, form, question)));
    } else {
        black_box(evaluate(&text, &mut Budget::default()).map(|value| value.to_string()).ok());
        black_box(Formula::parse(&text).map(|formula| [-1.5, 0.0, 1e300].map(|x| formula.at(x))).ok());
    }
});
