use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::chat::entry::{Notice, Outcome, ToolResult};
use crate::chat::media::Document;

#[track_caller]
fn check(query: &str, texts: &[&str], expected: &[usize]) {
    let fixture = Fixture::new();
    fixture.chat(texts);
    assert_eq!(fixture.positions(query), expected, "{query}");
}

/// The snippet of the only text, with brackets around what is marked.
fn snippet(query: &str, text: &str) -> String {
    let fixture = Fixture::new();
    fixture.chat(&[text]);
    let Hit { mut snippet, marked, .. } = fixture.find(query).remove(0);
    for range in marked.iter().rev() {
        snippet.insert(range.end, ']');
        snippet.insert(range.start, '[');
    }
    snippet
}

#[test]
fn a_word_is_found_in_its_other_forms() {
    for (query, text) in [
        ("running", "She runs a lot."),
        ("studies", "I like to study."),
        ("hope", "We were hoping for it."),
        ("happiness", "They are happy."),
        ("Haus", "Die Häuser sind alt."),
        ("Kindern", "Das Kind ist müde."),
        ("STRASSE", "Die Straße ist lang."),
        ("Häuser", "Haus"),
        ("cafe", "Un café, un cafe\u{301}."),
        ("abc", "ＡＢＣ"),
        ("ΟΔΟΣ", "οδός"),
        ("Caroline", "Caroline's dog"),
        ("config", "Call parse_config()."),
        ("東京", "私は東京都に住んでいます。"),
        ("猫", "黒猫"),
        ("猫", "猫が好き"),
        ("我的护照在哪里？", "护照放在抽屉里了"),
        ("서울", "저는 서울에 살아요"),
        ("rust", "我喜欢Rust语言"),
    ] {
        check(query, &["Something else.", text], &[1]);
    }
}

#[test]
fn what_only_looks_alike_is_not_found() {
    check("a car here", &["They take care of it."], &[]);
    check("E4711", &["E4712", "4711"], &[]);
    check("東京", &["京の東"], &[]);
    check("What is the xylophone for?", &["What is the time for?"], &[]);
    for nothing in ["", "  ", "?!", "\"\""] {
        check(nothing, &["Anything?!"], &[]);
    }
}

#[test]
fn a_question_is_decided_by_its_rare_words() {
    let texts =
        ["When did you do the laundry, and when the dishes?", "-", "-", "Mia adopted a puppy.", "-", "Mia is out."];
    check("When did Mia adopt the puppy?", &texts, &[3, 5]);
    check("Wann war der Umzug?", &["Wann kommt der Bus?", "Unser Umzug war im Mai."], &[1]);
}

#[test]
fn a_message_gains_from_its_neighbours_in_the_same_chat() {
    check("Lisbon hotel", &["Lisbon trip", "hotel one", "-", "-", "hotel two"], &[0, 1, 4]);

    let fixture = Fixture::new();
    let chats = [["Lisbon trip"], ["hotel one"], ["hotel two"]].map(|texts| fixture.chat(&texts));
    let found: Vec<_> = fixture.find("Lisbon hotel").iter().map(|hit| hit.chat).collect();
    assert_eq!(found, [chats[0], chats[2], chats[1]]);
}

#[test]
fn the_exact_wording_comes_first() {
    let padded = |text: &str| format!("{} {text}", "Lorem ipsum dolor.".repeat(20));
    for (query, exact, loose) in [
        ("parse_config", "parse_config(path)", "parse config, parse config"),
        ("10.0.0.1", "at 10.0.0.1:80", "1 10 0 1 0"),
        ("to be or not to be", "To be, or not to be", "not to be or to be"),
        ("my „red wine“ notes", "red wine", "my notes: wine, red"),
        ("university", "university", "universe"),
        ("東京都", "東京都に", "東京と京都"),
    ] {
        check(query, &[&padded(exact), loose], &[0, 1]);
    }
    check("Who calls parse_config?", &["run parse_config", "config_run parse"], &[0, 1]);
    check("red wine", &["wine red", "wine glass", "-", "-", "-", "one more red wine"], &[5, 0, 1]);
}

