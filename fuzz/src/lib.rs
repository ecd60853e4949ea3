//! What the targets share.

use waggle_markup::markdown::{Alert, Document, Kind, MAX_BYTES, MAX_DEPTH, Rich, Syntax, html, source};

struct Bare;

impl html::Medium for Bare {
    fn alert(&self, _: Alert) -> String {
        "Alert".into()
    }

    fn details(&self) -> String {
        "Details".into()
    }
}

/// The input as text. A part between two `§` is repeated up to `length` bytes, so that short inputs reach the limits.
pub fn stretched(input: &[u8], length: usize) -> String {
    let text = String::from_utf8_lossy(input);
    let parts: Vec<_> = text.splitn(5, '§').collect();
    let times = |index: usize| if index % 2 == 1 && index + 1 < parts.len() { length } else { 0 };
    parts.iter().enumerate().map(|(index, part)| part.repeat((times(index) / part.len().max(1)).max(1))).collect()
}

/// Reads `source` whole and as a stream, which must come to the same.
pub fn check_document(syntax: Syntax, source: &str) {
    let whole = Document::parse(syntax, source.to_owned());
    check_blocks(&whole);
    std::hint::black_box((source::write(whole.blocks(), syntax), html::write(whole.blocks(), &Bare)));

    let mut streamed = Document::streaming(syntax);
    let mut rest = source;
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(rest.ceil_char_boundary(source.len() / 3 + 1));
        streamed.push(piece);
        check_blocks(&streamed);
        rest = after;
    }
    streamed.finish();
    assert!(streamed.blocks() == whole.blocks(), "the stream differs from the whole");
}

/// What drawing relies on.
fn check_blocks(document: &Document) {
    for block in document.blocks() {
        assert!(block.nesting.len() <= MAX_DEPTH);
        assert!(block.kind.texts().iter().all(|text| text.len() <= 2 * MAX_BYTES), "a block is too long");
        match &block.kind {
            Kind::Paragraph(text) | Kind::Heading { text, .. } => check_spans(text),
            Kind::Table(row) => {
                assert_eq!(row.cells.len(), row.columns.len());
                row.cells.iter().for_each(check_spans);
            }
            _ => {}
        }
    }
}

fn check_spans(rich: &Rich) {
    let end = rich.spans.iter().fold(0, |end, span| {
        assert!(span.range.start == end && !span.range.is_empty() && rich.text.is_char_boundary(end), "{rich:?}");
        span.range.end
    });
    assert_eq!(end, rich.text.len());
}
