//! The type scale, and how text is broken or shortened to fit.

use unicode_segmentation::UnicodeSegmentation;

use crate::media::svg::{Font, Ruler};

pub(crate) const TITLE: Font = Font { size: 18, is_bold: true };
pub(crate) const TOTAL: Font = Font { size: 24, is_bold: true };
pub(crate) const NAME: Font = Font { size: 13, is_bold: false };
pub(crate) const SHARE: Font = Font { size: 13, is_bold: true };
pub(crate) const LABEL: Font = Font { size: 12, is_bold: false };
pub(crate) const VALUE: Font = Font { size: 11, is_bold: false };

/// From here on come the East Asian scripts, which break between any two characters.
const FIRST_WIDE: char = '\u{2e80}';

pub(crate) fn height(font: Font, lines: usize) -> f64 {
    (f64::from(font.size) * 1.28).round() * lines as f64
}

pub(crate) struct Wrapped {
    pub lines: Vec<String>,
    /// No word was split, and nothing left off.
    pub is_whole: bool,
}

impl Ruler {
    pub(crate) fn widest<'a>(&self, texts: impl IntoIterator<Item = &'a String>, font: Font) -> f64 {
        texts.into_iter().map(|text| self.width(text, font)).fold(0.0, f64::max)
    }

    pub(crate) fn shorten(&self, text: &str, font: Font, width: f64) -> String {
        self.wrap(text, font, width, 1).lines.concat()
    }

    pub(crate) fn wrap(&self, text: &str, font: Font, width: f64, max_lines: usize) -> Wrapped {
        let (mut rest, mut lines, mut is_whole) = (text, Vec::new(), true);
        while self.width(rest, font) > width {
            let is_last = lines.len() + 1 >= max_lines;
            let line = |end: usize| format!("{}{}", rest[..end].trim_end(), if is_last { "…" } else { "" });
            let last_fitting = |ends: &[usize]| {
                ends[..ends.partition_point(|end| self.width(&line(*end), font) <= width)].last().copied()
            };
            let letters: Vec<_> = rest.grapheme_indices(true).skip(1).map(|(start, _)| start).collect();
            let may_break = |end: &usize| rest[..*end].ends_with(|c| matches!(c, ' ' | '-' | '/' | FIRST_WIDE..));
            let words: Vec<_> = letters.iter().copied().filter(|end| !is_last && may_break(end)).collect();
            let at_word = last_fitting(&words);
            let end = at_word.or_else(|| last_fitting(&letters)).unwrap_or(0);
            is_whole &= at_word.is_some();
            lines.push(line(end));
            if is_last {
                return Wrapped { lines, is_whole };
            }
            rest = rest[end..].trim_start();
        }
        lines.push(rest.into());
        Wrapped { lines, is_whole }
    }
}
