use super::*;
use crate::feature::grading;

#[track_caller]
fn check_words(question: &str, key: &str, cases: &[(Grade, &str)]) {
    for (expected, answers) in cases {
        for given in answers.split(" ¦ ") {
            assert_eq!(grading::words(given, key, question), *expected, "{given}");
        }
    }
}

#[test]
fn case_is_forgiven_and_an_accent_or_a_letter_is_pointed_out() {
    let cases = [
        (Right, "La Canción. ¦ la  cancio\u{301}n"),
        (Grade::Nearly(Slip::Accent), "la cancion ¦ la cànción"),
        (Grade::Nearly(Slip::Typo), "la cansión ¦ la cnación ¦ la canció"),
        (Unsure, "el canción ¦ la melodía ¦ ? ¦ "),
    ];
    check_words("the song", "la canción", &cases);
    check_words("the street", "die Straße", &[(Grade::Nearly(Slip::Accent), "die Strasse")]);
    check_words("beautiful", "schön", &[(Grade::Nearly(Slip::Accent), "schoen ¦ schon")]);
    check_words("When did it end?", "in 1945", &[(Unsure, "in 1946")]);
    check_words("cat", "gato", &[(Unsure, "pato")]);
}

#[test]
fn alternatives_and_asides_are_right_but_part_of_a_list_is_not() {
    check_words("correr", "(to) run | (to) jog", &[(Right, "run ¦ to run ¦ To jog")]);
    check_words("The forms of go?", "go / went / gone", &[(Unsure, "go")]);
    check_words("Cobalt?", "Co", &[(Unsure, "CO ¦ co")]);
    check_words("Beim (e/E)ssen spricht man nicht.", "Essen", &[(Right, "Essen."), (Unsure, "essen")]);
    check_words("Paris or Rome?", "Paris", &[(Right, "paris")]);
    check_words("The bags of the girls", "the girls' bags", &[(Right, "The girls’ bags"), (Unsure, "the girls bags")]);
    check_words("Water?", "H2O", &[(Right, "H₂O ¦ It's H2O")]);
    check_words("The colours?", "red, green, blue", &[(Right, "red green blue"), (Unsure, "red")]);
    check_words("Voy […] Madrid.", "a", &[(Right, "a ¦ voy a Madrid"), (Unsure, "voy en Madrid")]);
    check_words(
        "Add the comma: Let's eat grandma",
        "Let's eat, grandma",
        &[(Right, "Let's eat, grandma"), (Unsure, "Let's eat grandma")],
    );
}
