//! What rows show but cannot make in a frame: the colours of code, and pictures.

use std::collections::HashMap;
use std::sync::Arc;

use super::section::{Part, RowId, Sections};
use crate::embed::Figure;
use crate::highlight::{self, Token};
use crate::markdown::{Block, Code, Kind};
use crate::{Picture, formula};

/// Far down in long code, highlighting starts at least this many slices above, but not at the top.
const RUN_UP: usize = 24;
const MAX_COLORED: usize = 1000;
const MAX_FORMULAS: usize = 60;
const MAX_FIGURES: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Assets {
    colored: HashMap<RowId, Colored>,
    formulas: HashMap<Arc<str>, (formula::Look, Option<Picture>)>,
    /// With the look that each was last asked for in.
    figures: HashMap<Figure, (formula::Look, Option<Drawn>)>,
    pub images: HashMap<Arc<str>, Picture>,
}

#[derive(Debug, Clone)]
pub(crate) struct Colored {
    text: Arc<str>,
    tokens: Arc<[Token]>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Asset {
    Missing,
    Tokens(Arc<[Token]>),
    Picture(Picture),
    Figures(Vec<Option<Drawn>>),
    Failed,
}

/// A figure, or why it cannot be drawn.
pub(crate) type Drawn = Result<Picture, String>;

#[derive(Debug)]
pub(crate) enum Job {
    /// The row is the last of the slices.
    Highlight {
        row: RowId,
        language: Arc<str>,
        slices: Vec<Arc<str>>,
    },
    Typeset(Arc<str>, formula::Look),
}

#[derive(Debug, Clone)]
pub(crate) enum Made {
    Colored(RowId, Colored),
    Formula(Arc<str>, formula::Look, Option<Picture>),
}

impl Assets {
    /// The best there is for now. Older colours and pictures stay until new ones come, so nothing flickers.
    pub(crate) fn get(&self, row: RowId, block: &Block) -> Asset {
        let asset = match &block.kind {
            Kind::Code(code) => self
                .colored
                .get(&row)
                .filter(|old| code.text.starts_with(&*old.text))
                .map(|old| Asset::Tokens(old.tokens.clone())),
            Kind::Formula(latex) => {
                self.formulas.get(latex).map(|(_, picture)| picture.clone().map_or(Asset::Failed, Asset::Picture))
            }
            Kind::Embed(embed) => {
                Some(Asset::Figures(embed.figures().iter().map(|figure| self.figures.get(figure)?.1.clone()).collect()))
            }
            Kind::Image { url, .. } => self.images.get(url).cloned().map(Asset::Picture),
            _ => None,
        };
        asset.unwrap_or(Asset::Missing)
    }

    /// What has to be done for a row to look as it should.
    pub(crate) fn job(&self, sections: &Sections, row: RowId, look: formula::Look) -> Option<Job> {
        let Part::Block(index) = row.part else { return None };
        let blocks = sections.get(row.section)?.blocks();
        match &blocks.get(index)?.kind {
            Kind::Formula(latex) if self.formulas.get(latex).is_none_or(|(made_for, _)| *made_for != look) => {
                Some(Job::Typeset(latex.clone(), look))
            }
            Kind::Code(Code { language: Some(language), text, slice })
                if self.colored.get(&row).is_none_or(|old| old.text != *text) =>
            {
                let skipped = slice.index.saturating_sub(RUN_UP) / RUN_UP * RUN_UP;
                let slices =
                    blocks[index + skipped - slice.index..=index].iter().filter_map(|block| match &block.kind {
                        Kind::Code(code) => Some(code.text.clone()),
                        _ => None,
                    });
                Some(Job::Highlight { row, language: language.clone(), slices: slices.collect() })
            }
            _ => None,
        }
    }

    pub(crate) fn lacks(&self, figure: Figure, look: formula::Look) -> bool {
        self.figures.get(&figure).is_none_or(|(asked_in, _)| *asked_in != look)
    }

    /// Returns those of the figures near the view that the application has to draw.
    pub(crate) fn ask_for(&mut self, mut near: Vec<Figure>, look: formula::Look) -> Vec<Figure> {
        if self.figures.len() > MAX_FIGURES {
            self.figures.retain(|figure, _| near.contains(figure));
        }
        near.retain(|figure| {
            let is_lacking = self.lacks(*figure, look);
            self.figures.entry(*figure).or_insert((look, None)).0 = look;
            is_lacking
        });
        near
    }

    pub(crate) fn set_figure(&mut self, figure: Figure, drawn: Drawn) {
        self.figures.entry(figure).and_modify(|(_, old)| *old = Some(drawn));
    }

    /// When there is too much, all but what `in_view` needs is dropped.
    pub(crate) fn add(&mut self, made: Made, in_view: &[(RowId, &Block)]) {
        match made {
            Made::Colored(row, colored) => {
                if self.colored.len() > MAX_COLORED {
                    self.colored.retain(|row, _| in_view.iter().any(|(shown, _)| shown == row));
                }
                self.colored.insert(row, colored);
            }
            Made::Formula(latex, look, picture) => {
                if self.formulas.len() > MAX_FORMULAS {
                    self.formulas.retain(|latex, _| {
                        in_view.iter().any(|(_, block)| matches!(&block.kind, Kind::Formula(shown) if shown == latex))
                    });
                }
                self.formulas.insert(latex, (look, picture));
            }
        }
    }
}

impl Job {
    pub(crate) fn run(self) -> Made {
        match self {
            Self::Typeset(latex, look) => {
                let picture = formula::render(&latex, look);
                Made::Formula(latex, look, picture)
            }
            Self::Highlight { row, language, mut slices } => {
                let tokens = highlight::tokens(&language, &slices).into();
                Made::Colored(row, Colored { text: slices.pop().unwrap_or_default(), tokens })
            }
        }
    }
}
