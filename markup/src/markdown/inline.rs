//! Turns comrak's inline nodes into styled text, and the things that interrupt it.

use std::mem;
use std::sync::Arc;

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{NodeLink, NodeValue};
use comrak::{Arena, Node};

use super::clean::clean;
use super::links::Definitions;
use super::mask::{Mark, Masks, NOTHING, Part};
use super::math::{self, Script};
use super::{Alert, Flow, Kind, MAX_BYTES, Rich, Sense, Style, chunk, figure};
use crate::language::{END_OF_LANGUAGE, language_of};

pub(crate) enum Content {
    Text(Rich),
    Formula(String),
    Drawing(String),
    Alert(Alert),
    /// The item is the footnote with this label.
    Footnote(String),
    /// Needs nothing more than a block of its own.
    Block(Kind),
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
        language: None,
        script: None,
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
    language: Option<Arc<str>>,
    /// Inside `<sup>` or `<sub>`.
    script: Option<Script>,
}

impl Reader<'_> {
    fn enter(&mut self, value: &NodeValue) {
        let style = self.style();
        match value {
            NodeValue::Text(text) => self.prose(text),
            NodeValue::SoftBreak | NodeValue::LineBreak => self.push("\n"),
            NodeValue::Code(code) => self.push_code(&self.masks.restore(&code.literal)),
            NodeValue::HtmlInline(html) => self.tag(html),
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
                    Some(url) => {
                        let alt = mem::take(&mut self.text).text;
                        self.contents.push(Content::Block(Kind::Image { url, alt }));
                    }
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
            && self.text.spans.last().is_none_or(|span| span.style.link.is_none())
        {
            let style = Style { link: Some(url.clone()), ..self.style() };
            self.text.push(&url[..url.floor_char_boundary(MAX_BYTES / 8)], &style);
        }
    }

    fn tag(&mut self, html: &str) {
        match html {
            _ if html.trim_end_matches(['>', '/', ' ']).eq_ignore_ascii_case("<br") => self.push("\n"),
            _ if let Some(language) = language_of(html) => self.language = Some(language.into()),
            END_OF_LANGUAGE if self.language.is_some() => self.language = None,
            "<sup>" => self.script = Some(Script::Raised),
            "<sub>" => self.script = Some(Script::Lowered),
            "</sup>" | "</sub>" if self.script.is_some() => self.script = None,
            _ => self.push_as(Sense::Tag, &self.masks.restore(html)),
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
                Part::Formula(latex) | Part::InlineFormula(latex) => {
                    let (text, sense) = math::in_line(latex);
                    self.push_as(sense, &text);
                }
                Part::Drawing(text) => self.push_code(text),
                Part::Mark(mark, source) => self.mark(mark, source, can_interrupt),
            }
        }
    }

    fn mark(&mut self, mark: &Mark, source: &str, can_interrupt: bool) {
        match mark {
            Mark::Note(label) if self.is_note(label) => self.push_note(label),
            Mark::NoteDefinition(label) if can_interrupt => {
                self.interrupt(Content::Footnote(label.clone()));
                self.push_note(label);
            }
            Mark::Alert(alert) if can_interrupt => self.interrupt(Content::Alert(*alert)),
            Mark::Details { summary, is_open } if can_interrupt => {
                self.interrupt(Content::Block(Kind::Details { summary: read_summary(summary), is_open: *is_open }));
            }
            Mark::Details { summary, .. } => self.push(&read_summary(summary).text),
            Mark::DetailsEnd if can_interrupt => self.interrupt(Content::Block(Kind::DetailsEnd)),
            _ => self.push(source),
        }
    }

    /// `[^abc]` is a part of a regular expression, unless there is such a footnote. One with a number may follow later.
    fn is_note(&self, label: &str) -> bool {
        let is_number = label.len() <= 3 && !label.starts_with('0') && label.bytes().all(|byte| byte.is_ascii_digit());
        is_number || self.masks.defines_note(label) || self.definitions.has_note(label)
    }

    fn push_note(&mut self, label: &str) {
        self.push_as(Sense::Note(label.into()), &format!("[{label}]"));
    }

    fn words(&mut self, mut text: &str) {
        let known = if self.place == Place::Paragraph && self.images == 0 { self.definitions.figures } else { 0 };
        while let Some((token, number)) = figure::find(text, known) {
            self.push(&text[..token.start]);
            self.interrupt(Content::Block(Kind::Art(number)));
            text = &text[token.end..];
        }
        match self.script {
            Some(script) if !text.is_empty() => self.push(&script.write(text)),
            _ => self.push(text),
        }
    }

    fn interrupt(&mut self, content: Content) {
        self.end_text();
        self.contents.push(content);
    }

    fn end_text(&mut self) {
        self.contents.push(Content::Text(mem::take(&mut self.text)));
    }

    fn push(&mut self, text: &str) {
        self.push_as(Sense::Words, text);
    }

    fn push_as(&mut self, sense: Sense, text: &str) {
        self.text.push(text, &Style { sense, ..self.style() });
    }

    fn push_code(&mut self, text: &str) {
        self.text.push(text, &Style { code: true, ..self.style() });
    }

    fn style(&self) -> Style {
        let marks = self.styles.last().cloned().unwrap_or_default();
        Style { link: self.links.last().cloned(), language: self.language.clone(), ..marks }
    }

    fn address(&self, link: &NodeLink) -> Arc<str> {
        self.definitions.address(link).unwrap_or_else(|| clean(&self.masks.restore(&link.url)).into())
    }
}

/// Without its tags, which are mostly there to make it bold.
fn read_summary(markdown: &str) -> Rich {
    let source = format!("{NOTHING}{markdown}");
    let (text, masks) = Masks::new(&source, Flow::Ended);
    let (arena, definitions) = (Arena::new(), Definitions::default());
    let mut summary = Rich::default();
    for content in read(chunk::parse(&arena, &text, &definitions), Place::Cell, &masks, &definitions) {
        if let Content::Text(rich) = content {
            rich.pieces()
                .filter(|(_, style)| style.sense != Sense::Tag)
                .for_each(|(text, style)| summary.push(text, style));
        }
    }
    summary
}
