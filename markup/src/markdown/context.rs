//! What is still open where one chunk ends, and the few lines of Markdown that open it again for the next.

use std::sync::Arc;

use comrak::nodes::{ListDelimType, ListType, NodeList};

use super::mask::NOTHING;
use super::output::Run;
use super::{Alert, Align, Gap, Marker, Nest};

/// Deeper containers are not opened again, so that the preamble stays short.
pub(crate) const MAX_CONTAINERS: usize = 32;
/// The line of the preamble that opens the leaf.
pub(crate) const LEAF_LINE: usize = 2;

#[derive(Debug, Clone, Default)]
pub(crate) struct Context {
    /// Outermost first.
    pub containers: Vec<Container>,
    pub leaf: Option<Leaf>,
    pub seam: Seam,
    /// The code, table or tree that the last block belongs to.
    pub run: Option<Run>,
}

/// How a chunk ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Seam {
    #[default]
    Line,
    /// After a line that holds nothing but this many quote marks.
    BlankLine { quotes: usize },
    /// In the middle of a line, and in this cell if the line is a table row.
    InsideLine { cell: usize },
}

/// A quote or a list item.
#[derive(Debug, Clone)]
pub(crate) struct Container {
    /// `None` for a quote.
    pub item: Option<Item>,
    pub alert: Option<Alert>,
    /// The gap before its first block, until it has one.
    pub gap: Option<Gap>,
}

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub marker: Marker,
    pub number: usize,
    pub list: NodeList,
}

/// A block that later lines can add to.
#[derive(Debug, Clone)]
pub(crate) enum Leaf {
    Paragraph,
    Heading { level: u8 },
    Fence { opener: String, language: Option<Arc<str>> },
    IndentedCode,
    Table(Arc<[Align]>),
}

impl Context {
    /// Markdown that leaves comrak in the state that it had at the end of the last chunk, and shows as nothing.
    pub(crate) fn preamble(&self) -> String {
        let openers: String = self.containers.iter().map(Container::opener).collect();
        let margin: String = openers.chars().map(|c| if c == '>' { c } else { ' ' }).collect();
        if self.is_inside_line() && self.leaf.is_none() {
            return openers;
        }

        // An empty heading keeps an item open, and no later line can add to it.
        let mut lines = vec![format!("{openers}#")];
        lines.extend(self.leaf_lines().into_iter().map(|line| format!("{margin}{line}")));
        match self.seam {
            Seam::Line => lines.push(String::new()),
            Seam::BlankLine { quotes } => {
                let kept = margin.split_inclusive('>').filter(|part| part.ends_with('>')).take(quotes);
                lines.extend([kept.collect(), String::new()]);
            }
            Seam::InsideLine { .. } => {}
        }
        lines.join("\n")
    }

    pub(crate) fn is_inside_line(&self) -> bool {
        matches!(self.seam, Seam::InsideLine { .. })
    }

    fn leaf_lines(&self) -> Vec<String> {
        let Some(leaf) = &self.leaf else { return Vec::new() };
        let mut lines = match leaf {
            Leaf::Paragraph => return vec![NOTHING.to_owned()],
            Leaf::Heading { level } => return vec![format!("{} {NOTHING}", "#".repeat(usize::from(*level)))],
            Leaf::IndentedCode => return vec![format!("    {NOTHING}")],
            Leaf::Fence { opener, .. } => vec![opener.clone()],
            Leaf::Table(columns) => ["| ", "|-"].map(|cell| cell.repeat(columns.len()) + "|").into(),
        };
        if let Seam::InsideLine { cell } = self.seam {
            let cells = if matches!(leaf, Leaf::Table(_)) { "| ".repeat(cell + 1) } else { String::new() };
            lines.push(cells + NOTHING);
        }
        lines
    }
}

impl Container {
    pub(crate) fn nest(&self) -> Nest {
        match (&self.item, self.gap) {
            (None, Some(_)) => Nest::QuoteStart(self.alert),
            (None, None) => Nest::Quote(self.alert),
            (Some(item), Some(_)) => Nest::ItemStart(item.marker),
            (Some(item), None) => Nest::Item(item.marker),
        }
    }

    /// A marker of the same kind, whose content starts in the same column.
    fn opener(&self) -> String {
        let Some(Item { list, .. }) = &self.item else { return "> ".to_owned() };
        let width = list.marker_offset + list.padding;
        let marker = match list.list_type {
            ListType::Bullet => char::from(list.bullet_char).to_string(),
            ListType::Ordered => {
                let delimiter = if list.delimiter == ListDelimType::Paren { ")" } else { "." };
                "1".repeat(width.saturating_sub(2).clamp(1, 9)) + delimiter
            }
        };
        let spaces = width.saturating_sub(marker.len()).clamp(1, 4);
        marker + &" ".repeat(spaces)
    }
}
