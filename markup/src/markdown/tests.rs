mod limits;
mod maths;
mod streaming;
mod structure;
mod trees;
mod writing;

use super::*;

fn parse(source: &str) -> Document {
    let document = Document::parse(Syntax::Markdown, source.to_owned());
    assert_invariants(document.blocks());
    document
}

/// Compares what each source parses to with its outline.
fn check(cases: &[(&str, &str)]) {
    check_with(parse, cases);
}

fn check_with(read: impl Fn(&str) -> Document, cases: &[(&str, &str)]) {
    let failures: Vec<_> = cases
        .iter()
        .map(|&(source, expected)| (source, expected, outline(read(source).blocks())))
        .filter(|(_, expected, actual)| expected != actual)
        .map(|(source, expected, actual)| format!("{source:?}\n  expected {expected:?}\n       got {actual:?}"))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Blocks as text. The gaps are ` ¶ ` between paragraphs, ` ; ` between items, ` / ` between lines and `…` for none.
fn outline(blocks: &[Block]) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        text += match block.gap {
            _ if index == 0 => "",
            Gap::None => "…",
            Gap::Line => " / ",
            Gap::Item => " ; ",
            Gap::Paragraph => " ¶ ",
        };
        text += &"»".repeat(block.folds.len());
        text.extend(block.nesting.iter().map(|nest| match nest {
            Nest::QuoteStart(_) => "> ".to_owned(),
            Nest::Quote(_) | Nest::Item(_) => ": ".to_owned(),
            Nest::ItemStart(Marker::Bullet) => "• ".to_owned(),
            Nest::ItemStart(Marker::Number(number)) => format!("{number}° "),
            Nest::ItemStart(Marker::OpenTask) => "☐ ".to_owned(),
            Nest::ItemStart(Marker::DoneTask) => "☑ ".to_owned(),
            Nest::ItemStart(Marker::Footnote) => "† ".to_owned(),
        }));
        text += &outline_kind(&block.kind);
    }
    text
}

fn outline_kind(kind: &Kind) -> String {
    match kind {
        Kind::Paragraph(text) => tagged(text),
        Kind::Alert(_) | Kind::Art(_) | Kind::Slot(_) => format!("{kind:?}"),
        Kind::Details { summary, is_open } => {
            format!("{}{{{}}}", if *is_open { "open" } else { "fold" }, tagged(summary))
        }
        Kind::DetailsEnd => "end".to_owned(),
        Kind::Drawing(drawing) => format!("{:?}{{{}}}", drawing.notation, drawing.source),
        Kind::Heading { level, text } => format!("h{level}{{{}}}", tagged(text)),
        Kind::Code(code) => format!("{}{{{}}}", code.language.as_deref().unwrap_or("code"), code.text),
        Kind::Table(row) => format!("row{{{}}}", row.cells.iter().map(tagged).collect::<Vec<_>>().join("¦")),
        Kind::Tree(row) => {
            let guide = |guide: &Guide| match guide {
                Guide::Blank => '_',
                Guide::Through => 'I',
                Guide::Branch => 'T',
                Guide::Last => 'L',
            };
            let guides: String = row.guides.iter().map(guide).collect();
            let badge = row.badge.as_ref().map(|badge| format!("[{badge}]")).unwrap_or_default();
            let comment = row.comment.as_ref().map(|comment| format!("«{comment}»")).unwrap_or_default();
            format!("{guides}({}){badge}{comment}", row.label)
        }
        Kind::Formula(latex) => format!("formula{{{latex}}}"),
        Kind::Image { url, alt } => format!("image{{{alt}@{url}}}"),
        Kind::Rule => "rule".to_owned(),
    }
}

fn tagged(rich: &Rich) -> String {
    let span = |span: &Span| {
        let Style { bold, italic, strike, code, .. } = span.style;
        let (is_typeset, is_note) =
            (matches!(span.style.sense, Sense::Typeset(_)), matches!(span.style.sense, Sense::Note(_)));
        let flags = [(bold, 'b'), (italic, 'i'), (strike, 's'), (code, 'c'), (is_typeset, 't'), (is_note, 'n')];
        let mut tag: String = flags.into_iter().filter_map(|(is_set, letter)| is_set.then_some(letter)).collect();
        tag.extend(span.style.link.iter().map(|url| format!("@{url}")));
        let text = &rich.text[span.range.clone()];
        if tag.is_empty() { text.to_owned() } else { format!("‹{tag} {text}›") }
    };
    rich.spans.iter().map(span).collect()
}

/// All that `block.rs` promises.
fn assert_invariants(blocks: &[Block]) {
    assert!(blocks.first().is_none_or(|first| first.gap == Gap::None));
    for (index, block) in blocks.iter().enumerate() {
        assert!(block.nesting.len() <= MAX_DEPTH);
        for text in block.kind.texts() {
            assert!(text.len() <= MAX_BYTES, "{block:?}");
            assert!(!text.contains(|c: char| c == mask::SEAL || c.is_control() && !"\n\t".contains(c)), "{block:?}");
        }
        match &block.kind {
            Kind::Paragraph(text) | Kind::Heading { text, .. } => assert_spans(text),
            Kind::Code(code) => assert!(code.text.split('\n').count() <= MAX_LINES),
            Kind::Table(row) => {
                assert_eq!(row.cells.len(), row.columns.len());
                row.cells.iter().for_each(assert_spans);
            }
            _ => {}
        }

        let next = blocks.get(index + 1).filter(|next| next.kind.slice().is_some_and(|slice| slice.index > 0));
        assert_eq!(block.kind.slice().is_some_and(|slice| !slice.is_last), next.is_some(), "{block:?}");
        if let Some(next) = next {
            assert_eq!(std::mem::discriminant(&block.kind), std::mem::discriminant(&next.kind));
            assert_eq!(block.kind.slice().unwrap().index + 1, next.kind.slice().unwrap().index);
            assert!(matches!(next.gap, Gap::Line | Gap::None), "{next:?}");
            if let (Kind::Table(row), Kind::Table(next)) = (&block.kind, &next.kind) {
                assert_eq!(row.columns, next.columns);
            }
        }
    }
}

fn assert_spans(rich: &Rich) {
    let end = rich.spans.iter().fold(0, |end, span| {
        assert!(span.range.start == end && !span.range.is_empty() && rich.text.is_char_boundary(end), "{rich:?}");
        span.range.end
    });
    assert_eq!(end, rich.text.len());
}
