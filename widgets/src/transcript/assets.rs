//! What rows show but cannot make in a frame: the colours of code, and pictures.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use waggle_markup::markdown::{Block, Code, Kind};

use super::section::{Part, RowId, Section};
use super::sections::Sections;
use super::{Look, row};
use crate::Picture;
use crate::embed::{Embed, Figure};
use crate::formula::{self, Formula};
use crate::highlight::{self, Token};
use crate::theme::Colors;

/// Far down in long code, highlighting starts at least this many slices above, but not at the top.
const RUN_UP: usize = 24;
const MAX_COLORED: usize = 1000;
const MAX_FORMULAS: usize = 200;
const MAX_FIGURES: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Assets {
    colored: HashMap<RowId, Colored>,
    /// In each look that has been needed. `None` for one that cannot be set.
    formulas: HashMap<Arc<str>, Vec<(formula::Look, Option<Formula>)>>,
    /// With the look that each was last asked for in.
    figures: HashMap<Figure, (Light, Option<Drawn>)>,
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
    /// Those in its text that are ready.
    Formulas(Vec<(Arc<str>, Formula)>),
    Failed,
}

/// What a figure depends on: the colours and the scale.
type Light = (&'static Colors, f32);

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
    Typeset(Vec<Arc<str>>, formula::Look),
}

#[derive(Debug, Clone)]
pub(crate) enum Made {
    Colored(RowId, Colored),
    Formulas(Vec<(Arc<str>, Option<Formula>)>, formula::Look),
}

impl Assets {
    /// The best there is for now. Older colours and figures stay until new ones come, so nothing flickers.
    pub(crate) fn get(&self, row: RowId, section: &Section, block: &Block, look: &Look) -> Asset {
        let set = |latex: &Arc<str>| self.formula(latex, row::formula_look(&section.role, block, look));
        let asset = match &block.kind {
            Kind::Code(code) => self
                .colored
                .get(&row)
                .filter(|old| code.text.starts_with(&*old.text))
                .map(|old| Asset::Tokens(old.tokens.clone())),
            Kind::Formula(latex) => {
                set(latex).map(|set| set.map_or(Asset::Failed, |set| Asset::Picture(set.picture.clone())))
            }
            Kind::Image { url, .. } => self.images.get(url).cloned().map(Asset::Picture),
            _ if let Some(figures) = section.body.embed(block).as_ref().map(Embed::figures) => {
                Some(Asset::Figures(figures.iter().map(|figure| self.figures.get(figure)?.1.clone()).collect()))
            }
            kind => Some(Asset::Formulas(
                kind.typeset().filter_map(|latex| Some((latex.clone(), set(latex)??.clone()))).collect(),
            )),
        };
        asset.unwrap_or(Asset::Missing)
    }

    /// `None` until it has been tried.
    fn formula(&self, latex: &str, look: formula::Look) -> Option<Option<&Formula>> {
        let (_, formula) = self.formulas.get(latex)?.iter().find(|(made_for, _)| *made_for == look)?;
        Some(formula.as_ref())
    }

    /// What has to be done for a row to look as it should.
    pub(crate) fn job(&self, sections: &Sections, row: RowId, look: &Look) -> Option<Job> {
        let (Part::Block(index), (section, block)) = (row.part, sections.block(row)?) else { return None };
        let blocks = section.blocks();
        match &block.kind {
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
            kind => {
                let look = row::formula_look(&section.role, block, look);
                let lacking =
                    Vec::from_iter(kind.typeset().filter(|latex| self.formula(latex, look).is_none()).cloned());
                (!lacking.is_empty()).then_some(Job::Typeset(lacking, look))
            }
        }
    }

    pub(crate) fn lacks(&self, figure: Figure, look: &Look) -> bool {
        self.figures.get(&figure).is_none_or(|(asked_in, _)| *asked_in != (look.colors, look.scale))
    }

    /// Returns those of the figures near the view that the application has to draw.
    pub(crate) fn ask_for(&mut self, mut near: Vec<Figure>, look: &Look) -> Vec<Figure> {
        let light = (look.colors, look.scale);
        if self.figures.len() > MAX_FIGURES {
            self.figures.retain(|figure, _| near.contains(figure));
        }
        near.retain(|figure| {
            let is_lacking = self.lacks(*figure, look);
            self.figures.entry(*figure).or_insert((light, None)).0 = light;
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
            Made::Formulas(formulas, look) => {
                if self.formulas.len() > MAX_FORMULAS {
                    let needed: HashSet<_> = in_view.iter().flat_map(|(_, block)| block.kind.typeset()).collect();
                    self.formulas.retain(|latex, _| needed.contains(latex));
                }
                for (latex, formula) in formulas {
                    let looks = self.formulas.entry(latex).or_default();
                    looks.retain(|(old, _)| old.scale == look.scale && *old != look);
                    looks.push((look, formula));
                }
            }
        }
    }
}

impl Job {
    pub(crate) fn run(self) -> Made {
        match self {
            Self::Typeset(formulas, look) => {
                let render = |latex: Arc<str>| (latex.clone(), formula::render(&latex, look));
                Made::Formulas(formulas.into_iter().map(render).collect(), look)
            }
            Self::Highlight { row, language, mut slices } => {
                let tokens = highlight::tokens(&language, &slices).into();
                Made::Colored(row, Colored { text: slices.pop().unwrap_or_default(), tokens })
            }
        }
    }
}
