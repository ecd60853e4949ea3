use unicode_segmentation::UnicodeSegmentation;

use super::*;

const HUGE: usize = 2 << 20;

fn fill(unit: &str, len: usize) -> String {
    unit.repeat(len / unit.len()) + "end"
}

#[test]
fn two_megabytes_on_one_line() {
    let line = fill("some words ", HUGE);
    let document = parse(&line);
    assert!(text_of(document.blocks()) == line);
    assert!(document.blocks().iter().rev().skip(1).all(|block| block.kind.texts()[0].ends_with(' ')));
}

#[test]
fn two_megabytes_of_code() {
    let code = fill("    let price = \"$5\";\n\n<p>\n", HUGE);
    let document = parse(&format!("```rust\n{code}\n```"));
    assert!(text_of(document.blocks()) == code);
    let Kind::Code(last) = &document.blocks().last().unwrap().kind else { panic!() };
    assert_eq!((last.slice.index + 1, last.language.as_deref()), (document.blocks().len(), Some("rust")));
}

#[test]
fn two_megabytes_of_table() {
    let rows = fill("the first cell of this row|and the second\n", HUGE);
    let document = parse(&format!("a|b\n-|-:\n{rows}|c"));
    assert!(text_of(document.blocks()) == format!("a|b\n{rows}|c").replace('|', "\t"));
    assert_eq!(document.blocks().last().unwrap().kind.slice().unwrap().index + 1, document.blocks().len());
}

#[test]
fn long_lines_keep_their_kind_and_text() {
    let line = fill("word ", 20_000);
    for (before, after) in [("# ", ""), ("> - ", ""), ("```\n", "\n```"), ("    ", ""), ("|a|\n|-|\n|", "|")] {
        let document = parse(&format!("{before}{line}{after}"));
        assert!(text_of(document.blocks()).contains(&line), "{before:?}");
        let [.., previous, last] = document.blocks() else { panic!() };
        assert_eq!(std::mem::discriminant(&previous.kind), std::mem::discriminant(&last.kind), "{before:?}");
    }
}

#[test]
fn cuts_avoid_graphemes_marks_and_formulas() {
    let family = "👨‍👩‍👧";
    for block in parse(&family.repeat(1000)).blocks() {
        assert!(block.kind.texts()[0].graphemes(true).all(|grapheme| grapheme == family));
    }
    let text = text_of(parse(&fill("**a b c d e** $x + y + z$ [f g h](u) ", 50_000)).blocks());
    assert!(!text.contains(['*', '$', '[']));
    parse(&fill("\u{301}", 20_000));
}

#[test]
fn where_a_chunk_ends_does_not_show() {
    let sample = "1. a\n   - [x] b\n\n     c\n     $$\n     d\n     - e\n\n     f\n     $$\n1. > g\n   >\n   > ```\n   > h\n\
                  \x20  >\n   > ```\n1.\n   i\n\nj\n===\nk\n|l|\n|-|\n|m|\n\nn\n└── o\n\n```math\np\n```\n\n    q\n\n    r\n\ns";
    let expected = outline(parse(sample).blocks());
    for shift in 0..sample.len() {
        let filler = "x".repeat(reader::WINDOW - shift);
        let (first, second) = filler.split_at(filler.len() / 2);
        let document = parse(&format!("{}\n\n{}\n\n{sample}", &first[2..], &second[2..]));
        assert_eq!(outline(&document.blocks()[2..]), expected, "shifted by {shift}");
    }
}

#[test]
fn a_long_list_keeps_counting() {
    let document = parse(&"1. a\n   - b\n".repeat(2000));
    assert_eq!(outline(&document.blocks()[3998..]), "2000° a ; : • b");
    assert!(document.blocks()[1..].iter().all(|block| block.gap == Gap::Item));
}

#[test]
fn five_thousand_levels() {
    for opener in [">", "> "] {
        check(&[(&(opener.repeat(5000) + "deep"), &("> ".repeat(MAX_DEPTH) + "deep"))]);
    }
    for opener in ["- ", "1. ", "> - ", "*a ", "[", "!["] {
        assert!(text_of(parse(&(opener.repeat(5000) + "deep")).blocks()).ends_with("deep"), "{opener}");
    }
    let stairs: String = (0..200).map(|depth| format!("{}- a\n", "  ".repeat(depth))).collect();
    assert_eq!(text_of(parse(&stairs).blocks()).matches('a').count(), 200);
}

#[test]
fn short_rows_do_not_multiply_into_cells() {
    let source = format!("{}|\n{}|\n{}", "|a".repeat(400), "|-".repeat(400), "b\n".repeat(5000));
    let cells: usize = parse(&source).blocks().iter().map(|block| block.kind.texts().len()).sum();
    assert!(cells < source.len());
}

#[test]
fn long_plain_text_is_cut_and_kept() {
    let source = fill("  line\n\n", 10_000) + &fill("語", 10_000);
    for syntax in [Syntax::Plain, Syntax::Verbatim] {
        let document = Document::parse(syntax, source.clone());
        assert_invariants(document.blocks());
        assert!(document.blocks().iter().all(|block| block.kind.texts()[0].split('\n').count() <= MAX_LINES));
        assert!(text_of(document.blocks()) == source);
    }
}
