use super::*;

#[track_caller]
fn check_choice(options: &str, cases: &[(Option<usize>, &str)]) {
    let options: Vec<String> = options.split(" ¦ ").map(String::from).collect();
    let cases = cases.iter().flat_map(|(expected, said)| said.split(" ¦ ").map(move |said| (said, *expected)));
    let failures: Vec<_> = cases.filter(|(said, expected)| choice(said, &options) != *expected).collect();
    assert!(failures.is_empty(), "{options:?}: {failures:?}");
}

#[test]
fn an_option_is_picked_by_its_text_or_its_place() {
    let second = "the y-intercept ¦ The Y intercept. ¦ I think it's the y-intercept ¦ b ¦ B. ¦ (b) ¦ option B ¦ \
                  Antwort B ¦ The answer is B. ¦ the second one ¦ Die zweite. ¦ 2nd ¦ 2 ¦ Two. ¦ Nummer zwei ¦ \
                  b, please ¦ B, because it is where x is 0 ¦ Die zweite, weil x null ist";
    let neither = "d ¦ 4 ¦ 0 ¦ -2 ¦ a or b ¦ not b ¦ why is it b? ¦ a hint ¦ what is the slope? ¦ ok ¦  ¦ one second ¦ 1.2 ¦ not b, because it rises";
    let cases =
        [(Some(0), "slope ¦ A ¦ die erste Antwort"), (Some(1), second), (Some(2), "the last one"), (None, neither)];
    check_choice("The slope ¦ The $y$-intercept ¦ Neither, really", &cases);
}

#[test]
fn a_value_comes_before_a_place() {
    let cases = [
        (Some(0), "2 ¦ two ¦ It's 2."),
        (Some(1), "minus two ¦ −2 ¦ option 2"),
        (Some(2), "0,5 ¦ One half."),
        (None, "3"),
    ];
    check_choice(r"$2$ ¦ $-2$ ¦ $\frac{1}{2}$", &cases);
    check_choice("x+1 ¦ x-1 ¦ 1.5 ¦ 15", &[(Some(1), "x - 1 ¦ x minus one"), (Some(2), "1,5"), (None, "x")]);
}

#[test]
fn what_fits_several_options_picks_none() {
    check_choice("2x+2 ¦ 2(x+1)", &[(Some(0), "two x plus two"), (Some(1), "2 * (x + 1)"), (None, "x+x+2")]);
    check_choice("CO ¦ Co", &[(Some(1), "Co"), (None, "co")]);
    check_choice("the ¦ a ¦ an", &[(Some(0), "The."), (Some(1), "a"), (None, "b")]);
}

#[test]
fn only_short_pleas_are_requests() {
    let cases = [
        (
            Some(Request::Hint),
            "hint ¦ Give me a hint, please. ¦ Can I have another hint? ¦ I’m stuck ¦ Tipp ¦ Noch ein Tipp",
        ),
        (Some(Request::Hint), "Kannst du mir bitte einen Hinweis geben? ¦ Help!"),
        (Some(Request::Solution), "show the solution ¦ I give up ¦ What's the answer? ¦ Lösung ¦ Ich gebe auf."),
        (Some(Request::Solution), "I give up, show me the answer. ¦ Zeig mir die Lösung"),
        (None, "no hint please ¦ Why does the hint say that? ¦ What is a solution? ¦ I have the solution ¦ please ¦ "),
        (
            None,
            "The answer is 4 ¦ Antwort B ¦ answer A ¦ the first answer ¦ hint solution ¦ Ich verstehe den Tipp nicht",
        ),
    ];
    for (expected, pleas) in cases {
        for said in pleas.split(" ¦ ") {
            assert_eq!(request(said), expected, "{said}");
        }
    }
}

#[test]
fn options_that_are_letters_go_by_their_text_or_their_number() {
    check_choice("O ¦ A ¦ B ¦ AB", &[(Some(1), "A ¦ a ¦ 2 ¦ the second"), (Some(3), "ab"), (None, "C ¦ D")]);
}

#[test]
fn a_filled_blank_or_a_yes_picks_its_option() {
    let pick = |question, said, options: [&str; 2]| choice_for(question, said, &options.map(String::from));
    assert_eq!(pick("Complete: Voy ___ Madrid.", "Voy a Madrid", ["en", "a"]), Some(1));
    assert_eq!(pick("Plant cells have a wall.", "yes", ["False", "True"]), Some(1));
    assert_eq!(pick("Animal cells have no wall.", "no", ["False", "True"]), None);
}

#[test]
fn a_letter_or_an_ordinal_that_the_options_have_is_no_place() {
    check_choice("Vitamin C ¦ Vitamin A ¦ Vitamin D", &[(None, "A ¦ c"), (Some(0), "vitamin c ¦ 1")]);
    check_choice("Second law ¦ First law", &[(None, "second ¦ the second ¦ 2"), (Some(1), "B ¦ first law")]);
}
