//! What of a chat is worth a look of its own: its code, drawings, diagrams and generated pictures.

use waggle_markup::markdown::{self, Document, Drawing, Kind, Notation, Syntax};

use crate::chat::chart::Chart;
use crate::chat::entry::Body;
use crate::chat::media::{Art, Artwork};
use crate::chat::{Blobs, Chat, Entry, Id, branch};
use crate::media::picture::{self, Pixels};
use crate::media::{chart, svg};
use crate::store::{self, Store};

#[derive(Debug, Clone, PartialEq)]
pub enum Artifact {
    Code { language: String, source: String },
    Drawing(Drawing),
    Art(Art),
}

/// Something that can be drawn and saved.
#[derive(Debug, Clone, PartialEq)]
pub enum Drawable {
    Chart(Box<Chart>),
    Svg(String),
    Image(bytes::Bytes),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Svg,
    Csv,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the picture is not stored")]
    Missing,
    #[error(transparent)]
    Svg(#[from] svg::Error),
    #[error(transparent)]
    Picture(#[from] picture::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// In the order of the chat.
pub fn collect(branch: &[Entry]) -> Vec<Artifact> {
    let of_entry = |entry: &Entry| match &entry.body {
        Body::Answer(answer) if answer.text.contains("```") || answer.text.contains("~~~") => fenced(&answer.text),
        Body::ToolResult(result) => result.arts.iter().cloned().map(Artifact::Art).collect(),
        _ => Vec::new(),
    };
    branch.iter().flat_map(of_entry).collect()
}

fn fenced(text: &str) -> Vec<Artifact> {
    let mut artifacts = Vec::new();
    for whole in markdown::wholes(Document::parse(Syntax::Markdown, text.into()).blocks()) {
        let language = match &whole[0].kind {
            Kind::Code(code) => code.language.as_deref().unwrap_or_default().to_lowercase(),
            Kind::Drawing(drawing) => {
                // In place of its code.
                artifacts.pop();
                artifacts.push(Artifact::Drawing(drawing.clone()));
                continue;
            }
            _ => continue,
        };
        let source = markdown::text_of(whole).trim_end().to_owned();
        if !source.is_empty() {
            artifacts.push(Artifact::Code { language, source });
        }
    }
    artifacts
}

/// Whether the picture's token stands where the picture takes its place, and not in code or a table.
pub(crate) fn is_placed_in(text: &str, art: &Art) -> bool {
    text.contains(&art.token())
        && Document::parse(Syntax::Illustrated(art.number), text.into())
            .blocks()
            .iter()
            .any(|block| block.kind == Kind::Art(art.number))
}

/// Blocks, as all of [`Drawable`] does.
pub fn find_art(store: &Store, chat: Id<Chat>, number: u32) -> Result<Art, Error> {
    branch::arts(&store.branch(chat)?).find(|art| art.number == number).cloned().ok_or(Error::Missing)
}

/// Stores what the user has made of a chart in its place.
pub fn replace_chart(store: &Store, chat: Id<Chat>, number: u32, chart: &Chart) -> Result<(), Error> {
    let mut blobs = Blobs::default();
    let art = Art { number, work: Artwork::Chart { title: chart.title.clone(), blob: blobs.add_json(chart) } };
    for mut entry in store.branch(chat)? {
        if let Body::ToolResult(result) = &mut entry.body
            && let Some(old) = result.arts.iter_mut().find(|old| old.number == number)
        {
            *old = art;
            store.add_blobs(chat, &blobs)?;
            store.put(chat, &entry)?;
            return Ok(());
        }
    }
    Err(Error::Missing)
}

impl Drawable {
    pub fn of_drawing(drawing: &Drawing) -> Result<Self, Error> {
        Ok(Self::Svg(match drawing.notation {
            Notation::Svg => drawing.source.to_string(),
            Notation::Mermaid => svg::mermaid(&drawing.source)?,
        }))
    }

    pub fn of_art(store: &Store, chat: Id<Chat>, art: &Art) -> Result<Self, Error> {
        match &art.work {
            Artwork::Chart { blob, .. } => {
                store.blobs(chat, &[*blob])?.json(*blob).map(Self::Chart).ok_or(Error::Missing)
            }
            Artwork::Screenshot(image) => Self::of_image(store, chat, image.blob),
        }
    }

    pub fn of_image(store: &Store, chat: Id<Chat>, blob: crate::chat::Digest) -> Result<Self, Error> {
        store.blobs(chat, &[blob])?.get(blob).cloned().map(Self::Image).ok_or(Error::Missing)
    }

    pub fn formats(&self) -> &'static [Format] {
        match self {
            Self::Chart(_) => &[Format::Png, Format::Svg, Format::Csv],
            Self::Svg(_) => &[Format::Png, Format::Svg],
            Self::Image(_) => &[Format::Png],
        }
    }

    pub fn pixels(&self, fit: svg::Fit, theme: chart::Theme) -> Result<Pixels, Error> {
        Ok(match self {
            Self::Chart(chart) => svg::render(&chart.svg(theme), fit)?,
            // A model draws for a white page.
            Self::Svg(source) => svg::render(source, fit)?.on_white(),
            Self::Image(bytes) => {
                picture::scaled(bytes, (fit.width * fit.scale) as u32, (fit.height * fit.scale) as u32)?
            }
        })
    }

    /// On white whatever the theme. A format that it does not have gives a PNG.
    pub fn file(&self, format: Format) -> Result<Vec<u8>, Error> {
        Ok(match (self, format) {
            (Self::Chart(chart), Format::Csv) => chart.csv(),
            (Self::Chart(chart), Format::Svg) => chart.svg(chart::Theme::Light).into_bytes(),
            (Self::Chart(chart), Format::Png) => chart.png()?,
            (Self::Svg(source), Format::Svg) => source.clone().into_bytes(),
            (Self::Svg(source), _) => svg::png(source, 2.0)?,
            (Self::Image(bytes), _) => picture::as_png(bytes)?,
        })
    }
}

impl Format {
    pub fn ending(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Csv => "csv",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fences_are_told_apart() {
        let found =
            fenced("```Rust\nlet a;\n```\n> ```xml\n> <svg></svg>\n> ```\n\n~~~mermaid\ngraph TD\n~~~\n```\n```");
        let code = Artifact::Code { language: "rust".into(), source: "let a;".into() };
        let [first, Artifact::Drawing(svg), Artifact::Drawing(diagram)] = &found[..] else { panic!("{found:?}") };
        assert_eq!((first, &*svg.source, diagram.notation), (&code, "<svg></svg>", Notation::Mermaid));
    }

    #[test]
    fn a_token_in_code_or_a_table_places_nothing() {
        for (text, places) in [
            ("See **[[art:1]]**.", true),
            ("`[[art:1]]`", false),
            ("| a |\n|---|\n| [[art:1]] |", false),
            ("[[art:12]]", false),
        ] {
            let work = Artwork::Chart { title: String::new(), blob: Blobs::default().add("") };
            assert_eq!(is_placed_in(text, &Art { number: 1, work }), places, "{text}");
        }
    }
}
