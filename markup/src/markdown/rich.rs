//! Builds and cuts styled text, keeping its spans whole.

use std::ops::Range;

use super::{Rich, Sense, Span, Style};

impl Rich {
    pub fn plain(text: &str) -> Self {
        let mut rich = Self::default();
        rich.push(text, &Style::default());
        rich
    }

    pub fn push(&mut self, text: &str, style: &Style) {
        if text.is_empty() {
            return;
        }
        let start = self.text.len();
        self.text.push_str(text);
        match self.spans.last_mut() {
            Some(last) if last.style == *style && matches!(style.sense, Sense::Words | Sense::Tag) => {
                last.range.end = self.text.len();
            }
            _ => self.spans.push(Span { range: start..self.text.len(), style: style.clone() }),
        }
    }

    /// What is left of a formula that is cut is mere words.
    pub fn part(&self, range: Range<usize>) -> Self {
        let mut part = Self::default();
        for span in &self.spans {
            let shared = span.range.start.max(range.start)..span.range.end.min(range.end);
            let sense = if shared == span.range { span.style.sense.clone() } else { Sense::Words };
            part.push(self.text.get(shared).unwrap_or_default(), &Style { sense, ..span.style.clone() });
        }
        part
    }

    pub fn pieces(&self) -> impl Iterator<Item = (&str, &Style)> {
        self.spans.iter().map(|span| (&self.text[span.range.clone()], &span.style))
    }
}
