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
    assert_eq!(Vec::from_iter(sentences.iter().map(Sentence::text)), expected, "{markdown}");
}

#[test]
fn text_is_cut_into_sentences() {
    check("en", "Hello! It is 3.5 km. Really? Yes", &["Hello!", "It is 3.5 kilometres.", "Really?", "Yes"]);
    check(
        "en",
        "Ask Dr. Lee, e.g. Monday. He said \"no.\" Fine.",
        &["Ask Dr. Lee,", "for example Monday.", "He said \"no.\"", "Fine."],
    );
    check("en", "It costs $5 or $600. Pay now.", &["It costs 5 dollars or 600 dollars.", "Pay now."]);
    check(
        "de",
        "Am 3. Oktober ist z. B. Feiertag. Schön.",
        &["Am dritten Oktober ist zum Beispiel Feiertag.", "Schön."],
    );
    check("zh", "你好。再见。", &["你好。", "再见。"]);
}

#[test]
fn a_sentence_is_ready_as_soon_as_the_next_begins() {
    let mut narration = Narration::new("en");
    narration.push("Paris. ");
    assert_eq!(narration.next_sentence(), None);
    narration.push("It");
    assert_eq!(narration.next_sentence().unwrap().text(), "Paris.");
    check(
        "en",
        "If you ask me, it is Paris, France. As I said, yes.",
        &["If you ask me,", "it is Paris, France.", "As I said, yes."],
    );
}

#[test]
fn marks_and_code_are_not_spoken() {
    check(
        "en",
        "# Title\n\n1. **One. Two.**\n  - [x] _three_ 🎉\n> four\n\n---",
        &["Title", "1, One.", "Two.", "three", "four"],
    );
    check("en", "Run:\n````md\n```\nA. B\n```\n````\nDone.\n- ~~~\n  never closed", &["Run:", "Done."]);
    check(
        "en",
        "Call `read_file`, not `let answer = some.long(expression. Here);` now.",
        &["Call read file, not now."],
    );
    check("en", "See [this](https://a.org/b) or https://c.org/d?e", &["See this or c.org"]);
    check("en", "| City | Size |\n|---|:-:|\n| Rome | big |", &["A table: City, Size", "City: Rome, Size: big"]);
    check(
        "de",
        "| | $|x|$ |\n|-|-|\n| Gut. Ja | 2 |",
        &["Eine Tabelle: Betrag von x, Betrag Ende", "Gut. Ja, Betrag von x, Betrag Ende: 2"],
    );
    check("en", "It is ~~5~~ 6.\n\n42.", &["It is 6.", "42,"]);
}

#[test]
fn formulas_are_found() {
    check("en", r"So $x^2$ is \(n! \). Next.", &["So x squared is n factorial.", "Next."]);
    check("en", "Thus\n$$\na\n- b\n$$\nand\n\\[\nc = 1\n\\]", &["Thus", "eigh minus b", "and", "c equals 1"]);
    check("de", "Also gilt $a = b$.", &["Also gilt a gleich b."]);
    check("en", "$$a = b \\tag{2}$$", &["eigh equals b, equation 2"]);
}

#[test]
fn what_the_screen_hides_or_marks_is_not_spelled_out() {
    check("en", "Tea is hot[^1].\n\n[^1]: Mostly.", &["Tea is hot.", "Mostly."]);
    check("de", "> [!WARNING]\n> Das ist sehr heiß.", &["Warnung:", "Das ist sehr heiß."]);
    let folded = "Try it.\n<details>\n<summary>Stuck? The solution</summary>\n\nIt is four.\n</details>\nGo on.";
    check("en", folded, &["Try it.", "Stuck? The solution", "Go on."]);
    check("en", "It has 5 m<sup>2</sup>. [[art:1]]", &["It has 5 square metres."]);
}

