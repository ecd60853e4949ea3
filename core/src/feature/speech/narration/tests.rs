use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn narrate<'a>(language: &str, pieces: impl IntoIterator<Item = &'a str>) -> Vec<Sentence> {
    let mut narration = Narration::new(language);
    pieces.into_iter().for_each(|piece| narration.push(piece));
    narration.flush();
    std::iter::from_fn(|| narration.next_sentence()).collect()
}

#[track_caller]
fn check(language: &str, markdown: &str, expected: &[&str]) {
    let sentences = narrate(language, markdown.split_inclusive(|_| true));
    assert_eq!(Vec::from_iter(sentences.iter().map(|sentence| &sentence.text)), expected, "{markdown}");
}

#[test]
fn text_is_cut_into_sentences() {
    check("en", "Hello! It is 3.5 km. Really? Yes", &["Hello!", "It is 3.5 km.", "Really?", "Yes"]);
    check(
        "en",
        "Ask Dr. Lee, e.g. Monday. He said \"no.\" Fine.",
        &["Ask Dr. Lee, e.g. Monday.", "He said \"no.\"", "Fine."],
    );
    check("en", "It costs $5 or $600. Pay now.", &["It costs $5 or $600.", "Pay now."]);
    check("de", "Am 3. Oktober ist z. B. Feiertag. Schön.", &["Am 3. Oktober ist z. B. Feiertag.", "Schön."]);
    check("zh", "你好。再见。", &["你好。", "再见。"]);
}

#[test]
fn a_sentence_is_ready_as_soon_as_the_next_begins() {
    let mut narration = Narration::new("en");
    narration.push("Paris. ");
    assert_eq!(narration.next_sentence(), None);
    narration.push("It");
    assert_eq!(narration.next_sentence().unwrap().text, "Paris.");
}

#[test]
fn marks_and_code_are_not_spoken() {
    check(
        "en",
        "# Title\n\n1. **One. Two.**\n  - [x] _three_ 🎉\n> four\n\n---",
        &["Title", "One.", "Two.", "three", "four"],
    );
    check("en", "Run:\n````md\n```\nA. B\n```\n````\nDone.\n- ~~~\n  never closed", &["Run:", "Done."]);
    check(
        "en",
        "Call `read_file`, not `let answer = some.long(expression. Here);` now.",
        &["Call read file, not now."],
    );
    check("en", "See [this](https://a.org/b) or https://c.org/d?e", &["See this or c.org"]);
    check("en", "| City | Size |\n|---|:-:|\n| Rome | big |", &["City, Size", "Rome, big"]);
}

#[test]
fn formulas_are_found() {
    check("en", r"So $x^2$ is \(n! \). Next.", &["So x squared is n factorial.", "Next."]);
    check("en", "Thus\n$$\na\n- b\n$$\nand\n\\[\nc = 1\n\\]", &["Thus", "a minus b", "and", "c equals 1"]);
    check("de", "Also gilt $a = b$.", &["Also gilt a gleich b."]);
}

#[test]
fn formulas_are_read_as_words() {
    for (latex, english, german) in [
        ("E = mc^2", "E equals m c squared", "E gleich m c Quadrat"),
        (r"\frac12 \cdot 3.5", "1 over 2 times 3.5", "1 durch 2 mal 3,5"),
        (r"\frac{a+b}{2} \le x_1", "a plus b, over 2 is at most x 1", "a plus b, durch 2 kleiner gleich x 1"),
        (
            r"\sqrt{x+1} \ne \sqrt[3]8",
            "the square root of x plus 1, is not equal to the cube root of 8",
            "Wurzel aus x plus 1, ungleich dritte Wurzel aus 8",
        ),
        (r"\sum_{i=1}^n i", "the sum from i equals 1 to n of i", "die Summe von i gleich 1 bis n von i"),
        (r"e^{i\pi}", "e to the power of i pi", "e hoch i pi"),
        (r"\sin\left(90^\circ\right)\,\text{ cm}", "sine 90 degrees cm", "Sinus 90 Grad cm"),
    ] {
        assert_eq!([formula::spoken(latex, "en"), formula::spoken(latex, "de")], [english, german]);
    }
}

#[test]
fn the_language_follows_the_answer() {
    let answer = "Sure. Die Hauptstadt von Frankreich ist Paris und liegt an der Seine. Genau. \
        That was the sentence which you wanted to hear in German.";
    let languages = Vec::from_iter(narrate("en", [answer]).into_iter().map(|sentence| sentence.language));
    assert_eq!(languages, ["en", "de", "de", "en"]);
}

#[test]
fn endless_text_still_gives_short_sentences() {
    for text in ["word ".repeat(600), "x".repeat(3000), format!("$${} x$$", r"\frac{".repeat(150))] {
        assert!(narrate("en", [&*text]).iter().all(|sentence| sentence.text.len() <= 1000));
    }
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_can_be_narrated(text in r"(\\frac|\\sqrt|\\sum|\\text|```|[-$\\(){}\[\]^_`*. \nAbä1。]){0,60}") {
        formula::spoken(&text, "de");
        prop_assert!(narrate("en", [&*text]).iter().all(|sentence| !sentence.text.contains(['`', '*', '\n'])));
    }
}
