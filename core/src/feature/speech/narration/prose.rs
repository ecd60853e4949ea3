//! One sentence of Markdown, parsed into what is said.

use waggle_markup::markdown::{Alert, Block, Document, Kind, Marker, Nest, Rich, Sense, Syntax};

use super::saying::Tongue;

/// In bytes. Code up to this length is a name, without which the sentence would have a hole.
const LONGEST_NAME: usize = 30;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Piece {
    pub content: Content,
    /// Where it is marked as foreign.
    pub language: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    Words(String),
    Latex(String),
}

/// What stands between two pipes.
pub(super) type Cell = Vec<Piece>;

impl Piece {
    pub(super) fn words(words: &str) -> Self {
        Self { content: Content::Words(words.into()), language: None }
    }

    pub(super) fn unmarked_words(&self) -> Option<&str> {
        if let (Content::Words(words), None) = (&self.content, &self.language) { Some(words) } else { None }
    }
}

pub(super) fn is_blank(cell: &Cell) -> bool {
    cell.iter().all(|piece| matches!(&piece.content, Content::Words(words) if words.trim().is_empty()))
}

/// Reads sentences in their order, since one can open a fold for those after it.
#[derive(Default)]
pub(super) struct Reader {
    /// For each `<details>` that has begun, whether it is open. What a closed one hides on the screen is not said.
    folds: Vec<bool>,
}

impl Reader {
    /// Only a table's row has more than one.
    pub(super) fn cells(&mut self, markdown: &str, tongue: Tongue) -> Vec<Cell> {
        // On one line, a displayed formula cannot be taken for a list or a heading.
        let line = markdown.replace('\n', " ").trim().trim_end_matches('|').to_owned();
        let mut pieces = Vec::new();
        for block in Document::parse(Syntax::Illustrated(u32::MAX), line).blocks() {
            if !self.folds.contains(&false) {
                pieces.extend(said(block, tongue).into_iter().chain([Piece::words(" ")]));
            }
            match block.kind {
                Kind::Details { is_open, .. } => self.folds.push(is_open),
                Kind::DetailsEnd => self.folds.truncate(self.folds.len().saturating_sub(1)),
                _ => {}
            }
        }
        if super::splitter::is_row(markdown) { at_pipes(pieces) } else { vec![pieces] }
    }
}

fn said(block: &Block, tongue: Tongue) -> Vec<Piece> {
    let numbers = block.nesting.iter().filter_map(|nest| match nest {
        Nest::ItemStart(Marker::Number(number)) => Some(Piece::words(&format!("{number}, "))),
        _ => None,
    });
    let content = match &block.kind {
        Kind::Formula(latex) => vec![Piece { content: Content::Latex(latex.to_string()), language: None }],
        Kind::Image { alt, .. } => vec![Piece::words(alt)],
        Kind::Tree(row) => vec![Piece::words(&row.label)],
        Kind::Alert(alert) => vec![Piece::words(match alert {
            Alert::Note => tongue.pick("Note:", "Hinweis:"),
            Alert::Tip => tongue.pick("Tip:", "Tipp:"),
            Alert::Important => tongue.pick("Important:", "Wichtig:"),
            Alert::Warning => tongue.pick("Warning:", "Warnung:"),
            Alert::Caution => tongue.pick("Caution:", "Vorsicht:"),
        })],
        kind => kind.riches().iter().flat_map(spans).collect(),
    };
    numbers.chain(content).collect()
}

fn spans(rich: &Rich) -> impl Iterator<Item = Piece> {
    // What is struck out is not meant.
    let meant = rich.pieces().filter(|(text, style)| !style.strike && (!style.code || text.len() <= LONGEST_NAME));
    meant.map(|(text, style)| {
        let content = match &style.sense {
            Sense::Words => Content::Words(text.into()),
            Sense::Formula(latex) | Sense::Typeset(latex) => Content::Latex(latex.to_string()),
            Sense::Tag => Content::Words(" ".into()),
            Sense::Note(_) => Content::Words(String::new()),
        };
        Piece { content, language: style.language.as_deref().map(String::from) }
    })
}

fn at_pipes(pieces: Vec<Piece>) -> Vec<Cell> {
    let (mut cells, mut cell) = (Vec::new(), Cell::new());
    for piece in pieces {
        let Content::Words(text) = &piece.content else {
            cell.push(piece);
            continue;
        };
        for (index, words) in text.split('|').enumerate() {
            if index > 0 {
                cells.push(std::mem::take(&mut cell));
            }
            cell.push(Piece { content: Content::Words(words.into()), language: piece.language.clone() });
        }
    }
    cells.push(cell);
    cells
}
