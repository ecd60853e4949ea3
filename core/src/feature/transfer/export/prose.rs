//! Markdown on an exported page. Formulas and drawings are pictures, so nothing in them can act.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use waggle_markup::markdown::html::{self, escaped};
use waggle_markup::markdown::{Alert, Document, Drawing, Syntax};
use waggle_markup::typeset::{self, Place};

use super::transcript::{Block, Turn, data_address};
use super::{Label, Words};
use crate::feature::artifact::{Drawable, Format};

/// As the style sheet has them. It turns the ink round on a dark page.
const TEXT_SIZE: f32 = 16.0;
const INK: [f32; 4] = [0.125, 0.114, 0.094, 1.0];

pub(super) struct Prose<'a> {
    words: &'a dyn Words,
    /// The addresses of the generated pictures.
    arts: HashMap<u32, &'a str>,
    placed: RefCell<HashSet<u32>>,
    /// How many texts have been begun.
    count: Cell<usize>,
}

impl<'a> Prose<'a> {
    pub(super) fn new(turns: &'a [Turn], words: &'a dyn Words) -> Self {
        let arts = turns.iter().flat_map(|turn| &turn.blocks).filter_map(|block| match block {
            Block::Picture { address: Some(address), number: Some(number), .. } => Some((*number, address.as_str())),
            _ => None,
        });
        Self { words, arts: arts.collect(), placed: RefCell::default(), count: Cell::new(0) }
    }

    /// Needs the typesetter's stack.
    pub(super) fn html(&self, syntax: Syntax, text: &str) -> String {
        self.count.update(|count| count + 1);
        html::write(Document::parse(syntax, text.into()).blocks(), self)
    }

    /// By a text that has been written.
    pub(super) fn is_placed(&self, art: u32) -> bool {
        self.placed.borrow().contains(&art)
    }
}

impl html::Medium for Prose<'_> {
    fn alert(&self, alert: Alert) -> String {
        self.words.label(Label::Alert(alert))
    }

    fn details(&self) -> String {
        self.words.label(Label::Details)
    }

    fn formula(&self, latex: &str, place: Place, is_faithful: bool) -> Option<String> {
        if is_faithful {
            return None;
        }
        let Some(set) = typeset::typeset(latex, place, TEXT_SIZE, INK) else {
            return (place == Place::OwnLine).then(|| format!("<code>{}</code>", escaped(latex)));
        };
        let (address, latex) = (data_address("image/svg+xml", set.svg.as_bytes()), escaped(latex));
        let [width, drop] = [set.width, set.baseline - set.height].map(|length| length / TEXT_SIZE);
        Some(format!(
            r#"<img class="math" src="{address}" alt="${latex}$" style="width:{width:.3}em;vertical-align:{drop:.3}em">"#
        ))
    }

    fn drawing(&self, drawing: &Drawing) -> Option<String> {
        let png = Drawable::of_drawing(drawing).and_then(|drawable| drawable.file(Format::Png)).ok()?;
        let (address, label) = (data_address("image/png", &png), escaped(&self.words.label(Label::Source)));
        let source = format!("<details><summary>{label}</summary><pre>{}</pre></details>", escaped(&drawing.source));
        // It has two pixels to the page's one.
        Some(format!(r#"<figure><img srcset="{address} 2x" alt=""></figure>{source}"#))
    }

    fn art(&self, number: u32) -> Option<String> {
        let address = self.arts.get(&number)?;
        self.placed.borrow_mut().insert(number);
        Some(format!(r#"<figure><img src="{address}" alt=""></figure>"#))
    }

    fn anchor(&self) -> Option<String> {
        Some(format!("note{}", self.count.get()))
    }
}