#[test]
fn the_last_word_is_completed_unless_it_is_found_whole() {
    check("runni", &["running", "run"], &[0]);
    check("E47", &["E4711"], &[0]);
    check("cat", &["catalogue", "cats"], &[1]);
    check("catal dog", &["catalogue", "dog"], &[1]);
}

#[test]
fn one_chat_is_ranked_by_its_own_statistics() {
    let fixture = Fixture::new();
    let chat = fixture.chat(&["apple", "-", "-", "pear", "-", "-", "pear"]);
    fixture.chat(&["apple"; 30]);
    let first = |within| fixture.find_in(within, "apple pear", 1).unwrap().remove(0).snippet;
    assert_eq!((first(Some(chat)), first(None)), ("apple".into(), "pear".into()));
    assert_eq!(fixture.find_in(None, "apple", 0), Ok(vec![]));
}

#[test]
fn every_kind_of_entry_has_its_place() {
    let documents = vec![Document { name: "budget.xlsx".into(), text: "rent".into(), ..Document::default() }];
    let output = format!("sunny {} unlisted", "é ".repeat(texts::TOOL_RESULT_BYTES));
    let fixture = Fixture::new();
    let chat = fixture.chat_of([
        Body::User(Message { documents, ..Message::default() }),
        Body::Answer(Answer { thinking: "unlisted".into(), ..Answer::default() }),
        Body::ToolResult(ToolResult {
            call: "1".into(),
            name: "sky".into(),
            outcome: Outcome::Ok,
            text: output,
            ..ToolResult::default()
        }),
        Body::Notice(Notice::ToolFallback),
        answer("Done."),
    ]);
    let branch = fixture.store.branch(chat).unwrap();
    for (query, position, index) in [("budget", 0, 0), ("rent", 0, 0), ("sunny", 2, 1), ("done", 4, 2)] {
        let found: Vec<_> = fixture.find(query).iter().map(|hit| (hit.entry, hit.position, hit.index)).collect();
        assert_eq!(found, [(branch[position].id, position, index)]);
    }
    assert_eq!(fixture.find("unlisted"), []);
}

#[test]
fn a_snippet_marks_what_matched() {
    assert_eq!(snippet("the Haus", "Zwei\n\tHäuser,\u{1b}the end"), "Zwei [Häuser], the end");
    assert_eq!(snippet("state of the art", "The state of the art of it"), "The [state] [of] [the] [art] of it");
    assert_eq!(snippet("parse_config", "fn parse_config()"), "fn [parse_config]()");
    assert_eq!(snippet("東京都", "私は東京都に住む"), "私は[東京都]に住む");
    assert_eq!(snippet("猫", "黒猫が"), "黒[猫]が");
    assert_eq!(snippet("catal", "A catalogue"), "A [catalogue]");
}

#[test]
fn a_snippet_shows_the_best_passage_between_whole_words() {
    let filler = "filler ".repeat(100);
    let shown = snippet("red wine", &format!("red red red {filler} wine, red {filler} red wine {filler}"));
    assert_eq!(shown, format!("…{}[red] [wine]{}…", "filler ".repeat(5), " filler".repeat(21)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_found_by_itself_with_a_sound_snippet(text in "([a-cßİ猫がｶﾞ_\"' \n\u{301}]|\\PC){0,400}") {
        let fixture = Fixture::new();
        fixture.chat(&[&text]);
        let hits = fixture.find(&text);
        prop_assert_eq!(hits.len(), usize::from(text.contains(char::is_alphanumeric)));
        for Hit { snippet, marked, .. } in hits {
            prop_assert!(snippet.chars().count() <= 202 && !snippet.contains('\n') && !marked.is_empty());
            prop_assert!(marked.iter().all(|range| snippet.get(range.clone()).is_some_and(|it| !it.is_empty())));
            prop_assert!(marked.is_sorted_by(|one, next| one.end < next.start));
        }
    }
}
