//! Cuts text into pieces that keep to a block's size limits.

use std::iter;
use std::ops::Range;

use unicode_segmentation::GraphemeCursor;

use super::{Gap, MAX_BYTES, MAX_LINES};

/// The end of a piece.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cut {
    pub end: usize,
    /// Where the next piece starts: past the line end, if the cut is at one.
    pub next: usize,
    pub gap: Gap,
}

/// The pieces of `text`, each with the gap before it. There is always at least one.
pub(crate) fn pieces(text: &str, first_gap: Gap) -> impl Iterator<Item = (Range<usize>, Gap)> {
    let mut next = Some((0, first_gap));
    iter::from_fn(move || {
        let (start, gap) = next?;
        let cut = first_cut(&text[start..]);
        next = cut.map(|cut| (start + cut.next, cut.gap));
        Some((start..cut.map_or(text.len(), |cut| start + cut.end), gap))
    })
}

/// `None` if all of `text` fits in one block.
pub(crate) fn first_cut(text: &str) -> Option<Cut> {
    let head = &text[..text.floor_char_boundary(MAX_BYTES)];
    let line_end = match head.match_indices('\n').nth(MAX_LINES - 1) {
        Some((end, _)) => Some(end),
        None if text.len() <= MAX_BYTES => return None,
        None => head.rfind('\n'),
    };
    Some(match line_end {
        Some(end) => Cut { end, next: end + 1, gap: Gap::Line },
        None => {
            let end = inside_line(text);
            Cut { end, next: end, gap: Gap::None }
        }
    })
}

/// Where to cut a line that is too long: after a sentence, else a word, else a grapheme, else a character.
pub(crate) fn inside_line(line: &str) -> usize {
    let limit = line.floor_char_boundary(MAX_BYTES);
    let least = line.floor_char_boundary(MAX_BYTES / 2);
    let after = |mark: &str| line[least..limit].rfind(mark).map(|at| least + at + mark.len());
    let grapheme = || GraphemeCursor::new(limit, line.len(), true).prev_boundary(line, 0).ok().flatten();

    [". ", "。", " ", "\t"].into_iter().find_map(after).or_else(|| grapheme().filter(|&at| at > 0)).unwrap_or(limit)
}