#[test]
fn formulas_are_read_as_words() {
    for (latex, english, german) in [
        ("E = mc^2", "capital E equals m c squared", "groß E gleich m c Quadrat"),
        (r"2\frac12 \cdot 3.5", "2 and 1 half, times 3.5", "2 und ein Halb, mal 3,5"),
        ("2(x+1)", "2, open bracket, x plus 1, close bracket", "2, Klammer auf, x plus 1, Klammer zu"),
        (
            r"\frac{x-y}{2} \le x_1",
            "open bracket, x minus y, close bracket, over 2, is at most x sub 1",
            "Klammer auf, x minus y, Klammer zu, durch 2, kleiner oder gleich x Index 1",
        ),
        (
            r"\sqrt{x} \ne \sqrt[3]8",
            "the square root of x, is not equal to the cube root of 8",
            "Wurzel aus x, ungleich dritte Wurzel aus 8",
        ),
        (r"\sum_{i=1}^n i", "the sum from i equals 1 to n, of i", "die Summe von i gleich 1 bis n, über i"),
        (
            r"f(x) = \log_2 x^{-1}",
            "f of x, equals log to the base 2 of x to the power of minus 1",
            "f von x, gleich Logarithmus zur Basis 2 von x hoch minus 1",
        ),
        (
            r"\sin 90^\circ \cdot 1\,000\,\text{ cm}",
            "sine 90 degrees, times 1000 centimetres",
            "Sinus 90 Grad, mal 1000 Zentimeter",
        ),
        (r"3 + \_\_\_ = \square", "3 plus blank equals blank", "3 plus Lücke gleich Lücke"),
    ] {
        check("en", &format!("${latex}$"), &[english]);
        check("de", &format!("${latex}$"), &[german]);
    }
}

/// With no brackets that change nothing, so that each text is another formula.
fn random_formula(random: &mut fastrand::Rng, depth: u8) -> String {
    let atom = |random: &mut fastrand::Rng| random.choice(["x", "X", "f", "{2}", "{3}"]).unwrap().to_owned();
    if depth == 0 {
        return atom(random);
    }
    let [one, other] = [(); 2].map(|()| {
        let depth = random.u8(..depth);
        random_formula(random, depth)
    });
    match random.u8(..14) {
        0 => format!("{one}+{other}"),
        1 => format!("{one}-{other}"),
        2 => format!("{one}/{other}"),
        3 | 4 => format!("{one}{other}"),
        5 => format!("{}({one}+{other})", atom(random)),
        6 => format!("{}^{{{one}}}", atom(random)),
        7 => format!("{}_{{{one}}}", atom(random)),
        8 => format!("({one})^{{{other}}}"),
        9 => format!(r"\frac{{{one}}}{{{other}}}"),
        10 => format!(r"\sqrt{{{one}}}"),
        11 => format!(r"\sin({one})"),
        12 => format!(r"x|{}-{one}|", atom(random)),
        _ => format!("({one})!"),
    }
}

#[test]
fn formulas_that_differ_never_sound_alike() {
    let mut random = fastrand::Rng::with_seed(1);
    let formulas = Vec::from_iter((0..4000).map(|_| random_formula(&mut random, 3)));
    for tongue in [Tongue::English, Tongue::German] {
        let mut by_sound = std::collections::HashMap::new();
        for latex in &formulas {
            // Neither case nor a pause can be relied on to be heard.
            let sound = formula::spoken(latex, tongue).to_lowercase().replace(',', "");
            assert_eq!(*by_sound.entry(sound.clone()).or_insert(latex), latex, "{sound}");
        }
        assert!(by_sound.len() > 2000);
    }
}

