//! Turns comrak's inline nodes into styled text, and the things that interrupt it.

use std::mem;
use std::sync::Arc;

use comrak::Node;
use comrak::arena_tree::NodeEdge;
use comrak::nodes::{NodeLink, NodeValue};
use waggle_markup::{END_OF_LANGUAGE, language_of};

use super::clean::clean;
use super::links::Definitions;
use super::mask::{Masks, Part};
use super::{MAX_BYTES, Rich, Style, figure, math};

pub(crate) enum Content {
    Text(Rich),
    Formula(String),
    Drawing(String),
    Figure(u32),
    Image { url: Arc<str>, alt: String },
}

/// Decides what gets a block of its own: nothing in a cell, and no image in a heading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Paragraph,
    Heading,
    Cell,
}

/// The content of `parent`. It starts and ends with text, which may be empty.
pub(crate) fn read(parent: Node, place: Place, masks: &Masks, definitions: &Definitions) -> Vec<Content> {
    let mut reader = Reader {
        place,
        masks,
        definitions,
        contents: Vec::new(),
        text: Rich::default(),
        styles: Vec::new(),
        links: Vec::new(),
        images: 0,
        is_foreign: false,
    };
    for edge in parent.traverse() {
        match edge {
            NodeEdge::Start(node) => reader.enter(&node.data().value),
            NodeEdge::End(node) => reader.leave(&node.data().value),
        }
    }
    reader.end_text();
    reader.contents
}

struct Reader<'a> {
    place: Place,
    masks: &'a Masks<'a>,
    definitions: &'a Definitions,
    contents: Vec<Content>,
    text: Rich,
    styles: Vec<Style>,
    /// The address of each link or image that is open.
    links: Vec<Arc<str>>,
    /// How many images are open.
    images: usize,
    /// A tag that names a language is open.
    is_foreign: bool,
}

impl Reader<'_> {
    fn enter(&mut self, value: &NodeValue) {
        let style = self.style();
        match value {
            NodeValue::Text(text) => self.prose(text),
            NodeValue::SoftBreak | NodeValue::LineBreak => self.push("\n"),
            NodeValue::Code(code) => self.push_code(&self.masks.restore(&code.literal)),
            NodeValue::HtmlInline(html) if is_line_break(html) => self.push("\n"),
            NodeValue::HtmlInline(html) if language_of(html).is_some() => self.is_foreign = true,
            NodeValue::HtmlInline(html) if self.is_foreign && html == END_OF_LANGUAGE => self.is_foreign = false,
            NodeValue::HtmlInline(html) => self.push(&self.masks.restore(html)),
            NodeValue::Strong(_) => self.styles.push(Style { bold: true, ..style }),
            NodeValue::Emph(_) => self.styles.push(Style { italic: true, ..style }),
            NodeValue::Strikethrough(_) => self.styles.push(Style { strike: true, ..style }),
            NodeValue::Link(link) => self.links.push(self.address(link)),
            NodeValue::Image(link) => {
                if self.place == Place::Paragraph && self.images == 0 {
                    self.end_text();
                }
                self.images += 1;
                self.links.push(self.address(link));
            }
            _ => {}
        }
    }

    fn leave(&mut self, value: &NodeValue) {
        match value {
            NodeValue::Strong(_) | NodeValue::Emph(_) | NodeValue::Strikethrough(_) => drop(self.styles.pop()),
            NodeValue::Link(_) => self.end_link(),
            NodeValue::Image(_) => {
                self.images -= 1;
                let is_block = self.place == Place::Paragraph && self.images == 0 && self.text.text.len() <= MAX_BYTES;
                match self.links.pop_if(|_| is_block) {
                    Some(url) => self.contents.push(Content::Image { url, alt: mem::take(&mut self.text).text }),
                    None => self.end_link(),
                }
            }
            _ => {}
        }
    }

    /// A link with no text shows its address.
    fn end_link(&mut self) {
        if let Some(url) = self.links.pop()
            && self.images == 0
            && self.text.spans.last().is_none_or(|span| span.link.is_none())
        {
            self.text.push(&url[..url.floor_char_boundary(MAX_BYTES / 8)], self.style(), Some(&url));
        }
    }

    fn prose(&mut self, text: &str) {
        let can_interrupt = self.place != Place::Cell && self.images == 0;
        for part in self.masks.parts(text) {
            match part {
                // A character reference can name a control character.
                Part::Text(text) => self.words(&clean(text)),
                Part::Formula(latex) if can_interrupt => self.interrupt(Content::Formula(latex.to_owned())),
                Part::Drawing(text) if can_interrupt => self.interrupt(Content::Drawing(text.to_owned())),
                Part::Formula(latex) | Part::InlineFormula(latex) => self.push(&math::to_unicode(latex)),
                Part::Drawing(text) => self.push_code(text),
            }
        }
    }

    fn words(&mut self, mut text: &str) {
        let known = if self.place == Place::Paragraph && self.images == 0 { self.definitions.figures } else { 0 };
        while let Some((token, number)) = figure::find(text, known) {
            self.push(&text[..token.start]);
            self.interrupt(Content::Figure(number));
            text = &text[token.end..];
        }
        self.push(text);
    }

    fn interrupt(&mut self, content: Content) {
        self.end_text();
        self.contents.push(content);
    }

    fn end_text(&mut self) {
        self.contents.push(Content::Text(mem::take(&mut self.text)));
    }

    fn push(&mut self, text: &str) {
        self.text.push(text, self.style(), self.links.last());
    }

    fn push_code(&mut self, text: &str) {
        self.text.push(text, Style { code: true, ..self.style() }, self.links.last());
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn address(&self, link: &NodeLink) -> Arc<str> {
        self.definitions.address(link).unwrap_or_else(|| clean(&self.masks.restore(&link.url)).into())
    }
}

fn is_line_break(html: &str) -> bool {
    html.trim_end_matches(['>', '/', ' ']).eq_ignore_ascii_case("<br")
}
