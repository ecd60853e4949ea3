//! Builds and cuts styled text, keeping its spans whole.

use std::ops::Range;
use std::sync::Arc;

use super::{Rich, Span, Style};

impl Rich {
    pub(super) fn plain(text: &str) -> Self {
        let mut rich = Self::default();
        rich.push(text, Style::default(), None);
        rich
    }

    pub(super) fn push(&mut self, text: &str, style: Style, link: Option<&Arc<str>>) {
        if text.is_empty() {
            return;
        }
        let start = self.text.len();
        self.text.push_str(text);
        match self.spans.last_mut() {
            Some(last) if last.style == style && last.link.as_ref() == link => last.range.end = self.text.len(),
            _ => self.spans.push(Span { range: start..self.text.len(), style, link: link.cloned() }),
        }
    }

    pub(super) fn part(&self, range: Range<usize>) -> Self {
        let mut part = Self::default();
        for span in &self.spans {
            let shared = span.range.start.max(range.start)..span.range.end.min(range.end);
            part.push(self.text.get(shared).unwrap_or_default(), span.style, span.link.as_ref());
        }
        part
    }
}
