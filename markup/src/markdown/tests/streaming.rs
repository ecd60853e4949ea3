use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn open(source: &str) -> Document {
    let mut document = Document::streaming(Syntax::Markdown);
    document.push(source);
    document
}

/// Streams `source` in pieces of these sizes, over and over, checking each step and the result.
pub(crate) fn assert_streams(syntax: Syntax, source: &str, sizes: &[usize]) {
    let mut document = Document::streaming(syntax);
    let mut seen = Vec::new();
    let mut follow = |changed: usize, document: &Document| {
        assert!(changed <= seen.len());
        seen.truncate(changed);
        seen.extend_from_slice(&document.blocks()[changed..]);
        assert!(seen == document.blocks(), "a block before {changed} changed");
        assert_invariants(&seen);
    };

    let mut rest = source;
    for &size in sizes.iter().cycle() {
        let (piece, after) = rest.split_at(rest.ceil_char_boundary(size));
        follow(document.push(piece), &document);
        rest = after;
        if rest.is_empty() {
            break;
        }
    }
    follow(document.finish(), &document);
    assert_eq!(document.source(), source);
    assert!(document.blocks() == Document::parse(syntax, source.to_owned()).blocks());
}

#[test]
fn half_arrived_syntax_is_completed_or_held_back() {
    check_with(
        open,
        &[
            ("a **bo", "a ‹b bo›"),
            ("a **bo *it ", "a ‹b bo ›‹bi it›"),
            ("a **bo*", "a ‹b bo›"),
            ("a ~~x~", "a ‹s x›"),
            ("a `co", "a ‹c co›"),
            ("a [text](htt", "a"),
            ("a $x^", "a"),
            ("a\n$$\nx\n- y", "a"),
            ("```math\nx^", ""),
            ("```rust\na\n``", "rust{a}"),
            ("a\n| b | c |\n", "a"),
            ("| b | c |\n|--", ""),
            ("|a|b|\n|-|-|\n|1|**2", "row{a¦b} / row{1¦‹b 2›}"),
            ("a\n-", "a"),
            ("a\n#", "a"),
            ("a\n=", "a"),
            ("a\n- [te", "a ¶ • "),
            ("$5 for 2*3 snake_case *.rs files!", "$5 for 2*3 snake_case *.rs files!"),
            ("```\n**a [b $c", "code{**a [b $c}"),
            ("**a\n\nb", "**a ¶ b"),
        ],
    );
}

#[test]
fn no_mark_shows_on_the_way() {
    let answer = "# A *title*\n\nSome **bold _and_ ~~gone~~**, ``co de``, [a link](http://u) &amp; $x^2$<br>\\(y_1\\).\n\n\
                  - [x] one\n  1. ***two***\n\n> so $$\n> a\n> $$\n\n\\[ b \\]\n\n| a | b |\n|:--|--:|\n| `c` | **d** |\n\n\
                  ```rust\ncode\n```\n\n![alt](u)\n\n> [!NOTE]\n> n\n\n<details>\n<summary>s</summary>\n\nd\n\n</details>\n\n---\n\nend\n===\n";
    let mut document = Document::streaming(Syntax::Markdown);
    for c in answer.chars() {
        document.push(&c.to_string());
        let text = text_of(document.blocks());
        assert!(!text.contains(|c| "#*_~`[]()$^\\<>|-=!".contains(c)), "{:?} shows {text:?}", document.source());
    }
}

#[test]
fn the_end_of_a_long_answer_leaves_the_rest_alone() {
    for (start, unit) in [("```\n", "code\n"), ("", "- item\n"), ("|a|\n|-|\n", "|cell|\n"), ("", "word ")] {
        let mut document = open(&(start.to_owned() + &unit.repeat(10_000)));
        assert!(document.push(unit) + 2 >= document.blocks().len(), "{unit:?}");
        assert!(document.finish() + 1 >= document.blocks().len(), "{unit:?}");
    }
}

#[test]
fn a_finished_document_can_go_on() {
    let mut document = parse("a **b");
    assert_eq!(document.push("** c"), 0);
    document.finish();
    assert_eq!(outline(document.blocks()), "a ‹b b› c");
}

/// `ж` is the letter that must be neither lost nor doubled.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "ж", "ж ж", "жжж ", " ", "  ", "    ", "\t", "\n", "\n", "\n", "\n\n", "\r\n", "\r", "\0", "\u{fffc}", "語", "\u{301}",
    "# ", "\n- ", "\n1. ", "\n  - ", "\n> ", "> ", "- [ ] ", "\n---\n", "\n=\n", "\n``` \n", "\n~~~\n", "\n```math\n",
    "*", "**", "_", "~", "~~", "`", "\\", "[", "]", "[ж](u)", "![ж](u)", "[r]", "\n\n[r]: u\n", "<", "<p>", "<br>", "&amp;",
    "$", "$$", "\n$$\n", "\\[", "\\]", "\\(", "\\)", "^", "{", "}", "\\frac", "\\sqrt[", "$5",
    "|", "|ж|ж|\n", "\n|ж|ж|\n|-|-|\n", "\n├── ж", "\n│   └── ж", "\n`-- ж", "\n┌─┐", " ← ",
    "\n<details>", "<summary>ж</summary>", "\n</details>\n", "[^1]", "\n[^a]: ", "[^a]", "\n> [!TIP]", "\n```mermaid\n",
];

/// Repeats make texts of several chunks, and blocks and lines longer than one.
fn texts() -> impl Strategy<Value = String> {
    let phrase = prop::collection::vec(select(FRAGMENTS), 1..6).prop_map(|fragments| fragments.concat());
    let repeats = prop_oneof![30 => Just(1), 1 => 100..700_usize];
    prop::collection::vec((phrase, repeats), 0..25)
        .prop_map(|phrases| phrases.into_iter().map(|(phrase, repeats)| phrase.repeat(repeats)).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_finished_stream_equals_the_whole(
        syntax in prop_oneof![6 => Just(Syntax::Markdown), 1 => Just(Syntax::Plain), 1 => Just(Syntax::Typed), 1 => Just(Syntax::Verbatim)],
        source in texts(),
        sizes in prop::collection::vec(1..12_usize, 1..6),
    ) {
        let scale = 1 + source.len() / 100;
        let sizes: Vec<_> = sizes.into_iter().map(|size| size * scale).collect();
        assert_streams(syntax, &source, &sizes);
    }

    #[test]
    fn no_letter_is_lost_or_doubled(source in texts()) {
        // A fence's info string is not text.
        let may_hide = |line: &str| line.contains('ж') && (line.contains("```") || line.contains("~~~"));
        prop_assume!(!source.lines().any(may_hide));
        prop_assert_eq!(text_of(parse(&source).blocks()).matches('ж').count(), source.matches('ж').count());
    }
}
