//! Reads ASCII trees, and tells them from other drawings.

use super::{Guide, MAX_BYTES, Slice, TreeRow};

/// Reads the lines of one tree in order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reader {
    /// The column of each open level's guide.
    levels: Vec<usize>,
}

impl Reader {
    pub(crate) fn row(&mut self, line: &str, slice: Slice) -> TreeRow {
        let shape = Shape::of(line);
        let node = Node::of(shape.text);
        TreeRow {
            slice,
            line: line.into(),
            guides: self.guides(&shape),
            label: node.label.to_owned(),
            badge: node.badge.map(str::to_owned),
            comment: node.comment.map(str::to_owned),
        }
    }

    fn guides(&mut self, shape: &Shape) -> Vec<Guide> {
        // Models often miss a column by one.
        let is_near = |a: usize, b: usize| a.abs_diff(b) <= 1;
        if !shape.text.is_empty() || shape.is_branch() {
            self.levels.retain(|&level| level < shape.column + usize::from(shape.is_branch()) * 2);
        }

        let mut guides = vec![Guide::Blank; self.levels.len()];
        let mut index = 0;
        for &(column, guide) in &shape.guides {
            index += self.levels[index..].iter().take_while(|&&level| level + 1 < column).count();
            if self.levels.get(index).is_some_and(|&level| is_near(level, column)) {
                guides[index] = guide;
            } else {
                self.levels.insert(index, column);
                guides.insert(index, guide);
            }
            index += 1;
        }
        if shape.text.is_empty() || shape.is_branch() {
            guides.truncate(index);
        }
        guides
    }
}

/// Whether `text` is a tree, and not a box-drawn table, a diagram, or a program with a tree in a comment.
pub(crate) fn is_tree(text: &str) -> bool {
    let shapes: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).map(Shape::of).collect();
    let guided = shapes.iter().filter(|shape| !shape.guides.is_empty()).count();
    // A first branch right of other guides points at a part of the line above, as in a legend.
    let first_branch = shapes.iter().find(|shape| shape.is_branch());

    first_branch.is_some_and(|shape| shape.guides.len() == 1 && !shape.text.is_empty())
        && guided * 2 >= shapes.len()
        && shapes.iter().all(|shape| !Node::of(shape.text).is_drawn())
        && fits(text)
}

/// Whether every line is short enough to be a row.
pub(crate) fn fits(text: &str) -> bool {
    text.lines().all(|line| line.len() < MAX_BYTES / 2)
}

pub(crate) fn is_branch(line: &str) -> bool {
    Shape::of(line).is_branch()
}

/// Whether a line above a tree names its root, and is not a sentence that introduces it.
pub(crate) fn is_root(line: &str) -> bool {
    let label = Node::of(line).label;
    let is_sentence = label.ends_with([':', '：', '.', '。', '!', '?', ',']) && !label.chars().all(|c| c == '.');
    !label.is_empty() && !is_sentence && label.split_whitespace().count() <= 3
}

pub(crate) fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// A line as its guides and the text after them.
struct Shape<'a> {
    guides: Vec<(usize, Guide)>,
    /// The column of the branch, or else of the text.
    column: usize,
    text: &'a str,
}

impl<'a> Shape<'a> {
    fn of(line: &'a str) -> Self {
        let mut guides = Vec::new();
        let mut column = 0;
        for (at, c) in line.char_indices() {
            if let Some((guide, text)) = branch(&line[at..]) {
                guides.push((column, guide));
                return Self { guides, column, text: text.trim() };
            } else if "│┃║┆┊╎|".contains(c) {
                guides.push((column, Guide::Through));
            } else if !c.is_whitespace() {
                return Self { guides, column, text: line[at..].trim_end() };
            }
            column += if c == '\t' { 4 - column % 4 } else { 1 };
        }
        Self { guides, column, text: "" }
    }

    fn is_branch(&self) -> bool {
        matches!(self.guides.last(), Some((_, Guide::Branch | Guide::Last)))
    }
}

/// The branch that starts `text`, and what follows it.
fn branch(text: &str) -> Option<(Guide, &str)> {
    let mut chars = text.chars();
    let corner = chars.next()?;
    let guide = match corner {
        '├' | '┝' | '┠' | '┣' | '╞' | '╟' | '╠' | '|' | '+' => Guide::Branch,
        '└' | '┕' | '┖' | '┗' | '╘' | '╙' | '╚' | '╰' | '`' | '\\' => Guide::Last,
        _ => return None,
    };
    let arm = chars.as_str();
    if !corner.is_ascii() {
        return Some((guide, arm.trim_start_matches(|c| "─━═╴╸╌┬->▶►".contains(c))));
    }

    // In ASCII, table rulings and inline code such as `--flag` start the same way.
    let label = arm.trim_start_matches('-');
    let is_branch = match arm.len() - label.len() {
        0 => false,
        3 if label.starts_with(char::is_alphanumeric) => true,
        _ => label.starts_with(char::is_whitespace),
    };
    let closes = label.contains('|') || label.contains("-+") || corner == '`' && label.contains('`');
    (is_branch && !closes).then_some((guide, label))
}

/// What a line says after its guides.
struct Node<'a> {
    label: &'a str,
    badge: Option<&'a str>,
    comment: Option<&'a str>,
}

impl<'a> Node<'a> {
    fn of(text: &'a str) -> Self {
        let (name, comment) = text.split_at(comment_start(text).unwrap_or(text.len()));
        let name = name.trim();
        let (label, badge) = split_badge(name).map_or((name, None), |(label, badge)| (label, Some(badge)));
        let label = ["**", "`"].into_iter().fold(label, |label, mark| {
            label.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark)).unwrap_or(label)
        });
        Self { label, badge, comment: Some(comment.trim_end()).filter(|comment| !comment.is_empty()) }
    }

    /// Whether it holds a part of a box or an arrow between boxes.
    fn is_drawn(&self) -> bool {
        let is_edge = |c| is_box_drawing(c) && c != '─' || "▼▲↓↑".contains(c);
        self.label.contains(is_edge) || self.comment.unwrap_or(self.label).ends_with(|c| c == '|' || is_edge(c))
    }
}

fn comment_start(text: &str) -> Option<usize> {
    // The `tree` program ends with a count, which is no node.
    if text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(" director") && text.contains(" file") {
        return Some(0);
    }
    text.char_indices().map(|(at, _)| at).find(|&at| {
        let (before, rest) = text.split_at(at);
        let starts_word = before.is_empty() || before.ends_with(char::is_whitespace);
        rest.starts_with(['←', '→']) || starts_word && ["<-", "->", "# ", "// "].iter().any(|&m| rest.starts_with(m))
    })
}

fn split_badge(name: &str) -> Option<(&str, &str)> {
    let (label, badge) = name.strip_suffix(')')?.rsplit_once('(')?;
    let is_word = badge.starts_with(char::is_alphabetic) && !badge.contains(char::is_whitespace);
    // `main(args)` is a call.
    let is_apart = label.ends_with(char::is_whitespace) || badge.starts_with(char::is_uppercase);
    (is_word && is_apart && !label.is_empty()).then_some((label.trim_end(), badge))
}