#[track_caller]
fn check_said(language: &str, cases: &[(&str, &str)]) {
    let said = |written| Vec::from_iter(narrate(language, [written]).iter().map(Sentence::text)).join(" ");
    let wrong = Vec::from_iter(
        cases.iter().map(|(written, expected)| (said(written), expected)).filter(|(said, expected)| said != **expected),
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn english_is_said_as_a_person_would() {
    check_said(
        "en",
        &[
            ("So 6*7 = 42. And 2*3*4 = 24!", "So 6 times 7 equals 42. And 2 times 3 times 4 equals 24!"),
            ("Is 2(x+1) in a 2*3 grid?", "Is 2, open bracket, x plus 1, close bracket in a 2 times 3 grid?"),
            ("What is 10 - 2^10 or 2**3?", "What is 10 minus 2 to the power of 10 or 2 cubed?"),
            ("7 + ___ = 12, and the ___ sat […].", "7 plus blank equals 12, and the blank sat blank."),
            (
                "$1, $0.05, €1,200.50 or £3.2 million",
                "1 dollar, 5 cents, 1,200 euros and 50 cents or 3.2 million pounds",
            ),
            ("$5-10 or 20 USD", "5 to 10 dollars or 20 dollars"),
            ("On 1989-11-09 at 9:05 pm", "On November 9th, 19 89 at 9 oh 5 P M"),
            ("3 May at 14:00, in 2024", "the 3rd of May at 14 o'clock, in 2024"),
            (
                "-5 °C, 1 km, 9.8 m/s², 20 m² and 15%",
                "minus 5 degrees Celsius, 1 kilometre, 9.8 metres per second squared, 20 square metres and 15 percent",
            ),
            ("1½ cups, 3/4, 5/12, 3:4 in the 1990s", "1 and 1 half cups, 3 quarters, 5 over 12, 3 to 4 in the 1990s"),
            ("10-20 min, or is it 10-3?", "10 to 20 minutes, or is it 10 dash 3?"),
            ("**A)** Cats vs. dogs, i.e. pets etc.", "A, Cats versus dogs, that is pets et cetera."),
            (
                "5! = 5 x 4 x 3 x 2, and |x - 2| < 10⁻³",
                "5 factorial equals 5 times 4 times 3 times 2, and the absolute value of x minus 2, end of absolute value, is less than 10 to the power of minus 3",
            ),
            (
                "Fees < 5% on I-95 N, 1-1/2 tsp in 2:01:09",
                "Fees is less than 5 percent on I-95 N, 1 dash 1 slash 2 teaspoons in 2, 01, 09",
            ),
            ("| Plan | Offline |\n|-|-|\n| Pro | ✅ |", "A table: Plan, Offline Plan: Pro, Offline: yes"),
            (r"$[x]_0^2$", "open square bracket, x, close square bracket, from 0 to 2"),
            ("Delete `*.tmp` after `7 % 2` days", "Delete star dot tmp after 7 percent sign 2 days"),
            ("A well-known e-mail: C++ and/or I/O", "A well-known e-mail: C++ and/or I/O"),
        ],
    );
}

#[test]
fn german_is_said_as_a_person_would() {
    check_said(
        "de",
        &[
            ("Was ist 12 : 4 + 0,5?", "Was ist 12 geteilt durch 4 plus 0,5?"),
            ("1 €, 12,50 € oder 3 Mio. €", "ein Euro, 12 Euro und 50 Cent oder 3 Millionen Euro"),
            ("Am 09.11.1989 um 18:05 Uhr", "Am neunten November 19 hundert 89 um 18 Uhr 5"),
            ("Der 21. Mai, in der 3. Klasse", "Der einundzwanzigste Mai, in der dritten Klasse"),
            ("CHF 1'250 von 9:00–11:30", "1250 Franken von 9 Uhr bis 11 Uhr 30"),
            ("1 h, 1 km, 50 km/h, 2 m³", "eine Stunde, ein Kilometer, 50 Kilometer pro Stunde, 2 Kubikmeter"),
            ("Ich ___ z.B. ca. 3/4 usw.", "Ich Lücke zum Beispiel circa 3 Viertel und so weiter."),
        ],
    );
}

#[test]
fn a_marked_phrase_gets_its_own_voice() {
    let sentences = narrate("en", [r#"A dog is <span lang="es">¡un perro! ¿Sí?</span> in Spanish."#]);
    let phrases = Vec::from_iter(sentences.iter().flat_map(|it| &it.phrases).map(|it| (&*it.text, &*it.language)));
    assert_eq!(phrases, [("A dog is", "en"), ("¡un perro! ¿Sí?", "es"), ("in Spanish.", "en")]);
}

#[test]
fn the_language_follows_the_answer() {
    let answer = "Sure. Die Hauptstadt von Frankreich ist Paris und liegt an der Seine. Genau. \
        That was the sentence which you wanted to hear in German.";
    let languages =
        Vec::from_iter(narrate("en", [answer]).into_iter().map(|sentence| sentence.phrases[0].language.clone()));
    assert_eq!(languages, ["en", "de", "de", "en"]);
}

#[test]
fn endless_text_still_gives_short_sentences() {
    for text in ["word ".repeat(600), "x".repeat(3000), format!("$${} x$$", r"\frac{".repeat(150))] {
        assert!(narrate("en", [&*text]).iter().all(|sentence| sentence.markdown.len() <= 1000));
    }
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_can_be_narrated(text in r"(\\frac|\\sqrt|\\sum|\\text|```|[-$\\(){}\[\]^_`*. \nAbä10:/|€–。]){0,60}") {
        formula::spoken(&text, Tongue::German);
        narrate("de", [&*text]);
        prop_assert!(narrate("en", [&*text]).iter().all(|sentence| !sentence.text().contains(['`', '*', '\n'])));
    }
}
